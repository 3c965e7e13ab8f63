"""Say who spoke when in a recording. Strangers are `unknown`, with a number where they can be told apart."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from spkid_gui.cli import options
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.formats import clock, percent
from spkid_gui.recognition.turns import Turn, talk_times
from spkid_gui.workspace.clips import watched_blocks
from spkid_gui.workspace.conversation.conversation import Criteria
from spkid_gui.workspace.conversation.exports import FORMATS


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=options.RECORDING_HELP)
    options.add_track(parser)
    parser.add_argument("--format", choices=FORMATS, help="for another program (default: a table to read)")
    options.add_recognition(parser)


def run(arguments: Namespace) -> int:
    file = open_recording(arguments.file, arguments.track)
    with ProgressBar() as progress:
        criteria = Criteria(options.open_recognizer(arguments, progress), None, arguments.caution)
    with ProgressBar() as progress:
        turns = criteria.find_turns(watched_blocks(file, progress))
    options.report_reading(file)
    if not turns:
        warn(f"No voice was heard in {file.origin}.")
    if arguments.format:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # what the readers expect, whatever the locale
        print(FORMATS[arguments.format].render(turns, Path(file.origin)), end="")
    elif turns:
        print(*_table(turns), sep="\n")
    return 0


def _table(turns: Sequence[Turn]) -> Iterator[str]:
    yield f"{'From':>9}  {'To':>9}  Sure  Speaker"
    for turn in turns:
        sure = "" if turn.confidence is None else percent(turn.confidence)
        yield f"{clock(turn.start, 1):>9}  {clock(turn.end, 1):>9}  {sure:>4}  {turn.talker}"
    times = talk_times(turns)
    yield f"\n{'Talk time':>20} Share  Speaker"
    for talker in sorted(times, key=times.__getitem__, reverse=True):
        yield f"{clock(times[talker], 1):>20}  {times[talker] / sum(times.values()):>4.0%}  {talker}"
