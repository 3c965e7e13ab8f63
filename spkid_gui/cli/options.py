"""The options that commands share, and what they open."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from spkid_gui.audio.files import AudioFile
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.cli.results import NOBODY_ENROLLED
from spkid_gui.errors import SpkidError
from spkid_gui.methods.snr_weighting import WEIGHTING_FORMS, Weighting
from spkid_gui.progress import Progress
from spkid_gui.recipes.registry import DEFAULT_RECIPE, RECIPES, default_recipe
from spkid_gui.recognition.decision import CLOSED_SET_NOTE, DEFAULT_CAUTION
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library
from spkid_gui.storage.text import clean_name
from spkid_gui.workspace.workspace import Workspace

RECORDING_HELP = "a recording, or - for standard input"
OTHER_TRACKS = "Choose another track with --track N."


def add_recipe(parser: ArgumentParser) -> None:
    text = "the method (default: neural once `spkid model add` has been run, else robust)"
    parser.add_argument("--recipe", choices=RECIPES, help=text)
    add_background(parser)


def add_background(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--background", type=Path, metavar="DIR", help="background models from `spkid train-background`"
    )


def add_recognition(parser: ArgumentParser) -> None:
    add_recipe(parser)
    parser.add_argument(
        "--caution",
        type=number_between(0, 1),
        default=DEFAULT_CAUTION,
        metavar="0..1",
        help="0 names eagerly, and 1 only when very sure (default: %(default)s)",
    )
    parser.add_argument(
        "--only-enrolled",
        action="store_true",
        help="only enrolled people will speak: always name the best candidate",
    )
    parser.add_argument("--group", metavar="NAME", help="only this group's members are candidates")
    add_weighting(parser)


def add_weighting(parser: ArgumentParser) -> None:
    def curve(text: str) -> Weighting:
        try:
            return Weighting.parse(text)
        except SpkidError as error:
            raise ArgumentTypeError(str(error)) from error

    parser.add_argument(
        "--weighting", type=curve, metavar="CURVE", help=f"{WEIGHTING_FORMS} (default: the recipe's own)"
    )


def add_track(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--track",
        type=int,
        metavar="N",
        help="the sound track to read, from 1 (default: the default track, unless the speech is on another)",
    )


def reading_notes(file: AudioFile) -> list[str]:
    return [*file.warnings, *([f"{file.track_note} {OTHER_TRACKS}"] if file.track_note else [])]


def report_reading(file: AudioFile) -> None:
    for note in reading_notes(file):
        warn(note)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=at_least(0), default=0, metavar="N", help="for all that is random (default: 0)"
    )


def at_least(lowest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if (value := int(text)) < lowest:
            raise ArgumentTypeError(f"{text} is less than {lowest}")
        return value

    return whole_number


def number_between(lowest: float, highest: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not lowest <= (value := float(text)) <= highest:
            raise ArgumentTypeError(f"{text} is not between {lowest:g} and {highest:g}")
        return value

    return number


def open_workspace(arguments: Namespace) -> Workspace:
    recipe, background = getattr(arguments, "recipe", DEFAULT_RECIPE), getattr(arguments, "background", None)
    recipe = recipe or default_recipe(background, warn)
    return Workspace(Library(arguments.library), recipe, background, warn=warn)


def open_recognizer(arguments: Namespace, progress: Progress) -> Recognizer:
    workspace = open_workspace(arguments)
    group, groups = arguments.group, workspace.library.groups()
    if group is not None and (group := clean_name(group, groups)) not in groups:
        advice = f"Choose from: {', '.join(groups)}." if groups else "Make one on the window's Speakers page."
        raise SpkidError(f'There is no group called "{group}". {advice}')
    if arguments.only_enrolled:
        warn(CLOSED_SET_NOTE)
    return workspace.candidates(group, progress).with_closed_set(arguments.only_enrolled)


def ready_recognizer(arguments: Namespace) -> Recognizer:
    """With a progress bar of its own, and a warning if there is nobody to recognise."""
    with ProgressBar() as progress:
        recognizer = open_recognizer(arguments, progress)
    if not recognizer.speakers:
        warn(NOBODY_ENROLLED)
    return recognizer
