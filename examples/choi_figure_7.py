"""Redraw figure 7 of Choi's paper: accuracy against noise gain, with and without SNR weighting.

    python examples/choi_figure_7.py SET figure.pdf

SET is a folder of speakers, or "demo" for the two synthetic voices.
"""

import sys

from matplotlib.figure import Figure

from spkid_gui import run_lab

speakers, destination = sys.argv[1:]
report = run_lab("noise-sweep", speakers, recipe="snr-gmm", weighting="linear:5:20")
gains = [float(row["gain"]) for row in report.results]

figure = Figure(figsize=(5, 3.5), layout="constrained")
axes = figure.subplots()
for column, style, label in ("weighted", "o-", "weighted by SNR"), ("unweighted", "s--", "conventional"):
    axes.plot(gains, [float(row[column]) for row in report.results], style, color="black", label=label)
axes.set(xlabel="Noise gain", ylabel="Identification rate (%)", xticks=gains)
axes.legend()
figure.savefig(destination)
print(report.conditions)
