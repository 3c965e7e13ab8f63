"""What Live and the presenter offer for the people in the room: a group, guests, and corrections."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from spkid_gui.dsp.units import Audio
from spkid_gui.engine import events
from spkid_gui.formats import clock, counted
from spkid_gui.ui.page import Context
from spkid_gui.ui.pages.live.dialogs import GuestDialog
from spkid_gui.ui.pages.live.feed import Feed
from spkid_gui.ui.widgets.controls import Button, Choice, Menu, attach_menu
from spkid_gui.ui.widgets.groups import GroupDialog
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.that_was import ThatWasButton
from spkid_gui.ui.widgets.turn_timeline import TurnTimeline
from spkid_gui.workspace import edits

_NEW_GROUP = object()


class AudienceTools(QWidget):
    """Who may be named: a group, and guests who are enrolled on the spot."""

    guest_invited = Signal()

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

    def add_guest(self) -> None:
        self.guest_invited.emit()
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
        if group is _NEW_GROUP:
            self._refresh()
            GroupDialog(self, self._context, None, choose=True).open()
        else:
            self._context.bridge.configure(group=group)

    def _fill_guest_menu(self, menu: Menu) -> None:
        menu.add("Add a guest…", self.add_guest, "user-plus")
        menu.addSeparator()
        for name in (guests := self._context.bridge.library.guests):
            menu.add(f"Keep {name}", partial(self._context.apply, edits.keep_guest, name), "check")
            menu.add(f"Forget {name}", partial(self._forget, name), "x")
            menu.addSeparator()
        menu.add("Forget all guests", partial(self._forget, *guests), "trash-2")

    def _forget(self, *names: str) -> None:
        self._context.bridge.run(lambda workspace, _: workspace.guests.remove_speaker(*names))


class CorrectionButton(ThatWasButton):
    """Asks who spoke in the latest turn, or in the one that is clicked on `timeline`."""

    def __init__(self, context: Context, feed: Feed, timeline: TurnTimeline) -> None:
        super().__init__(context, lambda: self._ask_who(len(feed.turns) - 1))
        self._feed, self._timeline = feed, timeline
        self.setEnabled(bool(feed.turns))
        timeline.turn_clicked.connect(self._ask_who)
        self.menu_closed.connect(lambda: timeline.select(None))
        feed.decided.connect(self._enable)

    def _enable(self) -> None:
        self.setEnabled(bool(self._feed.turns))

    def _ask_who(self, index: int) -> None:
        turn = self._feed.turns[index]
        candidates = self._feed.decision.candidates if self._feed.decision else ()
        likely = [name for name in (turn.speaker, *(each.speaker for each in candidates)) if name]
        start, end, title = last_half_minute(turn.start, turn.end)

        def offer(audio: Audio) -> None:
            if not isValid(self):  # the presenter was closed meanwhile
                return
            if len(audio):
                self._timeline.select(index)
                self.offer(audio, title, likely)
            else:
                self._context.notices.post("That turn is no longer held. Choose a more recent one.")

        self._context.bridge.fetch_heard(offer, start, end, as_take=True)


def last_half_minute(start: float, end: float) -> tuple[float, float, str]:
    """Of that stretch, with a title."""
    start = max(start, end - 30)
    return start, end, f"Heard live, {clock(start)} to {clock(end)}"
