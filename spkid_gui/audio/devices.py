"""The sound devices, and PortAudio's streams on them. PortAudio is loaded when first needed."""

import threading
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from spkid_gui.errors import SpkidError

Direction: TypeAlias = Literal["input", "output"]

_DEVICE_UNAVAILABLE = -9985
_CLOSE_SECONDS = 0.3
_UNUSABLE = "output", "Windows WDM-KS"  # it refuses blocking writes, and other host APIs offer its devices

_lock = threading.RLock()  # PortAudio's own bookkeeping is not safe across threads
_open_streams: set[Any] = set()


class DeviceError(SpkidError):
    """A sound device is missing or does not work."""


@dataclass(frozen=True)
class Device:
    name: str
    host_api: str
    is_default: bool
    index: int
    """Valid until the next rescan. Remember the `label` instead."""
    channels: int
    rate: int

    @property
    def label(self) -> str:
        return f"{self.name} ({self.host_api})"


def list_devices(direction: Direction, rescan: bool = False) -> tuple[Device, ...]:
    """The devices that PortAudio saw when it started.

    `rescan` restarts it to see what was plugged in since. That would break open streams, so it is
    left out while there are any.
    """
    with _lock:
        sounddevice = _sounddevice()
        if rescan and not _open_streams:
            sounddevice._terminate()
            sounddevice._initialize()
        host_apis = [api["name"] for api in sounddevice.query_hostapis()]
        return tuple(
            Device(
                name=entry["name"],
                host_api=host_apis[entry["hostapi"]],
                is_default=entry["index"] == sounddevice.default.device[direction],
                index=entry["index"],
                channels=channels,
                rate=round(entry["default_samplerate"]),
            )
            for entry in sounddevice.query_devices()
            if (channels := entry[f"max_{direction}_channels"])
            and (direction, host_apis[entry["hostapi"]]) != _UNUSABLE
        )


def portaudio_version() -> str:
    return _sounddevice().get_portaudio_version()[1]


def open_stream(direction: Direction, wanted: str | None, **options: Any) -> tuple[Device, Any]:
    """A running float stream of up to two channels, at the device's own rate: many refuse any other.

    `wanted` is a label, a part of one, or None for the default. Close the stream with `close_stream`.
    """
    with _lock:
        sounddevice = _sounddevice()
        devices = list_devices(direction, rescan=True)  # the default may have been plugged in since
        if not (matching := [one for one in devices if (wanted or "").lower() in one.label.lower()]):
            raise DeviceError(_missing(direction, wanted, devices))
        device = max(matching, key=lambda one: (wanted in (one.label, one.name), one.is_default))
        stream_type = sounddevice.InputStream if direction == "input" else sounddevice.OutputStream
        stream = None
        try:
            stream = stream_type(
                device=device.index,
                samplerate=device.rate,
                channels=min(2, device.channels),
                dtype="float32",
                **options,
            )
            stream.start()
        except sounddevice.PortAudioError as error:
            if stream is not None:
                stream.close()
            raise DeviceError(_refused(device, error)) from error
        _open_streams.add(stream)
        return device, stream


def close_stream(stream: Any) -> None:
    """Close a stream, once. A hung device can hold that up for a minute, so it gets its own thread."""
    closing = threading.Thread(target=_close, args=(stream,), name="spkid-closing", daemon=True)
    closing.start()
    closing.join(_CLOSE_SECONDS)


def _close(stream: Any) -> None:
    stream.abort()
    with _lock:
        stream.close()
        _open_streams.remove(stream)


def _sounddevice() -> Any:
    try:
        import sounddevice
    except Exception as error:  # OSError without the library, its own error type if that fails to start
        raise DeviceError(
            f"Microphones and playback need PortAudio, which could not be loaded ({error}). Install it "
            "(on Debian or Ubuntu: sudo apt install libportaudio2) and restart spkid. Files still work."
        ) from error
    return sounddevice


def _missing(direction: Direction, wanted: str | None, devices: tuple[Device, ...]) -> str:
    if others := ", ".join(device.name for device in devices):
        return (
            f'The {direction} device "{wanted}" is unplugged, or in use by another program. '
            f"Plug it in, or choose one of these: {others}."
        )
    if direction == "input":
        return "No microphone was found. Plug one in and try again, or use an audio file instead."
    return "No loudspeaker or headphones were found. Plug some in and try again."


def _refused(device: Device, error: Exception) -> str:
    if _DEVICE_UNAVAILABLE in error.args:
        return (
            f'"{device.name}" is busy or unplugged. Close the program that is using it, '
            "or look for devices again and choose another."
        )
    return (
        f'"{device.name}" could not be opened ({error.args[0]}). Check that it is plugged in and not in '
        "use, or look for devices again and choose another."
    )
