"""Adding and removing the pretrained network. The download is spkid's only use of the internet."""

import errno
import hashlib
import logging
import os
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from spkid_gui.errors import SpkidError
from spkid_gui.progress import Cancelled, Progress, part_of, silent
from spkid_gui.recipes import campplus
from spkid_gui.storage.files import replacing


class HubFile(NamedTuple):
    repository: str
    revision: str
    name: str
    size: int
    sha256: str


PUBLISHED = HubFile(
    "csukuangfj/speaker-embedding-models",
    "0743f301363dec56491a490f6d6cbc9d67f9a3bf",
    "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
    28_281_164,
    campplus.SHA256,
)

GAIN = (
    "The recipe Neural makes far fewer mistakes, above all in echoing rooms, and takes more of the processor."
)
TERMS = "It is CAM++, a free network by 3D-Speaker (Apache 2.0 licence): 28 MB from huggingface.co."

_LARGEST_BYTES = 100_000_000
_CHUNK_BYTES = 1 << 16
_RIGHT_FILE = f"The file to use is {PUBLISHED.name}, from huggingface.co/{PUBLISHED.repository}."
_BY_HAND = "Try again, or fetch the file on another computer and add that copy."


def download(progress: Progress = silent) -> None:
    _need_runtime()
    graph = fetch(PUBLISHED, part_of(progress, 0, 0.9))
    _install(graph, "The download", progress)


def add_file(path: Path, progress: Progress = silent) -> None:
    """Keep a copy of `path`, if it is the network."""
    _need_runtime()
    try:
        with path.open("rb") as file:
            graph = file.read(_LARGEST_BYTES + 1)
    except OSError as error:
        raise SpkidError(f"Cannot read {path}: {error.strerror}.") from error
    if len(graph) > _LARGEST_BYTES:
        raise SpkidError(f"{path} is not CAM++: it is over 100 MB. {_RIGHT_FILE}")
    _install(graph, str(path), progress)


def remove() -> bool:
    """Whether there was one."""
    try:
        campplus.model_path().unlink()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise SpkidError(f"Cannot remove {campplus.model_path()}: {error.strerror}.") from error
    return True


def fetch(file: HubFile, progress: Progress) -> bytes:
    """With no token and no telemetry, and past the client's own cache, so that it leaves nothing behind."""
    activity = "Downloading the network"
    progress(0, activity)
    try:
        from huggingface_hub import constants, hf_hub_download
    except ImportError as error:
        raise SpkidError(
            "Downloading needs the Hugging Face client: `pip install huggingface-hub`."
        ) from error
    from tqdm import tqdm

    class Reporter(tqdm):
        monitor_interval = 0  # or tqdm leaves a thread behind

        def __init__(self, **_: Any) -> None:
            super().__init__(disable=True)

        def update(self, received: int) -> None:
            self.n += received
            if self.n > file.size:
                raise SpkidError(f"The server sent more than the published file holds. {_BY_HAND}")
            progress(self.n / file.size, activity)

    # Plain HTTP in small pieces, since a report is the only moment at which it can be cancelled.
    constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE = True, _CHUNK_BYTES
    constants.HF_HUB_DISABLE_TELEMETRY = True
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        with tempfile.TemporaryDirectory(prefix="spkid-download-") as folder:
            path = hf_hub_download(
                file.repository,
                file.name,
                revision=file.revision,
                endpoint=os.environ.get("HF_ENDPOINT"),
                local_dir=folder,
                force_download=True,
                token=False,
                tqdm_class=Reporter,
            )
            content = Path(path).read_bytes()
    except (Cancelled, SpkidError):
        raise
    except Exception as error:  # the client's errors have no common class
        raise SpkidError(f"The network could not be downloaded: {_why(error)}") from error
    if hashlib.sha256(content).hexdigest() != file.sha256:
        raise SpkidError(f"The download is not the published file: its SHA-256 differs. {_BY_HAND}")
    return content


def _why(error: BaseException) -> str:
    for cause in error, error.__cause__:
        if getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return f"the disk that holds {tempfile.gettempdir()} is full. Free some space and try again."
        if (response := getattr(cause, "response", None)) is not None:
            return f"the server answered with error {response.status_code}. {_BY_HAND}"
    return f"there is no connection to the server, or it was cut. {_BY_HAND}"


def _need_runtime() -> None:
    if reason := campplus.why_unavailable():
        raise SpkidError(reason)


def _install(graph: bytes, origin: str, progress: Progress) -> None:
    progress(0.9, "Checking the network")
    try:
        campplus.CamPlusPlus(graph)
    except campplus.WrongNetwork as error:
        raise SpkidError(f"{origin} is not CAM++: {error}. {_RIGHT_FILE}") from error
    progress(1, "Checking the network")
    path = campplus.model_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SpkidError(f"Cannot write in {path.parent}: {error.strerror}. Set $SPKID_MODELS.") from error
    with replacing(path) as file:
        file.write(graph)
