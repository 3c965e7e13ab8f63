"""The row above the tracks: playing, choosing how much of the recording is judged, and zooming."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from spkid_gui.inspection.analysis import AnalysedClip
from spkid_gui.inspection.clip import LONGEST_SECONDS, SHORTEST_SECONDS, Clip
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.widgets.controls import Button, IconButton
from spkid_gui.ui.widgets.engine_controls import PlayButton
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.text import ElidedLabel
from spkid_gui.ui.widgets.time_axis import TimeAxis, zoom_buttons

_HINT = "Point to read a frame, drag to select, Ctrl and wheel to zoom"


class Transport(QWidget):
    clip_chosen = Signal(object)
    part_wanted = Signal(float)
    """With the time at which that part of a long recording starts."""

    def __init__(self, bridge: Bridge, axis: TimeAxis) -> None:
        super().__init__()
        self._axis = axis
        self._analysis: AnalysedClip | None = None
        self._cropped: Clip | None = None
        self._whole: Clip | None = None  # what `_cropped` was cut from
        self._playing = 0.0, 0.0
        self.play = PlayButton(bridge, lambda: self._play(*(axis.selection or axis.view)))
        self.play.setToolTip("Space plays the selection, or else what is in view, with any added noise.")
        self.play.setFixedWidth(82)
        self.position = ElidedLabel(role="caption", tone="muted", figures=True)
        self._crop = Button("Judge the selection", "crop", "quiet", on_click=self._choose_selection)
        self._uncrop = Button(
            "Judge it all", "undo-2", "quiet", on_click=lambda: self.clip_chosen.emit(self._whole)
        )
        self._earlier = IconButton("chevron-left", "Earlier part", on_click=lambda: self._turn(-1))
        self._later = IconButton("chevron-right", "Later part", on_click=lambda: self._turn(1))
        parts = self._crop, self._uncrop, self._earlier, self._later
        self.setLayout(row(self.play, 8, (self.position, 1), *parts, zoom_buttons(axis), spacing=2))
        self.play.moved.connect(lambda seconds: axis.set_playhead(self._playing[0] + seconds))
        self.play.ended.connect(lambda: axis.set_playhead(None))
        axis.marks_changed.connect(self._refresh)

    @property
    def selected(self) -> Clip | None:
        """The selection, if it is long enough to judge."""
        selection = self._axis.selection
        if self._analysis and selection and selection[1] - selection[0] > 1.01 * SHORTEST_SECONDS:
            return self._analysis.clip.between(*selection)
        return None

    def set_analysis(self, analysis: AnalysedClip | None) -> None:
        """A change of noise is heard at once, from where the playhead is."""
        earlier, self._analysis = self._analysis, analysis
        if not (earlier and analysis and earlier.clip is analysis.clip):
            self.play.stop()
        elif earlier is not analysis and self.play.playing:
            self._play(self._axis.playhead or self._playing[0], self._playing[1])
        if analysis and analysis.clip is not self._cropped:
            self._whole = analysis.clip
        self._refresh()

    def _play(self, start: float, end: float) -> None:
        if self._analysis:
            self._playing = start, end
            self.play.play(self._analysis.playable(start, end))

    def _choose_selection(self) -> None:
        self._cropped = self.selected
        self.clip_chosen.emit(self._cropped)

    def _turn(self, direction: int) -> None:
        self.part_wanted.emit(self._axis.whole[0] + direction * LONGEST_SECONDS)

    def _refresh(self) -> None:
        if self._analysis is None:
            return
        axis, clip = self._axis, self._analysis.clip
        time = axis.cursor if axis.playhead is None else axis.playhead
        parts = [] if time is None else [axis.written(time)]
        if axis.selection:
            parts.append("selected {} to {}".format(*map(axis.written, axis.selection)))
        self.position.setText("  ·  ".join(parts) or _HINT)
        selected, cropped = self.selected is not None, clip is self._cropped
        self._crop.setVisible(selected)
        self._uncrop.setVisible(cropped and not selected)
        for button, possible in (self._earlier, clip.start > 0), (self._later, clip.continues):
            button.setVisible(not cropped and (clip.start > 0 or clip.continues))
            button.setEnabled(possible)
