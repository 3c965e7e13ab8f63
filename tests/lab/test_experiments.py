from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from spkid_gui.corpus.speakers import demo_set
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.lab.catalogue import EXPERIMENTS
from spkid_gui.lab.experiments.choi import RAMPS
from spkid_gui.lab.experiments.fit_weights import learn_heights
from spkid_gui.lab.statistics import percent, wins
from spkid_gui.lab.trials import GAINS, MIDDLE_GAIN, Options, Setup
from spkid_gui.progress import Cancelled, silent
from spkid_gui.recipes.registry import load_recipe


@pytest.fixture(scope="module")
def voices():
    return demo_set()


@pytest.fixture(scope="module")
def hard(voices):
    """Scraps of speech, and a rival made from one of Ada's takes, so that mistakes are made."""
    ada, bo = voices.recordings.values()
    enrolment = {"Ada": ada[:1], "Bo": bo[:1], "rival": ada[1:2]}
    return replace(voices, recordings=enrolment, tests=[(who, clip[:RATE]) for who, clip in voices.tests])


def run(name, speakers, progress=silent, **options):
    return (
        EXPERIMENTS[name]
        .run(speakers, ["snr-gmm"] if name == "evaluate" else [], Options(**options), None, progress)[0]
        .findings
    )


def records(findings):
    return [dict(zip(findings.tables[0].columns, row, strict=True)) for row in findings.tables[0].rows]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_runs_repeat_report_progress_and_can_be_cancelled(hard, name):
    fractions = []
    first = run(name, hard, progress=lambda fraction, _: fractions.append(fraction))
    assert fractions == sorted(fractions)
    assert fractions[0] == 0 and 0.8 < fractions[-1] <= 1
    untimed = [[{**row, "training_seconds": 0} for row in records(each)] for each in (first, run(name, hard))]
    assert untimed[0] == untimed[1]

    def cancel(fraction, activity):
        if fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        run(name, hard, progress=cancel)


def test_the_seed_and_the_noise_level_change_the_results(hard):
    variants = {}, {"seed": 1}, {"noise_level": "tracked"}, {"noise_level": "leading"}
    assert len({str(records(run("sdr", hard, **options))) for options in variants}) == 4


def test_the_noise_has_the_papers_gain_in_the_papers_band(voices):
    tone = 0.2 * np.sin(2 * np.pi * 1000 * np.arange(2 * RATE) / RATE).astype(np.float32)
    setup = Setup(replace(voices, tests=[(0, tone)]), load_recipe("snr-gmm"))
    ((_, _, heard),) = setup.in_noise(GAINS, silent)
    expected = 10 * np.log10(0.5 / np.square(GAINS))
    np.testing.assert_allclose([np.median(frames.snr_db) for frames in heard], expected, atol=0.5)


def test_the_grids_shortcut_gives_what_the_recognizer_gives(hard):
    setup = Setup(hard, load_recipe("snr-gmm"))
    heard = list(setup.in_noise([MIDDLE_GAIN], silent))
    expected = [
        percent(np.mean([wins(recognizer.scores(frames, ramp), who) for recognizer, who, (frames,) in heard]))
        for ramp in RAMPS.values()
    ]
    assert len(set(expected)) > 1
    assert [row["accuracy"] for row in records(run("ramp-grid", hard))] == expected


def test_the_fit_learns_from_one_speaker_and_scores_the_other(hard):
    def with_other_clips_of(speaker):
        tests = [(who, clip * np.hanning(RATE) ** 8 if who == speaker else clip) for who, clip in hard.tests]
        return run(
            "fit-weights", replace(hard, tests=[(who, clip.astype(np.float32)) for who, clip in tests])
        )

    original, *changed = map(with_other_clips_of, (None, 0, 1))
    (held_out,) = (findings for findings in changed if findings.offer == original.offer)
    (teacher,) = (findings for findings in changed if findings.offer != original.offer)
    original, held_out, teacher = (
        [row["ramp"] for row in records(each)] for each in (original, held_out, teacher)
    )
    assert teacher == original != held_out


def test_the_learnt_curve_rises_where_the_evidence_becomes_useful():
    rng = np.random.default_rng(0)
    truth, evidence = rng.integers(5, size=2000), rng.normal(size=(2000, 6, 5))
    evidence[np.arange(2000), 3:, truth] += 1
    np.testing.assert_allclose(learn_heights(evidence, truth, silent), [0, 0, 0, 1, 1, 1], atol=0.2)


def test_outliers_gives_each_methods_size(hard):
    rows = {(row["method"], row["outlier_percent"]): row for row in records(run("outliers", hard))}
    assert rows["fixed GMM", 5]["parameters"] == 5 + 2 * 5 * 25
    assert rows["robust PCA", 0]["parameters"] < rows["pruned GMM", 0]["parameters"] <= 255
    assert rows["pruned GMM", 5]["mixtures"] == 4
    assert rows["robust PCA", 0]["accuracy"] == rows["robust PCA", 0]["accuracy_corrupted_tests"]


def test_evaluate_counts_wrong_labels_and_silence_as_misses(voices):
    (ada, first), (_, second), *rest = voices.tests
    findings = run("evaluate", replace(voices, tests=[(1 - ada, first), (ada, 0 * second), *rest]))
    measures = {row["measure"]: row for row in records(findings)}
    assert measures["accuracy"]["low"] < measures["accuracy"]["value"] == 87.5 < measures["accuracy"]["high"]
    assert findings.charts[0].marks[0].values.tolist() == [[6, 0], [1, 8]]
    first, second = voices.names
    assert findings.tables[1].rows == [(1, first, 7, 6, ""), (2, second, 9, 8, first)]


def test_a_sweep_in_decibels_adds_the_noise_at_each_snr(voices):
    tone = 0.2 * np.sin(2 * np.pi * 1000 * np.arange(RATE) / RATE).astype(np.float32)
    options = Options(noise="white", snr_db=(3, 12))
    setup = Setup(replace(voices, recordings={}, tests=[(0, tone)]), load_recipe("snr-gmm"), options)
    ((_, _, heard),) = setup.in_noise(options.strengths, silent)
    assert options.strengths == (12, 7.5, 3)
    in_band = np.add(options.strengths, 3)  # the recipe hears only the lower half of white noise
    np.testing.assert_allclose([np.median(frames.snr_db) for frames in heard], in_band, atol=0.7)


def test_a_sweeps_error_bars_are_wilsons(hard):
    findings = run("noise-sweep", hard, noise="pink", snr_db=(0, 5))
    assert [row["snr_db"] for row in records(findings)] == [5, 0]
    line, clips = findings.charts[0].marks[0], len(hard.tests)
    expected = stats.binomtest(round(line.y[1] * clips / 100), clips).proportion_ci(method="wilson")
    np.testing.assert_allclose(np.array(line.interval)[:, 1], 100 * np.array(expected), atol=0.01)


def test_only_the_repeated_readings_of_pruning_collapse_on_large_outliers(hard):
    rows = records(run("pruning", hard))
    left = {
        row["pruning"]: row["mixtures"]
        for row in rows
        if (row["method"], row["outlier_size"]) == ("pruned GMM", 5)
    }
    assert left["once"] == 4 and max(left["eager"], left["converged"]) < 3


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("sdr", {"noise": "pink"}),
        ("evaluate", {"outlier_size": 1}),
        ("noise-sweep", {"snr_db": (0, 5)}),
        ("noise-sweep", {"noise": "pink", "snr_db": (5, 0)}),
        ("outliers", {"outlier_size": float("nan")}),
    ],
)
def test_an_option_that_would_be_ignored_or_makes_no_sense_is_refused(name, options):
    with pytest.raises(SpkidError):
        EXPERIMENTS[name].check([], Options(**options))
