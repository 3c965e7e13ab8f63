"""Print devices, versions and paths for a bug report. No speaker is named, and no microphone is opened."""

import platform
import sqlite3
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import av

from spkid_gui import __version__
from spkid_gui.audio.devices import list_devices, portaudio_version
from spkid_gui.errors import SpkidError, log_path
from spkid_gui.formats import counted
from spkid_gui.paths import resource_path
from spkid_gui.recipes.registry import RECIPES, load_recipe
from spkid_gui.storage.database import FILE_NAME, default_folder
from spkid_gui.storage.library import Library

_PACKAGES = (
    "numpy",
    "scipy",
    "av",
    "soxr",
    "sounddevice",
    "PySide6-Essentials",
    "pyqtgraph",
    "matplotlib",
    "onnxruntime",
    "huggingface-hub",
)


def configure(parser: ArgumentParser) -> None:
    """It has no options of its own."""


def run(arguments: Namespace) -> int:
    folder = arguments.library or default_folder()
    sections: dict[str, Iterator[str]] = {
        "Versions": _versions(),
        "Devices": _devices(),
        "Paths": _paths(folder),
        "Library": _library(folder),
        "Background models": _backgrounds(),
    }
    for title, lines in sections.items():
        print(title)
        try:
            for line in lines:
                print(f"  {line}")
        except SpkidError as error:
            print(f"  {error}")
    return 0


def _versions() -> Iterator[str]:
    yield f"spkid {__version__}"
    yield f"Python {platform.python_version()} on {platform.platform()}"
    for package in _PACKAGES:
        versions = (found.version for found in metadata.distributions(name=package))
        yield f"{package} {next(versions, 'not found')}"
    yield f"FFmpeg {av.ffmpeg_version_info}"
    yield f"SQLite {sqlite3.sqlite_version}"


def _devices() -> Iterator[str]:
    yield portaudio_version()
    for kind in "input", "output":
        if not (found := list_devices(kind)):
            yield f"{kind}: none found"
        for device in found:
            details = f"{counted(device.channels, 'channel')}, {device.rate} Hz"
            yield f"{kind}: {device.label}, {details}{', default' if device.is_default else ''}"


def _paths(folder: Path) -> Iterator[str]:
    yield f"program: {sys.executable}"
    yield f"resources: {resource_path()}"
    yield f"library: {folder.absolute()}"
    yield f"log: {log_path()}{'' if log_path().exists() else ' (no errors so far)'}"


def _library(folder: Path) -> Iterator[str]:
    if not (folder / FILE_NAME).exists():
        yield "not made yet"
        return
    speakers = Library(folder).speakers()
    takes, size = sum(speaker.take_count for speaker in speakers), (folder / FILE_NAME).stat().st_size
    yield f"{counted(len(speakers), 'speaker')}, {counted(takes, 'take')}, {size / 1e6:.1f} MB"


def _backgrounds() -> Iterator[str]:
    for name in RECIPES:
        try:
            yield load_recipe(name).key
        except SpkidError as error:
            yield f"{name}: {error}"
