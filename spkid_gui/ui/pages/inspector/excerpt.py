"""The buttons that choose how much of the recording is judged: a selection, or a part of a long one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from spkid_gui.inspection.clip import LONGEST_SECONDS, SHORTEST_SECONDS, Clip
from spkid_gui.ui.pages.inspector.time_axis import TimeAxis
from spkid_gui.ui.widgets.buttons import Button, IconButton
from spkid_gui.ui.widgets.layout import row


class Excerpt(QWidget):
    chosen = Signal(object)
    """The `Clip` to judge."""
    part_wanted = Signal(float)
    """The time at which it starts."""

    def __init__(self, axis: TimeAxis) -> None:
        super().__init__()
        self._axis = axis
        self._clip: Clip | None = None
        self._cropped: Clip | None = None
        self._whole: Clip | None = None  # what `_cropped` was cut from
        self._crop = Button("Judge the selection", "crop", "quiet", on_click=self._choose_selection)
        self._uncrop = Button(
            "Judge it all", "undo-2", "quiet", on_click=lambda: self.chosen.emit(self._whole)
        )
        self._earlier = IconButton("chevron-left", "Earlier part", on_click=lambda: self._turn(-1))
        self._later = IconButton("chevron-right", "Later part", on_click=lambda: self._turn(1))
        self.setLayout(row(self._crop, self._uncrop, self._earlier, self._later, spacing=2))
        axis.marks_changed.connect(self._show_buttons)

    @property
    def selected(self) -> Clip | None:
        """The selection, if it is long enough to judge."""
        selection = self._axis.selection
        if self._clip and selection and selection[1] - selection[0] > 1.01 * SHORTEST_SECONDS:
            return self._clip.between(*selection)
        return None

    def set_clip(self, clip: Clip) -> None:
        self._clip = clip
        if clip is not self._cropped:
            self._whole = clip
        self._show_buttons()

    def _choose_selection(self) -> None:
        self._cropped = self.selected
        self.chosen.emit(self._cropped)

    def _turn(self, direction: int) -> None:
        if self._clip:
            self.part_wanted.emit(self._clip.start + direction * LONGEST_SECONDS)

    def _show_buttons(self) -> None:
        if clip := self._clip:
            selected, cropped = self.selected is not None, clip is self._cropped
            self._crop.setVisible(selected)
            self._uncrop.setVisible(cropped and not selected)
            for button, possible in (self._earlier, clip.start > 0), (self._later, clip.continues):
                button.setVisible(not cropped and (clip.start > 0 or clip.continues))
                button.setEnabled(possible)
