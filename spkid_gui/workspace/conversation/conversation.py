"""A recording's turns, and the edits that can be made to them. Each edit returns a new `Conversation`."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

from spkid_gui.recognition.turns import Stranger, Talker, Turn, between
from spkid_gui.storage.text import rttm_field
from spkid_gui.workspace.conversation.transcript import Transcript

Span: TypeAlias = tuple[float, float]

SHORTEST_TURN_SECONDS = 0.1
DOUBTFUL_BELOW = 0.9

_TOUCHING_SECONDS = 0.005


def is_doubtful(turn: Turn) -> bool:
    unsure = turn.confidence is not None and turn.confidence < DOUBTFUL_BELOW
    return not turn.checked and (unsure or turn.talker == Stranger())


@dataclass(frozen=True)
class Conversation:
    turns: tuple[Turn, ...] = ()
    transcript: Transcript = field(default_factory=Transcript)
    people: int | None = None
    """How many speak, if the user has said."""
    edited: tuple[Span, ...] = ()
    """The stretches whose turns the user has changed, which labelling again leaves alone. In order."""
    renamed: Mapping[Talker, Talker] = field(default_factory=dict)
    """Who the user has said that each talker really is."""
    named: tuple[Turn, ...] = ()
    """Where each person spoke when the user named them, so that they are known under any later labelling."""
    last_stranger: int = 0
    """The highest number given so far, so that none is given twice."""

    def next_doubtful(self, after: int) -> int | None:
        """It goes round to the start."""
        order = (index % len(self.turns) for index in range(after + 1, after + 1 + len(self.turns)))
        return next((index for index in order if is_doubtful(self.turns[index])), None)

    def new_stranger(self) -> Stranger:
        return Stranger(self.last_stranger + 1)

    def with_turns(self, turns: Iterable[Turn]) -> Self:
        ordered = tuple(sorted(turns, key=lambda turn: turn.start))
        numbers = (turn.talker.number for turn in ordered if isinstance(turn.talker, Stranger))
        return replace(self, turns=ordered, last_stranger=max([self.last_stranger, *numbers]))

    def taking(self, given: "Conversation", names: Sequence[str] = ()) -> "Conversation":
        """With the turns or the words that another program's file has. `names` undo RTTM's underscores."""
        if not given.turns:
            return replace(self, transcript=given.transcript)
        spelt: dict[Talker, str] = {rttm_field(name): name for name in names if rttm_field(name) not in names}
        turns = (replace(turn, talker=spelt.get(turn.talker, turn.talker)) for turn in given.turns)
        taken = Conversation(transcript=given.transcript or self.transcript).with_turns(turns)
        return replace(taken, named=_names_in(taken.turns))

    def give(self, indices: Iterable[int], talker: Talker | None = None) -> Self:
        """The user's word on whose these turns are. Without a `talker`, that each is right as it is."""
        turns = {index: self.turns[index] for index in indices}
        checked = [Turn(one.start, one.end, talker or one.talker, checked=True) for one in turns.values()]
        return self._replacing(turns, checked)

    def rename(self, talker: Talker, to: Talker) -> Self:
        """If somebody is called so already, the two are merged. No turn counts as checked by this."""
        if to == talker:
            return self
        turns = (replace(turn, talker=to) if turn.talker == talker else turn for turn in self.turns)
        renamed = {talker: to} | {was: to if now == talker else now for was, now in self.renamed.items()}
        own = [replace(turn, talker=to) for turn in self.turns if turn.talker == talker]
        earlier = (one for one in self.named if not between(own, one.start, one.end))
        named = [*(replace(one, talker=to) if one.talker == talker else one for one in earlier), *own]
        return replace(self.with_turns(turns), renamed=renamed, named=_names_in(named))

    def delete(self, indices: Iterable[int]) -> Self:
        return self._replacing(indices, [])

    def add(self, anchor: float, time: float, talker: Talker) -> Self:
        """A new turn from `anchor` towards `time`, as far as the pause around `anchor` reaches."""
        following = bisect_right(self.turns, anchor, key=lambda turn: turn.start)
        start, end = sorted((anchor, time))
        start = max(start, self.turns[following - 1].end if following else 0)
        end = min([end, *(turn.start for turn in self.turns[following : following + 1])])
        if end - start < SHORTEST_TURN_SECONDS:
            return self
        return self._replacing([], [Turn(start, end, talker, checked=True)])

    def split(self, time: float) -> Self:
        """The turn at `time`, unless a part would be too short."""
        for index in between(self.turns, time, time):
            turn = self.turns[index]
            if min(time - turn.start, turn.end - time) >= SHORTEST_TURN_SECONDS:
                return self._replacing([index], [replace(turn, end=time), replace(turn, start=time)])
        return self

    def join(self, first: int, last: int) -> Self:
        """These turns and all between them become one turn of the first's talker."""
        parts = self.turns[first : last + 1]
        same = all(turn.talker == parts[0].talker for turn in parts)
        confidences = [turn.confidence for turn in parts if same and turn.confidence is not None]
        checked = not same or all(turn.checked for turn in parts)
        whole = Turn(parts[0].start, parts[-1].end, parts[0].talker, min(confidences, default=None), checked)
        return self._replacing(range(first, last + 1), [whole])

    def move_edge(self, index: int, is_end: bool, time: float) -> Self:
        """A neighbour gives way, or follows if the two touch. Neither turn is ever squeezed out."""
        turn, other = self.turns[index], index + 1 if is_end else index - 1
        neighbour = self.turns[other] if 0 <= other < len(self.turns) else None
        left, right = (turn, neighbour) if is_end else (neighbour, turn)
        if right:
            time = min(time, max(right.start, right.end - SHORTEST_TURN_SECONDS))
        time = max(time, min(left.end, left.start + SHORTEST_TURN_SECONDS) if left else 0)
        touching = left and right and right.start - left.end < _TOUCHING_SECONDS
        moved = {}
        if left and (is_end or touching or time < left.end):
            moved[min(index, other)] = replace(left, end=time)
        if right and (not is_end or touching or time > right.start):
            moved[max(index, other)] = replace(right, start=time)
        return self._replacing(moved, list(moved.values()))

    def _replacing(self, indices: Iterable[int], new: Sequence[Turn]) -> Self:
        gone = set(indices)
        spans = [(turn.start, turn.end) for turn in (*(self.turns[index] for index in gone), *new)]
        rest = (turn for index, turn in enumerate(self.turns) if index not in gone)
        return replace(self.with_turns([*rest, *new]), edited=_union([*self.edited, *spans]))


def _names_in(turns: Iterable[Turn]) -> tuple[Turn, ...]:
    ordered = sorted(turns, key=lambda turn: turn.start)
    return tuple(Turn(turn.start, turn.end, turn.talker) for turn in ordered if turn.speaker)


def _union(spans: Iterable[Span]) -> tuple[Span, ...]:
    union: list[Span] = []
    for start, end in sorted(spans):
        if union and start <= union[-1][1]:
            start, end = union[-1][0], max(end, union.pop()[1])
        union.append((start, end))
    return tuple(union)
