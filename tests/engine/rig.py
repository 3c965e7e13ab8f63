"""The real engine without its thread, on a microphone that says what it is told to, as fast as it is read."""

import time
from collections import deque
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from spkid_gui.audio.conversion import NO_AUDIO
from spkid_gui.audio.files import read_audio
from spkid_gui.audio.sources import Block, FileSource, Source
from spkid_gui.dsp.units import RATE
from spkid_gui.engine import commands, events
from spkid_gui.engine.engine import Engine
from spkid_gui.engine.live.capture import Sources
from spkid_gui.engine.settings import Settings

PATIENCE_SECONDS = 120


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
        self._requests = count(1)
        sources = Sources(self._open_microphone, partial(FileSource, paced=False))
        self.engine = Engine(library, settings or Settings(), None if real_devices else sources)
        self.engine.start()
        self.step()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.engine.close()

    @property
    def status(self):
        return self.last(events.Status)

    @property
    def settings(self):
        return self.last(events.Configured).settings

    @property
    def turns(self):
        turns = []
        for change in self.all(events.TurnsChanged):
            turns[change.first :] = change.turns
        return turns

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def last(self, kind):
        return self.all(kind)[-1]

    def send(self, *sent):
        for command in sent:
            self.engine.handle(command)
        self.events += self.engine.collect()

    def configure(self, **changes):
        self.send(commands.Configure(replace(self.settings, **changes)))

    def step(self):
        self.engine.step()
        self.events += self.engine.collect()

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
            latest = self.all(kinds)[-1]
            return isinstance(latest, events.ModelsReady) and (
                latest.recognizer.recipe.name == self.settings.recipe
            )

        self.until(ready)
        return self

    def start_job(self, work):
        request = next(self._requests)
        self.send(commands.RunJob(request, work))
        return request

    def ending(self, request):
        endings = events.JobDone, events.JobFailed, events.JobCancelled
        self.until(lambda: any(event.request == request for event in self.all(endings)))
        return next(event for event in self.all(endings) if event.request == request)

    def run(self, work):
        """The result of a job that is expected to succeed, once its changes have their models."""
        ending = self.ending(self.start_job(work))
        assert isinstance(ending, events.JobDone), ending
        self.settle()
        return ending.result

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
        return self.last(events.Decided).decision.speaker

    def _open_microphone(self, device):
        self.microphones.append(ScriptedMicrophone(device))
        return self.microphones[-1]


def hush(seconds):
    """A quiet room."""
    return 1e-4 * np.random.default_rng(0).standard_normal(int(seconds * RATE), np.float32)
