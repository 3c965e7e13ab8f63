import time

import numpy as np
import pytest

from spkid_gui.audio.devices import DeviceError
from spkid_gui.audio.files import AudioFile, read_audio
from spkid_gui.dsp.degradations import band_limited, noise_at_snr, white_noise
from spkid_gui.dsp.units import RATE
from spkid_gui.engine import events
from spkid_gui.recognition.quality import Problem
from tests.engine.rig import Rig, call, hush


@pytest.fixture
def speech(demo):
    return read_audio(demo.takes(demo.ada)[0])


def test_progress_counts_speech_not_time_and_ends_the_take(rig, speech):
    rig.send(call.start_recording(speech_seconds=4))
    rig.hear(hush(6))
    assert rig.last(events.RecordingProgress).fraction == 0
    rig.hear(speech)
    fractions = [progress.fraction for progress in rig.all(events.RecordingProgress)]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    take = rig.last(events.Recorded)
    assert take.complete and take.quality.speech_seconds >= 4
    np.testing.assert_array_equal(take.audio, np.concatenate([hush(6), speech])[: len(take.audio)])
    assert rig.status == events.Status()


SPOILERS = {
    Problem.NO_VOICE: lambda speech: hush(len(speech) / RATE),
    Problem.TOO_QUIET: lambda speech: speech / 300,
    Problem.CLIPPING: lambda speech: np.clip(30 * speech, -1, 1),
    Problem.TOO_NOISY: lambda speech: (
        speech + noise_at_snr(white_noise(len(speech), np.random.default_rng(0)), speech, 0)
    ),
}


@pytest.mark.parametrize("problem", SPOILERS)
def test_a_stall_has_its_reason(rig, speech, problem):
    rig.send(call.start_recording(speech_seconds=20))
    rig.hear(SPOILERS[problem](speech))
    reasons = [progress.recent.problem for progress in rig.all(events.RecordingProgress)]
    assert max(reasons, key=reasons.count) is problem
    assert rig.last(events.RecordingProgress).speech_seconds < 3


def test_a_room_check_ends_on_time_and_notices_a_headset_in_call_mode(rig, speech):
    rig.send(call.start_recording(seconds=4))
    rig.hear(band_limited(speech))
    check = rig.last(events.Recorded)
    assert len(check.audio) / RATE == pytest.approx(4, abs=0.15)
    assert check.quality.narrow_band


def test_the_take_so_far_survives_a_failing_device(rig, speech):
    rig.send(call.start_recording(speech_seconds=30))
    rig.hear(speech)
    rig.microphones[-1].script.append(DeviceError("Unplugged."))
    rig.step()
    np.testing.assert_array_equal(rig.last(events.Recorded).audio, speech)
    assert not rig.last(events.Recorded).complete
    assert rig.all(events.Failed) == [events.Failed("Unplugged.")]
    assert rig.status == events.Status()


def test_a_take_can_be_dropped_or_ended_before_it_has_any_sound(rig):
    rig.send(call.start_recording(speech_seconds=5), call.stop_recording(keep=False))
    assert not rig.all(events.Recorded)
    rig.send(call.start_recording(speech_seconds=5), call.stop_recording())
    assert rig.last(events.Recorded).quality.problem is Problem.NO_VOICE


def test_playback_is_never_recorded(library_folder, virtual_microphone, speech):
    with Rig(library_folder, real_devices=True) as rig:
        rig.send(call.start_listening(), call.start_recording(), call.play(speech[: 2 * RATE], 7))
        rig.until(lambda: events.Played(7, None) in rig.events)
        quiet_again = time.monotonic() + 1.5
        rig.until(lambda: time.monotonic() > quiet_again)
        rig.send(call.stop_recording())
        heard, as_take = (np.abs(rig.heard(as_take=clean)).max() for clean in (False, True))
    assert heard > 0.1
    assert as_take < 1e-3
    assert np.abs(rig.last(events.Recorded).audio).max() < 1e-3


def test_starting_a_take_stops_playback(library_folder, virtual_microphone, speech):
    with Rig(library_folder, real_devices=True) as rig:
        rig.send(call.play(speech, 1))
        rig.until(lambda: any((moved.seconds or 0) > 0.5 for moved in rig.all(events.Played)))
        rig.send(call.start_recording(seconds=0.5))
        assert not rig.status.playing
        rig.until(lambda: rig.all(events.Recorded))
    assert np.abs(rig.last(events.Recorded).audio).max() < 1e-3


def test_unplugging_keeps_the_take_and_files_still_work(library_folder, own_sound_server, demo):
    with Rig(library_folder, real_devices=True) as rig:
        rig.send(call.start_listening(), call.start_recording(), call.play(hush(0.1), 1))
        rig.until(lambda: rig.all(events.RecordingProgress))
        own_sound_server.kill()
        rig.until(lambda: rig.all(events.Failed))
        assert "unplugged" in rig.last(events.Failed).message
        assert len(rig.last(events.Recorded).audio) and rig.status == events.Status()
        rig.send(call.find_devices(), call.start_listening(AudioFile(demo.clips(demo.ada)[0])))
        assert "No microphone" in rig.last(events.DevicesFound).problem
        rig.until(lambda: rig.last(events.Decided).update.decision.speaker == demo.ada)
