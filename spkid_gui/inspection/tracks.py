"""The charts that share the time axis, each with the values that are read out beside it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple, cast

import numpy as np

from spkid_gui.charts.chart import Axis, Band, Chart, ChartGrid, Image, Limits, Line, Mark, Rule, Span, number
from spkid_gui.charts.palette import Ink
from spkid_gui.dsp.units import RATE, Array
from spkid_gui.errors import SpkidError
from spkid_gui.formats import decibels
from spkid_gui.inspection.analysis import AnalysedClip
from spkid_gui.inspection.inspector import Inspection
from spkid_gui.inspection.summary import conditions, describe_lead
from spkid_gui.methods.snr_weighting import Shape, Weighting

SPEAKER_TRACKS = "evidence", "encoders", "totals", "compared", "sdr"
TRACK_NAMES = "waveform", "spectrogram", "snr", "weight", *SPEAKER_TRACKS

CONTRASTS = -50, 80

LIMITS_DB = -10, 40
"""How far a weighting's limits can be moved."""

SNR_AXIS = Axis("dB", (LIMITS_DB[0] - 3, LIMITS_DB[1] + 8), {0: "0", 20: "20", 40: "40"})

_BARS_IN_VIEW = 250
_TOTAL_POINTS = 160  # totals change slowly, so these few of the frames in view draw them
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


class Look(NamedTuple):
    """Of the spectrogram."""

    enlarged: bool = False
    contrast: int = 0  # within `CONTRASTS`: the percent of its range of levels that is left blank


USUAL_LOOK = Look()


def sound_tracks(
    analysis: AnalysedClip, weighting: Weighting, span: Span, look: Look = USUAL_LOOK
) -> dict[str, Track]:
    """They need no scores, so they can follow a drag while those are on their way."""
    time, weights = Axis("Time (s)", span), weighting(analysis.frames.snr_db)
    return {
        "waveform": _waveform(analysis, time),
        "spectrogram": _spectrogram(analysis, weights, time, look),
        "snr": _snr(analysis, weighting, time),
        "weight": _weight(analysis, weights, time),
    }


def speaker_tracks(inspection: Inspection, inks: Mapping[str, Ink], span: Span) -> dict[str, Track]:
    if not inspection.speakers:
        return {}
    makers = {
        "evidence": _evidence,
        "encoders": _encoders if len(inspection.leads) > 1 else None,
        "totals": _totals,
        "compared": _compared_totals if inspection.compared else None,
        "sdr": None if inspection.weighted.sdr is None else _sdr,
    }
    return {name: make(inspection, inks, Axis("Time (s)", span)) for name, make in makers.items() if make}


def tracks_figure(
    inspection: Inspection,
    inks: Mapping[str, Ink],
    span: Span | None = None,
    names: Collection[str] = (),
    look: Look = USUAL_LOOK,
) -> ChartGrid:
    """The tracks of those `names` over `span`: by default all, over the whole clip."""
    analysis, clip = inspection.analysis, inspection.analysis.clip
    span = span or (clip.start, clip.end)
    tracks = sound_tracks(analysis, inspection.weighting, span, look) | speaker_tracks(inspection, inks, span)
    if missing := [name for name in names if name not in tracks]:
        raise SpkidError(f"This inspection has no {missing[0]} plot. Choose from {', '.join(tracks)}.")
    rows = [[track.chart] for name, track in tracks.items() if not names or name in names]
    return ChartGrid(
        rows,
        (10, 1 + 0.9 * sum(row[0].height for row in rows)),
        clip.title,
        conditions(inspection),
        stack=True,
    )


def limit_marks(weighting: Weighting, *, vertical: bool = False, written: bool = False) -> list[Mark]:
    texts = ("weight 0 below {} dB", "weight 1 above {} dB") if written else ("", "")
    limits = Limits(weighting.lower_db, weighting.upper_db, LIMITS_DB, vertical, texts, label="limits")
    return [] if weighting.shape in (Shape.FLAT, Shape.CUSTOM) else [limits]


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


def _spectrogram(analysis: AnalysedClip, weights: Array, time: Axis, look: Look) -> Track:
    khz, veil = (0, RATE / 2000), _VEIL * (1 - weights[:, None])
    sound = Image(analysis.spectrogram, analysis.spectrogram_span, khz, floor=look.contrast / 100)
    marks = sound, Image(veil, analysis.span, khz, veil=True)
    explanation = "Frames fade as their weight falls, so what stays clear is what the decision rests on."
    frequency = Axis("Hz, faded by weight", khz, {n: f"{n}k" for n in range(1, 8, 1 if look.enlarged else 3)})
    chart = Chart(
        "Spectrogram", time, frequency, marks, explanation=explanation, height=8 if look.enlarged else 1.9
    )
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
    rows = [Reading(name, "evidence", inks[name]) for name in inspection.speakers]
    explanation = "Each frame's weighted evidence: for a speaker above their line, and against them below it."
    return _for_or_against(
        "Evidence", inspection.analysis, inspection.weighted.evidence, rows, time, explanation
    )


def _encoders(inspection: Inspection, inks: Mapping[str, Ink], time: Axis) -> Track:
    tones: Iterator[Ink] = cycle(("accent", "snr", "waveform"))
    rows = [
        Reading(name[0].upper() + name[1:], number(share, ".0%"), next(tones))
        for name, share in inspection.encoder_shares.items()
    ]
    explanation = f"Each encoder's evidence for {describe_lead(inspection)}, and its share of that."
    leads = np.column_stack(list(inspection.leads.values()))
    return _for_or_against("Encoders", inspection.analysis, leads, rows, time, explanation, 0.6 * len(rows))


def _for_or_against(
    title: str,
    analysis: AnalysedClip,
    values: Array,
    rows: list[Reading],
    time: Axis,
    explanation: str,
    height: float = 2.1,
) -> Track:
    """One row for each column of `values`, all on one scale, with the rare extremes cut off."""
    bars = _smoothed(values, analysis, time).T
    if bars.any():
        bars = np.clip(bars / np.quantile(np.abs(bars[bars != 0]), 0.985), -1, 1) / 2
    marks = [_area(analysis, bars[n] - n, -n, cast(Ink, row.ink), row.name) for n, row in enumerate(rows)]
    places = Axis("for or against", (0.5 - len(rows), 0.5), {-n: "0" for n in range(len(rows))})
    return Track(
        Chart(title, time, places, marks, explanation=explanation, height=height),
        rows,
        lambda frame: [row._replace(detail=number(values[frame, n], "+.1f")) for n, row in enumerate(rows)],
    )


def _compared_totals(inspection: Inspection, inks: Mapping[str, Ink], time: Axis) -> Track:
    return _totals(inspection.compared or inspection, inks, time, named=True)


def _totals(inspection: Inspection, inks: Mapping[str, Ink], time: Axis, named: bool = False) -> Track:
    title = f"Total: {inspection.analysis.recipe.name}" if named or inspection.compared else "Running total"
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
    low, high = float(np.min([plain, weighted])), float(np.max([plain, weighted]))
    step = 2 ** np.floor(np.log2((high - low or 1) / 5))  # whole steps, so that a drag seldom moves the axis
    scores = step * np.floor(low / step - 0.3), step * np.ceil(high / step + 0.3)

    def read(frame: int) -> list[Reading]:
        leader = names[totals[frame].argmax()]
        return [Reading(title, f"{number(totals[frame].max(), '+.1f')} {leader}", inks[leader])]

    explanation = "The evidence added up. Each line ends at that speaker's score, and the highest wins."
    chart = Chart(title, time, Axis(span=scores), marks, explanation=explanation, height=1.7)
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
