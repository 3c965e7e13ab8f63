"""Running the Lab's experiments from a program."""

from collections.abc import Sequence

from spkid_gui.api.arguments import Curve, noise_of, one_thread, require_one_of, weighting_of
from spkid_gui.audio.files import AnyPath
from spkid_gui.lab.catalogue import EXPERIMENTS
from spkid_gui.lab.overlay import overlay
from spkid_gui.lab.report import Report
from spkid_gui.lab.sets import named_source, speaker_set
from spkid_gui.lab.trials import Options
from spkid_gui.paths import expanded
from spkid_gui.progress import Progress, part_of, silent
from spkid_gui.storage.library import Library
from spkid_gui.workspace.noises import NOISE_LEVELS, NoiseLevel


def run_lab(
    experiment: str,
    speakers: AnyPath,
    *,
    recipe: str | Sequence[str] = (),
    same_words: bool | Sequence[str] = False,
    seed: int = 0,
    weighting: Curve = None,
    noise: AnyPath | None = None,
    snr_db: tuple[float, float] = Options.snr_db,
    noise_level: NoiseLevel = Options.noise_level,
    outlier_size: float = Options.outlier_size,
    library: AnyPath | None = None,
    background: AnyPath | None = None,
    progress: Progress = silent,
) -> Report:
    """As `spkid lab`. `speakers` is a folder, "demo" or "library". Several recipes are overlaid."""
    require_one_of("experiment", experiment, EXPERIMENTS)
    require_one_of("noise level", noise_level, NOISE_LEVELS)
    options = Options(
        seed, noise_level, noise_of(noise), (snr_db[0], snr_db[1]), weighting_of(weighting), outlier_size
    )
    EXPERIMENTS[experiment].check(recipes := _listed(recipe), options)
    words = None if same_words is False else [] if same_words is True else _listed(same_words)
    source, models = (
        named_source(str(expanded(speakers))),
        None if background is None else expanded(background),
    )
    with one_thread():
        corpus = speaker_set(source, lambda: Library(library), words, part_of(progress, 0, 0.3))
        return overlay(
            EXPERIMENTS[experiment].run(corpus, recipes, options, models, part_of(progress, 0.3, 1))
        )


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
