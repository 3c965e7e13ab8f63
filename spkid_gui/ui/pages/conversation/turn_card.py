"""The selected turn, and what can be done with it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from spkid_gui.formats import clock, duration, percent
from spkid_gui.recognition.turns import Stranger, Talker, Turn, talk_times
from spkid_gui.storage.text import clean_name
from spkid_gui.ui.context import Context
from spkid_gui.ui.pages.conversation.badges import Badge
from spkid_gui.ui.widgets.buttons import Button, Menu, attach_menu
from spkid_gui.ui.widgets.dialogs import Dialog, NameField, ask_name
from spkid_gui.ui.widgets.layout import STRETCH, add, column, row
from spkid_gui.ui.widgets.panels import Card, Figure
from spkid_gui.ui.widgets.play_button import PlayButton
from spkid_gui.ui.widgets.text import ElidedLabel, Label
from spkid_gui.ui.widgets.that_was import ThatWasButton, teach
from spkid_gui.ui.widgets.turn_timeline import talker_name
from spkid_gui.workspace.conversation.conversation import Conversation

_NAMES_OFFERED = 10
_DOUBTFUL = 0.9

Pin: TypeAlias = Callable[[Conversation, Sequence[Turn], Talker], Callable[[], None]]
"""Gives some turns of a conversation to a talker, and returns how to undo that."""


def turn_facts(turn: Turn) -> str:
    facts = [f"{clock(turn.start)} to {clock(turn.end)}", duration(turn.seconds)]
    if turn.speaker:
        facts.append("named by you" if turn.confidence is None else f"{percent(turn.confidence)} sure")
    return "  \N{MIDDLE DOT}  ".join(facts)


def _advice(turn: Turn) -> str:
    if turn.talker == Stranger():
        return "Not surely anybody enrolled, and too little speech to tell from other strangers."
    if turn.speaker is None:
        return "Not surely anybody enrolled. Say who this is, and their voice is learnt from their turns."
    if turn.confidence is not None and turn.confidence < _DOUBTFUL:
        return "This name is in doubt. Listen, and correct it if it is somebody else."
    return "Correcting a name changes only the label. “That was…” also learns from the turn."


class TurnCard(Card):
    corrected = Signal(object, object)
    """With some turns, and the talker to give them to."""

    def __init__(
        self, context: Context, on_play: Callable[[], object], on_inspect: Callable[[], object], pin: Pin
    ) -> None:
        super().__init__(margin=14, spacing=6)
        self._context, self._pin = context, pin
        self._badge = Badge(46, context.pictures)
        self._figures = [Figure(name) for name in ("Their turns", "Talk time", "Share", "Longest turn")]
        self.name, self.facts = ElidedLabel(role="title"), ElidedLabel(tone="muted")
        self._advice = Label(role="caption", tone="muted", wrap=True)
        self.play = PlayButton(context.bridge, on_play)
        correct = Button("Correct name", "pencil", tooltip="Change the label. Nothing is learnt.")
        attach_menu(correct, self._fill_corrections)
        self._that_was = ThatWasButton(context, self._offer_names)
        self._who = Button("Who is this?", "user-plus", "primary", on_click=self._ask_who)
        inspect = Button("Inspect", "scan-search", on_click=on_inspect, tooltip="See why, in the Inspector.")
        add(
            self.body,
            row(self._badge, (column(self.name, self.facts, spacing=0), 1), spacing=12),
            STRETCH,
            row(*((figure, 1) for figure in self._figures)),
            STRETCH,
            self._advice,
            2,
            row(self.play, correct, inspect, STRETCH, self._that_was, self._who, spacing=6),
        )

    def show_turn(self, conversation: Conversation, turn: Turn) -> None:
        self._conversation, self._turn = conversation, turn
        self._voice = conversation.same_voice(turn)
        self._badge.set_talker(turn.talker)
        self.name.setText(talker_name(turn.talker))
        self.facts.setText(turn_facts(turn))
        self._advice.setText(_advice(turn))
        lengths, total = (
            [own.seconds for own in self._voice],
            sum(each.seconds for each in conversation.turns),
        )
        values = (
            f"{len(lengths):,}",
            clock(sum(lengths)),
            f"{sum(lengths) / total:.0%}",
            duration(max(lengths)),
        )
        for figure, value in zip(self._figures, values, strict=True):
            figure.value.setText(value)
        self._who.setVisible(turn.speaker is None)
        self._that_was.setVisible(turn.speaker is not None)

    def _names_here(self) -> list[str]:
        """This turn's speaker, the others in the conversation, and then the rest of those enrolled."""
        talkers = [self._turn.talker, *talk_times(self._conversation.turns), *self._context.bridge.names]
        return [talker for talker in dict.fromkeys(talkers) if isinstance(talker, str)]

    def _fill_corrections(self, menu: Menu) -> None:
        talkers: list[Talker] = [*self._names_here()[:_NAMES_OFFERED], Stranger()]
        for talker in talkers:
            if talker != self._turn.talker:
                menu.add(talker_name(talker), partial(self.corrected.emit, [self._turn], talker))
        menu.addSeparator()
        menu.add("Another name…", self._ask_label, "pencil")

    def _offer_names(self) -> None:
        turns = [self._turn]
        take, title = self._conversation.take_of(turns), self._conversation.title_of(turns)
        self._that_was.offer(take, title, self._names_here(), partial(self._pin, self._conversation, turns))

    def _ask_who(self) -> None:
        conversation, turns = self._conversation, self._voice
        text = (
            "Type a new name, or that of somebody enrolled. Their voice is learnt from "
            f"{'this turn' if len(turns) == 1 else f'these {len(turns)} turns'}, and the rest of the "
            "recording is labelled again."
        )

        def learn(name: str) -> None:
            take, title = conversation.take_of(turns), conversation.title_of(turns)
            teach(self._context, name, take, title, partial(self._pin, conversation, turns))

        ask_name(
            self, "Who is this?", learn, action="Learn voice", text=text, names=self._context.bridge.names
        )

    def _ask_label(self) -> None:
        _LabelDialog(self, self._turn, self._voice, self._names_here(), self.corrected.emit).open()


class _LabelDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        turn: Turn,
        voice: list[Turn],
        names: list[str],
        on_label: Callable[[list[Turn], str], object],
    ) -> None:
        self._turn, self._voice, self._on_label = turn, voice, on_label
        self._name = NameField("Name", names)
        self._all = QCheckBox(f"All {len(voice)} turns of this voice")
        explanation = Label("Only the label changes. No voice is learnt.", tone="muted", wrap=True)
        super().__init__(parent, "Correct the name", explanation, self._name, self._all, action="Correct")
        self._all.setVisible(len(voice) > 1)
        self._name.setFocus()

    def act(self) -> None:
        self._on_label(self._voice if self._all.isChecked() else [self._turn], clean_name(self._name.name))
        self.accept()
