"""Train and calibrate background models on a folder that has a sub-folder for each speaker."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from spkid_gui.cli import options
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.corpus.speakers import folder_set, sounds_in, training_set
from spkid_gui.dsp.augmentation import Surroundings
from spkid_gui.progress import part_of
from spkid_gui.training.background import TRAINERS, every_second_speaker, train_backgrounds


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folders", type=Path, nargs="+", metavar="FOLDER", help="people other than those you will enrol"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("background"),
        metavar="DIR",
        help="where to write (default: background)",
    )
    parser.add_argument("--noise", type=Path, metavar="DIR", help="recordings of noise, with nobody speaking")
    parser.add_argument("--rooms", type=Path, metavar="DIR", help="impulse responses of rooms")
    parser.add_argument(
        "--calibrate-on",
        type=Path,
        action="append",
        default=[],
        metavar="SET",
        help="fit the confidence on every second speaker of this set; repeat for more "
        "(default: on speakers held out of FOLDER)",
    )
    parser.add_argument("--recipe", choices=TRAINERS, help="only this one (default: all three)")
    options.add_seed(parser)


def run(arguments: Namespace) -> int:
    recipes = [arguments.recipe] if arguments.recipe else list(TRAINERS)
    with ProgressBar() as progress:
        corpus = training_set(arguments.folders, part_of(progress, 0, 0.1))
        for warning in corpus.warnings:
            warn(warning)
        noises, rooms = (
            sounds_in(folder, warn) if folder else () for folder in (arguments.noise, arguments.rooms)
        )
        trial_sets = [every_second_speaker(folder_set(folder)) for folder in arguments.calibrate_on]
        training = part_of(progress, 0.1, 1)
        paths = train_backgrounds(
            corpus,
            Surroundings(noises, rooms=rooms),
            recipes,
            arguments.out,
            trial_sets,
            arguments.seed,
            training,
        )
    print(f"Wrote {', '.join(path.name for path in paths)} in {arguments.out}.")
    print("Select that folder with --background, or in the window's Settings.")
    return 0
