"""Strangers among few enrolled, whether confidence means what it says, and sounds that are not speech.

python -m benchmarks.confidence [--shared DIR]

Rosters are drawn as the yardstick draws them. Confidence is checked on the speakers that it was not
fitted on, with every second clip cut to a second.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.listening import Listening
from benchmarks.staging import percent, recordings
from spkid_gui.dsp.music import music
from spkid_gui.dsp.sounds import non_speech
from spkid_gui.dsp.units import RATE
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recognition.calibration import probabilities
from spkid_gui.recognition.decision import DEFAULT_CAUTION, confidence_needed
from spkid_gui.recognition.recognizer import Recognizer

BINS = (0.6, 0.8), (0.85, 0.95), (0.95, 1.0)


def enrolled(listening, speakers):
    recipe = load_recipe()
    return Recognizer(recipe, {name: recipe.enrol(listening.takes(name)) for name in speakers})


def log_odds_of(recognizer, clips):
    rows = [recognizer.log_odds(recognizer.recipe.analyse(audio)) for _, audio in clips]
    return np.array([name for name, _ in clips]), np.array(rows)


def strangers_named(speakers, truth, log_odds, size):
    shares = []
    for seed in range(5):
        roster = random.Random(seed).sample(speakers, size)
        chances = probabilities(log_odds[~np.isin(truth, roster)][:, [speakers.index(n) for n in roster]])
        shares.append(percent(chances[:, :-1].max(axis=1) >= confidence_needed(DEFAULT_CAUTION)))
    return round(float(np.mean(shares)), 1)


def answers(speakers, unfitted, truth, log_odds):
    """Confidence and rightness, with `unfitted` enrolled but for a quarter who play strangers."""
    rows, parts = np.isin(truth, unfitted), []
    for quarter in range(4):
        roster = [name for place, name in enumerate(unfitted) if place % 4 != quarter]
        chances = probabilities(log_odds[rows][:, [speakers.index(name) for name in roster]])[:, :-1]
        parts.append([chances.max(axis=1), np.array(roster)[chances.argmax(axis=1)] == truth[rows]])
    return np.hstack(parts)


def reliability(confidence, right):
    chosen = {f"{low:.0%}-{high:.0%}": (confidence > low) & (confidence <= high) for low, high in BINS}
    return {
        name: {"answers": int(rows.sum()), "right": percent(right[rows])} for name, rows in chosen.items()
    }


def verdicts(recognizer, clips):
    return Counter(recognizer.decide(recognizer.recipe.analyse(clip)).verdict for clip in clips)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    shared = parser.parse_args().shared
    threadpool_limits(1)
    listening = Listening(shared)
    speakers, named, given = listening.speakers, {}, {}
    recognizer, half = enrolled(listening, speakers), speakers[1::2]
    for condition in listening.conditions:
        clips = list(listening.clips(condition, ("test", "strangers")))
        scored = log_odds_of(recognizer, clips)
        named[condition] = {size: strangers_named(speakers, *scored, size) for size in (1, 5)}
        short = [(name, audio[RATE : 2 * RATE]) for name, audio in clips[::2] if name in half]
        given.setdefault("clean" if condition == "clean" else "degraded", []).append(
            answers(speakers, half, *scored)
        )
        given.setdefault("one second", []).append(answers(speakers, half, *log_odds_of(recognizer, short)))
    for name in "crowd", "words":
        other = Listening(shared, name)
        half = other.speakers[1::2]
        scored = log_odds_of(
            enrolled(other, half), [clip for clip in other.clips("clean") if clip[0] in half]
        )
        given[name] = [answers(half, half, *scored)]

    rng, length = np.random.default_rng(1), 3 * RATE
    noises = recordings(shared / "corpus" / "noise" / "train")
    sounds = {
        "noise/train": [
            noise[at : at + length] for noise in noises for at in range(0, len(noise) - length, length)
        ],
        "generated music": [0.1 * music(length, rng) for _ in range(100)],
        "generated tones and clicks": [0.1 * non_speech(length, rng) for _ in range(100)],
    }
    report = {
        "strangers_named": named,
        "reliability": {name: reliability(*np.hstack(parts)) for name, parts in given.items()},
        "not_speech": {name: verdicts(recognizer, clips) for name, clips in sounds.items()},
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
