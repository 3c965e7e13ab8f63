"""Show which frames a decision rested on: the ranking with and without SNR weighting, plots and a table."""

import argparse
from itertools import zip_longest
from pathlib import Path
from typing import get_args

from spkid_gui.audio.files import AudioFile
from spkid_gui.charts.chart import Chart, ChartGrid
from spkid_gui.charts.export import PICTURE_FORMATS, make_folder, save_picture, write_file
from spkid_gui.cli import options
from spkid_gui.cli.options import number_between
from spkid_gui.cli.output import ProgressBar, warn
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.formats import percent
from spkid_gui.inspection.analysis import (
    LONGEST_SECONDS,
    NOISE_SNR_RANGE_DB,
    SHORTEST_SECONDS,
    Noise,
    read_clip,
)
from spkid_gui.inspection.decision_charts import decision_figure
from spkid_gui.inspection.inspector import Inspection, Inspector, Outcome, Trial
from spkid_gui.inspection.pca import pca_charts, sample_features
from spkid_gui.inspection.summary import answer, conditions, frames_csv, what_weighting_did
from spkid_gui.inspection.tracks import tracks_figure
from spkid_gui.inspection.voices import compare_voices
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.progress import Progress, tracked
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library
from spkid_gui.storage.text import clean_label, clean_name
from spkid_gui.workspace.noises import NOISE_LEVELS, NoiseKind

_CURVES = [str(shape) for shape in (Shape.LINEAR, Shape.STEP, Shape.SIGMOID, Shape.WIENER)]
_NOISE_KINDS = get_args(NoiseKind)
_LATEST_START = 24 * 3600


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=options.RECORDING_HELP)
    options.add_track(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the plots and frames.csv there")
    parser.add_argument("--models", action="store_true", help="also write the plots of the Models view")
    parser.add_argument("--speaker", metavar="NAME", help="who truly speaks, for the discrimination rate")
    parser.add_argument("--start", type=number_between(0, _LATEST_START), default=0.0, help="seconds to skip")
    parser.add_argument(
        "--seconds", type=number_between(SHORTEST_SECONDS, LONGEST_SECONDS), help=f"at most {LONGEST_SECONDS}"
    )
    weighting = parser.add_argument_group("weighting (by default the recipe's own)")
    weighting.add_argument("--curve", choices=_CURVES)
    weighting.add_argument(
        "--limits", type=number_between(-10, 60), nargs=2, metavar=("LOWER", "UPPER"), help="in dB"
    )
    noise = parser.add_argument_group("noise")
    noise.add_argument("--noise", metavar="KIND", help=f"add {', '.join(_NOISE_KINDS)}, or a file of noise")
    noise.add_argument(
        "--snr",
        type=number_between(*NOISE_SNR_RANGE_DB),
        metavar="DB",
        help=f"of the added noise (default {Noise.snr_db:g})",
    )
    noise.add_argument("--noise-level", choices=NOISE_LEVELS, default=Noise.level, help="how it is measured")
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
    if arguments.noise not in (None, *_NOISE_KINDS) and not Path(arguments.noise).exists():
        arguments.usage_error(f"--noise takes {', '.join(_NOISE_KINDS)}, or a file that exists")
    if arguments.models and arguments.out is None:
        arguments.usage_error("--models needs --out")


def _noise(arguments: argparse.Namespace) -> Noise:
    if (source := arguments.noise) not in (None, *_NOISE_KINDS):
        source = read_clip(file := AudioFile(Path(source)))
        for warning in file.warnings:
            warn(warning)
    return Noise(source, Noise.snr_db if arguments.snr is None else arguments.snr, arguments.noise_level)


def _weighting(arguments: argparse.Namespace, default: Weighting) -> Weighting:
    """Limits alone make a linear ramp for a recipe that has no curve of its own."""
    if arguments.curve is None and arguments.limits is None:
        return default
    shape = Shape(arguments.curve or (default.shape if default.shape in _CURVES else Shape.LINEAR))
    return Weighting(shape, *(arguments.limits or (default.lower_db, default.upper_db)))


def _summary(inspection: Inspection) -> str:
    clip = inspection.analysis.clip
    before, after = _ranking("Unweighted", inspection.unweighted), _ranking("Weighted", inspection.weighted)
    width = max(map(len, before)) + 4
    table = [f"{left:{width}}{right}" for left, right in zip_longest(before, after, fillvalue="")]
    title = f"{clean_label(clip.title)}, {clip.start:g} to {clip.end:.1f} s"
    return "\n".join(
        [title, clean_label(conditions(inspection)), "", *table, "", what_weighting_did(inspection)]
    )


def _ranking(heading: str, outcome: Outcome) -> list[str]:
    candidates = outcome.decision.candidates
    width = max((len(each.speaker) for each in candidates), default=0)
    lines = [
        f"  {each.speaker:{width}} {each.score:7.2f} {percent(each.probability):>4}" for each in candidates
    ]
    return [f"{heading}: {answer(outcome.decision)}", *lines]


def _export(
    arguments: argparse.Namespace, recognizer: Recognizer, inspection: Inspection, progress: Progress
) -> None:
    folder, ink_of = arguments.out, {name: n for n, name in enumerate(recognizer.speakers)}.__getitem__
    inks, charts = inspection.inks(ink_of), dict[str, Chart | str]()
    figures = {"frames": tracks_figure(inspection, inks), "decision": decision_figure(inspection, inks)}
    if arguments.models:
        charts = pca_charts(recognizer.recipe, sample_features(recognizer.recipe))
    if arguments.models and recognizer.speakers:
        speaker = inspection.true_speaker or (inspection.speakers or recognizer.speakers)[0]
        charts |= compare_voices(recognizer, Library(arguments.library), progress).charts(speaker, ink_of)
    for name, chart in charts.items():
        if isinstance(chart, str):
            warn(f"There is no {name} plot. {chart}")
        else:
            figures[name] = ChartGrid([[chart]])
    make_folder(folder)
    write_file(folder / "frames.csv", frames_csv(inspection).encode())
    for name in tracked(list(figures), progress, "Drawing"):
        for file_format in PICTURE_FORMATS:
            save_picture(figures[name], folder / f"{name}.{file_format}")
