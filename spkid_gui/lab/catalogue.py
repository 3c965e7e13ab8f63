"""The experiments by name, and running one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from spkid_gui.corpus.speakers import Corpus, demo_set, folder_set, library_set
from spkid_gui.errors import SpkidError
from spkid_gui.lab.experiments import choi, evaluate, fit_weights, outliers
from spkid_gui.lab.report import Findings, Report
from spkid_gui.lab.trials import Setup
from spkid_gui.progress import Progress, silent
from spkid_gui.recipes.registry import DEFAULT_RECIPE, installed_recipes, load_recipe
from spkid_gui.storage.library import Library
from spkid_gui.workspace.noises import NoiseLevel


@dataclass(frozen=True)
class Experiment:
    title: str
    question: str
    _find: Callable[[Setup, Progress], Findings]
    own_recipe: str
    any_recipe: bool = False  # whether it runs with the others too
    adds_noise: bool = True

    @property
    def recipes(self) -> list[str]:
        """Those that it can run with now, its own first."""
        return list(dict.fromkeys([self.own_recipe, *(installed_recipes() if self.any_recipe else [])]))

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
        if recipe not in (None, self.own_recipe) and not self.any_recipe:
            raise SpkidError(f"This experiment cannot use {recipe}. It runs with {self.own_recipe}.")
        return recipe or self.own_recipe


def speaker_set(source: str | Path, library: Callable[[], Library], progress: Progress) -> Corpus:
    """`source` is a folder, "demo" or "library"."""
    if isinstance(source, Path):
        return folder_set(source, progress)
    return demo_set(progress) if source == "demo" else library_set(library(), progress)


EXPERIMENTS = {
    "outliers": Experiment(
        "Outliers",
        "Do pruning and robust PCA protect a speaker's model from corrupted frames? Lee and Lee's tables.",
        outliers.run,
        "rpca-gmm",
        adds_noise=False,
    ),
    "noise-sweep": Experiment(
        "Noise sweep",
        "How much accuracy does SNR weighting win back as the noise grows? Choi's figure 7.",
        choi.noise_sweep,
        "snr-gmm",
        any_recipe=True,
    ),
    "ramp-grid": Experiment(
        "Ramp grid",
        "Where should the ramp from SNR to weight begin and end? Choi's table 2.",
        choi.ramp_grid,
        "snr-gmm",
    ),
    "sdr": Experiment(
        "Discrimination",
        "Do frames with a higher SNR point more clearly to the true speaker? Choi's figures 1 and 6.",
        choi.sdr,
        "snr-gmm",
        any_recipe=True,
    ),
    "fit-weights": Experiment(
        "Fit weights",
        "Which curve from SNR to weight is best, and does it help other speakers? Choi's open question.",
        fit_weights.run,
        "snr-gmm",
    ),
    "evaluate": Experiment(
        "Evaluate",
        "How often is a recipe right, whom does it confuse, and can its confidence be trusted?",
        evaluate.run,
        DEFAULT_RECIPE,
        any_recipe=True,
        adds_noise=False,
    ),
}
