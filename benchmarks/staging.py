"""Conversations with known turns, joined from the corpus's `sessions` clips."""

import argparse
import importlib
import sys
import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.augmentation import Place, another_room, in_a_room
from spkid_gui.dsp.degradations import babble, looped, noise_at_snr, pink_noise, unit_power
from spkid_gui.dsp.units import RATE
from spkid_gui.recipes.registry import DEFAULT_RECIPE, RECIPES, load_recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.turns import Stranger, Turn

LONGEST_GAP_SECONDS = 0.6
PLACES = None, "room", "cafe", "line"


@dataclass(frozen=True)
class Conversation:
    audio: np.ndarray
    turns: list[Turn]
    recognizer: Recognizer


class Stage:
    """Half of the speakers. Constants were tuned on `tuning`, and figures are reported on `held-out`."""

    def __init__(self, corpus, half="held-out", recipe=DEFAULT_RECIPE, name="sessions"):
        self.corpus, self.folder, self.half = corpus, corpus / name, half
        self.recipe = load_recipe(recipe)
        self.part = part = slice(half == "held-out", None, 2)
        self.speakers = sorted(path.name for path in self.folder.glob("enroll/*"))[part]
        self.strangers = sorted(path.name for path in self.folder.glob("strangers/*"))[part]
        self.noises = recordings(corpus / "noise" / ("test" if half == "held-out" else "train"))
        self.voice = cache(self._voice)

    def clips(self, role, name):
        return recordings(self.folder / role / name)

    def _voice(self, name, place):
        takes = enumerate(self.clips("enroll", name))
        return self.recipe.enrol([self.heard(take, place, f"{name}/{number}") for number, take in takes])

    def recognizer(self, names, place=None):
        return Recognizer(self.recipe, {name: self.voice(name, place) for name in names})

    def heard(self, audio, place, seed):
        """In one of `PLACES`: the yardstick's own to measure, or one made of training material to tune."""
        if place is None:
            return audio
        if self.half == "held-out":
            return (
                yardstick(self.corpus.parent, "places")
                .in_place(audio, place, seed, self.corpus)
                .astype(np.float32)
            )
        return self._tuning_places[place](audio, np.random.default_rng(zlib.crc32(seed.encode())))

    @cached_property
    def _tuning_places(self):
        rng, hiss = np.random.default_rng(0), pink_noise(30 * RATE, np.random.default_rng(0))
        seats = [another_room(response, 1) for response in recordings(self.corpus / "rooms" / "train")[10:14]]
        talkers = [recordings(folder)[0] for folder in sorted(self.corpus.glob("background/libri-*"))[:30]]
        return {
            "room": Place(seats, hiss, 20, 1, None),
            "cafe": Place([], in_a_room(babble(30 * RATE, talkers, rng, 16), rng), 10, None, None),
            "line": Place([], hiss, 40, None, (300, 3400)),
        }

    def meeting(self, seed, people, place):
        """Unequal shares and short replies, all in one place. The first two people have like voices."""
        rng = np.random.default_rng(seed)
        first, *others = rng.permutation(self.speakers).tolist()
        vectors = self.recipe.embeddings([self.voice(name, None) for name in [first, *others]])
        names = [first, others.pop(int(np.argmax(vectors[1:] @ vectors[0]))), *others][:people]
        clips = {name: [0.05 * unit_power(clip) for clip in self.clips("test", name)] for name in names}
        shares, spoken = dict(zip(names, rng.dirichlet([2] * people), strict=True)), []
        while len(left := [name for name in names if clips[name]]) > max(1, people - 2):
            left = [name for name in left if not spoken or name != spoken[-1][0]]
            name = left[rng.choice(len(left), p=[shares[one] / sum(map(shares.get, left)) for one in left])]
            if rng.random() < 0.2:
                speech = clips[name].pop(0)[RATE : RATE + int(rng.uniform(0.5, 1.2) * RATE)]
            else:
                count = 1 + rng.poisson(shares[name] * people)
                speech, clips[name] = np.concatenate(clips[name][:count]), clips[name][count:]
            spoken.append((name, speech))
        audio, turns = end_to_end(spoken, rng)
        return self.heard(audio, place, str(seed)), turns, names

    def conversation(
        self, seed, snr_db=None, place=None, *, enrolled=5, strangers=1, turns=30, clips_a_turn=1
    ):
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
        spoken = []
        for _ in range(turns):
            others = [talker for talker in clips if not spoken or talker != spoken[-1][0]]
            talker = others[rng.integers(len(others))]
            spoken.append(
                (talker, np.concatenate([clips[talker][orders[talker].pop()] for _ in range(clips_a_turn)]))
            )
        audio, truth = end_to_end(spoken, rng)
        if snr_db is not None:
            audio += noise_at_snr(
                looped(self.noises[seed % len(self.noises)], len(audio), rng), audio, snr_db
            )
        return Conversation(self.heard(audio, place, str(seed)), truth, self.recognizer(names, place))


def end_to_end(spoken, rng):
    """The audio and the turns of (talker, speech) pairs, with a gap before each."""
    parts, turns, length = [], [], 0
    for talker, speech in spoken:
        gap = np.zeros(int(rng.uniform(0, LONGEST_GAP_SECONDS) * RATE), np.float32)
        turns.append(Turn((length + len(gap)) / RATE, (length + len(gap) + len(speech)) / RATE, talker))
        parts += [gap, speech]
        length += len(gap) + len(speech)
    return np.concatenate(parts), turns


def yardstick(shared, module):
    sys.path.append(str(shared / "yardstick"))
    return importlib.import_module(module)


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
