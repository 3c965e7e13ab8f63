"""What an experiment found, as plain data, and writing it as one HTML file and a CSV table."""

import base64
import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeAlias

from spkid_gui import __version__
from spkid_gui.audio.files import AnyPath
from spkid_gui.charts.chart import Chart, ChartGrid
from spkid_gui.charts.export import picture, save_picture, write_file
from spkid_gui.corpus.speakers import Excerpt
from spkid_gui.methods.snr_weighting import Weighting
from spkid_gui.paths import expanded
from spkid_gui.storage.files import make_folder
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


class JudgedClip(NamedTuple):
    source: Excerpt
    speaker: str
    best: str
    """The best candidate."""
    rival: str
    """The best of the others."""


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
    clips: Sequence[JudgedClip] = ()
    """Those of the confusion matrix."""
    enrolment: Mapping[str, Sequence[Excerpt]] = field(default_factory=dict)
    """Where the speakers of those clips were enrolled from."""


@dataclass(frozen=True, eq=False)
class Report:
    """Holds no audio, so that it can be kept."""

    title: str
    question: str
    settings: Mapping[str, str]
    """What it was run on and with, in words, by what each says: "recipe", "set" and so on."""
    conditions: str
    findings: Findings
    warnings: Sequence[str]

    @property
    def recipe(self) -> str:
        return self.settings["recipe"]

    def save(self, folder: AnyPath) -> Path:
        """Write `report.html`, whose path is returned, and `results.csv`."""
        contents = {"report.html": _html(self), "results.csv": _csv(self.findings.tables[0])}
        make_folder(folder := expanded(folder))
        for name, text in contents.items():
            write_file(folder / name, text.encode())
        return folder / "report.html"

    def save_figure(self, path: AnyPath) -> None:
        """The charts, as PDF, SVG or PNG."""
        save_picture(self.figure, expanded(path))

    @property
    def results(self) -> list[dict[str, Cell]]:
        """The rows of `results.csv`."""
        table = self.findings.tables[0]
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]

    @property
    def figure(self) -> ChartGrid:
        charts = self.findings.charts
        rows = [charts[first : first + 2] for first in range(0, len(charts), 2)]
        return ChartGrid(rows, (5.6 * len(rows[0]), 4.2 * len(rows)), self.title, self.conditions)


def free_folder(parent: Path, report: Report) -> Path:
    """A folder in `parent` that is named after the experiment and holds no earlier report."""
    names = (f"{report.title} {number}" for number in count(1))
    return next(parent / name for name in names if not (parent / name).exists())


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
