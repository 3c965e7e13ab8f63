"""The decision without weighting and with it, side by side."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from spkid_gui.inspection.study import Inspection
from spkid_gui.inspection.wording import answer, what_weighting_did
from spkid_gui.recognition.decision import Candidate, Decision
from spkid_gui.ui.pages.inspector.inks import speaker_inks
from spkid_gui.ui.pages.inspector.lane import signed
from spkid_gui.ui.theme import Ink, font, theme, translucent
from spkid_gui.ui.widgets.formats import percent
from spkid_gui.ui.widgets.layout import column, row
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.text import ElidedLabel, Glyph, Label, tooltip_text

_ROW_HEIGHT = 21


class Rankings(Card):
    def __init__(self) -> None:
        self.unweighted, self.weighted = Ranking("Without weighting"), Ranking("With weighting")
        self.remark = Label(role="caption", tone="muted", wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.remark.setFixedHeight(2 * self.remark.fontMetrics().lineSpacing() + 2)  # so a drag moves nothing
        both = row((self.unweighted, 1), (self.weighted, 1), spacing=14)
        super().__init__(both, self.remark, margin=14, spacing=8)

    def show_inspection(self, inspection: Inspection, advice: str) -> None:
        inks = speaker_inks(inspection)
        self.unweighted.show_decision(inspection.unweighted.decision, inspection.true_speaker, inks)
        self.weighted.show_decision(inspection.weighted.decision, inspection.true_speaker, inks)
        self.remark.setText(what_weighting_did(inspection) + advice)


class Ranking(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.answer = ElidedLabel(role="heading")
        self._mark = Glyph("check")
        self.rows = _Rows()
        self.setAccessibleName(title)
        heading = ElidedLabel(title, "overline", "muted")
        self.setLayout(column(heading, row(self._mark, (self.answer, 1), spacing=5), 2, self.rows, spacing=3))

    def show_decision(self, decision: Decision, truth: str | None, inks: dict[str | None, Ink]) -> None:
        self.answer.setText(answer(decision))
        self.answer.set_tone("text" if decision.speaker else "muted")
        self._mark.setVisible(truth is not None)
        if decision.speaker == truth:
            self._mark.set_icon("circle-check", "good")
        else:
            self._mark.set_icon(*(("x", "danger") if decision.speaker else ("circle-help", "muted")))
        self.rows.show_candidates(decision.candidates, inks)


class _Rows(QWidget):
    """Each candidate's name and confidence, on a bar as long as that confidence."""

    def __init__(self) -> None:
        super().__init__()
        self.setFont(font("caption", figures=True))
        self.candidates: tuple[Candidate, ...] = ()
        self._inks: dict[str | None, Ink] = {}

    def show_candidates(self, candidates: tuple[Candidate, ...], inks: dict[str | None, Ink]) -> None:
        if (candidates, inks) == (self.candidates, self._inks):
            return
        self.candidates, self._inks = candidates, inks
        self.setFixedHeight(len(candidates) * _ROW_HEIGHT)
        scores = "\n".join(f"{each.speaker}: score {signed(each.score, 2)}" for each in candidates)
        self.setToolTip(tooltip_text(scores))
        self.setAccessibleDescription(scores)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, candidate in enumerate(self.candidates):
                self._paint_row(
                    painter, QRectF(0, place * _ROW_HEIGHT, self.width(), _ROW_HEIGHT - 2), candidate
                )

    def _paint_row(self, painter: QPainter, area: QRectF, candidate: Candidate) -> None:
        colour = theme().colour(self._inks.get(candidate.speaker, "faint"))
        painter.setPen(Qt.PenStyle.NoPen)
        for width, fill, radius in (
            (area.width(), theme().colour("raised"), 4.0),
            (area.width() * candidate.probability, translucent(colour, 0.4), 4.0),
            (3, colour, 1.5),
        ):
            painter.setBrush(fill)
            painter.drawRoundedRect(QRectF(0, area.top(), width, area.height()), radius, radius)
        text, middle = area.adjusted(8, 0, -5, 0), Qt.AlignmentFlag.AlignVCenter
        painter.setPen(theme().colour("text"))
        name = painter.fontMetrics().elidedText(
            candidate.speaker, Qt.TextElideMode.ElideRight, self.width() - 44
        )
        painter.drawText(text, middle | Qt.TextFlag.TextSingleLine, name)
        painter.drawText(text, middle | Qt.AlignmentFlag.AlignRight, percent(candidate.probability))
