"""Add, list or remove the pretrained network that the neural recipe needs.

It is kept in $SPKID_MODELS, or else in your data folder. Once it is there, neural is the default recipe.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.errors import SpkidError
from spkid_gui.recipes import campplus
from spkid_gui.workspace import pretrained


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("add", "list", "remove"))
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="add this copy, and download nothing"
    )


def run(arguments: Namespace) -> None:
    if arguments.file and arguments.action != "add":
        arguments.usage_error("only add takes a file")
    if arguments.action == "add":
        _add(arguments.file)
    elif arguments.action == "remove":
        print(
            "Removed CAM++. The default recipe is robust." if pretrained.remove() else "CAM++ is not there."
        )
    elif problem := _problem():
        warn(problem)
    else:
        print(f"CAM++  {campplus.model_path().stat().st_size / 1e6:.0f} MB  {campplus.model_path()}")


def _add(file: Path | None) -> None:
    if not file and not _problem():
        print(f"CAM++ is there already, in {campplus.model_path()}.")
        return
    with ProgressBar() as progress:
        if file:
            pretrained.add_file(file, progress)
        else:
            warn(f"Adding the neural recipe's network. {pretrained.TERMS}")
            pretrained.download(progress)
    print(f"Added CAM++, as {campplus.model_path()}. The default recipe is now neural.")


def _problem() -> str | None:
    try:
        campplus.load()
    except SpkidError as error:
        return str(error)
    return None
