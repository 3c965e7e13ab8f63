import numpy as np
import pytest

from spkid_gui.audio.files import AudioFile, read_audio
from spkid_gui.audio.sources import Block
from spkid_gui.dsp.degradations import mean_power
from spkid_gui.dsp.units import RATE, decibels
from spkid_gui.engine import events
from spkid_gui.engine.settings import AddedNoise, Settings
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Weighting
from tests.engine.rig import Rig, call, hush


@pytest.fixture
def live(rig):
    rig.send(call.start_listening())
    return rig


def test_the_microphone_is_open_only_while_something_needs_it(rig):
    assert not rig.microphones
    rig.send(call.set_metering(True), call.start_listening(), call.set_metering(False))
    assert rig.status == events.Status("default", microphone_open=True, listening=True)
    rig.send(call.stop_listening())
    assert rig.status == events.Status()
    assert [microphone.closed for microphone in rig.microphones] == [True]


def test_the_meter_reads_dbfs_and_flags_clipping(rig):
    tone = np.sin(np.arange(1600, dtype=np.float32) * np.pi / 8)
    rig.send(call.set_metering(True))
    rig.hear(tone / 10, tone)
    quiet, loud = rig.all(events.Level)
    assert (quiet.peak_db, quiet.rms_db) == pytest.approx((-20, -23), abs=0.1)
    assert (quiet.clipped, loud.clipped) == (False, True)


def test_each_speaker_is_named_in_turn_and_a_stranger_is_not(live, demo):
    for name in (demo.ada, demo.bo):
        assert live.named_while_hearing(*demo.clips(name)[:2]) == name
    assert live.named_while_hearing(*demo.clips(demo.stranger)[:2]) is None
    assert [turn.speaker for turn in live.turns if turn.seconds > 2] == [demo.ada, demo.bo, None]


def test_plot_data_is_gapless_and_follows_the_waveform(live, demo):
    audio = np.concatenate([hush(1), read_audio(demo.clips(demo.ada)[0])])
    live.hear(audio)
    live.send(call.stop_listening())
    plots = live.all(events.PlotData)
    ends = [plot.start + len(plot.weight) * plot.hop_seconds for plot in plots]
    assert [plot.start for plot in plots] == pytest.approx([0, *ends[:-1]])
    assert ends[-1] == pytest.approx(len(audio) / RATE, abs=0.1)
    high = np.concatenate([plot.wave_high for plot in plots])
    assert high.max() == audio.max()
    assert high.argmax() * plots[0].hop_seconds == pytest.approx(audio.argmax() / RATE, abs=0.03)


@pytest.mark.parametrize("weighting", [Weighting(lower_db=15, upper_db=30), UNWEIGHTED])
def test_the_weighting_changes_while_it_runs(live, demo, weighting):
    live.hear(demo.clips(demo.ada)[0])
    live.configure(weighting=weighting)
    live.events.clear()
    live.hear(demo.clips(demo.ada)[1])
    for plot in live.all(events.PlotData):
        np.testing.assert_array_equal(plot.weight, weighting(plot.snr_db))
    assert live.all(events.PlotData)


def test_the_recipe_changes_while_it_runs_and_time_goes_on(live, demo):
    live.hear(*demo.clips(demo.ada)[:2])
    live.configure(recipe="rpca-gmm")
    live.settle().hear(*demo.clips(demo.bo)[:2])
    assert live.last(events.Decided).update.decision.candidates[0].speaker == demo.bo
    assert live.last(events.Decided).update.time == pytest.approx(12, abs=1)
    assert len({plot.hop_seconds for plot in live.all(events.PlotData)}) == 2
    assert live.turns[0].speaker == demo.ada


def test_only_a_groups_members_are_candidates(live, demo):
    live.run(lambda workspace, _: workspace.library.save_group("room", [demo.bo]))
    live.configure(group="room")
    assert live.named_while_hearing(*demo.clips(demo.ada)[:2]) is None
    assert [one.speaker for one in live.last(events.Decided).update.decision.candidates] == [demo.bo]
    live.configure(group=None)
    assert live.named_while_hearing(*demo.clips(demo.ada)[2:4]) == demo.ada


@pytest.mark.parametrize("kind", ["white", "pink", "babble"])
def test_added_noise_is_heard_at_its_snr_but_never_reaches_a_take(live, demo, kind):
    speech = read_audio(demo.takes(demo.ada)[0])
    live.configure(noise=AddedNoise(kind, 10))
    live.hear(speech)
    np.testing.assert_array_equal(live.heard(as_take=True), speech)
    noise = (live.heard() - speech)[2 * RATE :]
    assert decibels(mean_power(speech) / mean_power(noise)) == pytest.approx(10, abs=2)


def test_the_last_half_minute_can_be_fetched_also_after_stopping(live):
    audio = hush(33)
    live.hear(audio)
    live.send(call.stop_listening())
    np.testing.assert_array_equal(live.heard(), audio[3 * RATE :])
    np.testing.assert_array_equal(live.heard(1, 2), audio[RATE : 2 * RATE])


def test_listening_stores_nothing_until_the_user_says_who_it_was(live, demo, library_folder):
    file = library_folder / "library.sqlite"
    before = file.read_bytes()
    live.hear(*demo.clips(demo.ada)[:2])
    assert file.read_bytes() == before
    turn = live.turns[-1]
    audio = live.heard(turn.start, turn.end, as_take=True)
    enrolment = live.run(lambda workspace, _: workspace.add_takes(demo.ada, [(audio, "live")]))
    assert live.engine.library.speakers[0].take_count == 4
    live.run(lambda workspace, _: workspace.undo(enrolment))
    assert live.engine.library.speakers[0].take_count == 3


def test_a_guest_is_enrolled_without_leaving_live_and_is_a_candidate_in_any_group(live, demo):
    live.run(lambda workspace, _: workspace.library.save_group("room", [demo.bo]))
    live.configure(group="room")
    live.send(call.start_recording(speech_seconds=12))
    live.hear(*demo.clips(demo.stranger)[:6])
    take = live.last(events.Recorded).audio
    live.run(lambda workspace, _: workspace.add_takes("Cy", [(take, "live")], guest=True))
    assert live.engine.library.guests == ("Cy",)
    assert live.named_while_hearing(*demo.clips(demo.stranger)[6:]) == "Cy"
    assert len(live.all(events.ListeningReset)) == len(live.microphones) == 1


def test_an_overflow_is_shown_at_its_time(live):
    live.hear(hush(2))
    live.microphones[-1].script.append(Block(hush(0.1), lost=True))
    live.step()
    assert "lost at 2.0 s" in live.last(events.Notice).message


def test_changing_the_device_carries_on_with_the_new_one(live, demo):
    live.hear(hush(1))
    live.configure(input_device="headset")
    assert [microphone.closed for microphone in live.microphones] == [True, False]
    assert live.status.source == "headset"
    assert live.named_while_hearing(*demo.clips(demo.bo)[:2]) == demo.bo


def test_a_file_takes_the_microphones_place_and_ends_by_itself(live, demo, no_devices):
    live.send(call.set_metering(True), call.start_listening(AudioFile(demo.takes(demo.bo)[0])))
    assert live.status == events.Status("1.opus", listening=True)
    live.until(lambda: not live.status.listening)
    assert {turn.speaker for turn in live.turns} == {demo.bo}
    assert [microphone.closed for microphone in live.microphones] == [True]
    assert "without sound" in live.last(events.Notice).message


def test_an_unreadable_file_stops_nothing(live, tmp_path):
    live.send(call.start_listening(AudioFile(tmp_path / "gone.wav")))
    assert "gone.wav" in live.last(events.Failed).message
    assert live.status.microphone_open and live.status.listening


def test_comparing_decides_the_same_sound_as_listening_without_weighting_would(library_folder, demo):
    def updates(**settings):
        with Rig(library_folder, Settings(noise=AddedNoise("bursts", 0), **settings)) as rig:
            rig.settle().send(call.start_listening())
            rig.hear(demo.clips(demo.ada)[0])
            return rig.all(events.Decided)

    both, alone = updates(compare=True), updates(weighting=UNWEIGHTED)
    assert [event.unweighted for event in both] == [event.update for event in alone]
    assert [event.unweighted for event in both] != [event.update for event in both]
