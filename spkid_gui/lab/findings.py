"""What an experiment found, as plain data that the report and the window each draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias, get_args

from numpy.typing import ArrayLike

from spkid_gui.charts.chart import Axis, Chart, Line, Mark, Symbol
from spkid_gui.methods.snr_weighting import Weighting

Cell: TypeAlias = str | int | float


@dataclass(frozen=True)
class Headline:
    value: str
    label: str


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def headings(self) -> list[str]:
        """The columns' names, for people rather than programs."""
        return [column.replace("_db", " (dB)").replace("_", " ") for column in self.columns]


@dataclass(frozen=True, eq=False)
class Findings:
    headlines: Sequence[Headline]
    charts: Sequence[Chart]
    results: Table
    """What `results.csv` holds."""
    method: str
    """How to read the results, and how they were reached."""
    more_tables: Sequence[Table] = ()
    offer: Weighting | None = None
    """The best weighting found, to try elsewhere."""

    @property
    def tables(self) -> list[Table]:
        return [self.results, *self.more_tables]


def graph(
    title: str, x: Axis, y: Axis, series: Mapping[str, tuple[ArrayLike, ArrayLike]], *more: Mark
) -> Chart:
    """A line for each of `series`, with its own colour and symbol."""
    lines = [
        Line(*points, symbol=get_args(Symbol)[n], ink=n, label=label)
        for n, (label, points) in enumerate(series.items())
    ]
    return Chart(title, x, y, [*lines, *more])


def reference(label: str, x: ArrayLike, y: ArrayLike) -> Line:
    """What a graph is to be compared with."""
    return Line(x, y, 1, dashed=True, ink="muted", label=label)
