"""The list of saved conversations."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from spkid_gui.formats import clock
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.avatar import paint_avatar
from spkid_gui.ui.widgets.controls import Button
from spkid_gui.ui.widgets.dialogs import Dialog
from spkid_gui.ui.widgets.layout import STRETCH, add, row
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.row_list import Row, RowList
from spkid_gui.ui.widgets.text import Label
from spkid_gui.ui.widgets.turn_timeline import talker_name
from spkid_gui.workspace.conversation.saved import Listed


class Recent(Card):
    """Hidden while there are none. The callbacks get a conversation's key."""

    def __init__(
        self, bridge: Bridge, on_open: Callable[[str], object], on_delete: Callable[[str], object]
    ) -> None:
        super().__init__(title="Recent conversations")
        self._listed: Sequence[Listed] = []
        self._bridge, self._on_delete = bridge, on_delete
        self.list = RowList("Recent conversations", self._describe)
        reopen = Button("Reopen", on_click=lambda: on_open(self._chosen.key))
        delete = Button("Delete…", "trash-2", "quiet", on_click=self._ask_to_delete)
        add(self.body, (self.list, 1), row(delete, STRETCH, reopen))
        self.list.activated.connect(reopen.click)
        self.list.delete_pressed.connect(delete.click)
        self.hide()

    def set_listed(self, listed: Sequence[Listed]) -> None:
        self._listed = listed
        self.list.set_rows([_title(one) for one in listed], 0)
        self.setVisible(bool(listed))

    @property
    def _chosen(self) -> Listed:
        return self._listed[self.list.current or 0]

    def _describe(self, index: int) -> Row:
        key, saved_at, source, talkers = self._listed[index]
        facts = [f"{datetime.fromtimestamp(saved_at):%Y-%m-%d %H:%M}"]
        if key == self._bridge.status.taping:
            facts.append("recording now")
        elif source:
            facts += (
                [clock(source.seconds), ", ".join(map(talker_name, talkers))]
                if talkers
                else ["not labelled yet"]
            )
        return Row("  \N{MIDDLE DOT}  ".join(facts), partial(paint_avatar, name=None, icon="messages-square"))

    def _ask_to_delete(self) -> None:
        chosen = self._chosen
        own = chosen.source and not chosen.source.sha256
        sound = "So is the sound that Live recorded." if own else "Your recording stays where it is."
        text = (
            f"Its turns, corrections and words are deleted for good. {sound} Remembered voices stay enrolled."
        )
        dialog = Dialog(
            self, f"Delete {_title(chosen)}?", Label(text, wrap=True), action="Delete", kind="danger"
        )
        dialog.cancel.setDefault(True)
        dialog.accepted.connect(partial(self._on_delete, chosen.key))
        dialog.open()


def _title(listed: Listed) -> str:
    if listed.source is None:
        return "A conversation that cannot be read"
    return listed.source.title + (f", track {listed.source.track}" if listed.source.track else "")
