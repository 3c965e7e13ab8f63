"""The two plots over SNR: the weighting curve with its handles, and SDR."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy

from spkid_gui.inspection.analysis import SNR_BIN_DB, SNR_RANGE_DB, Analysis
from spkid_gui.inspection.study import Inspection
from spkid_gui.methods.sdr import snr_correlation, snr_profile
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.ui.pages.inspector.inks import speaker_inks
from spkid_gui.ui.pages.inspector.lane import AXIS_WIDTH, bare_curve
from spkid_gui.ui.theme import font, theme, translucent
from spkid_gui.ui.widgets.plots import Plot, pen

_SNR_DB = np.linspace(*SNR_RANGE_DB, 221)


class _OverSnr(Plot):
    """From 0 to 1, over the range of frame SNR."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(60)
        self.getAxis("left").setWidth(AXIS_WIDTH)
        self.setRange(xRange=SNR_RANGE_DB, yRange=(-0.08, 1.1), padding=0)
        self.set_ticks("left", {0: "0", 1: "1"})
        self.set_ticks("bottom", {0: "0", 10: "10", 20: "20", 30: "30", 40: "40 dB"})
        self.cache_furniture()


class CurvePlot(_OverSnr):
    """The curve, over a histogram of the clip's frames."""

    lower_dragged = Signal(int)
    upper_dragged = Signal(int)

    def __init__(self) -> None:
        super().__init__("Weight against SNR")
        self.setToolTip(
            "Each frame's weight, given its SNR. Drag the handles. The bars count this clip's frames."
        )
        self.setAntialiasing(True)
        self._analysis: Analysis | None = None
        self._bars = self.add(pg.BarGraphItem(x=[0], height=[0], width=0.8 * SNR_BIN_DB), _style_bars)
        self._area = self.add(pg.PlotCurveItem(fillLevel=0, pen=None), _style_area)
        self.line = self.curve("weight", 2)
        self.lower, self.upper = self._handle(0.07), self._handle(0.915)
        self.lower.sigDragged.connect(lambda: self.lower_dragged.emit(round(self.lower.value())))
        self.upper.sigDragged.connect(lambda: self.upper_dragged.emit(round(self.upper.value())))

    def show_frames(self, analysis: Analysis) -> None:
        if analysis is not self._analysis:
            self._analysis, (middles, heights) = analysis, analysis.snr_histogram
            self._bars.setOpts(x=middles, height=heights)

    def show_weighting(self, weighting: Weighting) -> None:
        for item in self.line, self._area:
            item.setData(_SNR_DB, weighting(_SNR_DB))
        for handle, value in (self.lower, weighting.lower_db), (self.upper, weighting.upper_db):
            handle.setValue(value)
            handle.setVisible(weighting.shape is not Shape.FLAT)

    def _handle(self, height: float) -> pg.InfiniteLine:
        line = pg.InfiniteLine(movable=True)
        line.addMarker("o", position=height, size=11)
        line.setCursor(Qt.CursorShape.SizeHorCursor)
        return self.add(line, _style_handle, bounds=False)


def _style_bars(bars: pg.BarGraphItem) -> None:
    bars.setOpts(brush=translucent(theme().colour("snr"), 0.3), pen=pg.mkPen(None))


def _style_area(area: pg.PlotCurveItem) -> None:
    area.setBrush(translucent(theme().colour("weight"), 0.1))


def _style_handle(line: pg.InfiniteLine) -> None:
    line.setPen(pen("accent"))
    line.setHoverPen(pen("accent", 4))


class SdrPlot(_OverSnr):
    """The mean SDR of the frames at each SNR."""

    def __init__(self) -> None:
        super().__init__("SDR against SNR")
        self.setToolTip("The true speaker's mean share of the vote at each SNR. Grey is without weighting.")
        self._chance, self._top = self.guide(0), 1.0
        label = pg.InfLineLabel(self._chance, "chance", position=1, anchors=[(1, 0), (1, 0)])
        label.setFont(font("caption", pixels=11))
        theme().follow(self, lambda: label.setColor(theme().colour("muted")))
        self.unweighted, self.weighted = bare_curve(self), bare_curve(self)
        self._inspection: Inspection | None = None
        theme().follow(self, lambda: self._inspection and self.show_inspection(self._inspection))

    def show_inspection(self, inspection: Inspection) -> str:
        """Returns a line on how closely the SDR follows the SNR."""
        self._inspection = inspection
        snr_db, ink = inspection.analysis.frames.snr_db, speaker_inks(inspection)[inspection.true_speaker]
        self._chance.setValue(1 / inspection.contenders)
        before, after = np.asarray(inspection.unweighted.sdr), np.asarray(inspection.weighted.sdr)
        highest = 1 / inspection.contenders
        for curve, rates, colour in (self.unweighted, before, "faint"), (self.weighted, after, ink):
            profile = snr_profile(rates, snr_db)
            highest = profile.mean_rate.max(initial=highest)
            curve.setData(profile.snr_db, profile.mean_rate, pen=pen(colour, 2))
        top = np.ceil(5 * highest - 1e-3) / 5
        if top != self._top:
            self._top = top
            self.setYRange(-0.08 * top, 1.1 * top, padding=0)
            self.set_ticks("left", {0: "0", top: f"{top:g}"})
        return f"r = {snr_correlation(after, snr_db):z.2f}, unweighted {snr_correlation(before, snr_db):z.2f}"
