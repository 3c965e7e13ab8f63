"""Speakers' pictures, read from the library when they are first drawn."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject, QRect, Qt, Signal
from PySide6.QtGui import QImage, QImageReader, QImageWriter, QPainter, QPixmap

from spkid_gui.engine import events
from spkid_gui.errors import SpkidError
from spkid_gui.progress import Progress
from spkid_gui.ui.bridge import Bridge
from spkid_gui.workspace.workspace import Workspace

_SIDE = 512
_FORMATS = (b"png", b"jpeg")


class Pictures(QObject):
    changed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self._bridge = bridge
        self._pixmaps: dict[str, QPixmap] = {}
        self._unread: set[str] = set()
        self._wanted: list[str] = []
        bridge.ticked.connect(self._fetch)
        bridge.on(events.LibraryChanged, self, self._on_library)

    def of(self, name: str | None) -> QPixmap | None:
        """The picture as far as it is known. `changed` follows if reading it changes that."""
        if name in self._unread:
            self._unread.remove(name)
            self._wanted.append(name)
        return self._pixmaps.get(name or "")

    def _on_library(self, event: events.LibraryChanged) -> None:
        self._unread = {speaker.name for speaker in event.contents.speakers}
        self._pixmaps = {name: pixmap for name, pixmap in self._pixmaps.items() if name in self._unread}

    def _fetch(self) -> None:
        if self._wanted:
            self._bridge.run(partial(_read, self._wanted), self._store)
            self._wanted = []

    def _store(self, images: dict[str, QImage | None]) -> None:
        dropped = [self._pixmaps.pop(name) for name in images if name in self._pixmaps]
        found = {name: QPixmap.fromImage(image) for name, image in images.items() if image}
        self._pixmaps |= found
        if dropped or found:
            self.changed.emit()


def square_picture(path: Path) -> bytes:
    """The middle of a picture file as a small PNG, without the camera's notes of time and place."""
    image = _square(QImageReader(str(path)))
    if image is None:
        raise SpkidError(f"{path.name} is not a picture that can be read. Choose a PNG or JPEG file.")
    encoded = QBuffer()
    QImageWriter(encoded, b"png").write(image)
    return bytes(encoded.data().data())


def _read(names: list[str], workspace: Workspace, progress: Progress) -> dict[str, QImage | None]:
    images: dict[str, QImage | None] = dict.fromkeys(names)
    for name in names:
        with suppress(SpkidError):  # removed meanwhile
            if encoded := workspace.library.picture(name):
                buffer = QBuffer()
                buffer.setData(encoded)
                images[name] = _square(QImageReader(buffer))
    return images


def _square(reader: QImageReader) -> QImage | None:
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    if reader.format().data() not in _FORMATS or (image := reader.read()).isNull():
        return None
    middle = QRect(0, 0, side := min(image.width(), image.height()), side)
    middle.moveCenter(image.rect().center())
    smooth = Qt.TransformationMode.SmoothTransformation
    square = QImage(_SIDE, _SIDE, QImage.Format.Format_ARGB32)  # a new image, so it has no text fields
    square.fill(Qt.GlobalColor.transparent)
    with QPainter(square) as painter:
        painter.drawImage(0, 0, image.copy(middle).scaled(_SIDE, _SIDE, mode=smooth))
    return square
