"""The list of pages, with the demo and the progress of the models beneath."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QFrame

from spkid_gui.engine import commands, events
from spkid_gui.paths import resource_path
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.buttons import Button
from spkid_gui.ui.widgets.job_progress import ProgressBar
from spkid_gui.ui.widgets.layout import STRETCH, add, boxed, column, row
from spkid_gui.ui.widgets.text import ElidedLabel, Label


@dataclass(frozen=True)
class Destination:
    """The class `<Name>Page` in the module `pages.<name>`."""

    name: str
    icon: str
    section: str | None


DESTINATIONS = (
    Destination("live", "activity", "Identify"),
    Destination("conversation", "messages-square", "Identify"),
    Destination("enrol", "user-plus", "Voices"),
    Destination("speakers", "users", "Voices"),
    Destination("inspector", "scan-search", "Study"),
    Destination("models", "boxes", "Study"),
    Destination("lab", "flask-conical", "Study"),
    Destination("settings", "settings", None),
)


class Navigation(QFrame):
    chosen = Signal(str)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.setFixedWidth(180)
        self.buttons: dict[str, Button] = {}
        self.demo = Button("Demo", "sparkles", "quiet", on_click=self._start_demo)
        self._activity = ElidedLabel("Learning voices", "caption", "muted")
        self._progress = ProgressBar()
        self.building = boxed(column(self._activity, self._progress, spacing=4, margin=10))
        self.building.hide()

        logo = QSvgWidget(str(resource_path("icon.svg")))
        logo.setFixedSize(28, 28)
        layout = column(4, row(6, logo, (Label("spkid", "title"), 1), spacing=9), spacing=2, margin=12)
        section = ""
        for number, destination in enumerate(DESTINATIONS, start=1):
            if destination.section is None:
                add(layout, STRETCH, self.building, self.demo)
            elif destination.section != section:
                section = destination.section
                add(layout, 16, row(11, Label(section, "overline", "muted")), 4)
            add(layout, self._button(destination, f"Ctrl+{number}"))
        self.setLayout(layout)

        # The take in hand would be stored in the demo's library, and lost with it.
        bridge.on(events.Status, self, lambda status: self.demo.setEnabled(not status.recording))
        bridge.on(events.ModelsProgress, self, self._on_building)
        bridge.on(events.ModelsReady, self, lambda _: self.building.hide())
        bridge.on(events.Failed, self, lambda _: self.building.hide())

    def mark(self, current: str) -> None:
        for name, button in self.buttons.items():
            button.setChecked(name == current)

    def _button(self, destination: Destination, keys: str) -> Button:
        name = destination.name
        button = self.buttons[name] = Button(
            name.title(), destination.icon, "quiet", on_click=lambda: self.chosen.emit(name), tooltip=keys
        )
        button.setCheckable(True)
        shortcut = QShortcut(QKeySequence(keys), self)
        shortcut.activated.connect(button.click)
        return button

    def _start_demo(self) -> None:
        self.chosen.emit("live")
        self._bridge.send(commands.StartDemo())

    def _on_building(self, event: events.ModelsProgress) -> None:
        self._progress.set_fraction(event.fraction)
        self.building.show()
