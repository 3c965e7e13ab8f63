"""The plots that share the time axis."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from spkid_gui.dsp.units import RATE
from spkid_gui.inspection.analysis import dimming
from spkid_gui.inspection.figures.shared import colour_of, heading, shortened
from spkid_gui.inspection.study import Inspection, averaged
from spkid_gui.inspection.wording import conditions
from spkid_gui.lab.figures import COLOURS, INK, MUTED
from spkid_gui.methods.snr_weighting import Shape

SIZE = 10, 10
_WAVEFORM_COLUMNS = 2000


def draw(figure: Figure, inspection: Inspection, span: tuple[float, float] | None = None) -> None:
    """`span` is the stretch of time shown, by default all."""
    lanes = ["waveform", "spectrogram", "snr", "weight"]
    lanes += ["evidence", "totals"] if inspection.speakers else []
    lanes += [] if inspection.weighted.sdr is None else ["sdr"]
    draw_lanes(figure, inspection, lanes, span)
    heading(figure, inspection.analysis.clip.title, conditions(inspection))


def draw_lanes(
    figure: Figure, inspection: Inspection, names: Sequence[str], span: tuple[float, float] | None = None
) -> None:
    clip = inspection.analysis.clip
    lanes = {
        "waveform": (_waveform, 1.0),
        "spectrogram": (_spectrogram, 2.0),
        "snr": (_snr, 1.2),
        "weight": (_weight, 0.7),
        "evidence": (_evidence, 0.6 * len(inspection.speakers)),
        "totals": (_totals, 1.6),
        "sdr": (_sdr, 1.0),
    }
    plots = figure.subplots(len(names), sharex=True, height_ratios=[lanes[name][1] for name in names])
    plots[-1].set(xlim=span or (clip.start, clip.end), xlabel="Time (s)")
    for axes, name in zip(plots, names, strict=True):
        lanes[name][0](axes, inspection)
    figure.align_ylabels()


def _key(axes: Axes, entries: dict[str, Line2D]) -> None:
    axes.legend(entries.values(), entries, loc="upper left", bbox_to_anchor=(1, 1), borderaxespad=0.2)


def _waveform(axes: Axes, inspection: Inspection) -> None:
    analysis = inspection.analysis
    start, end = axes.get_xlim()
    samples = analysis.heard[analysis.clip.samples(start, end)]
    firsts = np.arange(0, len(samples), max(1, len(samples) // _WAVEFORM_COLUMNS))
    low, high = np.minimum.reduceat(samples, firsts), np.maximum.reduceat(samples, firsts)
    axes.fill_between(start + firsts / RATE, low, high, color=MUTED, linewidth=0.4)
    peak = max(float(np.abs(samples).max()), 1e-3)
    axes.set(ylabel="Waveform", ylim=(-1.35 * peak, 1.05 * peak))
    if analysis.recipe.pca:
        times = analysis.times[analysis.outliers]
        marks = axes.plot(times, np.full_like(times, -1.2 * peak), "|", color=COLOURS[1], markersize=4)
        _key(axes, {"robust PCA outlier": marks[0]})


def _spectrogram(axes: Axes, inspection: Inspection) -> None:
    analysis, top = inspection.analysis, RATE / 2000
    extent = (*analysis.spectrogram_span, 0, top)
    axes.imshow(
        analysis.spectrogram.T, "magma_r", aspect="auto", origin="lower", extent=extent, vmin=0, vmax=1
    )
    veil = np.ones((1, len(analysis.frames), 4))
    veil[..., 3] = dimming(inspection.weighted.weights)
    axes.imshow(veil, aspect="auto", extent=(*analysis.span, 0, top), interpolation_stage="rgba")
    axes.set_ylabel("Frequency (kHz)")
    axes.grid(False)
    axes.text(1.01, 0.97, "faded where the\nweight is low", transform=axes.transAxes, va="top")


def _snr(axes: Axes, inspection: Inspection) -> None:
    weighting = inspection.weighting
    axes.plot(inspection.analysis.times, inspection.analysis.frames.snr_db, color=INK, linewidth=0.8)
    axes.set_ylabel("Frame SNR (dB)")
    if weighting.shape is not Shape.FLAT:
        axes.axhspan(weighting.lower_db, weighting.upper_db, color=MUTED, alpha=0.15, linewidth=0)
        axes.axhline(weighting.lower_db, color=MUTED, linewidth=0.8, linestyle=":")
        _key(axes, {"the two limits": axes.axhline(weighting.upper_db, color=MUTED, lw=0.8, linestyle=":")})


def _weight(axes: Axes, inspection: Inspection) -> None:
    means = averaged(inspection.weighted.weights, inspection.analysis.frames_a_bar(*axes.get_xlim()))
    axes.fill_between(inspection.analysis.times, means, color=MUTED, linewidth=0)
    axes.set(ylabel="Weight", ylim=(0, 1.05), yticks=(0, 1))


def _evidence(axes: Axes, inspection: Inspection) -> None:
    """One row a speaker, all on one scale."""
    times, run = inspection.analysis.times, inspection.analysis.frames_a_bar(*axes.get_xlim())
    rows = inspection.evidence_rows(run)
    for place, (name, row) in enumerate(zip(inspection.speakers, rows, strict=True)):
        colour = colour_of(inspection, name)
        axes.fill_between(times, -place, row - place, color=colour, linewidth=0)
        axes.text(
            1.01, -place, shortened(name), transform=axes.get_yaxis_transform(), color=colour, va="center"
        )
    axes.set(ylabel="Evidence\nfor or against", ylim=(0.5 - len(rows), 0.5))
    axes.set_yticks(-np.arange(len(rows)), ["0"] * len(rows))


def _totals(axes: Axes, inspection: Inspection) -> None:
    times = inspection.analysis.times
    weighted, unweighted = inspection.weighted.totals, inspection.unweighted.totals
    for column, name in enumerate(inspection.speakers):
        colour = colour_of(inspection, name)
        axes.plot(times, unweighted[:, column], color=colour, linewidth=0.9, linestyle="--")
        axes.plot(times, weighted[:, column], color=colour)
    axes.set_ylabel("Running total")
    solid, dashed = Line2D([], [], color=INK), Line2D([], [], color=INK, linewidth=0.9, linestyle="--")
    _key(axes, {"weighted": solid, "unweighted": dashed})


def _sdr(axes: Axes, inspection: Inspection) -> None:
    times, colour = inspection.analysis.times, colour_of(inspection, inspection.true_speaker)
    run = inspection.analysis.frames_a_bar(*axes.get_xlim())
    unweighted = axes.plot(
        times, averaged(np.asarray(inspection.unweighted.sdr), run), color=MUTED, lw=0.5, alpha=0.6
    )
    weighted = axes.plot(
        times, averaged(np.asarray(inspection.weighted.sdr), run), color=colour, linewidth=0.7
    )
    chance = axes.axhline(1 / inspection.contenders, color=INK, linewidth=0.8, linestyle=":")
    axes.set(ylabel="SDR", ylim=(0, 1.05))
    _key(axes, {"weighted": weighted[0], "unweighted": unweighted[0], "chance": chance})
