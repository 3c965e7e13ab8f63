"""Say who spoke when in a recording. Strangers are `unknown`, with a number where they can be told apart."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from spkid_gui.audio.files import STANDARD_INPUT
from spkid_gui.cli import options
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.corpus.recordings import open_multitrack
from spkid_gui.dsp.units import RATE
from spkid_gui.formats import clock, percent
from spkid_gui.recognition.turns import talk_times
from spkid_gui.workspace.clips import watched_blocks
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.exports import FORMATS
from spkid_gui.workspace.conversation.imports.transcripts import read_transcript
from spkid_gui.workspace.conversation.imports.turns import read_turns
from spkid_gui.workspace.conversation.labelling import MOST_PEOPLE, Criteria
from spkid_gui.workspace.conversation.recording import Source, channel_power


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=options.RECORDING_HELP)
    parser.add_argument("--format", choices=FORMATS, help="for another program (default: a table to read)")
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--speakers", type=int, choices=range(1, MOST_PEOPLE + 1), metavar="N", help="how many people speak"
    )
    either.add_argument(
        "--turns", type=Path, metavar="FILE", help="take the turns from RTTM, a TextGrid, labels or CSV"
    )
    parser.add_argument(
        "--transcript", type=Path, metavar="FILE", help="add the words of SRT, WebVTT or Whisper's JSON"
    )
    parser.add_argument(
        "--track",
        type=int,
        metavar="N",
        help="the one sound track to hear, from 1 (default: all with speech)",
    )
    options.add_recognition(parser)


def run(arguments: Namespace) -> int:
    file = open_multitrack(arguments.file, arguments.track)
    file.read_header()
    path = Path(file.origin) if file.path == STANDARD_INPUT else Path(file.path).absolute()
    # The header's length may be an estimate, which must not cut off turns that are given.
    seconds = sum(map(len, file.blocks())) / RATE if arguments.turns else file.seconds or 0
    source, conversation = Source(path, path.stem, seconds), Conversation()
    for text, read in (arguments.turns, read_turns), (arguments.transcript, read_transcript):
        if text:
            conversation = conversation.taking(read(text, source, warn))
    if not arguments.turns:
        with ProgressBar() as progress:
            criteria = Criteria(
                options.open_recognizer(arguments, progress), arguments.weighting, arguments.caution
            )
        with ProgressBar() as progress:
            power = channel_power(file, progress)
            found = criteria.find_turns(watched_blocks(file, progress), arguments.speakers, power)
        conversation = conversation.with_turns(found)
        options.report_reading(file)
        if not found:
            warn(f"No voice was heard in {file.origin}.")
        elif (voices := len(talk_times(found))) < (arguments.speakers or 0):
            warn(
                f"There is too little speech for {arguments.speakers} people. It was divided among {voices}."
            )
    if arguments.format:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # what the readers expect, whatever the locale
        print(FORMATS[arguments.format].render(conversation, source), end="")
    elif conversation.turns:
        mark = "" if arguments.turns else f" [{criteria.candidates.recipe.name}]"
        print(*_table(conversation, mark), sep="\n")
    return 0


def _table(conversation: Conversation, mark: str) -> Iterator[str]:
    yield f"{'From':>9}  {'To':>9}  Sure  Speaker{mark}"
    for turn, words in conversation.transcript.by_turn(conversation.turns):
        sure = "" if turn.confidence is None else percent(turn.confidence)
        said = f"{turn.talker}: {words}" if words else turn.talker
        yield f"{clock(turn.start, 1):>9}  {clock(turn.end, 1):>9}  {sure:>4}  {said}"
    times = talk_times(conversation.turns)
    yield f"\n{'Talk time':>20} Share  Speaker"
    for talker in sorted(times, key=times.__getitem__, reverse=True):
        yield f"{clock(times[talker], 1):>20}  {times[talker] / sum(times.values()):>4.0%}  {talker}"
