"""Noticing that several people speak in a recording that is judged as a whole. One name is for one voice."""

from collections.abc import Iterable
from dataclasses import replace

from spkid_gui.recipes.frames import Frames
from spkid_gui.recognition.decision import Decision, Verdict
from spkid_gui.recognition.diarisation import Diariser
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.turns import Stranger, Talker, talk_times

SHARE = 0.16
"""Of the speech, from which other voices count. Under a fifth, since the edges of turns are not exact."""

_SHORTEST_SECONDS = 4.0  # of speech, under which two voices cannot be told from one
_SECOND_VOICE_SECONDS = 1.5
_RELUCTANCE = 1.7  # one person on two days differs a little too
_NAMES_SHOWN = 4


def voices_heard(
    recognizer: Recognizer, chunks: Iterable[Frames], share: float = SHARE, reluctance: float = _RELUCTANCE
) -> tuple[Talker, ...]:
    """Who speaks, the most talkative first, if others than the first hold `share` of it. Else nobody."""
    diariser = Diariser(recognizer.quick, one_occasion=False)
    for frames in chunks:
        if frames.speech_seconds >= _SHORTEST_SECONDS:
            diariser.add(frames)
    times = talk_times(diariser.turns(reluctance=reluctance))
    heard = sorted((one for one in times if times[one] >= _SECOND_VOICE_SECONDS), key=lambda one: -times[one])
    return (
        tuple(heard) if sum(times[one] for one in heard[1:]) >= max(share * sum(times.values()), 1e-9) else ()
    )


def with_voices(decision: Decision, heard: tuple[Talker, ...]) -> Decision:
    """`decision`, with no name if several voices were `heard`. In a closed set the best candidate stays."""
    if not heard:
        return decision
    names, strangers = (
        [one for one in heard if isinstance(one, str)],
        sum(isinstance(one, Stranger) for one in heard),
    )
    if len(names) > _NAMES_SHOWN:
        names[_NAMES_SHOWN - 1 :] = [f"{len(names) - _NAMES_SHOWN + 1} others"]
    if strangers:
        names.append("an unknown voice" if strangers == 1 else f"{strangers} unknown voices")
    who = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    reason = f"Several people speak: {who}. `spkid timeline` or the Conversation page shows who spoke when."
    decision = replace(decision, reason=reason, heard=tuple(map(str, heard)))
    return decision if decision.closed_set else replace(decision, verdict=Verdict.UNKNOWN, speaker=None)
