"""One run or several, laid out in the page, with what can be done with it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget
from shiboken6 import isValid

from spkid_gui.charts.chart import Cells, Chart
from spkid_gui.engine import events
from spkid_gui.formats import counted
from spkid_gui.lab.overlay import overlay
from spkid_gui.lab.report import Headline, Report, Table, free_folder
from spkid_gui.methods.snr_weighting import Shape, Weighting
from spkid_gui.ui.page import Context
from spkid_gui.ui.pages.lab.clip_dialog import ClipDialog
from spkid_gui.ui.widgets.chart_view import ChartView, Legend
from spkid_gui.ui.widgets.controls import Button
from spkid_gui.ui.widgets.figure_dialog import FigureDialog
from spkid_gui.ui.widgets.files import pick_folder
from spkid_gui.ui.widgets.layout import GAP, STRETCH, Part, column, row
from spkid_gui.ui.widgets.panels import Banner, Card, scrolling
from spkid_gui.ui.widgets.text import Label

_CHART_HEIGHT = 300
_WARNINGS_SHOWN = 3
_ROW_HEIGHT = 28
_MOST_ROWS_SHOWN = 15


class ReportView(QWidget):
    def __init__(self, context: Context, runs: Sequence[Report]) -> None:
        super().__init__()
        self._runs, report = runs, overlay(runs)
        self._context, self._report, self._saved = context, report, Path()
        findings, self._apply = report.findings, partial(context.use_weighting, tried_with=report.recipe)
        self._open = Button("Open report", "external-link", "quiet", on_click=self._open_saved)
        self._open.hide()
        export = Button("Export figure…", "image", on_click=self._export)
        actions = [self._open, export, Button("Save report…", "download", on_click=self._save)]
        if offer := findings.offer:
            text = "Use this curve" if offer.shape is Shape.LEARNT else "Use the best ramp"
            hint = "Live will weight frames by it."
            actions.insert(0, Button(text, "check", on_click=partial(self._apply, offer), tooltip=hint))
        summary = Card(
            row(*map(_figure, findings.headlines), spacing=18),
            row((Label(report.conditions, "caption", "muted", wrap=True), 1), *actions),
            spacing=4,
            margin=14,
        )
        cards = [(self._chart_card(chart), 1) for chart in findings.charts]
        parts: tuple[Part, ...] = (
            summary,
            Banner(_shortened(report.warnings), "warning"),
            *(row(*cards[first : first + 2], spacing=GAP) for first in range(0, len(cards), 2)),
            Card(Label(findings.method, wrap=True), title="Method"),
            *(Card(_table_view(table), title=table.title, spacing=4) for table in findings.tables),
        )
        self.setLayout(column(scrolling(column(*parts, STRETCH))))

    def _chart_card(self, chart: Chart) -> Card:
        view, title = ChartView(), chart.title
        view.show_chart(chart)
        choice = next(
            (c for mark in chart.marks if isinstance(mark, Cells) for c in mark.choices.values()), None
        )
        if isinstance(choice, Weighting):
            title += ": click a cell to use its ramp"
            view.chosen.connect(self._apply)
            self._context.bridge.on(events.Configured, view, lambda e: view.show_choice(e.settings.weighting))
        elif choice:
            title += ": click a cell to open its clips"
            run = next(
                run for run in self._runs if any(each.marks is chart.marks for each in run.findings.charts)
            )
            view.chosen.connect(lambda cell: ClipDialog(self, self._context, run, *cell).open())
        card = Card((view, 1), Legend(chart.legend) if chart.legend else 0, title=title, margin=14, spacing=4)
        card.setFixedHeight(_CHART_HEIGHT)
        return card

    def _export(self) -> None:
        FigureDialog(self, self._context, self._report.title, self._report.figure).open()

    def _save(self) -> None:
        if parent := pick_folder(self, "Choose where to put the report's folder"):
            report = self._report
            self._context.bridge.run(
                lambda *_: report.save(free_folder(parent, report)), self._on_saved, saves=True
            )

    def _on_saved(self, path: Path) -> None:
        self._context.notices.post(f"Saved report.html and results.csv in {path.parent}.", "good")
        self._saved = path
        if isValid(self):  # another run may have replaced this view meanwhile
            self._open.show()

    def _open_saved(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._saved))


def _figure(headline: Headline) -> Part:
    label = Label(headline.label, "caption", "muted", wrap=True)
    return column(Label(headline.value, "title"), label, STRETCH, spacing=0), 1


def _table_view(table: Table) -> QTableWidget:
    view = QTableWidget(len(table.rows), len(table.columns))
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setAccessibleName(table.title)
    view.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    view.setTabKeyNavigation(False)
    view.setHorizontalHeaderLabels(table.headings)
    for line, cells in enumerate(table.rows):
        for place, cell in enumerate(cells):
            view.setItem(line, place, QTableWidgetItem(str(cell)))
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    view.horizontalHeader().setStretchLastSection(True)
    view.horizontalHeader().setMaximumSectionSize(268)
    view.resizeColumnsToContents()
    view.setFixedHeight(_ROW_HEIGHT * (min(len(table.rows), _MOST_ROWS_SHOWN) + 1) + 16)
    return view


def _shortened(warnings: Sequence[str]) -> str:
    more = len(warnings) - _WARNINGS_SHOWN
    rest = [f"The saved report lists {counted(more, 'more remark')}."] if more > 0 else []
    return "\n".join([*warnings[:_WARNINGS_SHOWN], *rest])
