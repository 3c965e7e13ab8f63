"""Making and changing groups: the people in one room, who are then the only candidates."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from spkid_gui.errors import SpkidError
from spkid_gui.storage.text import clean_name
from spkid_gui.ui.context import Context
from spkid_gui.ui.widgets.controls import Button, Menu
from spkid_gui.ui.widgets.dialogs import Dialog, NameField
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace import edits


def fill_group_menu(context: Context, menu: Menu) -> None:
    def edit(group: str | None) -> None:
        GroupDialog(menu.parentWidget() or menu, context, group).open()

    menu.add("New group…", partial(edit, None), "plus")
    for group in context.bridge.library.groups:
        menu.add(f"Edit {group}…", partial(edit, group), "pencil")


class GroupDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        context: Context,
        group: str | None,
        on_saved: Callable[[str], object] | None = None,
    ) -> None:
        self._context, self._group, self._on_saved = context, group, on_saved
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
        bridge, old_name, on_saved = self._context.bridge, self._group, self._on_saved
        name = clean_name(self.name.name, bridge.library.groups)
        members = [item.text() for item in self._items if item.checkState() == Qt.CheckState.Checked]
        if name != old_name and name in bridge.library.groups:
            raise SpkidError(f'There is already a group called "{name}". Choose another name.')
        if not members:
            raise SpkidError("Tick at least one speaker.")
        in_use = old_name is not None and bridge.settings.group == old_name

        def saved(_: None) -> None:
            if in_use:
                bridge.configure(group=name)
            if on_saved:
                on_saved(name)

        bridge.run(
            lambda workspace, _: workspace.library.save_group(name, members, old_name), saved, saves=True
        )
        self.accept()

    def _delete(self) -> None:
        self._context.apply(edits.remove_group, self._group or "")
        self.reject()

    def _filter(self, text: str) -> None:
        for item in self._items:
            item.setHidden(text.strip().casefold() not in item.text().casefold())
