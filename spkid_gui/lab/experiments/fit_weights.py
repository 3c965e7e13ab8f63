"""Choi's open question: learn the curve from SNR to weight on some speakers, and try it on the others."""

import numpy as np
from numpy.typing import NDArray

from spkid_gui.charts.chart import Axis
from spkid_gui.dsp.units import Array
from spkid_gui.lab.graphs import ACCURACY_AXIS, Series, graph, reference
from spkid_gui.lab.report import Findings, Headline, Table
from spkid_gui.lab.statistics import MARGIN_NOTE, margin_of_error, percent, wins
from spkid_gui.lab.trials import GAINS, Setup
from spkid_gui.methods.gmm import softmax
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Shape, Weighting
from spkid_gui.progress import Progress, part_of
from spkid_gui.recipes.frames import Frames
from spkid_gui.recognition.recognizer import Recognizer

KNOTS_DB = np.arange(-5.0, 36, 5)
"""The paper's ramp bends only at these, so it is one of the curves that can be learnt."""

_SMOOTHING = 0.01  # of two curves that fit alike, prefer the one that rises more evenly
_LEAST_RISE = 1e-6


def run(setup: Setup, progress: Progress) -> Findings:
    truth = np.array([speaker for speaker, _ in setup.speakers.tests])
    tested = np.random.default_rng(setup.options.seed).permutation(np.unique(truth))
    teachers = tested[: len(tested) // 2]
    evidence = _evidence_at_knots(setup, part_of(progress, 0, 0.9))
    teaching = np.isin(truth, teachers)
    heights = learn_heights(
        np.concatenate(evidence[teaching]), np.repeat(truth[teaching], len(GAINS)), part_of(progress, 0.9, 1)
    )
    learnt, ramp = _curve(heights.round(3)), setup.recipe.default_weighting

    curves = {"unweighted": UNWEIGHTED, "ramp": ramp, "learnt": learnt}
    at_knots = np.stack([curve(KNOTS_DB) for curve in curves.values()])
    held_out = zip(evidence[~teaching], truth[~teaching], strict=True)
    outcomes = np.array([wins(at_knots @ clip, who) for clip, who in held_out])  # (clips, gains, curves)
    accuracy, (plain, ramped, fitted) = percent(outcomes.mean(axis=0)), outcomes.mean(axis=1).T

    found, paper = (
        {"learnt": Series(KNOTS_DB, heights)},
        reference("the paper's ramp", KNOTS_DB, ramp(KNOTS_DB)),
    )
    shares = zip(curves, outcomes.mean(axis=0).T, strict=True)
    lines = {name: Series.of_shares(GAINS, row, len(outcomes)) for name, row in shares}
    rows = [(gain, *row) for gain, row in zip(GAINS, accuracy, strict=True)]
    knots = np.column_stack([KNOTS_DB, learnt.heights]).tolist()
    return Findings(
        headlines=[
            Headline(f"{100 * gain.mean():+.1f} ± {100 * margin_of_error(gain):.1f}", f"points over {rival}")
            for rival, gain in (("no weighting", fitted - plain), ("the paper's ramp", fitted - ramped))
        ],
        charts=[
            graph("The learnt curve", Axis("Frame SNR (dB)"), Axis("Weight"), found, paper),
            graph("Accuracy on the other speakers", setup.options.strength_axis, ACCURACY_AXIS, lines),
        ],
        tables=[
            Table("Clips of the other speakers identified (%)", ("gain", *curves), rows),
            Table("The learnt curve", ("snr_db", "weight"), knots),
        ],
        method=f"The curve is learnt on the clips of {len(teachers)} of the {len(tested)} speakers, drawn at "
        "random. Every figure is for the clips of the others, with everybody as a candidate. "
        f"{setup.describe_noise(GAINS)} {MARGIN_NOTE} To use the curve, pass --weighting {learnt.text}",
        offer=learnt,
    )


def learn_heights(evidence: Array, truth: NDArray[np.intp], progress: Progress) -> Array:
    """The rising heights (K,), ending at 1, under which evidence (N, K, S) best predicts the speakers (N,).

    The scores are linear in the curve's rises, so this is logistic regression with coefficients that may
    not be negative, and has one best answer.
    """
    from scipy.optimize import minimize  # slow to import

    from_knot_up = np.cumsum(evidence[:, ::-1], axis=1, dtype=np.float64)[:, ::-1]
    margins = from_knot_up - np.take_along_axis(from_knot_up, truth[:, None, None], axis=2)
    margins /= np.abs(margins).mean(axis=(1, 2), keepdims=True) + 1e-12  # or a few loud clips would decide

    def loss(rises: Array) -> tuple[float, Array]:
        progress(0, "Learning the curve")
        chances, surprise = softmax(rises @ margins)
        slope = np.einsum("nks,ns->k", margins, chances) / len(margins)
        return float(surprise.mean() + _SMOOTHING * rises @ rises), slope + 2 * _SMOOTHING * rises

    knots = evidence.shape[1]
    heights = np.cumsum(minimize(loss, np.ones(knots), jac=True, bounds=[(_LEAST_RISE, None)] * knots).x)
    return heights / heights[-1]


def _curve(heights: Array) -> Weighting:
    return Weighting(Shape.LEARNT, float(KNOTS_DB[0]), float(KNOTS_DB[-1]), tuple(heights.tolist()))


def _evidence_at_knots(setup: Setup, progress: Progress) -> Array:
    """Evidence (clips, gains, K, S).

    Each frame's evidence is shared between the two nearest knots. Any curve's scores are then its
    heights times this, so no frame is scored twice.
    """
    tents = [_curve(heights) for heights in np.eye(len(KNOTS_DB))]

    def at_knots(recognizer: Recognizer, frames: Frames) -> Array:
        return np.stack([tent(frames.snr_db) for tent in tents]) @ recognizer.evidence(frames, UNWEIGHTED)

    clips = setup.in_noise(GAINS, progress)
    return np.array([[at_knots(recognizer, frames) for frames in heard] for recognizer, _, heard in clips])
