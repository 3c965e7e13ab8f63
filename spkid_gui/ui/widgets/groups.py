"""Making and changing groups: the people in one room, who are then the only candidates."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from spkid_gui.errors import SpkidError
from spkid_gui.storage.text import clean_name
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.controls import Button
from spkid_gui.ui.widgets.dialogs import Dialog, NameField
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace import edits


class GroupDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, group: str | None, choose: bool = False) -> None:
        """With `choose`, the group is in force once it is saved."""
        self._context, self._group = context, group
        self._choose = choose or (group is not None and group == context.bridge.settings.group)
        library = context.bridge.library
        members = library.groups.get(group or "", ())
        self.name = NameField("Name of the group")
        self.name.setText(group or "")
        self._search = QLineEdit(placeholderText="Search")
        self.members = QListWidget()
        self.members.setUniformItemSizes(True)
        self.members.setAccessibleName("Members")
        self._items = [QListWidgetItem(speaker.name, self.members) for speaker in library.speakers]
        for item in self._items:
            item.setCheckState(Qt.CheckState.Checked if item.text() in members else Qt.CheckState.Unchecked)
        super().__init__(
            parent,
            "Edit group" if group else "New group",
            Label("Choose a group on Live, and only its members are candidates.", tone="muted", wrap=True),
            self.name,
            Card(self._search, self.members, margin=8, spacing=6),
            action="Save",
        )
        if group:
            self.buttons.insertWidget(0, Button("Delete group", "trash-2", "quiet", on_click=self._delete))
        self._search.textChanged.connect(self._filter)
        self.name.setFocus()

    def act(self) -> None:
        bridge, old_name = self._context.bridge, self._group
        name = clean_name(self.name.name, bridge.library.groups)
        members = [item.text() for item in self._items if item.checkState() == Qt.CheckState.Checked]
        if name != old_name and name in bridge.library.groups:
            raise SpkidError(f'There is already a group called "{name}". Choose another name.')
        if not members:
            raise SpkidError("Tick at least one speaker.")
        choose = (lambda _: bridge.configure(group=name)) if self._choose else None
        bridge.run(
            lambda workspace, _: workspace.library.save_group(name, members, old_name), choose, saves=True
        )
        self.accept()

    def _delete(self) -> None:
        self._context.apply(edits.remove_group, self._group or "")
        self.reject()

    def _filter(self, text: str) -> None:
        for item in self._items:
            item.setHidden(text.strip().casefold() not in item.text().casefold())
