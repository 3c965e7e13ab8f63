"""The experiments by name, and running one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from spkid_gui.corpus.speakers import Corpus
from spkid_gui.errors import SpkidError
from spkid_gui.lab.experiments import choi, evaluate, fit_weights, lee_and_lee
from spkid_gui.lab.report import Findings, Report
from spkid_gui.lab.trials import Options, Setup
from spkid_gui.progress import Progress, part_of, silent
from spkid_gui.recipes.registry import DEFAULT_RECIPE, installed_recipes, load_recipe


@dataclass(frozen=True)
class Experiment:
    title: str
    question: str
    _find: Callable[[Setup, Progress], Findings]
    own_recipe: str
    uses: tuple[str, ...]
    """The fields of `Options` that it takes, besides the seed."""
    any_recipe: bool = False  # whether it runs with the others too

    @property
    def recipes(self) -> list[str]:
        """Those that it can run with now, its own first."""
        return list(dict.fromkeys([self.own_recipe, *(installed_recipes() if self.any_recipe else [])]))

    def check(self, recipes: Sequence[str], options: Options) -> None:
        """Refuse what it would otherwise ignore. A noise level is let pass, where there is no noise."""
        for recipe in recipes:
            if recipe != self.own_recipe and not self.any_recipe:
                raise SpkidError(f"This experiment cannot use {recipe}. It runs with {self.own_recipe}.")
        for name, what in _OPTIONAL.items():
            if name not in self.uses and getattr(options, name) != getattr(Options, name):
                takers = " and ".join(key for key, each in EXPERIMENTS.items() if name in each.uses)
                raise SpkidError(f"This experiment takes no {what}. That is for {takers}.")

    def run(
        self,
        speakers: Corpus,
        recipes: Sequence[str] = (),
        options: Options = Options(),  # noqa: B008 (it is frozen)
        background: Path | None = None,
        progress: Progress = silent,
    ) -> list[Report]:
        """A report for each of `recipes`, by default for its own."""
        self.check(recipes := list(dict.fromkeys(recipes)) or [self.own_recipe], options)
        loaded, reports = [load_recipe(recipe, background) for recipe in recipes], []
        used = {name: text for name, text in options.words().items() if text and name in (*self.uses, "seed")}
        for done, recipe in enumerate(loaded):
            stage = part_of(progress, done / len(loaded), (done + 1) / len(loaded))
            findings = self._find(Setup(speakers, recipe, options), stage)
            name = f"{recipe.name}{' with your own background model' if background else ''}"
            conditions = (
                f"{len(speakers.names):,} speakers and {len(speakers.tests):,} test clips from "
                f"{speakers.title}. Recipe {name}, {', '.join(used.values())}."
            )
            settings = {"recipe": recipe.name, "set": speakers.title, **used}
            settings |= {"background": str(background)} if background else {}
            reports.append(
                Report(self.title, self.question, settings, conditions, findings, speakers.warnings)
            )
        return reports


_OPTIONAL = {
    "noise": "other noise",
    "snr_db": "range of SNRs",
    "weighting": "weighting",
    "outlier_size": "size of outlier",
}

EXPERIMENTS = {
    "outliers": Experiment(
        "Outliers",
        "Do pruning and robust PCA protect a speaker's model from corrupted frames? Lee and Lee's tables.",
        lee_and_lee.tables,
        "rpca-gmm",
        ("outlier_size",),
    ),
    "pruning": Experiment(
        "Pruning",
        "Lee and Lee's rule for pruning can be read in several ways. Which agrees best with their results?",
        lee_and_lee.readings,
        "rpca-gmm",
        (),
    ),
    "noise-sweep": Experiment(
        "Noise sweep",
        "How much accuracy does SNR weighting win back as the noise grows? Choi's figure 7.",
        choi.noise_sweep,
        "snr-gmm",
        ("noise", "snr_db", "noise_level", "weighting"),
        any_recipe=True,
    ),
    "ramp-grid": Experiment(
        "Ramp grid",
        "Where should the ramp from SNR to weight begin and end? Choi's table 2.",
        choi.ramp_grid,
        "snr-gmm",
        ("noise_level",),
    ),
    "sdr": Experiment(
        "Discrimination",
        "Do frames with a higher SNR point more clearly to the true speaker? Choi's figures 1 and 6.",
        choi.sdr,
        "snr-gmm",
        ("noise_level", "weighting"),
        any_recipe=True,
    ),
    "fit-weights": Experiment(
        "Fit weights",
        "Which curve from SNR to weight is best, and does it help other speakers? Choi's open question.",
        fit_weights.run,
        "snr-gmm",
        ("noise_level",),
    ),
    "evaluate": Experiment(
        "Evaluate",
        "How often is a recipe right, whom does it confuse, and can its confidence be trusted?",
        evaluate.run,
        DEFAULT_RECIPE,
        ("weighting",),
        any_recipe=True,
    ),
}
