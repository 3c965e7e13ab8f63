"""The presenter's tally: who really speaks, and what weighting gains."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from spkid_gui.engine import events
from spkid_gui.engine.tally import Tally
from spkid_gui.formats import duration
from spkid_gui.recognition.decision import Verdict
from spkid_gui.recognition.tracking import STEP_SECONDS
from spkid_gui.recognition.turns import Stranger, Talker, Turn
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.pages.live.feed import Feed
from spkid_gui.ui.theme import font
from spkid_gui.ui.widgets.controls import Button, Choice
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.text import ElidedLabel
from spkid_gui.ui.widgets.turn_timeline import TurnTimeline

_SOMEBODY_ELSE = "0  Somebody else"
_NO_NOISE = "Without noise, it has little to do."


class Scoreboard(QWidget):
    """The truth is the demo's script, or else what the user marks. The tally is of one recipe and noise."""

    changed = Signal()

    def __init__(self, bridge: Bridge, feed: Feed) -> None:
        super().__init__()
        self._bridge, self._feed = bridge, feed
        self._marked_turns: list[Turn] = []
        self._conditions: object = None
        self._keys = ""
        self.tally = Tally()
        self.timeline = TurnTimeline(placeholder="Mark who is speaking, to keep score")
        self.mark = Choice("Who is really speaking", characters=18)
        self.conclusion = ElidedLabel()
        self._again = Button("Count afresh", kind="link", on_click=self.start_again, tooltip="R")
        self.setLayout(row((self.conclusion, 1), self._again, self.mark))
        bridge.on(events.Decided, self, self._count)
        bridge.on(events.ListeningReset, self, self._on_reset)
        bridge.on(events.Configured, self, lambda _: self._follow_conditions())
        bridge.on(events.ModelsReady, self, lambda _: self._follow_conditions())

    def set_text_pixels(self, pixels: int) -> None:
        self.conclusion.setFont(font("strong", pixels=round(1.2 * pixels), figures=True))

    def toggle_mark(self, digit: int) -> None:
        """0 is a stranger, and the others count through the candidates."""
        index = 1 + digit if digit < self.mark.count() - 1 else 0
        self.mark.setCurrentIndex(0 if index == self.mark.currentIndex() else index)

    def clear_mark(self) -> None:
        self.mark.setCurrentIndex(0)

    def start_again(self) -> None:
        self.tally = Tally()
        self._refresh()

    def _on_reset(self, _: events.ListeningReset) -> None:
        self._marked_turns = []
        self._refresh()

    def _follow_conditions(self) -> None:
        candidates, settings = self._bridge.candidates, self._bridge.settings
        names = candidates.speakers if candidates else ()
        numbered = {name: f"{number}  {name}" for number, name in enumerate(names, 1)}
        self.mark.set_options({None: "Mark the speaker", Stranger(): _SOMEBODY_ELSE, **numbered})
        keys = [*list(numbered.values())[:9], _SOMEBODY_ELSE]
        self._keys = "Press a number to say who is speaking:   " + "   \N{MIDDLE DOT}   ".join(keys)
        self._refresh()
        conditions = candidates and candidates.recipe.key, settings.noise, settings.only_enrolled
        if conditions != self._conditions:
            self._conditions = conditions
            self.start_again()

    def _count(self, event: events.Decided) -> None:
        if (talker := self._talker_at(event)) is not None:
            self.tally.add(event, talker)
            self._refresh()

    def _talker_at(self, event: events.Decided) -> Talker | None:
        """None in a pause, and while nobody is marked."""
        time, talker, turns = event.update.time, self.mark.value, self._marked_turns
        if self._feed.true_turns:
            return next(
                (turn.talker for turn in self._feed.true_turns if turn.start < time <= turn.end), None
            )
        sides = filter(None, (event.update, event.unweighted))
        if talker is None or all(side.decision.verdict is Verdict.NO_SPEECH for side in sides):
            return None
        goes_on = turns and turns[-1].talker == talker and time - turns[-1].end < 2 * STEP_SECONDS
        turns.append(replace(turns.pop(), end=time) if goes_on else Turn(time - STEP_SECONDS, time, talker))
        return talker

    def _refresh(self) -> None:
        tally, noise = self.tally, self._bridge.settings.noise
        counted = f"{tally.conclusion()} {duration(tally.seconds)} counted." if tally.steps else ""
        keys = "" if self._feed.true_turns else self._keys
        self.conclusion.setText(f"{counted} {'' if noise else _NO_NOISE}".strip() or keys)
        self.timeline.set_turns(self._feed.true_turns or self._marked_turns)
        self.mark.setHidden(bool(self._feed.true_turns))
        self._again.setEnabled(bool(tally.steps))
        self.changed.emit()
