"""The Enrol page: who is being enrolled, and what becomes of each recording."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QStackedWidget

from spkid_gui.dsp.units import Audio
from spkid_gui.engine import events
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress
from spkid_gui.storage.records import Removal, Speaker, Take
from spkid_gui.storage.text import clean_name
from spkid_gui.ui.context import Context
from spkid_gui.ui.pages.base import Page
from spkid_gui.ui.pages.enrol.reading import ENOUGH_SECONDS, ReadingCard
from spkid_gui.ui.pages.enrol.remarks import Remarks
from spkid_gui.ui.theme import font
from spkid_gui.ui.widgets.avatar import Avatar
from spkid_gui.ui.widgets.buttons import Button
from spkid_gui.ui.widgets.dialogs import NameField, ask_name
from spkid_gui.ui.widgets.file_drop import FileDrop, accept_drops
from spkid_gui.ui.widgets.formats import counted
from spkid_gui.ui.widgets.job_progress import JobProgress
from spkid_gui.ui.widgets.layout import add, column, row
from spkid_gui.ui.widgets.panels import Banner, Card, EmptyState
from spkid_gui.ui.widgets.take_list import TakeList
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace.enrolment import Enrolment
from spkid_gui.workspace.workspace import Workspace


class EnrolPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Enrol", "Teach spkid a voice in about half a minute")
        self._replacing: Take | None = None
        self._unsaved: list[tuple[str, Audio]] = []
        self.name = NameField("Who is speaking? Type a name")
        self.name.setFont(font("heading"))
        self._avatar = Avatar(44)
        self._standing = Label(role="caption", tone="muted", wrap=True)
        self.reading = ReadingCard(context.bridge)
        self.takes = TakeList(context)
        self.files = FileDrop("Or drop in recordings")
        self.job = JobProgress(context.bridge)
        self.remarks = Remarks(context, on_merged=self.begin)
        self._retry = Banner("", "error", Button("Save again", on_click=self._save_unsaved))
        self._ready = Banner(
            "",
            "good",
            Button("Enrol another", kind="quiet", on_click=self.begin),
            Button("Try it live", "activity", "primary", on_click=self._try_live),
        )
        self._take_area = QStackedWidget()
        self._take_area.addWidget(
            EmptyState("audio-lines", "No takes yet", "Type a name, then press Record and read the passage.")
        )
        self._take_area.addWidget(self.takes)

        who = Card(row(self._avatar, (column(self.name, self._standing, spacing=4), 1), spacing=14))
        left = column(who, (self.reading, 1), self._retry, self._ready)
        right = column((Card((self._take_area, 1), title="Takes"), 1), self.remarks, self.job, self.files)
        add(self.body, row((left, 3), (right, 2), spacing=12))

        self.bind("Space", self._toggle_recording)
        accept_drops(self, "Drop to enrol from these recordings", self.add_files)
        self.files.chosen.connect(self.add_files)
        self.name.textChanged.connect(self._refresh)
        self.name.textEdited.connect(self.remarks.clear)
        self.name.returnPressed.connect(self.reading.record.setFocus)
        self.takes.redo_requested.connect(self.redo)
        self.reading.record_pressed.connect(self._toggle_recording)
        self.reading.recorder.recorded.connect(self._on_recorded)
        self.reading.recorder.active_changed.connect(self._refresh)
        context.bridge.library_switched.connect(self.remarks.clear)
        context.bridge.on(events.LibraryChanged, self, self._on_library)

    def begin(self, name: str = "") -> None:
        self.name.setText(name)
        self.remarks.clear()
        self.take_focus()

    def redo(self, take: Take) -> None:
        """Record a take in place of `take`, which stays until the new one is stored."""
        if not self.reading.recorder.active:
            self._replacing = take
            self.reading.start(replacing_seconds=take.speech_seconds)

    def add_files(self, paths: Sequence[Path], track: int | None = None) -> None:
        if self.job.running or self.reading.recorder.active:
            self.context.notices.post("Wait for the take in hand to finish, then add these files again.")
        elif not self.name.name:

            def add_as(name: str) -> None:
                self.begin(name)
                self.add_files(paths, track)

            suggestion = paths[0].name if paths[0].is_dir() else ""
            names = self.context.bridge.names
            ask_name(self, "Who speaks in these?", add_as, action="Enrol", initial=suggestion, names=names)
        elif name := self._valid_name():
            self.job.run(
                "Reading the recordings",
                lambda workspace, progress: workspace.add_files(name, paths, progress, track),
                self._on_files_added,
            )

    def _on_files_added(self, enrolment: Enrolment) -> None:
        self.remarks.review(enrolment)
        for file in enrolment.multitrack:
            self.context.notices.offer_tracks(file, partial(self.add_files, [Path(file.path)]))

    def take_focus(self) -> None:
        (self if self.name.name else self.name).setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # another page was chosen, as opposed to minimising
            self.reading.recorder.stop()

    def _speaker(self) -> Speaker | None:
        try:
            name = clean_name(self.name.name)
        except SpkidError:
            return None
        return next((each for each in self.context.bridge.library.speakers if each.name == name), None)

    def _valid_name(self) -> str | None:
        try:
            if (name := clean_name(self.name.name)) in self.context.bridge.library.guests:
                raise SpkidError(f'"{name}" is a guest, and would be forgotten. Keep them on Live first.')
            return name
        except SpkidError as error:
            self._standing.setText(str(error) if self.name.name else "Type a name first.")
            self._standing.set_tone("danger")
            self.name.setFocus()
            return None

    def _toggle_recording(self) -> None:
        if self.reading.recorder.active:
            self.reading.recorder.stop()
        elif self._valid_name():
            self._replacing = None
            if self.name.hasFocus():
                self.setFocus()
            self.reading.start()

    def _on_recorded(self, recorded: events.Recorded) -> None:
        if not recorded.quality.speech_seconds:
            self.reading.recorder.say("No speech was heard, so nothing was kept.", "warning")
            return
        # A take that was cut short does not displace a whole one.
        self._save(self.name.name, recorded.audio, self._replacing if recorded.complete else None)
        if recorded.complete:
            self.reading.passage.show_next()

    def _save(self, name: str, audio: Audio, replacing: Take | None = None) -> None:
        label = f"Recorded at {QDateTime.currentDateTime().toString('HH:mm:ss')}"

        def store(workspace: Workspace, progress: Progress) -> tuple[Enrolment, Removal | None]:
            enrolment = workspace.add_takes(name, [(audio, label)])
            return enrolment, workspace.library.remove_take(replacing.id) if replacing else None

        def hold(message: str) -> None:
            self._unsaved.append((name, audio))
            self._retry.say(f"The take was not saved. {message}", "error")

        self.context.bridge.run(store, lambda stored: self._on_saved(*stored), on_failed=hold)

    def _on_saved(self, enrolment: Enrolment, replaced: Removal | None) -> None:
        self.remarks.review(enrolment)
        if replaced:

            def put_back(workspace: Workspace, progress: Progress) -> None:
                workspace.library.restore(replaced)
                workspace.undo(enrolment)

            self.context.notices.post("Replaced the take.", undo=lambda: self.context.bridge.run(put_back))

    def _save_unsaved(self) -> None:
        unsaved, self._unsaved = self._unsaved, []
        self._retry.hide()
        for name, audio in unsaved:
            self._save(name, audio)

    def _try_live(self) -> None:
        self.begin()
        self.context.show_page("live").listen()

    def _on_library(self, library: events.LibraryChanged) -> None:
        self.name.set_names(speaker.name for speaker in library.speakers)
        self._refresh()

    def _refresh(self) -> None:
        speaker, recording = self._speaker(), self.reading.recorder.active
        seconds = speaker.speech_seconds if speaker else 0
        self.name.setReadOnly(recording)
        self._avatar.set_speaker(speaker and speaker.name, self.context.pictures.of(speaker and speaker.name))
        self.takes.set_speaker(speaker)
        self._take_area.setCurrentIndex(int(speaker is not None))
        if not recording:
            self.reading.set_stored(seconds)
        ready = speaker and seconds >= ENOUGH_SECONDS and not recording
        self._ready.say(f"{speaker.name} is enrolled." if speaker and ready else "", "good")
        self._standing.set_tone("muted")
        if speaker:
            self._standing.setText(f"Has {counted(speaker.take_count, 'take')}. New ones are added to them.")
        else:
            self._standing.setText("A new speaker. Their recordings stay on this computer.")
