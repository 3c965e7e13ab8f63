"""The one time axis of the window, and the ruler, scroll strip and marks that go with it."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QRegion, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from spkid_gui.charts.chart import Span
from spkid_gui.charts.palette import Ink, Tone
from spkid_gui.formats import clock
from spkid_gui.ui.theme import font, pen, theme, translucent
from spkid_gui.ui.widgets.controls import IconButton
from spkid_gui.ui.widgets.layout import column, row

_ZOOM_STEP = 2
_WHEEL_NOTCH = 120
_TICK_SECONDS = 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 14400
_TICK_PIXELS = 70  # at least, between two


class TimeAxis(QObject):
    """Which stretch of time is in view, and where the cursor, the selection and the playhead are."""

    view_changed = Signal()
    marks_changed = Signal()

    def __init__(self, parent: QObject, narrowest: float = 0.1) -> None:
        super().__init__(parent)
        self.whole: Span = 0.0, 1.0
        self.view: Span = self.whole
        self.selection: Span | None = None
        self.cursor: float | None = None
        self.playhead: float | None = None
        self._narrowest = narrowest

    @property
    def width(self) -> float:
        return self.view[1] - self.view[0]

    @property
    def zoomed(self) -> bool:
        return self.width < self.whole[1] - self.whole[0] - 1e-6

    @property
    def keys(self) -> dict[str, Callable[[], None]]:
        """For `Page.bind`."""
        return dict.fromkeys(("+", "Shift++", "="), self.zoom_in) | {"-": self.zoom_out, "0": self.fit}

    def x_of(self, time: float, area: QWidget) -> float:
        """Where `time` lies across a widget that shows the view."""
        return (time - self.view[0]) / self.width * area.width()

    def time_at(self, x: float, area: QWidget) -> float:
        return self.view[0] + x / area.width() * self.width

    def ticks(self, area: QWidget) -> dict[float, str]:
        """The round times in view, as they are written."""
        fewest = self.width * _TICK_PIXELS / max(area.width(), 1)
        step = next((step for step in _TICK_SECONDS if step >= fewest), _TICK_SECONDS[-1])
        counts = range(math.ceil(self.view[0] / step), math.floor(self.view[1] / step) + 1)
        decimals = 0 if step >= 1 else 1 if step >= 0.1 else 2
        return {count * step: self.written(count * step, decimals) for count in counts}

    def written(self, time: float, decimals: int = 2) -> str:
        """In seconds within a short clip, and otherwise as on a clock."""
        if self.whole[1] <= 30:
            return f"{time:.{decimals}f} s".replace("-", "\N{MINUS SIGN}")
        seconds, point, fraction = f"{time:.{decimals}f}".partition(".")
        return clock(int(seconds)) + point + fraction

    def reset(self, whole: Span, view: Span | None = None) -> None:
        self.whole, self.cursor = whole, None
        self.show(*(view or whole))
        self.select(None)

    def show(self, start: float, end: float) -> None:
        """As much of that stretch as the whole allows, at the same width."""
        first, last = self.whole
        width = min(max(end - start, self._narrowest), last - first)
        start = max(first, min(start, last - width))
        self.view = start, start + width
        self.view_changed.emit()

    def fit(self) -> None:
        self.show(*self.whole)

    def pan(self, seconds: float) -> None:
        self.show(self.view[0] + seconds, self.view[1] + seconds)

    def centre_on(self, time: float) -> None:
        self.pan(time - sum(self.view) / 2)

    def zoom_in(self) -> None:
        self.zoom(_ZOOM_STEP)

    def zoom_out(self) -> None:
        self.zoom(1 / _ZOOM_STEP)

    def zoom(self, factor: float, still: float | None = None) -> None:
        """In by `factor`. The time `still` stays in place: by default the cursor, selection or middle."""
        start, end = self.view
        times = still, self.cursor, self.selection and sum(self.selection) / 2, (start + end) / 2
        still = next(time for time in times if time is not None and start <= time <= end)
        width = max(self.width / factor, self._narrowest)
        start = still - (still - start) / self.width * width
        self.show(start, start + width)

    def turn_wheel(self, event: QWheelEvent, area: QWidget) -> None:
        """The wheel scrolls, and with Ctrl it zooms about the pointer."""
        notches = max(event.angleDelta().x(), event.angleDelta().y(), key=abs) / _WHEEL_NOTCH
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.25**notches, self.time_at(area.mapFromGlobal(event.globalPosition()).x(), area))
        else:
            self.pan(-notches * self.width / 10)

    def select(self, selection: Span | None) -> None:
        self.selection = selection
        self.marks_changed.emit()

    def point_at(self, time: float | None) -> None:
        self.cursor = None if time is None else min(max(time, self.whole[0]), self.whole[1])
        self.marks_changed.emit()

    def set_playhead(self, time: float | None) -> None:
        """Turns the page when it runs off the edge, unless the user has scrolled elsewhere."""
        before, self.playhead = self.playhead, time
        if before is not None and time is not None and before <= self.view[1] < time:
            self.pan(self.width)
        self.marks_changed.emit()


def zoom_buttons(axis: TimeAxis) -> QHBoxLayout:
    zoom_out = IconButton("zoom-out", "Zoom out (\N{MINUS SIGN})", on_click=axis.zoom_out)
    fit = IconButton("maximize", "Show it all (0)", on_click=axis.fit)
    for button in zoom_out, fit:
        axis.view_changed.connect(lambda each=button: each.setEnabled(axis.zoomed))
    return row(IconButton("zoom-in", "Zoom in (+)", on_click=axis.zoom_in), zoom_out, fit, spacing=2)


class TimeView(QWidget):
    """The rows of `body` between a ruler and a scroll strip. Their first `left` pixels are for headers."""

    def __init__(self, left: int, narrowest: float = 0.1) -> None:
        super().__init__()
        self.axis, self.body = TimeAxis(self, narrowest), column(spacing=0)
        self.ruler, self.overview = _Ruler(self.axis), Overview(self.axis)
        top, bottom = (row(left, (part, 1), spacing=0) for part in (self.ruler, self.overview))
        self.setLayout(column(top, (self.body, 1), 6, bottom, spacing=0))
        self._marks = _Marks(self.axis, self)

    def time_under(self, event: QMouseEvent) -> float:
        x = self.ruler.mapFromGlobal(event.globalPosition()).x()
        return self.axis.time_at(min(max(x, 0), self.ruler.width()), self.ruler)

    def resizeEvent(self, event: QResizeEvent) -> None:
        top = self.ruler.geometry().bottom() + 1
        self._marks.setGeometry(self.ruler.x(), top, self.ruler.width(), self.overview.y() - 6 - top)
        self._marks.raise_()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.axis.turn_wheel(event, self.ruler)


class _Ruler(QWidget):
    def __init__(self, axis: TimeAxis) -> None:
        super().__init__()
        self.setFixedHeight(18)
        self._axis = axis
        axis.view_changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(font("caption", pixels=11, figures=True))
            painter.setPen(theme().colour("muted"))
            for time, text in self._axis.ticks(self).items():
                x = round(self._axis.x_of(time, self))
                painter.fillRect(x, 2, 1, self.height(), theme().colour("border"))
                if x + 5 + painter.fontMetrics().horizontalAdvance(text) <= self.width():
                    painter.drawText(x + 5, 12, text)


class Overview(QWidget):
    """The whole recording as a scroll bar: the frame is what is in view, and it can be dragged."""

    def __init__(self, axis: TimeAxis) -> None:
        super().__init__()
        self._axis, self._grip = axis, 0.0
        self._blocks: Sequence[tuple[float, float, Ink]] = ()
        self._picture = QPixmap()
        self.setFixedHeight(8)
        self.setAccessibleName("The whole recording")
        axis.view_changed.connect(self.update)
        theme().follow(self, lambda: self.set_blocks(self._blocks))

    def set_blocks(self, blocks: Sequence[tuple[float, float, Ink]]) -> None:
        """Stretches to colour. They are drawn once, rather than at each move of the frame."""
        self._blocks, self._picture = blocks, QPixmap()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture.size() != self.size():
            self._picture = QPixmap(self.size())
            self._picture.fill(theme().colour("raised"))
            with QPainter(self._picture) as painter:
                for start, end, ink in self._blocks[:: 1 + len(self._blocks) // (2 * self.width())]:
                    painter.fillRect(self._area(start, end, 1).adjusted(0, 3, 0, -3), theme().colour(ink))
        frame = self._area(*self._axis.view, 6)
        with QPainter(self) as painter:
            for opacity, area in (0.45, QRectF(self.rect())), (1, frame):
                painter.setOpacity(opacity)
                painter.drawPixmap(area, self._picture, area)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen("accent" if self._axis.zoomed else "border", 2))
            painter.drawRoundedRect(frame.adjusted(1, 1, -1, -1), 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        frame, x = self._area(*self._axis.view, 6), event.position().x()
        self._grip = x - frame.center().x() if frame.left() <= x <= frame.right() else 0.0
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        first, last = self._axis.whole
        self._axis.centre_on(first + (event.position().x() - self._grip) / self.width() * (last - first))

    def _area(self, start: float, end: float, least_width: int) -> QRectF:
        first, last = self._axis.whole
        scale = self.width() / (last - first)
        return QRectF((start - first) * scale, 0, max((end - start) * scale, least_width), self.height())


class _Marks(QWidget):
    """A clear sheet over the rows. It repaints only the strips that change, since they show through it."""

    def __init__(self, axis: TimeAxis, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._axis = axis
        self._drawn_lines, self._drawn_selection = QRegion(), QRegion()
        axis.marks_changed.connect(self._refresh)
        axis.view_changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._drawn_lines, self._drawn_selection = self._regions()
        with QPainter(self) as painter:
            painter.fillRect(
                self._drawn_selection.boundingRect(), translucent(theme().colour("accent"), 0.14)
            )
            for x, tone in self._lines():
                painter.fillRect(x, 0, 2 if tone == "text" else 1, self.height(), theme().colour(tone))

    def _x_of(self, time: float) -> int:
        return round(min(max(self._axis.x_of(time, self), -3), self.width() + 3))

    def _lines(self) -> list[tuple[int, Tone]]:
        axis, tones = self._axis, list[Tone](["accent", "accent", "muted", "text"])
        times = zip((*(axis.selection or (None, None)), axis.cursor, axis.playhead), tones, strict=True)
        return [(self._x_of(time), tone) for time, tone in times if time is not None]

    def _regions(self) -> tuple[QRegion, QRegion]:
        lines, (left, right) = QRegion(), map(self._x_of, self._axis.selection or (0, 0))
        for x, _ in self._lines():
            lines += QRect(x - 1, 0, 4, self.height())
        return lines, QRegion(left, 0, right - left, self.height())

    def _refresh(self) -> None:
        lines, selection = self._regions()
        self.update(lines + self._drawn_lines + (selection ^ self._drawn_selection))
