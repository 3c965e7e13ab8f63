"""Choosing an experiment and running it. Each keeps its latest report until the window closes."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget

from spkid_gui.lab.catalogue import EXPERIMENTS, Report
from spkid_gui.ui.context import Context
from spkid_gui.ui.pages.base import Page
from spkid_gui.ui.pages.lab.controls import Controls
from spkid_gui.ui.pages.lab.report_view import ReportView
from spkid_gui.ui.widgets.controls import Button, Segmented
from spkid_gui.ui.widgets.engine_controls import JobProgress
from spkid_gui.ui.widgets.files import accept_drops
from spkid_gui.ui.widgets.layout import STRETCH, add, column, row
from spkid_gui.ui.widgets.panels import Banner, Card, EmptyState
from spkid_gui.ui.widgets.text import Label


class LabPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Lab", "Rerun both papers, or measure a recipe.")
        self.reports: dict[str, ReportView] = {}
        self.experiment = Segmented({name: each.title for name, each in EXPERIMENTS.items()})
        self.controls = Controls(context)
        self.progress = JobProgress(context.bridge)
        self._question = Label(role="strong", wrap=True)
        self._run = Button("Run", "play", "primary", on_click=self.run)
        self._failure = Banner()
        self._empty = EmptyState(
            "flask-conical",
            "Press Run to find out",
            "The two demo voices show how it works. For figures that mean something, drop a folder of "
            "speakers here: with enroll/ and test/ in it, or just a sub-folder for each speaker.",
        )
        self._results = QStackedWidget()
        self._results.addWidget(self._empty)

        choices = row((self.controls, 1), column(STRETCH, self._run, spacing=0))
        add(self.tools, self.experiment)
        add(self.body, Card(self._question, choices, self.progress, margin=14, spacing=8))
        add(self.body, self._failure, (self._results, 1))
        accept_drops(self, "Drop a folder of speakers", self._use_dropped)
        self.bind("Ctrl+Return", self._run.click)
        self.bind("Esc", self.progress.cancel)
        self.progress.running_changed.connect(self._run.setDisabled)
        self.experiment.chosen.connect(self._show_experiment)
        self._show_experiment(self.experiment.value)

    def run(self) -> None:
        name = self.experiment.value
        self._failure.say("")
        self.progress.run(
            "Starting",
            self.controls.work(EXPERIMENTS[name]),
            partial(self._keep_report, name),
            on_failed=lambda message: self._failure.say(message, "error"),
        )

    def _show_experiment(self, name: str) -> None:
        self._question.setText(EXPERIMENTS[name].question)
        self.controls.suit(EXPERIMENTS[name])
        self._results.setCurrentWidget(self.reports.get(name, self._empty))

    def _keep_report(self, name: str, report: Report) -> None:
        if earlier := self.reports.get(name):
            self._results.removeWidget(earlier)
            earlier.deleteLater()
        self.reports[name] = ReportView(self.context, report)
        self._results.addWidget(self.reports[name])
        self._results.setCurrentWidget(self.reports.get(self.experiment.value, self._empty))
        if not self.reports[name].isVisible():
            self.context.notices.post(f"The Lab has finished: {report.title}.", "good")

    def _use_dropped(self, paths: list[Path]) -> None:
        if len(paths) == 1 and paths[0].is_dir():
            self._failure.say("")
            self.controls.use_folder(paths[0])
        else:
            self._failure.say("Drop the one folder that holds all the speakers' folders.", "error")
