"""Finding a conversation's turns, and finding them again without losing what the user has said."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from spkid_gui.dsp.units import Array, Audio
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.diarisation import diarise
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.turns import Stranger, Talker, Turn, between, talk_times
from spkid_gui.workspace.conversation.conversation import Conversation, Span

MOST_PEOPLE = 20

_SLIVER_SECONDS = 0.3


@dataclass(frozen=True)
class Criteria:
    """The speakers and settings that the turns depend on."""

    candidates: Recognizer
    weighting: Weighting | None
    caution: float

    def find_turns(
        self, blocks: Iterable[Audio], people: int | None, channel_power: Array | None
    ) -> list[Turn]:
        return diarise(self.candidates, blocks, self.weighting, self.caution, people, channel_power)


def labelled(conversation: Conversation, found: Sequence[Turn]) -> Conversation:
    """With the turns just `found`, except where the user has edited. People keep their names and numbers."""
    talkers, edited = _same_people(conversation, found), conversation.edited
    kept = {conversation.turns[index] for span in edited for index in between(conversation.turns, *span)}
    fresh = (replace(part, talker=talkers[turn.talker]) for turn in found for part in _outside(turn, edited))
    return conversation.with_turns([*kept, *fresh])


def _same_people(conversation: Conversation, found: Sequence[Turn]) -> dict[Talker, Talker]:
    """What to call each talker who was found. A stranger is whoever had most of their time before."""
    times, before = talk_times(found), conversation.turns
    strangers = [talker for talker in times if isinstance(talker, Stranger) and talker.number]
    talkers: dict[Talker, Talker] = {Stranger(): Stranger()}
    talkers.update((one, conversation.renamed.get(one, one)) for one in times if isinstance(one, str))

    # Somebody whom the user merged from several voices may be found as that many again.
    room = Counter(conversation.renamed.values())
    room.update(one for one in talk_times(before) if isinstance(one, Stranger) and one.number)
    room |= Counter({turn.talker for turn in conversation.named})
    if conversation.people:
        room = Counter(set(room) - set(talkers.values()))
    for earlier in conversation.named, before:
        shared = _shared_seconds(found, earlier)
        for new, was in sorted(shared, key=shared.__getitem__, reverse=True):
            if new not in talkers and room[was] and 2 * shared[new, was] > times[new]:
                talkers[new] = was
                room[was] -= 1

    newcomers = sorted((one for one in strangers if one not in talkers), key=lambda one: one.number)
    return talkers | dict(zip(newcomers, map(Stranger, count(conversation.last_stranger + 1)), strict=False))


def _shared_seconds(found: Sequence[Turn], earlier: Sequence[Turn]) -> dict[tuple[Talker, Talker], float]:
    shared: dict[tuple[Talker, Talker], float] = defaultdict(float)
    for turn in found:
        for old in (earlier[index] for index in between(earlier, turn.start, turn.end)):
            shared[turn.talker, old.talker] += min(turn.end, old.end) - max(turn.start, old.start)
    return shared


def _outside(turn: Turn, spans: Sequence[Span]) -> Iterator[Turn]:
    first = bisect_right(spans, turn.start, key=lambda span: span[1])
    cuts = spans[first : bisect_left(spans, turn.end, key=lambda span: span[0])]
    edges = [turn.start, *chain(*cuts), turn.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if not cuts or end - start >= _SLIVER_SECONDS:
            yield replace(turn, start=start, end=end)
