"""Choi's figure 7: accuracy with and without SNR weighting, as the noise grows."""

import numpy as np

from spkid_gui.charts.chart import Axis
from spkid_gui.lab.findings import Findings, Headline, Table, graph, reference
from spkid_gui.lab.statistics import MARGIN_NOTE, margin_of_error, percent
from spkid_gui.lab.trials import GAIN_AXIS, GAINS, Setup, wins
from spkid_gui.methods.snr_weighting import UNWEIGHTED
from spkid_gui.progress import Progress, part_of

PAPERS_POINTS_GAINED = {0.005: 4.3, 0.01: 7.2, 0.025: 11.0}
"""The first and last are in the paper's text. The other is from its table 2: 88.2 against 81.0."""


def run(setup: Setup, progress: Progress) -> Findings:
    recognizer, ramp = setup.enrolled(part_of(progress, 0, 0.15)), setup.ramp
    outcomes = [
        wins(
            np.array([[recognizer.scores(frames, w) for frames in heard] for w in (UNWEIGHTED, ramp)]),
            speaker,
        )
        for speaker, heard in setup.in_noise(GAINS, part_of(progress, 0.15, 1))
    ]
    plain, weighted = np.array(outcomes).transpose(1, 2, 0)  # each (gains, clips)
    without, with_ramp, gained = (
        list(map(percent, x.mean(axis=1))) for x in (plain, weighted, weighted - plain)
    )
    margins = [percent(margin_of_error(differences)) for differences in weighted - plain]

    accuracy = {"unweighted": (GAINS, without), "weighted": (GAINS, with_ramp)}
    paper = reference("in the paper", list(PAPERS_POINTS_GAINED), list(PAPERS_POINTS_GAINED.values()))
    return Findings(
        headlines=[
            Headline(f"{points:+.1f} ± {margin:.1f}", f"points from weighting at gain {gain}")
            for gain, points, margin in zip(GAINS, gained, margins, strict=True)
            if gain in PAPERS_POINTS_GAINED
        ],
        charts=[
            graph("Accuracy in noise", GAIN_AXIS, Axis("Identified (%)"), accuracy),
            graph("What weighting gains", GAIN_AXIS, Axis("Points"), {"here": (GAINS, gained)}, paper),
        ],
        results=Table(
            "Clips identified (%)",
            ("gain", "unweighted", "weighted"),
            list(zip(GAINS, without, with_ramp, strict=True)),
        ),
        method=f"{setup.describe_noise(GAINS)} The weight rises from 0 at {ramp.lower_db:g} dB to 1 at "
        f"{ramp.upper_db:g} dB. {MARGIN_NOTE}",
    )
