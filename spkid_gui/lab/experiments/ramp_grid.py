"""Choi's table 2: accuracy for each pair of lower and upper limits of the ramp."""

import numpy as np

from spkid_gui.charts.chart import Cells, heat_map
from spkid_gui.lab.findings import Findings, Headline, Table
from spkid_gui.lab.statistics import percent
from spkid_gui.lab.trials import MIDDLE_GAIN, Setup, wins
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Shape, Weighting
from spkid_gui.progress import Progress, part_of

LOWER_LIMITS_DB = 0, 5, 10, 15, 20
UPPER_LIMITS_DB = 0, 5, 10, 15, 20, 25, 30, 35
RAMPS = {
    (row, column): Weighting(Shape.LINEAR, lower, upper)
    for row, lower in enumerate(LOWER_LIMITS_DB)
    for column, upper in enumerate(UPPER_LIMITS_DB)
    if lower <= upper
}


def run(setup: Setup, progress: Progress) -> Findings:
    recognizer, ramps = setup.enrolled(part_of(progress, 0, 0.3)), list(RAMPS.values())
    outcomes = []
    for speaker, (frames,) in setup.in_noise([MIDDLE_GAIN], part_of(progress, 0.3, 1)):
        weights = np.stack([weighting(frames.snr_db) for weighting in (UNWEIGHTED, *ramps)])
        outcomes.append(wins(weights @ recognizer.evidence(frames, UNWEIGHTED), speaker))
    unweighted, *shares = map(percent, np.mean(outcomes, axis=0))
    accuracy = dict(zip(ramps, shares, strict=True))

    own = setup.recipe.default_weighting
    best = max(ramps, key=lambda ramp: (accuracy[ramp], ramp == own))
    grid = np.full((len(LOWER_LIMITS_DB), len(UPPER_LIMITS_DB)), np.nan)
    for cell, ramp in RAMPS.items():
        grid[cell] = accuracy[ramp]
    columns, rows = list(map(str, UPPER_LIMITS_DB)), list(map(str, LOWER_LIMITS_DB))
    cells = Cells(grid, rows, columns, "From {row} to {column} dB: {value}%", 1, choices=RAMPS)
    return Findings(
        headlines=[
            Headline(f"{accuracy[best]:.1f}%", f"at best, from {best.lower_db:g} to {best.upper_db:g} dB"),
            Headline(f"{accuracy[own]:.1f}%", f"with the paper's {own.lower_db:g} to {own.upper_db:g} dB"),
            Headline(f"{unweighted:.1f}%", "unweighted"),
        ],
        charts=[heat_map("Clips identified (%)", "Upper limit (dB)", "Lower limit (dB)", cells)],
        results=Table(
            "Clips identified (%)",
            ("lower_db", "upper_db", "accuracy"),
            [(ramp.lower_db, ramp.upper_db, accuracy[ramp]) for ramp in ramps],
        ),
        method=f"{setup.describe_noise([MIDDLE_GAIN])} Equal limits make a step. The best cell is picked on "
        "the very clips that it is scored on, so its lead is partly luck. The paper's grid runs from 79.0 to "
        "88.4%, with 81.0% at (0, 0).",
        offer=best,
    )
