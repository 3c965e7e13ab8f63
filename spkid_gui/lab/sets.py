"""The speakers that an experiment runs on, and finding one of their clips again."""

from collections.abc import Callable, Sequence
from pathlib import Path

from spkid_gui.corpus.recordings import open_recording
from spkid_gui.corpus.speakers import Corpus, Excerpt, demo_set, folder_set, library_set
from spkid_gui.dsp.units import Audio
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress
from spkid_gui.storage.library import Library


def speaker_set(
    source: str | Path, library: Callable[[], Library], words: Sequence[str] | None, progress: Progress
) -> Corpus:
    """`source` is a folder, "demo" or "library". `words` is as for `folder_set`."""
    if isinstance(source, Path):
        return folder_set(source, progress, words)
    if words is not None:
        raise SpkidError("The same words need a folder of recordings that are named after what is said.")
    return demo_set(progress) if source == "demo" else library_set(library(), progress)


def named_source(name: str) -> str | Path:
    """As it is typed. A folder that happens to be called demo or library is still that folder."""
    return name if name in ("demo", "library") and not Path(name).is_dir() else Path(name)


def read_excerpt(excerpt: Excerpt, library: Library) -> Audio:
    audio = open_recording(excerpt.file).read() if excerpt.take is None else library.audio(excerpt.take)
    if len(audio) < excerpt.end:
        raise SpkidError(f"{excerpt.title} has changed since the run. Run the experiment again.")
    return audio[excerpt.start : excerpt.end]
