"""Show which frames a decision rested on: the ranking with and without SNR weighting, plots and a table."""

import argparse
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from spkid_gui.audio.files import AudioFile
from spkid_gui.charts.chart import Chart, ChartGrid
from spkid_gui.charts.export import save_picture, write_file
from spkid_gui.cli import figures, options
from spkid_gui.cli.options import number_between
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.formats import percent
from spkid_gui.inspection.analysis import (
    LATEST_START,
    LONGEST_SECONDS,
    NOISE_SNR_RANGE_DB,
    SHORTEST_SECONDS,
    Noise,
    read_clip,
)
from spkid_gui.inspection.decision_charts import decision_figure
from spkid_gui.inspection.inspector import Inspection, Inspector, Trial
from spkid_gui.inspection.pca import pca_charts, sample_features
from spkid_gui.inspection.summary import answer, conditions, frames_csv, remark, sides, whose_decision
from spkid_gui.inspection.tracks import CONTRASTS, TRACK_NAMES, Look, tracks_figure
from spkid_gui.inspection.voices import compare_voices
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.progress import Progress, tracked
from spkid_gui.recipes.registry import RECIPES
from spkid_gui.recognition.decision import Decision
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.files import make_folder
from spkid_gui.storage.library import Library
from spkid_gui.storage.text import clean_label, clean_name
from spkid_gui.workspace.noises import NOISE_LEVELS

_CURVES = [str(shape) for shape in (Shape.LINEAR, Shape.STEP, Shape.SIGMOID, Shape.WIENER)]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=options.RECORDING_HELP)
    options.add_track(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the plots and frames.csv there")
    parser.add_argument("--models", action="store_true", help="also write the plots of the Models view")
    parser.add_argument("--speaker", metavar="NAME", help="who truly speaks, for the discrimination rate")
    parser.add_argument("--start", type=number_between(0, LATEST_START), default=0.0, help="seconds to skip")
    parser.add_argument(
        "--seconds", type=number_between(SHORTEST_SECONDS, LONGEST_SECONDS), help=f"at most {LONGEST_SECONDS}"
    )
    weighting = parser.add_argument_group("weighting (by default the recipe's own)")
    weighting.add_argument("--curve", choices=_CURVES)
    weighting.add_argument(
        "--limits", type=number_between(-10, 60), nargs=2, metavar=("LOWER", "UPPER"), help="in dB"
    )
    figures.add_noise(parser, "add this noise")
    parser.add_argument(
        "--snr",
        type=number_between(*NOISE_SNR_RANGE_DB),
        metavar="DB",
        help=f"of the added noise (default {Noise.snr_db:g})",
    )
    parser.add_argument("--noise-level", choices=NOISE_LEVELS, default=Noise.level, help="how it is measured")
    parser.add_argument("--compare", choices=RECIPES, metavar="RECIPE", help="set another recipe beside it")
    parser.add_argument(
        "--panels", choices=TRACK_NAMES, nargs="+", default=(), metavar="NAME", help=", ".join(TRACK_NAMES)
    )
    parser.add_argument(
        "--contrast",
        type=number_between(*CONTRASTS),
        default=0,
        metavar="N",
        help="of the spectrogram, from {} to {}".format(*CONTRASTS),
    )
    figures.add_figure_options(parser, "of the plots (default: png and svg)")
    options.add_recognition(parser)


def run(arguments: argparse.Namespace) -> int:
    _check_usage(arguments)
    with ProgressBar() as progress:
        file = open_recording(arguments.file, arguments.track)
        clip = read_clip(file, arguments.start, arguments.seconds or LONGEST_SECONDS, progress)
        recognizer = options.open_recognizer(arguments, progress)
        weighting = _weighting(arguments, recognizer.recipe.default_weighting)
        speaker = None if arguments.speaker is None else clean_name(arguments.speaker)
        trial = Trial(clip, recognizer, weighting, _noise(arguments), speaker, arguments.caution)
        if arguments.compare == recognizer.recipe.name:
            progress.clear()
            arguments.usage_error(
                f"--compare takes another recipe than {arguments.compare}, which is inspected"
            )
        if arguments.compare:
            other = options.open_recognizer(
                argparse.Namespace(**vars(arguments) | {"recipe": arguments.compare}), progress
            )
            trial = replace(trial, compared=(other, other.recipe.default_weighting))
        inspection = Inspector().inspect(trial)
        progress.clear()
        options.report_reading(file)
        if clip.continues and arguments.seconds is None:
            warn(f"{LONGEST_SECONDS} s are inspected at a time. For the rest, add --start {clip.end:g}.")
        print(_summary(inspection))
        if arguments.out is None:
            warn("For the plots and the table of frames, add --out DIR.")
        else:
            _export(arguments, recognizer, inspection, progress)
    return 0


def _check_usage(arguments: argparse.Namespace) -> None:
    if arguments.limits and arguments.limits[0] > arguments.limits[1]:
        arguments.usage_error("--limits takes the lower limit first")
    if arguments.noise is None and (arguments.snr is not None or arguments.noise_level == "known"):
        arguments.usage_error("--snr and --noise-level known need --noise")
    if arguments.weighting and (arguments.curve or arguments.limits):
        arguments.usage_error("give either --weighting, or --curve and --limits")
    if arguments.models and arguments.out is None:
        arguments.usage_error("--models needs --out")


def _noise(arguments: argparse.Namespace) -> Noise:
    source = arguments.noise
    if isinstance(source, Path):
        source = read_clip(file := AudioFile(source))
        for warning in file.warnings:
            warn(warning)
    return Noise(source, Noise.snr_db if arguments.snr is None else arguments.snr, arguments.noise_level)


def _weighting(arguments: argparse.Namespace, default: Weighting) -> Weighting:
    """Limits alone make a linear ramp for a recipe that has no curve of its own."""
    if arguments.curve is None and arguments.limits is None:
        return arguments.weighting or default
    shape = Shape(arguments.curve or (default.shape if default.shape in _CURVES else Shape.LINEAR))
    return Weighting(shape, *(arguments.limits or (default.lower_db, default.upper_db)))


def _summary(inspection: Inspection) -> str:
    clip = inspection.analysis.clip
    before, after = (_ranking(*side) for side in sides(inspection).items())
    width = max(map(len, before)) + 4
    table = [f"{left:{width}}{right}" for left, right in zip_longest(before, after, fillvalue="")]
    title = f"{clean_label(clip.title)}, {clip.start:g} to {clip.end:.1f} s"
    remarks = filter(None, [remark(inspection), whose_decision(inspection)])
    return "\n".join([title, clean_label(conditions(inspection)), "", *table, "", *remarks])


def _ranking(heading: str, decision: Decision) -> list[str]:
    candidates = decision.candidates
    width = max((len(each.speaker) for each in candidates), default=0)
    lines = [
        f"  {each.speaker:{width}} {each.score:7.2f} {percent(each.probability):>4}" for each in candidates
    ]
    return [f"{heading}: {answer(decision)}", *lines]


def _export(
    arguments: argparse.Namespace, recognizer: Recognizer, inspection: Inspection, progress: Progress
) -> None:
    folder, ink_of = arguments.out, {name: n for n, name in enumerate(recognizer.speakers)}.__getitem__
    inks, charts = inspection.inks(ink_of), dict[str, Chart | str]()
    plots = tracks_figure(inspection, inks, names=arguments.panels, look=Look(contrast=arguments.contrast))
    grids = {"frames": plots, "decision": decision_figure(inspection, inks)}
    if arguments.models:
        charts = pca_charts(recognizer.recipe, sample_features(recognizer.recipe))
    if arguments.models and recognizer.speakers:
        speaker = inspection.true_speaker or (inspection.speakers or recognizer.speakers)[0]
        charts |= compare_voices(recognizer, Library(arguments.library), progress).charts(speaker, ink_of)
    for name, chart in charts.items():
        if isinstance(chart, str):
            warn(f"There is no {name} plot. {chart}")
        else:
            grids[name] = ChartGrid([[chart]])
    make_folder(folder)
    write_file(folder / "frames.csv", frames_csv(inspection).encode())
    for name in tracked(list(grids), progress, "Drawing"):
        for file_format in arguments.format or ("png", "svg"):
            save_picture(figures.styled(grids[name], arguments), folder / f"{name}.{file_format}")
