"""Trials to calibrate on: clips of known speakers scored against each other's voices, in many places."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from spkid_gui.corpus.speakers import Corpus
from spkid_gui.dsp.augmentation import Place, Surroundings, degraded
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.parallel import in_parallel
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe, Voice
from spkid_gui.recognition.recognizer import SHORTEST_SPEECH_SECONDS, Recognizer

_MOST_SPEAKERS = 60
_SPEAKERS_A_PLACE, _CLIPS_A_PLACE = 12, 10
_FEWEST_PLACES = 4
_SHORTEST_SECONDS = 0.5
_JOINED = 3, 10  # clips end to end make the long ones


@dataclass(frozen=True, eq=False)
class Trials:
    """N clips, scored against S speakers' voices as they were enrolled in each of V places."""

    scores: Array  # (K, N, V, S)
    conditions: Array  # (N, V, S, C)
    truth: NDArray[np.intp]  # (N,) each clip's speaker


def score_trials(
    recipe: Recipe,
    corpus: Corpus,
    surroundings: Surroundings,
    most_places: int,
    rng: Generator,
    progress: Progress,
) -> list[Trials]:
    """First with everybody enrolled as recorded, then with a few who enrol and speak in one place."""
    clips = {name: list[Audio]() for name in corpus.names}
    for column, clip in corpus.tests:
        clips[corpus.names[column]].append(clip)
    names = rng.permutation([name for name, own in clips.items() if own])[:_MOST_SPEAKERS].tolist()
    enrolling = tracked(names, part_of(progress, 0, 0.15), "Calibrating")
    voices = dict(
        zip(names, in_parallel(lambda name: recipe.enrol(corpus.recordings[name]), enrolling), strict=True)
    )

    def as_recorded(rng: Generator) -> Trials:
        heard = [(row, clips[name]) for row, name in enumerate(names)]
        heard += [
            (row, [place(clip, rng) for clip in own]) for row, own in heard for place in [anywhere(rng)]
        ]
        return _scored(recipe, [list(voices.values())], heard, rng)

    def in_one_place(rng: Generator) -> Trials:
        place, few = anywhere(rng), rng.permutation(names)[:_SPEAKERS_A_PLACE].tolist()
        there = [recipe.enrol([place(take, rng) for take in corpus.recordings[name]]) for name in few]
        heard = []
        for row, name in enumerate(few):
            own = [clips[name][index] for index in rng.permutation(len(clips[name]))[:_CLIPS_A_PLACE]]
            heard += [(row, [place(clip, rng) for clip in own]), (row, [degraded(own[0], rng, surroundings)])]
        return _scored(recipe, [there, [voices[name] for name in few]], heard, rng)

    anywhere = partial(Place.at_random, surroundings=surroundings)
    seconds_each = sum(len(clip) for _, clip in corpus.tests) / RATE / len(clips)
    places = int(np.clip(seconds_each / 3, _FEWEST_PLACES, most_places))
    tasks = list(zip([as_recorded, *[in_one_place] * places], rng.spawn(1 + places), strict=True))
    numbers = tracked(range(len(tasks)), part_of(progress, 0.15, 1), "Calibrating")
    return list(in_parallel(lambda number: tasks[number][0](tasks[number][1]), numbers))


def _scored(
    recipe: Recipe,
    voices: Sequence[Sequence[Voice]],
    heard: Sequence[tuple[int, list[Audio]]],
    rng: Generator,
) -> Trials:
    everybody = (voice for in_a_place in voices for voice in in_a_place)
    recognizer = Recognizer(recipe, {str(column): voice for column, voice in enumerate(everybody)})
    rows = [
        (recognizer.encoder_scores(frames), recognizer.conditions(frames), speaker)
        for speaker, clips in heard
        for frames in _of_all_lengths([*map(recipe.analyse, clips)], rng)
        if frames.speech_seconds >= SHORTEST_SPEECH_SECONDS
    ]
    scores, conditions, truth = map(np.array, zip(*rows, strict=True))
    shape = len(rows), len(voices), len(voices[0])
    return Trials(scores.swapaxes(0, 1).reshape(-1, *shape), conditions.reshape(*shape, -1), truth)


def _of_all_lengths(clips: Sequence[Frames], rng: Generator) -> Iterator[Frames]:
    yield from clips
    for frames in clips[::3]:
        length = round(np.exp(rng.uniform(np.log(_SHORTEST_SECONDS), np.log(2))) / frames.hop_seconds)
        start = rng.integers(max(len(frames) - length, 1))
        yield frames[start : start + length]
    for count in _JOINED:
        if len(clips) > 1:
            yield from (
                Frames.join(clips[at : at + count]) for at in range(0, max(len(clips) - count, 0) + 1, count)
            )
