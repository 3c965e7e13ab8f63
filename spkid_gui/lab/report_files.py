"""Writing a report: one HTML file that needs nothing else, and its results as CSV."""

import base64
import csv
import io
from importlib.resources import files
from itertools import count
from pathlib import Path

from spkid_gui import __version__
from spkid_gui.charts.chart import ChartGrid
from spkid_gui.charts.export import picture
from spkid_gui.errors import SpkidError
from spkid_gui.lab.catalogue import Report
from spkid_gui.lab.findings import Table
from spkid_gui.storage.files import replacing
from spkid_gui.storage.text import csv_cell


def prepare_folder(folder: Path) -> None:
    """Make it, so that a bad path is found before the experiment and not after."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SpkidError(
            f"Cannot write the report in {folder}: {error.strerror}. Choose another folder."
        ) from error


def free_folder(parent: Path, report: Report) -> Path:
    """A folder in `parent` that is named after the experiment and holds no earlier report."""
    names = (f"{report.title} {number}" for number in count(1))
    return next(parent / name for name in names if not (parent / name).exists())


def write_report(report: Report, folder: Path) -> Path:
    """Write `report.html`, whose path is returned, and `results.csv`."""
    contents = {"report.html": _html(report), "results.csv": _csv(report.findings.results)}
    prepare_folder(folder)
    for name, text in contents.items():
        with replacing(folder / name) as file:
            file.write(text.encode())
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
