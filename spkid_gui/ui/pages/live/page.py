"""The Live page."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QStackedWidget

from spkid_gui.corpus.recordings import open_recording
from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.pages.live.audience import AudienceTools, CorrectionButton, last_half_minute
from spkid_gui.ui.pages.live.dialogs import RoomCheck
from spkid_gui.ui.pages.live.feed import Feed
from spkid_gui.ui.pages.live.keeping import SaveButton
from spkid_gui.ui.pages.live.presenter import Presenter
from spkid_gui.ui.pages.live.scope import Scope
from spkid_gui.ui.widgets.candidate_bars import CandidateBars
from spkid_gui.ui.widgets.controls import Button
from spkid_gui.ui.widgets.engine_controls import ListenButton, OnlyEnrolledSwitch, RecipeChoice
from spkid_gui.ui.widgets.files import accept_drops, pick_file
from spkid_gui.ui.widgets.layout import STRETCH, add, boxed, column, row
from spkid_gui.ui.widgets.network_offer import NetworkOffer
from spkid_gui.ui.widgets.panels import Card, EmptyState
from spkid_gui.ui.widgets.text import Label
from spkid_gui.ui.widgets.turn_timeline import TalkTimes
from spkid_gui.ui.widgets.verdict import VerdictView

_BARS = 5


class LivePage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Live")
        bridge = context.bridge
        self.feed = Feed(self, bridge)
        self.presenter: Presenter | None = None
        self.listen_button = ListenButton(bridge)
        self.audience = AudienceTools(context)
        self.verdict = VerdictView(context)
        self.candidates = CandidateBars(_BARS, "The best matches appear while somebody speaks.")
        self.talk_times = TalkTimes()
        self.scope = Scope(bridge, self.feed)
        self.that_was = CorrectionButton(context, self.feed, self.scope.timeline)
        self.spectrogram = Button("Spectrogram", "audio-lines", tooltip="With the weight of each band (S)")
        self.spectrogram.setCheckable(True)
        self.recipe = RecipeChoice(bridge)
        self.freeze = Button("Freeze", "snowflake", tooltip="Hold the plots still, to pan and zoom (F)")
        self.freeze.setCheckable(True)
        self._read_out = Label(role="caption", tone="muted", figures=True)
        self._reset = Button(
            "Reset weighting", kind="link", on_click=lambda: bridge.configure(weighting=None)
        )
        self._inspect = Button(
            "Inspect", "scan-search", on_click=self._open_inspector, tooltip="Open the last half minute heard"
        )
        self._views = QStackedWidget()
        self._lay_out()
        self._connect()
        bridge.on(events.ListeningReset, self, self._offer_tracks)

    def listen(self) -> None:
        if not self.context.bridge.status.listening:
            self.listen_button.toggle_listening()

    def play_file(self, path: Path, track: int | None = None) -> None:
        self.context.bridge.send(Core.start_listening, open_recording(path, track))

    def _offer_tracks(self, event: events.ListeningReset) -> None:
        if file := event.file:
            self.context.notices.offer_tracks(file, partial(self.play_file, Path(file.path)))

    def present(self) -> None:
        if self.presenter is None:
            self.presenter = Presenter(self, self.context, self.feed)
            self.presenter.closed.connect(self._on_presenter_closed)
            self.scope.covered = True
        self.presenter.setGeometry(self.screen().geometry())
        self.presenter.showFullScreen()
        self.presenter.activateWindow()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.presenter:
            self.presenter.close()

    def _lay_out(self) -> None:
        context = self.context
        add(
            self.tools,
            self.audience,
            Button("Check room", "gauge", "quiet", on_click=lambda: RoomCheck(self, context.bridge).open()),
            Button("Play a file", "file-audio", "quiet", on_click=self._choose_file),
            Button(
                "Present", "presentation", on_click=self.present, tooltip="Full screen, for an audience (P)"
            ),
            self.listen_button,
        )
        welcome = EmptyState(
            "activity",
            "Who is speaking?",
            "Enrol a voice or two, and spkid names whoever talks and shows the frames that it went by. "
            "The demo needs no microphone.",
            Button("Enrol a speaker", "user-plus", "primary", on_click=context.enrol),
            Button("Watch the demo", "sparkles", on_click=context.start_demo),
        )
        answer = Card(row((self.verdict, 1), column(STRETCH, self.that_was, STRETCH)), margin=16)
        ranking = Card(self.candidates, title="Candidates", margin=12, spacing=2)
        add(ranking.tools, OnlyEnrolledSwitch(context.bridge))
        tools = row((self.talk_times, 1), self._read_out, self._reset, self.recipe)
        add(tools, self.spectrogram, self._inspect, SaveButton(context), self.freeze)
        plots = Card(tools, (self.scope, 1), margin=12, spacing=8)
        self._views.addWidget(boxed(column((Card(welcome), 1), NetworkOffer(context, only_to_add=True))))
        self._views.addWidget(boxed(column(row((answer, 5), (ranking, 3), spacing=12), (plots, 1))))
        add(self.body, self._views)

    def _connect(self) -> None:
        bridge, feed = self.context.bridge, self.feed
        self.bind("Space", self.listen_button.toggle_listening)
        self.bind("F", self.freeze.click)
        self.bind("S", self.spectrogram.click)
        self.bind("P", self.present)
        self.bind("G", self.audience.add_guest)
        self.bind("T", self.that_was.click)
        self.bind("Ctrl+O", self._choose_file)
        accept_drops(
            self, "Drop to play it in place of the microphone", lambda paths: self.play_file(paths[0])
        )
        self.freeze.toggled.connect(self._hold_if_still)
        self.scope.read_out.connect(self._read_out.setText)
        self.spectrogram.toggled.connect(self._show_spectrogram)
        self.spectrogram.setChecked(self.context.preferences.value("live/spectrogram") == "shown")
        feed.decided.connect(self._show_decision)
        self._show_decision()
        for kind in events.Configured, events.LibraryChanged, events.Status, events.ListeningReset:
            bridge.on(kind, self, self._refresh)

    def _refresh(self, event: object) -> None:
        bridge, heard = self.context.bridge, bool(self.feed.history.steps)
        status = bridge.status
        self._views.setCurrentIndex(int(bool(bridge.names or status.listening or bridge.in_demo or heard)))
        source = "the microphone" if status.microphone_open and not status.playing else status.source
        self.subtitle.setText(f"Listening to {source}" if status.listening else "")
        self._reset.setVisible(bool(bridge.settings.weighting))
        self._inspect.setEnabled(status.listening or heard)
        if status.listening != self.freeze.isEnabled() or isinstance(event, events.ListeningReset):
            self.freeze.setEnabled(status.listening)
            self.freeze.setChecked(False)
            self._hold_if_still()

    def _on_presenter_closed(self) -> None:
        self.presenter, self.scope.covered = None, False

    def _show_spectrogram(self, shown: bool) -> None:
        self.context.preferences.setValue("live/spectrogram", "shown" if shown else "hidden")
        self.scope.show_spectrogram(shown)

    def _hold_if_still(self) -> None:
        self.scope.hold(self.freeze.isChecked() or not self.context.bridge.status.listening)

    def _show_decision(self) -> None:
        self.verdict.show_decision(self.feed.decision)
        self.candidates.show_decision(self.feed.decision)
        self.talk_times.set_turns(self.feed.turns)

    def _choose_file(self) -> None:
        if path := pick_file(self, "Play a recording in place of the microphone"):
            self.play_file(path)

    def _open_inspector(self) -> None:
        self.context.show_page("inspector").open_heard(*last_half_minute(0, self.scope.view_range[1]))
