"""What an experiment is to run on, and with."""

from pathlib import Path

from PySide6.QtWidgets import QSpinBox, QWidget

from spkid_gui.corpus.speakers import demo_set, folder_set, library_set
from spkid_gui.engine.engine import Work
from spkid_gui.lab.catalogue import Experiment, Report
from spkid_gui.progress import Progress, part_of
from spkid_gui.ui.context import Context
from spkid_gui.ui.widgets.controls import Choice
from spkid_gui.ui.widgets.files import pick_folder
from spkid_gui.ui.widgets.layout import STRETCH, boxed, column, row
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace.noises import NOISE_LEVELS
from spkid_gui.workspace.workspace import Workspace

_FOLDER_KEY = "lab/folder"
_LARGEST_SEED = 9999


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
            reading = part_of(progress, 0, 0.3)
            if isinstance(voices, Path):
                speakers = folder_set(voices, reading)
            else:
                speakers = demo_set(reading) if voices == "demo" else library_set(workspace.library, reading)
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
