"""Writing figures and the table of frames. The window and the command line both export through this.

matplotlib is imported only when a figure is drawn, because that takes half a second.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from spkid_gui.errors import SpkidError
from spkid_gui.inspection.model_views import ModelPlot, ModelViews
from spkid_gui.inspection.study import Inspection
from spkid_gui.inspection.table import frames_csv
from spkid_gui.storage.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PICTURE_FORMATS = "png", "svg"


def save_frames_table(inspection: Inspection, path: Path) -> None:
    _write(path, frames_csv(inspection).encode())


def save_frames_figure(inspection: Inspection, path: Path, span: tuple[float, float] | None = None) -> None:
    from spkid_gui.inspection.figures import frames

    _save(path, frames.SIZE, lambda figure: frames.draw(figure, inspection, span))


def save_decision_figure(inspection: Inspection, path: Path) -> None:
    from spkid_gui.inspection.figures import decision

    _save(path, decision.SIZE, lambda figure: decision.draw(figure, inspection))


def save_model_figure(views: ModelViews, plot: ModelPlot, path: Path) -> None:
    from spkid_gui.inspection.figures import models

    _save(path, models.SIZE, lambda figure: models.draw(figure.add_subplot(), views, plot))


def _save(path: Path, size: tuple[float, float], draw: Callable[["Figure"], None]) -> None:
    """The format is that of the path's suffix."""
    from spkid_gui.lab.figures import rendered, styled_figure

    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in PICTURE_FORMATS:
        raise SpkidError(f"{path.name} is not the name of a picture. End it in .png or .svg.")
    with styled_figure(*size) as figure:
        draw(figure)
        _write(path, rendered(figure, file_format))


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
