"""Who spoke when: the answer of both the live tracker and the diarisation of a recording."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

LONGEST_PAUSE_SECONDS = 1.0
"""A longer pause ends a turn."""


@dataclass(frozen=True, slots=True)
class Stranger:
    """Somebody not enrolled. Numbers start at 1, and 0 is any stranger who was not told apart."""

    number: int = 0

    def __str__(self) -> str:
        return f"unknown-{self.number}" if self.number else "unknown"


Talker: TypeAlias = str | Stranger
"""A speaker's name, or a stranger."""


@dataclass(frozen=True, slots=True)
class Turn:
    """One person's stretch of speech, in seconds. Turns come in order and never overlap."""

    start: float
    end: float
    talker: Talker
    confidence: float | None = None  # the probability that the name is right, if the engine gave one
    checked: bool = False  # the user has said whose it is

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def speaker(self) -> str | None:
        """The name, or None for a stranger."""
        return self.talker if isinstance(self.talker, str) else None


def between(turns: Sequence[Turn], start: float, end: float) -> range:
    """The indices of the turns that reach into that stretch."""
    first = bisect_right(turns, start, key=lambda turn: turn.end)
    return range(first, bisect_left(turns, end, key=lambda turn: turn.start))


def talk_times(turns: Iterable[Turn]) -> dict[Talker, float]:
    """Each talker's seconds, in the order in which they first spoke."""
    totals: dict[Talker, float] = defaultdict(float)
    for turn in turns:
        totals[turn.talker] += turn.seconds
    return dict(totals)


def joined(turns: Iterable[Turn]) -> list[Turn]:
    """Neighbours with one talker as one turn, unless a long pause parts them."""
    whole: list[Turn] = []
    for turn in turns:
        if whole and whole[-1].talker == turn.talker and turn.start - whole[-1].end <= LONGEST_PAUSE_SECONDS:
            last, confidence = whole.pop(), None
            if last.confidence and turn.confidence:
                share = turn.seconds / (last.seconds + turn.seconds)
                confidence = last.confidence + share * (turn.confidence - last.confidence)
            turn = Turn(last.start, turn.end, turn.talker, confidence)
        whole.append(turn)
    return whole
