"""What an interface can ask of the engine. The answers are in `events`.

Metering, listening and recording share one input and may overlap. The microphone is open only
while one of them needs it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import Audio
from spkid_gui.engine.settings import Settings
from spkid_gui.progress import Progress
from spkid_gui.workspace.workspace import Workspace

Work: TypeAlias = Callable[[Workspace, Progress], Any]


@dataclass(frozen=True)
class Configure:
    """Replace the settings. Answered by `Configured`."""

    settings: Settings


@dataclass(frozen=True)
class FindDevices:
    """Look for devices again. Answered by `DevicesFound`."""


@dataclass(frozen=True)
class StartMetering:
    """Open the microphone just for `Level` events."""


@dataclass(frozen=True)
class StopMetering:
    pass


@dataclass(frozen=True)
class StartListening:
    """Identify live, from time zero: on the microphone, or on a file played aloud in real time."""

    file: AudioFile | None = None


@dataclass(frozen=True)
class StopListening:
    pass


@dataclass(frozen=True)
class StartRecording:
    """Record from the microphone, with `RecordingProgress` events and then one `Recorded`.

    Ends by itself on `speech_seconds` of usable speech (a take) or after `seconds` (a room check).
    """

    speech_seconds: float | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class StopRecording:
    """End the recording early. With `keep`, `Recorded` follows."""

    keep: bool = True


@dataclass(frozen=True)
class Play:
    """Play aloud, in place of whatever is playing. The microphone is not recorded meanwhile."""

    audio: Audio
    request: int = 0


@dataclass(frozen=True)
class StopPlaying:
    pass


@dataclass(frozen=True)
class FetchHeard:
    """Ask for what was listened to between two live times. Answered by `HeardAudio`.

    By default, the last half minute. With `as_take`, added noise and playback are left out.
    """

    request: int
    start: float | None = None
    end: float | None = None
    as_take: bool = False


@dataclass(frozen=True)
class RunJob:
    """Run `work` off the core thread: `JobProgress`, then `JobDone`, `JobFailed` or `JobCancelled`.

    Every change to the library is made this way, and `LibraryChanged` follows by itself.
    """

    request: int
    work: Work


@dataclass(frozen=True)
class CancelJob:
    request: int


@dataclass(frozen=True)
class StartDemo:
    """Change to a throw-away library of the demo voices, and listen to their conversation."""


@dataclass(frozen=True)
class LeaveDemo:
    """Go back to the user's library."""


Command: TypeAlias = (
    Configure
    | FindDevices
    | StartMetering
    | StopMetering
    | StartListening
    | StopListening
    | StartRecording
    | StopRecording
    | Play
    | StopPlaying
    | FetchHeard
    | RunJob
    | CancelJob
    | StartDemo
    | LeaveDemo
)
