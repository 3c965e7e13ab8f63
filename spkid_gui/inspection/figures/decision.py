"""The two rankings, the weighting curve, and SDR against SNR."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spkid_gui.inspection.analysis import SNR_BIN_DB, SNR_RANGE_DB
from spkid_gui.inspection.figures.shared import colour_of, heading, shortened
from spkid_gui.inspection.study import Inspection, Outcome
from spkid_gui.inspection.wording import answer, conditions
from spkid_gui.lab.figures import INK, MUTED, RULE
from spkid_gui.methods.sdr import snr_correlation, snr_profile

SIZE = 10, 6


def draw(figure: Figure, inspection: Inspection) -> None:
    lower_right = "curve" if inspection.weighted.sdr is None else "sdr"
    plots = figure.subplot_mosaic([["before", "after"], ["curve", lower_right]], height_ratios=(2, 3))
    plots["after"].sharex(plots["before"])
    draw_ranking(plots["before"], inspection, inspection.unweighted, "Unweighted")
    draw_ranking(plots["after"], inspection, inspection.weighted, "Weighted")
    draw_curve(plots["curve"], inspection)
    if "sdr" in plots:
        _sdr_against_snr(plots["sdr"], inspection)
    heading(figure, inspection.analysis.clip.title, conditions(inspection))


def draw_curve(axes: Axes, inspection: Inspection) -> None:
    middles, heights = inspection.analysis.snr_histogram
    bars = axes.bar(middles, heights, 0.9 * SNR_BIN_DB, color=RULE)
    snr_db = np.linspace(*SNR_RANGE_DB, 500)
    curve = axes.plot(snr_db, inspection.weighting(snr_db), color=INK)
    axes.set(title="Weight against SNR", xlabel="Frame SNR (dB)", ylabel="Weight", xlim=SNR_RANGE_DB)
    axes.legend([curve[0], bars], ["weight", "frames at this SNR"], loc="center right")
    axes.grid(False)


def draw_ranking(axes: Axes, inspection: Inspection, outcome: Outcome, title: str) -> None:
    """The bars are of confidence: scores can be negative, and then the worst would have the longest."""
    candidates = outcome.decision.candidates
    places = range(len(candidates))
    colours = [colour_of(inspection, each.speaker) for each in candidates]
    bars = axes.barh(places, [each.probability for each in candidates], 0.6, color=colours)
    labels = [f"{min(each.probability, 0.99):.0%}, score {each.score:+z.2f}" for each in candidates]
    axes.bar_label(bars, labels, padding=3, fontsize="small")
    axes.set_yticks(places, [shortened(each.speaker) for each in candidates])
    axes.set(title=f"{title}: {shortened(answer(outcome.decision))}", xlabel="Confidence")
    axes.set_xticks((0, 0.5, 1), ("0", "50%", "100%"))
    axes.set_xlim(0, 1.55)  # with room for the longest bar's label
    axes.invert_yaxis()
    axes.grid(False, axis="y")


def _sdr_against_snr(axes: Axes, inspection: Inspection) -> None:
    snr_db, colour = inspection.analysis.frames.snr_db, colour_of(inspection, inspection.true_speaker)
    for name, outcome, ink in (
        ("unweighted", inspection.unweighted, MUTED),
        ("weighted", inspection.weighted, colour),
    ):
        rates = np.asarray(outcome.sdr)
        profile = snr_profile(rates, snr_db)
        axes.scatter(snr_db, rates, 3, ink, alpha=0.2, linewidths=0, rasterized=True)
        label = f"{name}, r = {snr_correlation(rates, snr_db):.2f}"
        axes.plot(profile.snr_db, profile.mean_rate, "o-", color=ink, label=label)
    axes.axhline(1 / inspection.contenders, color=INK, linewidth=0.8, linestyle=":", label="chance")
    title = f"SDR of {shortened(str(inspection.true_speaker))} among {inspection.contenders}"
    axes.set(title=title, xlabel="Frame SNR (dB)", ylabel="SDR", ylim=(0, 1.03))
    axes.legend(frameon=True, edgecolor="none")
