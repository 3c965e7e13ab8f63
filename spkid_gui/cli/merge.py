"""Join two speakers who are one person: the first one's takes and groups go to the second.

`spkid unmerge NAME` undoes it.
"""

from argparse import ArgumentParser, Namespace

from spkid_gui.cli import options
from spkid_gui.workspace import edits


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the name that goes")
    parser.add_argument("into", metavar="INTO", help="the name that stays")


def run(arguments: Namespace) -> int:
    print(edits.merge(options.open_workspace(arguments), arguments.name, arguments.into).message)
    return 0
