"""Finding the speech in a run of frames, and covering it with short windows that each get an embedding."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.encoder import unit
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.turns import LONGEST_PAUSE_SECONDS

_ANCHOR_SECONDS = 90  # of the start, in which the loudest sample is sought
_CHUNK_SECONDS = 240.0  # clustered at a time
_PAUSE_SECONDS = 0.25  # a shorter gap does not part two runs of speech
_FAINTEST_RUN_SECONDS = 0.12
_MURMUR_UNDER_DB, _MURMUR_SNR_DB = 18, 13
_LONE_SECONDS, _AROUND_SECONDS = 0.8, 3.0  # a run is lone with less speech than this, this far around it
_LONE_SNR_DB = 20
_WINDOW_SECONDS, _HOP_SECONDS = 1.5, 0.75
_FULL_SECONDS = 1.3  # of speech, for a window to count in full
_CHANGE_COSTS = 3.0, 1.0, 0.5  # within speech, in a short pause, and in a long one
_QUIET_FRAMES = 7
_WINDOWS_AT_ONCE = 12
_SLOW_WEIGHT = 1.25  # of the slow encoders' embeddings, beside the quick ones'
_POWER_STEPS_A_SECOND = 20


@dataclass(frozen=True, eq=False)
class Windows:
    """N windows in order. Those of one run of speech overlap by half, and none crosses a pause."""

    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    weights: Array  # (N,) under 1 for a window with little speech
    own_rows: NDArray[np.intp]  # (N, 2) the frames that each speaks for: up to the quietest of an overlap
    hop_seconds: float

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def times(self) -> Array:
        return np.column_stack([self.starts, self.ends]) * self.hop_seconds

    @property
    def overlap(self) -> NDArray[np.bool_]:
        """(N, N) which pairs share frames."""
        return (self.starts[:, None] < self.ends) & (self.starts < self.ends[:, None])

    @property
    def bridged(self) -> NDArray[np.bool_]:
        """(N,) every second window of a run, but for its last: their neighbours hold all their frames."""
        follows, numbers = np.append(False, self.starts[1:] < self.ends[:-1]), np.arange(len(self))
        places = numbers - np.maximum.accumulate(np.where(follows, 0, numbers))
        return (places % 2 == 1) & np.append(follows[1:], False)

    @cached_property
    def change_costs(self) -> Array:
        """(N - 1,) in log-odds, against a change of voice after each window. It comes cheaper in a pause."""
        pauses = (self.starts[1:] - self.ends[:-1]) * self.hop_seconds
        return np.select([pauses < 0, pauses <= LONGEST_PAUSE_SECONDS], _CHANGE_COSTS[:2], _CHANGE_COSTS[2])


def anchored_frames(recipe: Recipe, blocks: Iterable[Audio]) -> tuple[float, Iterator[Frames]]:
    """The time at which the first frame starts, and the frames, laid out from the loudest early sample.

    So trimming the start changes only the first seconds' frames, and seldom the voices that are found.
    """
    rest, opening, length = iter(blocks), [], 0
    while length < _ANCHOR_SECONDS * RATE and (block := next(rest, None)) is not None:
        opening.append(block)
        length += len(block)
    audio = np.concatenate([np.empty(0, np.float32), *opening])
    loudest = int(np.abs(audio[: _ANCHOR_SECONDS * RATE]).argmax()) if length else 0
    anchor, spare = divmod(loudest, recipe.framing.start_of(1))
    return spare / RATE, recipe.frames_of(chain([audio[spare:]], rest), anchor)


def chunks(stream: Iterable[Frames]) -> Iterator[Frames]:
    """Consecutive runs of frames, regrouped into a few minutes at a time and parted in a pause."""
    waiting: list[Frames] = []
    seconds = 0.0
    for part in stream:
        waiting.append(part)
        seconds += part.seconds
        while seconds > 1.25 * _CHUNK_SECONDS:
            frames, length = Frames.join(waiting), round(_CHUNK_SECONDS / part.hop_seconds)
            waiting.clear()
            quiet = np.convolve(frames.speech[length - length // 8 : length], np.ones(length // 500), "valid")
            cut = length - length // 8 + length // 1000 + int(quiet.argmin())
            yield frames[:cut]
            waiting.append(frames[np.arange(cut, len(frames))])  # a copy, which lets the rest go
            seconds = waiting[0].seconds
    if waiting:
        yield Frames.join(waiting)


def windows_in(frames: Frames) -> Windows:
    length, hop, pause = (
        seconds / frames.hop_seconds for seconds in (_WINDOW_SECONDS, _HOP_SECONDS, _PAUSE_SECONDS)
    )
    spans: list[tuple[int, int]] = []
    for run in _runs(frames, pause):
        start, end = int(run[0]), int(run[-1]) + 1
        count = max(1, round((end - start - length) / hop) + 1)
        edges = np.linspace(start, end, count + 2).round().astype(int).tolist()
        spans += zip(edges, edges[2:], strict=False)
    own_rows = np.array(spans, np.intp).reshape(-1, 2)
    starts, ends = own_rows.T.copy()
    for index in np.flatnonzero(starts[1:] < ends[:-1]):
        levels = np.convolve(
            frames.level_db[starts[index + 1] : ends[index]], np.ones(_QUIET_FRAMES), "valid"
        )
        own_rows[index, 1] = own_rows[index + 1, 0] = starts[index + 1] + levels.argmin() + _QUIET_FRAMES // 2
    totals = np.append([0], frames.speech.cumsum()) * frames.hop_seconds
    weights = np.minimum((totals[ends] - totals[starts]) / _FULL_SECONDS, 1)
    return Windows(starts, ends, weights, own_rows, frames.hop_seconds)


def _runs(frames: Frames, pause: float) -> list[NDArray[np.intp]]:
    """The frames of each run of speech, but for noisy ones that are far under the talk, or lone."""
    spoken = np.flatnonzero(frames.speech)
    runs = np.split(spoken, 1 + np.flatnonzero(np.diff(spoken) > pause))
    runs = [run for run in runs if frames.speech[run].sum() * frames.hop_seconds >= _FAINTEST_RUN_SECONDS]
    peaks = [np.quantile([frames.level_db[run], frames.snr_db[run]], 0.8, axis=1) for run in runs]
    faint_db = max((level_db for level_db, _ in peaks), default=0) - _MURMUR_UNDER_DB
    reach = round(_AROUND_SECONDS / frames.hop_seconds)
    around = [frames.speech[max(run[0] - reach, 0) : run[-1] + reach].sum() for run in runs]
    return [
        run
        for run, (level_db, snr_db), speech in zip(runs, peaks, around, strict=True)
        if (level_db > faint_db or snr_db > _MURMUR_SNR_DB)
        and (speech * frames.hop_seconds > _LONE_SECONDS or snr_db > _LONE_SNR_DB)
    ]


def embedded(recipe: Recipe, frames: Frames, windows: Windows, weighting: Weighting | None) -> Array:
    """A unit vector (N, D) for each window. To spare slow encoders, a `bridged` one gets its neighbours'."""
    weights = (weighting or recipe.default_weighting)(frames.band_snr_db)
    spans = np.column_stack([windows.starts, windows.ends])
    vectors = _in_batches(recipe.quick or recipe, frames, weights, spans)
    if not recipe.quick:
        return vectors
    heard = ~windows.bridged
    slow, latest = _in_batches(recipe.slow, frames, weights, spans[heard]), heard.cumsum() - 1
    return unit(np.hstack([vectors, _SLOW_WEIGHT**0.5 * unit(slow[latest] + slow[latest + ~heard])]))


def _in_batches(recipe: Recipe, frames: Frames, weights: Array, spans: NDArray[np.intp]) -> Array:
    """Windows of like length go together, padded at no weight."""
    parts, order = [], np.argsort(spans[:, 1] - spans[:, 0])
    for batch in np.array_split(order, 1 + len(order) // _WINDOWS_AT_ONCE):
        starts, ends = np.hsplit(spans[batch], 2)
        rows = starts + np.arange(np.max(ends - starts))
        own, rows = rows < ends, np.minimum(rows, ends - 1)
        parts.append(recipe.window_embeddings(frames[rows], weights[rows] * own[..., None]))
    return np.concatenate(parts)[np.argsort(order)]


def power_by_channel(blocks: Iterable[Array]) -> Array | None:
    """From blocks (channels, samples), each channel's power (steps, channels). None if there is only one."""
    length, parts, rest = RATE // _POWER_STEPS_A_SECOND, [], None
    for block in blocks:
        if len(block) == 1:
            return None
        block = block if rest is None else np.hstack([rest, block])
        whole, rest = np.hsplit(block, [block.shape[1] // length * length])
        parts.append(np.square(whole).reshape(len(block), -1, length).mean(axis=2).T)
    return np.concatenate(parts) if parts else None


def channel_shares(power: Array, times: Array) -> Array:
    """(N, channels) each channel's share of the power between `times` (N, 2)."""
    steps = (times * _POWER_STEPS_A_SECOND).astype(int)
    sums = np.array([power[first : last + 1].sum(axis=0) for first, last in steps]) + 1e-20
    return sums / sums.sum(axis=1, keepdims=True)
