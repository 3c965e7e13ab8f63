"""Listening live: blocks of audio in; plot data, decisions and turns out."""

from collections import deque

import numpy as np

from spkid_gui.audio.conversion import NO_AUDIO
from spkid_gui.dsp.degradations import mean_power
from spkid_gui.dsp.spectra import spectrogram_db
from spkid_gui.dsp.units import RATE, Array, Audio, power_ratio
from spkid_gui.engine import events
from spkid_gui.engine.events import Emit
from spkid_gui.engine.ring_buffer import RingBuffer
from spkid_gui.engine.settings import AddedNoise, Settings
from spkid_gui.methods.snr_weighting import UNWEIGHTED
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.tracking import LiveTracker
from spkid_gui.workspace.noises import NoiseKind, generated_noise

HELD_SECONDS = 180.0
"""How far back a turn can still be heard, inspected or learnt from. Held in memory only."""

RECENT_SECONDS = 30.0

_SPECTRUM_LENGTH = 6 * events.SPECTRUM_ROWS
_NOISE_LOOP = 20 * RATE
_LEVEL_STEP = RATE // 4
_LEVELS_KEPT = 240
_PAUSE_SHARE = 0.1


class Listener:
    """Plots from the start, and decides once it has been given a recognizer."""

    def __init__(self, recipe: Recipe, emit: Emit) -> None:
        self._recipe = recipe
        self._emit = emit
        self._stream = recipe.stream()
        self._recognizer: Recognizer | None = None
        self._trackers: list[LiveTracker] = []  # the second, if any, decides without weighting
        self._noise = NoiseMixer()
        self._heard = RingBuffer(HELD_SECONDS)
        self._spoken = RingBuffer(HELD_SECONDS)  # without added noise or our own playback
        self._analysed_seconds = 0.0

    @property
    def seconds(self) -> float:
        return self._heard.seconds

    def use(self, recognizer: Recognizer, settings: Settings) -> None:
        if recognizer.recipe.key != self._recipe.key:
            self._recipe = recognizer.recipe
            self.interrupt(settings)
        self._recognizer = recognizer
        for tracker in self._trackers:
            tracker.use(recognizer)

    def push(self, block: Audio, settings: Settings, has_playback: bool = False) -> Audio:
        """Returns the block as it was listened to, with any added noise."""
        heard = self._noise.mix(block, settings.noise)
        self._heard.add(heard)
        self._spoken.add(np.zeros_like(block) if has_playback else block)
        self._follow(self._stream.push(heard), settings)
        return heard

    def interrupt(self, settings: Settings) -> None:
        """Finish with what was pushed. Whatever follows does not join on to it."""
        self._follow(self._stream.flush(), settings)
        self._stream, self._analysed_seconds = self._recipe.stream(), self.seconds
        for tracker in self._trackers:
            tracker.resume_at(self.seconds)

    def audio(self, start: float | None, end: float | None, as_take: bool) -> Audio:
        end = self.seconds if end is None else end
        start = end - RECENT_SECONDS if start is None else start
        return (self._spoken if as_take else self._heard).between(start, end)

    def _follow(self, frames: Frames, settings: Settings) -> None:
        if not len(frames):
            return
        self._emit(self._plot_data(frames, settings))
        self._keep_trackers(2 if settings.compare else 1)
        self._analysed_seconds += frames.seconds
        sides = zip(self._trackers, (settings.weighting, UNWEIGHTED), strict=False)
        updates = [tracker.push(frames, weighting, settings.caution) for tracker, weighting in sides]
        for step in zip(*updates, strict=True):
            self._emit(events.Decided(*step))

    def _keep_trackers(self, count: int) -> None:
        """When one is added all start afresh, so that they are in step and none has a head start."""
        del self._trackers[count:]
        if self._recognizer and len(self._trackers) < count:
            self._trackers += [LiveTracker(self._recognizer) for _ in range(count - len(self._trackers))]
            for tracker in self._trackers:
                tracker.resume_at(self._analysed_seconds)

    def _plot_data(self, frames: Frames, settings: Settings) -> events.PlotData:
        start, hop = self._analysed_seconds, frames.hop_seconds
        wave = self._heard.between(start, start + frames.seconds)
        edges = (np.arange(len(frames)) * (hop * RATE)).astype(int).clip(max=len(wave) - 1)
        low, high = np.minimum.reduceat(wave, edges), np.maximum.reduceat(wave, edges)
        weight = (settings.weighting or self._recipe.default_weighting)(frames.snr_db)
        bands, spectrum = frames.band_snr_db[:, 1:], self._spectrum_db(start, len(frames), round(hop * RATE))
        return events.PlotData(start, hop, low, high, frames.snr_db, weight, frames.speech, bands, spectrum)

    def _spectrum_db(self, start: float, frames: int, hop: int) -> Array:
        length = (frames - 1) * hop + _SPECTRUM_LENGTH
        wave = self._heard.between(start, start + length / RATE)[:length]
        levels = spectrogram_db(np.pad(wave, (0, length - len(wave))), _SPECTRUM_LENGTH, hop)
        return levels[:, 1:].reshape(frames, events.SPECTRUM_ROWS, -1).max(axis=2)


class NoiseMixer:
    """Adds noise at an SNR against the last minute's speech, without its pauses, so that it does not pump."""

    def __init__(self) -> None:
        self._kind: NoiseKind | None = None
        self._loop = NO_AUDIO
        self._position = 0
        self._unmeasured = NO_AUDIO
        self._powers: deque[float] = deque(maxlen=_LEVELS_KEPT)

    def mix(self, block: Audio, noise: AddedNoise | None) -> Audio:
        self._measure(block)
        if noise is None or not self._powers:
            return block
        if noise.kind != self._kind:
            self._kind, self._loop = noise.kind, generated_noise(noise.kind, _NOISE_LOOP)
        samples = self._loop[np.arange(self._position, self._position + len(block)) % _NOISE_LOOP]
        self._position = (self._position + len(block)) % _NOISE_LOOP
        powers = np.array(self._powers)
        speech_power = powers[powers >= _PAUSE_SHARE * powers.mean()].mean()
        return block + samples * np.float32(np.sqrt(speech_power / power_ratio(noise.snr_db)))

    def _measure(self, block: Audio) -> None:
        self._unmeasured = np.concatenate([self._unmeasured, block])
        while len(self._unmeasured) >= _LEVEL_STEP:
            self._powers.append(mean_power(self._unmeasured[:_LEVEL_STEP]))
            self._unmeasured = self._unmeasured[_LEVEL_STEP:]
