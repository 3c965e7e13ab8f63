"""Deciding among the enrolled voices, for any recipe."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import Array
from spkid_gui.methods.sdr import counted_weight
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.encoder import Scorer
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe, Voice
from spkid_gui.recognition.calibration import Calibration, EnrolledCohort, conditions_of, probabilities
from spkid_gui.recognition.decision import DEFAULT_CAUTION, Candidate, Decision, Verdict, confidence_needed
from spkid_gui.recognition.quality import NOISY_SNR_DB

FAINTEST_SPEECH_SECONDS = 0.05
SHORTEST_SPEECH_SECONDS = 0.2
STRAY_SHARE = 0.1  # speech too short to judge, in under this much of a clip, is a bird or a creak
CANDIDATES_SHOWN = 5
_CLEAR_SNR_DB = 5
BEYOND_DOUBT = 0.9  # the confidence from which a quick recipe's answer stands


class Recognizer:
    """A recipe and a fixed set of voices. A `weighting` of None means the recipe's own.

    With `closed_set`, only enrolled people are expected to speak, so the best candidate is always named.
    """

    def __init__(self, recipe: Recipe, voices: Mapping[str, Voice], closed_set: bool = False) -> None:
        self.recipe = recipe
        self.closed_set = closed_set
        self.voices = dict(voices)
        self.speakers = tuple(voices)
        self._calibration = Calibration(recipe.calibration)

    def among(self, speakers: Iterable[str]) -> "Recognizer":
        """The same, with only those of `speakers` who are enrolled as candidates."""
        voices = {name: self.voices[name] for name in speakers if name in self.voices}
        return Recognizer(self.recipe, voices, self.closed_set)

    def with_closed_set(self, closed_set: bool) -> "Recognizer":
        """The same object each time that it is asked for."""
        return self if closed_set == self.closed_set else self._switched

    @cached_property
    def _switched(self) -> "Recognizer":
        return Recognizer(self.recipe, self.voices, not self.closed_set)

    @cached_property
    def quick(self) -> "Recognizer":
        """The same without the recipe's slow encoders, if it has any."""
        if not (recipe := self.recipe.quick):
            return self
        count = len(recipe.encoders)
        voices = {name: replace(voice, models=voice.models[:count]) for name, voice in self.voices.items()}
        return Recognizer(recipe, voices, self.closed_set)

    def scores(self, frames: Frames, weighting: Weighting | None = None) -> Array:
        """(S,) in the order of `speakers`."""
        return self._calibration.fused(self.encoder_scores(frames, weighting))

    def encoder_scores(self, frames: Frames, weighting: Weighting | None = None) -> Array:
        """(encoders, S) the scores that are fused."""
        if not self.speakers or not len(frames):
            return np.zeros((len(self.recipe.encoders), len(self.speakers)), np.float32)
        weights = self._weights(frames, weighting)
        return np.array([scorer.scores(frames.encodings[name], weights) for name, scorer in self._scorers])

    def terms(
        self, frames: Frames, weighting: Weighting | None = None, speakers: Sequence[str] | None = None
    ) -> Array:
        """(T, speakers) each frame's part of each score: the columns sum to `scores`."""
        return self._encoder_terms(frames, weighting, speakers).sum(axis=0)

    def evidence(self, frames: Frames, weighting: Weighting, speakers: Sequence[str] | None = None) -> Array:
        """(T, speakers) each frame's term of the score, before the score is averaged over the weights.

        For the papers' recipes this is `w log p(x | speaker)`, less a part that all speakers share.
        """
        return self.encoder_evidence(frames, weighting, speakers).sum(axis=0)

    def encoder_evidence(
        self, frames: Frames, weighting: Weighting, speakers: Sequence[str] | None = None
    ) -> Array:
        """(encoders, T, speakers) each encoder's part of `evidence`."""
        terms = self._encoder_terms(frames, weighting, speakers)
        return terms * counted_weight(terms.sum(axis=0), weighting(frames.snr_db))

    def conditions(self, frames: Frames, weighting: Weighting | None = None) -> Array:
        """(S, C) what calibration knows of these frames and of each voice, but for the scores."""
        seconds, places = self._enrolments
        return conditions_of(
            frames, self._weights(frames, weighting), seconds, places @ self.recipe.place_of(frames)
        )

    def log_odds(self, frames: Frames, weighting: Weighting | None = None, enough: float = np.inf) -> Array:
        """(S,) calibrated: log p(frames | speaker) / p(frames | a stranger). See `judged` for `enough`."""
        if not self.speakers or not len(frames):
            return np.zeros(len(self.speakers), np.float32)
        return self.judged(frames, weighting, enough)[1]

    def calibrated(self, scores: Array, conditions: Array) -> Array:
        """The log-odds for what `scores` and `conditions` gave."""
        log_odds = self._calibration.log_odds(scores, EnrolledCohort(conditions))
        return (
            np.where(scores < 0, np.minimum(log_odds, 0), log_odds)
            if self.recipe.scores_are_ratios
            else log_odds
        )

    def probabilities(self, log_odds: Array) -> Array:
        """(S + 1,) of each speaker and, last, of a stranger."""
        return probabilities(log_odds, np.inf if self.closed_set else None)

    def judged(self, frames: Frames, weighting: Weighting | None, enough: float) -> tuple[Array, Array]:
        """The scores (S,) and the log-odds. Slow encoders are left out if `quick` is sure `enough`."""
        quick, conditions = self.quick, self.conditions(frames, weighting)
        parts = quick.encoder_scores(frames, weighting)
        scores = quick._calibration.fused(parts)
        log_odds = quick.calibrated(scores, conditions)
        if quick is self:
            return scores, log_odds
        if is_settled(log_odds, enough):
            return quick._calibration.on_the_scale_of(self._calibration, scores), log_odds
        weights = self._weights(frames, weighting)
        slow = [
            scorer.scores(frames.encodings[name], weights) for name, scorer in self._scorers[len(parts) :]
        ]
        scores = self._calibration.fused(np.vstack([parts, slow]))
        return scores, self.calibrated(scores, conditions)

    def decide(
        self,
        frames: Frames,
        weighting: Weighting | None = None,
        caution: float = DEFAULT_CAUTION,
        thorough: bool = False,
    ) -> Decision:
        """Only a `thorough` decision asks the slow encoders even where the answer is not in doubt."""
        snr_db, seconds = frames.speech_snr_db, frames.speech_seconds
        if not _holds_a_voice(frames):
            return Decision(Verdict.NO_SPEECH, None, 0.0, snr_db, seconds, reason="No voice was heard.")
        if not self.speakers:
            return Decision(Verdict.UNKNOWN, None, 0.0, snr_db, seconds, reason="Nobody is enrolled yet.")

        enough = np.inf if thorough else max(BEYOND_DOUBT, confidence_needed(caution))
        scores, log_odds = self.judged(frames, weighting, enough)
        chances = self.probabilities(log_odds)
        best = np.argsort(-scores, kind="stable")[:CANDIDATES_SHOWN]
        candidates = tuple(Candidate(self.speakers[i], float(scores[i]), float(chances[i])) for i in best)
        name, confidence = candidates[0].speaker, candidates[0].probability

        if seconds < SHORTEST_SPEECH_SECONDS:
            verdict, reason = Verdict.TOO_SHORT, "There was too little speech to tell."
        elif not self._weights(frames, weighting).any():
            verdict, reason = Verdict.TOO_SHORT, "No frame was above the lower SNR limit."
        elif self.closed_set or confidence >= confidence_needed(caution):
            return Decision(
                Verdict.KNOWN, name, confidence, snr_db, seconds, candidates, closed_set=self.closed_set
            )
        else:
            verdict, reason = Verdict.UNKNOWN, _doubt(snr_db, stranger=float(chances[-1]))
        return Decision(verdict, None, confidence, snr_db, seconds, candidates, reason)

    @cached_property
    def _scorers(self) -> list[tuple[str, Scorer]]:
        shared = [] if self.quick is self else self.quick._scorers
        models = zip(*(voice.models for voice in self.voices.values()), strict=True)
        rest = list(zip(self.recipe.encoders.items(), models, strict=True))[len(shared) :]
        return [*shared, *((name, encoder.scorer(own)) for (name, encoder), own in rest)]

    def _encoder_terms(
        self, frames: Frames, weighting: Weighting | None, speakers: Sequence[str] | None
    ) -> Array:
        columns = [self.speakers.index(name) for name in (self.speakers if speakers is None else speakers)]
        if not columns or not len(frames):
            return np.zeros((len(self.recipe.encoders), len(frames), len(columns)), np.float32)
        weights = self._weights(frames, weighting)
        terms = [scorer.terms(frames.encodings[name], weights, columns) for name, scorer in self._scorers]
        return self._calibration.fused(np.eye(len(terms), dtype=np.float32))[:, None, None] * terms

    def _weights(self, frames: Frames, weighting: Weighting | None) -> Array:
        return (weighting or self.recipe.default_weighting)(frames.band_snr_db)

    @cached_property
    def _enrolments(self) -> tuple[Array, Array]:
        voices = self.voices.values()
        return np.array([voice.seconds for voice in voices]), np.array([voice.place for voice in voices])


def is_settled(log_odds: Array, enough: float = BEYOND_DOUBT) -> NDArray[np.bool_]:
    """Whether a quick answer (..., S) stands. Strangers count in a closed set too: the best may fit ill."""
    return probabilities(log_odds)[..., :-1].max(axis=-1) >= enough


def _holds_a_voice(frames: Frames) -> bool:
    """The speech detector can doubt a lone word, which then still has a high SNR."""
    stray, clear = STRAY_SHARE * frames.seconds, np.sum(frames.snr_db > _CLEAR_SNR_DB) * frames.hop_seconds
    spoken = frames.speech_seconds >= max(FAINTEST_SPEECH_SECONDS, min(stray, SHORTEST_SPEECH_SECONDS))
    return spoken or bool(clear > max(FAINTEST_SPEECH_SECONDS, stray))


def _doubt(snr_db: float, stranger: float) -> str:
    if snr_db < NOISY_SNR_DB:
        return "There is too much noise to be sure."
    if stranger < 0.1:
        return "The voice fits more than one enrolled speaker."
    return "The voice is not close enough to anybody enrolled."
