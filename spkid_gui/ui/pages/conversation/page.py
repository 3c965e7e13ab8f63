"""Opening, labelling, importing into and exporting a conversation. `editor` does the editing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QStackedLayout

from spkid_gui.engine import events
from spkid_gui.engine.jobs import Job
from spkid_gui.formats import clock, counted
from spkid_gui.progress import Progress
from spkid_gui.recognition.turns import Turn
from spkid_gui.storage.conversations import ConversationStore
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.pages.conversation.editor import Editor
from spkid_gui.ui.pages.conversation.recent import Recent
from spkid_gui.ui.pages.conversation.saver import Saver
from spkid_gui.ui.widgets.controls import Button, Choice, IconButton, Menu, attach_menu
from spkid_gui.ui.widgets.engine_controls import JobProgress
from spkid_gui.ui.widgets.files import accept_drops, pick_file, save_as
from spkid_gui.ui.widgets.layout import add, boxed, column, row
from spkid_gui.ui.widgets.panels import Banner, Card, EmptyState
from spkid_gui.workspace.conversation import saved
from spkid_gui.workspace.conversation.conversation import Conversation
from spkid_gui.workspace.conversation.document import Document
from spkid_gui.workspace.conversation.exports import FORMATS
from spkid_gui.workspace.conversation.imports.transcripts import TRANSCRIPT_SUFFIXES, read_transcript
from spkid_gui.workspace.conversation.imports.turns import TURN_SUFFIXES, read_turns
from spkid_gui.workspace.conversation.labelling import MOST_PEOPLE, Criteria, labelled
from spkid_gui.workspace.conversation.transcript import Transcript
from spkid_gui.workspace.demo import conversation_path
from spkid_gui.workspace.workspace import Workspace

Fetch: TypeAlias = Callable[[ConversationStore, Progress], Document]

_STALE = "The speakers or the settings have changed since these turns were labelled. Your edits would stay."
_ONE_FILE = "If each person has a file, first save them as the channels of one."
_TURN_FILES = "Turns (*.rttm *.TextGrid *.textgrid *.txt *.csv *.tsv);;All files (*)"
_TRANSCRIPTS = "Transcripts (*.srt *.vtt *.json);;All files (*)"


class ConversationPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Conversation")
        self._labelled_with: Criteria | None = None  # or those in force when it was reopened
        self._listing: Job | None = None
        self._missing = ""  # why there is no sound
        self._saver, self.editor = Saver(self, context.bridge), Editor(context, self.bind)
        self.progress = JobProgress(context.bridge)
        self.progress.setFixedWidth(260)
        self._to_recent = Button("Recent", "history", on_click=self.close_document, tooltip="Ctrl+W")
        self._export, browse = Button("Export", "download"), Button("Open", "folder-open")
        attach_menu(self._export, self._fill_exports)
        attach_menu(browse, self._fill_openings)
        add(self.tools, self.progress, self._to_recent, browse, self._export)

        counts = {number: f"People: {number}" for number in range(1, MOST_PEOPLE + 1)}
        self.people = Choice("Number of people", {None: "People: any", **counts})
        self.people.setToolTip("If you know how many people speak, say so, and the turns are found again.")
        self._again = IconButton("refresh-cw", "Label the turns again", on_click=self._label_again)
        add(self.editor.tools, self.people, self._again)
        self._stale = Banner(
            "", "info", Button("Label again", "refresh-cw", on_click=self._label_again), margin=6
        )
        self._soundless = Banner(
            "", "warning", Button("Find the recording…", on_click=self._locate), margin=6
        )
        self._unsaved = Banner("", "error", Button("Try again", on_click=self._saver.save), margin=6)

        empty = EmptyState(
            "messages-square",
            "Who spoke when?",
            "Drop a recording of a meeting or an interview here. You get its turns and each person's talk "
            "time, with strangers marked as unknown. Your corrections are saved as you make them.",
            Button("Open a recording…", "folder-open", "primary", on_click=self._browse),
            Button("Try synthetic voices", "sparkles", on_click=lambda: self.open_file(conversation_path())),
        )
        self.recent = Recent(context.bridge, self.reopen, self._delete)
        self._views = QStackedLayout()
        self._views.addWidget(boxed(row((Card(empty), 1), (self.recent, 1), spacing=12)))
        self._views.addWidget(boxed(column(self._soundless, self._stale, (self.editor, 1), spacing=8)))
        add(self.body, self._unsaved, (self._views, 1))
        accept_drops(self, "Drop a recording, its turns or its transcript", self.open_files)
        self._connect()

    def _connect(self) -> None:
        bridge, notices = self.context.bridge, self.context.notices
        self.bind("Ctrl+O", self._browse)
        self.bind("Ctrl+W", self.close_document)
        self.people.chosen.connect(self._label)
        self.editor.changed.connect(self._on_changed)
        self._saver.settled.connect(self._on_saved)
        self.progress.running_changed.connect(self._describe)
        notices.height_changed.connect(self._make_room)
        bridge.on(events.LibrarySwitched, self, lambda _: self._leave_library())
        bridge.on(events.ModelsReady, self, lambda _: self._describe())
        bridge.on(events.Configured, self, lambda _: self._describe())

    @property
    def document(self) -> Document | None:
        return self.editor.document

    @property
    def unsaved(self) -> str:
        return f"A conversation is not saved. {self._saver.failure}" if self._saver.waiting else ""

    def open_file(self, path: Path, track: int | None = None, texts: Sequence[Path] = ()) -> None:
        """A recording that has been opened before comes back as it was left."""
        self._open(lambda store, progress: Document.of_recording(store, path, track, progress), texts)

    def open_files(self, paths: Sequence[Path]) -> None:
        """A recording, with or without its turns and transcript; or those alone, for the open one."""
        texts = [path for path in paths if path.suffix.lower() in (*TURN_SUFFIXES, *TRANSCRIPT_SUFFIXES)]
        if recordings := [path for path in paths if path not in texts]:
            self.open_file(recordings[0], texts=texts)
            if recordings[1:]:
                self.context.notices.post(f"Only {recordings[0].name} is opened. {_ONE_FILE}", "warning")
        elif self.document:
            self._import(texts)
        elif recording := pick_file(self, f"Open the recording that goes with {texts[0].name}"):
            self.open_file(recording, texts=texts)

    def reopen(self, key: str) -> None:
        if not self._is_being_recorded(key):
            self._open(lambda store, _: Document.reopen(store, key))

    def close_document(self) -> None:
        self.progress.cancel()
        self._show(None)
        self._list()

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def event(self, event: QEvent) -> bool:
        """While there is an edit to undo, its key is the page's and not that of the window's notices."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):  # noqa: SIM102
            if event.matches(QKeySequence.StandardKey.Undo) and self.document and self.document.undoable:
                event.accept()
                return True
        return super().event(event)

    def _make_room(self, pixels: int) -> None:
        self.body.setContentsMargins(0, 0, 0, pixels)

    # Opening

    def _is_being_recorded(self, key: str) -> bool:
        """If so, the user is told."""
        if taping := key == self.context.bridge.status.taping:
            self.context.notices.post(
                "Live is still recording this. Stop the recording there first.", "warning"
            )
        return taping

    def _browse(self) -> None:
        if path := pick_file(self, "Open a recording"):
            self.open_files([path])

    def _fill_openings(self, menu: Menu) -> None:
        def pick(title: str, name_filter: str, read: Callable[..., Conversation]) -> None:
            if (path := pick_file(self, title, name_filter)) and self.document:
                self._import([path], read)
            elif path:
                self.open_files([path])

        menu.add("A recording…\tCtrl+O", self._browse, "file-audio")
        menu.add(
            "Turns from another program…", partial(pick, "Open turns", _TURN_FILES, read_turns), "upload"
        )
        menu.add(
            "A transcript…", partial(pick, "Open a transcript", _TRANSCRIPTS, read_transcript), "file-text"
        )
        if (conversation := self.editor.conversation).transcript:
            menu.addSeparator()
            wordless = replace(conversation, transcript=Transcript())
            menu.add("Remove the transcript", partial(self.editor.change, wordless), "x")

    def _open(self, fetch: Fetch, texts: Sequence[Path] = ()) -> None:
        known, settings = self._criteria(), self.context.bridge.settings
        in_hand = {one.key: one for one in [*self._saver.waiting, self.document] if one}
        turns_given = any(path.suffix.lower() in TURN_SUFFIXES for path in texts)

        def work(workspace: Workspace, progress: Progress) -> tuple[Document, Criteria | None]:
            fetched, criteria = fetch(workspace.library.conversations, progress), known
            document = in_hand.get(fetched.key, fetched)
            document.source = fetched.source
            if document.is_new and turns_given:
                document.hear(progress)
            elif document.is_new:
                criteria = known or Criteria(
                    workspace.candidates(settings.group, progress).with_closed_set(settings.only_enrolled),
                    settings.weighting,
                    settings.caution,
                )
                document.label(criteria, progress)
            return document, criteria

        def opened(result: tuple[Document, Criteria | None]) -> None:
            document, self._labelled_with = result
            self._show(document)
            if not document.is_new:
                self._saver.save(document)
            if document.recording:
                self._on_heard()
            else:
                self._hear()
            self._import(texts)

        self.progress.run("Reading the recording", work, opened)

    def _hear(self, path: Path | None = None) -> None:
        def failed(message: str) -> None:
            self._missing = message
            self._describe()

        if document := self.document:
            self._missing = "The recording was not read."  # if this is cancelled
            self.progress.run(
                "Reading the recording",
                lambda _, progress: document.hear(progress, path),
                lambda _: self._on_heard(),
                on_failed=failed,
            )

    def _on_heard(self) -> None:
        if (document := self.document) and document.recording:
            self.context.notices.report_reading(file := document.recording.file)
            self.context.notices.offer_tracks(file, partial(self.open_file, document.source.path))
            self._on_changed()

    def _locate(self) -> None:
        if path := pick_file(self, "Find the recording"):
            self._hear(path)

    def _import(self, paths: Sequence[Path], read: Callable[..., Conversation] | None = None) -> None:
        """One after another, the turns first. Each is read as its suffix says, unless `read` is given."""
        if not paths or not (document := self.document):
            return
        path, *rest = sorted(paths, key=lambda path: path.suffix.lower() not in TURN_SUFFIXES)
        read = read or (read_turns if path.suffix.lower() in TURN_SUFFIXES else read_transcript)

        def work(workspace: Workspace, _: Progress) -> Conversation:
            return read(path, document.source, workspace.warn)

        def take(given: Conversation) -> None:
            if self.document is document:
                self.editor.change(document.conversation.taking(given, self.context.bridge.names))
                self._import(rest)

        self.context.bridge.run(work, take)

    def _show(self, document: Document | None) -> None:
        self.editor.open(document)
        self._views.setCurrentIndex(bool(document))
        self._describe()
        if self.isVisible():
            (self.editor.table if document else self).setFocus()

    # Labelling again

    def _criteria(self) -> Criteria | None:
        candidates, settings = self.context.bridge.candidates, self.context.bridge.settings
        return Criteria(candidates, settings.weighting, settings.caution) if candidates else None

    def _label_again(self) -> None:
        self._label(self.editor.conversation.people)

    def _label(self, people: int | None) -> None:
        def take(found: Sequence[Turn]) -> None:
            self._labelled_with = criteria
            self.editor.change(labelled(replace(self.editor.conversation, people=people), found))

        if (criteria := self._criteria()) and self.document and (recording := self.document.recording):
            self.progress.run(
                "Labelling the turns again",
                lambda _, progress: recording.find_turns(criteria, people, progress),
                take,
            )

    def _describe(self) -> None:
        document, conversation, idle = self.document, self.editor.conversation, not self.progress.running
        criteria, heard = self._criteria(), bool(document and document.recording)
        if document and document.recording is not self.editor.play.recording:
            self.editor.show_recording()
        self._labelled_with = self._labelled_with or criteria
        self._stale.say(_STALE if idle and heard and criteria not in (None, self._labelled_with) else "")
        self._soundless.say(self._missing if idle and not heard else "", "warning")
        self._unsaved.say(self._saver.failure and f"Your edits are not saved. {self._saver.failure}", "error")
        for control in self._export, self._to_recent:
            control.setEnabled(bool(document))
        for relabelling in self.people, self._again:
            relabelling.setEnabled(heard and idle and bool(criteria))
        if idle:
            self.people.set_value(conversation.people)
        facts = ["Who spoke when in a recording"]
        if document:
            facts = [
                document.source.title,
                clock(document.source.seconds),
                counted(len(conversation.turns), "turn"),
            ]
            if doubts := self.editor.doubts:
                facts.append(f"{doubts:,} in doubt")
            if (group := self.context.bridge.settings.group) in self.context.bridge.library.groups:
                facts.append(f"candidates from {group}")
        self.subtitle.setText("  \N{MIDDLE DOT}  ".join(facts))

    # Saving, deleting and exporting

    def _on_changed(self) -> None:
        if self.document and not self.document.is_new:
            self._saver.save(self.document)
        self._describe()

    def _on_saved(self) -> None:
        self._describe()
        self._list()

    def _list(self) -> None:
        def work(workspace: Workspace, _: Progress) -> list[saved.Listed]:
            return list(saved.listed(workspace.library.conversations))

        if self._listing:
            self._listing.cancel()
        if not self.document:
            self._listing = self.context.bridge.run(work, self.recent.set_listed)

    def _delete(self, key: str) -> None:
        waiting = [one for one in self._saver.waiting if one.key == key]

        def work(workspace: Workspace, _: Progress) -> None:
            if waiting:
                waiting[0].delete()
            else:
                saved.delete(workspace.library.conversations, key)

        if not self._is_being_recorded(key):
            self.progress.cancel()
            self.context.bridge.run(work, on_end=self._saver.save, saves=True)

    def _leave_library(self) -> None:
        self._saver.forget()
        self.recent.set_listed([])
        self.close_document()

    def _fill_exports(self, menu: Menu) -> None:
        if document := self.document:
            source, ask = document.source, partial(save_as, self, self.context, document.source.stem)
            for kind in FORMATS.values():
                menu.add(
                    f"{kind.title}…",
                    partial(ask, kind.suffix, partial(kind.save, document.conversation, source)),
                )
            if not source.sha256:
                menu.addSeparator()
                menu.add("The sound, as WAV…", partial(ask, "wav", source.copy_to))
