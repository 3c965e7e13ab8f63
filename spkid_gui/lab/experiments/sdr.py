"""Choi's figures 1 and 6: the speaker discrimination rate (SDR) against SNR, and under weighting."""

from collections import defaultdict

import numpy as np

from spkid_gui.charts.chart import Axis, Bars, Chart, name_axis
from spkid_gui.dsp.units import Array
from spkid_gui.lab.findings import Findings, Headline, Table, graph, reference
from spkid_gui.lab.trials import MIDDLE_GAIN, Setup
from spkid_gui.methods.sdr import (
    discrimination_rates,
    snr_correlation,
    snr_profile,
)
from spkid_gui.methods.snr_weighting import UNWEIGHTED
from spkid_gui.progress import Progress, part_of

PAPERS_CORRELATION = 0.3
_FEWEST_FRAMES_IN_A_BIN = 30


def run(setup: Setup, progress: Progress) -> Findings:
    by_speaker = _frames_by_speaker(setup, progress)
    names, places = list(by_speaker), np.arange(1, len(by_speaker) + 1)
    correlations, plain, weighted = np.transpose(
        [
            (snr_correlation(sdr, snr_db), sdr.mean(), ramped.mean())
            for snr_db, sdr, ramped in by_speaker.values()
        ]
    )
    snr_db, *pooled = np.hstack(list(by_speaker.values()))
    profiles = [snr_profile(rates, snr_db, fewest_frames=_FEWEST_FRAMES_IN_A_BIN) for rates in pooled]

    speakers = name_axis("Speaker", names)
    bars = [
        Bars(places, correlations, ink=0, label="here"),
        reference("the paper's mean", [0.5, len(names) + 0.5], [PAPERS_CORRELATION] * 2),
    ]
    means = {"unweighted": (places, plain), "weighted": (places, weighted)}
    by_snr = {label: (each.snr_db, each.mean_rate) for label, each in zip(means, profiles, strict=True)}
    figures = np.column_stack([correlations, plain, weighted]).round(4).tolist()
    return Findings(
        headlines=[
            Headline(f"{correlations.mean():.2f}", "mean correlation of SDR with SNR"),
            Headline(f"{plain.mean():.3f}", "mean SDR, unweighted"),
            Headline(f"{weighted.mean():.3f}", "mean SDR, weighted"),
            Headline(f"{1 / len(setup.speakers.names):.3f}", "SDR by chance"),
        ],
        charts=[
            Chart("Correlation of SDR with SNR", speakers, Axis("Correlation"), bars),
            graph("Each speaker's mean SDR", speakers, Axis("SDR"), means),
            graph("SDR against SNR", Axis("Frame SNR (dB)"), Axis("Mean SDR"), by_snr),
        ],
        results=Table(
            "Each speaker's frames",
            ("speaker", "correlation", "sdr_unweighted", "sdr_weighted"),
            [(name, *row) for name, row in zip(names, figures, strict=True)],
        ),
        method="A frame's SDR is the true speaker's share of its likelihood among all enrolled speakers. "
        "Weighting multiplies the log-likelihoods first, so a frame of weight 0 has the SDR of chance. "
        + setup.describe_noise([MIDDLE_GAIN]),
    )


def _frames_by_speaker(setup: Setup, progress: Progress) -> dict[str, Array]:
    """For each speaker, (3, T): the SNR, SDR and weighted SDR of all their test frames."""
    recognizer = setup.enrolled(part_of(progress, 0, 0.3))
    clips = defaultdict(list)
    for speaker, (frames,) in setup.in_noise([MIDDLE_GAIN], part_of(progress, 0.3, 1)):
        rates = [
            discrimination_rates(recognizer.evidence(frames, weighting), speaker)
            for weighting in (UNWEIGHTED, setup.ramp)
        ]
        clips[recognizer.speakers[speaker]].append(np.stack([frames.snr_db, *rates]))
    return {name: np.hstack(parts) for name, parts in clips.items()}
