"""Several runs of one experiment, as one report."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from spkid_gui.charts.chart import Axis, Chart, Line, Mark
from spkid_gui.errors import SpkidError
from spkid_gui.lab.graphs import SYMBOLS
from spkid_gui.lab.report import Findings, Headline, Report, Table

MOST_OVERLAID = len(SYMBOLS)


def overlay(reports: Sequence[Report]) -> Report:
    """Graphs on the same axes are drawn together, and other charts side by side. Tables gain a column."""
    if not 1 <= len(reports) <= MOST_OVERLAID or len({report.title for report in reports}) > 1:
        raise SpkidError(f"Overlay up to {MOST_OVERLAID} runs of the same experiment.")
    if len(reports) == 1:
        return reports[0]
    runs = dict(zip(run_names(reports), reports, strict=True))
    charts: dict[tuple[str, str], dict[str, Chart]] = defaultdict(dict)
    tables: dict[str, list[Table]] = defaultdict(list)
    for run, report in runs.items():
        for chart in report.findings.charts:
            charts[chart.title, chart.x.label][run] = chart
        for table in report.findings.tables:
            tables[table.title].append(
                Table(table.title, ("run", *table.columns), [(run, *row) for row in table.rows])
            )
    results, *others = map(_widened, tables.values())
    headlines = {run: report.findings.headlines for run, report in runs.items()}
    rows = [(run, label, value) for run, own in headlines.items() for value, label in own]
    findings = Findings(
        [Headline(own[0].value, f"{run}: {own[0].label}") for run, own in headlines.items()],
        [chart for alike in charts.values() for chart in _joined(alike, list(runs))],
        [results, Table("Each run's headline figures", ("run", "measure", "value"), rows), *others],
        " ".join(dict.fromkeys(line for each in reports for line in _sentences(each.findings.method))),
    )
    settings = {"recipe": ", ".join(dict.fromkeys(report.recipe for report in reports))}
    conditions = " ".join(dict.fromkeys(line for each in reports for line in _sentences(each.conditions)))
    warnings = list(dict.fromkeys(warning for report in reports for warning in report.warnings))
    return replace(reports[0], settings=settings, conditions=conditions, findings=findings, warnings=warnings)


def run_names(reports: Sequence[Report]) -> list[str]:
    """Each is named by the settings in which they differ, and numbered if that is not enough."""
    keys = dict.fromkeys(key for report in reports for key in report.settings)
    differing = [key for key in keys if len({report.settings.get(key) for report in reports}) > 1]
    names = [", ".join(filter(None, map(each.settings.get, differing))) or each.recipe for each in reports]
    return [name if names.count(name) == 1 else f"{name} ({n})" for n, name in enumerate(names, 1)]


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) (?=[A-Z0-9])", text)


def _widened(tables: Sequence[Table]) -> Table:
    """One table with the columns of all, as sweeps over gains and over SNRs need."""
    columns = list(dict.fromkeys(column for table in tables for column in table.columns))
    records = [dict(zip(table.columns, row, strict=True)) for table in tables for row in table.rows]
    return Table(tables[0].title, columns, [[each.get(column, "") for column in columns] for each in records])


def _joined(charts: dict[str, Chart], runs: list[str]) -> list[Chart]:
    first, *others = charts.values()
    only_lines = all(isinstance(mark, Line) for chart in charts.values() for mark in chart.marks)
    if not only_lines or any(first.x.span and chart.x != first.x for chart in others):
        return [replace(chart, title=f"{run}: {chart.title}") for run, chart in charts.items()]
    marks: list[Mark] = []
    references: dict[str, Mark] = {}
    for run, chart in charts.items():
        series = [mark for mark in chart.marks if isinstance(mark, Line) and isinstance(mark.ink, int)]
        references |= {mark.label: mark for mark in chart.marks if mark not in series}
        for place, line in enumerate(series):
            line = replace(line, label=run if len(series) == 1 else f"{run}: {line.label}")
            if len(series) <= 2:  # the colour is the run's, and a baseline is dashed
                marks.append(replace(line, ink=runs.index(run), dashed=place < len(series) - 1))
            else:
                marks.append(replace(line, symbol=SYMBOLS[runs.index(run)], dashed=runs.index(run) % 2 == 1))
    ticks = {place: text for chart in charts.values() for place, text in (chart.x.ticks or {}).items()}
    x: Axis = replace(first.x, ticks=ticks or None)
    return [replace(first, x=x, marks=[*marks, *references.values()])]
