"""The last two minutes of plot data, on one grid whatever the recipe's hop."""

from dataclasses import dataclass, field, replace

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.engine.events import PlotData
from spkid_gui.methods.snr_weighting import Weighting

STEP_SECONDS = 0.01
KEPT_SECONDS = 120

_ROWS = round(KEPT_SECONDS / STEP_SECONDS)
_GAP = np.array([0, 0, -20, 0], np.float32)  # where sound was lost: silent, and of no weight


@dataclass(frozen=True, eq=False)
class History:
    """Immutable, so freezing the plots is keeping hold of one."""

    steps: int = 0
    """Since listening began."""
    rows: Array = field(default_factory=lambda: np.empty((0, 4), np.float32))
    """(T, 4): the waveform's low and high, the SNR and the weight, ending at `end`."""

    @property
    def start(self) -> float:
        return (self.steps - len(self.rows)) * STEP_SECONDS

    @property
    def end(self) -> float:
        return self.steps * STEP_SECONDS

    def extended(self, data: PlotData) -> "History":
        steps = round((data.start + len(data.snr_db) * data.hop_seconds) / STEP_SECONDS)
        if steps <= self.steps or not len(data.snr_db):
            return self
        middles = (np.arange(max(self.steps, steps - _ROWS), steps) + 0.5) * STEP_SECONDS
        frames = np.floor((middles - data.start) / data.hop_seconds).astype(np.intp)
        new = np.column_stack([data.wave_low, data.wave_high, data.snr_db, data.weight]).astype(np.float32)
        new = new[np.clip(frames, 0, len(new) - 1)]
        new[frames < -1] = _GAP
        return History(steps, np.concatenate([self.rows, new])[-_ROWS:])

    def last(self, seconds: float) -> "History":
        return replace(self, rows=self.rows[-round(seconds / STEP_SECONDS) :])

    def reweighted(self, weighting: Weighting) -> "History":
        return replace(self, rows=np.column_stack([self.rows[:, :3], weighting(self.rows[:, 2])]))
