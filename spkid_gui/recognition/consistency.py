"""Doubts about new takes: somebody else's voice, two voices, or a speaker who is already enrolled.

Every bar is set far out, since a warning that is often wrong soon goes unread.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

import numpy as np

from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.calibration import probabilities
from spkid_gui.recognition.diarisation.segmentation import chunks
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.second_voice import voices_heard

_BLOCK_SECONDS = 12
_REFERENCE_SECONDS = 20.0  # of speech, to compare a take with
_FEWEST_SECONDS = 2.0  # of speech, on each side of a comparison

_OTHER_VOICE_LOG_ODDS = -2.0
_RIVAL_HANDICAP = (
    8.0  # in log-odds: a full model beats one without augmentation, and the best of many gains by luck
)
_SECOND_VOICE_SHARE, _TWO_VOICES_LOG_ODDS = 0.1, 0.8  # lower than for a clip: a take is mostly of one day
_ENROLLED_CONFIDENCE = 0.995


class Doubt(StrEnum):
    OTHER_VOICE = "other voice"
    TWO_VOICES = "two voices"
    ALREADY_ENROLLED = "already enrolled"


@dataclass(frozen=True)
class TakeWarning:
    kind: Doubt
    message: str
    take: int | None = None  # its place among the added takes
    resembles: str | None = None  # another speaker, whose voice this seems to be


def check_takes(
    recognizer: Recognizer, speaker: str, added: Sequence[tuple[Audio, str]], earlier: Iterable[Audio] = ()
) -> list[TakeWarning]:
    """Warnings on labelled takes `added` to `speaker`, who is new if there are no `earlier` ones.

    Only as many earlier takes are read as are needed. The speaker's own voice, if the recognizer
    has it, plays no part.
    """
    recipe, warnings = recognizer.recipe, []
    rivals = recognizer.among(name for name in recognizer.speakers if name != speaker)
    sound: dict[int, Frames] = {}  # the speech of the takes that are not in doubt
    for index, (audio, label) in enumerate(added):
        mixed, speech = _has_two_voices(recipe, audio)
        if mixed:
            message = f"{label} seems to hold two voices. Listen to it, and delete it if it does."
            warnings.append(TakeWarning(Doubt.TWO_VOICES, message, index))
        else:
            sound[index] = speech
    known = _first_seconds(_spoken(frames) for audio in earlier for frames in _frames(recipe, audio))

    for index in _misfits(rivals, sound, known):
        other = _resembles(rivals, [sound.pop(index)])
        message = (
            f"{added[index][1]} sounds like {other or 'somebody else'}, and unlike {speaker}'s other takes. "
            f"Listen to it, and delete it if it is not {speaker}."
        )
        warnings.append(TakeWarning(Doubt.OTHER_VOICE, message, index, other))

    if not known and (other := _resembles(rivals, _first_seconds(sound.values()))):
        message = (
            f"{speaker} sounds like {other}, who is already enrolled. Could they be one person? "
            "People recorded in one room can sound alike, so merge them only if you know that they are."
        )
        warnings.append(TakeWarning(Doubt.ALREADY_ENROLLED, message, resembles=other))
    return warnings


def _spoken(frames: Frames) -> Frames:
    return frames[frames.speech > 0]


def _seconds(stretches: Iterable[Frames]) -> float:
    return sum(frames.speech_seconds for frames in stretches)


def _first_seconds(takes: Iterable[Frames]) -> list[Frames]:
    """The leading takes that make up enough speech to compare with."""
    enough = []
    for take in takes:
        enough.append(take)
        if _seconds(enough) >= _REFERENCE_SECONDS:
            break
    return enough


def _likeness(recipe: Recipe, one: Sequence[Frames], other: Sequence[Frames]) -> float | None:
    """The log-odds that two sets of stretches have one speaker, or None if either is too short to tell."""
    shorter, longer = sorted((one, other), key=_seconds)
    if _seconds(shorter) < _FEWEST_SECONDS:
        return None
    voice = recipe.voice_of(Frames.join(longer))
    return float(Recognizer(recipe, {"": voice}).log_odds(Frames.join(shorter))[0])


def _misfits(rivals: Recognizer, takes: Mapping[int, Frames], known: Sequence[Frames]) -> list[int]:
    """The takes that are unlike the rest. Of just two that differ, the first is taken to be right."""
    misfits: list[int] = []

    def fit(index: int) -> float:
        others = (take for other, take in takes.items() if other != index and other not in misfits)
        likeness = _likeness(rivals.recipe, [takes[index]], _first_seconds(chain(known, others)))
        if likeness is None:
            return 0.0
        # The other side of the odds is a stranger or, if one fits better, another enrolled speaker.
        return likeness - max(rivals.log_odds(takes[index]).max(initial=0) - _RIVAL_HANDICAP, 0)

    # A misfit makes the others fit less well too, so they are judged again without it.
    fits = {index: fit(index) for index in reversed(list(takes))}
    for index in sorted(fits, key=fits.__getitem__):
        if fits[index] < _OTHER_VOICE_LOG_ODDS and (not misfits or fit(index) < _OTHER_VOICE_LOG_ODDS):
            misfits.append(index)
    return sorted(misfits)


def _has_two_voices(recipe: Recipe, take: Audio) -> tuple[bool, Frames]:
    """Whether it has, all through it; and its first speech."""
    spoken: list[Frames] = [recipe.no_frames]

    def noted(frames: Frames) -> Frames:
        if _seconds(spoken) < _REFERENCE_SECONDS:
            spoken.append(_spoken(frames))
        return frames

    heard = voices_heard(
        Recognizer(recipe, {}),
        chunks(map(noted, _frames(recipe, take))),
        _SECOND_VOICE_SHARE,
        _TWO_VOICES_LOG_ODDS,
    )
    return bool(heard), Frames.join(spoken)


def _frames(recipe: Recipe, take: Audio) -> Iterator[Frames]:
    return recipe.frames_of(np.array_split(take, 1 + len(take) // (_BLOCK_SECONDS * RATE)))


def _resembles(rivals: Recognizer, takes: Sequence[Frames]) -> str | None:
    """The other speaker whose voice this surely is, if there is one."""
    if _seconds(takes) < _FEWEST_SECONDS or not rivals.speakers:
        return None
    chances = probabilities(rivals.log_odds(Frames.join(takes)))[:-1]
    return rivals.speakers[chances.argmax()] if chances.max() >= _ENROLLED_CONFIDENCE else None
