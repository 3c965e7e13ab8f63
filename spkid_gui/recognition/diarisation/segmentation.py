"""Cutting a stream of frames into segments that each hold one voice.

Each tenth of a second is described by its evidence for the likeliest enrolled voices and by its mean
features. The cuts go where the mean of that description shifts, and come cheaper in pauses. A cut too
many does little harm, since neighbours with one talker are joined again at the end.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.frames import Frames
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.turns import LONGEST_PAUSE_SECONDS

_STRETCH_SECONDS = 20.0  # cut at a time
_BLOCK_SECONDS = 0.1
_LONGEST_BLOCKS = 50
_DOUBT_BLOCKS = 10  # added to every length, so that one odd syllable gains little
_SPOKEN_SHARE = 0.2  # of a block's frames
_ANCHORS = 8
_CUT_COST = 14.0
_PAUSE_DISCOUNT = 7.0  # off the cost, in a full pause
_FULL_PAUSE_SECONDS = 0.3


@dataclass(frozen=True)
class Segment:
    start: float
    end: float
    frames: Frames


def segments(
    stream: Iterable[Frames], recognizer: Recognizer, weighting: Weighting | None
) -> Iterator[Segment]:
    """The segments of speech in consecutive runs of frames. Holds one stretch at a time."""
    framing = recognizer.recipe.framing
    length = framing.count(_STRETCH_SECONDS)
    waiting, passed = [recognizer.recipe.no_frames], 0

    def segment(frames: Frames, rows: range) -> Segment:
        start, end = ((passed + row) * framing.hop_seconds for row in (rows.start, rows.stop))
        return Segment(start, end, frames[rows.start : rows.stop])

    for part in stream:
        waiting.append(part)
        while sum(map(len, waiting)) >= length:
            frames = Frames.join(waiting)
            found = _cut(frames[:length], recognizer, weighting)
            # The last segment may go on, so it is cut again with what follows.
            done = found.pop().start if found and found[-1].start > length // 2 else length
            yield from (segment(frames, rows) for rows in found)
            waiting, passed = [frames[done:]], passed + done
    frames = Frames.join(waiting)
    yield from (segment(frames, rows) for rows in _cut(frames, recognizer, weighting))


def best_cuts(blocks: Array, weights: Array, costs: Array) -> list[int]:
    """Where to start segments, so that their means explain most of `blocks` (N, D) for the least cost.

    A segment gains |sum of its blocks|² / 2 over its weight, and pays the `costs` of its first block.
    """
    sums = np.vstack([np.zeros_like(blocks[:1]), blocks.cumsum(axis=0)])
    totals = np.concatenate([[0], weights.cumsum()])
    best, first = np.zeros(len(blocks) + 1), np.zeros(len(blocks) + 1, int)
    for end in range(1, len(blocks) + 1):
        starts = slice(max(0, end - _LONGEST_BLOCKS), end)
        shifts, sizes = sums[end] - sums[starts], totals[end] - totals[starts]
        gains = np.einsum("nd,nd->n", shifts, shifts) / (2 * (sizes + _DOUBT_BLOCKS))
        options = best[starts] + gains - costs[starts]
        best[end], first[end] = options.max(), starts.start + options.argmax()
    cuts = [len(blocks)]
    while cuts[-1]:
        cuts.append(int(first[cuts[-1]]))
    return cuts[:0:-1]


def _cut(frames: Frames, recognizer: Recognizer, weighting: Weighting | None) -> list[range]:
    """The rows of each segment, without the silence round it."""
    size = recognizer.recipe.framing.count(_BLOCK_SECONDS)
    edges = np.arange(0, len(frames), size)
    speech = np.add.reduceat(frames.speech, edges) / size
    spoken = np.flatnonzero(speech >= _SPOKEN_SHARE)
    if not len(spoken):
        return []
    pauses = (np.diff(spoken, prepend=spoken[0] - 1) - 1) * size * frames.hop_seconds

    features = recognizer.recipe.change_features(frames)
    features = (features - np.average(features, axis=0, weights=frames.speech)) * frames.speech[:, None]
    parts = [_standardised(np.add.reduceat(features, edges)[spoken], speech[spoken])]
    if recognizer.speakers:
        terms = recognizer.terms(frames, weighting, _anchors(frames, recognizer, weighting))
        parts.append(_standardised(np.add.reduceat(terms, edges)[spoken], speech[spoken]))
    costs = _CUT_COST - _PAUSE_DISCOUNT * np.minimum(pauses / _FULL_PAUSE_SECONDS, 1)
    cuts = best_cuts(np.hstack(parts), speech[spoken], costs)
    cuts = sorted({*cuts, *np.flatnonzero(pauses > LONGEST_PAUSE_SECONDS).tolist()})
    return [
        range(run[0] * size, min((run[-1] + 1) * size, len(frames)))
        for run in (blocks.tolist() for blocks in np.split(spoken, cuts[1:]))
    ]


def _anchors(frames: Frames, recognizer: Recognizer, weighting: Weighting | None) -> list[str]:
    """The enrolled voices that best fit these frames. Even absent ones help to tell the others apart."""
    if len(recognizer.speakers) <= _ANCHORS:
        return list(recognizer.speakers)
    return [recognizer.speakers[i] for i in np.argsort(-recognizer.scores(frames, weighting))[:_ANCHORS]]


def _standardised(blocks: Array, weights: Array) -> Array:
    """Sums over blocks (N, D), centred, and scaled to a variance of one for each unit of weight."""
    centred = blocks - np.outer(weights, blocks.sum(axis=0) / weights.sum())
    return centred / np.sqrt(np.sum(centred**2, axis=0) / weights.sum() + 1e-20)
