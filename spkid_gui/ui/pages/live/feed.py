"""What has been heard and decided since listening began. The page and the presenter both draw from it."""

import time
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from spkid_gui.dsp.units import Array
from spkid_gui.engine import events
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.decision import Decision
from spkid_gui.recognition.turns import Turn
from spkid_gui.ui.bridge import Bridge
from spkid_gui.workspace import demo

_LAG_SECONDS = 0.12
_MOST_LAG_SECONDS = 0.6
_CATCH_UP = 0.05  # of the error in the lag, each frame

STEP_SECONDS = 0.01
KEPT_SECONDS = 120

_ROWS = round(KEPT_SECONDS / STEP_SECONDS)
_NO_SNR_DB, _SILENCE_DB = -20, -140
_GAP = 0, 0, _NO_SNR_DB, 0  # where sound was lost: silent, and of no weight


@dataclass(frozen=True, eq=False)
class PlotHistory:
    """The last two minutes, on one grid whatever the recipe's hop. To freeze the plots, keep hold of one."""

    steps: int = 0
    """Since listening began."""
    rows: Array = field(default_factory=lambda: np.empty((0, 4), np.float32))
    """(T, 4): the waveform's low and high, the SNR and the weight, ending at `end`."""
    spectrum_db: Array = field(default_factory=lambda: np.empty((0, events.SPECTRUM_ROWS), np.float32))
    band_snr_db: Array = field(default_factory=lambda: np.empty((0, 0), np.float32))

    @property
    def start(self) -> float:
        return (self.steps - len(self.rows)) * STEP_SECONDS

    @property
    def end(self) -> float:
        return self.steps * STEP_SECONDS

    def extended(self, data: events.PlotData) -> "PlotHistory":
        steps = round((data.start + len(data.snr_db) * data.hop_seconds) / STEP_SECONDS)
        if steps <= self.steps or not len(data.snr_db):
            return self
        middles = (np.arange(max(self.steps, steps - _ROWS), steps) + 0.5) * STEP_SECONDS
        frames = np.floor((middles - data.start) / data.hop_seconds).astype(np.intp)

        def joined(old: Array, new: Array, gap: ArrayLike) -> Array:
            if old.shape[1] != new.shape[1]:  # the last recipe had other bands
                old = np.full((len(old), new.shape[1]), gap, np.float32)
            new = new[np.clip(frames, 0, len(new) - 1)].astype(np.float32)
            new[frames < -1] = gap
            return np.concatenate([old, new])[-_ROWS:]

        return PlotHistory(
            steps,
            joined(
                self.rows, np.column_stack([data.wave_low, data.wave_high, data.snr_db, data.weight]), _GAP
            ),
            joined(self.spectrum_db, data.spectrum_db, _SILENCE_DB),
            joined(self.band_snr_db, data.band_snr_db, _NO_SNR_DB),
        )

    def last(self, seconds: float) -> "PlotHistory":
        kept = slice(-round(seconds / STEP_SECONDS), None)
        return PlotHistory(self.steps, self.rows[kept], self.spectrum_db[kept], self.band_snr_db[kept])

    def reweighted(self, weighting: Weighting) -> "PlotHistory":
        return replace(self, rows=np.column_stack([self.rows[:, :3], weighting(self.rows[:, 2])]))


class Feed(QObject):
    """Its signals come at most once a frame."""

    advanced = Signal()
    decided = Signal()
    """The decision or the turns have changed."""
    weighting_changed = Signal()

    def __init__(self, parent: QObject, bridge: Bridge) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self.history = PlotHistory()
        self.now = 0.0
        """The live time to draw at. Sound comes in lumps, so this runs evenly a little behind it."""
        self._drawn_at = time.monotonic()
        self.decision: Decision | None = None
        self.turns: list[Turn] = []
        self.true_turns: list[Turn] | None = None
        """Who really speaks, if that is known, as it is in the demo."""
        self.weighting = Weighting()
        self._shown: tuple[object, ...] = self.now, self.decision, self.turns
        bridge.ticked.connect(self._announce)
        bridge.on(events.ListeningReset, self, self._restart)
        bridge.on(events.PlotData, self, self._on_plot_data)
        bridge.on(events.Decided, self, self._on_decided)
        bridge.on(events.Status, self, self._on_status)
        bridge.on(events.Configured, self, lambda _: self._follow_weighting())
        bridge.on(events.ModelsReady, self, lambda _: self._follow_weighting())

    def _restart(self, event: events.ListeningReset) -> None:
        self.history, self.now, self.decision, self.turns = PlotHistory(), 0.0, None, []
        is_demo = self._bridge.in_demo and event.file and event.file.path == demo.conversation_path()
        self.true_turns = demo.true_turns() if is_demo else None

    def _on_plot_data(self, data: events.PlotData) -> None:
        self.history = self.history.extended(data)

    def _on_decided(self, event: events.Decided) -> None:
        self.decision = event.update.decision
        if event.update.turns:
            self.turns = [*self.turns[: event.update.first_turn], *event.update.turns]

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

    def _announce(self) -> None:
        before, self._drawn_at, end = self._drawn_at, time.monotonic(), self.history.end
        step = self._drawn_at - before + _CATCH_UP * (end - _LAG_SECONDS - self.now)
        self.now = min(max(self.now + step, self.now, end - _MOST_LAG_SECONDS), end)
        now, decision, turns = self._shown
        self._shown = self.now, self.decision, self.turns
        if self.decision is not decision or self.turns is not turns:
            self.decided.emit()
        if self.now != now:
            self.advanced.emit()
