"""The lanes that show what each frame says of the speakers."""

import numpy as np

from spkid_gui.inspection.study import MOST_SHOWN, Inspection, averaged
from spkid_gui.ui.pages.inspector.inks import speaker_inks
from spkid_gui.ui.pages.inspector.lane import Entry, Lane, bare_curve, signed
from spkid_gui.ui.theme import Ink, theme, translucent
from spkid_gui.ui.widgets.plots import Plot, pen

_TOTAL_POINTS = 240


class _SpeakerLane(Lane):
    """It is drawn afresh for each view of the time axis, and for each theme."""

    def __init__(self, plot: Plot, explanation: str) -> None:
        super().__init__(plot, explanation)
        self._inspection: Inspection | None = None
        plot.view.sigXRangeChanged.connect(self._redraw)
        theme().follow(self, self._redraw)

    def applies_to(self, inspection: Inspection) -> bool:
        return bool(inspection.speakers)

    def draw(self, inspection: Inspection, new_sound: bool) -> None:
        self._inspection = inspection
        self._redraw()

    def _redraw(self) -> None:
        if self._inspection and not self.isHidden():
            self._plot(self._inspection, speaker_inks(self._inspection))

    def _plot(self, inspection: Inspection, inks: dict[str | None, Ink]) -> None:
        raise NotImplementedError

    def _frames_a_bar(self, inspection: Inspection) -> int:
        return inspection.analysis.frames_a_bar(*self.plot.view.viewRange()[0])


class EvidenceLane(_SpeakerLane):
    share = 2.1

    def __init__(self) -> None:
        plot = Plot("Evidence", x_axis=False)
        self.rows = [plot.envelope() for _ in range(MOST_SHOWN)]
        super().__init__(
            plot,
            "Each frame's evidence for the top candidates, after weighting: "
            "for them above their line, and against them below it.",
        )
        plot.set_ticks("left", {})

    def _plot(self, inspection: Inspection, inks: dict[str | None, Ink]) -> None:
        analysis, rows = inspection.analysis, inspection.evidence_rows(self._frames_a_bar(inspection))
        self.plot.setYRange(0.5 - len(rows), 0.5, padding=0)
        for place, item in enumerate(self.rows):
            item.setVisible(place < len(rows))
            if item.isVisible():
                low, high = np.minimum(rows[place], 0) - place, np.maximum(rows[place], 0) - place
                item.set_band(analysis.span[0], analysis.frames.hop_seconds, low, high)
                item.setPen(pen(inks[inspection.speakers[place]]))

    def entries(self, inspection: Inspection, frame: int | None) -> list[Entry]:
        inks, evidence = speaker_inks(inspection), inspection.weighted.evidence
        return [
            Entry(name, "evidence" if frame is None else signed(evidence[frame, column]), inks[name])
            for column, name in enumerate(inspection.speakers)
        ]


class TotalsLane(_SpeakerLane):
    share = 1.7

    def __init__(self) -> None:
        plot = Plot("Running totals", x_axis=False)
        plot.guide(0, "border")
        self.unweighted = [bare_curve(plot) for _ in range(MOST_SHOWN)]
        self.weighted = [bare_curve(plot) for _ in range(MOST_SHOWN)]
        super().__init__(
            plot,
            "The evidence added up. Each line ends at that speaker's score, and the highest wins. "
            "The dashed lines are without weighting.",
        )

    def _plot(self, inspection: Inspection, inks: dict[str | None, Ink]) -> None:
        """Totals change slowly, so a few hundred of the frames in view draw them."""
        analysis = inspection.analysis
        first, last = map(analysis.frame_at, self.plot.view.viewRange()[0])
        rows = np.unique(np.linspace(first, last, _TOTAL_POINTS).round().astype(np.intp))
        times = analysis.times[rows]
        plain, weighted = inspection.unweighted.totals[rows], inspection.weighted.totals[rows]
        for curves, totals, dashed in (self.unweighted, plain, True), (self.weighted, weighted, False):
            for column, curve in enumerate(curves):
                curve.setVisible(column < len(inspection.speakers))
                if curve.isVisible():
                    line = pen(inks[inspection.speakers[column]], 1 if dashed else 2, dashed=dashed)
                    curve.setData(times, totals[:, column], pen=line)
        both = np.concatenate([plain, weighted])
        self.plot.setYRange(float(both.min()) - 0.01, float(both.max()) + 0.01, padding=0.06)

    def entries(self, inspection: Inspection, frame: int | None) -> list[Entry]:
        if frame is None:
            return [Entry("Running total", "dashed: unweighted")]
        totals = inspection.weighted.totals[frame]
        leader = inspection.speakers[totals.argmax()]
        return [Entry("Running total", f"{signed(totals.max())} {leader}", speaker_inks(inspection)[leader])]


class SdrLane(_SpeakerLane):
    def __init__(self) -> None:
        plot = Plot("SDR", x_axis=False)
        self.unweighted, self.weighted = plot.envelope(), plot.envelope()
        super().__init__(
            plot,
            "The speaker discrimination rate: the true speaker's share of each frame's vote, drawn up or "
            "down from chance. Weighting pulls a noisy frame back to chance, where it does no harm.",
        )
        plot.setYRange(0, 1, padding=0.02)
        plot.set_ticks("left", {})

    def applies_to(self, inspection: Inspection) -> bool:
        return inspection.weighted.sdr is not None

    def _plot(self, inspection: Inspection, inks: dict[str | None, Ink]) -> None:
        analysis, chance = inspection.analysis, 1 / inspection.contenders
        for item, outcome, ink in (
            (self.unweighted, inspection.unweighted, translucent(theme().colour("faint"), 0.55)),
            (self.weighted, inspection.weighted, inks[inspection.true_speaker]),
        ):
            rates = averaged(np.asarray(outcome.sdr), self._frames_a_bar(inspection))
            low, high = np.minimum(rates, chance), np.maximum(rates, chance)
            item.set_band(analysis.span[0], analysis.frames.hop_seconds, low, high)
            item.setPen(pen(ink))

    def entries(self, inspection: Inspection, frame: int | None) -> list[Entry]:
        if frame is None:
            return [Entry("SDR: true speaker", "grey: unweighted")]
        after, before = (np.asarray(each.sdr)[frame] for each in (inspection.weighted, inspection.unweighted))
        return [Entry("SDR", f"{after:.2f}, from {before:.2f}")]
