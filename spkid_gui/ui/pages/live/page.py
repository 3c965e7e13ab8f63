"""The Live page."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from spkid_gui.audio.files import AudioFile
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.dsp.units import Audio
from spkid_gui.engine import events
from spkid_gui.engine.core import Core
from spkid_gui.formats import clock, counted, percent
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.pages.live.dialogs import GuestDialog, RoomCheck
from spkid_gui.ui.pages.live.feed import Feed
from spkid_gui.ui.pages.live.keeping import SaveButton
from spkid_gui.ui.pages.live.presenter import Presenter
from spkid_gui.ui.pages.live.scope import Scope
from spkid_gui.ui.pages.live.verdict import VerdictView
from spkid_gui.ui.widgets.candidate_bars import Bar, CandidateBars
from spkid_gui.ui.widgets.controls import Button, Choice, Menu, attach_menu
from spkid_gui.ui.widgets.engine_controls import ListenButton, RecipeChoice
from spkid_gui.ui.widgets.files import accept_drops, pick_file
from spkid_gui.ui.widgets.groups import GroupDialog
from spkid_gui.ui.widgets.layout import STRETCH, add, boxed, column, row
from spkid_gui.ui.widgets.panels import Card, EmptyState
from spkid_gui.ui.widgets.text import Label
from spkid_gui.ui.widgets.that_was import ThatWasButton
from spkid_gui.ui.widgets.turn_timeline import TalkTimes
from spkid_gui.workspace import edits

_BARS = 5
_NEW_GROUP = object()


class LivePage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Live")
        bridge = context.bridge
        self.feed = Feed(self, bridge)
        self.presenter: Presenter | None = None
        self._starting: AudioFile | None = None
        self.listen_button = ListenButton(bridge)
        self.audience = AudienceTools(context)
        self.verdict = VerdictView(context, self.feed)
        self.that_was = ThatWasButton(context, lambda: self._ask_who(len(self.feed.turns) - 1))
        self.candidates = CandidateBars(_BARS, "The best matches appear while somebody speaks.")
        self.talk_times = TalkTimes()
        self.scope = Scope(bridge, self.feed)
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
        self._starting = open_recording(path, track)
        self.context.bridge.send(Core.start_listening, self._starting)

    def _offer_tracks(self, event: events.ListeningReset) -> None:
        file, self._starting = self._starting, None
        if file and event.source:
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
        tools = row(
            (self.talk_times, 1),
            self._read_out,
            self._reset,
            self.recipe,
            self._inspect,
            SaveButton(context),
            self.freeze,
        )
        plots = Card(tools, (self.scope, 1), margin=12, spacing=8)
        self._views.addWidget(Card(welcome))
        self._views.addWidget(boxed(column(row((answer, 5), (ranking, 3), spacing=12), (plots, 1))))
        add(self.body, self._views)

    def _connect(self) -> None:
        bridge, feed = self.context.bridge, self.feed
        self.bind("Space", self.listen_button.toggle_listening)
        self.bind("F", self.freeze.click)
        self.bind("P", self.present)
        self.bind("G", self.audience.add_guest)
        self.bind("T", self.that_was.click)
        self.bind("Ctrl+O", self._choose_file)
        accept_drops(
            self, "Drop to play it in place of the microphone", lambda paths: self.play_file(paths[0])
        )
        self.freeze.toggled.connect(self._hold_if_still)
        self.scope.read_out.connect(self._read_out.setText)
        self.scope.timeline.turn_clicked.connect(self._ask_who)
        self.that_was.menu_closed.connect(lambda: self.scope.timeline.select(None))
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

    def _hold_if_still(self) -> None:
        self.scope.hold(self.freeze.isChecked() or not self.context.bridge.status.listening)

    def _show_decision(self) -> None:
        candidates = self.feed.decision.candidates if self.feed.decision else ()
        best = [(each.speaker, each.probability, True) for each in candidates[: _BARS - 1]]
        rest = [("Somebody else", max(0, 1 - sum(chance for _, chance, _ in best)), False)] if best else []
        self.candidates.set_bars(
            [Bar(name, round(chance, 2), percent(chance), enrolled) for name, chance, enrolled in best + rest]
        )
        self.talk_times.set_turns(self.feed.turns)
        self.that_was.setEnabled(bool(self.feed.turns))

    def _choose_file(self) -> None:
        if path := pick_file(self, "Play a recording in place of the microphone"):
            self.play_file(path)

    def _open_inspector(self) -> None:
        self.context.show_page("inspector").open_heard(*_last_half_minute(0, self.scope.view_range[1]))

    def _ask_who(self, index: int) -> None:
        turn = self.feed.turns[index]
        candidates = self.feed.decision.candidates if self.feed.decision else ()
        likely = [name for name in (turn.speaker, *(each.speaker for each in candidates)) if name]
        start, end, title = _last_half_minute(turn.start, turn.end)

        def offer(audio: Audio) -> None:
            if len(audio):
                self.scope.timeline.select(index)
                self.that_was.offer(audio, title, likely)
            else:
                self.context.notices.post("That turn is no longer held. Choose a more recent one.")

        self.context.bridge.fetch_heard(offer, start, end, as_take=True)


class AudienceTools(QWidget):
    """Who may be named: a group, and guests who are enrolled on the spot."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.group = Choice("Who may be named", characters=10)
        self.group.setToolTip("Who may be named: everybody, or the members of one group. Guests always may.")
        self.guests = Button("Guests", "users")
        attach_menu(self.guests, self._fill_guest_menu)
        tooltip = "Enrol somebody for this occasion only (G)"
        self._first_guest = Button(
            "Add guest", "user-plus", "quiet", on_click=self.add_guest, tooltip=tooltip
        )
        self.setLayout(row(self.group, self.guests, self._first_guest))
        self.group.chosen.connect(self._choose_group)
        context.bridge.on(events.LibraryChanged, self, lambda _: self._refresh())
        context.bridge.on(events.Configured, self, lambda _: self._refresh())

    def add_guest(self) -> None:
        GuestDialog(self, self._context).open()

    def _refresh(self) -> None:
        library, group = self._context.bridge.library, self._context.bridge.settings.group
        self.group.set_options(
            {None: "Everybody", **{name: name for name in library.groups}, _NEW_GROUP: "New group…"}
        )
        self.group.set_value(group if group in library.groups else None)
        self.group.setEnabled(bool(library.speakers))
        self.guests.present(counted(len(library.guests), "guest"), "users")
        self.guests.setVisible(bool(library.guests))
        self._first_guest.setVisible(not library.guests)

    def _choose_group(self, group: object) -> None:
        if group is _NEW_GROUP:
            self._refresh()
            GroupDialog(self, self._context, None, choose=True).open()
        else:
            self._context.bridge.configure(group=group)

    def _fill_guest_menu(self, menu: Menu) -> None:
        menu.add("Add a guest…", self.add_guest, "user-plus")
        menu.addSeparator()
        for name in (guests := self._context.bridge.library.guests):
            menu.add(f"Keep {name}", partial(self._context.apply, edits.keep_guest, name), "check")
            menu.add(f"Forget {name}", partial(self._forget, name), "x")
            menu.addSeparator()
        menu.add("Forget all guests", partial(self._forget, *guests), "trash-2")

    def _forget(self, *names: str) -> None:
        self._context.bridge.run(lambda workspace, _: workspace.guests.remove_speaker(*names))


def _last_half_minute(start: float, end: float) -> tuple[float, float, str]:
    """Of that stretch, with a title."""
    start = max(start, end - 30)
    return start, end, f"Heard live, {clock(start)} to {clock(end)}"
