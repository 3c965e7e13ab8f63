"""Who may be named: a group, and guests who are enrolled on the spot."""

from functools import partial
from itertools import count

from PySide6.QtWidgets import QWidget

from spkid_gui.engine import commands, events
from spkid_gui.errors import SpkidError
from spkid_gui.storage.text import clean_name
from spkid_gui.ui.context import Context
from spkid_gui.ui.widgets.buttons import Button, Menu, attach_menu
from spkid_gui.ui.widgets.choices import Choice
from spkid_gui.ui.widgets.dialogs import Dialog, NameField
from spkid_gui.ui.widgets.formats import counted
from spkid_gui.ui.widgets.groups import GroupDialog
from spkid_gui.ui.widgets.job_progress import ProgressBar
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.passage import Passage
from spkid_gui.ui.widgets.recorder import Recorder
from spkid_gui.workspace.enrolment import Enrolment

GUEST_TAKE = commands.StartRecording(speech_seconds=10, seconds=15)
_LEAST_GUEST_SPEECH_SECONDS = 3
_NEW_GROUP = object()


class AudienceTools(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.group = Choice("Who may be named", characters=10)
        self.group.setToolTip("Who may be named: everybody, or the members of one group. Guests always may.")
        self.guests = Button("Guests", "users")
        attach_menu(self.guests, self._fill_guest_menu)
        tooltip = "Enrol somebody for this occasion only (G)"
        self._first_guest = Button(
            "Add guest", "user-plus", "quiet", on_click=self.add_guest, tooltip=tooltip
        )
        self.setLayout(row(self.group, self.guests, self._first_guest))
        self.group.chosen.connect(self._choose_group)
        context.bridge.on(events.LibraryChanged, self, lambda _: self._refresh())
        context.bridge.on(events.Configured, self, lambda _: self._refresh())
        self._refresh()

    def add_guest(self) -> None:
        GuestDialog(self, self._context).open()

    def _refresh(self) -> None:
        library, group = self._context.bridge.library, self._context.bridge.settings.group
        self.group.set_options(
            {None: "Everybody", **{name: name for name in library.groups}, _NEW_GROUP: "New group…"}
        )
        self.group.set_value(group if group in library.groups else None)
        self.group.setEnabled(bool(library.speakers))
        self.guests.present(counted(len(library.guests), "guest"), "users")
        self.guests.setVisible(bool(library.guests))
        self._first_guest.setVisible(not library.guests)

    def _choose_group(self, group: object) -> None:
        configure = self._context.bridge.configure
        if group is _NEW_GROUP:
            self._refresh()
            GroupDialog(self, self._context, None, on_saved=lambda name: configure(group=name)).open()
        else:
            configure(group=group)

    def _fill_guest_menu(self, menu: Menu) -> None:
        menu.add("Add a guest…", self.add_guest, "user-plus")
        menu.addSeparator()
        for name in self._context.bridge.library.guests:
            menu.add(f"Keep {name}", partial(self._keep, name), "check")
            menu.add(f"Forget {name}", partial(self._forget, name), "x")
            menu.addSeparator()
        menu.add("Forget all guests", partial(self._forget, None), "trash-2")

    def _keep(self, name: str) -> None:
        self._context.bridge.run(
            lambda workspace, _: workspace.keep_guest(name),
            lambda _: self._context.notices.post(
                f"{name} is now among the speakers, and will be kept.", "good"
            ),
        )

    def _forget(self, name: str | None) -> None:
        self._context.bridge.run(lambda workspace, _: workspace.guests.forget(name))


class GuestDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        self._context = context
        names = set(context.bridge.names)
        self.name = NameField("The guest's name")
        self.name.setText(next(name for number in count(1) if (name := f"Guest {number}") not in names))
        self.name.selectAll()
        self.recorder = Recorder(
            context.bridge, "A guest is forgotten when spkid closes, unless you keep them."
        )
        self._progress = ProgressBar()
        passage = Passage(len(context.bridge.library.guests))
        passage.setMinimumHeight(170)
        parts = self.name, Card(passage, title="Read aloud"), self.recorder, self._progress
        super().__init__(parent, "Enrol a guest in 15 seconds", *parts, action="Record")
        self.setMinimumWidth(640)
        self.name.setFocus()
        self.recorder.progressed.connect(lambda progress: self._progress.set_fraction(progress.fraction))
        self.recorder.active_changed.connect(self._show_state)
        self.recorder.recorded.connect(self._on_recorded)
        self.rejected.connect(lambda: self.recorder.stop(keep=False))

    def act(self) -> None:
        if self.recorder.active:
            self.recorder.stop()
            return
        try:
            if (name := clean_name(self.name.name)) in self._context.bridge.names:
                raise SpkidError(f'"{name}" is already enrolled. Give the guest another name.')
        except SpkidError as error:
            self.recorder.say(str(error), "error")
        else:
            self.recorder.start(GUEST_TAKE)

    def _show_state(self, recording: bool) -> None:
        self.name.setReadOnly(recording)
        self._progress.set_fraction(0)
        self.action.present("Finish now" if recording else "Record")

    def _on_recorded(self, recorded: events.Recorded) -> None:
        if recorded.quality.speech_seconds < _LEAST_GUEST_SPEECH_SECONDS:
            self.recorder.say("Too little speech was heard. Come closer and try again.", "warning")
            return
        name, context = self.name.name, self._context

        def welcome(enrolment: Enrolment) -> None:
            context.notices.post(f"{enrolment.speaker} is enrolled as a guest.", "good")

        takes = [(recorded.audio, "Recorded as a guest")]
        context.bridge.run(lambda workspace, _: workspace.add_takes(name, takes, guest=True), welcome)
        self.accept()
