"""What the engine tells an interface. Live times are in seconds since listening began."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from spkid_gui.audio.devices import Device
from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import Array, Audio
from spkid_gui.engine.settings import Settings
from spkid_gui.recognition.quality import Quality
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.recognition.tracking import Update
from spkid_gui.workspace.workspace import Contents

SPECTRUM_ROWS = 64


class Configured(NamedTuple):
    """The settings in force. They differ from those asked for if a model could not be loaded."""

    settings: Settings


class DevicesFound(NamedTuple):
    inputs: tuple[Device, ...] = ()
    outputs: tuple[Device, ...] = ()
    problem: str | None = None
    """Why there are none, and what to do."""


class Status(NamedTuple):
    """What the core thread is doing. Sent at the start, and whenever it changes."""

    source: str | None = None
    """The name of the open microphone or file."""
    microphone_open: bool = False
    listening: bool = False
    recording: bool = False
    playing: bool = False
    taping: str | None = None
    """The key of the conversation to which what is listened to is being written."""


class Taped(NamedTuple):
    """The taping has ended, for whatever reason, and this conversation holds its sound."""

    key: str


class Level(NamedTuple):
    """The input's level since the last such event, in dBFS."""

    peak_db: float
    rms_db: float
    clipped: bool


class Notice(NamedTuple):
    """Something the user should know. Listening, recording and learning go on."""

    message: str
    severity: Literal["warning", "error"] = "warning"


class Failed(NamedTuple):
    """Listening, recording, playing or learning stopped. The message names the cause and what to do."""

    message: str


class ListeningReset(NamedTuple):
    """Live time is zero again, and what was heard is no longer held."""

    source: str | None
    """What is listened to from now on. None when the library has changed."""
    file: AudioFile | None = None


class PlotData(NamedTuple):
    """New frames, one row each."""

    start: float
    hop_seconds: float
    wave_low: Array
    wave_high: Array
    snr_db: Array
    weight: Array
    speech: Array
    band_snr_db: Array
    """(T, bands) without the full band. Some recipes have no others."""
    spectrum_db: Array
    """(T, SPECTRUM_ROWS) from 0 Hz to half the sample rate."""


class Decided(NamedTuple):
    """Who is speaking now, and the turns that this changes."""

    update: Update
    unweighted: Update | None = None
    """From the same frames without weighting, while the settings ask to `compare`."""


class RecordingProgress(NamedTuple):
    fraction: float
    seconds: float
    speech_seconds: float
    recent: Quality
    """Of the last few seconds. Its `problem`, if any, is why the progress stalls."""


class Recorded(NamedTuple):
    """The end of a recording, also when the device failed. Nothing has been stored yet."""

    audio: Audio
    quality: Quality
    complete: bool
    """Whether it reached its goal."""


class Played(NamedTuple):
    request: int
    seconds: float | None
    """How far it has got. None follows every `play`, however it ends."""


class LibraryChanged(NamedTuple):
    """Sent at the start and after any change, whoever made it. `ModelsReady` follows."""

    contents: Contents


class ModelsProgress(NamedTuple):
    """Models are being built from the takes. Until they are ready, the earlier ones decide."""

    fraction: float
    activity: str


class ModelsReady(NamedTuple):
    recognizer: Recognizer
    """Of every speaker and guest, whichever group is chosen."""


class RecipesChanged:
    """The pretrained network was added or removed, which changes the recipes and the default."""


class LibrarySwitched:
    """The demo began or ended. Whatever refers to speakers or takes must be dropped: ids repeat."""


Emit: TypeAlias = Callable[[object], None]
"""Takes any of the events above."""
