"""What users of other speaker-recognition programs complain of, tried through the command line."""

import os
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from spkid_gui.audio.files import read_audio
from spkid_gui.dsp import degradations
from spkid_gui.dsp.units import RATE
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library
from tests.cli.running import run_spkid
from tests.libraries import enrolled_library


@pytest.fixture(autouse=True)
def library():
    """The default one, with Ada and Bo."""
    return Library(enrolled_library(Path(os.environ["SPKID_LIBRARY"])))


@pytest.fixture
def wav(tmp_path):
    def write(samples, rate=RATE):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.wav"
        soundfile.write(path, samples, rate, subtype="FLOAT")
        return path

    return write


@pytest.fixture
def speech(demo):
    return read_audio(demo.clips(demo.ada)[0])


def identified(*arguments):
    return run_spkid("identify", "--json", *arguments).rows


def named(*arguments):
    return [row["speaker"] for row in identified(*arguments)]


def scores(file):
    return {one["speaker"]: one["score"] for one in identified(file)[0]["candidates"]}


def test_a_stranger_is_unknown_even_with_one_speaker_enrolled(demo):
    assert {row["verdict"] for row in identified(*demo.clips(demo.stranger))} == {"unknown"}
    run_spkid("remove", demo.bo)
    assert set(named(*demo.clips(demo.stranger), *demo.clips(demo.bo))) == {None}
    assert set(named(*demo.clips(demo.ada))) == {demo.ada}


def test_confidence_is_a_probability_that_needs_no_threshold_found(demo, wav, speech):
    noise = degradations.white_noise(len(speech), np.random.default_rng(0))
    drowned = wav(speech + degradations.noise_at_snr(noise, speech, -15))
    clean, noisy, stranger = identified(wav(speech), drowned, demo.clips(demo.stranger)[0])
    assert 0.9 < clean["confidence"] <= 1 and clean["speaker"] == demo.ada
    assert noisy["confidence"] < clean["confidence"] and 0 <= stranger["confidence"] < 0.5


def not_speech(kind):
    time, rng = np.arange(4 * RATE) / RATE, np.random.default_rng(0)
    if kind == "silence":
        return 1e-5 * rng.standard_normal(len(time))
    if kind == "fan":
        return 0.03 * degradations.pink_noise(len(time), rng) + 0.02 * np.sin(2 * np.pi * 100 * time)
    if kind == "tone":
        return 0.3 * np.sin(2 * np.pi * 440 * time) * (time > 1)
    pitch = 220 * 2 ** (np.repeat([0, 4, 7, 12, 9, 5, 2, 0], RATE // 2) / 12)
    note = sum(np.sin(2 * np.pi * partial * pitch * time) / partial for partial in range(1, 9))
    return 0.2 * note * np.exp(-8 * (time % 0.5))


@pytest.mark.parametrize("kind", ["silence", "fan", "tone", "music"])
def test_only_speech_gets_a_name(wav, kind):
    (row,) = identified(wav(not_speech(kind)), "--caution", "0")
    assert row["verdict"] in (("no-speech", "unknown") if kind == "music" else ("no-speech",))


def test_equal_scores_do_not_pick_the_first_speaker(demo):
    run_spkid("enroll", "Twin", *demo.takes(demo.ada))
    assert named(demo.clips(demo.ada)[0]) == [None]


def test_a_silent_lead_in_is_not_counted_as_speech(demo, wav, library):
    *takes, clip = demo.clips(demo.stranger)
    spoken = np.concatenate([read_audio(take) for take in takes[:4]])
    run_spkid("enroll", "Cy", wav(np.concatenate([np.zeros(30 * RATE), spoken])))
    assert 6 < library.speaker("Cy").speech_seconds < len(spoken) / RATE + 0.1
    assert named(clip, wav(np.zeros(3 * RATE))) == ["Cy", None]


def test_somebody_elses_take_is_pointed_out(demo, wav):
    take = wav(np.concatenate([read_audio(clip) for clip in demo.clips(demo.bo)[:3]]))
    assert f"{take.name} sounds like {demo.bo}" in run_spkid("enroll", demo.ada, take).err


def test_another_microphone_and_other_words_work_and_a_take_from_it_helps(demo, wav):
    def through_headset(file):
        return wav(degradations.coloured(read_audio(file), np.random.default_rng(1)) / 3)

    clip, *takes = map(through_headset, demo.clips(demo.ada))
    before = scores(clip)[demo.ada]
    assert named(clip) == [demo.ada]
    run_spkid("enroll", demo.ada, *takes)
    assert scores(clip)[demo.ada] > before


@pytest.mark.parametrize("rate", [22_050, 44_100, 48_000, 96_000])
def test_the_sample_rate_does_not_matter(demo, wav, speech, rate):
    resampled = wav(soxr.resample(speech, RATE, rate), rate)
    assert named(resampled) == [demo.ada]
    assert scores(resampled)[demo.ada] == pytest.approx(scores(wav(speech))[demo.ada], rel=0.05)


@pytest.mark.parametrize("gains", [(1, 0), (0, 1), (1, -1)])
def test_stereo_on_one_side_or_in_opposite_phase_is_as_mono(wav, speech, gains):
    assert scores(wav(np.outer(speech, gains))) == pytest.approx(scores(wav(speech)), abs=0.05)


def test_digital_zeros_and_tiny_files_give_finite_answers(demo, wav, speech):
    loudest = int(np.abs(speech).argmax())
    gated = np.where(np.convolve(np.abs(speech), np.ones(400) / 400, "same") < 0.003, 0, speech)
    syllable = np.pad(speech[max(0, loudest - 1200) : loudest + 1200], 2000)
    rows = identified(*map(wav, [np.zeros(RATE), gated, syllable, speech[:1], speech[:0]]))
    assert [row["verdict"] for row in rows] == ["no-speech", "known", "too-short", "no-speech", "error"]
    assert len(rows[2]["candidates"]) == 2


def test_speakers_are_independent(demo, library):
    clip, key = demo.clips(demo.ada)[0], load_recipe().key
    before, models = scores(clip), library.models.load(key)
    run_spkid("enroll", "Newest", *demo.clips(demo.stranger))
    assert library.models.load(key, demo.names) == models
    assert scores(clip)[demo.ada] == pytest.approx(before[demo.ada], abs=1e-3)
    assert named(clip) == [demo.ada]
    run_spkid("remove", demo.ada)
    assert demo.ada not in scores(clip) and named(clip) == [None]


def test_accuracy_holds_among_two_hundred_speakers(corpus):
    """With sketched voices, to be quick. `docs/measurements.md` has the figure for enrolled ones."""
    recipe, crowd = load_recipe(), corpus / "crowd"

    def frames_of(files):
        return Frames.join([recipe.analyse(read_audio(file)) for file in files])

    voices = {one.name: recipe.voice_of(frames_of(one.iterdir())) for one in (crowd / "enroll").iterdir()}
    recognizer = Recognizer(recipe, voices)
    clips = {name: frames_of([min((crowd / "test" / name).iterdir())]) for name in voices}
    right = [recognizer.speakers[recognizer.scores(clip).argmax()] == name for name, clip in clips.items()]
    assert len(right) == 200 and np.mean(right) > 0.8


def test_models_are_rebuilt_from_the_takes_after_an_update(demo, library, monkeypatch):
    recipe, clip = load_recipe(), demo.clips(demo.bo)[0]
    before = scores(clip)
    library.models.save(recipe.key, dict.fromkeys(library.speakers(), b"an older format"))
    monkeypatch.setitem(vars(recipe), "key", f"{recipe.key}, revised")
    assert scores(clip) == before


def test_a_whole_conversation_is_labelled_from_speakers_enrolled_from_files(demo):
    lines = run_spkid("timeline", demo.conversation, "--format", "audacity").out.splitlines()
    labels = {line.split("\t")[2] for line in lines}
    assert {label for label in labels if not label.startswith("unknown")} == set(demo.names)
    assert len(labels) > 2


def test_a_replayed_recording_is_accepted(demo):
    assert named(demo.takes(demo.ada)[0]) == [demo.ada]
