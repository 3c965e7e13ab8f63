"""Doubts about new takes: somebody else's voice, two voices, or a speaker who is already enrolled.

Every bar is set far out, since a warning that is often wrong soon goes unread.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.calibration import probabilities
from spkid_gui.recognition.diarisation.segmentation import segments
from spkid_gui.recognition.recognizer import Recognizer

_HEARD_SECONDS = 60  # of each take
_REFERENCE_SECONDS = 20.0  # of speech, to compare a take with
_FEWEST_SECONDS = 2.0  # of speech, on each side of a comparison

_OTHER_VOICE_LOG_ODDS = -3.0
_RIVAL_HANDICAP = (
    8.0  # in log-odds: a full model beats one without augmentation, and the best of many gains by luck
)
_TWO_VOICES_LOG_ODDS = 0.0  # higher, since the parts of one take share a day and a microphone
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
    sound: dict[int, Frames] = {}  # the speech of the takes that are not in doubt
    for index, (audio, label) in enumerate(added):
        frames = recipe.analyse(audio[: _HEARD_SECONDS * RATE])
        if _has_two_voices(recipe, frames):
            message = f"{label} seems to hold two voices. Listen to it, and delete it if it does."
            warnings.append(TakeWarning(Doubt.TWO_VOICES, message, index))
        else:
            sound[index] = _spoken(frames)
    known = _first_seconds(_spoken(recipe.analyse(audio[: _HEARD_SECONDS * RATE])) for audio in earlier)

    for index in _misfits(recognizer, speaker, sound, known):
        other = _resembles(recognizer, speaker, [sound.pop(index)])
        message = (
            f"{added[index][1]} sounds like {other or 'somebody else'}, and unlike {speaker}'s other takes. "
            f"Listen to it, and delete it if it is not {speaker}."
        )
        warnings.append(TakeWarning(Doubt.OTHER_VOICE, message, index, other))

    if not known and (other := _resembles(recognizer, speaker, _first_seconds(sound.values()))):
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


def _misfits(
    recognizer: Recognizer, speaker: str, takes: Mapping[int, Frames], known: Sequence[Frames]
) -> list[int]:
    """The takes that are unlike the rest. Of just two that differ, the first is taken to be right."""
    misfits: list[int] = []

    def fit(index: int) -> float:
        others = (take for other, take in takes.items() if other != index and other not in misfits)
        likeness = _likeness(recognizer.recipe, [takes[index]], _first_seconds(chain(known, others)))
        if likeness is None:
            return 0.0
        # The other side of the odds is a stranger or, if one fits better, another enrolled speaker.
        rivals = list(_rivals(recognizer, speaker, [takes[index]]).values())
        return likeness - max(max(rivals, default=0) - _RIVAL_HANDICAP, 0)

    # A misfit makes the others fit less well too, so they are judged again without it.
    fits = {index: fit(index) for index in reversed(list(takes))}
    for index in sorted(fits, key=fits.__getitem__):
        if fits[index] < _OTHER_VOICE_LOG_ODDS and (not misfits or fit(index) < _OTHER_VOICE_LOG_ODDS):
            misfits.append(index)
    return sorted(misfits)


def _has_two_voices(recipe: Recipe, take: Frames) -> bool:
    """Parts the take's segments into the two sets that are least alike, and compares those."""
    if take.speech_seconds < 2 * _FEWEST_SECONDS:
        return False
    parts = [segment.frames for segment in segments([take], Recognizer(recipe, {}), None)]
    if len(parts) < 2:
        return False
    seconds = np.array([part.speech_seconds for part in parts])
    vectors = recipe.embeddings([recipe.voice_of(part) for part in parts])
    centred = vectors - vectors.mean(axis=0)
    order = np.argsort(
        np.linalg.eigh(centred @ centred.T)[1][:, -1]
    )  # along the axis on which they differ most
    products = vectors @ vectors.T * np.sqrt(np.outer(seconds, seconds))

    def link(sides: Sequence[NDArray[np.intp]]) -> float:
        one, other = (seconds[side].sum() for side in sides)
        return (
            products[np.ix_(*sides)].sum() / (one * other) if min(one, other) >= _FEWEST_SECONDS else np.inf
        )

    sides = min((np.split(order, [size]) for size in range(1, len(parts))), key=link)
    likeness = _likeness(recipe, *([parts[index] for index in side] for side in sides))
    return likeness is not None and likeness < _TWO_VOICES_LOG_ODDS


def _rivals(recognizer: Recognizer, speaker: str, takes: Sequence[Frames]) -> dict[str, float]:
    """The log-odds of every other enrolled speaker."""
    log_odds = zip(recognizer.speakers, recognizer.log_odds(Frames.join(takes)).tolist(), strict=True)
    return {name: odds for name, odds in log_odds if name != speaker}


def _resembles(recognizer: Recognizer, speaker: str, takes: Sequence[Frames]) -> str | None:
    """The other speaker whose voice this surely is, if there is one."""
    if _seconds(takes) < _FEWEST_SECONDS or not (rivals := _rivals(recognizer, speaker, takes)):
        return None
    surest = probabilities(np.array(list(rivals.values())))[:-1].max()
    return max(rivals, key=rivals.__getitem__) if surest >= _ENROLLED_CONFIDENCE else None
