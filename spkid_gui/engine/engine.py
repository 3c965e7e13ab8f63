"""The engine: commands and audio in, events out. It is synchronous, and knows nothing of Qt."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, assert_never

from spkid_gui.audio.devices import DeviceError, list_devices
from spkid_gui.audio.files import AudioFile
from spkid_gui.engine import commands, events
from spkid_gui.engine.jobs import Job, Jobs, Watcher
from spkid_gui.engine.live.activities import Activities
from spkid_gui.engine.live.capture import Capture, Sources
from spkid_gui.engine.live.player import Player
from spkid_gui.engine.outbox import Outbox
from spkid_gui.engine.roster import Roster
from spkid_gui.engine.settings import Settings
from spkid_gui.logs import explain
from spkid_gui.workspace import demo


class Engine:
    """Call `start`, then `handle` and `step` from one thread, then `close`. Any thread may `collect`.

    None of them raises: whatever goes wrong becomes a `Failed` event, and the rest goes on.
    """

    def __init__(
        self,
        library: Path | None,
        settings: Settings,
        sources: Sources | None = None,
        wake: Callable[[], None] = lambda: None,
    ) -> None:
        """`wake` is called, from any thread, when a `step` is due at once."""
        self._first_settings = settings
        self._outbox = Outbox()
        self._emit = emit = self._outbox.put
        self._jobs = Jobs(wake)
        self._requests: dict[int, Job] = {}
        self._capture = Capture(sources or Sources(), emit)
        self._player = Player(emit)
        self._activities = Activities(self._capture, self._player, Settings(), emit)
        self._roster = Roster(library, self._jobs, emit, on_change=self._update_candidates)
        self._devices_listed = False
        self._status: events.Status | None = None

    @property
    def idle(self) -> bool:
        """Whether `step` has nothing to do but watch the library."""
        return not (self._capture.source or self._player.playing or self._jobs)

    def start(self) -> None:
        self.handle(commands.Configure(self._first_settings))

    def handle(self, command: commands.Command) -> None:
        with self._reporting():
            self._dispatch(command)

    def step(self) -> None:
        """Take in what the input has heard, and pass on what playback, jobs and the library have done."""
        for part in (self._activities, self._player, self._jobs, self._roster):
            with self._reporting():
                part.step()
        if not self._devices_listed:  # after the library, so that its models load while PortAudio starts
            self._devices_listed = True
            with self._reporting():
                self._emit(_devices_found(rescan=False))

    def collect(self) -> list[events.Event]:
        return self._outbox.collect()

    def close(self) -> None:
        for close in (self._activities.stop, self._player.stop, self._jobs.close, self._roster.close):
            with self._reporting():
                close()

    @property
    def _settings(self) -> Settings:
        return self._activities.settings

    def _dispatch(self, command: commands.Command) -> None:
        match command:
            case commands.Configure(settings):
                self._configure(settings)
            case commands.FindDevices():
                self._find_devices()
            case commands.StartMetering():
                self._activities.start_metering()
            case commands.StopMetering():
                self._activities.stop_metering()
            case commands.StartListening(file):
                self._listen(file)
            case commands.StopListening():
                self._activities.stop_listening()
            case commands.StartRecording():
                self._activities.start_recording(command)
            case commands.StopRecording(keep):
                self._activities.stop_recording(keep)
            case commands.Play(audio, request):
                self._player.play(audio, request, self._settings.output_device)
            case commands.StopPlaying():
                self._player.stop()
            case commands.FetchHeard(request):
                self._emit(events.HeardAudio(request, self._activities.heard(command)))
            case commands.RunJob(request, work):
                self._run_job(request, work)
            case commands.CancelJob(request):
                if job := self._requests.get(request):
                    job.cancel()
            case commands.StartDemo():
                self._activities.stop()
                self._roster.enter_demo(on_ready=self._play_demo)
            case commands.LeaveDemo():
                self._activities.stop()
                self._roster.leave_demo()
            case _:
                assert_never(command)

    def _configure(self, wanted: Settings) -> None:
        before = self._settings
        settings = replace(wanted, recipe=before.recipe, background=before.background)
        if settings != wanted:
            settings = replace(settings, weighting=before.weighting)
            with self._reporting():
                self._roster.use_recipe(wanted.recipe, wanted.background)
                settings = wanted
        self._activities.settings = settings
        self._emit(events.Configured(settings))
        if settings.group != before.group:
            self._update_candidates()
        if settings.input_device != before.input_device:
            with self._activities.microphone_released():
                pass

    def _find_devices(self) -> None:
        # PortAudio sees new devices only while no stream is open, but a take is worth more than they are.
        with nullcontext() if self._activities.recording else self._activities.microphone_released():
            self._emit(_devices_found(rescan=True))

    def _listen(self, file: AudioFile | None) -> None:
        self._activities.start_listening(file, self._roster.candidates(self._settings.group))

    def _play_demo(self) -> None:
        if not self._capture.source:  # else the user has started something meanwhile
            self._listen(AudioFile(demo.conversation_path()))

    def _update_candidates(self) -> None:
        self._activities.use(self._roster.candidates(self._settings.group))

    def _run_job(self, request: int, work: commands.Work) -> None:
        def end(event: events.JobEvent) -> None:
            self._requests.pop(request, None)
            self._emit(event)

        def done(result: Any) -> None:
            with self._reporting():
                self._roster.refresh()  # first, so that the result is read against the library that it left
            end(events.JobDone(request, result))

        def progress(fraction: float, activity: str) -> None:
            self._emit(events.JobProgress(request, fraction, activity))

        watcher = Watcher(
            progress,
            done,
            lambda message: end(events.JobFailed(request, message)),
            lambda: end(events.JobCancelled(request)),
        )
        try:
            self._requests[request] = self._jobs.start(partial(work, self._roster.workspace), watcher)
        except Exception as error:
            watcher.on_failed(explain(error))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._emit(events.Failed(explain(error)))
        source = self._capture.source
        status = events.Status(
            source=source.name if source else None,
            microphone_open=self._capture.is_microphone,
            listening=self._activities.listening,
            recording=self._activities.recording,
            playing=self._player.playing,
            demo=self._roster.in_demo,
        )
        if status != self._status:
            self._status = status
            self._emit(status)


def _devices_found(rescan: bool) -> events.DevicesFound:
    try:
        devices = list_devices(rescan)
    except DeviceError as error:
        return events.DevicesFound(problem=str(error))
    problem = (
        None if devices.inputs else "No microphone was found. Plug one in and look again, or use a file."
    )
    return events.DevicesFound(devices.inputs, devices.outputs, problem)
