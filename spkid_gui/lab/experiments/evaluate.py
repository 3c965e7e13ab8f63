"""Any recipe's accuracy, confusions, detection errors and calibration, on the clips as they are."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from spkid_gui.charts.chart import Axis, Cells, Chart, Line, heat_map
from spkid_gui.dsp.units import Array
from spkid_gui.lab.graphs import Series, graph, reference
from spkid_gui.lab.report import Cell, Findings, Headline, JudgedClip, Table
from spkid_gui.lab.statistics import equal_error_rate, error_rates, percent, reliability, wilson_interval
from spkid_gui.lab.trials import Setup
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recognition.calibration import probabilities

_DET_TICKS = 0.001, 0.01, 0.05, 0.2, 0.5
_DET_RANGE = 0.0005, 0.6


def run(setup: Setup, progress: Progress) -> Findings:
    speakers, recognizer = setup.speakers, setup.enrolled(part_of(progress, 0, 0.5))
    names, truth = speakers.names, np.array([speaker for speaker, _ in speakers.tests])
    decisions, log_odds = [], np.empty((len(truth) + len(speakers.strangers), len(names)))
    clips = [*(clip for _, clip in speakers.tests), *speakers.strangers]
    for row, clip in enumerate(tracked(clips, part_of(progress, 0.5, 1), "Identifying")):
        frames = setup.recipe.analyse(clip)
        decisions.append(recognizer.decide(frames, setup.options.weighting))
        log_odds[row] = recognizer.log_odds(frames, setup.options.weighting)

    confusions = np.zeros((len(names), len(names)))
    named_right, named_wrong = 0, 0
    for speaker, decision in zip(truth, decisions, strict=False):
        if decision.candidates:
            confusions[speaker, names.index(decision.candidates[0].speaker)] += 1
        named_right += decision.speaker == names[speaker]
        named_wrong += decision.speaker not in (names[speaker], None)
    counts = {
        "accuracy": (int(confusions.trace()), len(truth)),
        "named_right": (named_right, len(truth)),
        "named_wrong": (named_wrong, len(truth)),
    }
    if strangers := decisions[len(truth) :]:
        counts["strangers_named"] = sum(each.speaker is not None for each in strangers), len(strangers)
    shares = {name: percent([n / of, *wilson_interval(n / of, of)]) for name, (n, of) in counts.items()}

    targets = np.zeros(log_odds.shape, bool)
    targets[np.arange(len(truth)), truth] = True
    errors = error_rates(log_odds[targets], log_odds[~targets])
    confidence, right, answers = _calibration(log_odds[: len(truth)], targets[: len(truth)])
    gap = percent(np.average(np.abs(confidence - right), weights=answers))
    rows: list[Sequence[Cell]] = [(name, *figures) for name, figures in shares.items()]
    rows += (
        ("equal_error_rate", percent(equal_error_rate(*errors)), "", ""),
        ("calibration_error", gap, "", ""),
    )
    measures = Table("In percent, with 95% intervals", ("measure", "value", "low", "high"), rows)

    filled = {(row, column): (names[row], names[column]) for row, column in np.argwhere(confusions).tolist()}
    judged = [
        JudgedClip(source, names[who], ranked[0].speaker, ranked[ranked[0].speaker == names[who]].speaker)
        for who, decision, source in zip(truth.tolist(), decisions, speakers.test_sources, strict=False)
        if (ranked := decision.candidates)
    ]
    cells = Cells(confusions, names, names, "{row} taken for {column}: {value}", choices=filled)
    calibration = {"here": Series.of_shares(100 * confidence, right, answers)}
    ideal = reference("ideal", [0, 100], [0, 100])
    accuracy, lowest, highest = shares["accuracy"]
    return Findings(
        headlines=[
            Headline(f"{accuracy:.1f}%", f"accuracy ({lowest:.1f} to {highest:.1f})"),
            Headline(f"{equal_error_rate(*errors):.1%}", "equal error rate"),
            *(Headline(f"{shares[name][0]:.1f}%", name.replace("_", " ")) for name in list(shares)[1:]),
        ],
        charts=[
            heat_map("Confusion matrix (clips)", "Best candidate", "True speaker", cells),
            _det_graph(*errors),
            graph("Calibration", Axis("Confidence (%)"), Axis("Right (%)"), calibration, ideal),
        ],
        tables=[measures, _speaker_table(confusions, truth, names)],
        method="Accuracy is how often the best candidate is the speaker; a clip in which no speech is heard "
        "counts as a miss. A name is given at the default caution. The intervals are Wilson's, and take the "
        "clips to be independent. The DET curve sets every clip against every speaker. For calibration each "
        "clip is judged twice: as it is, and as a stranger's, with its speaker left out.",
        clips=judged,
        enrolment=speakers.enrolment_sources,
    )


def _calibration(log_odds: Array, targets: NDArray[np.bool_]) -> tuple[Array, Array, Array]:
    """Half of the answers are about strangers, so the confidence is reckoned from even odds."""
    enrolled = probabilities(log_odds, 1)[:, :-1]
    left_out = probabilities(log_odds[~targets].reshape(len(log_odds), -1), 1)[:, :-1]
    right = enrolled.argmax(axis=1) == targets.argmax(axis=1)
    return reliability(np.r_[enrolled.max(axis=1), left_out.max(axis=1)], np.r_[right, np.zeros_like(right)])


def _det_graph(false_alarms: Array, misses: Array) -> Chart:
    """Both axes are in normal deviates, on which Gaussian scores give a straight line."""

    def deviates(rates: Array | Sequence[float]) -> list[float]:
        return [NormalDist().inv_cdf(rate) for rate in np.clip(rates, *_DET_RANGE)]

    ticks = dict(zip(deviates(_DET_TICKS), (f"{100 * rate:g}" for rate in _DET_TICKS), strict=True))
    inside = np.maximum(false_alarms, misses) <= _DET_RANGE[1]
    shown = np.convolve(inside, np.ones(3))[1:-1] > 0  # and one beyond, since tied scores make long steps
    lines = [
        Line(deviates(false_alarms[shown]), deviates(misses[shown]), ink=0, label="here"),
        reference("equal errors", deviates(_DET_RANGE), deviates(_DET_RANGE)),
    ]
    return Chart("DET curve", Axis("False alarms (%)", ticks=ticks), Axis("Misses (%)", ticks=ticks), lines)


def _speaker_table(confusions: Array, truth: NDArray[np.intp], names: Sequence[str]) -> Table:
    mistakes = confusions - np.diag(confusions.diagonal())
    rivals = [names[row.argmax()] if row.any() else "" for row in mistakes]
    clips, right = np.bincount(truth, minlength=len(names)), confusions.diagonal().astype(int)
    rows = zip(range(1, len(names) + 1), names, clips.tolist(), right.tolist(), rivals, strict=True)
    columns = "number", "speaker", "clips", "right", "most_often_taken_for"
    return Table("The speakers of the confusion matrix", columns, list(rows))
