"""The core thread: the one open input, and the metering, listening, recording and playback that share it.

It never touches the library, so nothing that another program does can hold it up.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from math import inf
from typing import Concatenate, ParamSpec

import numpy as np

from spkid_gui.audio.conversion import NO_AUDIO
from spkid_gui.audio.devices import DeviceError, list_devices
from spkid_gui.audio.files import AudioFile
from spkid_gui.audio.microphone import Microphone
from spkid_gui.audio.sources import Block, FileSource, Source
from spkid_gui.dsp.degradations import mean_power
from spkid_gui.dsp.units import Audio, decibels
from spkid_gui.engine import events
from spkid_gui.engine.listener import Listener
from spkid_gui.engine.player import Player
from spkid_gui.engine.recorder import Recorder
from spkid_gui.engine.settings import Settings
from spkid_gui.errors import explain
from spkid_gui.recipes.recipe import Recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.conversations import Tape

Arguments = ParamSpec("Arguments")

STEP_SECONDS = 0.05
CLIPPING_PEAK = 0.99

_SOUND_LOST = "Some sound was lost{}, because the computer fell behind. Closing other programs may help."
_NO_MICROPHONE = "No microphone was found. Plug one in and look again, or use a file."


class Core:
    """For one thread; any other must go through `send`. The input is open only while something needs it."""

    def __init__(self, settings: Settings, recipe: Recipe, emit: events.Emit) -> None:
        self.open_microphone: Callable[[str | None], Source] = Microphone
        self.open_file: Callable[[AudioFile], Source] = FileSource
        self.listener: Listener | None = None
        self._last_listener: Listener | None = None  # its audio outlives the listening
        self._settings, self._recipe, self._emit = settings, recipe, emit
        self._candidates: Recognizer | None = None
        self._player = Player(emit)
        self._recorder: Recorder | None = None
        self._tape: Tape | None = None
        self._source: Source | None = None
        self._is_microphone = self._metering = self._closed = False
        self._read_at = 0.0  # the source's next block holds nothing older
        self._warning: str | None = None
        self._status = events.Status()
        self._calls: deque[Callable[[], object]] = deque()
        self._due = threading.Event()

    def send(
        self,
        method: Callable[Concatenate["Core", Arguments], object],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> None:
        """Have the next `step` call a method, as in `send(Core.start_listening, file)`. Never waits."""
        self._calls.append(lambda: method(self, *args, **kwargs))
        self._due.set()

    def run(self) -> None:
        while not self._closed:
            self._due.wait(STEP_SECONDS)
            self._due.clear()
            self.step()

    def step(self) -> None:
        """Never raises: whatever goes wrong becomes a `Failed` event, and the rest goes on."""
        while self._calls:
            self._attempt(self._calls.popleft())
        self._attempt(self.read_input)
        self._attempt(self._player.step)

    def read_input(self) -> None:
        """Hand what the input has heard to the meter, the recorder and the listener."""
        if not self._source:
            return
        with self._stopping_on_failure():
            has_playback = self._is_microphone and self._player.sounded_since(self._read_at)
            self._read_at = time.monotonic()
            block = self._source.read()
            self._meter(block)
            if self._recorder and not has_playback:
                self._recorder.push(block.audio)
                if self._recorder.finished:
                    self.stop_recording()
            if block.lost:
                when = f" at {self.listener.seconds:.1f} s" if self.listener else ""
                self._emit(events.Notice(_SOUND_LOST.format(when)))
                self._interrupt_listener()
            if self.listener and len(block.audio):
                self._player.relay(self.listener.push(block.audio, self._settings, has_playback))
            if self._tape:
                self._tape.write(block.audio)
            if block.ended:
                self.stop(play_out=True)

    def configure(self, settings: Settings, recipe: Recipe) -> None:
        other_device = settings.input_device != self._settings.input_device
        self._settings, self._recipe = settings, recipe
        if other_device:
            with self._microphone_released():
                pass

    def use(self, candidates: Recognizer | None) -> None:
        self._candidates = candidates
        if self.listener and candidates:
            self.listener.use(candidates, self._settings)

    def find_devices(self, rescan: bool = True) -> None:
        # PortAudio sees new devices only while no stream is open, but a take is worth more than they are.
        with nullcontext() if self._recorder else self._microphone_released():
            try:
                inputs, outputs = list_devices("input", rescan), list_devices("output")
                self._emit(events.DevicesFound(inputs, outputs, None if inputs else _NO_MICROPHONE))
            except DeviceError as error:
                self._emit(events.DevicesFound(problem=str(error)))

    def set_metering(self, on: bool) -> None:
        """Keep the microphone open just for its `Level`."""
        if on:
            self._need_microphone()
        self._metering = on
        self._close_if_unused()

    def start_listening(self, file: AudioFile | None = None) -> None:
        """Identify live, from time zero: on the microphone, or on a file played aloud in real time."""
        if file:
            source = self.open_file(file)  # first, so that a bad file stops nothing
            self.stop()
            self._set_source(source)
            self._player.start_relay(self._settings.output_device)
        else:
            self._need_microphone()
        self.listener = self._last_listener = Listener(self._recipe, self._emit)
        assert self._source
        self._emit(events.ListeningReset(self._source.name, file))
        self.use(self._candidates)

    def stop_listening(self, play_out: bool = False) -> None:
        listener, self.listener = self.listener, None
        self.stop_taping()
        self._player.stop_relay(play_out)
        self._close_if_unused()
        if listener:
            listener.interrupt(self._settings)

    def start_taping(self, tape: Tape) -> None:
        """Write what is listened to until the listening stops."""
        self.stop_taping()
        self._tape = tape
        if not self.listener:  # it has stopped meanwhile
            self.stop_taping()

    def stop_taping(self) -> None:
        tape, self._tape = self._tape, None
        if tape:
            tape.close()
            self._emit(events.Taped(tape.key))

    def heard(self, start: float | None, end: float | None, as_take: bool) -> Audio:
        return self._last_listener.audio(start, end, as_take) if self._last_listener else NO_AUDIO

    def start_recording(self, speech_seconds: float = inf, seconds: float = inf) -> None:
        """Record until there is that much usable speech, or for that long. One `Recorded` ends it."""
        recorder = Recorder(speech_seconds, seconds, self._emit)
        self._player.stop()
        self._need_microphone()
        if self._recorder:
            self._emit(self._recorder.result())
        self._recorder = recorder

    def stop_recording(self, keep: bool = True) -> None:
        recorder, self._recorder = self._recorder, None
        self._close_if_unused()
        if recorder and keep:
            self._emit(recorder.result())

    def play(self, audio: Audio | Iterable[Audio], request: int) -> None:
        """In place of whatever is playing. The microphone is not recorded meanwhile."""
        self._player.play(audio, request, self._settings.output_device)

    def stop_playing(self) -> None:
        self._player.stop()

    def stop(self, play_out: bool = False) -> None:
        """Close the input, and hand over the take so far."""
        self._metering = False
        try:
            self.stop_recording()
        finally:
            self.stop_listening(play_out)

    def forget(self) -> None:
        """Stop, and drop the candidates and what was heard."""
        self.listener = self._last_listener = self._candidates = None
        self.stop()
        self._emit(events.ListeningReset(None))

    def close(self) -> None:
        self._closed = True
        self.forget()
        self._player.stop()

    def _meter(self, block: Block) -> None:
        # Some systems gate the pauses to zeros, so one warning stands for as long as the source is open.
        if block.warning and block.warning != self._warning:
            self._warning = block.warning
            self._emit(events.Notice(block.warning))
        if len(block.audio):
            peak = float(np.abs(block.audio).max())
            peak_db, rms_db = float(decibels(peak**2)), float(decibels(mean_power(block.audio)))
            self._emit(events.Level(peak_db, rms_db, peak >= CLIPPING_PEAK))

    def _interrupt_listener(self) -> None:
        if self.listener:
            self.listener.interrupt(self._settings)

    def _set_source(self, source: Source | None, is_microphone: bool = False) -> None:
        previous, self._source, self._is_microphone = self._source, source, is_microphone
        self._read_at, self._warning = time.monotonic(), None
        if previous:
            previous.close()

    def _need_microphone(self) -> None:
        """In place of a file, which is then no longer listened to."""
        if not self._is_microphone:
            self.stop_listening()
            self._set_source(self.open_microphone(self._settings.input_device), is_microphone=True)

    def _close_if_unused(self) -> None:
        if not (self._metering or self.listener or self._recorder):
            self._set_source(None)

    @contextmanager
    def _microphone_released(self) -> Iterator[None]:
        """Close the microphone if it is open, and afterwards go on with the one that the settings name."""
        if not self._is_microphone:
            yield
            return
        with self._stopping_on_failure():
            self._set_source(None)
            yield
            self._set_source(self.open_microphone(self._settings.input_device), is_microphone=True)
            self._interrupt_listener()

    @contextmanager
    def _stopping_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.stop()
            raise

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except Exception as error:
            self._emit(events.Failed(explain(error)))
        source = self._source.name if self._source else None
        listening, recording = bool(self.listener), bool(self._recorder)
        playing, taping = self._player.playing, self._tape.key if self._tape else None
        status = events.Status(source, self._is_microphone, listening, recording, playing, taping)
        if status != self._status:
            self._status = status
            self._emit(status)
