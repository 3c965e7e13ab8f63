"""The experiments of Lee and Lee's paper: speaker models made from frames with outliers."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple, cast

import numpy as np

from spkid_gui.charts.chart import Chart
from spkid_gui.dsp.units import Array, Audio
from spkid_gui.lab.graphs import ACCURACY_AXIS, Series, graph, marked_axis
from spkid_gui.lab.report import Findings, Headline, Table
from spkid_gui.lab.statistics import MARGIN_NOTE, percent, wins
from spkid_gui.lab.trials import Setup
from spkid_gui.methods.pruned_em import Pruning
from spkid_gui.methods.robust_pca import RobustPca, corrupted
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes import rpca_gmm
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.published import GmmScorer, utterance_features
from spkid_gui.recipes.rpca_gmm import PRUNE_BELOW, RpcaGmmEncoder, SpeakerTrainer, principal_axes

OUTLIER_PERCENTS = 0, 3, 5
OUTLIER_SIZES = 0, 1, 2, 3, 5  # in standard deviations; 0 is no outliers
PAPERS_TABLE = Table(
    "The paper's table 1: 200 speakers saying digits, identified (%)",
    ("method", *(f"{share}% outliers" for share in OUTLIER_PERCENTS)),
    [
        ("fixed GMM", 91.25, 91.125, 90.875),
        ("pruned GMM", 92.375, 91.875, 91.375),
        ("robust PCA", 92.625, 92.75, 92.375),
    ],
)


def _no_projection(features: Array) -> RobustPca:
    return replace(principal_axes(features, robust=False), axes=np.eye(features.shape[1], dtype=np.float32))


class Method(NamedTuple):
    name: str
    fit_axes: Callable[[Array], RobustPca]
    prune_below: float
    pruning: Pruning = Pruning.ONCE


FIXED = Method("fixed GMM", _no_projection, 0)
PRUNED = Method("pruned GMM", _no_projection, PRUNE_BELOW)
ROBUST = Method("robust PCA", principal_axes, PRUNE_BELOW)
CLASSICAL = Method("classical PCA", partial(principal_axes, robust=False), PRUNE_BELOW)
METHODS = FIXED, PRUNED, CLASSICAL, ROBUST, Method("robust PCA, pruned at 1/M", principal_axes, 1)


class Material(NamedTuple):
    """The features of the background, of each speaker's enrolment, and of each test clip."""

    background: Array
    enrolment: Sequence[Array]
    tests: Sequence[Array]

    def with_outliers(self, share: float, size: float, seed: int) -> "Material":
        spoil = partial(corrupted, share=share, rng=np.random.default_rng(seed), spread=size)
        return Material(spoil(self.background), [*map(spoil, self.enrolment)], [*map(spoil, self.tests)])


class Result(NamedTuple):
    method: str
    outlier_percent: int
    accuracy: float
    accuracy_corrupted_tests: float
    dimensions: int
    mixtures: float
    parameters: float
    training_seconds: float


def tables(setup: Setup, progress: Progress) -> Findings:
    """Tables 1 and 2: accuracy, training time and size, as the share of outliers grows."""
    clean = _material(setup, part_of(progress, 0, 0.2))
    outcomes: dict[str, list[Result]] = {method.name: [] for method in METHODS}
    stages = np.linspace(0.2, 1, len(METHODS) * len(OUTLIER_PERCENTS) + 1).tolist()
    for share in OUTLIER_PERCENTS:
        spoilt = clean.with_outliers(share / 100, setup.options.outlier_size, setup.options.seed)
        for method in METHODS:
            stage = part_of(progress, stages.pop(0), stages[0])
            outcomes[method.name].append(_measure(setup, method, share, clean, spoilt, stage))

    def lines(figure: str) -> dict[str, Series]:
        shares = {name: [getattr(each, figure) / 100 for each in row] for name, row in outcomes.items()}
        return {
            name: Series.of_shares(OUTLIER_PERCENTS, row, len(clean.tests)) for name, row in shares.items()
        }

    fixed, robust = outcomes[FIXED.name], outcomes[ROBUST.name]
    fixed_seconds, robust_seconds = (sum(each.training_seconds for each in row) for row in (fixed, robust))
    axes = marked_axis("Outliers (%)", OUTLIER_PERCENTS), ACCURACY_AXIS
    title = "Accuracy (%), a speaker's mean size, and the time to train them all"
    return Findings(
        headlines=[
            *(
                Headline(f"{ours.accuracy - plain.accuracy:+.1f} points", f"robust PCA, {share}% outliers")
                for share, plain, ours in zip(OUTLIER_PERCENTS, fixed, robust, strict=True)
            ),
            Headline(f"{robust_seconds / max(fixed_seconds, 1e-3):.0%}", "of the fixed GMM's time"),
            Headline(f"{robust[0].parameters / fixed[0].parameters:.0%}", "of its parameters"),
        ],
        charts=[
            graph("Outliers in background and enrolment", *axes, lines("accuracy")),
            graph("Outliers in the test clips too", *axes, lines("accuracy_corrupted_tests")),
        ],
        tables=[Table(title, Result._fields, [*chain(*outcomes.values())]), PAPERS_TABLE],
        method="The headline figures set robust PCA against the fixed GMM. An outlier is a frame whose "
        f"features get Gaussian noise of {setup.options.outlier_size:g} standard deviations. The background "
        "and the enrolment are corrupted, and every model is fitted again. Classical PCA, our own control, "
        "is robust PCA without its Huber weights. Once EM has converged, the lightest mixture is pruned if "
        f"its weight is under {PRUNE_BELOW:g}/M; the last method takes the paper's 1/M. {MARGIN_NOTE}",
    )


def readings(setup: Setup, progress: Progress) -> Findings:
    """Each reading of the pruning rule, as 3% of the frames become ever larger outliers."""
    clean, share = _material(setup, part_of(progress, 0, 0.1)), OUTLIER_PERCENTS[1]
    methods = [FIXED, *(each._replace(pruning=way) for each in (PRUNED, ROBUST) for way in Pruning)]
    outcomes: dict[Method, list[Result]] = {method: [] for method in methods}
    stages = np.linspace(0.1, 1, len(methods) * len(OUTLIER_SIZES) + 1).tolist()
    for size in OUTLIER_SIZES:
        spoilt = clean.with_outliers(share / 100, size, setup.options.seed)._replace(tests=clean.tests)
        for method in methods:
            stage = part_of(progress, stages.pop(0), stages[0])
            outcomes[method].append(_measure(setup, method, share, clean, spoilt, stage))
    accuracy = {method: np.array([each.accuracy for each in row]) for method, row in outcomes.items()}

    def distance(way: Pruning) -> float:
        """From the paper's table, with both taken from their fixed GMM's accuracy without outliers."""
        paper = {row[0]: np.array(row[1:], float) for row in PAPERS_TABLE.rows}
        gaps = [
            accuracy[each._replace(pruning=way)]
            - accuracy[FIXED][0]
            - (paper[each.name][np.sign(OUTLIER_SIZES)] - paper[FIXED.name][0])
            for each in (PRUNED, ROBUST)
        ]
        return float(np.abs(gaps).mean())

    def chart(method: Method) -> Chart:
        shown = {f"pruned: {way}": method._replace(pruning=way) for way in Pruning} | {FIXED.name: FIXED}
        lines = {
            label: Series.of_shares(OUTLIER_SIZES, accuracy[each] / 100, len(clean.tests))
            for label, each in shown.items()
        }
        x = marked_axis("Size of the outliers (standard deviations)", OUTLIER_SIZES)
        return graph(f"Readings of pruning: {method.name}", x, ACCURACY_AXIS, lines)

    rows = [
        (method.name, str(method.pruning) if method.prune_below else "", size, each.accuracy, each.mixtures)
        for method, row in outcomes.items()
        for size, each in zip(OUTLIER_SIZES, row, strict=True)
    ]
    columns = "method", "pruning", "outlier_size", "accuracy", "mixtures"
    return Findings(
        headlines=[
            Headline(f"{distance(way):.1f} points", f"from the paper: {way}")
            for way in sorted(Pruning, key=distance)
        ],
        charts=[chart(PRUNED), chart(ROBUST)],
        tables=[Table("Accuracy (%), and a speaker's mean number of mixtures", columns, rows), PAPERS_TABLE],
        method=f"{share}% of the frames of the background and the enrolment get Gaussian noise of each size. "
        f"A mixture is pruned when its weight is under {PRUNE_BELOW:g}/M: once, after EM has converged; "
        "each time that EM has converged; eagerly, after any iteration; or each time that EM has converged, "
        "discarding its frames too. The headline figures are the mean distance from the paper's table, over "
        "both methods and all sizes, with each accuracy taken from that of the fixed GMM without outliers. "
        + MARGIN_NOTE,
    )


def _material(setup: Setup, progress: Progress) -> Material:
    recipe, speakers = setup.recipe, setup.speakers

    def features(*recordings: Audio) -> Array:
        return utterance_features(Frames.join([*map(recipe.analyse, recordings)]).encodings["gmm"])

    takes = tracked(list(speakers.recordings.values()), part_of(progress, 0, 0.4), "Analysing")
    enrolment = [features(*each) for each in takes]
    clips = tracked(speakers.tests, part_of(progress, 0.4, 1), "Analysing")
    background = cast(RpcaGmmEncoder, recipe.encoders["gmm"]).background_sample
    return Material(background, enrolment, [features(clip) for _, clip in clips])


def _measure(
    setup: Setup, method: Method, share: int, clean: Material, spoilt: Material, progress: Progress
) -> Result:
    activity = f"Trying {method.name} with {share}% outliers"
    pca = method.fit_axes(spoilt.background)
    trainer = SpeakerTrainer.fit(pca, spoilt.background, np.random.default_rng(setup.options.seed))
    began = time.thread_time()
    enrolment = tracked(spoilt.enrolment, part_of(progress, 0, 0.4), activity)
    voices = [trainer.model(features, method.prune_below, method.pruning) for features in enrolment]
    seconds = time.thread_time() - began

    bank, outcomes = GmmScorer(voices, rpca_gmm.diagonal_mixture), []
    for clip, (speaker, _) in enumerate(tracked(setup.speakers.tests, part_of(progress, 0.4, 1), activity)):
        intact, changed = clean.tests[clip], spoilt.tests[clip]
        terms = bank.log_likelihoods(pca.project(intact))
        total = terms.sum(axis=0)
        rows = np.any(intact != changed, axis=1)  # only these need scoring again
        terms[rows] = bank.log_likelihoods(pca.project(changed[rows]))
        outcomes.append(wins(np.stack([total, terms.sum(axis=0)]), speaker))

    accuracy, with_spoilt_tests = percent(np.mean(outcomes, axis=0))
    mixtures = float(np.mean([voice.kept.sum() for voice in voices]))
    size = round(mixtures, 2), round(mixtures * (1 + 2 * pca.dimensions), 1)
    return Result(method.name, share, accuracy, with_spoilt_tests, pca.dimensions, *size, round(seconds, 3))
