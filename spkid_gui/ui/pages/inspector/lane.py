"""One track of the time view: a plot, and beside it a header that names it and reads out the cursor."""

from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from spkid_gui.inspection.study import Inspection
from spkid_gui.ui.theme import Ink, font, theme
from spkid_gui.ui.widgets.layout import row
from spkid_gui.ui.widgets.plots import Plot
from spkid_gui.ui.widgets.text import tooltip_text

HEADER_WIDTH = 122
AXIS_WIDTH = 26
_LINE = 15


class Entry(NamedTuple):
    name: str
    detail: str
    ink: Ink | None = None  # of a mark before the detail


class Lane(QWidget):
    """Subclasses draw an inspection in `plot`, and say what the header shows."""

    share = 1.0
    """Of the height."""

    def __init__(self, plot: Plot, explanation: str) -> None:
        super().__init__()
        self.plot, self.header = plot, Header()
        self.header.setToolTip(tooltip_text(explanation))
        plot.setAccessibleDescription(explanation)
        plot.caption.hide()
        plot.setMinimumHeight(24)
        plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        plot.getPlotItem().layout.setContentsMargins(0, 3, 0, 3)
        plot.getAxis("left").setWidth(AXIS_WIDTH)
        plot.view.disableAutoRange()
        self.setLayout(row(self.header, (plot, 1), spacing=0))
        self.setContentsMargins(0, 1, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, 0, self.width(), 1, theme().colour("grid"))

    def applies_to(self, inspection: Inspection) -> bool:
        return True

    def draw(self, inspection: Inspection, new_sound: bool) -> None:
        """Without `new_sound`, the analysis is the one that was drawn last."""
        raise NotImplementedError

    def entries(self, inspection: Inspection, frame: int | None) -> list[Entry]:
        """The values at `frame`, or with none a hint of how to read the plot."""
        raise NotImplementedError


class Header(QWidget):
    """Its entries share the height evenly."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.setFixedWidth(HEADER_WIDTH)

    def set_entries(self, entries: list[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleName(", ".join(f"{entry.name} {entry.detail}" for entry in entries))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, entry in enumerate(self.entries):
                height = (self.height() - 6) / len(self.entries)
                area = QRectF(0, 3 + place * height, self.width() - 2, height)
                if len(self.entries) == 1 or height >= 2 * _LINE:
                    upper = QRectF(0, area.center().y() - _LINE, area.width(), _LINE)
                    _write(painter, upper, entry.name, strong=True)
                    _write(painter, upper.translated(0, _LINE), entry.detail, mark=entry.ink)
                else:
                    _write_on_one_line(painter, area, entry)


def _write_on_one_line(painter: QPainter, area: QRectF, entry: Entry) -> None:
    """A value always shows. A hint, which is longer, gives way to the name."""
    metrics = QFontMetrics(font("strong", pixels=12))
    width = metrics.horizontalAdvance(entry.detail)
    if width < 40 or width + metrics.horizontalAdvance(entry.name) + 14 < area.width():
        _write(painter, area.adjusted(area.width() - width, 0, 0, 0), entry.detail)
        area = area.adjusted(0, 0, -width - 2, 0)
    _write(painter, area, entry.name, strong=True, mark=entry.ink)


def _write(
    painter: QPainter, area: QRectF, text: str, *, strong: bool = False, mark: Ink | None = None
) -> None:
    if mark is not None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme().colour(mark))
        painter.drawEllipse(QRectF(area.left(), area.center().y() - 3, 7, 7))
        area = area.adjusted(11, 0, 0, 0)
    painter.setFont(font("strong", pixels=12) if strong else font("caption", pixels=11, figures=True))
    painter.setPen(theme().colour("text" if strong else "muted"))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)


def bare_curve(plot: Plot) -> pg.PlotCurveItem:
    """A line whose owner sets its pen. It takes new data several times faster than `Plot.curve`."""
    curve = pg.PlotCurveItem(antialias=True, skipFiniteCheck=True)
    plot.addItem(curve, ignoreBounds=True)
    return curve


def signed(value: float, decimals: int = 1) -> str:
    return f"{value:+z.{decimals}f}".replace("-", "\N{MINUS SIGN}")
