"""Conversations of the synthetic voices, with their true turns."""

from functools import cache

import numpy as np

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp.units import RATE
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.turns import Stranger, Turn
from tests.conftest import Demo

DEMO = Demo()
ADA, BO, CY = DEMO.ada, DEMO.bo, DEMO.stranger


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


@cache
def takes(name):
    return [read_audio(path) for path in DEMO.takes(name)]


@cache
def clips(name):
    return [read_audio(path) for path in DEMO.clips(name)]


@cache
def demo_recognizer(recipe_name="robust"):
    recipe = load_recipe(recipe_name)
    return Recognizer(recipe, {name: recipe.enrol(takes(name)) for name in DEMO.names})


@cache
def demo_conversation():
    """Its audio and its true turns, in which Cy is the first stranger."""
    turns = [
        Turn(turn["start"], turn["end"], turn["speaker"] if turn["enrolled"] else Stranger(1))
        for turn in DEMO.turns
    ]
    return read_audio(DEMO.conversation), turns


def talker_at(turns, time):
    return next((turn.talker for turn in turns if turn.start <= time < turn.end), None)


def middle(turn):
    return (turn.start + turn.end) / 2


def in_order(turns):
    times = [time for turn in turns for time in (turn.start, turn.end)]
    return times == sorted(times) and all(turn.seconds > 0 for turn in turns)
