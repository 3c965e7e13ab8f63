"""The experiments of Choi's paper."""

from collections import defaultdict

import numpy as np

from spkid_gui.charts.chart import Axis, Bars, Cells, Chart, heat_map, name_axis
from spkid_gui.lab.graphs import ACCURACY_AXIS, Series, graph, reference
from spkid_gui.lab.report import Findings, Headline, Table
from spkid_gui.lab.statistics import MARGIN_NOTE, margin_of_error, percent, wins
from spkid_gui.lab.trials import MIDDLE_GAIN, Setup
from spkid_gui.methods.sdr import discrimination_rates, snr_correlation, snr_profile
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Shape, Weighting
from spkid_gui.progress import Progress

PAPERS_POINTS_GAINED = {0.005: 4.3, 0.01: 7.2, 0.025: 11.0}
"""The first and last are in the paper's text. The other is from its table 2: 88.2 against 81.0."""

PAPERS_CORRELATION = 0.3
LOWER_LIMITS_DB = 0, 5, 10, 15, 20
UPPER_LIMITS_DB = 0, 5, 10, 15, 20, 25, 30, 35
RAMPS = {
    (row, column): Weighting(Shape.LINEAR, lower, upper)
    for row, lower in enumerate(LOWER_LIMITS_DB)
    for column, upper in enumerate(UPPER_LIMITS_DB)
    if lower <= upper
}
_FEWEST_FRAMES_IN_A_BIN = 30


def noise_sweep(setup: Setup, progress: Progress) -> Findings:
    """Figure 7: accuracy with and without SNR weighting, as the noise grows."""
    ramp, options, outcomes = setup.ramp, setup.options, []
    strengths = options.strengths
    for recognizer, speaker, heard in setup.in_noise(strengths, progress):
        scores = [[recognizer.scores(frames, curve) for frames in heard] for curve in (UNWEIGHTED, ramp)]
        outcomes.append(wins(np.array(scores), speaker))
    plain, weighted = np.array(outcomes).transpose(1, 2, 0)  # each (strengths, clips)
    without, with_ramp = (
        Series.of_shares(strengths, x.mean(axis=1), len(outcomes)) for x in (plain, weighted)
    )
    gained = 100 * (weighted - plain)

    accuracy, x = {"unweighted": without, "weighted": with_ramp}, options.strength_axis
    paper = reference("in the paper", list(PAPERS_POINTS_GAINED), list(PAPERS_POINTS_GAINED.values()))
    column, where, featured = "gain", "gain {:g}", list(PAPERS_POINTS_GAINED)
    if options.noise:
        column, where, featured = "snr_db", "{:g} dB", [strengths[n] for n in (0, len(strengths) // 2, -1)]
    here = {"here": Series.of_means(strengths, gained)}
    rows = np.column_stack([strengths, without.y, with_ramp.y]).tolist()
    return Findings(
        headlines=[
            Headline(
                f"{points.mean():+.1f} ± {margin_of_error(points):.1f}",
                f"points from weighting at {where.format(strength)}",
            )
            for strength, points in reversed(list(zip(strengths, gained, strict=True)))
            if strength in featured
        ],
        charts=[
            graph("Accuracy in noise", x, ACCURACY_AXIS, accuracy),
            graph("What weighting gains", x, Axis("Points"), here, *([] if options.noise else [paper])),
        ],
        tables=[Table("Clips identified (%)", (column, *accuracy), rows)],
        method=f"{setup.describe_noise(strengths)} The weighting is {ramp}. {MARGIN_NOTE}",
    )


def ramp_grid(setup: Setup, progress: Progress) -> Findings:
    """Table 2: accuracy for each pair of lower and upper limits of the ramp."""
    outcomes = []
    for recognizer, speaker, (frames,) in setup.in_noise([MIDDLE_GAIN], progress):
        weights = np.stack([weighting(frames.snr_db) for weighting in (UNWEIGHTED, *RAMPS.values())])
        outcomes.append(wins(weights @ recognizer.evidence(frames, UNWEIGHTED), speaker))
    unweighted, *shares = percent(np.mean(outcomes, axis=0))
    accuracy, own = dict(zip(RAMPS.values(), shares, strict=True)), setup.ramp

    best = max(accuracy, key=lambda ramp: (accuracy[ramp], ramp == own))
    grid = np.full((len(LOWER_LIMITS_DB), len(UPPER_LIMITS_DB)), np.nan)
    grid[*np.transpose(list(RAMPS))] = shares
    uppers, lowers = list(map(str, UPPER_LIMITS_DB)), list(map(str, LOWER_LIMITS_DB))
    cells = Cells(grid, lowers, uppers, "From {row} to {column} dB: {value}%", 1, choices=RAMPS)
    rows = [(ramp.lower_db, ramp.upper_db, share) for ramp, share in accuracy.items()]
    return Findings(
        headlines=[
            Headline(f"{accuracy[best]:.1f}%", f"at best, from {best.lower_db:g} to {best.upper_db:g} dB"),
            Headline(f"{accuracy[own]:.1f}%", f"with the paper's {own.lower_db:g} to {own.upper_db:g} dB"),
            Headline(f"{unweighted:.1f}%", "unweighted"),
        ],
        charts=[heat_map("Clips identified (%)", "Upper limit (dB)", "Lower limit (dB)", cells)],
        tables=[Table("Clips identified (%)", ("lower_db", "upper_db", "accuracy"), rows)],
        method=f"{setup.describe_noise([MIDDLE_GAIN])} Equal limits make a step. The best cell is picked on "
        "the very clips that it is scored on, so its lead is partly luck. The paper's grid runs from 79.0 to "
        "88.4%, with 81.0% at (0, 0).",
        offer=best,
    )


def sdr(setup: Setup, progress: Progress) -> Findings:
    """Figures 1 and 6: the speaker discrimination rate (SDR) against SNR, and under weighting."""
    clips = defaultdict(list)
    for recognizer, speaker, (frames,) in setup.in_noise([MIDDLE_GAIN], progress):
        evidence = (recognizer.evidence(frames, weighting) for weighting in (UNWEIGHTED, setup.ramp))
        rates = [discrimination_rates(each, speaker) for each in evidence]
        clips[recognizer.speakers[speaker]].append(np.stack([frames.snr_db, *rates]))
    by_speaker = list(map(np.hstack, clips.values()))  # each (3, T): SNR, SDR and weighted SDR
    figures = np.array(
        [(snr_correlation(own[1], own[0]), own[1].mean(), own[2].mean()) for own in by_speaker]
    )
    (correlations, plain, weighted), places = figures.T, np.arange(1, len(clips) + 1)
    snr_db, *pooled = np.hstack(by_speaker)
    profiles = [
        Series(*snr_profile(rates, snr_db, fewest_frames=_FEWEST_FRAMES_IN_A_BIN)) for rates in pooled
    ]

    speakers = name_axis("Speaker", list(clips))
    by_clip = [np.array([clip[1:].mean(axis=1) for clip in own]).T for own in clips.values()]
    margins = np.transpose([margin_of_error(each) for each in by_clip])
    means = {
        label: Series(places, mean, np.array([mean - margin, mean + margin]))
        for label, mean, margin in zip(("unweighted", "weighted"), (plain, weighted), margins, strict=True)
    }
    paper = reference("the paper's mean", [0.5, len(clips) + 0.5], [PAPERS_CORRELATION] * 2)
    bars = Bars(places, correlations, ink=0, label="here")
    columns = "speaker", "correlation", "sdr_unweighted", "sdr_weighted"
    rows = [(name, *row) for name, row in zip(clips, figures.round(4).tolist(), strict=True)]
    return Findings(
        headlines=[
            Headline(f"{correlations.mean():.2f}", "mean correlation of SDR with SNR"),
            Headline(f"{plain.mean():.3f}", "mean SDR, unweighted"),
            Headline(f"{weighted.mean():.3f}", "mean SDR, weighted"),
            Headline(f"{1 / len(setup.speakers.names):.3f}", "SDR by chance"),
        ],
        charts=[
            Chart("Correlation of SDR with SNR", speakers, Axis("Correlation"), [bars, paper]),
            graph("Each speaker's mean SDR", speakers, Axis("SDR"), means),
            graph("SDR against SNR", Axis("SNR (dB)"), Axis("SDR"), dict(zip(means, profiles, strict=True))),
        ],
        tables=[Table("Each speaker's frames", columns, rows)],
        method="A frame's SDR is the true speaker's share of its likelihood among all enrolled speakers. "
        "Weighting multiplies the log-likelihoods first, so a frame of weight 0 has the SDR of chance. "
        f"{setup.describe_noise([MIDDLE_GAIN])} {MARGIN_NOTE}",
    )
