"""Following who is speaking, live.

Every step, the last moments of speech are scored against all the voices, and `_ChangeDetector` says where
the present voice took over. The decision then rests on all the speech since that point, so it comes
quickly after a change and grows surer while one person goes on. A settled answer is renewed
less often, which saves most of the cost of deciding.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.frames import Frames
from spkid_gui.recognition.decision import DEFAULT_CAUTION, Decision, Verdict, confidence_needed
from spkid_gui.recognition.recognizer import BEYOND_DOUBT, FAINTEST_SPEECH_SECONDS, Recognizer
from spkid_gui.recognition.turns import LONGEST_PAUSE_SECONDS, Stranger, Talker, Turn

STEP_SECONDS = 0.25

_GLANCE_STEPS = 3  # the window that looks for a change of voice
_MEMORY_STEPS = 16  # the most that a decision rests on
_CHANGE_COST = 0.8  # the log-odds that another voice must gain to take over
_SLIGHT_PAUSE_SECONDS = 0.15  # says nothing of where a voice began
_SCRAP_SECONDS = 0.6  # a shorter turn is not kept once another answer follows it
_NAMING_SECONDS = 0.4  # of speech, before a name is shown
_PATIENCE_SECONDS = 2.0  # of speech, before a voice is called unknown
_PROMISING = 0.25  # the best candidate's probability
_LINGERING_STEPS = 4  # for which the last answer stays on show, while the next is not ready
_LONGEST_WAIT_STEPS = 12
_HOLDING_EASE = 0.25  # a name on show stays at this much less caution
_SURE = 0.9  # the confidence at which a name is settled
_RESTING_STEPS = 3  # between two decisions, while the answer is settled
_SLOW_PACE = 4  # steps of speech that slow encoders may hear for each step of time
_LISTENING = "Still listening."


@dataclass(frozen=True)
class Update:
    """What to show at `time`. `turns` replaces the turns from index `first_turn` on."""

    time: float
    decision: Decision
    first_turn: int
    turns: tuple[Turn, ...]


@dataclass(frozen=True)
class _Step:
    """A step that held speech, from `start` to `end`."""

    frames: Frames
    start: float
    end: float
    pause_before: float


class _ChangeDetector:
    """Viterbi's recursion over the speakers and a stranger, which remembers only each one's last change."""

    def __init__(self, voices: int) -> None:
        self._behind = np.zeros(voices + 1)  # in log-odds, behind the leader
        self._steps = np.zeros(voices + 1, int)

    def advance(self, probabilities: Array) -> int:
        """Take one glance's evidence. Returns for how many steps the leader has been speaking."""
        self._steps[self._behind < -_CHANGE_COST] = 0
        self._steps += 1
        evidence = np.log(probabilities + 1e-30) / _GLANCE_STEPS  # each step is in that many glances
        self._behind = np.maximum(self._behind, -_CHANGE_COST) + evidence
        self._behind -= self._behind.max()
        return int(self._steps[self.leader])

    @property
    def leader(self) -> int:
        """A speaker's column or, after them, the stranger's."""
        return int(self._behind.argmax())


class LiveTracker:
    """Frames in, a steady decision and the turns out. The result is the same however frames are cut."""

    def __init__(self, recognizer: Recognizer) -> None:
        self.turns: list[Turn] = []
        self._recognizer = recognizer
        self._waiting = recognizer.recipe.no_frames
        self._time = 0.0
        self._steps: deque[_Step] = deque(maxlen=_MEMORY_STEPS)
        self._begin_afresh()

    def use(self, recognizer: Recognizer) -> None:
        """Go on with other voices, or with another recipe, whose frames must follow from now on."""
        earlier, self._recognizer = self._recognizer, recognizer
        if recognizer.recipe.key != earlier.recipe.key:
            self.resume_at(self._time + self._waiting.seconds)
        elif (recognizer.speakers, recognizer.closed_set) != (earlier.speakers, earlier.closed_set):
            self._begin_afresh()

    def resume_at(self, time: float) -> None:
        """The next frames start at `time`, and do not continue the last: audio was lost or left out."""
        self._time, self._waiting = time, self._recognizer.recipe.no_frames
        self._begin_afresh()

    def push(
        self, frames: Frames, weighting: Weighting | None = None, caution: float = DEFAULT_CAUTION
    ) -> list[Update]:
        """One update for each step that `frames` completes."""
        self._waiting = Frames.join([self._waiting, frames])
        length = self._recognizer.recipe.framing.count(STEP_SECONDS)
        updates = []
        while len(self._waiting) >= length:
            # A copy, since the layout of a view, and so the rounding of sums, depends on how frames were cut.
            step, self._waiting = self._waiting[np.arange(length)], self._waiting[length:]
            updates.append(self._advance(step, weighting, caution))
        return updates

    def _begin_afresh(self) -> None:
        self._steps.clear()
        self._changes = _ChangeDetector(len(self._recognizer.speakers))
        self._shown = self._recognizer.decide(self._recognizer.recipe.no_frames)
        self._put_off = 0  # steps for which another answer has been kept off show
        self._rested = 0  # steps since the last decision
        self._settings: tuple[Weighting | None, float] | None = None  # of that decision
        self._decided_on = 0  # and its number of steps
        self._in_turn = False

    def _advance(self, frames: Frames, weighting: Weighting | None, caution: float) -> Update:
        start, self._time = self._time, self._time + frames.seconds
        first_turn = len(self.turns)
        if frames.speech_seconds >= FAINTEST_SPEECH_SECONDS:
            spoken = (np.flatnonzero(frames.speech >= frames.speech.max() / 2) * frames.hop_seconds).tolist()
            start, end = start + spoken[0], start + spoken[-1] + frames.hop_seconds
            self._steps.append(_Step(frames, start, end, start - self._steps[-1].end if self._steps else 0))
            first_turn = self._follow(weighting, caution)
        elif self._steps and self._time - self._steps[-1].end > LONGEST_PAUSE_SECONDS:
            self._begin_afresh()
        return Update(self._time, self._shown, first_turn, tuple(self.turns[first_turn:]))

    def _follow(self, weighting: Weighting | None, caution: float) -> int:
        """Decide on the present voice. Returns the index of the first turn that changed."""
        steps, first = list(self._steps), 0
        if self._recognizer.speakers:
            glance = Frames.join([step.frames for step in steps[-_GLANCE_STEPS:]])
            log_odds = self._recognizer.log_odds(glance, weighting, BEYOND_DOUBT)
            led_for = self._changes.advance(self._recognizer.probabilities(log_odds))
            first = _first_of_voice(steps, led_for)
        if self._is_settled(steps[first:], (weighting, caution)):
            self._rested += 1
        else:
            voice = Frames.join([step.frames for step in steps[first:]])
            decision = self._recognizer.decide(voice, weighting, caution)
            self._show(_held(decision, self._shown, caution))
            self._rested, self._settings, self._decided_on = 0, (weighting, caution), len(steps) - first
        if self._shown.verdict is Verdict.TOO_SHORT:
            return len(self.turns)
        return self._record(steps[first if self._in_turn else 0], steps[-1])

    def _is_settled(self, voice: Sequence[_Step], settings: tuple[Weighting | None, float]) -> bool:
        """Whether the answer on show can stand for another step: the same voice goes on, and it is sure.

        With slow encoders any answer stands a little, and the longer the more speech it rests on.
        """
        shown = self._shown
        if self._rested >= _RESTING_STEPS or settings != self._settings:
            return False
        if self._recognizer.recipe.quick and len(voice) >= self._decided_on > _SLOW_PACE * (self._rested + 1):
            return True
        if self._put_off:
            return False
        leader = (*self._recognizer.speakers, None)[self._changes.leader]
        sure = shown.confidence >= _SURE if shown.speaker else shown.confidence < _PROMISING
        answered = shown.verdict in (Verdict.KNOWN, Verdict.UNKNOWN)
        return answered and sure and leader == shown.speaker and len(voice) > _GLANCE_STEPS

    def _show(self, decision: Decision) -> None:
        """Put `decision` on show, unless it would change the answer on too little speech."""
        shown = self._shown
        same = (decision.verdict, decision.speaker) == (shown.verdict, shown.speaker)
        ready = decision.speech_seconds >= _seconds_needed(decision) or self._put_off >= _LONGEST_WAIT_STEPS
        if same or ready:
            self._shown, self._put_off = decision, 0
            return
        self._put_off += 1
        if self._put_off > _LINGERING_STEPS or shown.verdict not in (Verdict.KNOWN, Verdict.UNKNOWN):
            self._shown = replace(decision, verdict=Verdict.TOO_SHORT, speaker=None, reason=_LISTENING)

    def _record(self, first: _Step, last: _Step) -> int:
        """Give these steps to the talker on show. Returns the index of the first turn that changed."""
        turns, shown, start = self.turns, self._shown, first.start
        talker: Talker = shown.speaker or Stranger()
        if self._in_turn:  # a turn that would be left as a scrap was a first guess at this one
            while turns and turns[-1].talker != talker and turns[-1].start > start - _SCRAP_SECONDS:
                start = min(start, turns.pop().start)
        if turns and turns[-1].talker == talker and start - turns[-1].end <= LONGEST_PAUSE_SECONDS:
            start = turns.pop().start
        changed = len(turns)
        if turns and turns[-1].end > start:
            changed -= 1
            turns[-1] = replace(turns[-1], end=start - first.pause_before if start == first.start else start)
        turns.append(Turn(start, last.end, talker, shown.confidence if shown.speaker else None))
        self._in_turn = True
        return changed


def _first_of_voice(steps: Sequence[_Step], led_for: int) -> int:
    """The step at which the leader began: about when its lead did, and at a pause if one is near."""
    guess = len(steps) - led_for - _GLANCE_STEPS // 2  # a glance speaks for its middle
    if guess <= 0:
        return 0
    near = [index for index in (guess, guess + 1, guess - 1, guess + 2) if index < len(steps)]
    return max(near, key=lambda index: max(steps[index].pause_before, _SLIGHT_PAUSE_SECONDS))


def _seconds_needed(decision: Decision) -> float:
    """How much speech it takes to show this answer. A name that may yet come is worth a longer wait."""
    if decision.speaker:
        return _NAMING_SECONDS
    return _PATIENCE_SECONDS * (2 if decision.confidence >= _PROMISING else 1)


def _held(decision: Decision, shown: Decision, caution: float) -> Decision:
    """`decision`, with the name on show if that speaker still leads and has not slipped far."""
    if (
        decision.verdict is Verdict.UNKNOWN
        and [best.speaker for best in decision.candidates[:1]] == [shown.speaker]
        and decision.confidence >= confidence_needed(caution - _HOLDING_EASE)
    ):
        return replace(decision, verdict=Verdict.KNOWN, speaker=shown.speaker, reason=None)
    return decision
