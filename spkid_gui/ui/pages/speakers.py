"""The Speakers page: everybody enrolled, one of them in detail, and export and import."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QListWidget, QRadioButton, QStackedLayout, QStackedWidget, QWidget

from spkid_gui.engine import events
from spkid_gui.formats import counted, decibels, duration
from spkid_gui.storage import archive
from spkid_gui.storage.records import Speaker, Take
from spkid_gui.storage.text import file_name
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.pictures import square_picture
from spkid_gui.ui.widgets.avatar import Avatar, paint_avatar
from spkid_gui.ui.widgets.controls import Button, IconButton, Menu, attach_menu
from spkid_gui.ui.widgets.dialogs import Dialog, ask_name
from spkid_gui.ui.widgets.engine_controls import JobProgress
from spkid_gui.ui.widgets.files import accept_drops, pick_destination, pick_file
from spkid_gui.ui.widgets.groups import GroupDialog
from spkid_gui.ui.widgets.layout import STRETCH, Part, add, boxed, column, row
from spkid_gui.ui.widgets.panels import Banner, Card, Divider, EmptyState, Figure
from spkid_gui.ui.widgets.row_list import Row, RowList
from spkid_gui.ui.widgets.take_list import TakeList
from spkid_gui.ui.widgets.text import ElidedLabel
from spkid_gui.workspace import edits

_FILTER = f"Exported speakers (*{archive.SUFFIX});;All files (*)"

_ON_CLASH: dict[archive.OnClash, str] = {
    "rename": "Keep both, and number the newcomer",
    "merge": "They are the same person: add the takes",
    "skip": "Keep only the speaker who is here",
    "replace": "Replace the speaker who is here, erasing their takes",
}


class SpeakersPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Speakers")
        self._listed: list[Speaker] = []
        self.transfer = Transfer(context)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAcceptDrops(False)
        self.search.setAccessibleName("Search the speakers")
        self.list = RowList("Speakers", self._describe)
        self.list.setSelectionMode(RowList.SelectionMode.ExtendedSelection)
        self.detail = SpeakerDetail(context)

        self._groups, self._export = Button("Groups", "users"), Button("Export", "upload")
        attach_menu(self._groups, self._fill_group_menu)
        attach_menu(self._export, self._fill_export_menu)
        self._import = Button("Import", "download", on_click=self.transfer.choose_import)
        enrol = Button("Enrol", "user-plus", "primary", on_click=context.enrol)
        add(self.tools, self._groups, self._import, self._export, enrol)

        everybody = Card(self.search, (self.list, 1), margin=10)
        everybody.setFixedWidth(340)
        nobody = EmptyState(
            "users",
            "Nobody is enrolled yet",
            "Enrol somebody by microphone or from recordings, or import speakers from another computer.",
            Button("Enrol a speaker", "user-plus", "primary", on_click=context.enrol),
            Button("Import speakers…", "download", on_click=self.transfer.choose_import),
        )
        self._views = QStackedWidget()
        self._views.addWidget(Card(nobody))
        self._views.addWidget(boxed(row(everybody, (self.detail, 1), spacing=12)))
        add(self.body, self.transfer, (self._views, 1))

        self.bind("Ctrl+F", self.search.setFocus)
        self.bind("F2", self.detail.rename)
        accept_drops(self, "Drop exported speakers, or recordings to enrol", self._on_drop)
        self.transfer.running_changed.connect(self._enable_transfers)
        self.search.textChanged.connect(self._refresh)
        self.list.current_changed.connect(lambda: self.detail.set_speaker(self.current))
        self.list.delete_pressed.connect(self._remove_selected)
        self.list.space_pressed.connect(self.detail.takes.play.toggle_playing)
        context.pictures.changed.connect(self.list.viewport().update)
        context.bridge.on(events.ModelsReady, self, lambda _: self.list.viewport().update())
        context.bridge.on(events.LibraryChanged, self, lambda _: self._refresh())

    @property
    def current(self) -> Speaker | None:
        return None if self.list.current is None else self._listed[self.list.current]

    def _refresh(self) -> None:
        speakers, wanted = self.context.bridge.library.speakers, self.search.text().strip().casefold()
        current, place = self.current, self.list.current or 0
        self._listed = [speaker for speaker in speakers if wanted in speaker.name.casefold()]
        same = (number for number, each in enumerate(self._listed) if current and each.id == current.id)
        self.list.set_rows([speaker.name for speaker in self._listed], next(same, place))
        self._views.setCurrentIndex(int(bool(speakers)))
        self.subtitle.setText(f"{len(speakers):,} enrolled" if speakers else "")
        self._groups.setEnabled(bool(speakers))
        self._enable_transfers()

    def _enable_transfers(self) -> None:
        self._import.setEnabled(not self.transfer.running)
        self._export.setEnabled(bool(self.context.bridge.library.speakers) and not self.transfer.running)

    def _describe(self, number: int) -> Row:
        speaker = self._listed[number]
        facts = [duration(speaker.speech_seconds), f"SNR {decibels(speaker.snr_db)}"]
        if kept := mixtures_kept(self.context.bridge, speaker.name):
            facts.append(counted(kept[0], "mixture"))
        picture = self.context.pictures.of(speaker.name)
        return Row(" · ".join(facts), partial(paint_avatar, name=speaker.name, picture=picture))

    def _selected_names(self) -> list[str]:
        return [self._listed[number].name for number in self.list.selected]

    def _fill_group_menu(self, menu: Menu) -> None:
        for group in [None, *self.context.bridge.library.groups]:
            text, icon = (f"Edit {group}…", "pencil") if group else ("New group…", "plus")
            menu.add(text, partial(lambda name: GroupDialog(self, self.context, name).open(), group), icon)

    def _fill_export_menu(self, menu: Menu) -> None:
        if names := self._selected_names():
            chosen = names[0] if len(names) == 1 else f"The {len(names):,} selected"
            menu.add(f"{chosen}…", lambda: self.transfer.choose_export(names))
        menu.add("Everybody…", lambda: self.transfer.choose_export(None))

    def _remove_selected(self) -> None:
        if names := self._selected_names():
            self.context.apply(edits.remove_speakers, names)

    def _on_drop(self, paths: list[Path]) -> None:
        if paths[0].suffix.lower() == archive.SUFFIX:
            self.transfer.preview(paths[0])
        else:
            enrol = self.context.show_page("enrol")
            enrol.begin()
            enrol.add_files(paths)


def mixtures_kept(bridge: Bridge, name: str) -> tuple[int, int] | None:
    """How many mixtures survived pruning, and of how many. None if there is no model yet, or it has none."""
    if not (recognizer := bridge.recognizer) or name not in recognizer.voices:
        return None
    mixtures = recognizer.recipe.mixtures(recognizer.voices[name])
    return (int(mixtures.kept.sum()), len(mixtures.kept)) if mixtures else None


class SpeakerDetail(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._name = ""
        self._avatar = Avatar(56)
        self.name = ElidedLabel(role="title")
        self._groups = ElidedLabel(tone="muted")
        self.speech, self.snr = Figure("of speech"), Figure("SNR")
        self.mixtures, self._take_count = Figure("mixtures kept after pruning"), Figure("takes")
        self.takes = TakeList(context)
        more = IconButton("ellipsis", "More")
        attach_menu(more, self._fill_menu)
        remove = IconButton("trash-2", "Remove speaker")
        remove.clicked.connect(lambda: context.apply(edits.remove_speakers, [self._name]))
        heading = row(
            self._avatar,
            6,
            (column(STRETCH, self.name, self._groups, STRETCH, spacing=0), 1),
            Button("Add a take", "plus", on_click=lambda: context.enrol(self._name)),
            IconButton("pencil", "Rename", on_click=self.rename),
            remove,
            more,
            spacing=6,
        )
        figures = row(self.speech, self.snr, self._take_count, self.mixtures, STRETCH, spacing=36)
        self._views = QStackedLayout(self)
        self._views.addWidget(Card(EmptyState("search", "Nobody by that name", "Try fewer letters.")))
        self._views.addWidget(Card(heading, figures, Divider(), (self.takes, 1), margin=20, spacing=14))

        self.takes.redo_requested.connect(self._redo)
        context.pictures.changed.connect(self._show_picture)
        context.bridge.on(events.ModelsReady, self, lambda _: self._show_mixtures())

    def set_speaker(self, speaker: Speaker | None) -> None:
        self._name = speaker.name if speaker else ""
        self._views.setCurrentIndex(int(speaker is not None))
        self.takes.set_speaker(speaker)
        if speaker is None:
            return
        groups = self._context.bridge.library.groups_of(speaker.name)
        self.name.setText(speaker.name)
        self._groups.setText(f"In {', '.join(groups)}" if groups else "In no group")
        self.speech.value.setText(duration(speaker.speech_seconds))
        self.snr.value.setText(decibels(speaker.snr_db))
        self._take_count.value.setText(f"{speaker.take_count:,}")
        self._take_count.name.setText("take" if speaker.take_count == 1 else "takes")
        self._show_mixtures()
        self._show_picture()

    def rename(self) -> None:
        if name := self._name:
            apply = self._context.apply
            ask_name(
                self,
                f"Rename {name}",
                lambda new: apply(edits.rename, name, new),
                action="Rename",
                initial=name,
            )

    def _show_mixtures(self) -> None:
        kept = mixtures_kept(self._context.bridge, self._name)
        self.mixtures.value.setText("{:,} of {:,}".format(*kept) if kept else "")
        self.mixtures.setVisible(bool(kept))

    def _show_picture(self) -> None:
        self._avatar.set_speaker(self._name, self._context.pictures.of(self._name))

    def _fill_menu(self, menu: Menu) -> None:
        library = self._context.bridge.library
        menu.add("Choose a picture…", self._choose_picture, "image")
        if self._context.pictures.of(self._name):
            menu.add("Remove the picture", lambda: self._set_picture(None), "x")
        if len(library.speakers) > 1:
            menu.add("Merge into…", self._merge, "merge")
        for merged in library.merges.get(self._name, ()):
            menu.add(
                f"Undo the merge of {merged}", partial(self._context.apply, edits.unmerge, merged), "undo-2"
            )

    def _choose_picture(self) -> None:
        if path := pick_file(self, "Choose a picture", "Pictures (*.png *.jpg *.jpeg)"):
            self._set_picture(path)

    def _set_picture(self, path: Path | None) -> None:
        name, run = self._name, self._context.bridge.run
        run(
            lambda workspace, _: workspace.library.set_picture(name, square_picture(path) if path else None),
            saves=True,
        )

    def _merge(self) -> None:
        name, speakers = self._name, self._context.bridge.library.speakers
        text = f"For one person enrolled twice. The takes of {name} go to the other. It can be undone."
        others = [speaker.name for speaker in speakers if speaker.name != name]
        apply, title = self._context.apply, f"Merge {name} into whom?"
        ask_name(
            self, title, lambda into: apply(edits.merge, name, into), action="Merge", text=text, names=others
        )

    def _redo(self, take: Take) -> None:
        self._context.enrol(self._name)
        self._context.show_page("enrol").redo(take)


class Transfer(JobProgress):
    """Taking speakers to another computer, and bringing them in."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.bridge)
        self._say = context.report
        context.bridge.on(events.LibrarySwitched, self, lambda _: self.cancel())  # its clashes are another's

    def choose_export(self, names: list[str] | None) -> None:
        suggestion = file_name(names[0]) if names and len(names) == 1 else "speakers"
        if path := pick_destination(self, "Export speakers", suggestion + archive.SUFFIX, _FILTER):
            self._apply("Exporting", edits.export_speakers, path, names)

    def choose_import(self) -> None:
        if path := pick_file(self, "Import speakers", _FILTER):
            self.preview(path)

    def preview(self, path: Path) -> None:
        """Show who is in the file. Nothing changes until the user agrees."""

        def ask(preview: archive.Preview) -> None:
            dialog = _ImportDialog(self.window(), path, preview)
            dialog.accepted.connect(
                lambda: self._apply("Importing", edits.import_speakers, path, dialog.on_clash)
            )
            dialog.open()

        self.run("Reading", lambda workspace, _: archive.preview_import(workspace.library, path), ask)

    def _apply(self, activity: str, edit: Callable[..., edits.Edit], *arguments: object) -> None:
        self.run(
            activity, lambda workspace, progress: edit(workspace, *arguments, progress), self._say, saves=True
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
