"""A report, laid out in the page, with what can be done with it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QGridLayout, QWidget
from shiboken6 import isValid

from spkid_gui.engine import events
from spkid_gui.lab.catalogue import Report
from spkid_gui.lab.findings import Findings, HeatMap
from spkid_gui.lab.report_files import free_folder, write_report
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.ui.context import Context
from spkid_gui.ui.pages.lab.graph import GraphView
from spkid_gui.ui.pages.lab.heat_map import HeatMapView
from spkid_gui.ui.pages.lab.table import TableView
from spkid_gui.ui.widgets.buttons import Button
from spkid_gui.ui.widgets.file_drop import pick_folder
from spkid_gui.ui.widgets.formats import counted
from spkid_gui.ui.widgets.layout import GAP, STRETCH, add, column, row
from spkid_gui.ui.widgets.panels import Banner, Card, Figure, scrolling
from spkid_gui.ui.widgets.text import ElidedLabel, Label

_CHART_HEIGHT = 300
_WARNINGS_SHOWN = 3


class ReportView(QWidget):
    def __init__(self, context: Context, report: Report) -> None:
        super().__init__()
        self._context, self._report, self._saved = context, report, Path()
        findings = report.findings
        self._open = Button("Open report", "external-link", "quiet", on_click=self._open_saved)
        self._open.hide()
        actions = [self._open, Button("Save report…", "download", on_click=self._save)]
        if offer := findings.offer:
            text = "Use this curve" if offer.shape is Shape.LEARNT else "Use the best ramp"
            hint = "Live and the Inspector will weight frames by it."
            actions.insert(0, Button(text, "check", on_click=partial(self._apply, offer), tooltip=hint))
        summary = Card(
            row(*(Figure(each.label, each.value) for each in findings.headlines), STRETCH, spacing=26),
            row((ElidedLabel(report.conditions, "caption", "muted"), 1), *actions),
            spacing=4,
            margin=14,
        )
        self._charts, self._rest = QGridLayout(), column()
        self._charts.setSpacing(GAP)
        for half in 0, 1:
            self._charts.setColumnStretch(half, 1)
        warnings = Banner(_shortened(report.warnings), "warning")
        self.setLayout(column(scrolling(column(summary, warnings, self._charts, self._rest, STRETCH))))
        self._fill(findings)

    def _fill(self, findings: Findings) -> None:
        for number, chart in enumerate(findings.charts):
            line, place = divmod(number, 2)
            span = 2 if place == 0 and chart is findings.charts[-1] else 1
            if isinstance(chart, HeatMap):
                self._charts.addWidget(self._heat_map(chart), line, place, 1, span)
            else:
                view = GraphView(chart)
                self._charts.addWidget(_chart_card(view, chart.title), line, place, 1, span)
                for series in chart.series:
                    view.add_series(series)
        add(self._rest, Card(Label(findings.method, wrap=True), title="Method"))
        for table in findings.tables:
            add(self._rest, Card(TableView(table), title=table.title, spacing=4))

    def _heat_map(self, chart: HeatMap) -> Card:
        view = HeatMapView(chart)
        view.chosen.connect(self._apply)
        self._context.bridge.on(events.Configured, view, lambda event: view.mark(event.settings.weighting))
        return _chart_card(view, chart.title + (": click a cell to use its ramp" if chart.weightings else ""))

    def _apply(self, weighting: Weighting) -> None:
        bridge, before = self._context.bridge, self._context.bridge.settings.weighting
        bridge.configure(weighting=weighting)
        ramp = f"a ramp from {weighting.lower_db:g} to {weighting.upper_db:g} dB"
        curve = "the learnt curve" if weighting.shape is Shape.LEARNT else ramp
        text = f"Live and the Inspector now use {curve}."
        if bridge.settings.recipe != self._report.recipe:
            text += f" It was measured with {self._report.recipe}, and they run {bridge.settings.recipe}."
        self._context.notices.post(text, "good", undo=lambda: bridge.configure(weighting=before))

    def _save(self) -> None:
        if parent := pick_folder(self, "Choose where to put the report's folder"):
            report = self._report
            self._context.bridge.run(
                lambda *_: write_report(report, free_folder(parent, report)), self._on_saved
            )

    def _on_saved(self, path: Path) -> None:
        self._context.notices.post(f"Saved report.html and results.csv in {path.parent}.", "good")
        self._saved = path
        if isValid(self):  # another run may have replaced this view meanwhile
            self._open.show()

    def _open_saved(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._saved))


def _chart_card(view: QWidget, title: str) -> Card:
    card = Card((view, 1), title=title, margin=14, spacing=4)
    card.setFixedHeight(_CHART_HEIGHT)
    return card


def _shortened(warnings: tuple[str, ...]) -> str:
    more = len(warnings) - _WARNINGS_SHOWN
    rest = [f"The saved report lists {counted(more, 'more remark')}."] if more > 0 else []
    return "\n".join([*warnings[:_WARNINGS_SHOWN], *rest])
