"""Adds noise to a stream at a chosen SNR, when the level of the speech is known only from its past."""

from collections import deque

import numpy as np

from spkid_gui.audio.conversion import NO_AUDIO
from spkid_gui.dsp.degradations import mean_power
from spkid_gui.dsp.units import RATE, Audio, power_ratio
from spkid_gui.engine.settings import AddedNoise
from spkid_gui.workspace.noises import NoiseKind, generated_noise

_LOOP = 20 * RATE
_STEP = RATE // 4
_STEPS_REMEMBERED = 240
_PAUSE_SHARE = 0.1


class NoiseMixer:
    """The level follows the last minute's speech and leaves out its pauses, so the noise does not pump."""

    def __init__(self) -> None:
        self._kind: NoiseKind | None = None
        self._loop = NO_AUDIO
        self._position = 0
        self._unmeasured = NO_AUDIO
        self._powers: deque[float] = deque(maxlen=_STEPS_REMEMBERED)

    def mix(self, block: Audio, noise: AddedNoise | None) -> Audio:
        self._measure(block)
        if noise is None or not self._powers:
            return block
        if noise.kind != self._kind:
            self._kind, self._loop = noise.kind, generated_noise(noise.kind, _LOOP)
        samples = self._loop[np.arange(self._position, self._position + len(block)) % _LOOP]
        self._position = (self._position + len(block)) % _LOOP
        powers = np.array(self._powers)
        speech_power = powers[powers >= _PAUSE_SHARE * powers.mean()].mean()
        return block + samples * np.float32(np.sqrt(speech_power / power_ratio(noise.snr_db)))

    def _measure(self, block: Audio) -> None:
        self._unmeasured = np.concatenate([self._unmeasured, block])
        while len(self._unmeasured) >= _STEP:
            self._powers.append(mean_power(self._unmeasured[:_STEP]))
            self._unmeasured = self._unmeasured[_STEP:]
