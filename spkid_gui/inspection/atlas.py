"""How the enrolled voices lie to one another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spkid_gui.dsp.units import RATE, Array
from spkid_gui.progress import Progress, part_of, silent, tracked
from spkid_gui.recipes.encoder import MixtureModel
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe, Voice
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library

MOST_IN_MATRIX = 12
MOST_WITH_PIECES = 6
"""With so few speakers, each has a colour of their own, and the map also shows pieces of their takes."""

PIECE_SECONDS = 3
_PIECES_EACH = 12
_VOICES_AT_ONCE = 250
_LAYOUT_STEPS = 40


@dataclass(frozen=True, eq=False)
class Atlas:
    recognizer: Recognizer
    similarity: Array  # (S, S) cosines, in the order of `speakers`
    positions: Array  # (S, 2) on the map
    piece_positions: Array  # (P, 2)
    piece_owners: NDArray[np.intp]  # (P,)

    @property
    def speakers(self) -> tuple[str, ...]:
        return self.recognizer.speakers

    def closest(self, speaker: str) -> tuple[str, float] | None:
        """The most alike of the others, with their similarity."""
        own, *others = self._by_likeness(speaker)[:2]
        return (self.speakers[others[0]], float(self.similarity[own, others[0]])) if others else None

    def matrix(self, speaker: str) -> tuple[list[str], Array]:
        """Names and their similarities: everybody if they fit, else `speaker` and the most alike."""
        rows = self._by_likeness(speaker)[:MOST_IN_MATRIX]
        if len(rows) == len(self.speakers):
            rows.sort()
        return [self.speakers[row] for row in rows], self.similarity[np.ix_(rows, rows)]

    def _by_likeness(self, speaker: str) -> NDArray[np.intp]:
        own = self.speakers.index(speaker)
        likeness = self.similarity[own].copy()
        likeness[own] = np.inf  # first, even beside a double
        return np.argsort(-likeness, kind="stable")


def chart_voices(recognizer: Recognizer, library: Library, progress: Progress = silent) -> Atlas:
    """The atlas of one or more voices."""
    voices, owners = list(recognizer.voices.values()), []
    count = len(voices)
    if count <= MOST_WITH_PIECES:
        stored = {speaker.name for speaker in library.speakers()}  # guests have no takes there
        names = tracked(recognizer.speakers, part_of(progress, 0, 0.3), "Listening to the takes")
        for owner, name in enumerate(names):
            pieces = _pieces(recognizer, library, name) if name in stored else []
            voices += pieces
            owners += [owner] * len(pieces)
    similarity = _similarity(recognizer.recipe, voices, part_of(progress, 0.3, 0.8))
    positions = layout(similarity, part_of(progress, 0.8, 1))
    return Atlas(
        recognizer,
        similarity[:count, :count],
        positions[:count],
        positions[count:],
        np.array(owners, np.intp),
    )


def layout(similarity: Array, progress: Progress = silent) -> Array:
    """Points (N, 2) whose distances follow the order of `similarity` (N, N), by stress majorisation.

    Voices are all nearly at right angles, so their plain distances would say little: ranks are used.
    """
    count = len(similarity)
    if count == 1:
        return np.zeros((1, 2), np.float32)
    ranks = np.linspace(0, 1, 33)
    levels = np.quantile(similarity[~np.eye(count, dtype=bool)], ranks)
    wanted = np.interp(similarity, levels, 1.05 - ranks).astype(np.float32)
    np.fill_diagonal(wanted, 0)
    points = np.random.default_rng(0).standard_normal((count, 2), np.float32)
    for _ in range(10):  # start near the two leading principal axes
        points = np.linalg.qr(similarity @ (points - points.mean(axis=0)))[0]
    for _ in tracked(range(_LAYOUT_STEPS), progress, "Drawing the map"):
        x, y = points.T
        pull = wanted / np.sqrt((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2 + 1e-9)
        points = (pull.sum(axis=1, keepdims=True) * points - pull @ points) / count
    return points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]  # widest from left to right


def _similarity(recipe: Recipe, voices: Sequence[Voice], progress: Progress) -> Array:
    """Block by block, so that it can be cancelled and holds each vector once."""
    similarity = np.empty((len(voices), len(voices)), np.float32)
    blocks: list[tuple[slice, Array]] = []
    for first in tracked(range(0, len(voices), _VOICES_AT_ONCE), progress, "Comparing the voices"):
        rows = slice(first, first + _VOICES_AT_ONCE)
        vectors = recipe.embeddings(voices[rows])
        blocks.append((rows, vectors))
        for columns, others in blocks:
            similarity[rows, columns] = vectors @ others.T
            similarity[columns, rows] = similarity[rows, columns].T
    return similarity


def _pieces(recognizer: Recognizer, library: Library, name: str) -> list[Voice]:
    """Voices sketched from short stretches of the speaker's first takes."""
    recipe, parts = recognizer.recipe, [recognizer.recipe.no_frames]
    length = recipe.framing.count(PIECE_SECONDS)
    for take in library.takes(name):
        if (room := _PIECES_EACH * length - sum(map(len, parts))) <= 0:
            break
        parts.append(recipe.analyse(library.audio(take.id)[: _PIECES_EACH * PIECE_SECONDS * RATE])[:room])
    frames = Frames.join(parts)
    stretches = (frames[first : first + length] for first in range(0, len(frames) - length + 1, length))
    return [recipe.voice_of(stretch) for stretch in stretches if stretch.speech_seconds >= 1]


def describe_pruning(voice: MixtureModel) -> str:
    kept, count = int(voice.kept.sum()), len(voice.kept)
    return f"All {count:,} kept" if kept == count else f"{kept:,} of {count:,} kept, {count - kept:,} pruned"


def ranked_mixtures(voice: MixtureModel) -> tuple[Array, NDArray[np.bool_]]:
    """Each mixture's weight over the even share, and whether it was kept: the kept first, heaviest first."""
    order = np.lexsort((-voice.weights, ~voice.kept))
    return voice.weights[order] * len(order), voice.kept[order]


def similarity_range(matrix: Array) -> tuple[float, float]:
    """The ends of a colour scale for the pairs in `matrix`, on which unlike voices stay pale."""
    pairs = matrix[np.triu_indices(len(matrix), 1)]
    return float(pairs.min(initial=0)), float(pairs.max(initial=0.5))
