"""The microphone, through the real PortAudio."""

import signal
import subprocess
import sys
import time
from contextlib import closing
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from spkid_gui.audio import devices
from spkid_gui.audio import microphone as microphone_module
from spkid_gui.audio.devices import DeviceError, list_devices
from spkid_gui.audio.microphone import Microphone
from spkid_gui.audio.playback import Playback
from spkid_gui.dsp.units import RATE
from tests.audio.signals import pitch, tone
from tests.virtual_microphone import sound_server


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def listen(microphone, until, blocks=None):
    """The blocks read up to the first for which `until` holds."""
    blocks = [] if blocks is None else blocks

    def heard_enough():
        blocks.append(microphone.read())
        return until(blocks[-1])

    wait_until(heard_enough)
    return blocks


def joined(blocks):
    return np.concatenate([block.audio for block in blocks])


def is_loud(block):
    return np.abs(block.audio).max(initial=0) > 0.1


def test_what_is_played_is_heard_whole_at_its_pitch_and_level(virtual_microphone):
    with closing(Microphone()) as microphone:
        playback = Playback(tone(440, seconds=1))
        heard = joined(listen(microphone, lambda block: block.warning and not playback.playing))
    assert playback.error is None
    assert playback.position == pytest.approx(1, abs=0.01)
    assert pitch(heard) == pytest.approx(440, abs=2)
    assert np.sum(heard**2) == pytest.approx(np.sum(tone(440, seconds=1) ** 2), rel=0.05)


def test_a_default_device_that_is_plugged_in_after_the_start_is_used(monkeypatch):
    """With a stand-in for PortAudio, which lists the devices that it saw when it was last started."""
    plugged, seen = ["Built-in"], []
    portaudio = SimpleNamespace(
        _terminate=seen.clear,
        _initialize=lambda: seen.extend(plugged),
        default=SimpleNamespace(device={"input": 0, "output": 0}),
        query_hostapis=lambda: [{"name": "MME"}, {"name": "Windows WDM-KS"}],
        query_devices=lambda: [
            {"name": name, "hostapi": api, "index": index, "default_samplerate": 48_000}
            | {"max_input_channels": 1, "max_output_channels": 2}
            for index, (api, name) in enumerate(product((0, 1), seen))
        ],
        InputStream=lambda **_: Mock(channels=1),
    )
    monkeypatch.setitem(sys.modules, "sounddevice", portaudio)
    monkeypatch.setattr(devices, "_open_streams", set())
    assert [device.host_api for device in list_devices("input", rescan=True)] == ["MME", "Windows WDM-KS"]
    assert [device.host_api for device in list_devices("output")] == ["MME"]
    plugged.insert(0, "Headset")
    with closing(Microphone()) as microphone:
        assert microphone.name == "Headset"


def test_playback_stops_when_closed(virtual_microphone):
    playback = Playback(iter([tone(440, seconds=60)]))
    wait_until(lambda: playback.position > 0)
    playback.close()
    wait_until(lambda: not playback.playing)
    assert playback.position < 30


def test_a_device_that_gives_zeros_is_named_until_it_hears_something(virtual_microphone):
    with closing(Microphone()) as microphone:
        blocks = listen(microphone, lambda block: block.warning)
        assert len(joined(blocks[:-1])) < 2 * RATE
        assert f'"{microphone.name}" gives only zeros' in blocks[-1].warning
        virtual_microphone.play(tone(440, seconds=5))
        assert listen(microphone, is_loud)[-1].warning is None


def test_a_device_that_is_slow_to_start_is_named_but_waited_for(own_sound_server):
    subprocess.run(["pactl", "suspend-sink", "room", "1"], check=True)
    with closing(Microphone()) as microphone:
        assert "has sent nothing yet" in listen(microphone, lambda block: block.warning)[-1].warning
        subprocess.run(["pactl", "suspend-sink", "room", "0"], check=True)
        assert listen(microphone, lambda block: len(block.audio))[-1].warning is None


def test_an_overflow_is_reported_where_it_happened(virtual_microphone, monkeypatch):
    monkeypatch.setattr(microphone_module, "QUEUE_SECONDS", 0.2)
    with closing(Microphone()) as microphone:
        wait_until(lambda: microphone._dropping)
        blocks = listen(microphone, lambda block: block.lost)
    assert 0.1 * RATE < len(joined(blocks[:-1])) < 0.5 * RATE


@pytest.mark.parametrize("failure", [signal.SIGKILL, signal.SIGSTOP], ids=["gone", "hung"])
def test_an_unplugged_device_is_named_after_what_it_heard_and_another_can_be_found(
    own_sound_server, failure, monkeypatch
):
    with closing(Microphone()) as microphone:
        wait_until(lambda: microphone._queued > microphone._rate / 2)
        own_sound_server.send_signal(failure)
        blocks = []
        with pytest.raises(DeviceError, match=f'"{microphone.name}" was unplugged'):
            listen(microphone, lambda block: False, blocks)
    assert len(joined(blocks)) > 0.4 * RATE

    own_sound_server.kill()
    own_sound_server.wait()
    wait_until(lambda: not list_devices("input", rescan=True))
    with sound_server() as (_, address), monkeypatch.context() as patch:
        patch.setenv("PULSE_SERVER", address)
        with closing(Microphone()) as microphone:
            listen(microphone, lambda block: len(block.audio))


def test_a_loudspeaker_that_is_unplugged_ends_playback_with_a_sentence(own_sound_server):
    playback = Playback(tone(440, seconds=60))
    wait_until(lambda: playback.position > 0)
    own_sound_server.kill()
    wait_until(lambda: not playback.playing)
    assert "was unplugged" in str(playback.error)


def test_a_device_that_is_listed_but_does_not_open_is_named(own_sound_server, monkeypatch):
    sounddevice = sys.modules["sounddevice"]
    monkeypatch.setattr(sounddevice, "InputStream", Mock(side_effect=sounddevice.PortAudioError("refused")))
    with pytest.raises(DeviceError, match=r'"default".*look for devices again'):
        Microphone()


def test_a_device_is_chosen_by_its_label_or_a_part_of_it(virtual_microphone):
    (device,) = list_devices("input")
    for wanted in (device.label, device.name[:3].upper()):
        with closing(Microphone(wanted)) as microphone:
            assert microphone.name == device.name
    with pytest.raises(DeviceError, match=f'"Studio" is unplugged.*choose one of these: {device.name}'):
        Microphone("Studio")


def test_a_rescan_leaves_an_open_microphone_working(virtual_microphone):
    with closing(Microphone()) as microphone:
        assert list_devices("input", rescan=True)
        virtual_microphone.play(tone(440, seconds=5))
        assert is_loud(listen(microphone, is_loud)[-1])


def test_starting_and_stopping_200_times_leaks_nothing(virtual_microphone):
    def in_use():
        return [len(list(Path("/proc/self", kind).iterdir())) for kind in ("task", "fd")]

    Microphone().close()
    before = in_use()
    for turn in range(200):
        with closing(Microphone()) as microphone:
            microphone.read()
            if turn % 20 == 0:
                Playback(tone(440, seconds=5)).close()
    wait_until(lambda: np.less_equal(in_use(), before).all())  # the last threads take a moment to end


def test_without_devices_the_error_says_what_to_do(no_devices):
    with pytest.raises(DeviceError, match=r"No microphone was found\. Plug one in"):
        Microphone()
    with pytest.raises(DeviceError, match="No loudspeaker"):
        Playback(tone(440, seconds=1))


def test_without_portaudio_the_error_says_what_to_install_and_files_still_work(demo):
    script = f"""
import ctypes.util
ctypes.util.find_library = lambda name: None
from spkid_gui.audio.devices import DeviceError
from spkid_gui.audio.microphone import Microphone
from spkid_gui.audio.files import AudioFile
from spkid_gui.audio.sources import FileSource
try:
    Microphone()
except DeviceError as error:
    print(error)
print(len(FileSource(AudioFile({str(demo.conversation)!r}), paced=False).read().audio))
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "apt install libportaudio2" in output
    assert output.split()[-1] == str(RATE)
