import numpy as np
import pytest

from spkid_gui.recognition.calibration import enrolled_odds, probabilities
from spkid_gui.recognition.decision import confidence_needed, describe_caution
from spkid_gui.training.calibration import Trials, fit_calibration


def test_with_no_evidence_the_prior_remains():
    chances = probabilities(np.zeros(32))
    assert chances.sum() == pytest.approx(1)
    assert chances[:-1].sum() / chances[-1] == pytest.approx(enrolled_odds(32))


def test_it_recovers_the_log_odds_of_scores_whose_law_is_known():
    """Strangers score N(0, 1) and the speaker N(d, 1), so the log-odds are d * score - d² / 2."""
    rng = np.random.default_rng(0)
    noisy, truth = rng.integers(2, size=3000), rng.integers(8, size=3000)
    scores = rng.standard_normal((3000, 8))
    scores[np.arange(3000), truth] += np.where(noisy, 1.5, 3)
    calibration = fit_calibration([Trials(scores[None], np.column_stack([np.ones(3000), noisy]), truth)], rng)
    grid = np.array([1.0, 2, 3])
    for is_noisy, gap in (0, 3), (1, 1.5):
        assert calibration.log_odds(grid, np.array([1, is_noisy])) == pytest.approx(
            gap * grid - gap**2 / 2, abs=0.5
        )


def test_more_caution_needs_more_confidence_and_says_so():
    assert confidence_needed(0) < 0.5 < confidence_needed(0.5) < confidence_needed(1) < 1
    assert "95% sure" in describe_caution(1)
