"""The Speakers page: the list, and what is done to several speakers at once."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QStackedWidget

from spkid_gui.engine import events
from spkid_gui.progress import Progress
from spkid_gui.storage.records import Removal, Speaker
from spkid_gui.ui.context import Context
from spkid_gui.ui.pages.base import Page
from spkid_gui.ui.pages.speakers.detail import SpeakerDetail, mixtures_kept
from spkid_gui.ui.pages.speakers.transfer import Transfer
from spkid_gui.ui.widgets.avatar import paint_avatar
from spkid_gui.ui.widgets.buttons import Button, Menu, attach_menu
from spkid_gui.ui.widgets.file_drop import accept_drops
from spkid_gui.ui.widgets.formats import counted, decibels, duration
from spkid_gui.ui.widgets.groups import fill_group_menu
from spkid_gui.ui.widgets.layout import add, boxed, row
from spkid_gui.ui.widgets.panels import Card, EmptyState
from spkid_gui.ui.widgets.row_list import Row, RowList
from spkid_gui.ui.widgets.take_list import offer_to_restore
from spkid_gui.workspace.workspace import Workspace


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
        self.detail = SpeakerDetail(context, on_remove=lambda name: self._remove([name]))

        self._groups, self._export = Button("Groups", "users"), Button("Export", "upload")
        attach_menu(self._groups, partial(fill_group_menu, context))
        attach_menu(self._export, self._fill_export_menu)
        importing = Button("Import", "download", on_click=self.transfer.choose_import)
        enrol = Button("Enrol", "user-plus", "primary", on_click=context.enrol)
        add(self.tools, self._groups, importing, self._export, enrol)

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
        self.search.textChanged.connect(self._refresh)
        self.list.current_changed.connect(lambda: self.detail.set_speaker(self.current))
        self.list.delete_pressed.connect(lambda: self._remove(self._selected_names()))
        self.list.space_pressed.connect(self.detail.takes.play.toggle_playing)
        context.pictures.changed.connect(self.list.viewport().update)
        context.bridge.on(events.ModelsReady, self, lambda _: self.list.viewport().update())
        context.bridge.on(events.LibraryChanged, self, lambda _: self._refresh())
        self._refresh()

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
        self._export.setEnabled(bool(speakers))

    def _describe(self, number: int) -> Row:
        speaker = self._listed[number]
        facts = [duration(speaker.speech_seconds), f"SNR {decibels(speaker.snr_db)}"]
        if kept := mixtures_kept(self.context.bridge, speaker.name):
            facts.append(counted(kept[0], "mixture"))
        picture = self.context.pictures.of(speaker.name)
        return Row(" · ".join(facts), partial(paint_avatar, name=speaker.name, picture=picture))

    def _selected_names(self) -> list[str]:
        return [self._listed[number].name for number in self.list.selected]

    def _fill_export_menu(self, menu: Menu) -> None:
        if names := self._selected_names():
            chosen = names[0] if len(names) == 1 else f"The {len(names):,} selected"
            menu.add(f"{chosen}…", lambda: self.transfer.choose_export(names))
        menu.add("Everybody…", lambda: self.transfer.choose_export(None))

    def _remove(self, names: list[str]) -> None:
        removals: list[Removal] = []

        def remove(workspace: Workspace, progress: Progress) -> None:
            for name in names:
                removals.append(workspace.library.remove_speaker(name))

        def offer_undo() -> None:  # also for those who went before a failure
            if removals:
                who = removals[0].speaker.name if len(removals) == 1 else counted(len(removals), "speaker")
                offer_to_restore(self.context, f"Removed {who}.", *removals)

        self.context.bridge.run(remove, on_end=offer_undo)

    def _on_drop(self, paths: list[Path]) -> None:
        if self.transfer.is_archive(paths[0]):
            self.transfer.preview(paths[0])
        else:
            enrol = self.context.show_page("enrol")
            enrol.begin()
            enrol.add_files(paths)
