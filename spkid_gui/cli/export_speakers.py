"""Write speakers, with their recordings, to one file that `spkid import` reads."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from spkid_gui.cli import options
from spkid_gui.cli.output import ProgressBar, count
from spkid_gui.errors import SpkidError
from spkid_gui.storage.archive import SUFFIX, export_speakers
from spkid_gui.storage.library import Library


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=f"such as team{SUFFIX}")
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: everybody")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    options.add_library(parser)


def run(arguments: Namespace) -> int:
    if arguments.file.exists() and not arguments.overwrite:
        raise SpkidError(f"{arguments.file} exists. Choose another name, or add --overwrite.")
    with ProgressBar() as progress:
        names, _ = export_speakers(
            Library(arguments.library), arguments.file, arguments.names or None, progress
        )
    print(f"Exported {count(len(names), 'speaker')} to {arguments.file}")
    return 0
