"""The charts that share the time axis, each with the values that are read out beside it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spkid_gui.charts.chart import Axis, Band, Chart, ChartGrid, Image, Limits, Line, Mark, Rule, Span, number
from spkid_gui.charts.palette import Ink
from spkid_gui.dsp.units import RATE, Array
from spkid_gui.formats import decibels
from spkid_gui.inspection.analysis import AnalysedClip
from spkid_gui.inspection.inspector import Inspection
from spkid_gui.inspection.summary import conditions
from spkid_gui.methods.snr_weighting import Shape, Weighting

SPEAKER_TRACKS = "evidence", "totals", "sdr"
TRACK_NAMES = "waveform", "spectrogram", "snr", "weight", *SPEAKER_TRACKS

LIMITS_DB = -10, 40
"""How far a weighting's limits can be moved."""

SNR_AXIS = Axis("dB", (LIMITS_DB[0] - 3, LIMITS_DB[1] + 8), {0: "0", 20: "20", 40: "40"})

_BARS_IN_VIEW = 250
_TOTAL_POINTS = 240  # totals change slowly, so these few of the frames in view draw them
_VEIL = 0.78  # a frame of no weight can still just be seen


class Reading(NamedTuple):
    name: str
    detail: str
    ink: Ink | None = None  # of a dot before the detail


@dataclass(frozen=True, eq=False)
class Track:
    chart: Chart
    hints: list[Reading]  # on how to read it, while no frame is pointed at
    read: Callable[[int], list[Reading]] | None = None  # the values at a frame


def sound_tracks(analysis: AnalysedClip, weighting: Weighting, span: Span) -> dict[str, Track]:
    """They need no scores, so they can follow a drag while those are on their way."""
    time, weights = Axis("Time (s)", span), weighting(analysis.frames.snr_db)
    return {
        "waveform": _waveform(analysis, time),
        "spectrogram": _spectrogram(analysis, weights, time),
        "snr": _snr(analysis, weighting, time),
        "weight": _weight(analysis, weights, time),
    }


def speaker_tracks(inspection: Inspection, inks: Mapping[str, Ink], span: Span) -> dict[str, Track]:
    makers = {"evidence": _evidence, "totals": _totals} if inspection.speakers else {}
    if inspection.weighted.sdr is not None:
        makers["sdr"] = _sdr
    return {name: make(inspection, inks, Axis("Time (s)", span)) for name, make in makers.items()}


def tracks_figure(
    inspection: Inspection, inks: Mapping[str, Ink], span: Span | None = None, names: Iterable[str] = ()
) -> ChartGrid:
    """The tracks of those `names` over `span`: by default all, over the whole clip."""
    analysis, clip = inspection.analysis, inspection.analysis.clip
    span = span or (clip.start, clip.end)
    tracks = sound_tracks(analysis, inspection.weighting, span) | speaker_tracks(inspection, inks, span)
    rows = [[tracks[name].chart] for name in names or tracks]
    return ChartGrid(rows, (10, 10), clip.title, conditions(inspection), stack=True)


def limit_marks(weighting: Weighting, *, vertical: bool = False, written: bool = False) -> list[Mark]:
    texts = ("weight 0 below {} dB", "weight 1 above {} dB") if written else ("", "")
    limits = Limits(weighting.lower_db, weighting.upper_db, LIMITS_DB, vertical, texts, label="limits")
    return [] if weighting.shape is Shape.FLAT else [limits]


def averaged(values: Array, run: int) -> Array:
    """`values` (T, ...) with each `run` of frames replaced by its mean."""
    firsts = np.arange(0, len(values), run)
    lengths = np.diff(firsts, append=len(values))
    return np.repeat((np.add.reduceat(values, firsts).T / lengths).T, lengths, axis=0)


def _smoothed(values: Array, analysis: AnalysedClip, time: Axis) -> Array:
    """Frame by frame, a long stretch is only a blur."""
    frames_in_view = np.ptp(time.span or 0) / analysis.frames.hop_seconds
    return averaged(values, max(1, round(frames_in_view / _BARS_IN_VIEW)))


def _area(analysis: AnalysedClip, values: Array, base: float, ink: Ink, label: str = "") -> Band:
    """One value a frame, drawn up or down from `base`."""
    low, high = np.minimum(values, base), np.maximum(values, base)
    return Band(analysis.span[0], analysis.frames.hop_seconds, low, high, ink=ink, label=label)


def _waveform(analysis: AnalysedClip, time: Axis) -> Track:
    peak, outliers = max(analysis.peak, 1e-3), analysis.outliers
    marks = [Band(analysis.clip.start, 1 / RATE, analysis.heard, analysis.heard, ink="waveform")]
    hint, explanation = Reading("Waveform", "as heard"), "What was heard, with any added noise."
    if outliers is not None:
        tops = peak * np.where(outliers, -1.15, -2)  # they rise from out of sight
        marks.append(_area(analysis, tops, -2 * peak, "warning", "robust PCA outlier"))
        hint = Reading("Waveform", f"outliers: {outliers.mean():.0%}", "warning")
        explanation += (
            " The marks beneath it are the frames that robust PCA counts as outliers: they lie further from "
            "ordinary speech than 95% of the background's frames."
        )

    def read(frame: int) -> list[Reading]:
        level = decibels(analysis.frames.level_db[frame], "dBFS")
        if outliers is not None and outliers[frame]:
            return [Reading("Waveform", f"{level}, outlier", "warning")]
        return [Reading("Waveform", level)]

    chart = Chart("Waveform", time, Axis(span=(-1.4 * peak, peak)), marks, explanation=explanation)
    return Track(chart, [hint], read)


def _spectrogram(analysis: AnalysedClip, weights: Array, time: Axis) -> Track:
    khz, veil = (0, RATE / 2000), _VEIL * (1 - weights[:, None])
    marks = Image(analysis.spectrogram, analysis.spectrogram_span, khz), Image(veil, analysis.span, khz, True)
    explanation = "Frames fade as their weight falls, so what stays clear is what the decision rests on."
    frequency = Axis("Hz, faded by weight", khz, {1: "1k", 4: "4k", 7: "7k"})
    chart = Chart("Spectrogram", time, frequency, marks, explanation=explanation, height=1.9)
    return Track(chart, [Reading(chart.title, "faded: low weight")])


def _snr(analysis: AnalysedClip, weighting: Weighting, time: Axis) -> Track:
    snr_db = analysis.frames.snr_db
    marks = Line(analysis.times, snr_db, 1, ink="snr"), *limit_marks(weighting)
    explanation = "How far the speech in each frame stands above the noise, in dB. Drag the two limits."
    return Track(
        Chart("Frame SNR", time, SNR_AXIS, marks, explanation=explanation, height=1.5),
        [Reading("Frame SNR", "speech over noise")],
        lambda frame: [Reading("Frame SNR", decibels(snr_db[frame]))],
    )


def _weight(analysis: AnalysedClip, weights: Array, time: Axis) -> Track:
    marks = [_area(analysis, _smoothed(weights, analysis, time), 0, "weight")]
    explanation = "How much each frame counts, from 0 to 1: its SNR, put through the weighting curve."
    return Track(
        Chart("Weight", time, Axis(span=(0, 1.02)), marks, explanation=explanation, height=0.85),
        [Reading("Weight", "how much it counts")],
        lambda frame: [Reading("Weight", f"{weights[frame]:.2f}")],
    )


def _evidence(inspection: Inspection, inks: Mapping[str, Ink], time: Axis) -> Track:
    """One row a speaker, all on one scale, with the rare extremes cut off."""
    analysis, names, evidence = inspection.analysis, inspection.speakers, inspection.weighted.evidence
    rows = _smoothed(evidence, analysis, time).T
    if rows.any():
        rows = np.clip(rows / np.quantile(np.abs(rows[rows != 0]), 0.985), -1, 1) / 2
    marks = [_area(analysis, rows[n] - n, -n, inks[name], name) for n, name in enumerate(names)]
    explanation = "Each frame's weighted evidence: for a speaker above their line, and against them below it."
    places = Axis("for or against", (0.5 - len(names), 0.5), {-n: "0" for n in range(len(names))})
    return Track(
        Chart("Evidence", time, places, marks, explanation=explanation, height=2.1),
        [Reading(name, "evidence", inks[name]) for name in names],
        lambda t: [Reading(who, number(evidence[t, n], "+.1f"), inks[who]) for n, who in enumerate(names)],
    )


def _totals(inspection: Inspection, inks: Mapping[str, Ink], time: Axis) -> Track:
    analysis, names, totals = inspection.analysis, inspection.speakers, inspection.weighted.totals
    first, last = map(analysis.frame_at, time.span or analysis.span)
    rows = np.unique(np.linspace(first, last, _TOTAL_POINTS).round().astype(np.intp))
    times, plain, weighted = analysis.times[rows], inspection.unweighted.totals[rows], totals[rows]
    marks: list[Mark] = [Rule(0, ink="border")]
    for n, name in enumerate(names):
        marks += [
            Line(times, plain[:, n], 1, dashed=True, ink=inks[name], label="" if n else "unweighted"),
            Line(times, weighted[:, n], ink=inks[name], label="" if n else "weighted"),
        ]

    def read(frame: int) -> list[Reading]:
        leader = names[totals[frame].argmax()]
        return [Reading("Running total", f"{number(totals[frame].max(), '+.1f')} {leader}", inks[leader])]

    explanation = "The evidence added up. Each line ends at that speaker's score, and the highest wins."
    chart = Chart("Running total", time, Axis(), marks, explanation=explanation, height=1.7)
    return Track(chart, [Reading(chart.title, "dashed: unweighted")], read)


def _sdr(inspection: Inspection, inks: Mapping[str, Ink], time: Axis) -> Track:
    analysis, chance, ink = inspection.analysis, 1 / inspection.contenders, inks[str(inspection.true_speaker)]
    before, after = np.asarray(inspection.unweighted.sdr), np.asarray(inspection.weighted.sdr)
    marks = [
        _area(analysis, _smoothed(before, analysis, time), chance, "pale", "unweighted"),
        _area(analysis, _smoothed(after, analysis, time), chance, ink, "weighted"),
    ]
    explanation = (
        "The speaker discrimination rate: the true speaker's share of each frame's vote, drawn up or "
        "down from chance. Weighting pulls a noisy frame back to chance, where it does no harm."
    )
    return Track(
        Chart("SDR", time, Axis("from chance", (-0.02, 1.02)), marks, explanation=explanation),
        [Reading("SDR: true speaker", "grey: unweighted")],
        lambda frame: [Reading("SDR", f"{after[frame]:.2f}, from {before[frame]:.2f}")],
    )
