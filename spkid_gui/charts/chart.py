"""A chart is two axes and some marks. Sizes are in screen pixels, and colours are inks of the palette."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spkid_gui.charts.palette import LIGHT, Ink, Scheme, rgba
from spkid_gui.dsp.units import Array
from spkid_gui.storage.text import clean_label

Span: TypeAlias = tuple[float, float]
Pixels: TypeAlias = NDArray[np.uint8]  # (rows, columns, 4) RGBA
Symbol: TypeAlias = Literal["●", "■", "◆", "▲", "▼", "✕"]

MOST_NAMED_TICKS = 12
"""With more, an axis has no room for every name, nor a heat map for a number in each cell."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    ink: Ink = "accent"
    opacity: float = 1.0
    label: str = ""  # in the legend

    def same_as(self, other: "Mark") -> bool:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self) is type(other) and all(a is b or _equal(a, b) for a, b in pairs)


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """NaN leaves a gap. Lines wider than 1 are many times slower to draw: keep them for short curves."""

    x: ArrayLike
    y: ArrayLike
    width: float = 2
    dashed: bool = False
    symbol: Symbol | None = None
    interval: ArrayLike | None = None  # (2, N) the ends of each point's error bar


@dataclass(frozen=True, eq=False)
class Points(Mark):
    xy: Array  # (N, 2)
    size: float
    symbol: Symbol = "●"


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    places: ArrayLike
    lengths: ArrayLike
    width: float = 0.75  # in the units of `places`
    horizontal: bool = False


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two evenly sampled curves. For a waveform, give its samples twice."""

    start: float
    step: float
    low: Array
    high: Array

    def columns(self, span: Span, count: int) -> tuple[Array, Array, Array]:
        """The middle, lowest and highest of `count` columns across `span`: all that can be seen of it."""
        edges = np.linspace(*span, count + 1)
        indices = np.floor((edges - self.start) / self.step).astype(np.intp)
        filled = np.flatnonzero((indices[:-1] >= 0) & (indices[:-1] < len(self.low)))
        firsts, end = indices[filled], indices[filled + 1].max(initial=0) + 1
        low, high = np.minimum.reduceat(self.low[:end], firsts), np.maximum.reduceat(self.high[:end], firsts)
        return (edges[filled] + edges[filled + 1]) / 2, low, high


@dataclass(frozen=True, eq=False)
class Image(Mark):
    """Shades from 0 to 1 on the heat scale. Those of a veil say how much it hides of what is under it."""

    shades: Array  # (columns, rows)
    x: Span
    y: Span
    veil: bool = False
    floor: float = 0.0  # the shade that is drawn as 0: raise it for more contrast

    def in_view(self, span: Span, most: int) -> "Image":
        """The columns within `span`, thinned to no more than `most`."""
        count, step = len(self.shades), (self.x[1] - self.x[0]) / len(self.shades)
        first, last = (
            np.clip(np.subtract(span, self.x[0]) / step + np.array([-1, 2]), 0, count).astype(int).tolist()
        )
        shades = self.shades[first : last : 1 + (last - first) // most]
        return replace(self, shades=shades, x=(self.x[0] + first * step, self.x[0] + last * step))

    def pixels(self, scheme: Scheme) -> Pixels:
        colours = scheme.heat_scale
        if self.veil:
            colours = np.column_stack([np.tile(rgba(scheme.colour("surface"))[:3], (256, 1)), range(256)])
        indices = np.clip((self.shades.T - self.floor) * (255 / (1 - self.floor)), 0, 255)
        return colours.astype(np.uint8).take(indices.astype(np.uint8), axis=0)


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A dashed line across the chart."""

    position: float
    text: str = ""
    vertical: bool = False


@dataclass(frozen=True, eq=False)
class Limits(Mark):
    """Two lines with a shade between. In the window they can be dragged, in whole units within `bounds`."""

    lower: float
    upper: float
    bounds: Span
    vertical: bool = False
    texts: tuple[str, str] = "", ""  # beside each line, with {} for its value


@dataclass(frozen=True, eq=False)
class Texts(Mark):
    x: float
    y: Sequence[float]
    texts: Sequence[str]
    align: Literal["left", "right"] = "left"


@dataclass(frozen=True, eq=False)
class Names(Mark):
    """Of points, which can be chosen. The first is always written, and the others where there is room."""

    xy: Array  # (N, 2)
    names: Sequence[str]


@dataclass(frozen=True, eq=False)
class Cells(Mark):
    """A heat map. The cell in row r and column c is centred on x = c + 1, y = r + 1."""

    values: Array  # (rows, columns), NaN where a cell is blank
    rows: Sequence[str]
    columns: Sequence[str]
    tip: str  # shown at the pointer, with {row}, {column} and {value}
    decimals: int = 0
    scale: Span | None = None  # the palest and the darkest value, by default the lowest and the highest
    choices: Mapping[tuple[int, int], Any] = field(default_factory=dict)  # what a click on a cell chooses

    @property
    def extremes(self) -> Span:
        return self.scale or (float(np.nanmin(self.values)), float(np.nanmax(self.values)))

    def pixels(self, scheme: Scheme) -> Pixels:
        low, high = self.extremes
        shades = np.nan_to_num((self.values - low) / (high - low or 1))
        pixels = scheme.cell_scale[(shades * (len(scheme.cell_scale) - 1)).astype(np.intp)]
        pixels[np.isnan(self.values)] = rgba(scheme.colour("raised"))
        return pixels

    def text(self, row: int, column: int) -> str:
        return number(self.values[row, column], f".{self.decimals}f")

    def at(self, x: float, y: float) -> tuple[str, Any]:
        """The tip and the choice of the cell there. A row's name counts as its first cell."""
        row, column = cell = round(y) - 1, max(round(x) - 1, 0)
        if not (0 <= row < len(self.rows) and column < len(self.columns)):
            return "", None
        tip = self.tip.format(row=self.rows[row], column=self.columns[column], value=self.text(*cell))
        return tip if np.isfinite(self.values[cell]) else "", self.choices.get(cell)

    def written(self) -> list[tuple[int, int]]:
        """The cells that show their number."""
        few = len(self.columns) <= MOST_NAMED_TICKS
        return [(row, column) for row, column in np.argwhere(np.isfinite(self.values) & few).tolist()]


@dataclass(frozen=True)
class Axis:
    label: str = ""
    span: Span | None = None  # by default it fits the marks; from high to low, the axis is reversed
    ticks: Mapping[float, str] | None = None  # by default, round numbers
    shown: bool = True

    def around(self, values: Array) -> "Axis":
        low, high = (float(np.nanmin(values)), float(np.nanmax(values))) if len(values) else (0, 1)
        margin = 0.06 * (high - low) or 0.5
        return replace(self, span=self.span or (low - margin, high + margin))


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]  # from back to front
    summary: str = ""  # what it comes to, in a line
    explanation: str = ""  # how to read it
    height: float = 1.0  # against the charts above and below it
    equal_scales: bool = False

    @property
    def legend(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.label]

    def fitted_axes(self) -> tuple[Axis, Axis]:
        """Those that have no span get one that holds the lines and the upright bars."""
        if self.x.span and self.y.span:
            return self.x, self.y
        parts = []
        for line in (mark for mark in self.marks if isinstance(mark, Line)):
            parts += [[line.x, y] for y in np.atleast_2d(line.y if line.interval is None else line.interval)]
        for bars in (mark for mark in self.marks if isinstance(mark, Bars)):
            parts += [[bars.places, bars.lengths], [bars.places, np.zeros_like(bars.lengths)]]
        xs, ys = np.hstack([np.empty((2, 0)), *map(np.array, parts)])
        return self.x.around(xs), self.y.around(ys)


@dataclass(frozen=True, eq=False)
class ChartGrid:
    """Charts laid out as one figure. A stack is a single column that shares its x axis."""

    rows: Sequence[Sequence[Chart]]
    inches: tuple[float, float] = 5.6, 4.2
    title: str = ""
    caption: str = ""
    stack: bool = False
    scheme: Scheme = LIGHT

    @property
    def charts(self) -> list[Chart]:
        return [chart for row in self.rows for chart in row]

    def only(self, charts: Container[Chart]) -> "ChartGrid":
        """With those charts alone, at about their present height."""
        rows = [kept for row in self.rows if (kept := [chart for chart in row if chart in charts])]
        share = sum(row[0].height for row in rows) / sum(row[0].height for row in self.rows)
        return replace(self, rows=rows, inches=(self.inches[0], 1 + share * (self.inches[1] - 1)))


def _equal(first: Any, second: Any) -> bool:
    arrays = isinstance(first, np.ndarray) or isinstance(second, np.ndarray)
    return np.array_equal(first, second) if arrays else first == second


def heat_map(title: str, x_label: str, y_label: str, cells: Cells) -> Chart:
    x, y = name_axis(x_label, cells.columns), name_axis(y_label, cells.rows)
    return Chart(title, x, replace(y, span=(len(cells.rows) + 0.5, 0.5)), [cells])


def name_axis(label: str, names: Sequence[str]) -> Axis:
    """The names stand at 1, 2 and so on. If they are many, it shows numbers."""
    count, step = len(names), 5 * (1 + len(names) // 50)
    ticks: dict[float, str] = {place: str(place) for place in (1, *range(step, count + 1, step))}
    if count <= MOST_NAMED_TICKS:
        ticks = {place: shortened(name, max(6, 60 // count)) for place, name in enumerate(names, 1)}
    return Axis(label, (0.5, count + 0.5), ticks)


def shortened(text: str, most: int = 22) -> str:
    shown = clean_label(text)
    return shown if len(shown) <= most else shown[: most - 1] + "…"


def number(value: float, spec: str) -> str:
    """`value` in the format `spec`, with a real minus sign, and none on zero."""
    return format(value, spec.replace(".", "z.")).replace("-", "\N{MINUS SIGN}")
