"""What an experiment found, as plain data, and writing it as one HTML file and a CSV table."""

import base64
import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeAlias, get_args

from numpy.typing import ArrayLike

from spkid_gui import __version__
from spkid_gui.charts.chart import Axis, Chart, ChartGrid, Line, Mark, Symbol
from spkid_gui.charts.export import make_folder, picture, write_file
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.storage.text import csv_cell

Cell: TypeAlias = str | int | float


class Headline(NamedTuple):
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
    tables: Sequence[Table]
    """The first is what `results.csv` holds."""
    method: str
    """How to read the results, and how they were reached."""
    offer: Weighting | None = None
    """The best weighting found, to try elsewhere."""


@dataclass(frozen=True)
class Report:
    """Holds no audio, so that it can be kept."""

    title: str
    question: str
    recipe: str
    conditions: str
    findings: Findings
    warnings: tuple[str, ...]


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


def free_folder(parent: Path, report: Report) -> Path:
    """A folder in `parent` that is named after the experiment and holds no earlier report."""
    names = (f"{report.title} {number}" for number in count(1))
    return next(parent / name for name in names if not (parent / name).exists())


def write_report(report: Report, folder: Path) -> Path:
    """Write `report.html`, whose path is returned, and `results.csv`."""
    contents = {"report.html": _html(report), "results.csv": _csv(report.findings.tables[0])}
    make_folder(folder)
    for name, text in contents.items():
        write_file(folder / name, text.encode())
    return folder / "report.html"


def _html(report: Report) -> str:
    from jinja2 import StrictUndefined, Template  # slow to import

    source = files(__package__).joinpath("report.html.j2").read_text(encoding="utf-8")
    template = Template(
        source, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    pictures = [
        (chart.title, base64.b64encode(picture(ChartGrid([[chart]]), "svg")).decode())
        for chart in report.findings.charts
    ]
    return template.render(report=report, pictures=pictures, version=__version__)


def _csv(table: Table) -> str:
    text = io.StringIO()
    rows = [[csv_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in table.rows]
    csv.writer(text).writerows([table.columns, *rows])
    return text.getvalue()
