"""Bring back a speaker who was merged into another, with their takes, picture and groups."""

from argparse import ArgumentParser, Namespace

from spkid_gui.cli import options
from spkid_gui.workspace import edits


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the name that went")


def run(arguments: Namespace) -> int:
    print(edits.unmerge(options.open_workspace(arguments), arguments.name).message)
    return 0
