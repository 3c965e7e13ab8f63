from spkid_gui.api.arrays import FrameArrays
from spkid_gui.api.lab import run_lab
from spkid_gui.api.speakers import Identification, Speakers
from spkid_gui.api.stream import Stream
from spkid_gui.errors import SpkidError
from spkid_gui.lab.overlay import overlay
from spkid_gui.lab.report import Report

__all__ = [
    "FrameArrays",
    "Identification",
    "Report",
    "Speakers",
    "SpkidError",
    "Stream",
    "overlay",
    "run_lab",
]

__version__: str
