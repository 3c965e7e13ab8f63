"""Beside the tracks: the decision without weighting and with it, and the editor of the curve."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QWidget

from spkid_gui.charts.chart import Chart
from spkid_gui.inspection.analysis import AnalysedClip
from spkid_gui.inspection.decision_charts import curve_chart, ranking_chart, sdr_chart
from spkid_gui.inspection.inspector import Inspection
from spkid_gui.inspection.summary import answer, remark, sides, whose_decision
from spkid_gui.inspection.tracks import LIMITS_DB
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.recognition.decision import Decision
from spkid_gui.ui.theme import Ink, theme
from spkid_gui.ui.widgets.chart_view import ChartView
from spkid_gui.ui.widgets.controls import Button, Choice, IconButton
from spkid_gui.ui.widgets.layout import add, boxed, column, row
from spkid_gui.ui.widgets.panels import Card
from spkid_gui.ui.widgets.text import ElidedLabel, Glyph, Label, tooltip_text

_ROW_HEIGHT = 21
_SHAPES = {
    Shape.LINEAR: "Linear",
    Shape.STEP: "Step",
    Shape.SIGMOID: "Sigmoid",
    Shape.WIENER: "Wiener",
    Shape.FLAT: "Off",
}


class Rankings(Card):
    def __init__(self) -> None:
        self.unweighted, self.weighted = Ranking(), Ranking()
        self.compare = Choice("Compare with", characters=10)
        self.remark = Label(role="caption", tone="muted", wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.remark.setFixedHeight(2 * self.remark.fontMetrics().lineSpacing() + 2)  # so a drag moves nothing
        both = row((self.unweighted, 1), (self.weighted, 1), spacing=14)
        choice = row(Label("Compare with", tone="muted"), (self.compare, 1))
        self.shares = ElidedLabel(role="caption", tone="muted", figures=True)
        super().__init__(choice, both, self.remark, self.shares, margin=12, spacing=6)

    def show_inspection(self, inspection: Inspection, advice: str) -> None:
        inks = inspection.inks(theme().speaker_ink)
        for ranking, side in zip((self.unweighted, self.weighted), sides(inspection).items(), strict=True):
            ranking.show_decision(*side, inspection.true_speaker, inks)
        self.remark.setText(remark(inspection) + advice)
        self.shares.setText(shares := whose_decision(inspection))
        self.shares.setToolTip(tooltip_text(shares))
        self.shares.setVisible(len(inspection.leads) > 1)


class Ranking(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.answer = ElidedLabel(role="heading")
        self._mark = Glyph("check")
        self.rows = ChartView(margin=0)
        self.rows.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._heading = ElidedLabel(role="overline", tone="muted")
        self.setLayout(
            column(self._heading, row(self._mark, (self.answer, 1), spacing=5), 2, self.rows, spacing=3)
        )

    def show_decision(
        self, title: str, decision: Decision, truth: str | None, inks: Mapping[str, Ink]
    ) -> None:
        self.setAccessibleName(title)
        self._heading.setText(title)
        self.answer.setText(answer(decision))
        self.answer.set_tone("text" if decision.speaker else "muted")
        self._mark.setVisible(truth is not None)
        if decision.speaker == truth:
            self._mark.set_icon("circle-check", "good")
        else:
            self._mark.set_icon(*(("x", "danger") if decision.speaker else ("circle-help", "muted")))
        self.rows.show_chart(chart := ranking_chart(title, decision, inks))
        self.rows.setToolTip(tooltip_text(chart.explanation))
        self.rows.setFixedHeight(len(decision.candidates) * _ROW_HEIGHT)


class WeightingEditor(Card):
    """`edited` carries the user's new `Weighting`. The editor shows only what `show_weighting` is given."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__(title="Weight against SNR", margin=14, spacing=6)
        self._weighting = Weighting()
        self._learnt: Weighting | None = None
        self._analysis: AnalysedClip | None = None
        self.reset = IconButton("rotate-ccw", "Back to the recipe's own curve")
        self.adopt = Button("Use live", kind="link", tooltip="Give Live this recipe and curve.")
        self.shape = Choice("Shape of the curve", _SHAPES, characters=5)
        self.shape.setMinimumWidth(80)
        self.lower_limit, self.upper_limit = _limit_field("Lower limit"), _limit_field("Upper limit")
        self.curve, self.sdr = ChartView(axis_labels=False), ChartView(axis_labels=False)
        for plot in self.curve, self.sdr:
            plot.setMinimumHeight(60)
        self._correlation = Label(role="caption", tone="muted", figures=True)
        sdr_heading = row((ElidedLabel("SDR against SNR", "overline", "muted"), 1), self._correlation)
        self._sdr_part = boxed(column(sdr_heading, (self.sdr, 1), spacing=2))
        self._sdr_part.hide()
        self._advice = Label(role="caption", tone="muted", wrap=True)
        add(self.tools, self.adopt, self.reset)
        fields = row(
            (self.shape, 1), self.lower_limit, Label("to", tone="muted"), self.upper_limit, spacing=6
        )
        add(self.body, fields, (self.curve, 1), (self._sdr_part, 1), self._advice)

        self.shape.chosen.connect(self._choose_shape)
        self.curve.limits_changed.connect(self.set_limits)
        self.lower_limit.valueChanged.connect(
            lambda db: self.set_limits(db, max(db, self._weighting.upper_db))
        )
        self.upper_limit.valueChanged.connect(
            lambda db: self.set_limits(min(db, self._weighting.lower_db), db)
        )

    def set_limits(self, lower_db: float, upper_db: float) -> None:
        self.edited.emit(replace(self._weighting, lower_db=float(lower_db), upper_db=float(upper_db)))

    def offer(self, learnt: Weighting) -> None:
        """Add a curve that the Lab learnt to the shapes."""
        self._learnt = learnt
        self.shape.set_options(_SHAPES | {Shape.LEARNT: "Learnt"})
        self.shape.set_value(self._weighting.shape)

    def show_weighting(self, weighting: Weighting) -> None:
        self._weighting = weighting
        self.shape.set_value(weighting.shape)
        if self._analysis:
            _show(self.curve, curve_chart(self._analysis, weighting))
        for field, value in (self.lower_limit, weighting.lower_db), (self.upper_limit, weighting.upper_db):
            field.setEnabled(weighting.shape is not Shape.FLAT)
            field.blockSignals(True)
            field.setValue(round(value))
            field.blockSignals(False)

    def show_inspection(self, inspection: Inspection) -> None:
        if inspection.analysis is not self._analysis:
            self._analysis = inspection.analysis
            self.show_weighting(self._weighting)
        has_sdr = inspection.weighted.sdr is not None
        self._sdr_part.setVisible(has_sdr)
        self._advice.setVisible(not has_sdr)
        if has_sdr:
            _show(self.sdr, chart := sdr_chart(inspection, inspection.inks(theme().speaker_ink)))
            self._correlation.setText(chart.summary)
        elif len(inspection.weighted.decision.candidates) < 2:
            self._advice.setText("With two or more candidates, the discrimination rate (SDR) can be shown.")
        else:
            self._advice.setText(
                "Choose the true speaker, above, to see each frame's discrimination rate (SDR)."
            )

    def _choose_shape(self, shape: Shape) -> None:
        learnt = shape == Shape.LEARNT
        self.edited.emit(self._learnt if learnt else replace(self._weighting, shape=Shape(shape), heights=()))


def _show(plot: ChartView, chart: Chart) -> None:
    plot.show_chart(chart)
    plot.setToolTip(tooltip_text(chart.explanation))


def _limit_field(name: str) -> QSpinBox:
    field = QSpinBox(suffix=" dB", minimum=LIMITS_DB[0], maximum=LIMITS_DB[1])
    field.setKeyboardTracking(False)
    field.setAccessibleName(name)
    field.setToolTip(name)
    field.setFixedWidth(88)
    return field
