import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from spkid_gui.audio.files import AudioFile
from spkid_gui.dsp.units import RATE
from spkid_gui.errors import SpkidError
from spkid_gui.inspection import inspector as inspector_module
from spkid_gui.inspection.analysis import Clip, Noise, read_clip
from spkid_gui.inspection.example import OutsideSpeakers, example
from spkid_gui.inspection.inspector import MOST_CONTENDERS, Inspector, Trial
from spkid_gui.inspection.summary import frames_csv, what_weighting_did, whose_decision
from spkid_gui.inspection.tracks import averaged
from spkid_gui.methods.snr_weighting import UNWEIGHTED, Weighting
from spkid_gui.recipes.registry import RECIPES, load_recipe
from spkid_gui.recognition.recognizer import Recognizer
from tests import toy_recipe

RAMP = Weighting(lower_db=5, upper_db=15)


@pytest.fixture
def trial(demo, clip, recognizer_for):
    return Trial(clip, recognizer_for(), RAMP, Noise("white", 12), demo.ada)


def inspect(trial, **changes):
    return Inspector().inspect(replace(trial, **changes))


@pytest.mark.parametrize("name", RECIPES)
def test_the_totals_end_at_the_scores_of_the_real_decisions(trial, recognizer_for, name):
    recognizer = recognizer_for(name)
    inspection = inspect(trial, recognizer=recognizer)
    frames = recognizer.recipe.analyse(inspection.analysis.heard)
    for outcome, weighting in (inspection.weighted, RAMP), (inspection.unweighted, UNWEIGHTED):
        assert outcome.decision == recognizer.decide(frames, weighting)
        scores = {each.speaker: each.score for each in outcome.decision.candidates}
        assert dict(zip(inspection.speakers, outcome.totals[-1], strict=True)) == pytest.approx(
            scores, abs=2e-3
        )


def test_a_frame_of_no_weight_gives_no_evidence_and_votes_by_chance(trial):
    inspection = inspect(trial)
    ignored = ~RAMP(inspection.analysis.frames.band_snr_db).any(axis=1)
    assert 0 < ignored.mean() < 1
    assert not inspection.weighted.evidence[ignored].any() and inspection.unweighted.evidence[ignored].any()
    np.testing.assert_allclose(inspection.weighted.sdr[ignored], 0.5)
    assert inspection.weighted.sdr[~ignored].mean() > 0.5


def test_only_new_sound_is_analysed_again(trial, demo, monkeypatch):
    analysed, analyse = [], inspector_module.analyse
    monkeypatch.setattr(inspector_module, "analyse", lambda *sound: analysed.append(sound) or analyse(*sound))
    inspector = Inspector()
    inspector.inspect(trial)
    changed = replace(trial, weighting=Weighting(), true_speaker=demo.bo, caution=1)
    again = inspector.inspect(changed)
    assert len(analysed) == 1
    inspector.inspect(replace(changed, noise=Noise("pink", 12)))
    assert len(analysed) == 2
    fresh = inspect(changed)
    assert again.weighted.decision == fresh.weighted.decision
    np.testing.assert_array_equal(again.weighted.sdr, fresh.weighted.sdr)


def test_in_a_crowd_the_true_speaker_is_shown_however_low_they_rank(trial, demo):
    voices = trial.recognizer.voices
    crowd = {f"Double {number}": voices[demo.ada] for number in range(40)} | {"Bo": voices[demo.bo]}
    inspection = inspect(trial, recognizer=Recognizer(trial.recognizer.recipe, crowd), true_speaker="Bo")
    assert inspection.speakers[-1] == "Bo" and inspection.contenders == MOST_CONTENDERS


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("enrolled", [0, 1, 2])
@pytest.mark.parametrize("sound", ["speech", "silence", "brief", "no weight"])
def test_the_edges_give_finite_tables(trial, demo, recognizer_for, name, enrolled, sound):
    audio = {"silence": np.zeros(RATE, np.float32), "brief": trial.clip.audio[RATE : RATE + RATE // 10]}
    inspection = inspect(
        trial,
        clip=Clip(sound, audio.get(sound, trial.clip.audio)),
        recognizer=recognizer_for(name).among(demo.names[:enrolled]),
        weighting=Weighting(lower_db=90, upper_db=90) if sound == "no weight" else RAMP,
        true_speaker=demo.ada if enrolled else None,
    )
    table = np.loadtxt(io.StringIO(frames_csv(inspection)), delimiter=",", skiprows=1)
    assert len(table) == len(inspection.analysis.frames) and np.isfinite(table).all()
    assert (inspection.weighted.sdr is not None) == (enrolled == 2)
    assert what_weighting_did(inspection).endswith(".")


def test_a_conversation_is_not_passed_off_as_one_voice(trial, demo):
    conversation = inspect(trial, clip=read_clip(AudioFile(demo.conversation)), noise=Noise())
    one_voice = inspect(trial, clip=read_clip(AudioFile(demo.takes(demo.ada)[1])), noise=Noise())
    assert conversation.weighted.decision.speaker is conversation.unweighted.decision.speaker is None
    assert all(name in what_weighting_did(conversation) for name in (*demo.names, "timeline"))
    assert one_voice.weighted.decision.speaker == demo.ada


def test_names_stay_text_in_the_table(trial, demo):
    names = "=1+1", 'Ann "A", Lee'
    voices = dict(zip(names, trial.recognizer.voices.values(), strict=True))
    inspection = inspect(trial, recognizer=Recognizer(trial.recognizer.recipe, voices), true_speaker=names[0])
    rows = list(csv.DictReader(io.StringIO(frames_csv(inspection))))
    assert all(heading[0].isalpha() for heading in rows[0])
    for candidate in inspection.weighted.decision.candidates:
        assert float(rows[-1][f"total:{candidate.speaker}"]) == pytest.approx(candidate.score, abs=2e-3)


def test_an_unknown_true_speaker_is_refused(trial):
    with pytest.raises(SpkidError, match="Zed is not among the candidates"):
        inspect(trial, true_speaker="Zed")


@pytest.mark.parametrize(
    ("truth", "before", "after", "sentence"),
    [
        ("A", None, "A", "rescues the right answer"),
        ("A", "A", "B", "loses the right answer"),
        ("A", "B", "B", "same wrong name"),
        (None, "A", "B", "changes the name"),
        (None, None, "A", "Only with weighting"),
        (None, "A", None, "takes the name away"),
        (None, None, None, "No name either way"),
    ],
)
def test_the_sentence_says_what_happened(trial, truth, before, after, sentence):
    def naming(outcome, name):
        return replace(outcome, decision=replace(outcome.decision, speaker=name))

    real = inspect(trial)
    staged = replace(
        real,
        true_speaker=truth,
        unweighted=naming(real.unweighted, before),
        weighted=naming(real.weighted, after),
    )
    assert sentence in what_weighting_did(staged)


@pytest.mark.parametrize(
    ("truth", "sentence"), [(0, "lifts the true"), (1, "drops the true"), (None, "changes who")]
)
def test_with_no_name_the_sentence_follows_the_ranking(trial, truth, sentence):
    real = inspect(trial)
    after = replace(real.weighted.decision, speaker=None)
    staged = replace(
        real,
        true_speaker=None if truth is None else after.candidates[truth].speaker,
        weighted=replace(real.weighted, decision=after),
        unweighted=replace(real.unweighted, decision=replace(after, candidates=after.candidates[::-1])),
    )
    assert sentence in what_weighting_did(staged)


def test_the_example_shows_weighting_helping():
    trial = example(load_recipe(), OutsideSpeakers.of_demo())
    inspection = Inspector().inspect(trial)
    before, after = inspection.unweighted.decision, inspection.weighted.decision
    assert after.candidates[0].speaker == trial.true_speaker
    assert before.candidates[0].speaker != trial.true_speaker or after.confidence > before.confidence


def test_averaging_keeps_the_sum_and_the_length():
    assert averaged(np.array([[1.0], [3], [5], [7], [2]]), 2).ravel().tolist() == [2, 2, 6, 6, 2]


def test_each_encoders_share_is_its_part_of_the_lead(trial, recognizer_for, monkeypatch):
    toy_recipe.register(monkeypatch)
    recognizer = recognizer_for("toy")  # its encoders go in windows, and are fused with equal weights
    inspection = inspect(trial, recognizer=recognizer)
    first, second = map(recognizer.speakers.index, inspection.speakers)
    scores = recognizer.encoder_scores(inspection.analysis.frames, RAMP)
    leads = scores[:, first] - scores[:, second]
    assert list(inspection.encoder_shares.values()) == pytest.approx(leads / np.abs(leads).sum(), abs=1e-3)
    assert f"bass {abs(leads[0]) / np.abs(leads).sum():.0%}" in whose_decision(inspection)
    assert not whose_decision(inspect(trial, recognizer=recognizer_for("snr-gmm")))
