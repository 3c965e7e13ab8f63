"""Opening a recording, keeping its turns up to date, and acting on what the user says about them."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout

from spkid_gui.corpus.recordings import open_recording
from spkid_gui.dsp.units import Audio
from spkid_gui.engine import events
from spkid_gui.formats import clock, counted
from spkid_gui.progress import Progress
from spkid_gui.recognition.turns import Talker, Turn
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.pages.conversation.timeline import Timeline
from spkid_gui.ui.pages.conversation.turn_card import TurnCard, turn_facts
from spkid_gui.ui.widgets.avatar import paint_avatar
from spkid_gui.ui.widgets.controls import Button, Menu, attach_menu
from spkid_gui.ui.widgets.engine_controls import JobProgress
from spkid_gui.ui.widgets.files import accept_drops, pick_file, save_as
from spkid_gui.ui.widgets.layout import add, boxed, column, row
from spkid_gui.ui.widgets.panels import Banner, Card, EmptyState
from spkid_gui.ui.widgets.row_list import Row, RowList
from spkid_gui.ui.widgets.turn_timeline import talker_name
from spkid_gui.workspace.conversation.conversation import Conversation, Criteria
from spkid_gui.workspace.conversation.exports import FORMATS
from spkid_gui.workspace.demo import conversation_path
from spkid_gui.workspace.workspace import Workspace

_LONGEST_EXCERPT_SECONDS = 180.0  # played or inspected at a time
_STALE = "The speakers or the settings have changed since these turns were labelled."


class ConversationPage(Page):
    """The turns are found again when the speakers or settings change. Corrections stay."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "Conversation", "Who spoke when in a recording")
        self.conversation: Conversation | None = None
        self._labelling_with: Criteria | None = None  # by the job that is running
        self._opening = False
        self._playing_from = 0.0

        self._export = Button("Export", "download")
        self._export.setEnabled(False)
        attach_menu(self._export, self._fill_exports)
        self.progress = JobProgress(context.bridge)
        self.progress.setFixedWidth(300)
        browse = Button("Open…", "folder-open", on_click=self._browse, tooltip="Ctrl+O")
        add(self.tools, self.progress, self._export, browse)
        self.timeline = Timeline(context.pictures)
        self.turn_list = RowList("Turns", self._describe_row)
        self.turn_card = TurnCard(context, self._play_turn, self._inspect_turn, self._pin)
        empty = EmptyState(
            "messages-square",
            "Who spoke when?",
            "Drop a recording of a meeting or an interview here. You get its turns and each person's talk "
            "time, with strangers marked as unknown.",
            Button("Open a recording…", "folder-open", "primary", on_click=self._browse),
            Button("Try synthetic voices", "sparkles", on_click=lambda: self.open_file(conversation_path())),
        )
        self._stale = Banner("", "warning", Button("Label again", "refresh-cw", on_click=self._refresh))
        self._views = QStackedLayout()
        self._views.addWidget(Card(empty))
        below = row((Card(self.turn_list, margin=6), 2), (self.turn_card, 3), spacing=12)
        self._views.addWidget(boxed(column(self._stale, (Card(self.timeline, margin=14), 3), (below, 2))))
        add(self.body, self._views)
        accept_drops(self, "Drop to see who spoke when", lambda paths: self.open_file(paths[0]))
        self._connect()

    def _connect(self) -> None:
        timeline, play = self.timeline, self.turn_card.play
        timeline.lanes.turn_clicked.connect(self.turn_list.select)
        timeline.lanes.turn_clicked.connect(self._play_turn)
        timeline.time_clicked.connect(self._play_from)
        self.turn_list.clicked.connect(self._play_turn)
        self.turn_list.current_changed.connect(self._show_turn)
        self.turn_list.space_pressed.connect(play.toggle_playing)
        self.progress.running_changed.connect(self._on_running)
        play.moved.connect(lambda seconds: timeline.axis.set_playhead(self._playing_from + seconds))
        play.ended.connect(lambda: timeline.axis.set_playhead(None))
        self.context.pictures.changed.connect(self._show_turn)
        self.bind("Ctrl+O", self._browse)
        self.bind("Space", play.toggle_playing)
        for keys, step in ("Left", -1), ("Up", -1), ("Right", 1), ("Down", 1):
            self.bind(keys, partial(self._step, step))
        for keys, action in timeline.axis.keys.items():
            self.bind(keys, action)
        self.context.bridge.on(events.ModelsReady, self, lambda _: self._refresh())
        self.context.bridge.on(events.Configured, self, lambda _: self._refresh())

    def open_file(self, path: Path, track: int | None = None) -> None:
        file, settings = open_recording(path, track), self.context.bridge.settings
        known = self.context.bridge.candidates

        def work(workspace: Workspace, progress: Progress) -> Conversation:
            candidates = known or workspace.candidates(settings.group, progress)
            criteria = Criteria(candidates, settings.weighting, settings.caution)
            return Conversation.open(file, criteria, progress)

        def opened(conversation: Conversation) -> None:
            if (last := self.conversation) and last.corrections:
                message = f"Closed {last.recording.path.name}. Its corrections are not kept."
                self.context.notices.post(message, undo=partial(self._open, last))
            self._open(conversation)
            self.context.notices.report_reading(file)
            self.context.notices.offer_tracks(file, partial(self.open_file, path))

        self._opening = True
        self.progress.run("Reading the recording", work, opened)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.turn_card.play.stop()

    @property
    def _shown(self) -> Conversation:
        """For the controls that are only there with a conversation."""
        assert self.conversation
        return self.conversation

    @property
    def _turn(self) -> Turn:
        return self._shown.turns[self.turn_list.current or 0]

    def _browse(self) -> None:
        if path := pick_file(self, "Open a recording"):
            self.open_file(path)

    def _open(self, conversation: Conversation) -> None:
        self.progress.cancel()
        self.turn_card.play.stop()
        self.timeline.set_recording(conversation.recording)
        self._show(conversation, time=0)
        self._refresh()

    def _on_running(self, running: bool) -> None:
        self._opening &= running
        self._warn_if_stale()

    def _criteria(self) -> Criteria | None:
        candidates, settings = self.context.bridge.candidates, self.context.bridge.settings
        return Criteria(candidates, settings.weighting, settings.caution) if candidates else None

    def _refresh(self) -> None:
        criteria = self._criteria()
        if not self.conversation or not criteria or not self.isVisible() or self._opening:
            return
        if criteria == self.conversation.criteria:
            self.progress.cancel()
        elif criteria != self._labelling_with or not self.progress.running:
            self._labelling_with = criteria
            label = partial(Conversation.label, self._shown.recording, criteria)
            self.progress.run("Labelling the turns again", lambda _, progress: label(progress), self._relabel)
        self._warn_if_stale()

    def _relabel(self, labelled: Conversation) -> None:
        if labelled.found:
            self._show(replace(labelled, corrections=self._shown.corrections))
        self._warn_if_stale()

    def _warn_if_stale(self) -> None:
        """As after a relabelling that was cancelled, or that failed."""
        stale = self.conversation and self.conversation.criteria != self._criteria()
        self._stale.say(_STALE if stale and not self.progress.running else "", "warning")

    def _show(self, conversation: Conversation, time: float | None = None) -> None:
        """Selects the turn at `time`, or else where the selection was."""
        if time is None:
            time = (self._turn.start + self._turn.end) / 2
        self.conversation, turns = conversation, conversation.turns
        recording, group = conversation.recording, self.context.bridge.settings.group
        facts = [recording.path.name, clock(recording.seconds), counted(len(turns), "turn")]
        if group in self.context.bridge.library.groups:
            facts.append(f"candidates from {group}")
        self.subtitle.setText("  \N{MIDDLE DOT}  ".join(facts))
        self._export.setEnabled(True)
        self._views.setCurrentIndex(1)
        self.timeline.set_turns(turns)
        selected = bisect_right(turns, time, key=lambda turn: turn.end)
        self.turn_list.set_rows([talker_name(turn.talker) for turn in turns], selected)

    def _describe_row(self, index: int) -> Row:
        turn = self._shown.turns[index]
        picture = self.context.pictures.of(turn.speaker)
        return Row(turn_facts(turn), partial(paint_avatar, name=turn.talker, picture=picture))

    def _show_turn(self) -> None:
        if self.conversation:
            self.timeline.select(self.turn_list.current)
            self.turn_card.show_turn(self.conversation, self._turn)
            self.update()

    def _step(self, step: int) -> None:
        if 0 <= (index := (self.turn_list.current or 0) + step) < len(self.timeline.lanes.turns):
            self.turn_list.select(index)

    def _play_turn(self) -> None:
        if self.conversation:
            self._play_from(self._turn.start, self._turn.end)

    def _play_from(self, start: float, end: float = math.inf) -> None:
        self._playing_from = start
        self.turn_card.play.play(self._excerpt(start, end))

    def _inspect_turn(self) -> None:
        turn = self._turn
        speaker = turn.speaker if turn.confidence is None else None  # only the user's word counts as true
        self.context.inspect(self._excerpt(turn.start, turn.end), self._shown.title_of([turn]), speaker)

    def _excerpt(self, start: float, end: float) -> Audio:
        return self._shown.recording.between(start, min(end, start + _LONGEST_EXCERPT_SECONDS))

    def _pin(self, source: Conversation, turns: Sequence[Turn], talker: Talker) -> Callable[[], None]:
        """Give `turns` to `talker`, unless another recording has been opened since. Returns the undoing."""
        correction = [Turn(turn.start, turn.end, talker) for turn in turns]
        if self._shown.recording is source.recording:
            self._show(self._shown.with_correction(correction))
        return lambda: self._show(self._shown.without_correction(correction))

    def _fill_exports(self, menu: Menu) -> None:
        turns, path = self._shown.turns, self._shown.recording.path
        for kind in FORMATS.values():
            save = partial(kind.save, turns, path)
            menu.add(f"{kind.title}…", partial(save_as, self, self.context, path.stem, kind.suffix, save))
