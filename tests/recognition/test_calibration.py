import numpy as np
import pytest

from spkid_gui.recognition.calibration import CONDITIONS, EnrolledCohort, enrolled_odds, probabilities
from spkid_gui.recognition.decision import Verdict, confidence_needed, describe_caution
from spkid_gui.training.calibration import fit_calibration
from spkid_gui.training.trials import Trials
from tests.talking import CY, clips, demo_recognizer

NOISE, SHARED = CONDITIONS.index("noise"), CONDITIONS.index("shared place")


def conditions(*shape):
    given = np.zeros((*shape, len(CONDITIONS) - 2), np.float32)
    given[..., 0] = 1
    return given


def test_with_no_evidence_the_prior_remains():
    chances = probabilities(np.zeros(32))
    assert chances.sum() == pytest.approx(1)
    assert chances[:-1].sum() / chances[-1] == pytest.approx(enrolled_odds(32))


def test_it_recovers_the_log_odds_of_scores_whose_law_is_known():
    """Strangers score N(0, 1) and the speaker N(d, 1), so the log-odds are d * score - d² / 2."""
    rng = np.random.default_rng(0)
    noisy, truth = rng.integers(2, size=3000), rng.integers(4, size=3000)
    scores, given = rng.standard_normal((3000, 4), np.float32), conditions(3000, 1, 4)
    scores[np.arange(3000), truth] += np.where(noisy, 1.5, 3)
    given[..., NOISE] = noisy[:, None, None]
    calibration = fit_calibration([Trials(scores[None, :, None], given, truth)], rng)
    grid, alone = np.array([[1.0], [2], [3]]), conditions(3, 1)
    for is_noisy, gap in (0, 3), (1, 1.5):
        alone[..., NOISE] = is_noisy
        assert calibration.log_odds(grid, EnrolledCohort(alone)) == pytest.approx(
            gap * grid - gap**2 / 2, abs=0.5
        )


def test_it_learns_to_discount_what_raises_everybodys_score():
    rng = np.random.default_rng(0)
    truth = rng.integers(11, size=1500)
    scores = rng.standard_normal((1500, 11), np.float32) + rng.uniform(0, 6, (1500, 1)).astype(np.float32)
    scores[np.arange(1500), truth] += 4
    calibration = fit_calibration([Trials(scores[None, :, None], conditions(1500, 1, 11), truth)], rng)
    all_high, one_high = np.full(10, 6.0), np.r_[5.0, np.ones(9)]
    chances = probabilities(
        calibration.log_odds(np.array([all_high, one_high]), EnrolledCohort(conditions(2, 10)))
    )
    assert chances[0, -1] > 0.9 and chances[1, 0] > 0.9


def test_voices_from_another_place_are_no_cohort():
    given = conditions(5)
    given[:2, SHARED] = 3
    assert EnrolledCohort(given).sizes == pytest.approx([1, 1, 2, 2, 2], abs=0.01)


def test_a_closed_set_names_even_a_stranger():
    recognizer = demo_recognizer()
    frames = recognizer.recipe.analyse(clips(CY)[0])
    usual, closed = recognizer.decide(frames), recognizer.with_closed_set(True).decide(frames)
    assert (usual.verdict, usual.closed_set) == (Verdict.UNKNOWN, False)
    assert (closed.speaker, closed.closed_set) == (usual.candidates[0].speaker, True)
    assert sum(candidate.probability for candidate in closed.candidates) == pytest.approx(1)


def test_more_caution_needs_more_confidence_and_says_so():
    assert confidence_needed(0) < 0.5 < confidence_needed(0.5) < confidence_needed(1) < 1
    assert "98% sure" in describe_caution(1)
