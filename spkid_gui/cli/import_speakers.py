"""Add the speakers from a file that `spkid export` wrote: all of them or, if anything is wrong, none."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from spkid_gui.cli import options
from spkid_gui.cli.output import ProgressBar
from spkid_gui.errors import SpkidError
from spkid_gui.progress import part_of
from spkid_gui.storage.archive import OnClash, preview_import
from spkid_gui.workspace import edits


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--preview", action="store_true", help="list who is in the file, and change nothing")
    parser.add_argument(
        "--on-clash", choices=get_args(OnClash), help="what to do with names that are already enrolled"
    )
    options.add_recipe(parser)


def run(arguments: Namespace) -> int:
    workspace = options.open_workspace(arguments)
    preview = preview_import(workspace.library, arguments.file)
    if arguments.preview:
        for name in preview.names:
            print(f"{name}  (already enrolled)" if name in preview.clashes else name)
        return 0
    if preview.clashes and not arguments.on_clash:
        raise SpkidError(
            f"Already enrolled: {', '.join(preview.clashes)}. Nothing was imported. "
            "Choose with --on-clash: rename (keep both), merge, replace or skip."
        )
    with ProgressBar() as progress:
        on_clash: OnClash = arguments.on_clash or "rename"
        edit = edits.import_speakers(workspace, arguments.file, on_clash, part_of(progress, 0, 0.1))
        progress.clear()
        print(edit.message, flush=True)
        workspace.recognizer(part_of(progress, 0.1, 1))
    return 0
