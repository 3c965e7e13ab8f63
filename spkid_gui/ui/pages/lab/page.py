"""Choosing an experiment, running it, and showing its runs."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget

from spkid_gui.lab.catalogue import EXPERIMENTS
from spkid_gui.lab.report import Report
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.pages.lab.controls import Controls
from spkid_gui.ui.pages.lab.report_view import ReportView
from spkid_gui.ui.pages.lab.runs import RunList
from spkid_gui.ui.widgets.controls import Button, Segmented
from spkid_gui.ui.widgets.engine_controls import JobProgress
from spkid_gui.ui.widgets.files import accept_drops
from spkid_gui.ui.widgets.layout import GAP, STRETCH, add, column, row
from spkid_gui.ui.widgets.panels import Banner, Card, EmptyState
from spkid_gui.ui.widgets.text import Label


class LabPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Lab", "Rerun both papers, or measure a recipe.")
        self.report: ReportView | None = None
        self._shown: list[Report] = []
        self.experiment = Segmented({name: each.title for name, each in EXPERIMENTS.items()})
        self.controls, self.runs = Controls(context), RunList(context)
        self.progress = JobProgress(context.bridge)
        self._question = Label(role="strong", wrap=True)
        self._run = Button("Run", "play", "primary", on_click=self.run)
        self._failure = Banner()
        advice = (
            "The two demo voices show how it works. For figures that mean something, drop a folder of "
            "speakers here: with enroll/ and test/ in it, or just a sub-folder for each speaker."
        )
        self._results = QStackedWidget()
        self._results.addWidget(EmptyState("flask-conical", "Press Run to find out", advice))

        choices = row((self.controls, 1), column(STRETCH, self._run, spacing=0))
        add(self.tools, self.experiment)
        add(self.body, Card(self._question, choices, self.progress, margin=14, spacing=8))
        add(self.body, self._failure, (row(self.runs, (self._results, 1), spacing=GAP), 1))
        accept_drops(self, "Drop a folder of speakers", self._use_dropped)
        self.bind("Ctrl+Return", self._run.click)
        self.bind("Esc", self.progress.cancel)
        self.progress.running_changed.connect(self._run.setDisabled)
        self.runs.changed.connect(self._show_runs)
        self.experiment.chosen.connect(self._show_experiment)
        self._show_experiment(self.experiment.value)

    def run(self) -> None:
        self._failure.say("")
        failed = partial(self._failure.say, severity="error")
        self.progress.run("Starting", self.controls.work(), self._finished, on_failed=failed)

    def _show_experiment(self, name: str) -> None:
        self._question.setText(EXPERIMENTS[name].question)
        self.controls.suit(EXPERIMENTS[name])
        self.runs.show_experiment(EXPERIMENTS[name].title)

    def _finished(self, reports: list[Report]) -> None:
        self.runs.keep(reports)
        if not self.isVisible() or reports[0] not in self._shown:
            self.context.notices.post(f"The Lab has finished: {reports[0].title}.", "good")

    def _show_runs(self) -> None:
        if self._shown == (shown := self.runs.shown):
            return
        if self.report:
            self._results.removeWidget(self.report)
            self.report.deleteLater()
        self._shown, self.report = shown, ReportView(self.context, shown) if shown else None
        if self.report:
            self._results.setCurrentIndex(self._results.addWidget(self.report))

    def _use_dropped(self, paths: list[Path]) -> None:
        if len(paths) == 1 and paths[0].is_dir():
            self._failure.say("")
            self.controls.use_folder(paths[0])
        else:
            self._failure.say("Drop the one folder that holds all the speakers' folders.", "error")
