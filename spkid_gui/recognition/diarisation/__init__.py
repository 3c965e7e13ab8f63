"""Who spoke when in a recording, in one pass over it and in memory that hardly grows.

`segmentation` covers the speech of a few minutes with windows, and `clustering` groups their embeddings.
`linking` joins those clusters into the voices of the whole recording, and `naming` says who they are.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from spkid_gui.dsp.units import Array, Audio
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.frames import Frames
from spkid_gui.recognition.decision import DEFAULT_CAUTION
from spkid_gui.recognition.diarisation.clustering import Labels, cluster, harshness_of
from spkid_gui.recognition.diarisation.linking import Voices
from spkid_gui.recognition.diarisation.naming import talkers
from spkid_gui.recognition.diarisation.segmentation import (
    Windows,
    anchored_frames,
    channel_shares,
    chunks,
    embedded,
    windows_in,
)
from spkid_gui.recognition.recognizer import BEYOND_DOUBT, Recognizer
from spkid_gui.recognition.turns import Turn, joined

_CHANNEL_WEIGHT = 0.3  # of a window's place among the channels, beside its embedding
_LIKELY_ONE, _SURELY_ONE = -1.0, -3.0  # log-odds of two voices; where names can help, more is left to them
_NAMING_SECONDS = 24.0  # of each cluster in a chunk
_MARGIN_SECONDS = 0.08  # the faint edges of speech, which the detector misses


def diarise(
    recognizer: Recognizer,
    blocks: Iterable[Audio],
    weighting: Weighting | None = None,
    caution: float = DEFAULT_CAUTION,
    people: int | None = None,
    channel_power: Array | None = None,
) -> list[Turn]:
    """The turns in consecutive `blocks` of audio. The result is the same however they are cut.

    Told how many `people` speak, it finds that many, unless there is too little speech. `channel_power` is as
    `segmentation.power_by_channel` gives it, for a recording in which people may have a channel each.
    """
    start, stream = anchored_frames(recognizer.recipe, blocks)
    diariser = Diariser(recognizer, weighting, people, channel_power, start)
    for frames in chunks(stream):
        diariser.add(frames)
    return diariser.turns(caution)


class Diariser:
    """Takes a recording's frames a chunk at a time, and keeps only a few figures for each window."""

    def __init__(
        self,
        recognizer: Recognizer,
        weighting: Weighting | None = None,
        people: int | None = None,
        channel_power: Array | None = None,
        start: float = 0.0,
        one_occasion: bool = True,
    ) -> None:
        self._recognizer, self._weighting, self._people = recognizer, weighting, people
        self._channel_power = channel_power
        self._voices = Voices(len(recognizer.speakers), recognizer.recipe.splitting, one_occasion)
        self._spans: list[Array] = []  # (N, 2) the time that each window speaks for
        self._labels: list[Labels] = []  # (N,) its cluster, numbered as they were added
        self._chances: list[tuple[int, Array]] = []  # a chunk's first cluster, and (N, K) each window's odds
        self._time = start

    def add(self, frames: Frames) -> None:
        start, self._time = self._time, self._time + frames.seconds
        if not len(windows := windows_in(frames)):
            return
        recipe, first = self._recognizer.recipe, len(self._voices.labels)
        vectors, common = embedded(recipe, frames, windows, self._weighting), 0.0
        if self._channel_power is not None:
            shares, common = channel_shares(self._channel_power, start + windows.times), _CHANNEL_WEIGHT
            vectors = np.hstack([vectors, np.sqrt(common * shares)])
        bar = _SURELY_ONE if self._recognizer.speakers else _LIKELY_ONE
        harshness = harshness_of(recipe, frames)
        labels, chances, affinity = cluster(
            vectors @ vectors.T - common, windows, recipe.splitting, harshness, self._people or 1, bar
        )
        members = (labels == np.arange(labels.max() + 1)[:, None]) * windows.weights
        log_odds = [
            self._recognizer.log_odds(_sample(frames, windows, own), self._weighting, BEYOND_DOUBT)
            for own in members
        ]
        self._voices.add(
            affinity, members.astype(np.float32) @ vectors, common, np.array(log_odds), harshness
        )
        self._spans.append(start + windows.own_rows * frames.hop_seconds)
        self._labels.append(first + labels)
        self._chances.append((first, chances.astype(np.float16)))

    def turns(self, caution: float = DEFAULT_CAUTION, reluctance: float = 0.0) -> list[Turn]:
        """Ends the recording. Voices stay apart when the log-odds that they are two reach `reluctance`."""
        if not self._spans:
            return []
        voices = self._voices
        if self._people:
            voices.merge_into(self._people)
        else:
            voices.merge_below(reluctance)
        spans, labels = np.concatenate(self._spans), voices.labels[np.concatenate(self._labels)]
        order = np.argsort(np.unique(labels, return_index=True)[1])
        seconds = np.bincount(labels, spans[:, 1] - spans[:, 0]).astype(float)
        found = talkers(self._recognizer, voices.log_odds[order], seconds[order], caution, bool(self._people))
        by_label = dict(zip(order.tolist(), found, strict=True))
        turns = (
            Turn(start, end, by_label[label][0], by_label[label][1] * chance)
            for (start, end), label, chance in zip(
                spans.tolist(), labels.tolist(), self._own_chances(), strict=True
            )
        )
        return _widened(joined(turns), self._time)

    def _own_chances(self) -> Iterator[float]:
        """For each window, the probability that it belongs to the voice that it was given to."""
        for labels, (first, chances) in zip(self._labels, self._chances, strict=True):
            voices = self._voices.labels[first : first + chances.shape[1]]
            own = (chances.astype(float) * (voices == self._voices.labels[labels][:, None])).sum(axis=1)
            yield from own.clip(0.01, 1).tolist()


def _sample(frames: Frames, windows: Windows, own: Array) -> Frames:
    """A cluster's speech. If there is much, stretches from all through it."""
    rows = np.concatenate([np.arange(*span) for span in windows.own_rows[own > 0]])
    stretches = np.array_split(rows, 1 + int(len(rows) * frames.hop_seconds / 2))
    chosen = np.linspace(0, len(stretches) - 1, min(len(stretches), int(_NAMING_SECONDS / 2)))
    return frames[np.concatenate([stretches[round(index)] for index in chosen])]


def _widened(turns: list[Turn], seconds: float) -> list[Turn]:
    """Each turn with a margin into the pauses beside it, up to half of each."""
    middles = [0, *((one.end + following.start) / 2 for one, following in pairwise(turns)), seconds]
    return [
        replace(turn, start=max(turn.start - _MARGIN_SECONDS, low), end=min(turn.end + _MARGIN_SECONDS, high))
        for turn, (low, high) in zip(turns, pairwise(middles), strict=True)
    ]
