"""The options that `inspect` and `lab` share: added noise, and how figures are written."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path
from typing import get_args

from spkid_gui.charts.chart import ChartGrid
from spkid_gui.charts.export import PICTURE_FORMATS, SIZES_INCHES
from spkid_gui.charts.palette import DARK, LIGHT
from spkid_gui.cli.options import number_between
from spkid_gui.workspace.noises import NoiseKind


def add_noise(parser: ArgumentParser, purpose: str) -> None:
    kinds = get_args(NoiseKind)

    def noise(text: str) -> str | Path:
        if text not in kinds and not Path(text).exists():
            raise ArgumentTypeError(f"it takes {', '.join(kinds)}, or a file that exists")
        return text if text in kinds else Path(text)

    parser.add_argument(
        "--noise", type=noise, metavar="KIND", help=f"{', '.join(kinds)} or a file: {purpose}"
    )


def add_figure_options(parser: ArgumentParser, format_help: str) -> None:
    group = parser.add_argument_group("figures")
    group.add_argument(
        "--format", choices=PICTURE_FORMATS, action="append", help=f"{format_help}; repeat it for more"
    )
    group.add_argument(
        "--size", type=number_between(*SIZES_INCHES), nargs=2, metavar=("WIDTH", "HEIGHT"), help="in inches"
    )
    group.add_argument("--dark", action="store_true", help="in the colours of the dark theme")


def styled(figure: ChartGrid, arguments: Namespace) -> ChartGrid:
    return replace(figure, inches=arguments.size or figure.inches, scheme=DARK if arguments.dark else LIGHT)
