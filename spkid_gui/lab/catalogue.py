"""The experiments by name, and running one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from spkid_gui.corpus.speakers import Corpus
from spkid_gui.errors import SpkidError
from spkid_gui.lab.experiments import evaluate, fit_weights, noise_sweep, outliers, ramp_grid, sdr
from spkid_gui.lab.findings import Findings
from spkid_gui.lab.trials import NoiseLevel, Setup
from spkid_gui.progress import Progress, silent
from spkid_gui.recipes.registry import installed_recipes, load_recipe


@dataclass(frozen=True)
class Report:
    """Holds no audio, so that it can be kept."""

    title: str
    question: str
    recipe: str
    conditions: str
    findings: Findings
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Experiment:
    title: str
    question: str
    recipes: tuple[str, ...]
    """Those that it can run with, its own first."""
    adds_noise: bool
    _find: Callable[[Setup, Progress], Findings]

    def run(
        self,
        speakers: Corpus,
        recipe: str | None = None,
        *,
        background: Path | None = None,
        seed: int = 0,
        noise_level: NoiseLevel = "known",
        progress: Progress = silent,
    ) -> Report:
        recipe = self.checked_recipe(recipe)
        findings = self._find(Setup(speakers, load_recipe(recipe, background), seed, noise_level), progress)
        conditions = (
            f"{len(speakers.names):,} speakers and {len(speakers.tests):,} test clips from {speakers.title}. "
            f"Recipe {recipe}{' with your own background model' if background else ''}, seed {seed}."
        )
        return Report(self.title, self.question, recipe, conditions, findings, tuple(speakers.warnings))

    def checked_recipe(self, recipe: str | None) -> str:
        if recipe not in (None, *self.recipes):
            raise SpkidError(
                f"This experiment cannot use {recipe}. It runs with {' or '.join(self.recipes)}."
            )
        return recipe or self.recipes[0]


EXPERIMENTS = {
    "outliers": Experiment(
        "Outliers",
        "Do pruning and robust PCA protect a speaker's model from corrupted frames? Lee and Lee's tables.",
        ("rpca-gmm",),
        False,
        outliers.run,
    ),
    "noise-sweep": Experiment(
        "Noise sweep",
        "How much accuracy does SNR weighting win back as the noise grows? Choi's figure 7.",
        ("snr-gmm", "robust"),
        True,
        noise_sweep.run,
    ),
    "ramp-grid": Experiment(
        "Ramp grid",
        "Where should the ramp from SNR to weight begin and end? Choi's table 2.",
        ("snr-gmm",),
        True,
        ramp_grid.run,
    ),
    "sdr": Experiment(
        "Discrimination",
        "Do frames with a higher SNR point more clearly to the true speaker? Choi's figures 1 and 6.",
        ("snr-gmm", "robust"),
        True,
        sdr.run,
    ),
    "fit-weights": Experiment(
        "Fit weights",
        "Which curve from SNR to weight is best, and does it help other speakers? Choi's open question.",
        ("snr-gmm",),
        True,
        fit_weights.run,
    ),
    "evaluate": Experiment(
        "Evaluate",
        "How often is a recipe right, whom does it confuse, and can its confidence be trusted?",
        tuple(installed_recipes()),
        False,
        evaluate.run,
    ),
}
