"""Taking speakers to another computer, and bringing them in."""

from pathlib import Path

from PySide6.QtWidgets import QListWidget, QRadioButton, QWidget

from spkid_gui.storage import archive
from spkid_gui.storage.text import file_name
from spkid_gui.ui.context import Context
from spkid_gui.ui.widgets.dialogs import Dialog
from spkid_gui.ui.widgets.file_drop import pick_destination, pick_file
from spkid_gui.ui.widgets.formats import counted
from spkid_gui.ui.widgets.job_progress import JobProgress
from spkid_gui.ui.widgets.layout import Part, column
from spkid_gui.ui.widgets.panels import Banner, Card

_FILTER = f"Exported speakers (*{archive.SUFFIX});;All files (*)"

_ON_CLASH: dict[archive.OnClash, str] = {
    "rename": "Keep both, and number the newcomer",
    "merge": "They are the same person: add the takes",
    "skip": "Keep only the speaker who is here",
    "replace": "Replace the speaker who is here, erasing their takes",
}


class Transfer(JobProgress):
    def __init__(self, context: Context) -> None:
        super().__init__(context.bridge)
        self._notices = context.notices

    @staticmethod
    def is_archive(path: Path) -> bool:
        return path.suffix.lower() == archive.SUFFIX

    def choose_export(self, names: list[str] | None) -> None:
        suggestion = file_name(names[0]) if names and len(names) == 1 else "speakers"
        if path := pick_destination(self, "Export speakers", suggestion + archive.SUFFIX, _FILTER):
            self.run(
                "Exporting",
                lambda workspace, progress: archive.export_speakers(workspace.library, path, names, progress),
                lambda done: self._notices.post(
                    f"Exported {counted(len(done[0]), 'speaker')} to {path}.", "good"
                ),
            )

    def choose_import(self) -> None:
        if path := pick_file(self, "Import speakers", _FILTER):
            self.preview(path)

    def preview(self, path: Path) -> None:
        """Show who is in the file. Nothing changes until the user agrees."""

        def ask(preview: archive.Preview) -> None:
            dialog = _ImportDialog(self.window(), path, preview)
            dialog.accepted.connect(lambda: self._import(path, dialog.on_clash))
            dialog.open()

        self.run("Reading", lambda workspace, _: archive.preview_import(workspace.library, path), ask)

    def _import(self, path: Path, on_clash: archive.OnClash) -> None:
        self.run(
            "Importing",
            lambda workspace, progress: archive.import_speakers(workspace.library, path, on_clash, progress),
            lambda names: self._notices.post(f"Imported {counted(len(names), 'speaker')}.", "good"),
        )


class _ImportDialog(Dialog):
    def __init__(self, parent: QWidget, path: Path, preview: archive.Preview) -> None:
        clashes = set(preview.clashes)
        names = QListWidget()
        names.setUniformItemSizes(True)
        names.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        names.setAccessibleName("Speakers in the file")
        names.addItems([f"{name}  (already enrolled)" for name in preview.clashes])
        names.addItems([name for name in preview.names if name not in clashes])
        names.setMaximumHeight(150)
        self._choices = {choice: QRadioButton(text) for choice, text in _ON_CLASH.items() if clashes}
        parts: list[Part] = [Card(names, margin=6)]
        if clashes:
            self._choices["rename"].setChecked(True)
            verb = "is" if len(clashes) == 1 else "are"
            warning = Banner(f"{counted(len(clashes), 'name')} {verb} already in use.", "warning")
            parts += [warning, column(*self._choices.values(), spacing=8)]
        title = f"Import {counted(len(preview.names), 'speaker')} from {path.name}"
        super().__init__(parent, title, *parts, action="Import")

    @property
    def on_clash(self) -> archive.OnClash:
        return next((choice for choice, button in self._choices.items() if button.isChecked()), "rename")
