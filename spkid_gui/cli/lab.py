"""Run an experiment on a set of speakers, and write report.html and results.csv."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from spkid_gui.charts.export import save_picture
from spkid_gui.cli import figures, options
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.errors import SpkidError
from spkid_gui.lab.catalogue import EXPERIMENTS
from spkid_gui.lab.overlay import overlay
from spkid_gui.lab.sets import named_source, speaker_set
from spkid_gui.lab.trials import Options
from spkid_gui.progress import part_of
from spkid_gui.recipes.registry import RECIPES
from spkid_gui.storage.files import make_folder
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
    parser.add_argument(
        "--recipe",
        choices=RECIPES,
        action="append",
        default=[],
        help="the method; repeat it to compare several",
    )
    parser.add_argument(
        "--same-words", nargs="*", metavar="WORD", help="enrol and test on the same words: these, or all"
    )
    options.add_seed(parser)
    options.add_weighting(parser)
    figures.add_noise(parser, "for noise-sweep, in place of Choi's Gaussian noise")
    parser.add_argument(
        "--snr", type=float, nargs=2, metavar=("LOW", "HIGH"), help="of that noise, in dB (default: 0 20)"
    )
    parser.add_argument(
        "--noise-level",
        choices=NOISE_LEVELS,
        default=Options.noise_level,
        help="how the level of added noise is found, for the frame SNR (default: %(default)s)",
    )
    parser.add_argument(
        "--outlier-size",
        type=float,
        default=Options.outlier_size,
        metavar="N",
        help="for outliers, in standard deviations (default: %(default)g)",
    )
    figures.add_figure_options(parser, "also write the charts as figure.pdf, .svg or .png")
    options.add_background(parser)


def run(arguments: Namespace) -> int:
    experiment = EXPERIMENTS[arguments.experiment]
    try:
        if arguments.snr and not arguments.noise:
            raise SpkidError("--snr needs --noise")
        snr_db = tuple(arguments.snr) if arguments.snr else Options.snr_db
        chosen = Options(
            arguments.seed,
            arguments.noise_level,
            arguments.noise,
            snr_db,
            arguments.weighting,
            arguments.outlier_size,
        )
        experiment.check(arguments.recipe, chosen)
    except SpkidError as error:
        arguments.usage_error(str(error))
    with ProgressBar() as progress:
        source, reading = named_source(arguments.set), part_of(progress, 0, 0.3)
        speakers = speaker_set(source, lambda: Library(arguments.library), arguments.same_words, reading)
        make_folder(arguments.out)  # so that a bad path is found before the experiment and not after
        runs = experiment.run(
            speakers, arguments.recipe, chosen, arguments.background, part_of(progress, 0.3, 1)
        )
        path = (report := overlay(runs)).save(arguments.out)
        for suffix in arguments.format or ():
            save_picture(figures.styled(report.figure, arguments), arguments.out / f"figure.{suffix}")
    for warning in report.warnings:
        warn(warning)
    print(report.conditions)
    for headline in report.findings.headlines:
        print(f"{headline.value:>12}  {headline.label}")
    print(f"Wrote {path} and results.csv.")
    return 0
