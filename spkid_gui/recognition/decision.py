"""The answer to "who is this?", and the one control over how readily a name is given."""

from dataclasses import dataclass
from enum import StrEnum

DEFAULT_CAUTION = 0.5
"""Caution runs from 0, eager, to 1, cautious."""

CLOSED_SET_NOTE = "Strangers are not being ruled out: every voice gets the name of the best candidate."

_EAGER_ODDS, _CAUTIOUS_ODDS = 0.25, 64.0


class Verdict(StrEnum):
    KNOWN = "known"
    UNKNOWN = "unknown"
    TOO_SHORT = "too-short"
    NO_SPEECH = "no-speech"


@dataclass(frozen=True)
class Candidate:
    speaker: str
    score: float
    probability: float


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    speaker: str | None  # only when the verdict is KNOWN
    confidence: float  # the probability that the best candidate is the speaker
    snr_db: float
    speech_seconds: float
    candidates: tuple[Candidate, ...] = ()  # the best five, best first
    reason: str | None = None  # a sentence on why no name was given
    closed_set: bool = False  # whether the name was given without ruling out a stranger
    heard: tuple[str, ...] = ()  # if several people speak: their names or labels, the most talkative first


def confidence_needed(caution: float) -> float:
    """The probability that the best candidate must reach to be named."""
    odds = _EAGER_ODDS * (_CAUTIOUS_ODDS / _EAGER_ODDS) ** caution
    return odds / (1 + odds)


def describe_caution(caution: float) -> str:
    """What this setting trades, in words."""
    if caution < 0.35:
        trade = "Names come sooner and in more noise, but strangers are often mistaken for somebody enrolled."
    elif caution <= 0.65:
        trade = "Strangers are seldom given a name, and enrolled speakers usually are."
    else:
        trade = "A wrong name is rare, but enrolled speakers often stay unknown in noise or when brief."
    return f"Gives a name when {confidence_needed(caution):.0%} sure. {trade}"
