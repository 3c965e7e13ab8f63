"""Reading speakers into memory, to train on or to run an experiment on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from spkid_gui.audio.files import AudioFileError, duration_of
from spkid_gui.corpus.folders import Found, Skipped, find_audio, find_speaker_folders
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.corpus.words import WORDS_ADVICE, alternate_takes, same_words
from spkid_gui.dsp.degradations import unit_power
from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.errors import SpkidError
from spkid_gui.formats import clock
from spkid_gui.parallel import in_parallel
from spkid_gui.paths import resource_path
from spkid_gui.progress import Progress, part_of, silent, tracked
from spkid_gui.storage.library import Library
from spkid_gui.storage.text import clean_label

Recordings: TypeAlias = Mapping[str, Sequence[Audio]]
"""Each speaker's recordings, by name."""

SHORTEST_TO_HALVE_SECONDS = 15
CLIP_SECONDS = 3
LIBRARY_TITLE = "your library"

_LONGEST_GIVEN_CLIP_SECONDS = 60
_PROBLEMS_IN_A_MESSAGE = 5
_TO_SPLIT = f"two recordings, or one of {SHORTEST_TO_HALVE_SECONDS} s"
_LAYOUTS = (
    "The Lab needs two speakers or more: either in enroll/ and test/, with a sub-folder for each speaker "
    f"in both, or in a sub-folder each with at least {_TO_SPLIT}."
)


@dataclass(frozen=True)
class Limits:
    user: str
    speakers: int
    hours: float
    shortest_seconds: float

    def require(self, speakers: int, seconds: float) -> None:
        if speakers > self.speakers or seconds > self.hours * 3600:
            raise SpkidError(
                f"{self.user} takes at most {self.speakers:,} speakers and {self.hours} hours of recordings, "
                "and there are more here. Use a folder with some of them."
            )


LAB_LIMITS = Limits("The Lab", speakers=1000, hours=4, shortest_seconds=0.1)
TRAINING_LIMITS = Limits("Training", speakers=20_000, hours=20, shortest_seconds=0.05)


class Excerpt(NamedTuple):
    """Where some audio came from: these samples of a file, or else of a take in the library."""

    file: str  # the path, or the take's label
    take: int | None
    start: int
    end: int

    @property
    def title(self) -> str:
        return clean_label(Path(self.file).name) + (f" at {clock(self.start / RATE)}" if self.start else "")


class _Recording(NamedTuple):
    audio: Audio
    source: Excerpt

    @classmethod
    def whole(cls, audio: Audio, file: str, take: int | None = None) -> "_Recording":
        return cls(audio, Excerpt(file, take, 0, len(audio)))

    def cut(self, count: int) -> list["_Recording"]:
        parts = np.array_split(self.audio, count)
        edges = pairwise(accumulate(map(len, parts), initial=self.source.start))
        return [
            _Recording(part, self.source._replace(start=a, end=b))
            for part, (a, b) in zip(parts, edges, strict=True)
        ]


_Speakers: TypeAlias = Mapping[str, Sequence[_Recording]]


@dataclass(frozen=True, eq=False)
class Corpus:
    title: str
    recordings: Recordings
    """To enrol, or to train on."""
    tests: Sequence[tuple[int, Audio]] = ()
    """Each clip, after its speaker's place in `names`."""
    strangers: Sequence[Audio] = ()
    warnings: Sequence[str] = ()
    """What was left out, and anything that flatters the results."""
    test_sources: Sequence[Excerpt] = ()
    enrolment_sources: Mapping[str, Sequence[Excerpt]] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return list(self.recordings)

    def voices(self) -> list[Audio]:
        """Each speaker's recordings, at one level and end to end."""
        return [np.concatenate([*map(unit_power, own)]) for own in self.recordings.values()]


def training_set(folders: Sequence[Path], progress: Progress = silent) -> Corpus:
    """A speaker from each sub-folder of each folder."""
    problems: list[str] = []
    parts = _read([_speakers_in(folder, problems) for folder in folders], TRAINING_LIMITS, problems, progress)
    recordings = {f"{number}/{name}": part[name] for number, part in enumerate(parts) for name in part}
    return Corpus(folders[0].name, _audio_of(recordings), warnings=problems)


def sounds_in(folder: Path, warn: Callable[[str], None]) -> Sequence[Audio]:
    """The recordings in a folder of noises or impulse responses."""
    problems: list[str] = []
    (found,) = _read([{"sounds": find_audio(folder)}], TRAINING_LIMITS, problems, silent)
    for problem in problems:
        warn(problem)
    if not found:
        raise SpkidError(f"{folder} holds no recording that can be read.")
    return _audio_of(found)["sounds"]


def demo_set(progress: Progress = silent) -> Corpus:
    return replace(folder_set(resource_path("demo"), progress), title="the synthetic demo voices")


def library_set(library: Library, progress: Progress = silent) -> Corpus:
    speakers, problems = library.speakers(), list[str]()
    LAB_LIMITS.require(len(speakers), sum(speaker.seconds for speaker in speakers))
    recordings = {
        speaker.name: [
            _Recording.whole(audio, take.label, take.id)
            for take, audio in library.readable(library.takes(speaker.name), problems.append)
        ]
        for speaker in tracked(speakers, progress, "Reading the takes")
    }
    advice = f"The Lab needs two enrolled speakers or more, each with at least {_TO_SPLIT}."
    return _split(LIBRARY_TITLE, recordings, problems, advice)


def folder_set(folder: Path, progress: Progress = silent, words: Sequence[str] | None = None) -> Corpus:
    """From `enroll/`, `test/` and perhaps `strangers/`, or else from a sub-folder for each speaker.

    With `words`, speakers are tested only on words that they enrol: on those, or on any if it is empty.
    """
    title, problems, advice = clean_label(folder.resolve().name), list[str](), _LAYOUTS
    roles = {path.name.lower().replace("enroll", "enrol"): path for path in folder.glob("*/")}
    found: list[Mapping[str, Found]]
    if "enrol" in roles or "test" in roles:
        for role, present, missing in ("enrol", "test/", "enroll/"), ("test", "enroll/", "test/"):
            if role not in roles:
                raise SpkidError(f"{folder} has {present} but no {missing} folder. {_LAYOUTS}")
        found = [
            _speakers_in(roles[each], problems) for each in ("enrol", "test", "strangers") if each in roles
        ]
    elif words is None:
        (recordings,) = _read([_speakers_in(folder, problems)], LAB_LIMITS, problems, progress)
        return _split(title, recordings, problems, advice)
    else:
        found = [*alternate_takes(_speakers_in(folder, problems))]
    if words is not None:
        found[:2], advice = same_words(found[0], found[1], words), WORDS_ADVICE
        title += f" (same words{': ' if words else ''}{clean_label(' '.join(words)) if words else ''})"

    enrolment, tests, *strangers = _read(found, LAB_LIMITS, problems, progress)
    problems += [f"{name} has no recordings in enroll/." for name in tests if name not in enrolment]
    lacking = "recordings in test/" if words is None else "test recording of a word that they enrol"
    problems += [f"{name} has no {lacking}." for name in enrolment if name not in tests]
    unknown = [each for speakers in strangers for recordings in speakers.values() for each in recordings]
    corpus = _assembled(title, enrolment, tests, _LONGEST_GIVEN_CLIP_SECONDS, problems, advice)
    return replace(corpus, strangers=[clip.audio for clip in _clips(unknown, _LONGEST_GIVEN_CLIP_SECONDS)])


def _read(
    found: Sequence[Mapping[str, Found]], limits: Limits, problems: list[str], progress: Progress
) -> list[_Speakers]:
    """The recordings under each name in each of `found`. What cannot be used is added to `problems`."""
    files: list[tuple[int, str, Path]] = []
    for index, speakers in enumerate(found):
        limits.require(len(speakers), 0)
        problems += _notable(entry for own in speakers.values() for entry in own.skipped)
        files += [(index, clean_label(name), path) for name, own in speakers.items() for path in own.files]

    declared = 0.0
    for _, _, path in tracked(files, part_of(progress, 0, 0.1), "Looking at the recordings"):
        declared += _declared_seconds(path)
        limits.require(0, declared)

    recordings: list[dict[str, list[_Recording]]] = [{} for _ in found]
    samples = 0
    reading = tracked([path for _, _, path in files], part_of(progress, 0.1, 1), "Reading the recordings")
    for (index, name, path), (audio, notes) in zip(files, in_parallel(_read_file, reading), strict=True):
        problems += notes
        if audio is None:
            continue
        samples += len(audio)
        limits.require(0, samples / RATE)
        if len(audio) < limits.shortest_seconds * RATE or not audio.any():
            problems.append(f"Skipped {path}: silent, or too short.")
        else:
            recordings[index].setdefault(name, []).append(_Recording.whole(audio, str(path.absolute())))
    return list(recordings)


def _read_file(path: Path) -> tuple[Audio | None, list[str]]:
    try:
        audio = (file := open_recording(path)).read()
    except AudioFileError as error:
        return None, [str(error)]
    return audio, [*filter(None, [*file.warnings, file.track_note])]


def _audio_of(speakers: _Speakers) -> Recordings:
    return {name: [each.audio for each in own] for name, own in speakers.items()}


def _speakers_in(folder: Path, problems: list[str]) -> dict[str, Found]:
    speakers, skipped = find_speaker_folders(folder)
    problems += _notable(skipped)
    return speakers


def _notable(skipped: Iterable[Skipped]) -> list[str]:
    return [str(entry) for entry in skipped if entry.reason != "hidden"]


def _declared_seconds(path: Path) -> float:
    try:
        return duration_of(path) or 0
    except AudioFileError:  # reading it will say why
        return 0


def _split(title: str, recordings: _Speakers, problems: list[str], advice: str) -> Corpus:
    """The first half of each speaker's recordings enrol, and the rest test."""
    enrolment, tests, halved = {}, {}, False
    for name, audio in recordings.items():
        if len(audio) == 1 and len(audio[0].audio) >= SHORTEST_TO_HALVE_SECONDS * RATE:
            audio, halved = audio[0].cut(2), True
        if len(audio) < 2:
            problems.append(f"{name} has no second recording to test with.")
            continue
        middle = (len(audio) + 1) // 2
        enrolment[name], tests[name] = audio[:middle], audio[middle:]
    corpus = _assembled(title, enrolment, tests, 2 * CLIP_SECONDS, problems, advice)
    if not halved:
        return corpus
    warning = "Speakers with one recording were enrolled and tested on its two halves, which flatters them."
    return replace(corpus, warnings=[warning, *corpus.warnings])


def _clips(recordings: Sequence[_Recording], longest_seconds: float) -> list[_Recording]:
    clips = []
    for each in recordings:
        too_long = len(each.audio) > longest_seconds * RATE
        clips += each.cut(len(each.audio) // (CLIP_SECONDS * RATE)) if too_long else [each]
    return clips


def _assembled(
    title: str,
    enrolment: _Speakers,
    tests: _Speakers,
    longest_seconds: float,
    problems: list[str],
    advice: str,
) -> Corpus:
    """Speakers with no test clips stay, as rivals. At least two must have some."""
    clips = []
    for column, (name, takes) in enumerate(enrolment.items()):
        given = tests.get(name, [])
        unheard = [one for one in given if not any(np.array_equal(one.audio, take.audio) for take in takes)]
        if len(unheard) < len(given):
            problems.append(f"Left out the test recordings of {name} that are also enrolled.")
        clips += [(column, clip) for clip in _clips(unheard, longest_seconds)]
    problems = [clean_label(problem) for problem in problems]
    tested = len({column for column, _ in clips})
    if tested < 2:
        found = "only one speaker has" if tested else "no speaker has"
        details = problems[-_PROBLEMS_IN_A_MESSAGE:]
        raise SpkidError(
            " ".join([f"In {title}, {found} speech both to enrol and to test.", *details, advice])
        )
    return Corpus(
        title,
        _audio_of(enrolment),
        [(column, clip.audio) for column, clip in clips],
        warnings=problems,
        test_sources=[clip.source for _, clip in clips],
        enrolment_sources={name: [each.source for each in own] for name, own in enrolment.items()},
    )
