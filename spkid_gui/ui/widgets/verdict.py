"""The answer of the moment: in words, and as an avatar in a ring of confidence."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.engine import events
from spkid_gui.formats import decibels, percent
from spkid_gui.recognition.decision import Decision, Verdict
from spkid_gui.ui.bridge import Bridge
from spkid_gui.ui.page import Context
from spkid_gui.ui.theme import font, theme
from spkid_gui.ui.widgets.avatar import paint_avatar
from spkid_gui.ui.widgets.layout import STRETCH, column, row
from spkid_gui.ui.widgets.text import ElidedLabel, Label


def _wording(decision: Decision | None, bridge: Bridge, with_snr: bool) -> tuple[str, str, str]:
    """The headline, the line beneath it, and the icon that stands in for an avatar."""
    if not bridge.status.listening:
        if bridge.preparing_demo:
            return "Getting ready…", "Learning the demo's voices.", "sparkles"
        return "Not listening", "Press Listen, or the space bar.", "mic-off"
    if decision is None or decision.verdict is Verdict.NO_SPEECH:
        return "No speech", "Waiting for somebody to speak.", "audio-lines"
    if decision.speaker is not None:
        snr = f" · SNR {decibels(decision.snr_db)}" if with_snr else ""
        return decision.speaker, f"{percent(decision.confidence)} sure{snr}", "user"
    if decision.verdict is Verdict.TOO_SHORT:
        return "Listening…", decision.reason or "", "ellipsis"
    return "Unknown", decision.reason or "", "circle-help"


class VerdictView(QWidget):
    def __init__(self, context: Context, with_snr: bool = True) -> None:
        super().__init__()
        self._bridge, self._with_snr = context.bridge, with_snr
        self._decision: Decision | None = None
        self._badge = _Badge(context)
        self.headline = ElidedLabel(role="display")
        self.detail = Label(tone="muted", wrap=True)
        self._row = row(self._badge, (column(STRETCH, self.headline, self.detail, STRETCH, spacing=0), 1))
        self.setLayout(self._row)
        self.set_size(108, name_pixels=36, detail_pixels=14)
        for kind in events.Status, events.ModelsProgress, events.ModelsReady, events.Failed:
            context.bridge.on(kind, self, lambda _: self._refresh())

    def show_decision(self, decision: Decision | None) -> None:
        self._decision = decision
        self._refresh()

    def set_size(self, badge: int, name_pixels: int, detail_pixels: int) -> None:
        self._badge.setFixedSize(badge, badge)
        self._row.setSpacing(badge // 6)
        self._name_pixels = name_pixels
        self.headline.setFixedHeight(round(1.25 * name_pixels))
        self.detail.setFont(font("body", pixels=detail_pixels, figures=True))
        self._fit_headline()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_headline()

    def _fit_headline(self) -> None:
        """Shrink a long name, down to half size, before cutting it."""
        room = self.width() - self._badge.width() - self._row.spacing()
        metrics = QFontMetrics(font("display", pixels=self._name_pixels))
        scale = min(max(0.97 * room / max(metrics.horizontalAdvance(self.headline.text()), 1), 0.5), 1)
        self.headline.setFont(font("display", pixels=int(scale * self._name_pixels)))

    def _refresh(self) -> None:
        decision = self._decision if self._bridge.status.listening else None
        headline, detail, icon = _wording(decision, self._bridge, self._with_snr)
        name = decision.speaker if decision else None
        if headline != self.headline.text():
            self.headline.setText(headline)
            self._fit_headline()
        self.headline.set_tone("text" if name else "muted")
        self.detail.setText(detail)
        self._badge.present(name, decision.confidence if decision and name else 0, icon)


class _Badge(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._pictures = context.pictures
        self._state: tuple[str | None, float, str] = None, 0, "user"
        context.pictures.changed.connect(self.update)

    def present(self, name: str | None, confidence: float, icon: str) -> None:
        if (state := (name, round(confidence, 2), icon)) != self._state:
            self._state = state
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        name, confidence, icon = self._state
        stroke = self.width() * 0.05
        ring = QRectF(self.rect()).adjusted(stroke, stroke, -stroke, -stroke)
        gap = 1.5 * stroke
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme().colour("hover"), stroke))
            painter.drawEllipse(ring)
            if name:
                painter.setPen(QPen(theme().speaker_colour(name), stroke, c=Qt.PenCapStyle.RoundCap))
                painter.drawArc(ring, 90 * 16, round(-360 * 16 * confidence))  # in sixteenths of a degree
            paint_avatar(painter, ring.adjusted(gap, gap, -gap, -gap), name, self._pictures.of(name), icon)
