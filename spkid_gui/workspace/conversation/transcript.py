"""Words that another program has transcribed, and which turn each of them belongs to."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spkid_gui.recognition.turns import Stranger, Turn, between

_REACH_SECONDS = 1.0  # words that lie further from any turn are nobody's


class Cue(NamedTuple):
    """A word if the transcript times its words, or else a whole subtitle."""

    start: float
    end: float
    text: str
    """With the space that goes before it, if its language has one."""
    line: int
    """The number of the subtitle that it is part of."""


class Transcript:
    def __init__(self, cues: Iterable[Cue] = ()) -> None:
        self.cues = sorted(cues, key=lambda cue: cue.start)
        self._longest = max((cue.end - cue.start for cue in self.cues), default=0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Transcript) and self.cues == other.cues

    def __bool__(self) -> bool:
        return bool(self.cues)

    def words_of(self, turns: Sequence[Turn], index: int) -> str:
        earliest, latest = turns[index].start - self._longest, turns[index].end
        first = bisect_left(self.cues, earliest - _REACH_SECONDS, key=lambda cue: cue.start)
        near = self.cues[first : bisect_right(self.cues, latest + _REACH_SECONDS, key=lambda cue: cue.start)]
        return _text(cue for cue in near if _owner(cue, turns) == index)

    def by_turn(self, turns: Sequence[Turn]) -> list[tuple[Turn, str]]:
        """Each turn with its words. Words that are nobody's get turns of an unknown talker."""
        owned: list[list[Cue]] = [[] for _ in turns]
        strays: list[tuple[Turn, list[Cue]]] = []
        for cue in self.cues:
            if (index := _owner(cue, turns)) is not None:
                owned[index].append(cue)
            elif strays and cue.start <= (last := strays[-1][0]).end + _REACH_SECONDS:
                strays[-1][1].append(cue)
                strays[-1] = Turn(last.start, max(last.end, cue.end), Stranger()), strays[-1][1]
            else:
                strays.append((Turn(cue.start, max(cue.end, cue.start + 0.01), Stranger()), [cue]))
        spoken = sorted([*zip(turns, owned, strict=True), *strays], key=lambda pair: pair[0].start)
        return [(turn, _text(cues)) for turn, cues in spoken]

    def by_line(self, turns: Sequence[Turn]) -> Iterator[tuple[Turn, str]]:
        """Each subtitle with its talker. One whose words are timed is split where the talker changes."""

        def place(cue: Cue) -> tuple[int, str | Stranger]:
            return cue.line, Stranger() if (index := _owner(cue, turns)) is None else turns[index].talker

        for (_, talker), run in groupby(self.cues, place):
            cues = list(run)
            yield Turn(cues[0].start, cues[-1].end, talker), _text(cues)


def _owner(cue: Cue, turns: Sequence[Turn]) -> int | None:
    """The turn that overlaps it most, or else the nearest within reach."""
    near = between(turns, cue.start - _REACH_SECONDS, cue.end + _REACH_SECONDS)
    overlaps = {index: min(cue.end, turns[index].end) - max(cue.start, turns[index].start) for index in near}
    return max(near, key=overlaps.__getitem__, default=None)


def _text(cues: Iterable[Cue]) -> str:
    return "".join(cue.text for cue in cues).strip()
