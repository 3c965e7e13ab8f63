"""One speaker: their figures and takes, and what can be done to them."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedLayout, QWidget

from spkid_gui.engine import events
from spkid_gui.storage.records import Speaker, Take
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.context import Context
from spkid_gui.ui.pictures import square_picture
from spkid_gui.ui.widgets.avatar import Avatar
from spkid_gui.ui.widgets.buttons import Button, IconButton, Menu, attach_menu
from spkid_gui.ui.widgets.dialogs import ask_name
from spkid_gui.ui.widgets.file_drop import pick_file
from spkid_gui.ui.widgets.formats import decibels, duration
from spkid_gui.ui.widgets.layout import STRETCH, column, row
from spkid_gui.ui.widgets.panels import Card, Divider, EmptyState, Figure
from spkid_gui.ui.widgets.take_list import TakeList
from spkid_gui.ui.widgets.text import ElidedLabel


def mixtures_kept(bridge: Bridge, name: str) -> tuple[int, int] | None:
    """How many mixtures survived pruning, and of how many. None if the voice has none yet."""
    recognizer = bridge.recognizer
    mixtures = (
        recognizer.recipe.mixtures(recognizer.voices[name])
        if recognizer and name in recognizer.voices
        else None
    )
    return (int(mixtures.kept.sum()), len(mixtures.kept)) if mixtures else None


class SpeakerDetail(QWidget):
    def __init__(self, context: Context, on_remove: Callable[[str], object]) -> None:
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
        heading = row(
            self._avatar,
            6,
            (column(STRETCH, self.name, self._groups, STRETCH, spacing=0), 1),
            Button("Add a take", "plus", on_click=lambda: context.enrol(self._name)),
            IconButton("pencil", "Rename", on_click=self.rename),
            IconButton("trash-2", "Remove speaker", on_click=lambda: on_remove(self._name)),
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
        groups = [
            group for group, names in self._context.bridge.library.groups.items() if self._name in names
        ]
        self.name.setText(speaker.name)
        self._groups.setText(f"In {', '.join(groups)}" if groups else "In no group")
        self.speech.value.setText(duration(speaker.speech_seconds))
        self.snr.value.setText(decibels(speaker.snr_db))
        self._take_count.value.setText(f"{speaker.take_count:,}")
        self._take_count.name.setText("take" if speaker.take_count == 1 else "takes")
        self._show_mixtures()
        self._show_picture()

    def rename(self) -> None:
        def rename_to(new_name: str) -> None:
            self._context.bridge.run(lambda workspace, _: workspace.library.rename(name, new_name))

        if name := self._name:
            ask_name(self, f"Rename {name}", rename_to, action="Rename", initial=name)

    def _show_mixtures(self) -> None:
        kept = mixtures_kept(self._context.bridge, self._name)
        self.mixtures.value.setText("{:,} of {:,}".format(*kept) if kept else "…")

    def _show_picture(self) -> None:
        self._avatar.set_speaker(self._name, self._context.pictures.of(self._name))

    def _fill_menu(self, menu: Menu) -> None:
        name, run = self._name, self._context.bridge.run
        menu.add("Choose a picture…", self._choose_picture, "image")
        if self._context.pictures.of(name):
            menu.add(
                "Remove the picture", lambda: run(lambda space, _: space.library.set_picture(name, None)), "x"
            )
        if len(self._context.bridge.library.speakers) > 1:
            menu.add("Merge into…", self._merge, "merge")

    def _choose_picture(self) -> None:
        name = self._name
        if path := pick_file(self, "Choose a picture", "Pictures (*.png *.jpg *.jpeg)"):
            self._context.bridge.run(
                lambda workspace, _: workspace.library.set_picture(name, square_picture(path))
            )

    def _merge(self) -> None:
        name, bridge = self._name, self._context.bridge

        def merge_into(other: str) -> None:
            bridge.run(
                lambda workspace, _: workspace.library.merge(name, other),
                lambda _: self._context.notices.post(f"Merged {name} into {other}.", "good"),
            )

        text = f"For one person enrolled twice. The takes of {name} go to the other. It cannot be undone."
        others = [speaker.name for speaker in bridge.library.speakers if speaker.name != name]
        ask_name(self, f"Merge {name} into whom?", merge_into, action="Merge", text=text, names=others)

    def _redo(self, take: Take) -> None:
        self._context.enrol(self._name)
        self._context.show_page("enrol").redo(take)
