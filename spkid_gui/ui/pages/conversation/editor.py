"""An open conversation: selecting, hearing and editing its turns, by mouse, menu and key."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from spkid_gui.formats import clock
from spkid_gui.recognition.turns import Stranger, Talker, Turn, between, talk_times
from spkid_gui.ui.page import Context
from spkid_gui.ui.pages.conversation.people import People, WhoDialog
from spkid_gui.ui.pages.conversation.timeline import MOST_LANES, Timeline
from spkid_gui.ui.pages.conversation.transport import Transport
from spkid_gui.ui.pages.conversation.turn_table import TurnTable
from spkid_gui.ui.widgets.controls import Button, IconButton, Menu
from spkid_gui.ui.widgets.layout import STRETCH, column, row
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.turn_timeline import talker_name
from spkid_gui.workspace import edits
from spkid_gui.workspace.conversation.conversation import Conversation, is_doubtful
from spkid_gui.workspace.conversation.document import Document

_LONGEST_INSPECTED_SECONDS = 180.0
_PEOPLE_OFFERED = 20
_CARD_WITHOUT_LANES = 130  # pixels


class Command(NamedTuple):
    text: str
    keys: str
    """The first is shown. Spaces go between them."""
    icon: str | None
    run: Callable[[], object]
    possible: Callable[[], object]

    @property
    def key(self) -> str:
        return QKeySequence(self.keys.split()[0]).toString(QKeySequence.SequenceFormat.NativeText)


class Editor(QWidget):
    changed = Signal()

    def __init__(self, context: Context, bind: Callable[[str, Callable[[], object]], None]) -> None:
        super().__init__()
        self.document: Document | None = None
        self._context, self._people = context, People(context.pictures)
        self.doubts, self._keeps_cursor = 0, False
        self.timeline, self.table = Timeline(self._people), TurnTable(self._people)
        self.play = Transport(context.bridge, self.timeline.axis)
        self._make_commands()
        self._buttons = {
            one: Button(
                one.text,
                one.icon,
                "primary" if one is self._who else "plain",
                on_click=one.run,
                tooltip=one.key,
            )
            for one in (self._who, self._confirm, self._doubtful)
        }
        for one in self._split, self._join, self._delete, self._undo, self._redo:
            self._buttons[one] = IconButton(one.icon or "", f"{one.text} ({one.key})", on_click=one.run)
        buttons = list(self._buttons.values())
        self.tools = row(self.play, 6, *buttons[:3], 6, *buttons[3:6], 6, *buttons[6:], STRETCH, spacing=4)
        self._timeline_card = Card(self.timeline, margin=12)
        self.setLayout(
            column(self.tools, (self._timeline_card, 5), (Card(self.table, margin=6), 4), spacing=10)
        )
        self._connect(bind)

    @property
    def conversation(self) -> Conversation:
        return self.document.conversation if self.document else Conversation()

    def open(self, document: Document | None) -> None:
        self.document = document
        self._people.clear()
        self.timeline.reset(document.source.seconds if document else 0)
        self._show([0.0])
        self.show_recording()

    def show_recording(self) -> None:
        self.play.set_recording(self.document.recording if self.document else None)
        self.timeline.set_recording(self.play.recording)
        self._enable()

    def change(self, conversation: Conversation, times: Sequence[float] | None = None) -> None:
        """The turns at `times` are selected afterwards: by default, those where the selection was."""
        if self.document:
            self._after(partial(self.document.change, conversation), times)

    def hideEvent(self, event: QHideEvent) -> None:
        self.play.stop()

    def _make_commands(self) -> None:
        def some() -> bool:
            return self.table.current is not None

        def audible() -> bool:
            return some() and bool(self.play.recording)

        def edit(how: Callable[[Conversation], Conversation]) -> Callable[[], None]:
            return lambda: self.change(how(self.conversation))

        def edge(text: str, key: str, is_end: bool) -> Command:
            move = edit(lambda now: now.move_edge(self.table.current or 0, is_end, self.play.time))
            return Command(text, key, None, move, some)

        def history(text: str, keys: str, step: Callable[[Document], None], steps: str) -> Command:
            def run() -> None:
                assert self.document
                self._after(partial(step, self.document), reveal=True)

            return Command(text, keys, f"{text.lower()}-2", run, lambda: getattr(self.document, steps, None))

        confirm = edit(lambda now: now.give(self.table.selected))
        delete = edit(lambda now: now.delete(self.table.selected))
        self._hear = Command("Play this turn", "Return", "play", self._play_turn, audible)
        self._who = Command("Who is this?", "W F2", "user-plus", self._ask_who, some)
        self._confirm = Command("Confirm", "C", "check", confirm, some)
        self._doubtful = Command(
            "Next in doubt", "N", "skip-forward", self._go_to_doubtful, lambda: self.doubts
        )
        self._split = Command(
            "Split at the cursor", "S Ctrl+I", "scissors", self._split_here, lambda: self.conversation.turns
        )
        self._join = Command("Join", "J Ctrl+J", "merge", self._join_selected, self._joinable)
        self._delete = Command("Delete", "Del Backspace", "trash-2", delete, some)
        self._edges = edge("Start at the cursor", "[", False), edge("End at the cursor", "]", True)
        self._inspect = Command("Inspect", "I", "scan-search", self._inspect_turn, audible)
        self._undo = history("Undo", "Ctrl+Z", Document.undo, "undoable")
        self._redo = history("Redo", "Ctrl+Shift+Z Ctrl+Y", Document.redo, "redoable")

    def _connect(self, bind: Callable[[str, Callable[[], object]], None]) -> None:
        timeline, table, lanes = self.timeline, self.table, self.timeline.lanes
        for command in *self._buttons, self._hear, self._inspect, *self._edges:
            for keys in command.keys.split():
                bind(keys, partial(self._attempt, command))
        for keys, step in ("Left", -1), ("Up", -1), ("Right", 1), ("Down", 1):
            bind(keys, partial(self._step, step))
        for lane in range(MOST_LANES):
            bind(str(lane + 1), partial(self._give_to_lane, lane))
        for keys, action in (timeline.axis.keys | {"Space": self.play.toggle_playing}).items():
            bind(keys, action)
        timeline.time_clicked.connect(self.play.seek)
        timeline.names.clicked.connect(self._offer_person)
        lanes.clicked.connect(self._on_click)
        lanes.dragged.connect(self.change)
        table.selection_changed.connect(self._on_selection)
        table.clicked.connect(lambda cell: self.play.seek(self.conversation.turns[cell.row()].start))
        for signal in lanes.double_clicked, table.doubleClicked:
            signal.connect(lambda *_: self._attempt(self._hear))
        for widget, offer in (lanes, self._offer_in_lanes), (table, self._offer_in_table):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(offer)
        self.play.ran_on.connect(self._follow)
        self._context.pictures.changed.connect(self.update)

    # Showing and selecting

    def _after(
        self, step: Callable[[], None], times: Sequence[float] | None = None, reveal: bool = False
    ) -> None:
        """With `reveal`, a turn that the step has changed is selected."""
        before = self.conversation.turns
        if times is None:
            times = [_middle(before[index]) for index in self.table.selected]
        step()
        if reveal:
            old, new = set(before), set(self.conversation.turns)
            times = sorted(map(_middle, new - old or old - new))[:1] or times
        self._show(times)
        self.changed.emit()

    def _show(self, times: Sequence[float]) -> None:
        turns = self.conversation.turns
        self._people.update(talk_times(turns), self._context.bridge.names)
        self.doubts = sum(map(is_doubtful, turns))
        self.timeline.show_conversation(self.conversation)
        self._timeline_card.setMaximumHeight(_CARD_WITHOUT_LANES + self.timeline.lanes.maximumHeight())
        self.table.show_conversation(self.conversation)
        indices = (bisect_right(turns, time, key=lambda turn: turn.end) for time in times if turns)
        self._keeps_cursor = True
        self.table.select(min(index, len(turns) - 1) for index in indices)
        self._keeps_cursor = False

    def _on_selection(self) -> None:
        """The cursor goes to the start of a newly chosen turn, unless it is within it already."""
        self.timeline.mark(self.table.selected, self.table.current)
        if self.table.current is not None and not self._keeps_cursor:
            turn = self._turn
            if not turn.start <= self.play.time < turn.end:
                self.play.seek(turn.start)
        self._enable()

    def _enable(self) -> None:
        for command, button in self._buttons.items():
            button.setEnabled(bool(command.possible()))

    def _attempt(self, command: Command) -> None:
        if self.document and command.possible():
            command.run()

    @property
    def _turn(self) -> Turn:
        return self.conversation.turns[self.table.current or 0]

    def _on_click(self, index: int | None, time: float, modifiers: Qt.KeyboardModifier) -> None:
        self.play.seek(time)
        if index is not None and modifiers & Qt.KeyboardModifier.ControlModifier:
            self.table.select(set(self.table.selected) ^ {index}, index)
        elif index is not None:
            shifted = modifiers & Qt.KeyboardModifier.ShiftModifier
            ends = [index, *self.table.selected] if shifted else [index]
            self.table.select(range(min(ends), max(ends) + 1), index)

    def _step(self, step: int) -> None:
        if 0 <= (index := (self.table.current or 0) + step) < len(self.conversation.turns):
            self.table.select([index])

    def _go_to_doubtful(self) -> None:
        current = self.table.current
        if (index := self.conversation.next_doubtful(-1 if current is None else current)) is not None:
            self.table.select([index])
            self._attempt(self._hear)

    def _follow(self, before: float, now: float) -> None:
        """A single selected turn follows the sound, but never away from under a menu or the mouse."""
        turns, in_use = (
            self.conversation.turns,
            QApplication.activePopupWidget() or QApplication.mouseButtons(),
        )
        for index in between(turns, now, now):
            if before <= turns[index].start and len(self.table.selected) == 1 and not in_use:
                self.table.select([index])

    def _play_turn(self) -> None:
        self.play.play_between(self._turn.start, self._turn.end)

    def _inspect_turn(self) -> None:
        assert self.document and self.play.recording
        turn = self._turn
        audio = self.play.recording.between(
            turn.start, min(turn.end, turn.start + _LONGEST_INSPECTED_SECONDS)
        )
        self._context.inspect(audio, self._title_of([turn]), turn.speaker if turn.checked else None)

    def _title_of(self, turns: Sequence[Turn]) -> str:
        assert self.document
        which = f"at {clock(turns[0].start)}" if len(turns) == 1 else f"({len(turns)} turns)"
        return f"{self.document.source.title} {which}"

    # Editing

    def _split_here(self) -> None:
        self.change(self.conversation.split(time := self.play.time), [time])

    def _joinable(self) -> tuple[int, int] | None:
        """The first and last of the selected turns, or the only one and the next."""
        if selected := self.table.selected:
            last = max(selected[-1], selected[0] + 1)
            return (selected[0], last) if last < len(self.conversation.turns) else None
        return None

    def _join_selected(self) -> None:
        if ends := self._joinable():
            self.change(self.conversation.join(*ends))

    def _give(self, talker: Talker) -> None:
        self.change(self.conversation.give(self.table.selected, talker))

    def _give_to_lane(self, lane: int) -> None:
        for talker in self.timeline.lanes.owners[lane : lane + 1]:
            if talker and self.table.selected:
                self._give(talker)

    def _ask_who(self, person: Talker | None = None) -> None:
        """About a whole `person`, or else about the selected turns and the one whose they are."""
        before, selected = self.conversation, self.table.selected
        talkers = {person} if person else {before.turns[index].talker for index in selected}
        talker, scopes = talkers.pop(), {}
        own = [index for index, turn in enumerate(before.turns) if turn.talker == talker]
        if person or not (talkers or talker == Stranger()):
            scopes[f"Every turn of {talker_name(talker)[:40]} ({len(own):,})"] = own
        if not person:
            only = f"Only the {len(selected)} selected turns" if len(selected) > 1 else "Only this turn"
            scopes = scopes | {only: selected} if isinstance(talker, Stranger) else {only: selected} | scopes

        def name(name: str, scope: int, remember: bool) -> None:
            if self.conversation is not before:
                self._context.notices.post("The turns have changed meanwhile. Name them again.", "warning")
                return
            indices = list(scopes.values())[scope]
            self.change(before.rename(talker, name) if indices is own else before.give(indices, name))
            if remember and self.play.recording:
                turns = [before.turns[index] for index in indices]
                take = self.play.recording.take_of(turns)
                self._context.apply(edits.add_speech, name, take, self._title_of(turns))

        here = [one for one in self._people.talkers if isinstance(one, str)]
        names = list(dict.fromkeys([*here, *self._context.bridge.names]))
        WhoDialog(self, list(scopes), names, bool(self.play.recording), name).open()

    # Menus

    def _offer_in_lanes(self, place: QPoint) -> None:
        lanes = self.timeline.lanes
        if (index := lanes.turn_at(QPointF(place))) is not None:
            self.play.seek(lanes.axis.time_at(place.x(), lanes))
            if index not in self.table.selected:
                self.table.select([index])
            self._offer_turns(lanes.mapToGlobal(place))

    def _offer_in_table(self, place: QPoint) -> None:
        if self.table.selected:
            self._offer_turns(self.table.viewport().mapToGlobal(place))

    def _offer_turns(self, place: QPoint) -> None:
        menu, owners = self._menu(), self.timeline.lanes.owners
        self._add(menu, self._hear, self._who, self._confirm)
        menu.addMenu(others := Menu("Give to", menu))
        for talker in self._people.talkers[:_PEOPLE_OFFERED]:
            key = f"\t{owners.index(talker) + 1}" if talker in owners else ""
            others.add(talker_name(talker) + key, partial(self._give, talker))
        others.addSeparator()
        others.add("A new stranger", partial(self._give, self.conversation.new_stranger()))
        menu.addSeparator()
        self._add(menu, self._split, self._join, *self._edges, self._delete, self._inspect)
        menu.popup(place)

    def _offer_person(self, person: Talker, place: QPoint) -> None:
        menu, turns = self._menu(), self.conversation.turns
        menu.add(self._who.text, partial(self._ask_who, person), self._who.icon)
        menu.addMenu(others := Menu("Merge into", menu))
        for talker in self._people.talkers[:_PEOPLE_OFFERED]:
            if talker not in (person, Stranger()):
                others.add(talker_name(talker), partial(self._merge, person, talker))
        others.setEnabled(not others.isEmpty())
        own = [index for index, turn in enumerate(turns) if turn.talker == person]
        menu.add("Select their turns", partial(self.table.select, own))
        menu.popup(place)

    def _merge(self, person: Talker, into: Talker) -> None:
        self.change(self.conversation.rename(person, into))

    def _menu(self) -> Menu:
        menu = Menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _add(self, menu: Menu, *commands: Command) -> None:
        for command in commands:
            menu.add(f"{command.text}\t{command.key}", partial(self._attempt, command), command.icon)
            menu.actions()[-1].setEnabled(bool(command.possible()))


def _middle(turn: Turn) -> float:
    return (turn.start + turn.end) / 2
