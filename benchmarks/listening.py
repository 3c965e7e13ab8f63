"""A set's clips in the yardstick's conditions and places, for benchmarks that look inside the engine."""

import numpy as np

from benchmarks.staging import recordings, yardstick
from spkid_gui.parallel import in_parallel
from spkid_gui.recognition.recognizer import Recognizer


class Listening:
    def __init__(self, shared, name="sessions", place=None):
        self._conditions, self._measure = yardstick(shared, "conditions"), yardstick(shared, "measure")
        self._corpus, self._folder, self._place = shared / "corpus", shared / "corpus" / name, place
        self.conditions = list(self._conditions.CONDITIONS)
        self.speakers = sorted(path.name for path in (self._folder / "enroll").iterdir())

    def enrolled(self, recipe):
        def voice(name):
            return recipe.enrol([self._heard([path]) for path in (self._folder / "enroll" / name).iterdir()])

        return Recognizer(recipe, dict(zip(self.speakers, in_parallel(voice, self.speakers), strict=True)))

    def each_clip(self, work, condition="clean", join=1, strangers=True):
        """Every test clip's speaker, and what `work` makes of its audio. A clip is `join` files."""
        noises = recordings(self._corpus / ("sounds" if condition == "bursts" else "noise") / "test")

        def result(paths):
            return work(
                self._conditions.degrade(
                    self._heard(paths), condition, self._measure.name_of(paths[0]), noises
                )
            )

        clips = self._measure.test_clips(self._folder, join)
        clips = [paths for paths in clips if strangers or paths[0].parent.name in self.speakers]
        return np.array([paths[0].parent.name for paths in clips]), list(in_parallel(result, clips))

    def _heard(self, paths):
        audio, name = np.concatenate([*map(self._measure.read, paths)]), self._measure.name_of(paths[0])
        return self._measure.in_place(audio, self._place, name, self._corpus).astype(np.float32)
