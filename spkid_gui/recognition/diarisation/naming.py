"""Giving each segment a talker.

A segment's own evidence is a likelihood ratio. The rest of the recording adds who speaks in the
segment's cluster, who is heard in the other clusters, and who speaks just before and after it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array
from spkid_gui.methods.gmm import softmax
from spkid_gui.recognition.calibration import probabilities
from spkid_gui.recognition.decision import confidence_needed
from spkid_gui.recognition.diarisation.clustering import Clusters
from spkid_gui.recognition.turns import LONGEST_PAUSE_SECONDS, Stranger, Turn, joined

_CONTENDERS = 5  # speakers whose log-odds a segment keeps
_STRAY_ODDS = 0.05  # that a segment is in the wrong cluster
_TOLERANCE = 2.0  # in log-odds
_POOLING = 0.2  # a cluster's mean log-odds grow with this power of its size
_SURELY_HEARD = 0.9  # the probability at which a speaker counts as present
_HEARD_SECONDS = 1.5  # of speech, likewise
_SECOND_VOICE = 0.4  # scales the prior of a speaker who already has a cluster

_ONE_VOICE_LIKENESS = 0.4  # for segments to share their evidence
_ONE_STRANGER_LIKENESS = 0.25
_GOING_ON_LIKENESS = 0.6  # at which a cut is as likely within a turn as between two
_GOING_ON_SLOPE = 4.0  # log-odds for each unit of likeness and second of speech
_SUREST_GOING_ON = 0.98
_SCRAP_GOING_ON = 0.1  # for a stranger's scrap to take a neighbour's number

_EASE = 0.3  # less caution than for a clip: here a wrong "unknown" costs as much as a wrong name
_TOLD_APART_SECONDS = 4.0  # before a stranger gets a number
_MARGIN_SECONDS = 0.1  # the faint edges of speech, which the detector misses


@dataclass(frozen=True, slots=True)
class Evidence:
    """The little that is kept of a segment: its best speakers and, last, a stranger."""

    start: float
    end: float
    speech_seconds: float
    columns: NDArray[np.intp]
    log_odds: Array

    @classmethod
    def of(cls, start: float, end: float, speech_seconds: float, log_odds: Array) -> Self:
        best = np.argsort(-log_odds)[:_CONTENDERS]
        return cls(start, end, speech_seconds, np.append(best, len(log_odds)), np.append(log_odds[best], 0))


def named_turns(
    segments: Sequence[Evidence], clusters: Clusters, speakers: Sequence[str], caution: float
) -> list[Turn]:
    """`segments` are those that were added to `clusters`, in the same order."""
    if not segments:
        return []
    clusters.merge_down_to(_ONE_VOICE_LIKENESS)
    going_on = _going_on(segments, np.array(clusters.neighbour_likeness))
    turns = [Turn(segment.start, segment.end, Stranger()) for segment in segments]
    if speakers:
        for index, chances in enumerate(_chances(segments, clusters.groups, going_on, len(speakers))):
            best = chances[:-1].argmax()
            if chances[best] >= confidence_needed(caution - _EASE):
                name = speakers[segments[index].columns[best]]
                turns[index] = replace(turns[index], talker=name, confidence=float(chances[best]))
    return _widened(joined(_with_strangers_numbered(turns, clusters, going_on)))


def _going_on(segments: Sequence[Evidence], likeness: Array) -> Array:
    """For each cut, the chance by sound alone that it falls within a turn."""
    starts, ends, seconds = np.transpose([(one.start, one.end, one.speech_seconds) for one in segments])
    log_odds = _GOING_ON_SLOPE * np.sqrt(seconds[:-1] * seconds[1:]) * (likeness - _GOING_ON_LIKENESS)
    chances = np.minimum(0.5 + 0.5 * np.tanh(log_odds / 2), _SUREST_GOING_ON)
    return np.where(starts[1:] - ends[:-1] > LONGEST_PAUSE_SECONDS, 0, chances)


def _chances(segments: Sequence[Evidence], groups: list[list[int]], going_on: Array, voices: int) -> Array:
    """(N, K) the probability of each of each segment's `columns`."""
    columns = np.array([segment.columns for segment in segments])
    log_odds = np.array([segment.log_odds for segment in segments])
    seconds = np.array([[segment.speech_seconds] for segment in segments])
    plain = probabilities(np.zeros(voices))

    alone = softmax(log_odds + np.log(plain[columns]))[0]
    pooled = np.array([_pooled(columns[group], log_odds[group], seconds[group], voices) for group in groups])
    totals = np.array([seconds[group].sum() for group in groups])
    # A segment goes with its cluster, but for talkers whom its own evidence puts far behind the best.
    tolerated = np.exp(np.minimum(log_odds - log_odds.max(axis=1, keepdims=True) + _TOLERANCE, 0))
    chances = np.empty_like(alone)
    for group, evidence, prior in zip(groups, pooled, _priors(pooled, totals, plain), strict=True):
        together = softmax(evidence + np.log(prior))[0][columns[group]]
        chances[group] = together * tolerated[group] + _STRAY_ODDS * alone[group]
    chances /= chances.sum(axis=1, keepdims=True)

    leaning, same = chances.copy(), going_on[:, None]
    for rows, neighbours in (np.s_[:-1], np.s_[1:]), (np.s_[1:], np.s_[:-1]):
        matches = columns[rows, :, None] == columns[neighbours, None, :]
        theirs = np.sum(matches * chances[neighbours, None, :], axis=2)
        leaning[rows] *= 1 - same + same * theirs / plain[columns[rows]]
    return leaning / leaning.sum(axis=1, keepdims=True)


def _pooled(columns: NDArray[np.intp], log_odds: Array, seconds: Array, voices: int) -> Array:
    """A cluster's log-odds (voices + 1,). Far under the sum: its segments share a day and a room."""
    floors = log_odds[:, :-1].min(axis=1, keepdims=True)  # the most that a speaker who was not kept can have
    above = np.bincount(columns.ravel(), ((log_odds - floors) * seconds).ravel(), voices + 1)
    return (above + np.sum(floors * seconds)) / seconds.sum() * len(seconds) ** _POOLING


def _priors(pooled: Array, seconds: Array, plain: Array) -> Array:
    """Each cluster's prior weights (C, voices + 1), given who is heard in the other clusters.

    A speaker who is heard elsewhere is less likely to be this voice too. One who is not is the more
    likely, the more of the other speakers are present.
    """
    voices = len(plain) - 1
    heard = (softmax(pooled + np.log(plain))[0][:, :-1] >= _SURELY_HEARD) & (seconds >= _HEARD_SECONDS)[
        :, None
    ]
    elsewhere = heard.sum(axis=0) > heard
    present = elsewhere.sum(axis=1, keepdims=True)
    attending = np.maximum(plain[0], plain[-1] * present / np.maximum(voices - present, 1))
    speakers = np.where(elsewhere, _SECOND_VOICE * plain[0], attending)
    return np.hstack([speakers, np.full((len(pooled), 1), plain[-1])])


def _with_strangers_numbered(turns: Sequence[Turn], clusters: Clusters, going_on: Array) -> list[Turn]:
    """Numbers, in order of appearance, for the strangers who spoke enough to be told apart."""

    def unnamed(group: list[int]) -> list[int]:
        return [index for index in group if turns[index].speaker is None]

    def mostly_unnamed() -> list[list[int]]:
        return [group for group in clusters.groups if 2 * len(unnamed(group)) > len(group)]

    clusters.merge_down_to(_ONE_STRANGER_LIKENESS, mostly_unnamed())
    groups = sorted(map(unnamed, mostly_unnamed()), key=min)
    enough = [group for group in groups if sum(turns[i].seconds for i in group) >= _TOLD_APART_SECONDS]
    numbers = {index: number for number, group in enumerate(enough, 1) for index in group}
    # A scrap is too short to cluster well, but may well continue a neighbour.
    for cut in np.flatnonzero(going_on > _SCRAP_GOING_ON).tolist():
        for scrap, neighbour in (cut, cut + 1), (cut + 1, cut):
            if turns[scrap].speaker is None and neighbour in numbers:
                numbers.setdefault(scrap, numbers[neighbour])
    return [
        replace(turn, talker=Stranger(numbers[index])) if index in numbers else turn
        for index, turn in enumerate(turns)
    ]


def _widened(turns: Sequence[Turn]) -> list[Turn]:
    """Each turn with a margin into the pauses between it and its neighbours, up to half of each."""
    wide = list(turns)
    for index, (one, following) in enumerate(pairwise(turns)):
        middle = (one.end + following.start) / 2
        wide[index] = replace(wide[index], end=min(one.end + _MARGIN_SECONDS, middle))
        wide[index + 1] = replace(following, start=max(following.start - _MARGIN_SECONDS, middle))
    return wide
