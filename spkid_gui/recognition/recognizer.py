"""Deciding among the enrolled voices, for any recipe."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from spkid_gui.dsp.units import Array
from spkid_gui.methods.sdr import counted_weight
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recipes.encoder import Scorer
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe, Voice
from spkid_gui.recognition.calibration import Calibration, conditions_of, probabilities
from spkid_gui.recognition.decision import DEFAULT_CAUTION, Candidate, Decision, Verdict, confidence_needed
from spkid_gui.recognition.quality import NOISY_SNR_DB

FAINTEST_SPEECH_SECONDS = 0.05
SHORTEST_SPEECH_SECONDS = 0.2
STRAY_SHARE = 0.1  # speech too short to judge, in under this much of a clip, is a bird or a creak
CANDIDATES_SHOWN = 5


class Recognizer:
    """A recipe and a fixed set of voices. A `weighting` of None means the recipe's own."""

    def __init__(self, recipe: Recipe, voices: Mapping[str, Voice]) -> None:
        self.recipe = recipe
        self.voices = dict(voices)
        self.speakers = tuple(voices)
        self._calibration = Calibration(recipe.calibration)

    def among(self, speakers: Iterable[str]) -> "Recognizer":
        """The same, with only those of `speakers` who are enrolled as candidates."""
        return Recognizer(self.recipe, {name: self.voices[name] for name in speakers if name in self.voices})

    def scores(self, frames: Frames, weighting: Weighting | None = None) -> Array:
        """(S,) in the order of `speakers`."""
        return self._calibration.fused(self.encoder_scores(frames, weighting))

    def encoder_scores(self, frames: Frames, weighting: Weighting | None = None) -> Array:
        """(encoders, S) the scores that are fused."""
        if not self.speakers:
            return np.empty((len(self.recipe.encoders), 0), np.float32)
        weights = self._weights(frames, weighting)
        return np.array([scorer.scores(frames.encodings[name], weights) for name, scorer in self._scorers])

    def terms(
        self, frames: Frames, weighting: Weighting | None = None, speakers: Sequence[str] | None = None
    ) -> Array:
        """(T, speakers) each frame's part of each score: the columns sum to `scores`."""
        columns = [self.speakers.index(name) for name in (self.speakers if speakers is None else speakers)]
        if not columns:
            return np.empty((len(frames), 0), np.float32)
        weights = self._weights(frames, weighting)
        terms = [scorer.terms(frames.encodings[name], weights, columns) for name, scorer in self._scorers]
        return self._calibration.fused(np.array(terms))

    def evidence(self, frames: Frames, weighting: Weighting, speakers: Sequence[str] | None = None) -> Array:
        """(T, speakers) each frame's term of the score, before the score is averaged over the weights.

        For the papers' recipes this is `w log p(x | speaker)`, less a part that all speakers share.
        """
        terms = self.terms(frames, weighting, speakers)
        return terms * counted_weight(terms, weighting(frames.snr_db))

    def log_odds(self, frames: Frames, weighting: Weighting | None = None) -> Array:
        """(S,) calibrated: log p(frames | speaker) / p(frames | a stranger)."""
        return self._calibrated(self.scores(frames, weighting), frames, weighting)

    def decide(
        self, frames: Frames, weighting: Weighting | None = None, caution: float = DEFAULT_CAUTION
    ) -> Decision:
        snr_db, seconds = frames.speech_snr_db, frames.speech_seconds
        if seconds < max(FAINTEST_SPEECH_SECONDS, min(STRAY_SHARE * frames.seconds, SHORTEST_SPEECH_SECONDS)):
            return Decision(Verdict.NO_SPEECH, None, 0.0, snr_db, seconds, reason="No voice was heard.")
        if not self.speakers:
            return Decision(Verdict.UNKNOWN, None, 0.0, snr_db, seconds, reason="Nobody is enrolled yet.")

        scores = self.scores(frames, weighting)
        chances = probabilities(self._calibrated(scores, frames, weighting))
        best = np.argsort(-scores, kind="stable")[:CANDIDATES_SHOWN]
        candidates = tuple(Candidate(self.speakers[i], float(scores[i]), float(chances[i])) for i in best)
        name, confidence = candidates[0].speaker, candidates[0].probability

        if seconds < SHORTEST_SPEECH_SECONDS:
            verdict, reason = Verdict.TOO_SHORT, "There was too little speech to tell."
        elif not self._weights(frames, weighting).any():
            verdict, reason = Verdict.TOO_SHORT, "No frame was above the lower SNR limit."
        elif confidence >= confidence_needed(caution):
            return Decision(Verdict.KNOWN, name, confidence, snr_db, seconds, candidates)
        else:
            verdict, reason = Verdict.UNKNOWN, _doubt(snr_db, stranger=float(chances[-1]))
        return Decision(verdict, None, confidence, snr_db, seconds, candidates, reason)

    @cached_property
    def _scorers(self) -> list[tuple[str, Scorer]]:
        models = zip(*(voice.models for voice in self.voices.values()), strict=True)
        return [(name, encoder.scorer(next(models))) for name, encoder in self.recipe.encoders.items()]

    def _weights(self, frames: Frames, weighting: Weighting | None) -> Array:
        return (weighting or self.recipe.default_weighting)(frames.band_snr_db)

    def _calibrated(self, scores: Array, frames: Frames, weighting: Weighting | None) -> Array:
        conditions = conditions_of(frames, self._weights(frames, weighting))
        log_odds = self._calibration.log_odds(scores, conditions)
        if self.recipe.scores_are_ratios:
            return np.where(scores < 0, np.minimum(log_odds, 0), log_odds)
        return log_odds


def _doubt(snr_db: float, stranger: float) -> str:
    if snr_db < NOISY_SNR_DB:
        return "There is too much noise to be sure."
    if stranger < 0.1:
        return "The voice fits more than one enrolled speaker."
    return "The voice is not close enough to anybody enrolled."
