"""The small commands that list and edit the speakers."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from spkid_gui.cli import options, results
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.errors import SpkidError
from spkid_gui.progress import part_of
from spkid_gui.storage.archive import SUFFIX, OnClash, preview_import
from spkid_gui.workspace import edits

configure_list = options.add_json


def run_list(arguments: Namespace) -> None:
    contents = options.open_workspace(arguments).contents()
    if not contents.speakers:
        warn(results.NOBODY_ENROLLED)
    elif not arguments.json:
        print("takes    speech      SNR  speaker")  # names last, since their width varies with the script
    for one in contents.speakers:
        groups = contents.groups_of(one.name)
        if arguments.json:
            figures = {"speech_seconds": round(one.speech_seconds, 1), "snr_db": round(one.snr_db, 1)}
            print(json.dumps({"speaker": one.name, "takes": one.take_count, **figures, "groups": groups}))
        else:
            row = f"{one.take_count:5} {one.speech_seconds:7.0f} s {one.snr_db:5.0f} dB  {one.name}"
            print(f"{row}  [{', '.join(groups)}]" if groups else row)


def configure_remove(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME")


def run_remove(arguments: Namespace) -> None:
    """Erase speakers and their recordings. This cannot be undone, so `spkid export` them if in doubt."""
    print(edits.remove_speakers(options.open_workspace(arguments), arguments.names).message)


def configure_merge(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the name that goes")
    parser.add_argument("into", metavar="INTO", help="the name that stays")


def run_merge(arguments: Namespace) -> None:
    """Give the first speaker's takes and groups to the second. `spkid unmerge NAME` undoes it."""
    print(edits.merge(options.open_workspace(arguments), arguments.name, arguments.into).message)


def configure_unmerge(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the name that went")


def run_unmerge(arguments: Namespace) -> None:
    """Bring back a speaker who was merged into another, with their takes, picture and groups."""
    print(edits.unmerge(options.open_workspace(arguments), arguments.name).message)


def configure_export(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=f"such as team{SUFFIX}")
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: everybody")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run_export(arguments: Namespace) -> None:
    """Write speakers, with their recordings, to one file that `spkid import` reads."""
    if arguments.file.exists() and not arguments.overwrite:
        raise SpkidError(f"{arguments.file} exists. Choose another name, or add --overwrite.")
    workspace = options.open_workspace(arguments)
    with ProgressBar() as progress:
        edit = edits.export_speakers(workspace, arguments.file, arguments.names or None, progress)
    print(edit.message)


def configure_import(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--preview", action="store_true", help="list who is in the file, and change nothing")
    parser.add_argument("--on-clash", choices=get_args(OnClash), help="what to do with names in use")
    options.add_recipe(parser)


def run_import(arguments: Namespace) -> None:
    """Add the speakers from a file that `spkid export` wrote: all of them or, if anything is wrong, none."""
    workspace = options.open_workspace(arguments)
    preview = preview_import(workspace.library, arguments.file)
    if arguments.preview:
        for name in preview.names:
            print(f"{name}  (already enrolled)" if name in preview.clashes else name)
        return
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
