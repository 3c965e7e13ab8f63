"""Where the Inspector's sound comes from: a file, a take, what was heard live, or the example."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from spkid_gui.audio.files import AudioFile
from spkid_gui.corpus.recordings import open_recording
from spkid_gui.corpus.speakers import Recordings
from spkid_gui.dsp.units import Audio
from spkid_gui.engine.jobs import Job
from spkid_gui.formats import duration
from spkid_gui.inspection.analysis import Clip, Noise, cut_clip, read_clip
from spkid_gui.inspection.example import OutsideSpeakers, example
from spkid_gui.progress import Progress
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.storage.records import Take
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.page import Context
from spkid_gui.ui.pages.inspector.session import Session, Sound
from spkid_gui.ui.widgets.controls import Choice, Menu
from spkid_gui.ui.widgets.dialogs import Dialog
from spkid_gui.ui.widgets.engine_controls import JobProgress
from spkid_gui.ui.widgets.files import pick_file
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace.workspace import Workspace

Reader = Callable[[Workspace, float, Progress], Clip]
"""Gives the part of a recording that starts at a time."""


class Sources:
    def __init__(self, page: QWidget, context: Context, session: Session) -> None:
        self.progress = JobProgress(context.bridge)
        self._page, self._context, self._session = page, context, session
        self._reader: Reader | None = None
        self._file: AudioFile | None = None

    def fill_menu(self, menu: Menu) -> None:
        menu.add("A file…", self.choose_file, "folder-open")
        menu.add("An enrolment take…", self.choose_take, "user")
        menu.add("The last half minute heard", self.open_heard, "history")
        menu.addSeparator()
        menu.add("An example", self.open_example, "sparkles")

    def choose_file(self) -> None:
        if path := pick_file(self._page, "Choose a recording"):
            self.open_files([path])

    def open_files(self, paths: list[Path], track: int | None = None) -> None:
        if len(paths) > 1:
            self._context.notices.post(f"The Inspector shows one recording at a time: {paths[0].name}.")
        file = open_recording(paths[0], track)
        self._open(lambda _, start, progress: read_clip(file, start, progress=progress), file=file)

    def open_audio(
        self, audio: Audio, title: str, speaker: str | None = None, noise: Noise | None = None
    ) -> None:
        """`speaker` is who truly speaks, if that is known."""
        self._open(lambda _, start, progress: cut_clip(audio, title, start), speaker, noise)

    def choose_take(self) -> None:
        if self._context.bridge.library.speakers:
            _TakeDialog(self._page, self._context.bridge, self._open_take).open()
        else:
            self._context.notices.post("There are no takes yet. Enrol somebody first.")

    def open_heard(
        self, start: float | None = None, end: float | None = None, title: str = "Heard live"
    ) -> None:
        """Between two live times. Noise that Live added is added afresh here, so that it is never taught."""
        bridge = self._context.bridge

        def open_audio(audio: Audio) -> None:
            if not len(audio):
                self._context.notices.post("Nothing has been heard yet. Press Listen on the Live page first.")
                return
            added = bridge.settings.noise
            self.open_audio(audio, title, noise=Noise(added.kind, added.snr_db) if added else None)

        bridge.fetch_heard(open_audio, start, end, as_take=True)

    def open_example(self) -> None:
        chosen = self._session.recipe, self._context.bridge.settings.background

        def prepare(_: Workspace, progress: Progress) -> Sound:
            trial = example(load_recipe(*chosen), demo := OutsideSpeakers.of_demo(), progress)
            return Sound(trial.clip, trial.noise, trial.true_speaker, demo, trial.weighting)

        self.progress.run("Preparing an example", prepare, self._session.open)

    def open_with_voices(
        self, read: Callable[[Workspace], tuple[Audio, Recordings]], title: str, speaker: str, recipe: str
    ) -> None:
        """`read` gives a short clip, and the recordings of the speakers to judge it against."""

        def prepare(workspace: Workspace, _: Progress) -> Sound:
            audio, recordings = read(workspace)
            return Sound(cut_clip(audio, title), speaker=speaker, among=OutsideSpeakers(recordings))

        self.progress.run("Reading", prepare, partial(self._session.open, recipe=recipe))

    def turn_to(self, start: float) -> None:
        if reader := self._reader:
            self.progress.run("Reading", lambda space, progress: reader(space, start, progress), self._turned)

    def _turned(self, clip: Clip) -> None:
        self._session.change(clip=clip)
        if self._file:
            self._context.notices.report_reading(self._file)

    def _open_take(self, speaker: str, take: Take) -> None:
        title = f"{speaker}: {take.label}"
        self._open(
            lambda workspace, start, _: cut_clip(workspace.library.audio(take.id), title, start), speaker
        )

    def _open(
        self,
        reader: Reader,
        speaker: str | None = None,
        noise: Noise | None = None,
        file: AudioFile | None = None,
    ) -> None:
        def opened(clip: Clip) -> None:
            self._reader, self._file = reader, file
            self._session.open(Sound(clip, noise or Noise(), speaker))
            if file:
                self._context.notices.report_reading(file)
                self._context.notices.offer_tracks(file, partial(self.open_files, [Path(file.path)]))

        self.progress.run("Reading", lambda workspace, progress: reader(workspace, 0.0, progress), opened)


class _TakeDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, on_take: Callable[[str, Take], object]) -> None:
        self.speaker = Choice(
            "Speaker", {each.name: each.name for each in bridge.library.speakers}, characters=24
        )
        self.take = Choice("Take", characters=24)
        caveat = "The speaker's model was made from this take, so it will fit better than new speech would."
        parts = self.speaker, self.take, Label(caveat, tone="muted", wrap=True)
        super().__init__(parent, "Inspect an enrolment take", *parts, action="Inspect")
        self._bridge = bridge
        self._job: Job | None = None
        self.speaker.chosen.connect(self._list_takes)
        self.accepted.connect(lambda: on_take(self.speaker.value, self.take.value))
        self.finished.connect(self._stop_listing)
        self._list_takes(self.speaker.value)

    def _list_takes(self, name: str) -> None:
        self._stop_listing()
        self._show_takes([])
        self._job = self._bridge.run(lambda workspace, _: workspace.library.takes(name), self._show_takes)

    def _stop_listing(self) -> None:
        if self._job:
            self._job.cancel()

    def _show_takes(self, takes: list[Take]) -> None:
        self.take.set_options({take: f"{take.label}, {duration(take.seconds)}" for take in takes})
        self.action.setEnabled(bool(takes))
