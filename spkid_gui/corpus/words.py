"""The papers' protocol: every speaker is tested on words that they enrolled."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from spkid_gui.corpus.folders import Found

Speakers: TypeAlias = Mapping[str, Found]

WORDS_ADVICE = (
    "For the same words, a file's name starts with what is said, as in seven_01.wav, "
    "and each speaker needs two recordings of a word."
)


def word_of(path: Path) -> str:
    """The start of its name, up to a space, hyphen, underscore or full stop."""
    return re.split(r"[-_ .]", path.name)[0].casefold()


def alternate_takes(speakers: Speakers) -> tuple[Speakers, Speakers]:
    """To enrol and to test: each speaker's recordings of each word go to the one and the other in turn."""
    enrolment, tests = {}, {}
    for name, found in speakers.items():
        by_word: dict[str, list[Path]] = {}
        for path in found.files:
            by_word.setdefault(word_of(path), []).append(path)
        enrolment[name] = replace(found, files=[path for own in by_word.values() for path in own[::2]])
        tests[name] = Found([path for own in by_word.values() for path in own[1::2]])
    return enrolment, tests


def same_words(enrolment: Speakers, tests: Speakers, words: Collection[str]) -> tuple[Speakers, Speakers]:
    """Enrol only `words`, or all if none is given; and test each speaker only on those that they enrol."""

    def saying(found: Found, wanted: Collection[str]) -> Found:
        return replace(found, files=[path for path in found.files if word_of(path) in wanted])

    if wanted := {word.casefold() for word in words}:
        enrolment = {name: saying(found, wanted) for name, found in enrolment.items()}
    enrolled = {name: set(map(word_of, found.files)) for name, found in enrolment.items()}
    return enrolment, {name: saying(found, enrolled.get(name, ())) for name, found in tests.items()}
