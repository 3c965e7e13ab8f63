"""The lanes that show the sound and its weights. They need nobody to be enrolled."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

from spkid_gui.dsp.units import RATE, Array
from spkid_gui.inspection.analysis import Analysis, dimming
from spkid_gui.inspection.study import Inspection, averaged
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.ui.pages.inspector.lane import Entry, Lane
from spkid_gui.ui.theme import theme
from spkid_gui.ui.widgets.formats import decibels
from spkid_gui.ui.widgets.plots import Plot, heat_map
from spkid_gui.ui.widgets.snr_plot import SnrPlot

_TOP_KHZ = RATE / 2000


class WaveformLane(Lane):
    def __init__(self) -> None:
        super().__init__(
            Plot("Waveform", x_axis=False),
            "What was heard, with any added noise. The marks beneath it are the frames that robust PCA "
            "counts as outliers: they lie further from ordinary speech than 95% of the background's frames.",
        )
        self.plot.set_ticks("left", {})
        self.plot.setYRange(-1.4, 1, padding=0)
        self.wave, self.outliers = self.plot.envelope("waveform"), self.plot.envelope("warning")

    def draw(self, inspection: Inspection, new_sound: bool) -> None:
        if new_sound:
            analysis = inspection.analysis
            samples = analysis.heard / max(float(np.abs(analysis.heard).max()), 1e-3)
            self.wave.set_band(analysis.clip.start, 1 / RATE, samples, samples)
            tops = np.where(analysis.outliers, -1.15, -2.0)  # marks rise from out of sight
            self.outliers.set_band(
                analysis.span[0], analysis.frames.hop_seconds, np.full_like(tops, -2), tops
            )

    def entries(self, inspection: Inspection, frame: int | None) -> list[Entry]:
        analysis = inspection.analysis
        if frame is not None:
            level = decibels(analysis.frames.level_db[frame], "dBFS")
            outlier = analysis.outliers[frame]
            return [
                Entry("Waveform", f"{level}, outlier", "warning") if outlier else Entry("Waveform", level)
            ]
        if analysis.recipe.pca is None:
            return [Entry("Waveform", "as heard")]
        return [Entry("Waveform", f"outliers: {analysis.outliers.mean():.0%}", "warning")]


class SpectrogramLane(Lane):
    share = 1.9

    def __init__(self) -> None:
        super().__init__(
            Plot("Spectrogram", x_axis=False),
            "Frequency in kHz against time. Frames fade as their weight falls, so what stays clear is "
            "what the decision rests on.",
        )
        self.plot.setYRange(0, _TOP_KHZ, padding=0)
        self.plot.set_ticks("left", {1: "1k", 4: "4k", 7: "7k"})
        self.plot.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.picture = self.plot.add(pg.ImageItem(), lambda image: image.setColorMap(heat_map()))
        self.veil = self.plot.add(pg.ImageItem(), _tint_veil)
        self.picture.setCacheMode(
            QGraphicsItem.CacheMode.DeviceCoordinateCache
        )  # a drag changes only the veil
        self.plot.cache_furniture()

    def draw(self, inspection: Inspection, new_sound: bool) -> None:
        if new_sound:
            analysis = inspection.analysis
            _place(self.picture, analysis.spectrogram, analysis.spectrogram_span)

    def set_weights(self, analysis: Analysis, weights: Array) -> None:
        rows = np.column_stack(2 * [dimming(weights)])  # pyqtgraph cannot draw an image of one row
        _place(self.veil, rows, analysis.span)

    def entries(self, inspection: Inspection, frame: int | None) -> list[Entry]:
        return [Entry("Spectrogram", "faded: low weight")]


def _place(image: pg.ImageItem, shades: Array, span: tuple[float, float]) -> None:
    image.setImage((255 * shades).astype(np.uint8), levels=(0, 255))
    image.setRect(QRectF(span[0], 0, span[1] - span[0], _TOP_KHZ))


def _tint_veil(veil: pg.ImageItem) -> None:
    """The plot's own background, from clear to opaque."""
    surface = theme().colour("surface")
    veil.setLookupTable(
        np.array([(surface.red(), surface.green(), surface.blue(), alpha) for alpha in range(256)], np.uint8)
    )


class SnrLane(Lane):
    share = 1.5

    def __init__(self) -> None:
        self.snr_plot = SnrPlot()
        super().__init__(
            self.snr_plot,
            "How far the speech in each frame stands above the noise, in dB. Drag the two limits.",
        )
        for limit in (self.snr_plot.lower, self.snr_plot.upper):
            limit.label.setOpacity(0)  # the editor gives their values, and here they would cover the curve

    def draw(self, inspection: Inspection, new_sound: bool) -> None:
        if new_sound:
            self.snr_plot.snr.setData(inspection.analysis.times, inspection.analysis.frames.snr_db)

    def set_weighting(self, weighting: Weighting) -> None:
        self.snr_plot.set_limits(weighting.lower_db, weighting.upper_db)
        self.snr_plot.show_limits(weighting.shape is not Shape.FLAT)

    def entries(self, inspection: Inspection, frame: int | None) -> list[Entry]:
        snr_db = inspection.analysis.frames.snr_db
        return [Entry("Frame SNR", "speech over noise" if frame is None else decibels(snr_db[frame]))]


class WeightLane(Lane):
    share = 0.85

    def __init__(self) -> None:
        super().__init__(
            Plot("Weight", x_axis=False),
            "How much each frame counts, from 0 to 1: its SNR, put through the weighting curve.",
        )
        self.plot.setYRange(0, 1.02, padding=0)
        self.plot.set_ticks("left", {})
        self.area = self.plot.envelope("weight")
        self._analysis: Analysis | None = None
        self.weights: Array = np.zeros(0)
        self.plot.view.sigXRangeChanged.connect(self._redraw)

    def draw(self, inspection: Inspection, new_sound: bool) -> None:
        """The weights come by `set_weights`, which need not wait for the scores."""

    def set_weights(self, analysis: Analysis, weights: Array) -> None:
        self._analysis, self.weights = analysis, weights
        self._redraw()

    def entries(self, inspection: Inspection, frame: int | None) -> list[Entry]:
        return [Entry("Weight", "how much it counts" if frame is None else f"{self.weights[frame]:.2f}")]

    def _redraw(self) -> None:
        if analysis := self._analysis:
            means = averaged(self.weights, analysis.frames_a_bar(*self.plot.view.viewRange()[0]))
            self.area.set_band(analysis.span[0], analysis.frames.hop_seconds, np.zeros_like(means), means)
