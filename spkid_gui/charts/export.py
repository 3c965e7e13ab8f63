"""Writing charts, and the files that go with them. matplotlib is imported only when one is drawn."""

from pathlib import Path

from spkid_gui.charts.chart import ChartGrid
from spkid_gui.errors import SpkidError
from spkid_gui.storage.files import replacing

PICTURE_FORMATS = "pdf", "svg", "png"
SIZES_INCHES = 2, 40
"""Of a picture's width and height."""


def picture(grid: ChartGrid, file_format: str, dpi: int = 160) -> bytes:
    from spkid_gui.charts.drawing import draw

    return draw(grid, file_format, dpi)


def save_picture(grid: ChartGrid, path: Path) -> None:
    """The format is that of the path's suffix."""
    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in PICTURE_FORMATS:
        raise SpkidError(f"{path.name} is not the name of a picture. End it in .pdf, .svg or .png.")
    write_file(path, picture(grid, file_format))


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
