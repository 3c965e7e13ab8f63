"""The full-screen view for an audience: the same sound decided twice, with and without weighting."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from spkid_gui.charts.chart import Axis, Band, Chart
from spkid_gui.engine import events
from spkid_gui.engine.settings import AddedNoise
from spkid_gui.formats import decibels
from spkid_gui.recognition.decision import Decision
from spkid_gui.recognition.turns import Turn
from spkid_gui.ui.page import Context, Keyed
from spkid_gui.ui.pages.live.audience import AudienceTools, CorrectionButton
from spkid_gui.ui.pages.live.feed import STEP_SECONDS, Feed
from spkid_gui.ui.pages.live.scope import whole_pixels
from spkid_gui.ui.pages.live.scoreboard import Scoreboard
from spkid_gui.ui.theme import font
from spkid_gui.ui.widgets.candidate_bars import CandidateBars
from spkid_gui.ui.widgets.chart_view import ChartView
from spkid_gui.ui.widgets.controls import Button, Segmented, Slider, Switch
from spkid_gui.ui.widgets.engine_controls import (
    ClosedSetStrip,
    ListenButton,
    MicrophoneSign,
    OnlyEnrolledSwitch,
    RecipeChoice,
)
from spkid_gui.ui.widgets.layout import STRETCH, add, column, row
from spkid_gui.ui.widgets.notices import Notices
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.text import Label
from spkid_gui.ui.widgets.turn_timeline import TalkTimes, TurnTimeline
from spkid_gui.ui.widgets.verdict import VerdictView

SPAN_SECONDS = 20

STARTING_RECIPE, STARTING_NOISE = "robust", AddedNoise("bursts", -7)
"""Where weighting matters, as `benchmarks/presenter.py` measures."""
DEMO_RECIPE = "snr-gmm"
"""The demo's two voices differ so much that `robust` tells them apart even without weighting."""


class Side(Card):
    """One of the two answers, and how often it has been right."""

    def __init__(self, context: Context, title: str) -> None:
        self.heading, self.score = Label(title, "heading"), Label(role="heading", figures=True)
        self.verdict, self.candidates = VerdictView(context, with_snr=False), CandidateBars(rows=3)
        self.timeline = TurnTimeline()
        super().__init__(
            row(self.heading, STRETCH, self.score), (self.verdict, 1), self.candidates, margin=18
        )

    def show_decision(self, decision: Decision | None) -> None:
        self.verdict.show_decision(decision)
        self.candidates.show_decision(decision)

    def scale(self, unit: float) -> None:
        for label in self.heading, self.score:
            label.setFont(font("heading", pixels=round(3.2 * unit), figures=True))
        self.verdict.set_size(
            round(19 * unit), name_pixels=round(8.5 * unit), detail_pixels=round(2.8 * unit)
        )
        self.candidates.set_text_pixels(round(2.4 * unit))


class Presenter(Keyed):
    """Its recipe and noise are for the audience: closing it puts back those that were in force."""

    closed = Signal()

    def __init__(self, parent: QWidget, context: Context, feed: Feed) -> None:
        super().__init__()
        self.setParent(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("spkid: presenter")
        self.setMinimumSize(1024, 576)  # not what the layout asks for, as the type follows the size
        self.context = context = replace(context, notices=Notices(self))  # the main window's are out of sight
        self._bridge, self._feed, self._own_settings = context.bridge, feed, context.bridge.settings
        self._unweighted_turns: list[Turn] = []
        self.weighted, self.unweighted = Side(context, "With SNR weighting"), Side(context, "Without")
        self.scoreboard = Scoreboard(context.bridge, feed)
        self.strip, self.talk_times = ChartView(), TalkTimes()
        self.strip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.audience = AudienceTools(context)
        self.that_was = CorrectionButton(context, feed, self.weighted.timeline)
        self.noise = Switch("Add noise", on=True)
        self._noise_kind = Segmented(
            {"bursts": "Bursts", "pink": "Pink", "white": "White", "babble": "Babble"}
        )
        self._noise_kind.set_value(STARTING_NOISE.kind)
        self._noise_snr = Slider("SNR of the added noise", -15, 25, round(STARTING_NOISE.snr_db))
        self._noise_snr.setFixedWidth(160)
        self._noise_text = Label(tone="muted", figures=True)
        self._listen = ListenButton(context.bridge)
        self._lay_out()
        self._connect()
        recipe = DEMO_RECIPE if self._bridge.in_demo else STARTING_RECIPE
        self._bridge.configure(recipe=recipe, weighting=None, compare=True)
        self._bridge.on(events.ModelsReady, self, self._keep_weighting)
        self.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        unit = min(self.height(), self.width() * 9 // 16) / 100
        for side in self.weighted, self.unweighted:
            side.scale(unit)
        for view in *self._timelines, self.talk_times, self.scoreboard:
            view.set_text_pixels(round(2.2 * unit))
        for timeline in self._timelines:
            timeline.setFixedHeight(round(4.6 * unit))
        for label in *self._captions, self._noise_text, self.noise:
            label.setFont(font(pixels=round(2.2 * unit), figures=True))
        self.strip.setFixedHeight(round(5 * unit))

    def closeEvent(self, event: QCloseEvent) -> None:
        own = self._own_settings
        self._bridge.configure(recipe=own.recipe, weighting=own.weighting, noise=None, compare=False)
        self.context.notices.dismiss_all()
        self.closed.emit()

    def _lay_out(self) -> None:
        bridge = self._bridge
        self._timelines = self.scoreboard.timeline, self.weighted.timeline, self.unweighted.timeline
        self._captions = [
            Label(text, tone="muted") for text in ("Really", "Weighted", "Unweighted", "Weight")
        ]
        strips = QGridLayout()
        strips.setVerticalSpacing(6)
        strips.setHorizontalSpacing(16)
        strips.setColumnStretch(1, 1)
        views: list[QWidget] = [*self._timelines, self.strip]
        for line, view in enumerate(views):
            strips.addWidget(self._captions[line], line, 0)
            strips.addWidget(view, line, 1)
        top = row(MicrophoneSign(bridge), RecipeChoice(bridge), STRETCH, self.audience, self.that_was)
        if bridge.in_demo:
            add(top, Button("Play again", "rotate-ccw", on_click=bridge.start_demo))
        add(top, self._listen, Button("Leave", "x", on_click=self.close, tooltip="Esc"))
        sides = row((self.weighted, 1), (self.unweighted, 1), spacing=12)
        noise = row(self.noise, self._noise_kind, self._noise_snr, self._noise_text, 24, spacing=14)
        add(noise, (self.talk_times, 1), OnlyEnrolledSwitch(bridge))
        record = Card(self.scoreboard, strips)
        self.setLayout(column(top, ClosedSetStrip(self, bridge), (sides, 1), record, noise, margin=20))

    def _connect(self) -> None:
        self.context.notices.follow(self._bridge)
        self.bind("Esc", self.close)
        self.bind("Space", self._listen.toggle_listening)
        self.bind("N", self.noise.toggle)
        self.bind("G", self.audience.add_guest)
        self.bind("T", self.that_was.click)
        self.bind("R", self.scoreboard.start_again)
        self.bind("Ctrl+Z", self.context.notices.undo_latest)
        for digit in range(10):
            self.bind(str(digit), partial(self.scoreboard.toggle_mark, digit))
        for changed in self.noise.toggled, self._noise_kind.chosen, self._noise_snr.valueChanged:
            changed.connect(self._set_noise)
        self.audience.guest_invited.connect(self.scoreboard.clear_mark)
        self.scoreboard.changed.connect(self._show_scores)
        self._feed.advanced.connect(self._draw)
        self._feed.decided.connect(self._show_weighted)
        self._bridge.on(events.Decided, self, self._show_unweighted)
        self._bridge.on(events.ListeningReset, self, lambda _: self._unweighted_turns.clear())
        self._set_noise()
        self._show_weighted()
        self._draw()

    def _keep_weighting(self, event: events.ModelsReady) -> None:
        recipe, settings = event.recognizer.recipe, self._bridge.settings
        if settings.compare and recipe.name == settings.recipe:
            self._bridge.configure(weighting=recipe.weighting_to_compare)

    def _set_noise(self) -> None:
        noise = AddedNoise(self._noise_kind.value, self._noise_snr.value())
        self._noise_text.setText(f"SNR {decibels(noise.snr_db)}" if self.noise.isChecked() else "")
        self._bridge.configure(noise=noise if self.noise.isChecked() else None)

    def _show_weighted(self) -> None:
        self.weighted.show_decision(self._feed.decision)
        self.weighted.timeline.set_turns(self._feed.turns)
        self.talk_times.set_turns(self._feed.turns)
        if self._feed.decision is None:
            self.unweighted.show_decision(None)

    def _show_unweighted(self, event: events.Decided) -> None:
        if update := event.unweighted:
            self._unweighted_turns[update.first_turn :] = update.turns
            self.unweighted.show_decision(update.decision)
            self.unweighted.timeline.set_turns(self._unweighted_turns)

    def _show_scores(self) -> None:
        tally = self.scoreboard.tally
        for side, percentage in zip((self.weighted, self.unweighted), tally.percentages, strict=True):
            side.score.setText(f"Right {percentage}% of the time" if tally.steps else "")

    def _draw(self) -> None:
        history = self._feed.history.last(SPAN_SECONDS + 1)
        now, weight = whole_pixels(self._feed.now, SPAN_SECONDS, self.strip), history.rows[:, 3]
        band = Band(history.start - now, STEP_SECONDS, np.zeros_like(weight), weight, ink="weight")
        x, y = Axis(span=(-SPAN_SECONDS, 0), shown=False), Axis(span=(0, 1), shown=False)
        self.strip.show_chart(Chart("Frame weight", x, y, [band]))
        for timeline in self._timelines:
            timeline.axis.reset((now - SPAN_SECONDS, now))
