"""Erase speakers and their recordings. This cannot be undone, so `spkid export` them first if in doubt."""

from argparse import ArgumentParser, Namespace

from spkid_gui.cli import options
from spkid_gui.workspace import edits


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME")


def run(arguments: Namespace) -> int:
    print(edits.remove_speakers(options.open_workspace(arguments), arguments.names).message)
    return 0
