"""A clip against the enrolled speakers, without weighting and under one weighting after another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from spkid_gui.charts.palette import LIGHT, Ink
from spkid_gui.dsp.units import Array
from spkid_gui.errors import SpkidError
from spkid_gui.inspection.analysis import AnalysedClip, Clip, Noise, analyse
from spkid_gui.methods.sdr import counted_weight, discrimination_rates
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Weighting
from spkid_gui.recognition.decision import DEFAULT_CAUTION, Decision
from spkid_gui.recognition.diarisation.segmentation import chunks
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.second_voice import voices_heard, with_voices

TOP_CANDIDATES = 3
MOST_CONTENDERS = 20
"""SDR is the true speaker's share among this many: themselves and their closest rivals."""


@dataclass(frozen=True)
class Trial:
    """Everything that an inspection depends on."""

    clip: Clip
    recognizer: Recognizer
    weighting: Weighting
    noise: Noise = field(default_factory=Noise)
    true_speaker: str | None = None
    caution: float = DEFAULT_CAUTION
    compared: tuple[Recognizer, Weighting] | None = None
    """The same speakers under another recipe, which is to hear the same sound."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """What the frames come to under one weighting. Its C columns are `Inspection.speakers`."""

    decision: Decision
    weights: Array  # (T,) of the full band
    encoder_evidence: Array  # (encoders, T, C)
    sdr: Array | None  # (T,) given the true speaker and a rival

    @cached_property
    def evidence(self) -> Array:
        """(T, C) for a speaker where positive, against where negative."""
        return self.encoder_evidence.sum(axis=0)

    @cached_property
    def totals(self) -> Array:
        """(T, C) the running totals of the evidence, scaled so that they end at the scores."""
        return np.cumsum(self.evidence, axis=0) / counted_weight(self.evidence, self.weights)


@dataclass(frozen=True, eq=False)
class Inspection:
    analysis: AnalysedClip
    weighting: Weighting
    speakers: tuple[str, ...]  # the top candidates, then the unweighted winner and the true speaker
    true_speaker: str | None
    contenders: int  # SDR is 1 / this by chance
    weighted: Outcome
    unweighted: Outcome
    compared: "Inspection | None" = None

    @cached_property
    def leads(self) -> dict[str, Array]:
        """By encoder, (T,) its evidence for the best candidate, less that for the second if there is one."""
        parts = self.weighted.encoder_evidence[..., :2]
        return dict(
            zip(self.analysis.recipe.encoders, parts @ np.array([1, -1])[: parts.shape[2]], strict=True)
        )

    @property
    def encoder_shares(self) -> dict[str, float]:
        """Each one's part of that lead. The sizes add up to 1, and a negative one goes against the best."""
        total = sum(abs(float(lead.sum())) for lead in self.leads.values()) or 1
        return {name: float(lead.sum()) / total for name, lead in self.leads.items()}

    def inks(self, usual: Callable[[str], int]) -> dict[str, Ink]:
        """Each keeps their usual colour, unless they have none or it is taken: then the first free."""
        free, inks = list(range(len(LIGHT.series))), dict[str, Ink]()
        others = set(self.compared.speakers if self.compared else ()) - set(self.speakers)
        for name in sorted(self.speakers) + sorted(others):  # not by rank, which changes during a drag
            wanted = usual(name)
            inks[name] = free.pop(free.index(wanted) if wanted in free else 0) if free else "faint"
        return inks


class Inspector:
    """Reuses what it can of its last inspection, so that a drag is quick. For one thread at a time."""

    def __init__(self) -> None:
        self._analyse, self._baseline = lru_cache(2)(analyse), lru_cache(2)(_Baseline)

    def inspect(self, trial: Trial) -> Inspection:
        analysis = self._analyse(trial.recognizer.recipe, trial.clip, trial.noise)
        baseline = self._baseline(analysis, trial.recognizer, trial.true_speaker, trial.caution)
        inspection = baseline.weigh(trial.weighting)
        if trial.compared is None:
            return inspection
        recognizer, weighting = trial.compared
        other = replace(trial, recognizer=recognizer, weighting=weighting, compared=None)
        return replace(inspection, compared=self.inspect(other))


class _Baseline:
    """The frames scored without weighting, which every weighting is compared with."""

    def __init__(
        self, analysis: AnalysedClip, recognizer: Recognizer, true_speaker: str | None, caution: float
    ) -> None:
        if true_speaker is not None and true_speaker not in recognizer.voices:
            raise SpkidError(
                f"{true_speaker} is not among the candidates. `spkid list` shows who is enrolled."
            )
        self.analysis, self.recognizer = analysis, recognizer
        self.true_speaker, self.caution = true_speaker, caution
        self._heard = voices_heard(recognizer, chunks([analysis.frames]))
        self._unweighted = self._decide(UNWEIGHTED)
        self._contenders = self._find_contenders()
        self._unweighted_evidence: dict[str, Array] = {}

    def weigh(self, weighting: Weighting) -> Inspection:
        decision = self._decide(weighting)
        best = [*decision.candidates[:TOP_CANDIDATES], *self._unweighted.candidates[:1]]
        speakers = tuple(dict.fromkeys([*(each.speaker for each in best), *self._contenders[:1]]))
        needed = list(dict.fromkeys([*speakers, *self._contenders]))
        if missing := [name for name in needed if name not in self._unweighted_evidence]:
            self._unweighted_evidence |= self._evidence(UNWEIGHTED, missing)
        return Inspection(
            self.analysis,
            weighting,
            speakers,
            self.true_speaker,
            len(self._contenders),
            self._outcome(decision, weighting, self._evidence(weighting, needed), speakers),
            self._outcome(self._unweighted, UNWEIGHTED, self._unweighted_evidence, speakers),
        )

    def _decide(self, weighting: Weighting) -> Decision:
        decision = self.recognizer.decide(self.analysis.frames, weighting, self.caution, thorough=True)
        return with_voices(decision, self._heard)

    def _find_contenders(self) -> list[str]:
        """The true speaker first. The rivals are chosen once, so that SDRs compare across weightings."""
        if self.true_speaker is None:
            return []
        names = self.recognizer.speakers
        if len(names) > MOST_CONTENDERS:
            names = tuple(names[index] for index in np.argsort(-self.recognizer.scores(self.analysis.frames)))
        return list(dict.fromkeys([self.true_speaker, *names]))[:MOST_CONTENDERS]

    def _evidence(self, weighting: Weighting, speakers: Sequence[str]) -> dict[str, Array]:
        """By speaker, (T, encoders)."""
        columns = self.recognizer.encoder_evidence(self.analysis.frames, weighting, speakers).T
        return dict(zip(speakers, columns, strict=True))

    def _outcome(
        self, decision: Decision, weighting: Weighting, evidence: dict[str, Array], speakers: Sequence[str]
    ) -> Outcome:
        frames = self.analysis.frames

        def columns(names: Sequence[str]) -> Array:
            shape = len(names), len(frames), len(self.recognizer.recipe.encoders)
            return np.array([evidence[name] for name in names], np.float32).reshape(shape).T

        sdr = discrimination_rates(columns(self._contenders).sum(axis=0), 0) if self._contenders[1:] else None
        return Outcome(decision, weighting(frames.snr_db), columns(speakers), sdr)
