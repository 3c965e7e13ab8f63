"""The Enrol page: who is being enrolled, the passage to read, and what becomes of each recording."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from spkid_gui.dsp.units import Audio
from spkid_gui.engine import events
from spkid_gui.engine.jobs import Job
from spkid_gui.errors import SpkidError
from spkid_gui.formats import abridged, counted
from spkid_gui.recognition.consistency import Doubt, TakeWarning
from spkid_gui.storage.records import Speaker, Take
from spkid_gui.storage.text import clean_name
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.theme import font
from spkid_gui.ui.widgets.avatar import Avatar
from spkid_gui.ui.widgets.controls import Button, IconButton
from spkid_gui.ui.widgets.dialogs import NameField, ask_name
from spkid_gui.ui.widgets.engine_controls import JobProgress, ProgressBar
from spkid_gui.ui.widgets.files import FileDrop, accept_drops
from spkid_gui.ui.widgets.layout import STRETCH, add, column, row
from spkid_gui.ui.widgets.panels import Banner, Card, EmptyState, Severity, scrolling
from spkid_gui.ui.widgets.recorder import Passage, RecorderView
from spkid_gui.ui.widgets.take_list import TakeList
from spkid_gui.ui.widgets.text import Label
from spkid_gui.ui.widgets.try_out import TryOut
from spkid_gui.workspace import edits
from spkid_gui.workspace.enrolment import Enrolment

ENOUGH_SECONDS = 24.0
"""Of usable speech, which is about half a minute of reading."""
MORE_SECONDS = 8.0
"""What one more recording adds to a speaker who has enough."""

_REMARKS_HEIGHT = 170
_MOST_SENTENCES = 50


class EnrolPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Enrol", "Teach spkid a voice in about half a minute")
        self._recording_of = ""
        self._replacing: Take | None = None
        self._unsaved: list[tuple[str, Audio]] = []
        self.name = NameField("Who is speaking? Type a name")
        self.name.setFont(font("heading"))
        self._avatar = Avatar(44)
        self._standing = Label(role="caption", tone="muted", wrap=True)
        self.reading = ReadingCard(context.bridge, self._toggle_recording)
        self.try_out = TryOut(context)
        self._stage = QStackedWidget()
        self._stage.addWidget(self.reading)
        self._stage.addWidget(self.try_out)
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
        empty = EmptyState("audio-lines", "No takes yet", "Type a name, then press Record and read aloud.")
        self._take_area = QStackedWidget()
        self._take_area.addWidget(empty)
        self._take_area.addWidget(self.takes)

        who = Card(row(self._avatar, (column(self.name, self._standing, spacing=4), 1), spacing=14))
        left = column(who, (self._stage, 1), self._retry, self._ready)
        right = column((Card((self._take_area, 1), title="Takes"), 1), self.remarks, self.job, self.files)
        add(self.body, row((left, 3), (right, 2), spacing=12))

        self.bind("Space", self._toggle_recording)
        accept_drops(self, "Drop to enrol from these recordings", self.add_files)
        self.files.chosen.connect(self.add_files)
        self.name.textChanged.connect(self._refresh)
        self.name.textEdited.connect(self.remarks.clear)
        self.name.textChanged.connect(lambda: self.try_out.end())
        self.try_out.active_changed.connect(self._stage.setCurrentIndex)
        self.name.returnPressed.connect(self.reading.record.setFocus)
        self.takes.redo_requested.connect(self.redo)
        self.reading.recorder.recorded.connect(self._on_recorded)
        self.reading.recorder.active_changed.connect(self._refresh)
        context.bridge.on(events.LibrarySwitched, self, lambda _: self._forget_library())
        context.bridge.on(events.LibraryChanged, self, self._on_library)

    @property
    def unsaved(self) -> str:
        lost = f"{counted(len(self._unsaved), 'take')} could not be saved, and would be lost."
        return f"{lost} Press Save again on Enrol." if self._unsaved else ""

    def begin(self, name: str = "") -> None:
        self.try_out.end()
        self.name.setText(name)
        self.remarks.clear()
        self.take_focus()

    def redo(self, take: Take) -> None:
        """Record a take in place of `take`, which stays until the new one is stored."""
        if not self.reading.recorder.active:
            self._recording_of, self._replacing = self.name.name, take
            self.try_out.end()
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
                saves=True,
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
            self.try_out.end()

    def _typed_name(self) -> str | None:
        try:
            return clean_name(self.name.name, self.context.bridge.names)
        except SpkidError:
            return None

    def _speaker(self) -> Speaker | None:
        name = self._typed_name()
        return next((each for each in self.context.bridge.library.speakers if each.name == name), None)

    def _valid_name(self) -> str | None:
        try:
            name = clean_name(self.name.name, self.context.bridge.names)
            if name in self.context.bridge.library.guests:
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
        elif name := self._valid_name():
            self._recording_of, self._replacing = name, None
            self.setFocus()
            self.try_out.end()
            self.reading.start()

    def _on_recorded(self, recorded: events.Recorded) -> None:
        if not recorded.quality.speech_seconds:
            self.reading.recorder.say("No speech was heard, so nothing was kept.", "warning")
            return
        # A take that was cut short does not displace a whole one.
        replacing = self._replacing if recorded.complete else None
        self._save(self._recording_of, recorded.audio, replacing, try_out=recorded.complete and not replacing)
        if recorded.complete:
            self.reading.passage.show_next()

    def _save(self, name: str, audio: Audio, replacing: Take | None = None, try_out: bool = False) -> None:
        label = f"Recorded at {QDateTime.currentDateTime().toString('HH:mm:ss')}"

        def saved(enrolment: Enrolment) -> None:
            self.remarks.review(enrolment)
            if replacing and enrolment.added:
                self.context.apply(edits.replace_take, replacing.id, enrolment)
            if (
                try_out
                and self.isVisible()
                and name == self._typed_name()
                and not self.reading.recorder.active
            ):
                self.try_out.begin(name)

        def hold(message: str) -> None:
            self._unsaved.append((name, audio))
            self._retry.say(f"The take was not saved. {message}", "error")

        self.context.bridge.run(
            lambda workspace, _: workspace.add_takes(name, [(audio, label)]),
            saved,
            on_failed=hold,
            saves=True,
        )

    def _save_unsaved(self) -> None:
        unsaved, self._unsaved = self._unsaved, []
        self._retry.hide()
        for name, audio in unsaved:
            self._save(name, audio)

    def _forget_library(self) -> None:
        self._unsaved = []
        self._retry.hide()
        self.remarks.clear()
        self.try_out.end()

    def _try_live(self) -> None:
        self.try_out.end(keep_listening=True)
        self.begin()
        self.context.show_page("live").listen()

    def _on_library(self, event: events.LibraryChanged) -> None:
        self.name.set_names(speaker.name for speaker in event.contents.speakers)
        self._refresh()

    def _refresh(self) -> None:
        speaker, recording = self._speaker(), self.reading.recorder.active
        seconds = speaker.speech_seconds if speaker else 0
        self.name.setReadOnly(recording)
        self._avatar.set_speaker(speaker and speaker.name, self.context.pictures.of(speaker and speaker.name))
        self.takes.set_speaker(speaker)
        self._take_area.setCurrentIndex(int(speaker is not None))
        self.reading.set_stored(seconds)
        ready = speaker and seconds >= ENOUGH_SECONDS and not recording
        self._ready.say(f"{speaker.name} is enrolled." if speaker and ready else "", "good")
        self._standing.set_tone("muted")
        if speaker:
            self._standing.setText(f"Has {counted(speaker.take_count, 'take')}. New ones are added to them.")
        else:
            self._standing.setText("A new speaker. Their recordings stay on this computer.")


def take_goal(stored_seconds: float) -> float:
    """The speech to record: all that is missing, and a margin, as a stored take is measured afresh."""
    missing = ENOUGH_SECONDS - stored_seconds
    return max(1.05 * missing + 1, 3) if missing > 0 else MORE_SECONDS


class ReadingCard(Card):
    """The passage, the Record button and the progress towards a whole voice."""

    def __init__(self, bridge: Bridge, on_record: Callable[[], object]) -> None:
        super().__init__(title="Read aloud", margin=20)
        self._stored_seconds = 0.0
        self.passage = Passage()
        self.recorder = RecorderView(bridge, "Speak as you usually do. Any words will do, in any language.")
        self.record = Button(on_click=on_record, tooltip="Space")
        self.record.setMinimumWidth(130)
        self.progress = ProgressBar()
        self.tally = Label(role="caption", tone="muted", figures=True)
        self.percentage = Label(role="strong", figures=True)
        add(self.tools, Button("Another passage", kind="link", on_click=self.passage.show_next))
        progress = column(row(self.tally, STRETCH, self.percentage), self.progress, spacing=5)
        add(self.body, (self.passage, 1), self.recorder, row(self.record, (progress, 1), spacing=18))
        self.recorder.active_changed.connect(self._show_state)
        self.recorder.progressed.connect(lambda now: self._show_progress(now.fraction))
        self.recorder.progressed.connect(self.passage.follow)
        self._show_state()

    def set_stored(self, speech_seconds: float) -> None:
        if not self.recorder.active:
            self._stored_seconds = speech_seconds
            self._show_state()

    def start(self, replacing_seconds: float = 0) -> None:
        self._stored_seconds -= replacing_seconds
        self.recorder.start(take_goal(self._stored_seconds))

    def _show_state(self) -> None:
        if self.recorder.active:
            self.record.present("Stop", "square", "danger")
        elif self._stored_seconds >= ENOUGH_SECONDS:
            self.record.present("Record more", "mic", "plain")
        else:
            self.record.present("Continue" if self._stored_seconds else "Record", "mic", "primary")
        self._show_progress(0)

    def _show_progress(self, recorded: float) -> None:
        """`recorded` is the fraction of the take in hand. The bar is full just as that ends."""
        missing = ENOUGH_SECONDS - self._stored_seconds
        seconds = self._stored_seconds + recorded * (missing if missing > 0 else MORE_SECONDS)
        fraction = min(seconds / ENOUGH_SECONDS, 1)
        self.progress.set_fraction(fraction)
        self.percentage.setText(f"{int(100 * fraction)}%")
        goal = f" of {ENOUGH_SECONDS:.0f}" if fraction < 1 else ""
        self.tally.setText(f"{int(seconds)}{goal} s of usable speech")


class Remarks(QWidget):
    """On new takes: files that were left out, and voices that seem not to belong."""

    def __init__(self, context: Context, on_merged: Callable[[str], object]) -> None:
        super().__init__()
        self._context, self._on_merged = context, on_merged
        self._banners: list[Banner] = []
        self._checks: list[Job] = []
        self._list = column(spacing=6)
        self.setLayout(column(scrolling(self._list)))
        self.hide()

    def review(self, enrolment: Enrolment) -> None:
        self._add("\n".join(abridged(enrolment.failures, _MOST_SENTENCES)), "error")
        self._add("\n".join(abridged(enrolment.notes, _MOST_SENTENCES)), "info")
        if enrolment.added:
            run, warn = self._context.bridge.run, partial(self._warn, enrolment)
            self._checks.append(
                run(lambda workspace, progress: workspace.take_warnings(enrolment, progress), warn)
            )

    def clear(self) -> None:
        while self._checks:
            self._checks.pop().cancel()
        for banner in list(self._banners):
            self._remove(banner)

    def _warn(self, enrolment: Enrolment, warnings: list[TakeWarning]) -> None:
        apply = self._context.apply
        for warning in warnings[:_MOST_SENTENCES]:
            if warning.kind is Doubt.ALREADY_ENROLLED and (other := warning.resembles):
                then = partial(self._on_merged, other)
                merge = partial(apply, edits.merge, enrolment.speaker, other, then=then)
                self._add(warning.message, "warning", ("Merge", merge))
            elif warning.take is not None:
                delete = partial(apply, edits.remove_take, enrolment.added[warning.take].id)
                self._add(warning.message, "warning", ("Delete take", delete))
            else:
                self._add(warning.message, "warning")

    def _add(self, text: str, severity: Severity, *remedies: tuple[str, Callable[[], object]]) -> None:
        if not text:
            return
        buttons = [Button(name, kind="link", on_click=remedy) for name, remedy in remedies]
        buttons.append(IconButton("x", "Dismiss"))
        banner = Banner(text, severity, *buttons)
        for button in buttons:
            button.clicked.connect(lambda: self._remove(banner))
        self._banners.append(banner)
        self._list.insertWidget(0, banner)
        self._fit()

    def _remove(self, banner: Banner) -> None:
        self._banners.remove(banner)
        banner.hide()
        banner.deleteLater()
        self._fit()

    def _fit(self) -> None:
        self.setVisible(bool(self._banners))
        if parent := self.parentWidget():
            (parent.layout() or self._list).activate()
        needed = sum(banner.heightForWidth(self.width()) + 6 for banner in self._banners)
        self.setFixedHeight(min(max(needed - 6, 0), _REMARKS_HEIGHT))
