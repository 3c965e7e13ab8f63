"""Conversations with known turns, joined from the corpus's `sessions` clips."""

import argparse
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.degradations import looped, noise_at_snr
from spkid_gui.dsp.units import RATE
from spkid_gui.recipes.registry import DEFAULT_RECIPE, RECIPES, load_recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.turns import Stranger, Turn

LONGEST_GAP_SECONDS = 0.6


@dataclass(frozen=True)
class Conversation:
    audio: np.ndarray
    turns: list[Turn]
    recognizer: Recognizer


class Stage:
    """Half of the speakers. Constants were tuned on `tuning`, and figures are reported on `held-out`."""

    def __init__(self, corpus, half="held-out", recipe=DEFAULT_RECIPE):
        self.folder = corpus / "sessions"
        self.recipe = load_recipe(recipe)
        self.part = part = slice(half == "held-out", None, 2)
        self.speakers = sorted(path.name for path in (self.folder / "enroll").iterdir())[part]
        self.strangers = sorted(path.name for path in (self.folder / "strangers").iterdir())[part]
        self.noises = recordings(corpus / "noise" / ("test" if half == "held-out" else "train"))
        self.voice = cache(lambda name: self.recipe.enrol(self.clips("enroll", name)))

    def clips(self, role, name):
        return recordings(self.folder / role / name)

    def recognizer(self, names):
        return Recognizer(self.recipe, {name: self.voice(name) for name in names})

    def conversation(self, seed, snr_db=None, *, enrolled=5, strangers=1, turns=30, clips_a_turn=1):
        """Turns of 3 s a clip, and nobody twice running. A clip recurs only once its speaker's are used."""
        rng = np.random.default_rng(seed)
        names = rng.choice(self.speakers, enrolled, replace=False).tolist()
        clips = {name: self.clips("test", name) for name in names}
        for number, name in enumerate(rng.choice(self.strangers, strangers, replace=False), 1):
            clips[Stranger(number)] = self.clips("strangers", name)
        orders = {
            talker: np.resize(rng.permutation(len(own)), turns * clips_a_turn).tolist()
            for talker, own in clips.items()
        }
        parts, truth, length = [], [], 0
        for _ in range(turns):
            others = [talker for talker in clips if not truth or talker != truth[-1].talker]
            talker = others[rng.integers(len(others))]
            gap = np.zeros(int(rng.uniform(0, LONGEST_GAP_SECONDS) * RATE), np.float32)
            speech = np.concatenate([clips[talker][orders[talker].pop()] for _ in range(clips_a_turn)])
            truth.append(Turn((length + len(gap)) / RATE, (length + len(gap) + len(speech)) / RATE, talker))
            parts += [gap, speech]
            length += len(gap) + len(speech)
        audio = np.concatenate(parts)
        if snr_db is not None:
            audio += noise_at_snr(looped(self.noises[seed % len(self.noises)], length, rng), audio, snr_db)
        return Conversation(audio, truth, self.recognizer(names))


@cache
def recordings(folder):
    return [read_audio(path) for path in sorted(folder.iterdir())]


def stage_from_arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--half", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--recipe", choices=RECIPES, default=DEFAULT_RECIPE)
    arguments = parser.parse_args()
    threadpool_limits(1)
    return Stage(arguments.shared / "corpus", arguments.half, arguments.recipe)


def labels_at(turns, times):
    """Who is speaking at each of `times`, or None."""
    places = np.searchsorted([turn.start for turn in turns], times, side="right") - 1
    return [
        turns[place].talker if place >= 0 and time < turns[place].end else None
        for place, time in zip(places, times, strict=True)
    ]


def judged_labels(truth, turns, collar=0.25):
    """Pairs of the true and the given talker, every 10 ms of each true turn but for `collar` at its ends."""
    times = np.concatenate([np.arange(turn.start + collar, turn.end - collar, 0.01) for turn in truth])
    return list(zip(labels_at(truth, times), labels_at(turns, times), strict=True))


def is_right(true, given):
    """A stranger is right under any number."""
    return isinstance(given, Stranger) if isinstance(true, Stranger) else given == true


def percent(flags):
    return round(100 * float(np.mean(list(flags))), 1)
