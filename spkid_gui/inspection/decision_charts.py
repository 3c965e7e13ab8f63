"""The rankings without weighting and with it, the weighting curve, and SDR against SNR."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from spkid_gui.charts.chart import Axis, Bars, Chart, ChartGrid, Line, Mark, Points, Rule, Texts, number
from spkid_gui.charts.palette import Ink
from spkid_gui.dsp.noise import LOWEST_SNR_DB
from spkid_gui.dsp.units import Array
from spkid_gui.formats import percent
from spkid_gui.inspection.analysis import AnalysedClip
from spkid_gui.inspection.inspector import Inspection
from spkid_gui.inspection.summary import answer, conditions, sides
from spkid_gui.inspection.tracks import limit_marks
from spkid_gui.methods.sdr import snr_correlation, snr_profile
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.decision import Decision

_SNR_DB = LOWEST_SNR_DB, 45
_SNR_AXIS = Axis("Frame SNR", _SNR_DB, {0: "0", 10: "10", 20: "20", 30: "30", 40: "40 dB"})


def decision_figure(inspection: Inspection, inks: Mapping[str, Ink]) -> ChartGrid:
    height = 0.12 * max(len(inspection.weighted.decision.candidates), 1)
    rankings = [
        replace(ranking_chart(title, decision, inks, scores=True), height=height)
        for title, decision in sides(inspection).items()
    ]
    curves = [curve_chart(inspection.analysis, inspection.weighting)]
    if inspection.weighted.sdr is not None:
        curves.append(sdr_chart(inspection, inks, frames=True))
    return ChartGrid([rankings, curves], (10, 6), inspection.analysis.clip.title, conditions(inspection))


def ranking_chart(title: str, decision: Decision, inks: Mapping[str, Ink], *, scores: bool = False) -> Chart:
    """The bars are of confidence: scores can be negative, and then the worst would have the longest."""
    candidates, places = decision.candidates, range(len(decision.candidates))
    names = [each.speaker for each in candidates]
    values = [f"score {number(each.score, '+.2f')}" for each in candidates]
    bars = partial(Bars, width=0.9, horizontal=True)
    marks: list[Mark] = [bars(places, [1] * len(places), ink="raised")]
    for place, each in enumerate(candidates):
        ink = inks.get(each.speaker, "faint")
        marks += [bars([place], [each.probability], ink=ink, opacity=0.4), bars([place], [0.02], ink=ink)]
    marks += [
        Texts(0.04, places, names, ink="text"),
        Texts(0.98, places, [percent(each.probability) for each in candidates], "right", ink="text"),
        *([Texts(0.85, places, values, "right", ink="text")] if scores else []),
    ]
    x, y = Axis(span=(0, 1), shown=False), Axis(span=(max(len(places), 1) - 0.5, -0.5), shown=False)
    explanation = "\n".join(map("{}: {}".format, names, values))
    return Chart(f"{title}: {answer(decision)}", x, y, marks, explanation=explanation)


def curve_chart(analysis: AnalysedClip, weighting: Weighting) -> Chart:
    edges, snr_db = np.arange(_SNR_DB[0], _SNR_DB[1] + 1), np.linspace(*_SNR_DB, 221)
    counts = np.histogram(np.clip(analysis.frames.snr_db, *_SNR_DB), edges)[0]
    tallest = max(counts[1:-1].max(), 1)  # the pauses pile up at the low end, and would dwarf the rest
    heights = np.minimum(0.8 * counts / tallest, 1)
    marks = [
        Bars(edges[:-1] + 0.5, heights, ink="snr", opacity=0.3, label="frames at this SNR"),
        Line(snr_db, weighting(snr_db), ink="weight", label="weight"),
        *limit_marks(weighting, vertical=True),
    ]
    explanation = "Each frame's weight, given its SNR. Drag the handles. The bars count this clip's frames."
    weights = Axis("Weight", (-0.08, 1.1), {0: "0", 1: "1"})
    return Chart("Weight against SNR", _SNR_AXIS, weights, marks, explanation=explanation)


def sdr_chart(inspection: Inspection, inks: Mapping[str, Ink], *, frames: bool = False) -> Chart:
    """The mean SDR at each SNR, and with `frames` a dot for each frame."""
    snr_db, truth = inspection.analysis.frames.snr_db, str(inspection.true_speaker)
    before, after = np.asarray(inspection.unweighted.sdr), np.asarray(inspection.weighted.sdr)
    marks: list[Mark] = [Rule(highest := 1 / inspection.contenders, "chance", ink="faint")]
    curves: list[tuple[str, Ink, Array]] = [("unweighted", "faint", before), ("weighted", inks[truth], after)]
    for label, ink, rates in curves:
        middles, means = snr_profile(rates, snr_db)
        highest = 1 if frames else means.max(initial=highest)
        marks += [Points(np.column_stack([snr_db, rates]), 3, ink=ink, opacity=0.25)] if frames else []
        marks.append(Line(middles, means, ink=ink, label=label))
    top = np.ceil(5 * highest - 1e-3) / 5
    y = Axis(f"SDR among {inspection.contenders}", (-0.08 * top, 1.1 * top), {0: "0", top: f"{top:g}"})
    summary = f"r = {snr_correlation(after, snr_db):z.2f}, unweighted {snr_correlation(before, snr_db):z.2f}"
    explanation = "The true speaker's mean share of the vote at each SNR. Grey is without weighting."
    return Chart(f"SDR of {truth} against SNR", _SNR_AXIS, y, marks, summary, explanation)
