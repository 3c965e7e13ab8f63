"""Everything that an inspection depends on, and answering it with as little new work as can be."""

from dataclasses import dataclass, field

from spkid_gui.inspection.analysis import Noise, analyse
from spkid_gui.inspection.clip import Clip
from spkid_gui.inspection.study import Inspection, Study
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.recognition.decision import DEFAULT_CAUTION
from spkid_gui.recognition.recognizer import Recognizer


@dataclass(frozen=True)
class Question:
    clip: Clip
    recognizer: Recognizer
    weighting: Weighting
    noise: Noise = field(default_factory=Noise)
    true_speaker: str | None = None
    caution: float = DEFAULT_CAUTION


class Inspector:
    """Remembers the stages of its last answer. For one thread at a time."""

    def __init__(self) -> None:
        self._study: Study | None = None

    def inspect(self, question: Question) -> Inspection:
        study, recipe = self._study, question.recognizer.recipe
        analysis = study.analysis if study else None
        sound = recipe, question.clip, question.noise
        if analysis is None or (analysis.recipe, analysis.clip, analysis.noise) != sound:
            analysis = analyse(*sound)
        setting = analysis, question.recognizer, question.true_speaker, question.caution
        if study is None or (study.analysis, study.recognizer, study.true_speaker, study.caution) != setting:
            study = self._study = Study(*setting)
        return study.weigh(question.weighting)
