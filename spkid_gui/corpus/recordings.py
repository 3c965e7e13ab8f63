"""A user's recording, with the speech detector to choose among its sound tracks."""

from collections.abc import Iterable, Iterator

from spkid_gui.audio.conversion import NO_AUDIO
from spkid_gui.audio.files import AnyPath, AudioFile
from spkid_gui.dsp.units import Audio
from spkid_gui.recipes.registry import load_recipe


def open_recording(path: AnyPath, track: int | None = None) -> AudioFile:
    return AudioFile(path, track, _speech_in)


def _speech_in(blocks: Iterable[Audio]) -> Iterator[float]:
    stream = load_recipe().stream(live=False)
    yield from (stream.push(block).speech_seconds for block in blocks if block.any())
    yield stream.push(NO_AUDIO, last=True).speech_seconds
