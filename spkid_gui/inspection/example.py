"""Inspecting among speakers who are not in the library: the demo voices, or those of a Lab run."""

from dataclasses import replace
from itertools import product

from spkid_gui.audio.files import AudioFile, read_audio
from spkid_gui.corpus.speakers import Recordings
from spkid_gui.inspection.analysis import Noise, analyse, read_clip
from spkid_gui.inspection.inspector import Trial
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Weighting
from spkid_gui.paths import resource_path
from spkid_gui.progress import Progress, part_of, silent, tracked
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.recognizer import Recognizer

_CLIPS_TRIED = 3
_SNRS_TRIED_DB = 20, 15, 10, 5, 0
_SNRS_FOR_A_NETWORK_DB = 0, -5, -10  # which needs no help in less noise


class OutsideSpeakers:
    """They are enrolled under a recipe when it is first asked for."""

    def __init__(self, recordings: Recordings) -> None:
        self.recordings = recordings
        self._recognizers: dict[str, Recognizer] = {}

    @classmethod
    def of_demo(cls) -> "OutsideSpeakers":
        folders = sorted(resource_path("demo", "enroll").iterdir())
        return cls({folder.name: [*map(read_audio, sorted(folder.iterdir()))] for folder in folders})

    def recognizer(self, recipe: Recipe, progress: Progress = silent) -> Recognizer:
        if recipe.key not in self._recognizers:
            names = tracked(list(self.recordings), progress, "Learning the voices")
            voices = {name: recipe.enrol(self.recordings[name]) for name in names}
            self._recognizers[recipe.key] = Recognizer(recipe, voices)
        return self._recognizers[recipe.key]


def example(recipe: Recipe, demo: OutsideSpeakers, progress: Progress = silent) -> Trial:
    """Of a few synthetic demo clips and levels of white noise, the case in which weighting helps most."""
    recognizer = demo.recognizer(recipe, part_of(progress, 0, 0.6))
    clips = [
        (name, replace(read_clip(AudioFile(path)), title="Best-case example"))
        for name in recognizer.speakers
        for path in sorted(resource_path("demo", "test", name).iterdir())[:_CLIPS_TRIED]
    ]
    trials = [
        Trial(clip, recognizer, recipe.weighting_to_compare, Noise("white", snr_db), name)
        for (name, clip), snr_db in product(clips, _SNRS_FOR_A_NETWORK_DB if recipe.quick else _SNRS_TRIED_DB)
    ]
    return max(tracked(trials, part_of(progress, 0.6, 1), "Choosing an example"), key=_gain)


def _gain(trial: Trial) -> tuple[int, int, float]:
    """How much weighting helps: to the right name, else to first place, and then to more confidence."""
    recognizer = trial.recognizer
    frames = analyse(recognizer.recipe, trial.clip, trial.noise).frames

    def merit(weighting: Weighting) -> tuple[bool, bool, float]:
        decision, truth = recognizer.decide(frames, weighting, thorough=True), trial.true_speaker
        chances = {each.speaker: each.probability for each in decision.candidates}
        return decision.speaker == truth, next(iter(chances), None) == truth, chances.get(truth or "", 0)

    after, before = merit(trial.weighting), merit(UNWEIGHTED)
    return after[0] - before[0], after[1] - before[1], after[2] - before[2]
