"""Strangers and enrolled speakers in shared places, and whether confidence means what it says.

python -m benchmarks.confidence [--shared DIR] [--recipe NAME]

The cells and the rosters are those of the yardstick's strangers.py, with five seeds. Each clip is scored once
against everybody, so a roster costs nothing more. Confidence is checked on the speakers that it was not
fitted on, with the enrolled and the strangers weighted as its prior has them.
"""

import argparse
import json
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.listening import Listening
from benchmarks.staging import PLACES, percent
from spkid_gui.recipes.registry import DEFAULT_RECIPE, RECIPES, load_recipe
from spkid_gui.recognition.calibration import enrolled_odds
from spkid_gui.recognition.decision import DEFAULT_CAUTION, confidence_needed
from spkid_gui.recognition.recognizer import SHORTEST_SPEECH_SECONDS, Recognizer, is_settled
from spkid_gui.recognition.second_voice import voices_heard

BINS = (0.6, 0.8), (0.85, 0.95), (0.95, 1.0)
SEEDS = 5


@dataclass
class Cell:
    recognizer: Recognizer
    truth: np.ndarray  # (N,)
    scores: np.ndarray  # (N, 2, S) without and with any slow encoders
    conditions: np.ndarray  # (N, S, C)
    nameable: np.ndarray  # (N,) enough speech, and one voice

    @classmethod
    def scored(cls, listening, recognizer, join):
        def judged(audio):
            frames = recognizer.recipe.analyse(audio)
            one_voice = not voices_heard(Recognizer(recognizer.recipe, {}), [frames])
            nameable = one_voice and frames.speech_seconds >= SHORTEST_SPEECH_SECONDS
            scores = recognizer.scores(frames)
            quick = recognizer.quick.scores(frames) if recognizer.recipe.quick else scores
            return [quick, scores], recognizer.conditions(frames), nameable

        truth, rows = listening.each_clip(judged, join=join)
        return cls(recognizer, truth, *map(np.array, zip(*rows, strict=True)))

    def answers(self, roster):
        """For each clip: the confidence, whether the best guess is right, and whether it is a stranger."""
        columns = [self.recognizer.speakers.index(name) for name in roster]

        quick, full = self.scores[..., columns].swapaxes(0, 1)
        first = self.recognizer.quick.calibrated(quick, self.conditions[:, columns])
        settled = is_settled(first)[:, None]
        log_odds = np.where(settled, first, self.recognizer.calibrated(full, self.conditions[:, columns]))
        best = np.where(settled, quick, full).argmax(axis=1)
        confidence = self.recognizer.probabilities(log_odds)[np.arange(len(best)), best]
        confidence *= self.nameable
        return confidence, np.array(roster)[best] == self.truth, ~np.isin(self.truth, roster)

    def verdicts(self, size, needed=None):
        rosters = (random.Random(seed).sample(self.recognizer.speakers, size) for seed in range(SEEDS))
        confidence, right, stranger = map(np.concatenate, zip(*map(self.answers, rosters), strict=True))
        named = confidence >= (needed or confidence_needed(DEFAULT_CAUTION))
        return {
            "named_right": percent((named & right)[~stranger]),
            "named_wrong": percent((named & ~right)[~stranger]),
            "strangers_named": percent(named[stranger]),
        }

    def reliability(self):
        fitted, unfitted = self.recognizer.speakers[::2], self.recognizer.speakers[1::2]
        size, rows = min(10, len(unfitted) // 2), ~np.isin(self.truth, fitted)
        rosters = (random.Random(seed).sample(unfitted, size) for seed in range(4 * SEEDS))
        confidence, right, stranger = (
            np.concatenate([one[rows] for one in part])
            for part in zip(*map(self.answers, rosters), strict=True)
        )
        weights = np.where(stranger, 1 / stranger.sum(), enrolled_odds(size) / (~stranger).sum())
        bins = {f"{low:.0%}-{high:.0%}": (confidence > low) & (confidence <= high) for low, high in BINS}
        return {
            name: round(100 * np.average(right[own], weights=weights[own]))
            for name, own in bins.items()
            if own.any()
        }


def cells(shared, recipe):
    for name, place in *(("sessions", place) for place in PLACES), ("children", None), ("wild", None):
        listening = Listening(shared, name, place)
        recognizer = listening.enrolled(load_recipe(recipe))
        for join in (1, 10) if name == "sessions" else (1,):
            yield f"{name}, {place or 'as recorded'}, {3 * join} s", Cell.scored(listening, recognizer, join)


def figures(title, cell):
    sizes = (1, 3, 10, 41) if title.startswith("sessions") else (8,) if title.startswith("wild") else (10,)
    return {size: cell.verdicts(size) for size in sizes} | {"right_of_answers_given_at": cell.reliability()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--recipe", choices=RECIPES, default=DEFAULT_RECIPE)
    threadpool_limits(1)
    print(json.dumps({title: figures(title, cell) for title, cell in cells(**vars(parser.parse_args()))}))


if __name__ == "__main__":
    main()
