"""What has been heard and decided since listening began. The page and the presenter both draw from it."""

import time

from PySide6.QtCore import QObject, Signal

from spkid_gui.engine import events
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.decision import Decision
from spkid_gui.recognition.turns import Turn
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.pages.live.history import History

_LAG_SECONDS = 0.12
_MOST_LAG_SECONDS = 0.6
_CATCH_UP = 0.05  # of the error in the lag, each frame


class Feed(QObject):
    """Its signals come at most once a frame."""

    started = Signal()
    advanced = Signal()
    decided = Signal()
    turns_changed = Signal()
    weighting_changed = Signal()

    def __init__(self, parent: QObject, bridge: Bridge) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self.history = History()
        self.now = 0.0
        """The live time to draw at. Sound comes in lumps, so this runs evenly a little behind it."""
        self._drawn_at = time.monotonic()
        self.decision: Decision | None = None
        self.turns: list[Turn] = []
        self.weighting = Weighting()
        self._shown: tuple[object, ...] = self.now, self.decision, self.turns
        bridge.library_switched.connect(self._restart)
        bridge.ticked.connect(self._announce)
        bridge.on(events.ListeningStarted, self, lambda _: self._restart())
        bridge.on(events.PlotData, self, self._on_plot_data)
        bridge.on(events.Decided, self, self._on_decided)
        bridge.on(events.TurnsChanged, self, self._on_turns)
        bridge.on(events.Status, self, self._on_status)
        bridge.on(events.Configured, self, lambda _: self._follow_weighting())
        bridge.on(events.ModelsReady, self, lambda _: self._follow_weighting())

    def _restart(self) -> None:
        self.history, self.now, self.decision, self.turns = History(), 0.0, None, []
        self.started.emit()

    def _on_plot_data(self, data: events.PlotData) -> None:
        self.history = self.history.extended(data)

    def _on_decided(self, event: events.Decided) -> None:
        self.decision = event.decision

    def _on_turns(self, event: events.TurnsChanged) -> None:
        self.turns = [*self.turns[: event.first], *event.turns]

    def _on_status(self, status: events.Status) -> None:
        if not status.listening:
            self.now, self.decision = self.history.end, None

    def _follow_weighting(self) -> None:
        """Redraw the past too, so that a dragged limit shows its effect at once."""
        recognizer = self._bridge.recognizer
        weighting = self._bridge.settings.weighting or (recognizer and recognizer.recipe.default_weighting)
        if weighting and weighting != self.weighting:
            self.weighting = weighting
            self.history = self.history.reweighted(weighting)
            self.weighting_changed.emit()

    def _advance(self) -> None:
        before, self._drawn_at, end = self._drawn_at, time.monotonic(), self.history.end
        step = self._drawn_at - before + _CATCH_UP * (end - _LAG_SECONDS - self.now)
        self.now = min(max(self.now + step, self.now, end - _MOST_LAG_SECONDS), end)

    def _announce(self) -> None:
        self._advance()
        now, decision, turns = self._shown
        self._shown = self.now, self.decision, self.turns
        if self.turns is not turns:
            self.turns_changed.emit()
        if self.decision is not decision:
            self.decided.emit()
        if self.now != now:
            self.advanced.emit()
