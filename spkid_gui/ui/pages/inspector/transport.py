"""The row above the lanes: playing, zooming, and where the cursor is."""

from PySide6.QtWidgets import QWidget

from spkid_gui.inspection.analysis import Analysis
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.pages.inspector.time_axis import ZOOM_STEP, TimeAxis
from spkid_gui.ui.widgets.buttons import IconButton
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.play_button import PlayButton
from spkid_gui.ui.widgets.text import ElidedLabel


class Transport(QWidget):
    def __init__(self, bridge: Bridge, axis: TimeAxis, excerpt: QWidget) -> None:
        super().__init__()
        self._axis = axis
        self._analysis: Analysis | None = None
        self._playing_from = self._playing_to = 0.0
        self.play = PlayButton(bridge, self._play)
        self.play.setToolTip("Space plays the selection, or else what is in view, with any added noise.")
        self.play.setFixedWidth(82)
        self.position = ElidedLabel(role="caption", tone="muted", figures=True)
        self._zoom_out = IconButton("zoom-out", "Zoom out (-)", on_click=lambda: axis.zoom(1 / ZOOM_STEP))
        zoom_in = IconButton("zoom-in", "Zoom in (+)", on_click=lambda: axis.zoom(ZOOM_STEP))
        self._fit = IconButton("maximize", "Show it all (0)", on_click=axis.fit)
        self.setLayout(
            row(self.play, 8, (self.position, 1), excerpt, zoom_in, self._zoom_out, self._fit, spacing=2)
        )
        self.play.moved.connect(lambda seconds: axis.set_playhead(self._playing_from + seconds))
        self.play.ended.connect(lambda: axis.set_playhead(None))
        axis.marks_changed.connect(self._describe)
        axis.view_changed.connect(self._describe)

    def set_analysis(self, analysis: Analysis) -> None:
        """A change of noise is heard at once, from where the playhead is."""
        earlier, self._analysis = self._analysis, analysis
        if earlier is None or earlier is analysis or not self.play.playing:
            return
        if earlier.clip is analysis.clip:
            self._play_between(self._axis.playhead or self._playing_from, self._playing_to)
        else:
            self.play.stop()

    def forget(self) -> None:
        self.play.stop()
        self._analysis = None

    def _play(self) -> None:
        self._play_between(*(self._axis.selection or self._axis.view))

    def _play_between(self, start: float, end: float) -> None:
        if self._analysis:
            self._playing_from, self._playing_to = start, end
            self.play.play(self._analysis.playable(start, end))

    def _describe(self) -> None:
        axis = self._axis
        time = axis.cursor if axis.playhead is None else axis.playhead
        parts = [] if time is None else [f"{time:.2f} s"]
        if axis.selection:
            parts.append("selected {:.2f} to {:.2f} s".format(*axis.selection))
        self.position.setText("  ·  ".join(parts) or "Point to read a frame, drag to select, scroll to zoom")
        self._zoom_out.setEnabled(axis.zoomed)
        self._fit.setEnabled(axis.zoomed)
