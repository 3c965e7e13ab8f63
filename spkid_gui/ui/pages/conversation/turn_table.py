"""The list of turns, with their words. Only the rows in view are ever described or measured."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from spkid_gui.formats import clock, duration, percent
from spkid_gui.recognition.turns import Turn
from spkid_gui.ui.pages.conversation.people import People
from spkid_gui.ui.theme import font, theme
from spkid_gui.ui.widgets.turn_timeline import talker_name
from spkid_gui.workspace.conversation.conversation import Conversation, is_doubtful

Role, Key = Qt.ItemDataRole, Qt.Key
Index: TypeAlias = QModelIndex | QPersistentModelIndex

_WIDTHS = {"Speaker": 180, "From": 84, "Length": 70, "Confidence": 130, "Words": 100}
_NO_WORDS = "Words: drop a transcript here to see them"
_BADGE, _LINE = 20, 32  # pixels
_OWN_KEYS = Key.Key_Up, Key.Key_Down, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Home, Key.Key_End


def confidence_of(turn: Turn) -> str:
    if turn.checked:
        return "Checked by you"
    if turn.confidence is None:
        return "In doubt" if is_doubtful(turn) else ""
    return percent(turn.confidence) + (", in doubt" if is_doubtful(turn) else "")


class TurnTable(QTableView):
    selection_changed = Signal()

    def __init__(self, people: People) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Turns")
        self._turns = _Turns(self, people)
        self.setModel(self._turns)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(64)
        self.setIconSize(QSize(_BADGE, _BADGE))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_LINE)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)  # a row may outgrow the view
        self.verticalScrollBar().setSingleStep(_LINE // 2)
        self.setItemDelegate(_FirstLine(self))
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(True)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        for number, width in enumerate(_WIDTHS.values()):
            header.resizeSection(number, width)
        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self._fit_rows)
        for signal in self.verticalScrollBar().valueChanged, header.sectionResized, self._turns.modelReset:
            signal.connect(lambda *_: self._fitting.start())
        self.selectionModel().selectionChanged.connect(lambda: self.selection_changed.emit())

    @property
    def selected(self) -> list[int]:
        spans = list(self.selectionModel().selection())  # type: ignore[call-overload]
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    @property
    def current(self) -> int | None:
        """The selected turn that was chosen last."""
        selected, row = self.selected, self.currentIndex().row()
        return row if row in selected else min(selected, default=None)

    def show_conversation(self, conversation: Conversation) -> None:
        """Nothing is selected afterwards."""
        top = max(self.rowAt(0), 0)
        above = -self.rowViewportPosition(top)
        with QSignalBlocker(self):
            self._turns.beginResetModel()
            self._turns.conversation = conversation
            self._turns.endResetModel()
            self.updateGeometries()
        self.verticalScrollBar().setValue(top * _LINE)  # until they are fitted, rows have one line
        self._fit_rows()
        self.updateGeometries()
        self.verticalScrollBar().setValue(top * _LINE + above)

    def select(self, rows: Iterable[int], current: int | None = None) -> None:
        rows, selection, cell = sorted(set(rows)), QItemSelection(), self._turns.index
        members = set(rows)
        firsts = (row for row in rows if row - 1 not in members)
        for first, last in zip(firsts, (row for row in rows if row + 1 not in members), strict=True):
            selection.select(cell(first, 0), cell(last, len(_WIDTHS) - 1))
        flags = QItemSelectionModel.SelectionFlag
        with QSignalBlocker(self):
            if rows:
                self.selectionModel().setCurrentIndex(
                    cell(rows[0] if current is None else current, 0), flags.NoUpdate
                )
                self._reveal()
            self.selectionModel().select(selection, flags.ClearAndSelect)
        self.selection_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The page has a use for the other keys."""
        if event.key() in _OWN_KEYS or event.matches(QKeySequence.StandardKey.SelectAll):
            super().keyPressEvent(event)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            QTimer.singleShot(0, self, self._reveal)
        return super().viewportEvent(event)

    def _reveal(self) -> None:
        self.scrollTo(self.currentIndex())
        self._fit_rows()  # which may push it out of view again
        self.updateGeometries()
        self.scrollTo(self.currentIndex())

    def _fit_rows(self) -> None:
        row = max(self.rowAt(0), 0)
        while row < self._turns.rowCount() and self.rowViewportPosition(row) < self.viewport().height():
            self.setRowHeight(row, max(self.sizeHintForRow(row), _LINE))
            row += 1


class _FirstLine(QStyledItemDelegate):
    """Sets a turn's facts beside the first line of its words."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.column() < len(_WIDTHS) - 1:
            option = QStyleOptionViewItem(option)
            style = option.widget.style()
            style.drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget)
            option.rect = option.rect.adjusted(0, 0, 0, _LINE - option.rect.height())
            option.state &= ~QStyle.StateFlag.State_Selected
        super().paint(painter, option, index)


class _Turns(QAbstractTableModel):
    def __init__(self, view: TurnTable, people: People) -> None:
        super().__init__(view)
        self.conversation, self._view, self._people = Conversation(), view, people

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.conversation.turns)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_WIDTHS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        title = list(_WIDTHS)[section]
        return _NO_WORDS if title == "Words" and not self.conversation.transcript else title

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        turns, column = self.conversation.turns, list(_WIDTHS)[index.column()]
        turn = turns[index.row()]
        match role, column:
            case Role.DisplayRole, "Words":
                return self.conversation.transcript.words_of(turns, index.row())
            case Role.DisplayRole, _:
                facts = (
                    talker_name(turn.talker),
                    clock(turn.start, 1),
                    duration(turn.seconds),
                    confidence_of(turn),
                )
                return facts[index.column()]
            case Role.DecorationRole, "Speaker":
                return self._badge(turn)
            case Role.FontRole, "Speaker":
                return font("strong")
            case Role.ForegroundRole, "Confidence" if turn.checked or is_doubtful(turn):
                return theme().colour("good" if turn.checked else "warning")
        return None

    def _badge(self, turn: Turn) -> QIcon:
        ratio = self._view.devicePixelRatioF()
        badge = QPixmap(round(_BADGE * ratio), round(_BADGE * ratio))
        badge.setDevicePixelRatio(ratio)
        badge.fill(Qt.GlobalColor.transparent)
        with QPainter(badge) as painter:
            self._people.paint(painter, QRectF(0, 0, _BADGE, _BADGE), turn.talker)
        icon = QIcon(badge)
        icon.addPixmap(badge, QIcon.Mode.Selected)  # or Qt would tint it
        return icon
