"""CAM++, the pretrained speaker network of 3D-Speaker: where its file lies, what it hears, and running it.

The graph is a closed box with one input, filter banks (N, T, 80), and one output, embeddings (N, 192).
"""

import hashlib
import os
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from spkid_gui.dsp.framing import Framing
from spkid_gui.dsp.spectra import MEL_KNEE_HZ
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.errors import SpkidError

SHA256 = "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2"
"""Of the published file. Other exports of the same network are told by their fingerprint."""

FRAMING = Framing(RATE, length=400, hop=160)
FILTERS, DIMENSIONS = 80, 192

_FFT_LENGTH = 512
_PRE_EMPHASIS = 0.97
_POVEY_WINDOW = np.hanning(FRAMING.length) ** 0.85
_MELS = np.log1p(np.fft.rfftfreq(_FFT_LENGTH, 1 / RATE) / MEL_KNEE_HZ)[:, None]
_CORNERS, _SPACING = np.linspace(np.log1p(20 / MEL_KNEE_HZ), _MELS[-1, 0], FILTERS + 2, retstep=True)
_MEL_BANK = np.maximum(
    1 - np.abs(_MELS - _CORNERS[1:-1]) / _SPACING, 0
)  # Kaldi's triangles are straight in mel
_FEWEST_FRAMES = 20  # the network pools a deviation over time, which one frame does not have
_REMEMBERED = 512  # embeddings, since two weightings of one sound often choose the same frames

_PROBE_FRAMES = 400  # whole segments of the network's pooling, as exporters treat a partial one differently
_FINGERPRINT = np.array([-36, -43, 50, -120, -123, -21, 16, -16, 17, 139, -72, 64, 38, 14, 6, 61]) / 1000
"""How the embedding of `_probe()` begins."""
_TOLERANCE = 0.01


class WrongNetwork(SpkidError):
    """Its message is a clause: why the graph is not CAM++."""


class CamPlusPlus:
    """Safe from any thread, and works on the caller's alone."""

    def __init__(self, graph: bytes) -> None:
        """Raises `WrongNetwork` unless `graph` is this network, whoever exported it."""
        import onnxruntime

        self._recent: dict[bytes, Array] = {}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4  # errors are raised, and need not be printed too
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors have no common class
            raise WrongNetwork("it is not an ONNX model, or is damaged") from error
        if hashlib.sha256(graph).hexdigest() != SHA256:
            self._check_fingerprint()

    def embed(self, samples: Audio) -> Array:
        """A unit vector (192,) for the voice in `samples`."""
        key = hashlib.sha1(samples.tobytes()).digest()
        if (embedding := self._recent.get(key)) is None:
            if len(self._recent) >= _REMEMBERED:
                self._recent.clear()
            padded = np.pad(samples, (0, max(0, FRAMING.length - len(samples))))
            embedding = self._recent[key] = self.embed_banks(filter_banks(padded))
        return embedding

    def embed_banks(self, banks: Array) -> Array:
        """The same from one or more rows of `filter_banks`, which need not be consecutive."""
        banks = np.resize(banks - banks.mean(axis=0), (max(len(banks), _FEWEST_FRAMES), FILTERS))
        (embedding,) = self._session.run(None, {self._session.get_inputs()[0].name: banks[None]})[0]
        return embedding / np.linalg.norm(embedding)

    def _check_fingerprint(self) -> None:
        banks = filter_banks(_probe())
        try:
            with np.errstate(all="ignore"):
                embedding, _ = self.embed_banks(banks), self.embed_banks(banks[:_FEWEST_FRAMES])
        except Exception as error:
            raise WrongNetwork(f"it does not take {FILTERS} filter banks of any length") from error
        if embedding.shape != (DIMENSIONS,):
            raise WrongNetwork(f"it gives {embedding.size} numbers for a voice, and not {DIMENSIONS}")
        if not np.allclose(embedding[: len(_FINGERPRINT)], _FINGERPRINT, rtol=0, atol=_TOLERANCE):
            raise WrongNetwork("its answer to a test signal differs, so it has other weights or is damaged")


def filter_banks(samples: Audio) -> Array:
    """Log mel energies (T, 80) as Kaldi computes them, without dither, of samples in [-1, 1]."""
    frames = FRAMING.cut(samples).astype(np.float64)
    frames -= frames.mean(axis=1, keepdims=True)
    frames -= _PRE_EMPHASIS * np.hstack([frames[:, :1], frames[:, :-1]])
    power = np.abs(np.fft.rfft(frames * _POVEY_WINDOW, _FFT_LENGTH)) ** 2
    return np.log(np.maximum(power @ _MEL_BANK, np.finfo(np.float32).eps)).astype(np.float32)


def model_path() -> Path:
    if folder := os.environ.get("SPKID_MODELS"):
        return Path(os.path.expanduser(folder), "campplus.onnx")  # noqa: PTH111
    import platformdirs

    return platformdirs.user_data_path("spkid", appauthor=False) / "models" / "campplus.onnx"


def file_stamp() -> tuple[int, int] | None:
    """Changes whenever the network's file does. None if there is none."""
    try:
        status = model_path().stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def why_unavailable() -> str | None:
    """Why the network cannot run in this Python, if it cannot."""
    if find_spec("onnxruntime"):
        return None
    return (
        "The neural recipe needs ONNX Runtime, which is not installed: it is not made for every version of "
        "Python on every system. Try `pip install onnxruntime huggingface-hub`, or use Python 3.13."
    )


def why_missing() -> str | None:
    """What to do before `load` can work. Quick: it does not read the file."""
    advice = "The neural recipe's network has not been added. Add it in Settings, or run `spkid model add`."
    return why_unavailable() or (None if file_stamp() else advice)


def load() -> CamPlusPlus:
    """The network that was added. The same object for as long as its file stays the same."""
    if reason := why_missing():
        raise SpkidError(reason)
    path = model_path()
    try:
        return _loaded(path, file_stamp())
    except (OSError, WrongNetwork) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        advice = "Add it again in Settings, or run `spkid model add`."
        raise SpkidError(f"The network {path} cannot be used: {cause}. {advice}") from error


@lru_cache(maxsize=1)
def _loaded(path: Path, _stamp: object) -> CamPlusPlus:
    return CamPlusPlus(path.read_bytes())


def _probe() -> Audio:
    """A buzz whose pitch and brightness wander, by a formula, so that it is the same everywhere."""
    time = np.arange((_PROBE_FRAMES - 1) * FRAMING.hop + FRAMING.length) / RATE
    phase = 2 * np.pi * 140 * time + 40 * np.sin(2 * np.pi * 0.7 * time)
    decay = 0.6 + 0.3 * np.sin(2 * np.pi * 2.3 * time)
    buzz = decay * np.sin(phase) / (1 - 2 * decay * np.cos(phase) + decay**2)  # the sum of d^k sin(k phase)
    return (0.05 * buzz + 0.002 * np.sin(2 * np.pi * 50_000 * time**2)).astype(np.float32)
