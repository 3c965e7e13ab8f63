"""Choosing an experiment and running it. Each keeps its latest report until the window closes."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QSpinBox, QStackedWidget, QWidget

from spkid_gui.engine.engine import Work
from spkid_gui.lab.catalogue import EXPERIMENTS, Experiment, speaker_set
from spkid_gui.lab.report import Report
from spkid_gui.progress import Progress, part_of
from spkid_gui.ui.page import Context, Page
from spkid_gui.ui.pages.lab.report_view import ReportView
from spkid_gui.ui.widgets.controls import Button, Choice, Segmented
from spkid_gui.ui.widgets.engine_controls import JobProgress
from spkid_gui.ui.widgets.files import accept_drops, pick_folder
from spkid_gui.ui.widgets.layout import STRETCH, add, boxed, column, row
from spkid_gui.ui.widgets.panels import Banner, Card, EmptyState
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace.noises import NOISE_LEVELS
from spkid_gui.workspace.workspace import Workspace

_FOLDER_KEY = "lab/folder"
_LARGEST_SEED = 9999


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


class Controls(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.voices = Choice("Voices", characters=19)
        self.recipe = Choice("Recipe", characters=8)
        self.noise_level = Choice(
            "Noise level", {key: text.capitalize() for key, text in NOISE_LEVELS.items()}
        )
        self.seed = QSpinBox(maximum=_LARGEST_SEED)
        self.seed.setAccessibleName("Seed")
        self.seed.setFixedHeight(self.voices.sizeHint().height())
        self._noise_field = _labelled(self.noise_level)
        fields = _labelled(self.voices), _labelled(self.recipe), self._noise_field, _labelled(self.seed)
        self.setLayout(row(*fields, STRETCH, spacing=12))

        remembered = context.preferences.value(_FOLDER_KEY)
        self._offer(Path(remembered) if isinstance(remembered, str) else None)
        self._chosen = self.voices.value
        self.voices.chosen.connect(self._choose_voices)

    def suit(self, experiment: Experiment) -> None:
        self.recipe.set_options({name: name for name in experiment.recipes})
        self.recipe.set_value(experiment.recipes[0])
        self.recipe.setEnabled(len(experiment.recipes) > 1)
        self._noise_field.setVisible(experiment.adds_noise)

    def use_folder(self, folder: Path) -> None:
        self._context.preferences.setValue(_FOLDER_KEY, str(folder))
        self._offer(folder)
        self._choose_voices(folder)

    def work(self, experiment: Experiment) -> Work:
        """The job that runs `experiment` with the choices as they are now."""
        voices, recipe, noise_level = self.voices.value, self.recipe.value, self.noise_level.value
        seed, background = self.seed.value(), self._context.bridge.settings.background

        def run(workspace: Workspace, progress: Progress) -> Report:
            speakers = speaker_set(voices, lambda: workspace.library, part_of(progress, 0, 0.3))
            return experiment.run(
                speakers,
                recipe,
                background=background,
                seed=seed,
                noise_level=noise_level,
                progress=part_of(progress, 0.3, 1),
            )

        return run

    def _offer(self, folder: Path | None) -> None:
        fixed = {"demo": "Demo voices (synthetic)", "library": "Your library"}
        last = {folder: f"Folder: {folder.name}"} if folder else {}
        self.voices.set_options({**fixed, **last, "browse": "Choose a folder…"})

    def _choose_voices(self, voices: str | Path) -> None:
        if voices != "browse":
            self._chosen = voices
        elif folder := pick_folder(self, "Choose a folder of speakers"):
            self.use_folder(folder)
        self.voices.set_value(self._chosen)


def _labelled(control: QWidget) -> QWidget:
    return boxed(column(Label(control.accessibleName(), "caption", "muted"), control, spacing=3))
