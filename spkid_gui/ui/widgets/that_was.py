"""The user says who was speaking, as in "That was Ada", and that speech becomes a take."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal

from spkid_gui.dsp.units import RATE, Audio
from spkid_gui.formats import duration
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.controls import Button, Menu
from spkid_gui.ui.widgets.dialogs import ask_name
from spkid_gui.ui.widgets.text import action_text
from spkid_gui.workspace import edits

_NAMES_OFFERED = 8


class ThatWasButton(Button):
    """A click calls `on_ask`, which passes the speech in question to `offer`, at once or later."""

    menu_closed = Signal()

    def __init__(self, context: Context, on_ask: Callable[[], object]) -> None:
        tooltip = "Say who was speaking. That speech is added to their takes, so they are known better."
        super().__init__("That was…", "user-check", on_click=on_ask, tooltip=tooltip)
        self._context = context

    def offer(self, audio: Audio, label: str, likely: Sequence[str] = ()) -> None:
        """Open the menu of names, `likely` first. `label` is what the take will be called."""
        context, names = self._context, self._context.bridge.names

        def add_to(name: str) -> None:
            context.apply(edits.add_speech, name, audio, label)

        menu = Menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.aboutToHide.connect(self.menu_closed)
        menu.addAction(action_text(f"{label} ({duration(len(audio) / RATE)})")).setEnabled(False)
        enrolled = set(names)
        offered = dict.fromkeys(name for name in [*likely, *names] if name in enrolled)
        for name in list(offered)[:_NAMES_OFFERED]:
            menu.add(f"That was {name}", partial(add_to, name))
        menu.addSeparator()
        text = "Type a new name to enrol somebody, or the name of anybody enrolled."
        menu.add(
            "Somebody else…",
            lambda: ask_name(self, "Who was that?", add_to, action="Add take", text=text, names=names),
        )
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
