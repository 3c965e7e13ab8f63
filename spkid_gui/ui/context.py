"""What a page is given of the rest of the window."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVarTuple

from PySide6.QtCore import QSettings

from spkid_gui.dsp.units import Audio
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.pictures import Pictures
from spkid_gui.ui.widgets.notices import Notices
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

    def report(self, edit: Edit, also_undo: Callable[[], object] | None = None) -> None:
        """Say what was done, and offer to undo it."""

        def undo() -> None:
            if take_back := edit.undo:
                self.bridge.run(lambda *_: take_back(), saves=True)
            if also_undo:
                also_undo()

        self.notices.post(edit.message, "good", undo=undo if edit.undo or also_undo else None)

    def use_weighting(self, weighting: Weighting, tried_with: str) -> None:
        """Make it the weighting of every page, and offer to undo that."""
        before, text = self.bridge.settings, f"Every page now uses {weighting}."
        if before.recipe != tried_with:
            text += f" It was tried with {tried_with}, and Live runs {before.recipe}."
        self.bridge.configure(weighting=weighting)
        self.notices.post(text, "good", undo=lambda: self.bridge.configure(weighting=before.weighting))

    def inspect(self, audio: Audio, title: str, speaker: str | None = None) -> None:
        """Open `audio` in the Inspector, with who truly speaks if that is known."""
        self.show_page("inspector").open_audio(audio, title, speaker)

    def enrol(self, name: str = "") -> None:
        """Go to Enrol, for a new speaker or to add a take to `name`."""
        self.show_page("enrol").begin(name)
