"""The corpus's test clips under the yardstick's conditions, for benchmarks that look inside the engine."""

import runpy

import numpy as np

from benchmarks.staging import recordings
from spkid_gui.dsp.degradations import noise_at_snr
from spkid_gui.dsp.music import music
from spkid_gui.dsp.units import RATE


class Listening:
    def __init__(self, shared, name="sessions"):
        yardstick = runpy.run_path(shared / "yardstick" / "conditions.py")
        self.conditions, self._degrade = list(yardstick["CONDITIONS"]), yardstick["degrade"]
        self._folder, self._noises = (
            shared / "corpus" / name,
            recordings(shared / "corpus" / "noise" / "test"),
        )
        self.speakers = sorted(path.name for path in (self._folder / "enroll").iterdir())

    def takes(self, speaker):
        return recordings(self._folder / "enroll" / speaker)

    def clips(self, condition, roles=("test",)):
        """Pairs of speaker and audio. In our own condition, `jingle`, 3 s of music follow the speech."""
        rng = np.random.default_rng(0)
        for folder in sorted(folder for role in roles for folder in self._folder.glob(f"{role}/*")):
            for path, audio in zip(sorted(folder.iterdir()), recordings(folder), strict=True):
                if condition == "jingle":
                    yield folder.name, np.concatenate([audio, noise_at_snr(music(3 * RATE, rng), audio, 0)])
                else:
                    yield (
                        folder.name,
                        self._degrade(audio, condition, f"{folder.name}/{path.stem}", self._noises),
                    )
