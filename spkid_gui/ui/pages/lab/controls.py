"""What an experiment is to run on, and with."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, get_args

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QSpinBox, QWidget

from spkid_gui.engine.engine import Work
from spkid_gui.lab.catalogue import Experiment
from spkid_gui.lab.report import Report
from spkid_gui.lab.sets import speaker_set
from spkid_gui.lab.trials import OUTLIER_SIZES, SNR_RANGE_DB, Options
from spkid_gui.progress import Progress, part_of
from spkid_gui.recipes.registry import titles_of
from spkid_gui.ui.page import Context
from spkid_gui.ui.widgets.controls import Choice
from spkid_gui.ui.widgets.files import pick_file, pick_folder
from spkid_gui.ui.widgets.layout import STRETCH, boxed, column, row
from spkid_gui.ui.widgets.text import Label
from spkid_gui.workspace.noises import NOISE_LEVELS, NoiseKind
from spkid_gui.workspace.workspace import Workspace

_FOLDER_KEY = "lab/folder"
_LARGEST_SEED = 9999
_BROWSE, _EVERY_RECIPE = "browse", "all"
_VOICES: dict[Any, str] = {"demo": "Demo voices (synthetic)", "library": "Your library"}
_NOISES: dict[Any, str] = {None: "Choi's gains"} | {kind: kind.capitalize() for kind in get_args(NoiseKind)}


class Controls(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.voices = _PathChoice("Voices", _VOICES, "Choose a folder…", self._pick_folder, 18)
        self.words = Choice("Test on", {False: "Any words", True: "The same words"})
        self.words.setToolTip(
            "The papers test on the words that were enrolled. Each file's name must start with its word."
        )
        self.vocabulary = QLineEdit(placeholderText="all, or: yes no")
        self.vocabulary.setAccessibleName("Words")
        self.vocabulary.setToolTip("As the files' names start: 7 for 7_ada.wav, or yes for yes-2.flac.")
        self.recipe = Choice("Recipe", characters=13)
        self.noise = _PathChoice("Noise", _NOISES, "From a file…", self._pick_noise, 9)
        self.snr_db = [
            QSpinBox(suffix=" dB", minimum=SNR_RANGE_DB[0], maximum=SNR_RANGE_DB[1], value=round(value))
            for value in Options.snr_db
        ]
        levels = {level: level.capitalize() for level in NOISE_LEVELS}
        self.noise_level = Choice("Noise level", levels)
        self.noise_level.set_value(Options.noise_level)
        self.outlier_size = QDoubleSpinBox(suffix=" deviations", decimals=1, value=Options.outlier_size)
        self.outlier_size.setRange(*OUTLIER_SIZES)
        self.seed = QSpinBox(maximum=_LARGEST_SEED)
        names = "Lowest SNR", "Highest SNR", "Size of an outlier", "Seed"
        for number, name in zip([*self.snr_db, self.outlier_size, self.seed], names, strict=True):
            number.setAccessibleName(name)
        of_set = (
            self.voices,
            self.words,
            self.vocabulary,
            self.recipe,
            self.noise_level,
            self.outlier_size,
            self.seed,
        )
        of_sweep = self.noise, *self.snr_db
        self._fields = {control: self._labelled(control) for control in (*of_set, *of_sweep)}
        self._second_row = boxed(row(*map(self._fields.get, of_sweep), STRETCH, spacing=12))
        self.setLayout(
            column(row(*map(self._fields.get, of_set), STRETCH, spacing=12), self._second_row, spacing=6)
        )

        if isinstance(remembered := context.preferences.value(_FOLDER_KEY), str):
            self.voices.offer(Path(remembered))
        for choice in self.voices, self.words, self.noise:
            choice.currentIndexChanged.connect(self._show_fields)
        self.snr_db[0].valueChanged.connect(
            lambda db: self.snr_db[1].setValue(max(db, self.snr_db[1].value()))
        )
        self.snr_db[1].valueChanged.connect(
            lambda db: self.snr_db[0].setValue(min(db, self.snr_db[0].value()))
        )

    def suit(self, experiment: Experiment) -> None:
        self._experiment, recipes = experiment, titles_of(experiment.recipes)
        self.recipe.set_options(
            recipes | {_EVERY_RECIPE: "All, side by side"} if len(recipes) > 1 else recipes
        )
        self.recipe.set_value(experiment.own_recipe)
        self.recipe.setEnabled(len(recipes) > 1)
        self._show_fields()

    def use_folder(self, folder: Path) -> None:
        self._context.preferences.setValue(_FOLDER_KEY, str(folder))
        self.voices.offer(folder)
        self.voices.set_value(folder)

    def work(self) -> Work:
        """The job that runs the experiment with the choices as they are now."""
        experiment, voices, background = (
            self._experiment,
            self.voices.value,
            self._context.bridge.settings.background,
        )
        recipes = experiment.recipes if self.recipe.value == _EVERY_RECIPE else [self.recipe.value]
        words = self.vocabulary.text().replace(",", " ").split() if self._same_words else None
        chosen = {
            "noise": self.noise.value,
            "snr_db": tuple(field.value() for field in self.snr_db) if self.noise.value else Options.snr_db,
            "noise_level": self.noise_level.value,
            "outlier_size": self.outlier_size.value(),
        }
        options = Options(
            self.seed.value(), **{name: chosen[name] for name in chosen if name in experiment.uses}
        )

        def run(workspace: Workspace, progress: Progress) -> list[Report]:
            speakers = speaker_set(voices, lambda: workspace.library, words, part_of(progress, 0, 0.3))
            return experiment.run(speakers, recipes, options, background, part_of(progress, 0.3, 1))

        return run

    @property
    def _same_words(self) -> bool:
        return isinstance(self.voices.value, Path) and self.words.value

    def _show_fields(self) -> None:
        uses = self._experiment.uses
        shown: dict[QWidget, bool] = {
            **dict.fromkeys(self.snr_db, "snr_db" in uses and self.noise.value is not None),
            self.noise_level: "noise_level" in uses,
            self.outlier_size: "outlier_size" in uses,
        }
        self._second_row.setVisible("noise" in uses)
        shown |= {self.words: isinstance(self.voices.value, Path), self.vocabulary: self._same_words}
        for control, visible in shown.items():
            self._fields[control].setVisible(visible)

    def _pick_folder(self) -> Path | None:
        if folder := pick_folder(self, "Choose a folder of speakers"):
            self.use_folder(folder)
        return folder

    def _pick_noise(self) -> Path | None:
        return pick_file(self, "Choose a recording of noise")

    def _labelled(self, control: QWidget) -> QWidget:
        control.setFixedHeight(self.voices.sizeHint().height())
        return boxed(column(Label(control.accessibleName(), "caption", "muted"), control, spacing=3))


class _PathChoice(Choice):
    """Some fixed options, the last path that was picked, and one that picks another."""

    def __init__(
        self,
        name: str,
        fixed: Mapping[Any, str],
        browse: str,
        pick: Callable[[], Path | None],
        characters: int,
    ) -> None:
        super().__init__(name, {**fixed, _BROWSE: browse}, characters=characters)
        self._fixed, self._browse, self._pick, self._before = fixed, browse, pick, self.value
        self.chosen.connect(self._choose)

    def offer(self, path: Path) -> None:
        self.set_options({**self._fixed, path: path.name, _BROWSE: self._browse})

    def set_value(self, value: Any) -> None:
        super().set_value(value)
        if value != _BROWSE:
            self._before = value

    def _choose(self, value: Any) -> None:
        if value == _BROWSE and (value := self._pick()):
            self.offer(value)
        elif self.value == _BROWSE:
            value = self._before
        self.set_value(value)
