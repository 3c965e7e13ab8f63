"""Classical against robust principal axes."""

import numpy as np
import pyqtgraph as pg

from spkid_gui.inspection.axes import AxesComparison, Ellipse
from spkid_gui.ui.theme import theme, translucent
from spkid_gui.ui.widgets.plots import Plot

CLASSICAL_INK, ROBUST_INK = 1, 0


class AxesPlot(Plot):
    def __init__(self) -> None:
        super().__init__(x_axis=False)
        self.hideAxis("left")
        self.view.setAspectLocked()
        self.frames = self.add(pg.ScatterPlotItem(size=3, pen=None), _style_frames)
        self.outliers = self.add(pg.ScatterPlotItem(size=7, symbol="x", pen=None), _style_outliers)
        self._classical, self._robust = self.curve(CLASSICAL_INK, 2), self.curve(ROBUST_INK, 2)
        self._clean = self.curve("text", dashed=True)

    def show_comparison(self, comparison: AxesComparison) -> None:
        self.frames.setData(pos=comparison.points[~comparison.changed])
        self.outliers.setData(pos=comparison.points[comparison.changed])
        self._clean.setData(comparison.clean.outline)
        _draw(self._classical, comparison.classical)
        _draw(self._robust, comparison.robust)
        x_range, y_range = comparison.corners.T.tolist()
        self.setRange(xRange=x_range, yRange=y_range, padding=0)


def _draw(curve: pg.PlotDataItem, ellipse: Ellipse) -> None:
    """The two axes, then the outline."""
    joined = np.r_[[1, 0, 1, 0], np.ones(len(ellipse.outline))].astype(bool)
    curve.setData(np.concatenate([ellipse.axis_ends, ellipse.outline]), connect=joined)


def _style_frames(frames: pg.ScatterPlotItem) -> None:
    frames.setBrush(translucent(theme().colour("faint"), 0.55))


def _style_outliers(outliers: pg.ScatterPlotItem) -> None:
    outliers.setBrush(theme().colour("text"))
