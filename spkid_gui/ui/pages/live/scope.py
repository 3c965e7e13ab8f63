"""Turns, waveform, frame SNR and frame weight on one scrolling time axis."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QShowEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.charts.chart import Axis, Band, Chart, Image, Line, Mark
from spkid_gui.dsp.units import RATE
from spkid_gui.engine import events
from spkid_gui.formats import clock, decibels
from spkid_gui.inspection.tracks import SNR_AXIS, limit_marks
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.pages.live.feed import KEPT_SECONDS, STEP_SECONDS, Feed, PlotHistory
from spkid_gui.ui.widgets.chart_view import AXIS_WIDTH, ChartView
from spkid_gui.ui.widgets.layout import add, column, row
from spkid_gui.ui.widgets.text import Label
from spkid_gui.ui.widgets.time_axis import TimeAxis
from spkid_gui.ui.widgets.turn_timeline import TurnTimeline

SPAN_SECONDS = 12

_PLOTS = {"Waveform": 3, "Frame SNR, dB": 6, "Frame weight": 4}  # with their shares of the height
_SPECTRAL_PLOTS = {"Spectrogram, faded by weight": 7, "Frame SNR, dB": 7, "Weight of each band": 5}
_SPECTROGRAM_RANGE_DB, _VEIL = 65, 0.8
_SNR_AXIS = replace(SNR_AXIS, span=(-26, 48))  # with room for the words under the lower limit
_FULL_SCALES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1.0)


def whole_pixels(time: float, span_seconds: float, plot: ChartView) -> float:
    """`time`, held back to a whole pixel, so that what scrolls does not shimmer."""
    pixel = span_seconds / max(1, round(plot.view.width() * plot.devicePixelRatioF()))
    return time // pixel * pixel


def _spectrogram(history: PlotHistory, start: float) -> tuple[Axis, list[Mark]]:
    khz, levels = (0, RATE / 2000), history.spectrum_db
    times, loudest = (start, start + len(levels) * STEP_SECONDS), levels.max(initial=-_SPECTROGRAM_RANGE_DB)
    shades, veil = (
        np.maximum(1 + (levels - loudest) / _SPECTROGRAM_RANGE_DB, 0),
        _VEIL * (1 - history.rows[:, 3:]),
    )
    images: list[Mark] = [Image(shades, times, khz), Image(veil, times, khz, veil=True)]
    return Axis(span=khz, ticks={1: "1k", 4: "4k", 7: "7k"}), images if len(levels) else []


class Scope(QWidget):
    """The axis is in seconds before the present, so it stays still while the data moves."""

    read_out = Signal(str)

    def __init__(self, bridge: Bridge, feed: Feed) -> None:
        super().__init__()
        self._bridge, self._feed = bridge, feed
        self._held: PlotHistory | None = None
        self.covered = False
        """By the presenter view."""
        self._now = 0.0
        self.axis = TimeAxis(self, narrowest=0.5)
        self.timeline = TurnTimeline(placeholder="Turns appear here")
        self._plots = [ChartView(axis_labels=False) for _ in range(3)]
        self.waveform_plot, self.snr_plot, self.weight_plot = self._plots
        self.weight_plot.setMinimumHeight(54)
        self.snr_plot.setToolTip(
            "Drag the two limits. From the keyboard, Up and Down move the lower; with Shift, the upper."
        )
        layout = column(row(AXIS_WIDTH, self.timeline, spacing=0), 4, spacing=0)
        self._layout, self._titles = layout, [Label(role="caption", tone="muted") for _ in self._plots]
        for plot, title in zip(self._plots, self._titles, strict=True):
            add(layout, row(AXIS_WIDTH, title, spacing=0), plot)
            plot.view.setLimits(xMin=-KEPT_SECONDS, xMax=0)
            plot.view.sigRangeChangedManually.connect(
                lambda _, view=plot.view: self.axis.show(*view.viewRange()[0])
            )
            plot.scene().sigMouseMoved.connect(lambda point, over=plot: self._read(over, point))
        self.setLayout(layout)
        self.axis.view_changed.connect(self.draw)
        self.snr_plot.limits_changed.connect(self._set_limits)
        feed.advanced.connect(self._scroll)
        feed.decided.connect(lambda: self.timeline.set_turns(feed.turns))
        feed.weighting_changed.connect(self._show_weighting)
        self.show_spectrogram(False)
        bridge.on(events.ModelsReady, self, lambda _: self._name_bands())
        self.hold(False)

    def show_spectrogram(self, shown: bool) -> None:
        """In place of the waveform, and with each band's weight in place of the frame's."""
        self._spectral = shown
        plots = _SPECTRAL_PLOTS if shown else _PLOTS
        for plot, label, (title, share) in zip(self._plots, self._titles, plots.items(), strict=True):
            label.setText(title)
            self._layout.setStretchFactor(plot, share)
        self._name_bands()
        self.draw()

    @property
    def view_range(self) -> tuple[float, float]:
        """The live times at the left and the right."""
        left, right = self.axis.view
        return self._now + left, self._now + right

    def hold(self, held: bool) -> None:
        """Stop scrolling, and let the mouse pan and zoom over the last two minutes."""
        self._held = self._feed.history if held else None
        for plot in self._plots:
            plot.view.setMouseEnabled(x=held, y=False)
        self.read_out.emit("")
        self.axis.reset((-KEPT_SECONDS if held else -SPAN_SECONDS, 0), (-SPAN_SECONDS, 0))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._held:
            self.axis.turn_wheel(event, self.timeline)

    def showEvent(self, event: QShowEvent) -> None:
        self.draw()  # now that there is a width to space the ticks by

    def draw(self) -> None:
        if self._held:
            self._plot(self._held, self._held.end)
        else:
            self._plot(self._feed.history.last(SPAN_SECONDS + 1), self._feed.now)

    def _scroll(self) -> None:
        seen = self.isVisible() and (self.isActiveWindow() or not self.covered)
        if self._held is None and seen:
            self.draw()

    def _plot(self, history: PlotHistory, now: float) -> None:
        self._now = whole_pixels(now, SPAN_SECONDS, self.waveform_plot)
        start = history.start - self._now
        low, high, snr_db, weight = history.rows.T
        times = start + (np.arange(len(snr_db)) + 0.5) * STEP_SECONDS
        # In a few steps, so that a quiet microphone is not a flat line and the scale seldom jumps.
        peak = float(np.abs(history.last(SPAN_SECONDS).rows[:, :2]).max(initial=0))
        full = next((scale for scale in _FULL_SCALES if peak <= scale), 1.0)
        limits = limit_marks(self._bridge.settings.weighting or self._feed.weighting, written=True)
        area = Band(start, STEP_SECONDS, np.zeros_like(weight), weight, ink="weight_soft")
        contents: list[tuple[Axis, list[Mark]]] = [
            (
                Axis(span=(-full, full), ticks={0: "0"}),
                [Band(start, STEP_SECONDS, low, high, ink="waveform")],
            ),
            (_SNR_AXIS, [Line(times, snr_db, 1, ink="snr"), *limits]),
            (Axis(span=(0, 1.1), ticks={0: "0", 1: "1"}), [area, Line(times, weight, 1, ink="weight")]),
        ]
        if self._spectral:
            contents[0], contents[2] = _spectrogram(history, start), self._band_weights(history, start)
        ticks = self.axis.ticks(self.timeline)
        for plot, label, (y, marks) in zip(self._plots, self._titles, contents, strict=True):
            title = label.text()
            plot.show_chart(Chart(title, Axis("", self.axis.view, ticks, plot is self.weight_plot), y, marks))
        self.timeline.axis.reset(self.view_range)

    def _name_bands(self) -> None:
        if self._spectral and (recognizer := self._bridge.recognizer):
            bands = enumerate(recognizer.recipe.front_end.bands_hz, 1)
            key = " · ".join(
                f"{lane}: {low / 1000:.1f} to {high / 1000:.1f} kHz" for lane, (low, high) in bands
            )
            self._titles[2].setText(
                f"Weight of each band · {key}" if key else "Frame weight: this recipe has no bands"
            )

    def _band_weights(self, history: PlotHistory, start: float) -> tuple[Axis, list[Mark]]:
        """A lane for each band, over one for the whole spectrum."""
        weights = np.column_stack([history.rows[:, 3], self._feed.weighting(history.band_snr_db)]).T
        lanes: list[Mark] = [
            Band(start, STEP_SECONDS, np.full_like(weight, lane), lane + 0.85 * weight, ink="weight")
            for lane, weight in enumerate(weights)
        ]
        names = {lane + 0.4: str(lane or "All") for lane in range(len(weights))}
        return Axis(span=(0, len(weights)), ticks=names), lanes

    def _read(self, plot: ChartView, point: QPointF) -> None:
        if self._held:
            time = self._now + plot.view.mapSceneToView(point).x()
            if self._held.start <= time < self._held.end - STEP_SECONDS:
                _, _, snr_db, weight = self._held.rows[int((time - self._held.start) / STEP_SECONDS)]
                self.read_out.emit(f"At {clock(time)} · SNR {decibels(snr_db)} · weight {weight:.2f}")

    def _set_limits(self, lower_db: float, upper_db: float) -> None:
        self._bridge.configure(weighting=replace(self._feed.weighting, lower_db=lower_db, upper_db=upper_db))

    def _show_weighting(self) -> None:
        if self._held:
            self._held = self._held.reweighted(self._feed.weighting)
        self.draw()
