"""The decision without weighting and with it, side by side."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from spkid_gui.inspection.decision_charts import ranking_chart
from spkid_gui.inspection.inspector import Inspection
from spkid_gui.inspection.summary import answer, what_weighting_did
from spkid_gui.recognition.decision import Decision
from spkid_gui.ui.theme import Ink, theme
from spkid_gui.ui.widgets.chart_view import ChartView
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
        inks = inspection.inks(theme().speaker_ink)
        self.unweighted.show_decision(inspection.unweighted.decision, inspection.true_speaker, inks)
        self.weighted.show_decision(inspection.weighted.decision, inspection.true_speaker, inks)
        self.remark.setText(what_weighting_did(inspection) + advice)


class Ranking(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.answer = ElidedLabel(role="heading")
        self._mark = Glyph("check")
        self.rows = ChartView(margin=0)
        self.rows.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(title)
        heading = ElidedLabel(title, "overline", "muted")
        self.setLayout(column(heading, row(self._mark, (self.answer, 1), spacing=5), 2, self.rows, spacing=3))

    def show_decision(self, decision: Decision, truth: str | None, inks: Mapping[str, Ink]) -> None:
        self.answer.setText(answer(decision))
        self.answer.set_tone("text" if decision.speaker else "muted")
        self._mark.setVisible(truth is not None)
        if decision.speaker == truth:
            self._mark.set_icon("circle-check", "good")
        else:
            self._mark.set_icon(*(("x", "danger") if decision.speaker else ("circle-help", "muted")))
        self.rows.show_chart(chart := ranking_chart(self.accessibleName(), decision, inks))
        self.rows.setToolTip(tooltip_text(chart.explanation))
        self.rows.setFixedHeight(len(decision.candidates) * _ROW_HEIGHT)
