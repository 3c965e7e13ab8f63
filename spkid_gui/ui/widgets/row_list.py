"""A list of two-line rows that stays quick with thousands: only the rows in view are described."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from spkid_gui.ui.theme import TextRole, Tone, font, theme

_ROW_HEIGHT = 52
_BADGE = 34


class Row(NamedTuple):
    detail: str
    paint_badge: Callable[[QPainter, QRectF], object]


class RowList(QListWidget):
    """`describe(number)` gives what is drawn beside and beneath that row's title."""

    current_changed = Signal()
    delete_pressed = Signal()
    space_pressed = Signal()

    def __init__(self, name: str, describe: Callable[[int], Row]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(_RowPainter(self, describe))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(_ROW_HEIGHT)
        self.currentRowChanged.connect(lambda: self.current_changed.emit())

    @property
    def titles(self) -> list[str]:
        return [self.item(number).text() for number in range(self.count())]

    @property
    def current(self) -> int | None:
        return self.currentRow() if self.currentRow() >= 0 else None

    @property
    def selected(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def set_rows(self, titles: Sequence[str], current: int) -> None:
        scrolled = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self.addItems(titles)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
            self.select(min(current, len(titles) - 1))
        self.current_changed.emit()

    def select(self, number: int) -> None:
        self.setCurrentRow(number)

    def sizeHint(self) -> QSize:
        return QSize(240, 3 * _ROW_HEIGHT)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete:
            self.delete_pressed.emit()
        elif event.key() == Qt.Key.Key_Space:
            self.space_pressed.emit()
        else:
            super().keyPressEvent(event)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: RowList, describe: Callable[[int], Row]) -> None:
        super().__init__(view)
        self._describe = describe

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, _ROW_HEIGHT)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        row, area = self._describe(index.row()), option.rect
        option.widget.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
        )
        painter.save()
        row.paint_badge(painter, QRectF(area.left() + 9, area.top() + 9, _BADGE, _BADGE))
        line = QRectF(area.left() + _BADGE + 20, area.top() + 8, area.width() - _BADGE - 28, 18)
        _paint_line(painter, line, index.data(), "strong", "text")
        _paint_line(painter, line.translated(0, 18), row.detail, "caption", "muted")
        painter.restore()


def _paint_line(painter: QPainter, area: QRectF, text: str, role: TextRole, tone: Tone) -> None:
    painter.setFont(font(role))
    painter.setPen(theme().colour(tone))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
