"""The rankings without weighting and with it, the weighting curve, and SDR against SNR."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from spkid_gui.charts.chart import (
    Axis,
    Bars,
    Chart,
    ChartGrid,
    Line,
    Mark,
    Points,
    Rule,
    Texts,
    number,
    shortened,
)
from spkid_gui.charts.palette import Ink
from spkid_gui.dsp.noise import LOWEST_SNR_DB
from spkid_gui.inspection.analysis import AnalysedClip
from spkid_gui.inspection.inspector import Inspection
from spkid_gui.inspection.summary import answer, conditions
from spkid_gui.inspection.tracks import limit_marks
from spkid_gui.methods.sdr import snr_correlation, snr_profile
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.decision import Decision

_SNR_DB = LOWEST_SNR_DB, 45
_SNR_AXIS = Axis("Frame SNR", _SNR_DB, {0: "0", 10: "10", 20: "20", 30: "30", 40: "40 dB"})


def decision_figure(inspection: Inspection, inks: Mapping[str, Ink]) -> ChartGrid:
    height = 0.12 * max(len(inspection.weighted.decision.candidates), 1)
    rankings = [
        replace(ranking_chart(title, outcome.decision, inks, scores=True), height=height)
        for title, outcome in (("Unweighted", inspection.unweighted), ("Weighted", inspection.weighted))
    ]
    curves = [curve_chart(inspection.analysis, inspection.weighting)]
    if inspection.weighted.sdr is not None:
        curves.append(sdr_chart(inspection, inks, frames=True))
    return ChartGrid([rankings, curves], (10, 6), inspection.analysis.clip.title, conditions(inspection))


def ranking_chart(title: str, decision: Decision, inks: Mapping[str, Ink], *, scores: bool = False) -> Chart:
    """The bars are of confidence: scores can be negative, and then the worst would have the longest."""
    candidates, places = decision.candidates, range(len(decision.candidates))
    values = [f"score {number(each.score, '+.2f')}" for each in candidates]
    marks: list[Mark] = []
    for place, each in enumerate(candidates):
        ink = inks.get(each.speaker, "faint")
        marks += [
            Bars([place], [1], 0.9, horizontal=True, ink="raised"),
            Bars([place], [each.probability], 0.9, horizontal=True, ink=ink, opacity=0.4),
            Bars([place], [0.02], 0.9, horizontal=True, ink=ink),
        ]
    marks += [
        Texts(0.04, places, [each.speaker for each in candidates], ink="text"),
        Texts(
            0.98, places, [f"{min(each.probability, 0.99):.0%}" for each in candidates], "right", ink="text"
        ),
        Texts(0.85, places if scores else [], values if scores else [], "right", ink="text"),
    ]
    x, y = Axis(span=(0, 1), shown=False), Axis(span=(max(len(places), 1) - 0.5, -0.5), shown=False)
    explanation = "\n".join(
        f"{each.speaker}: {value}" for each, value in zip(candidates, values, strict=True)
    )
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
    snr_db, highest, truth = (
        inspection.analysis.frames.snr_db,
        1 / inspection.contenders,
        inspection.true_speaker,
    )
    before, after = np.asarray(inspection.unweighted.sdr), np.asarray(inspection.weighted.sdr)
    marks: list[Mark] = [Rule(highest, "chance", ink="faint")]
    curves: list[tuple[str, Ink]] = [("unweighted", "faint"), ("weighted", inks[truth or ""])]
    for (label, ink), rates in zip(curves, (before, after), strict=True):
        profile = snr_profile(rates, snr_db)
        highest = 1 if frames else profile.mean_rate.max(initial=highest)
        marks += [Points(np.column_stack([snr_db, rates]), 3, ink=ink, opacity=0.25)] if frames else []
        marks.append(Line(profile.snr_db, profile.mean_rate, ink=ink, label=label))
    top = np.ceil(5 * highest - 1e-3) / 5
    return Chart(
        "SDR against SNR",
        _SNR_AXIS,
        Axis(
            f"SDR of {shortened(str(truth))} among {inspection.contenders}",
            (-0.08 * top, 1.1 * top),
            {0: "0", top: f"{top:g}"},
        ),
        marks,
        f"r = {snr_correlation(after, snr_db):z.2f}, unweighted {snr_correlation(before, snr_db):z.2f}",
        "The true speaker's mean share of the vote at each SNR. Grey is without weighting.",
    )
