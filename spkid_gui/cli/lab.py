"""Run an experiment on a set of speakers, and write report.html and results.csv."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from spkid_gui.charts.export import make_folder
from spkid_gui.cli import options
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.errors import SpkidError
from spkid_gui.lab.catalogue import EXPERIMENTS, speaker_set
from spkid_gui.lab.report import write_report
from spkid_gui.progress import part_of
from spkid_gui.recipes.registry import RECIPES
from spkid_gui.storage.library import Library
from spkid_gui.workspace.noises import NOISE_LEVELS


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("experiment", choices=EXPERIMENTS, metavar="EXPERIMENT", help=", ".join(EXPERIMENTS))
    parser.add_argument(
        "set",
        metavar="SET",
        help='a folder with enroll/ and test/ or with a sub-folder a speaker; or "demo" or "library"',
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write in")
    options.add_seed(parser)
    parser.add_argument(
        "--noise-level",
        choices=NOISE_LEVELS,
        default="known",
        help="how the level of added noise is found, for the frame SNR (default: %(default)s)",
    )
    parser.add_argument("--recipe", choices=RECIPES, help="the method (default: the experiment's own)")
    options.add_background(parser)


def run(arguments: Namespace) -> int:
    experiment = EXPERIMENTS[arguments.experiment]
    try:
        recipe = experiment.checked_recipe(arguments.recipe)
    except SpkidError as error:
        arguments.usage_error(str(error))
    folder = Path(arguments.set)  # one that happens to be called demo or library is still that folder
    source = arguments.set if arguments.set in ("demo", "library") and not folder.is_dir() else folder
    with ProgressBar() as progress:
        speakers = speaker_set(source, lambda: Library(arguments.library), part_of(progress, 0, 0.3))
        make_folder(arguments.out)  # so that a bad path is found before the experiment and not after
        report = experiment.run(
            speakers,
            recipe,
            background=arguments.background,
            seed=arguments.seed,
            noise_level=arguments.noise_level,
            progress=part_of(progress, 0.3, 1),
        )
        path = write_report(report, arguments.out)
    for warning in report.warnings:
        warn(warning)
    print(report.conditions)
    for headline in report.findings.headlines:
        print(f"{headline.value:>12}  {headline.label}")
    print(f"Wrote {path} and results.csv.")
    return 0
