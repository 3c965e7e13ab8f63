"""Write speakers, with their recordings, to one file that `spkid import` reads."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from spkid_gui.cli import options
from spkid_gui.cli.output import ProgressBar
from spkid_gui.errors import SpkidError
from spkid_gui.storage.archive import SUFFIX
from spkid_gui.workspace import edits


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=f"such as team{SUFFIX}")
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: everybody")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run(arguments: Namespace) -> int:
    if arguments.file.exists() and not arguments.overwrite:
        raise SpkidError(f"{arguments.file} exists. Choose another name, or add --overwrite.")
    workspace = options.open_workspace(arguments)
    with ProgressBar() as progress:
        edit = edits.export_speakers(workspace, arguments.file, arguments.names or None, progress)
    print(edit.message)
    return 0
