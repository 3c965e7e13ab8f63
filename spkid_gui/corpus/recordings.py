"""A user's recording, with the speech detector to choose among its sound tracks."""

from collections.abc import Iterable, Iterator

import numpy as np

from spkid_gui.audio.files import AnyPath, AudioFile
from spkid_gui.audio.tracks import Multitrack
from spkid_gui.dsp.units import Audio
from spkid_gui.recipes.registry import load_recipe


def open_recording(path: AnyPath, track: int | None = None) -> AudioFile:
    return AudioFile(path, track, _speech_in)


def open_multitrack(path: AnyPath, track: int | None = None) -> Multitrack:
    return Multitrack(path, track, _speech_in)


def _speech_in(blocks: Iterable[Audio]) -> Iterator[float]:
    return (frames.speech_seconds for frames in load_recipe().frames_of(filter(np.any, blocks)))
