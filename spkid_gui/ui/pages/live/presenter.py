"""The full-screen view, to be read from the back of a room."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.charts.chart import Axis, Band, Chart
from spkid_gui.engine.settings import AddedNoise
from spkid_gui.formats import decibels
from spkid_gui.methods.snr_weighting import UNWEIGHTED
from spkid_gui.ui.page import Context, Keyed
from spkid_gui.ui.pages.live.feed import STEP_SECONDS, Feed
from spkid_gui.ui.pages.live.scope import whole_pixels
from spkid_gui.ui.pages.live.verdict import VerdictView
from spkid_gui.ui.theme import font
from spkid_gui.ui.widgets.chart_view import ChartView
from spkid_gui.ui.widgets.controls import Button, Segmented, Slider, Switch
from spkid_gui.ui.widgets.engine_controls import ListenButton, MicrophoneSign
from spkid_gui.ui.widgets.layout import STRETCH, column, row
from spkid_gui.ui.widgets.notices import Notices
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.text import Label
from spkid_gui.ui.widgets.turn_timeline import TalkTimes, TurnTimeline

SPAN_SECONDS = 20


class Presenter(Keyed):
    """Its switches are for the audience: closing it puts the weighting back and takes the noise away."""

    closed = Signal()

    def __init__(self, parent: QWidget, context: Context, feed: Feed) -> None:
        super().__init__()
        self.setParent(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("spkid: presenter")
        self._bridge, self._feed = context.bridge, feed
        self._own_weighting = context.bridge.settings.weighting
        self.verdict = VerdictView(context, feed)
        self.timeline, self.talk_times = TurnTimeline(), TalkTimes()
        self.strip = ChartView()
        self._caption = Label("How much each moment counts", tone="muted")
        self.weighting = Switch("Weighting", on=True)
        self.noise = Switch("Add noise")
        self._noise_kind = Segmented({"pink": "Pink", "white": "White", "babble": "Babble"})
        self._noise_snr = Slider("SNR of the added noise", -5, 25, 0)  # where weighting matters
        self._noise_snr.setFixedWidth(130)
        self._noise_text = Label(tone="muted", figures=True)
        self._listen = ListenButton(context.bridge)
        leave = Button("Leave", "x", on_click=self.close, tooltip="Esc")
        top = row(MicrophoneSign(context.bridge), STRETCH, self._listen, leave)
        noise = row(self.noise, self._noise_kind, self._noise_snr, self._noise_text, spacing=16)
        record = Card(self.talk_times, self.timeline, 4, self._caption, self.strip, margin=20)
        switches = row(self.weighting, 40, noise, STRETCH)
        self.setLayout(column(top, (self.verdict, 1), record, switches, spacing=16, margin=28))
        self._connect()
        self.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        unit = min(self.height(), self.width() * 9 // 16) / 100
        self.verdict.set_size(round(34 * unit), name_pixels=round(14 * unit), detail_pixels=round(5 * unit))
        self.timeline.set_text_pixels(round(3.4 * unit))
        self.talk_times.set_text_pixels(round(3.2 * unit))
        self._caption.setFont(font(pixels=round(2.6 * unit)))
        for switch in (self.weighting, self.noise):
            switch.setFont(font("strong", pixels=round(3.2 * unit)))
        self._noise_text.setFont(font(pixels=round(2.6 * unit), figures=True))
        self.strip.setFixedHeight(round(9 * unit))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.weighting.setChecked(True)
        self.noise.setChecked(False)
        self.closed.emit()

    def _connect(self) -> None:
        Notices(self.verdict).follow(self._bridge)
        self.bind("Esc", self.close)
        self.bind("Space", self._listen.toggle_listening)
        self.bind("W", self.weighting.toggle)
        self.bind("N", self.noise.toggle)
        self.weighting.toggled.connect(self._switch_weighting)
        self.noise.toggled.connect(self._set_noise)
        self._noise_kind.chosen.connect(self._set_noise)
        self._noise_snr.valueChanged.connect(self._set_noise)
        self._feed.advanced.connect(self._draw)
        self._feed.decided.connect(self._show_turns)
        self._set_noise()
        self._show_turns()
        self._draw()

    def _switch_weighting(self, on: bool) -> None:
        if not on:
            self._own_weighting = self._bridge.settings.weighting
        self._bridge.configure(weighting=self._own_weighting if on else UNWEIGHTED)

    def _set_noise(self) -> None:
        noise = AddedNoise(self._noise_kind.value, self._noise_snr.value())
        self._noise_text.setText(f"SNR {decibels(noise.snr_db)}")
        self._bridge.configure(noise=noise if self.noise.isChecked() else None)

    def _show_turns(self) -> None:
        self.timeline.set_turns(self._feed.turns)
        self.talk_times.set_turns(self._feed.turns)

    def _draw(self) -> None:
        history = self._feed.history.last(SPAN_SECONDS + 1)
        now, weight = whole_pixels(self._feed.now, SPAN_SECONDS, self.strip), history.rows[:, 3]
        band = Band(history.start - now, STEP_SECONDS, np.zeros_like(weight), weight, ink="weight")
        x, y = Axis(span=(-SPAN_SECONDS, 0), shown=False), Axis(span=(0, 1), shown=False)
        self.strip.show_chart(Chart("Frame weight", x, y, [band]))
        self.timeline.axis.reset((now - SPAN_SECONDS, now))
