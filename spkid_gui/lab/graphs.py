"""The Lab's graphs: lines with error bars."""

from collections.abc import Mapping
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from spkid_gui.charts.chart import Axis, Chart, Line, Mark, Symbol
from spkid_gui.dsp.units import Array
from spkid_gui.lab.statistics import margin_of_error, percent, wilson_interval

ACCURACY_AXIS = Axis("Identified (%)")
SYMBOLS = get_args(Symbol)


class Series(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    interval: ArrayLike | None = None  # (2, N)

    @classmethod
    def of_shares(cls, x: ArrayLike, shares: ArrayLike, totals: ArrayLike) -> "Series":
        """In percent, with Wilson's intervals."""
        return cls(x, percent(shares), percent(wilson_interval(shares, totals)))

    @classmethod
    def of_means(cls, x: ArrayLike, values: Array) -> "Series":
        """The mean of each row of `values`, with its margin of error."""
        means, margins = values.mean(axis=1), margin_of_error(values)
        return cls(x, means, np.array([means - margins, means + margins]))


def graph(title: str, x: Axis, y: Axis, series: Mapping[str, Series], *more: Mark) -> Chart:
    """A line for each of `series`, with its own colour and symbol."""
    lines = [
        Line(each.x, each.y, symbol=SYMBOLS[n], interval=each.interval, ink=n, label=label)
        for n, (label, each) in enumerate(series.items())
    ]
    return Chart(title, x, y, [*lines, *more])


def reference(label: str, x: ArrayLike, y: ArrayLike) -> Line:
    """What a graph is to be compared with."""
    return Line(x, y, 1, dashed=True, ink="muted", label=label)


def marked_axis(label: str, places: tuple[float, ...]) -> Axis:
    return Axis(label, ticks={place: f"{place:g}".replace("-", "\N{MINUS SIGN}") for place in places})
