"""What every page has, and what it is given of the rest of the window."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVarTuple

from PySide6.QtCore import QKeyCombination, QSettings, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from spkid_gui.dsp.units import Audio
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.pictures import Pictures
from spkid_gui.ui.widgets.layout import column, row
from spkid_gui.ui.widgets.notices import Notices
from spkid_gui.ui.widgets.text import ElidedLabel, Label
from spkid_gui.workspace.edits import Edit
from spkid_gui.workspace.workspace import Workspace

Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True)
class Context:
    bridge: Bridge
    notices: Notices
    preferences: QSettings
    """Remembered between runs. Start a key with the page's name."""
    pictures: Pictures
    show_page: Callable[[str], Any]
    """Go to the page with this name, in lower case, and return it."""
    start_demo: Callable[[], object]

    def apply(
        self,
        edit: Callable[[Workspace, *Arguments], Edit],
        *arguments: *Arguments,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Make one of the workspace's `edits` in a job, and report it."""

        def done(made: Edit) -> None:
            self.report(made)
            then()

        self.bridge.run(lambda workspace, _: edit(workspace, *arguments), done, saves=True)

    def report(self, edit: Edit) -> None:
        """Say what was done, and offer to undo it."""

        def undo() -> None:
            if take_back := edit.undo:
                self.bridge.run(lambda *_: take_back(), saves=True)

        self.notices.post(edit.message, "good", undo=undo if edit.undo else None)

    def use_weighting(self, weighting: Weighting, tried_with: str, switch: bool = False) -> None:
        """Give it to Live, and with `switch` the recipe that it was tried with too. Offer to undo that."""
        before, text = self.bridge.settings, f"Live now uses {weighting}"
        if before.recipe != tried_with:
            text += (
                f", with {tried_with}"
                if switch
                else f". It was tried with {tried_with}, but Live runs {before.recipe}"
            )
        self.bridge.configure(recipe=tried_with if switch else before.recipe, weighting=weighting)
        undo = partial(self.bridge.configure, recipe=before.recipe, weighting=before.weighting)
        self.notices.post(f"{text}.", "good", undo=undo)

    def inspect(self, audio: Audio, title: str, speaker: str | None = None) -> None:
        """Open `audio` in the Inspector, with who truly speaks if that is known."""
        self.show_page("inspector").open_audio(audio, title, speaker)

    def enrol(self, name: str = "") -> None:
        """Go to Enrol, for a new speaker or to add a take to `name`."""
        self.show_page("enrol").begin(name)


class Keyed(QWidget):
    """A widget with keyboard shortcuts of its own."""

    def __init__(self) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.ClickFocus)
        self._keys: dict[QKeySequence, Callable[[], object]] = {}

    def bind(self, keys: str, action: Callable[[], object]) -> None:
        """Act on `keys`, unless the focused control uses them itself, as a button does Space."""
        self._keys[QKeySequence(keys)] = action

    def keyPressEvent(self, event: QKeyEvent) -> None:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier  # macOS sets it on the arrows too
        key = Qt.Key.Key_Return if event.key() == Qt.Key.Key_Enter else Qt.Key(event.key())
        if action := self._keys.get(QKeySequence(QKeyCombination(modifiers, key))):
            action()
        else:
            event.ignore()


class Page(Keyed):
    """Fill `tools` (the right of the title) and `body`."""

    def __init__(self, context: Context, title: str, subtitle: str = "") -> None:
        super().__init__()
        self.context = context
        self.title = Label(title, "title")
        self.subtitle = ElidedLabel(subtitle, tone="muted")
        self.tools = row()
        self.body = column()
        self.title.setMinimumHeight(34)
        layout = column(row(self.title, (self.subtitle, 1), self.tools, spacing=14), (self.body, 1))
        layout.setContentsMargins(20, 14, 20, 16)
        self.setLayout(layout)

    @property
    def unsaved(self) -> str:
        """A sentence on what the page holds that closing, or changing the library, would lose."""
        return ""

    def take_focus(self) -> None:
        """Called each time the page is chosen."""
        self.setFocus()
