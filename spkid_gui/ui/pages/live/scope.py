"""Turns, waveform, frame SNR and frame weight on one scrolling time axis."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from spkid_gui.dsp.units import Array
from spkid_gui.methods.snr_weighting import Shape
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.pages.live.feed import Feed
from spkid_gui.ui.pages.live.history import KEPT_SECONDS, STEP_SECONDS, History
from spkid_gui.ui.widgets.formats import clock, decibels
from spkid_gui.ui.widgets.layout import column, row
from spkid_gui.ui.widgets.plots import AXIS_WIDTH, Plot
from spkid_gui.ui.widgets.snr_plot import SnrPlot
from spkid_gui.ui.widgets.turn_timeline import TurnTimeline

SPAN_SECONDS = 12

_FULL_SCALES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1.0)


def whole_pixels(time: float, span_seconds: float, plot: Plot) -> float:
    """`time`, held back to a whole pixel, so that what scrolls does not shimmer."""
    pixel = span_seconds / max(1, round(plot.view.width() * plot.devicePixelRatioF()))
    return time // pixel * pixel


class Scope(QWidget):
    """The axis is in seconds before the present, so it stays still while the data moves."""

    read_out = Signal(str)

    def __init__(self, bridge: Bridge, feed: Feed) -> None:
        super().__init__()
        self._bridge, self._feed = bridge, feed
        self._held: History | None = None
        self.covered = False
        """By the presenter view."""
        self._now = 0.0
        self._full_scale = 0.0
        self.timeline = TurnTimeline(placeholder="Turns appear here")
        self.waveform_plot = Plot("Waveform", x_axis=False)
        self.snr_plot = SnrPlot()
        self.weight_plot = Plot("Frame weight")
        self.waveform = self.waveform_plot.envelope()
        self.weight = self.weight_plot.envelope("weight_soft")
        self._weight_line = self.weight_plot.curve("weight", dense=True, antialias=False)
        self._plots = self.waveform_plot, self.snr_plot, self.weight_plot
        self.waveform_plot.set_ticks("left", {0: "0"})
        self.weight_plot.setMinimumHeight(72)
        self.weight_plot.setYRange(0, 1.1, padding=0)
        self.weight_plot.set_ticks("left", {0: "0", 1: "1"})
        self.weight_plot.getAxis("bottom").tickStrings = _ago
        for plot in self._plots:
            plot.cache_furniture()
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            plot.view.setLimits(xMin=-KEPT_SECONDS, xMax=0, minXRange=0.5)
            plot.view.sigRangeChangedManually.connect(lambda _, moved=plot: self._follow(moved))
            plot.scene().sigMouseMoved.connect(lambda point, over=plot: self._read(over, point))
        self.setLayout(
            column(
                row(AXIS_WIDTH + 1, self.timeline),
                (self.waveform_plot, 4),
                (self.snr_plot, 7),
                (self.weight_plot, 5),
                spacing=4,
            )
        )
        self.snr_plot.limits_changed.connect(self._set_limits)
        feed.advanced.connect(self._scroll)
        feed.turns_changed.connect(lambda: self.timeline.set_turns(feed.turns))
        feed.weighting_changed.connect(self._show_weighting)
        self._show_weighting()
        self.hold(False)

    @property
    def view_range(self) -> tuple[float, float]:
        """The live times at the left and the right."""
        left, right = self.weight_plot.view.viewRange()[0]
        return self._now + left, self._now + right

    def hold(self, held: bool) -> None:
        """Stop scrolling, and let the mouse pan and zoom over the last two minutes."""
        self._held = self._feed.history if held else None
        for plot in self._plots:
            plot.view.setMouseEnabled(x=held, y=False)
            plot.setXRange(-SPAN_SECONDS, 0, padding=0)
        self.read_out.emit("")
        self.draw()

    def draw(self) -> None:
        if self._held:
            self._plot(self._held, self._held.end)
        else:
            self._plot(self._feed.history.last(SPAN_SECONDS + 1), self._feed.now)

    def _scroll(self) -> None:
        seen = self.isVisible() and (self.isActiveWindow() or not self.covered)
        if self._held is None and seen:
            self.draw()

    def _plot(self, history: History, now: float) -> None:
        self._now = whole_pixels(now, SPAN_SECONDS, self.waveform_plot)
        start = history.start - self._now
        low, high, snr_db, weight = history.rows.T
        self._fit_waveform(history.last(SPAN_SECONDS).rows[:, :2])
        self.waveform.set_band(start, STEP_SECONDS, low, high)
        times = start + (np.arange(len(snr_db)) + 0.5) * STEP_SECONDS
        self.snr_plot.snr.setData(times, snr_db)
        self._weight_line.setData(times, weight)
        self.weight.set_band(start, STEP_SECONDS, np.zeros_like(weight), weight)
        self.timeline.set_range(*self.view_range)

    def _fit_waveform(self, extremes: Array) -> None:
        """In a few steps, so that a quiet microphone is not a flat line and the scale seldom jumps."""
        peak = float(np.abs(extremes).max(initial=0))
        full_scale = next((scale for scale in _FULL_SCALES if peak <= scale), 1.0)
        if full_scale != self._full_scale:
            self._full_scale = full_scale
            self.waveform_plot.setYRange(-full_scale, full_scale, padding=0)

    def _follow(self, moved: Plot) -> None:
        for plot in self._plots:
            if plot is not moved:
                plot.setXRange(*moved.view.viewRange()[0], padding=0)
        self.timeline.set_range(*self.view_range)

    def _read(self, plot: Plot, point: QPointF) -> None:
        if self._held:
            time = self._now + plot.view.mapSceneToView(point).x()
            if self._held.start <= time < self._held.end - STEP_SECONDS:
                _, _, snr_db, weight = self._held.rows[int((time - self._held.start) / STEP_SECONDS)]
                self.read_out.emit(f"At {clock(time)} · SNR {decibels(snr_db)} · weight {weight:.2f}")

    def _set_limits(self, lower_db: float, upper_db: float) -> None:
        self._bridge.configure(weighting=replace(self._feed.weighting, lower_db=lower_db, upper_db=upper_db))

    def _show_weighting(self) -> None:
        weighting = self._feed.weighting
        self.snr_plot.set_limits(weighting.lower_db, weighting.upper_db)
        self.snr_plot.show_limits(weighting.shape is not Shape.FLAT)
        if self._held:
            self._held = self._held.reweighted(weighting)
            self.draw()


def _ago(values: list[float], scale: float, spacing: float) -> list[str]:
    return [f"\N{MINUS SIGN}{-value:g} s" if value < -1e-9 else "" for value in values]
