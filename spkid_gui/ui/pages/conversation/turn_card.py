"""The selected turn, and what can be done with it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from spkid_gui.formats import clock, counted, duration, percent
from spkid_gui.recognition.turns import Stranger, Talker, Turn, talk_times
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.avatar import Avatar
from spkid_gui.ui.widgets.controls import Button, Menu, attach_menu
from spkid_gui.ui.widgets.dialogs import ask_name
from spkid_gui.ui.widgets.engine_controls import PlayButton
from spkid_gui.ui.widgets.layout import STRETCH, add, column, row
from spkid_gui.ui.widgets.panels import Card, Figure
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
    def __init__(
        self, context: Context, on_play: Callable[[], object], on_inspect: Callable[[], object], pin: Pin
    ) -> None:
        super().__init__(margin=14, spacing=6)
        self._context, self._pin = context, pin
        self._badge = Avatar(46)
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
        self._badge.set_speaker(turn.talker, self._context.pictures.of(turn.speaker))
        self.name.setText(talker_name(turn.talker))
        self.facts.setText(turn_facts(turn))
        self._advice.setText(_advice(turn))
        lengths = [own.seconds for own in self._voice]
        share = sum(lengths) / sum(each.seconds for each in conversation.turns)
        values = f"{len(lengths):,}", clock(sum(lengths)), f"{share:.0%}", duration(max(lengths))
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
                menu.add(talker_name(talker), partial(self._correct, [self._turn], talker))
        menu.addSeparator()
        menu.add("Another name…", partial(self._ask_label, [self._turn]), "pencil")
        if len(self._voice) > 1:
            menu.add(f"Another name for all {len(self._voice)} turns…", partial(self._ask_label, self._voice))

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

        ask_name(self, "Who is this?", learn, action="Learn voice", text=text, names=self._names_here())

    def _correct(self, turns: Sequence[Turn], talker: Talker) -> None:
        undo = self._pin(self._conversation, turns, talker)
        self._context.notices.post(f"Gave {counted(len(turns), 'turn')} to {talker_name(talker)}.", undo=undo)

    def _ask_label(self, turns: Sequence[Turn]) -> None:
        label, text = partial(self._correct, turns), "Only the label changes. No voice is learnt."
        ask_name(self, "Correct the name", label, action="Correct", text=text, names=self._names_here())
