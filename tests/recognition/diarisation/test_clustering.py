from itertools import pairwise, product

import numpy as np
import pytest

from spkid_gui.recipes.encoder import unit
from spkid_gui.recognition.diarisation.clustering import Affinity, cluster, viterbi
from spkid_gui.recognition.diarisation.linking import Voices
from spkid_gui.recognition.diarisation.segmentation import Windows, chunks, power_by_channel, windows_in
from tests.talking import demo_conversation, demo_recognizer


def test_viterbi_finds_the_best_of_all_paths():
    rng = np.random.default_rng(0)
    for _ in range(10):
        likelihoods, costs = rng.standard_normal((6, 3)), rng.uniform(0, 2, 5)
        worth = {
            path: likelihoods[range(6), path].sum() - costs @ [one != other for one, other in pairwise(path)]
            for path in product(range(3), repeat=6)
        }
        assert tuple(viterbi(likelihoods, costs)) == max(worth, key=worth.get)


def meeting(turns, rng, room=0.0):
    """Windows that lie around their speaker's direction, and around one that the room gives to all."""
    directions = unit(np.random.default_rng(0).standard_normal((9, 400)))
    truth = np.repeat(turns, 6)
    vectors = unit(
        0.5 * directions[truth] + room * directions[-1] + unit(rng.standard_normal((len(truth), 400)))
    )
    starts = 120 * np.arange(len(truth))
    return (
        vectors,
        Windows(starts, starts + 100, np.ones(len(truth)), np.c_[starts, starts + 100], 0.015),
        truth,
    )


def linked(parts, people=None):
    splitting = demo_recognizer().recipe.splitting
    voices, found = Voices(0, splitting), []
    for vectors, windows, _ in parts:
        labels, _, affinity = cluster(vectors @ vectors.T, windows, splitting, 0, people or 1, bar=-1)
        found.append(len(voices.labels) + labels)
        members = np.eye(labels.max() + 1)[labels].T
        voices.add(affinity, members @ vectors, 0, members[:, :0], 0)
    voices.merge_into(people) if people else voices.merge_below(0)
    return voices.labels[np.concatenate(found)], np.concatenate([truth for *_, truth in parts])


def same_partition(labels, truth):
    return np.array_equal(labels[:, None] == labels, truth[:, None] == truth)


@pytest.mark.parametrize("room", [0, 0.3])
@pytest.mark.parametrize("turns", [[0] * 8, [0, 1, 0, 1, 1, 0], [0, 1, 2, 0, 3, 0, 4, 1, 0, 0]])
def test_the_voices_are_counted_and_told_apart(turns, room):
    assert same_partition(*linked([meeting(turns, np.random.default_rng(1), room)]))


def test_voices_are_linked_across_many_chunks():
    rng = np.random.default_rng(2)
    assert same_partition(*linked([meeting(rng.permutation(6)[:3].repeat(2), rng) for _ in range(25)]))


@pytest.mark.parametrize("people", [1, 2, 5])
def test_a_given_count_is_kept(people):
    labels, _ = linked([meeting([0, 1, 2, 0, 1, 2], np.random.default_rng(3))], people)
    assert len(set(labels)) == people


@pytest.mark.parametrize(("matches", "count"), [((6, 5.8), 1), ((6, 3), 2)])
def test_like_voices_stay_apart_when_one_matches_a_speaker_much_better(matches, count):
    voices, pairs = Voices(1, demo_recognizer().recipe.splitting), np.full((2, 2), 900.0)
    alike = Affinity(pairs * [[0.3, 0.23], [0.23, 0.3]], pairs, np.full(2, 30.0))
    voices.add(alike, np.eye(2), 0, np.c_[matches,], 0)
    voices.merge_below(0)
    assert len(set(voices.labels)) == count


def test_windows_cover_the_speech_once_and_chunks_lose_no_frame():
    frames = demo_recognizer().recipe.analyse(demo_conversation()[0])
    covered = np.bincount(np.concatenate([np.arange(*span) for span in windows_in(frames).own_rows]))
    assert covered.max() == 1
    assert frames.speech[: len(covered)] @ covered > 0.98 * frames.speech.sum()
    regrouped = list(chunks([frames] * 12))
    assert len(regrouped) > 1
    np.testing.assert_array_equal(
        np.concatenate([one.speech for one in regrouped]), np.tile(frames.speech, 12)
    )


def test_a_bridged_window_lies_between_two_that_are_heard():
    windows = windows_in(demo_recognizer().recipe.analyse(demo_conversation()[0]))
    middles = np.flatnonzero(windows.bridged)
    assert len(middles) > 0
    assert not windows.bridged[middles - 1].any() and not windows.bridged[middles + 1].any()
    assert (windows.ends[middles - 1] >= windows.starts[middles + 1]).all()


def test_the_power_of_channels_does_not_depend_on_the_blocks():
    sound = np.random.default_rng(0).standard_normal((2, 16_000)) * [[1], [3]]
    power = power_by_channel(np.array_split(sound, 7, axis=1))
    np.testing.assert_array_equal(power, power_by_channel([sound]))
    assert power.mean(axis=0) == pytest.approx([1, 9], rel=0.05)
    assert power_by_channel([sound[:1]]) is None
