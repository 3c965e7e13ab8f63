"""Drawing charts with matplotlib. Importing it takes half a second: see `export`."""

import io
import threading
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure

from spkid_gui.charts import chart as marks
from spkid_gui.charts.chart import Chart, ChartGrid, shortened
from spkid_gui.charts.palette import Scheme, text_on

_MARKERS = {"●": "o", "■": "s", "◆": "D", "▲": "^", "▼": "v", "✕": "X", None: ""}
_POINTS_A_PIXEL = 0.75
_BAND_COLUMNS = 2000
_MOST_NAMES = 6
_PANEL_INCHES, _STACKED_INCHES = (4.2, 1.1), (8.0, 1.1)  # the least in which a panel's type has its full size
_UNWANTED_METADATA = {"svg": ("Date", "Creator", "Format", "Type"), "pdf": ("CreationDate",)}
_style_lock = threading.Lock()  # matplotlib's settings are global


def draw(grid: ChartGrid, file_format: str, dpi: int) -> bytes:
    buffer = io.BytesIO()
    metadata = dict.fromkeys(_UNWANTED_METADATA.get(file_format, ()))
    with (
        _style_lock,
        matplotlib.rc_context(_style(grid.scheme, _type_scale(grid))),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        _figure(grid).savefig(buffer, format=file_format, metadata=metadata, dpi=dpi)
    return buffer.getvalue()


def _type_scale(grid: ChartGrid) -> float:
    """Under 1 for a figure that is too small for its panels' labels."""
    width, height = _STACKED_INCHES if grid.stack else _PANEL_INCHES
    needed = (
        width * max(map(len, grid.rows)),
        height * len(grid.rows) + 0.4 * bool(grid.title) + 0.4 * bool(grid.caption),
    )
    return float(np.clip(min(np.divide(grid.inches, needed)), 0.3, 1))


def _style(scheme: Scheme, scale: float) -> Any:
    text, muted, surface = scheme.tones["text"], scheme.tones["muted"], scheme.tones["surface"]
    return {
        "axes.facecolor": surface,
        "figure.facecolor": surface,
        "pdf.fonttype": 42,  # so that text can be edited
        "axes.axisbelow": True,
        "axes.edgecolor": muted,
        "axes.grid": True,
        "axes.labelcolor": text,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10.5 * scale,
        "axes.titleweight": "bold",
        "font.size": 9.5 * scale,
        "grid.color": scheme.colour("grid"),
        "legend.edgecolor": "none",
        "lines.markersize": 5 * scale,
        "svg.fonttype": "none",  # text stays text, so names in any script show
        "svg.hashsalt": "spkid",  # the same chart gives the same bytes
        "text.color": text,
        "text.parse_math": False,  # a dollar sign in a name is a dollar sign
        "xtick.color": muted,
        "ytick.color": muted,
    }


def _figure(grid: ChartGrid) -> Figure:
    figure, scheme = Figure(figsize=grid.inches, layout="constrained"), grid.scheme
    columns = max(map(len, grid.rows))
    places = figure.add_gridspec(len(grid.rows), columns, height_ratios=[row[0].height for row in grid.rows])
    for line, row in enumerate(grid.rows):
        for column, chart in enumerate(row):
            axes = figure.add_subplot(places[line, column : column + 1 if chart is not row[-1] else None])
            _draw_chart(axes, chart, scheme, grid.stack)
            if grid.stack:
                axes.label_outer()
    figure.align_ylabels(figure.axes if grid.stack else [])
    if grid.title:
        figure.suptitle(shortened(grid.title, 80), x=0.01, ha="left", fontweight="bold")
    if grid.caption:
        figure.supxlabel(
            shortened(grid.caption, 150), x=0.01, ha="left", fontsize="medium", color=scheme.colour("muted")
        )
    return figure


def _draw_chart(axes: Axes, chart: Chart, scheme: Scheme, stacked: bool) -> None:
    axes.set(xlabel=chart.x.label, ylabel=chart.y.label)
    if stacked:
        axes.set_ylabel("\n".join(filter(None, [chart.title, chart.y.label])))
    else:
        axes.set_title(shortened(chart.title, 48), pad=20 if chart.summary else None)
        axes.annotate(
            chart.summary, (0, 1), (0, 6), "axes fraction", "offset points", color=scheme.colour("muted")
        )
    for axis, drawn, spine in (chart.x, axes.xaxis, "bottom"), (chart.y, axes.yaxis, "left"):
        if axis.ticks is not None:
            drawn.set_ticks(list(axis.ticks), list(axis.ticks.values()))
        if axis.span:
            axes.set(**{f"{'x' if drawn is axes.xaxis else 'y'}lim": axis.span})
        drawn.set_visible(axis.shown)
        axes.spines[spine].set_visible(axis.shown)
    artists = {mark: _draw_mark(axes, mark, scheme, depth) for depth, mark in enumerate(chart.marks, 1)}
    if chart.equal_scales:
        axes.set_aspect("equal")
    if legend := chart.legend:
        beside: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1), "borderaxespad": 0.2} if stacked else {}
        labels = [shortened(mark.label, 22 if stacked else 48) for mark in legend]
        axes.legend([artists[mark] for mark in legend], labels, fontsize="small", **beside)


def _draw_mark(axes: Axes, mark: marks.Mark, scheme: Scheme, depth: int) -> Any:
    """Returns the artist that stands for it in a legend."""
    style: Any = {"color": scheme.colour(mark.ink), "alpha": mark.opacity, "zorder": depth}
    match mark:
        case marks.Line(x, y, width, dashed, symbol, interval):
            if interval is not None:
                reach = np.abs(np.subtract(interval, y))
                axes.errorbar(x, y, reach, fmt="none", elinewidth=0.8, capsize=2.5, **style)
            style |= {"lw": width * _POINTS_A_PIXEL, "ls": "--" if dashed else "-"}
            return axes.plot(x, y, marker=_MARKERS[symbol], **style)[0]
        case marks.Points(xy, size, symbol):
            style |= {"marker": _MARKERS[symbol], "lw": 0, "rasterized": len(xy) > 2000}
            return axes.scatter(xy[:, 0], xy[:, 1], (size * _POINTS_A_PIXEL) ** 2, **style)
        case marks.Bars(places, lengths, width, horizontal):
            return (axes.barh if horizontal else axes.bar)(places, lengths, width, **style)
        case marks.Band():
            return axes.fill_between(*mark.columns(axes.get_xlim(), _BAND_COLUMNS), lw=0.4, **style)
        case marks.Image(_, x, y):
            axes.imshow(mark.pixels(scheme), aspect="auto", origin="lower", extent=(*x, *y), zorder=depth)
        case marks.Rule(position, text, vertical):
            line = (axes.axvline if vertical else axes.axhline)(position, lw=0.8, ls="--", **style)
            axes.annotate(
                text,
                (1, 1),
                (-3, -3),
                line,
                "offset points",
                ha="right",
                va="top",
                color=scheme.colour("muted"),
            )
            return line
        case marks.Limits(lower, upper, _, vertical):
            (axes.axvspan if vertical else axes.axhspan)(lower, upper, lw=0, **style | {"alpha": 0.12})
            rule = axes.axvline if vertical else axes.axhline
            rule(lower, lw=0.8, **style)
            return rule(upper, lw=0.8, **style)
        case marks.Texts(x, places, texts, align):
            for place, text in zip(places, texts, strict=True):
                axes.text(x, place, shortened(text), ha=align, va="center", **style)
        case marks.Names(xy, names):
            for point, name in zip(xy, names if len(names) <= _MOST_NAMES else names[:1], strict=False):
                axes.annotate(shortened(name), point, (0, 9), "data", "offset points", ha="center", **style)
        case marks.Cells():
            _draw_cells(axes, mark, scheme)
    return None


def _draw_cells(axes: Axes, cells: marks.Cells, scheme: Scheme) -> None:
    pixels, extent = cells.pixels(scheme), (*axes.get_xlim(), *axes.get_ylim())
    axes.imshow(pixels, aspect="auto", interpolation="none", extent=extent, zorder=1)
    size = "medium" if len(cells.columns) <= 8 else "x-small"
    for row, column in cells.written():
        ink = text_on(pixels[row, column] / 255)
        axes.text(column + 1, row + 1, cells.text(row, column), ha="center", va="center", c=ink, size=size)
    if not cells.written():
        scale = ScalarMappable(Normalize(*cells.extremes), ListedColormap(np.divide(scheme.cell_scale, 255)))
        axes.figure.colorbar(scale, ax=axes)
