"""The real engine without its thread, on a microphone that says what it is told to, as fast as it is read."""

import time
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from operator import methodcaller

import numpy as np

from spkid_gui.audio.conversion import NO_AUDIO
from spkid_gui.audio.files import read_audio
from spkid_gui.audio.sources import Block, FileSource, Source
from spkid_gui.dsp.units import RATE
from spkid_gui.engine import events
from spkid_gui.engine.engine import Engine
from spkid_gui.engine.settings import Settings

PATIENCE_SECONDS = 120


class _Calls:
    def __getattr__(self, method):
        return partial(methodcaller, method)


call = _Calls()
"""`call.start_listening(path)` is that call on the core, for `Rig.send`."""


@dataclass
class Outcome:
    """All that a job told."""

    progress: list = field(default_factory=list)
    results: list = field(default_factory=list)
    failure: str | None = None
    ended: bool = False


class ScriptedMicrophone(Source):
    def __init__(self, device):
        self.name = device or "default"
        self.script = deque()
        """Blocks to give, and errors to raise."""
        self.closed = False

    def read(self):
        step = self.script.popleft() if self.script else Block(NO_AUDIO)
        if isinstance(step, Exception):
            raise step
        return step

    def close(self):
        self.closed = True


class Rig:
    def __init__(self, library, settings=None, real_devices=False):
        self.microphones = []
        self.events = []
        self.engine = Engine(library, settings or Settings(), lambda event: self.events.append(event))
        if not real_devices:
            self.engine.core.open_microphone = self._open_microphone
            self.engine.core.open_file = partial(FileSource, paced=False)
        self.step()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.engine.close()
        self.engine.core.step()

    @property
    def status(self):
        return self.engine.status

    @property
    def settings(self):
        return self.engine.settings

    @property
    def turns(self):
        turns = []
        for event in self.all(events.Decided):
            turns[event.update.first_turn :] = event.update.turns
        return turns

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def last(self, kind):
        return self.all(kind)[-1]

    def send(self, *calls):
        for one in calls:
            self.engine.send(one)
        self.step()

    def configure(self, **changes):
        self.engine.configure(**changes)
        self.step()

    def step(self):
        self.engine.core.step()
        self.engine.poll()

    def heard(self, *stretch, as_take=False):
        answers = []
        self.engine.fetch_heard(answers.append, *stretch, as_take=as_take)
        self.step()
        return answers[0]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, self.all(events.Failed)
            time.sleep(0.005)
            self.step()

    def settle(self):
        """Wait until the latest change to the library has its models."""

        def ready():
            kinds = events.LibraryChanged, events.ModelsProgress, events.ModelsReady
            latest = (self.all(kinds) or [None])[-1]
            return isinstance(latest, events.ModelsReady) and (
                latest.recognizer.recipe.name == self.settings.recipe
            )

        self.until(ready)
        self.step()
        return self

    def start_job(self, work, saves=False):
        outcome = Outcome()
        outcome.job = self.engine.run(
            work,
            outcome.results.append,
            on_failed=partial(setattr, outcome, "failure"),
            on_progress=lambda *report: outcome.progress.append(report),
            on_end=partial(setattr, outcome, "ended", True),
            saves=saves,
        )
        return outcome

    def ending(self, outcome):
        self.until(lambda: outcome.ended)
        return outcome

    def run(self, work):
        """The result of a job that is expected to succeed, once its changes have their models."""
        outcome = self.ending(self.start_job(work))
        assert outcome.results, outcome.failure
        self.settle()
        return outcome.results[0]

    def hear(self, *sounds):
        """Files or arrays into the microphone, for as long as it stays open."""
        audio = np.concatenate([one if isinstance(one, np.ndarray) else read_audio(one) for one in sounds])
        microphone = self.microphones[-1]
        microphone.script += map(Block, np.array_split(audio, max(1, len(audio) * 10 // RATE)))
        while microphone.script and not microphone.closed:
            self.step()

    def named_while_hearing(self, *sounds):
        """The name on show at the end of the sounds, or None."""
        self.hear(*sounds)
        return self.last(events.Decided).update.decision.speaker

    def _open_microphone(self, device):
        self.microphones.append(ScriptedMicrophone(device))
        return self.microphones[-1]


def hush(seconds):
    """A quiet room."""
    return 1e-4 * np.random.default_rng(0).standard_normal(int(seconds * RATE), np.float32)
