"""The strip that says, above every page, that the demo's library is in use."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from spkid_gui.engine import commands
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.buttons import Button
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.text import ElidedLabel, Glyph


class DemoStrip(QFrame):
    def __init__(self, bridge: Bridge, on_replay: Callable[[], object]) -> None:
        super().__init__()
        text = "Demo with synthetic voices: two enrolled, and a stranger. Nothing enrolled here is kept."
        replay = Button("Play again", kind="link", on_click=on_replay)
        replay.clicked.connect(lambda: bridge.send(commands.StartDemo()))
        leave = Button("Leave demo", kind="link", on_click=lambda: bridge.send(commands.LeaveDemo()))
        self.setLayout(row(20, Glyph("sparkles", "accent"), (ElidedLabel(text), 1), replay, leave, 12))
        self.hide()
        bridge.library_switched.connect(lambda: self.setVisible(bridge.status.demo))
