"""Giving each of a recording's voices a name or a number."""

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.recognition.decision import confidence_needed
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.turns import Stranger, Talker

_RIVAL_SHARE, _SECOND_VOICE = 0.5, 1.0  # what a voice loses in log-odds when another fits the speaker better
_TOLD_APART_SECONDS, _LEAST_SECONDS = 4.0, 1.5  # before a stranger gets a number


def talkers(
    recognizer: Recognizer, log_odds: Array, seconds: Array, caution: float, counted: bool
) -> list[tuple[Talker, float]]:
    """For K voices in order of appearance, with log-odds (K, S): who each is, and how sure the name is.

    If the voices were `counted` by the user, no two get one name, and every stranger gets a number.
    """
    found: list[tuple[Talker, float]] = []
    behind = log_odds.max(axis=0) - log_odds
    lowered = log_odds - (behind > 0) * (np.float32(50) if counted else _RIVAL_SHARE * behind + _SECOND_VOICE)
    numbered, enough = 0, _TOLD_APART_SECONDS
    if len(seconds) > 1:  # in a short recording, a little is a large share
        enough = np.clip(seconds.sum() / 5, _LEAST_SECONDS, enough)
    for row, spoken in zip(lowered, seconds, strict=True):
        chances = recognizer.probabilities(row)[:-1] if len(row) else np.zeros(1)
        if chances.max() >= (1e-9 if recognizer.closed_set else confidence_needed(caution)):
            found.append((recognizer.speakers[chances.argmax()], float(chances.max())))
        elif counted or spoken >= enough:
            found.append((Stranger(numbered := numbered + 1), 1.0))
        else:
            found.append((Stranger(), 0.5))
    return found
