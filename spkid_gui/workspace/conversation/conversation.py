"""A recording's turns as they were found, and what the user has said about them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import Audio
from spkid_gui.errors import SpkidError
from spkid_gui.formats import clock
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.progress import Progress, part_of
from spkid_gui.recognition.diarisation import diarise
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.turns import Stranger, Turn
from spkid_gui.workspace.conversation.recording import Recording

TAKE_SECONDS = 60.0
"""The most that is learnt from a conversation at a time."""

_SLIVER_SECONDS = 0.3
_READING_SHARE = 0.2  # of the time that opening takes


@dataclass(frozen=True)
class Criteria:
    """All that the turns depend on, but for the recording."""

    candidates: Recognizer
    weighting: Weighting | None
    caution: float

    def find_turns(self, blocks: Iterable[Audio]) -> list[Turn]:
        return diarise(self.candidates, blocks, self.weighting, self.caution)


@dataclass(frozen=True, eq=False)
class Conversation:
    recording: Recording
    found: Sequence[Turn]
    corrections: tuple[Sequence[Turn], ...] = ()
    """The user's word on some stretches of time. It outlasts any later search for the turns."""
    criteria: Criteria | None = None
    """By which the turns were found."""

    @classmethod
    def label(cls, recording: Recording, criteria: Criteria, progress: Progress) -> "Conversation":
        return cls(recording, criteria.find_turns(recording.blocks(progress)), criteria=criteria)

    @classmethod
    def open(cls, file: AudioFile, criteria: Criteria, progress: Progress) -> "Conversation":
        """To be heard and corrected: with a working copy of the sound, and at least one turn."""
        recording = Recording(file, part_of(progress, 0, _READING_SHARE))
        conversation = cls.label(recording, criteria, part_of(progress, _READING_SHARE, 1))
        if not conversation.found:
            raise SpkidError(f"No voice was heard in {file.name}. Open a recording of people speaking.")
        return conversation

    @cached_property
    def turns(self) -> Sequence[Turn]:
        turns = self.found
        for correction in self.corrections:
            turns = overlaid(turns, correction)
        return turns

    def with_correction(self, correction: Sequence[Turn]) -> "Conversation":
        return replace(self, corrections=(*self.corrections, correction))

    def without_correction(self, correction: Sequence[Turn]) -> "Conversation":
        return replace(self, corrections=tuple(kept for kept in self.corrections if kept is not correction))

    def same_voice(self, turn: Turn) -> list[Turn]:
        """Every turn of this turn's talker; but a stranger who was not told apart has just the one."""
        if turn.talker == Stranger():
            return [turn]
        return [other for other in self.turns if other.talker == turn.talker]

    def title_of(self, turns: Sequence[Turn]) -> str:
        """What to call `turns` as a take, or in the Inspector."""
        which = f"at {clock(turns[0].start)}" if len(turns) == 1 else f"({len(turns)} turns)"
        return f"{self.recording.path.name} {which}"

    def take_of(self, turns: Iterable[Turn]) -> Audio:
        """Up to `TAKE_SECONDS` of `turns`, end to end. The longest go first, as the surest."""
        parts, room = [], TAKE_SECONDS
        for turn in sorted(turns, key=lambda turn: -turn.seconds):
            parts.append(self.recording.between(turn.start, turn.start + min(turn.seconds, room)))
            if (room := room - turn.seconds) <= 0:
                break
        return np.concatenate(parts)


def overlaid(turns: Sequence[Turn], covers: Sequence[Turn]) -> list[Turn]:
    """`turns`, with `covers` in place of whatever they cover. Slivers that would be left over go too."""
    parts = list(covers)
    for turn in turns:
        first = bisect_right(covers, turn.start, key=lambda cover: cover.end)
        cuts = covers[first : bisect_left(covers, turn.end, key=lambda cover: cover.start)]
        edges = [turn.start, *(edge for cut in cuts for edge in (cut.start, cut.end)), turn.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if not cuts or end - start >= _SLIVER_SECONDS:
                parts.append(replace(turn, start=start, end=end))
    return sorted(parts, key=lambda turn: turn.start)
