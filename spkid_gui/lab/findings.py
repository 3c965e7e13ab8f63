"""What an experiment found, as plain data that the report and the window each draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from spkid_gui.dsp.units import Array
from spkid_gui.methods.snr_weighting import Weighting

Cell: TypeAlias = str | int | float
Ticks: TypeAlias = Mapping[float, str]

MOST_LABELLED_COLUMNS = 12
"""A heat map with more has no room for a number in each cell, nor an axis for every name."""


@dataclass(frozen=True)
class Headline:
    value: str
    label: str


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: ArrayLike
    y: ArrayLike
    style: Literal["line", "marked", "bars", "reference"] = "line"


@dataclass(frozen=True, eq=False)
class Graph:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    x_ticks: Ticks | None = None
    y_ticks: Ticks | None = None


@dataclass(frozen=True, eq=False)
class HeatMap:
    title: str
    x_label: str
    y_label: str
    columns: Sequence[str]
    rows: Sequence[str]
    values: Array  # (rows, columns), NaN where a cell is blank
    decimals: int = 0
    weightings: Mapping[tuple[int, int], Weighting] = field(default_factory=dict)
    """By row and column, for cells that can be applied."""

    @property
    def labelled(self) -> bool:
        return len(self.columns) <= MOST_LABELLED_COLUMNS

    @cached_property
    def shades(self) -> Array:
        """The values, from 0 for the lowest to 1 for the highest."""
        above_lowest = self.values - np.nanmin(self.values)
        return above_lowest / (np.nanmax(above_lowest) or 1)

    def text(self, row: int, column: int) -> str:
        return f"{self.values[row, column]:.{self.decimals}f}"


Chart: TypeAlias = Graph | HeatMap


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


def name_ticks(names: Sequence[str]) -> Ticks:
    """For an axis on which speakers stand at 1, 2 and so on: their names, or numbers if they are many."""
    if len(names) <= MOST_LABELLED_COLUMNS:
        longest = max(6, 60 // len(names))
        return dict(
            enumerate((name if len(name) <= longest else f"{name[: longest - 1]}…" for name in names), 1)
        )
    step = 5 * (1 + len(names) // 50)
    return {place: str(place) for place in (1, *range(step, len(names) + 1, step))}
