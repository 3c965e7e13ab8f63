"""Metering, listening and recording, which share one input. It is open only while one of them goes on."""

from collections.abc import Iterator
from contextlib import contextmanager

from spkid_gui.audio.conversion import NO_AUDIO
from spkid_gui.audio.files import AudioFile
from spkid_gui.audio.sources import Block
from spkid_gui.dsp.units import Audio
from spkid_gui.engine import commands, events
from spkid_gui.engine.events import Emit
from spkid_gui.engine.live.capture import Capture
from spkid_gui.engine.live.listener import Listener
from spkid_gui.engine.live.player import Player
from spkid_gui.engine.live.recorder import Recorder
from spkid_gui.engine.settings import Settings
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recognition.recognizer import Recognizer


class Activities:
    def __init__(self, capture: Capture, player: Player, settings: Settings, emit: Emit) -> None:
        self.settings = settings
        self.listening = False
        self._capture = capture
        self._player = player
        self._emit = emit
        self._metering = False
        self._listener: Listener | None = None  # outlives the listening, for the sake of its audio
        self._recorder: Recorder | None = None

    @property
    def recording(self) -> bool:
        return self._recorder is not None

    def start_metering(self) -> None:
        self._open_microphone()
        self._metering = True

    def stop_metering(self) -> None:
        self._metering = False
        self._close_if_unused()

    def start_listening(self, file: AudioFile | None, recognizer: Recognizer | None) -> None:
        recipe = load_recipe(self.settings.recipe, self.settings.background)
        if file:
            source = self._capture.sources.file(file)  # first, so that a bad file stops nothing
            self.stop()
            self._capture.use(source)
            self._player.start_relay(self.settings.output_device)
        else:
            self._open_microphone()
        assert self._capture.source
        self._listener, self.listening = Listener(recipe, self._emit), True
        self._emit(events.ListeningStarted(self._capture.source.name))
        self.use(recognizer)

    def stop_listening(self, play_out: bool = False) -> None:
        was_listening, self.listening = self.listening, False
        self._player.stop_relay(play_out)
        self._close_if_unused()
        if self._listener and was_listening:
            self._listener.interrupt(self.settings)

    def use(self, recognizer: Recognizer | None) -> None:
        if self._listener and self.listening and recognizer:
            self._listener.use(recognizer, self.settings)

    def heard(self, wanted: commands.FetchHeard) -> Audio:
        return self._listener.audio(wanted.start, wanted.end, wanted.as_take) if self._listener else NO_AUDIO

    def start_recording(self, goal: commands.StartRecording) -> None:
        recorder = Recorder(goal, self._emit)
        self._player.stop()
        self._open_microphone()
        if self._recorder:
            self._emit(self._recorder.result())
        self._recorder = recorder

    def stop_recording(self, keep: bool = True) -> None:
        recorder, self._recorder = self._recorder, None
        self._close_if_unused()
        if recorder and keep:
            self._emit(recorder.result())

    def stop(self, play_out: bool = False) -> None:
        """End everything, and hand over the take so far."""
        self._metering = False
        try:
            self.stop_recording()
        finally:
            self.stop_listening(play_out)

    @contextmanager
    def microphone_released(self) -> Iterator[None]:
        """Close the microphone if it is open, and afterwards go on with the one that the settings name."""
        if not self._capture.is_microphone:
            yield
            return
        with self._stopping_on_failure():
            self._capture.close()
            yield
            self._capture.open_microphone(self.settings.input_device)
            if self._listener and self.listening:
                self._listener.interrupt(self.settings)

    def step(self) -> None:
        if self._capture.source:
            with self._stopping_on_failure():
                has_playback = self._capture.is_microphone and self._player.sounded_since(
                    self._capture.read_at
                )
                self._take(self._capture.read(), has_playback)

    def _take(self, block: Block, has_playback: bool) -> None:
        listener = self._listener if self.listening else None
        if block.lost:
            self._emit(events.Overflowed(listener.seconds if listener else None))
        if self._recorder and not has_playback:
            self._recorder.push(block.audio)
            if self._recorder.finished:
                self.stop_recording()
        if listener and block.lost:
            listener.interrupt(self.settings)
        if listener and len(block.audio):
            self._player.relay(listener.push(block.audio, self.settings, has_playback))
        if block.ended:
            self.stop(play_out=True)

    def _open_microphone(self) -> None:
        """In place of a file, which is then no longer listened to."""
        if not self._capture.is_microphone:
            self.stop_listening()
            self._capture.open_microphone(self.settings.input_device)

    def _close_if_unused(self) -> None:
        if not (self._metering or self.listening or self.recording):
            self._capture.close()

    @contextmanager
    def _stopping_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.stop()
            raise
