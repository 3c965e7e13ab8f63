"""Train and calibrate background models on a folder that has a sub-folder for each speaker."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from spkid_gui.cli import options
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.progress import part_of
from spkid_gui.recognition.recipes import RECIPE_NAMES
from spkid_gui.training.background import read_corpus, read_trials, train_background


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="people other than those you will enrol")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("background"),
        metavar="DIR",
        help="where to write (default: background)",
    )
    parser.add_argument("--noise", type=Path, metavar="DIR", help="recordings of noise, with nobody speaking")
    parser.add_argument(
        "--calibrate-on",
        type=Path,
        action="append",
        default=[],
        metavar="SET",
        help="fit the confidence on every second speaker of this set; repeat for more "
        "(default: on speakers held out of FOLDER)",
    )
    parser.add_argument("--recipe", choices=RECIPE_NAMES, help="only this one (default: all three)")
    options.add_seed(parser)
    options.add_library(parser)


def run(arguments: Namespace) -> int:
    recipes = [arguments.recipe] if arguments.recipe else RECIPE_NAMES
    with ProgressBar() as progress:
        corpus = read_corpus(arguments.folder, arguments.noise, warn, part_of(progress, 0, 0.02))
        trial_sets = [read_trials(folder) for folder in arguments.calibrate_on]
        training = part_of(progress, 0.02, 1)
        paths = train_background(corpus, recipes, arguments.out, trial_sets, arguments.seed, training)
    print(f"Wrote {', '.join(path.name for path in paths)} in {arguments.out}.")
    print("Select that folder with --background, or in the window's Settings.")
    return 0
