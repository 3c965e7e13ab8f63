"""Text that is shown as it was typed. Left alone, Qt reads `<b>` as markup and `&` as a shortcut."""

from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from spkid_gui.ui.theme import Ink, TextRole, Tone, font, icon_pixmap

_WIDEST_WORD = 120


def tooltip_text(text: str) -> str:
    """`text` for `setToolTip`."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def action_text(text: str) -> str:
    """`text` for a menu item, tab or standard button."""
    return text.replace("&", "&&")


def set_style_property(widget: QWidget, name: str, value: str) -> None:
    """Set a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            own_font = widget.font()
            widget.style().polish(widget)
            widget.setFont(own_font)  # polishing goes back to the first one
            widget.update()


class Label(QLabel):
    """Plain text in a role of the type scale."""

    def __init__(
        self,
        text: str = "",
        role: TextRole = "body",
        tone: Tone = "text",
        *,
        wrap: bool = False,
        centred: bool = False,
        figures: bool = False,
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setFont(font(role, figures=figures))
        self.setWordWrap(wrap)
        if centred:
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.set_tone(tone)

    def minimumSizeHint(self) -> QSize:
        """One very long word, as a name or path may be, must not push the layout out of the window."""
        size = super().minimumSizeHint()
        return QSize(min(size.width(), _WIDEST_WORD), size.height()) if self.wordWrap() else size

    def set_tone(self, tone: Tone) -> None:
        set_style_property(self, "tone", tone)


class ElidedLabel(Label):
    """One line that ends in an ellipsis rather than widen its layout: for names and paths."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, shown)


class Glyph(QWidget):
    """An icon by itself."""

    def __init__(self, name: str, ink: Ink = "muted", size: int = 16) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.set_icon(name, ink)

    def set_icon(self, name: str, ink: Ink) -> None:
        self._name, self._ink = name, ink
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        pixmap = icon_pixmap(self._name, self._ink, self.width(), self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, pixmap)
