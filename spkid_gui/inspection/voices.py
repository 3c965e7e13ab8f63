"""The enrolled voices: how alike they are, as a matrix and as a map, and each one's mixtures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from spkid_gui.charts.chart import Axis, Cells, Chart, Mark, Names, Points, heat_map, shortened
from spkid_gui.charts.palette import LIGHT, Ink
from spkid_gui.dsp.units import RATE, Array
from spkid_gui.formats import counted
from spkid_gui.inspection.pca import cut_bars
from spkid_gui.progress import Progress, part_of, silent, tracked
from spkid_gui.recipes.frames import Frames
from spkid_gui.recipes.recipe import Recipe, Voice
from spkid_gui.recognition.recognizer import Recognizer
from spkid_gui.storage.library import Library

MOST_IN_MATRIX = 12
MOST_WITH_PIECES = 6
"""With so few speakers, each has a colour of their own, and the map also shows pieces of their takes."""

PIECE_SECONDS = 3
_PIECES_EACH = 12
_MOST_COLOURED = 200
_VOICES_AT_ONCE = 250
_LAYOUT_STEPS = 40


@dataclass(frozen=True, eq=False)
class VoiceSimilarity:
    recognizer: Recognizer
    similarity: Array  # (S, S) cosines, in the order of `speakers`
    positions: Array  # (S, 2) on the map
    piece_positions: Array  # (P, 2)
    piece_owners: NDArray[np.intp]  # (P,)

    @property
    def speakers(self) -> tuple[str, ...]:
        return self.recognizer.speakers

    def charts(self, speaker: str, ink_of: Callable[[str], int]) -> dict[str, Chart | str]:
        """With `speaker` as the chosen one. A sentence stands for a chart that cannot be drawn."""
        return {
            "mixtures": mixtures_chart(self.recognizer, speaker, ink_of(speaker)),
            "similarity": self._matrix(speaker),
            "map": self._map(speaker, ink_of),
        }

    def _matrix(self, speaker: str) -> Chart | str:
        """Everybody if they fit, else `speaker` and the most alike. Columns go by the rows' numbers."""
        own, *others = self._by_likeness(speaker)[:MOST_IN_MATRIX]
        if not others:
            return "Enrol a second speaker to compare the two."
        rows = sorted([own, *others]) if len(self.speakers) <= MOST_IN_MATRIX else [own, *others]
        names, values = [self.speakers[row] for row in rows], self.similarity[np.ix_(rows, rows)]
        np.fill_diagonal(values, np.nan)
        lowest, highest = float(np.nanmin(values)), float(np.nanmax(values))
        scale = min(lowest, 0), max(highest, 0.5)  # unlike voices stay pale
        choices = {(row, column): names[row] for row, column in np.ndindex(values.shape)}
        cells = Cells(values, names, names, "{row} and {column}: {value}", 2, scale, choices)
        chart, parts = heat_map("Similarity", "", "", cells), ", ".join(self.recognizer.recipe.encoders)
        return replace(
            chart,
            x=replace(chart.x, ticks={n: str(n) for n in range(1, len(names) + 1)}),
            y=replace(chart.y, ticks={n: f"{shortened(name, 15)}  {n}" for n, name in enumerate(names, 1)}),
            summary=f"Closest is {self.speakers[others[0]]}, at {self.similarity[own, others[0]]:z.2f}",
            explanation=f"The cosine between each two speakers' models ({parts}): 1 is the same voice. "
            "Click a row to choose a speaker.",
        )

    def _map(self, speaker: str, ink_of: Callable[[str], int]) -> Chart:
        count, order = len(self.speakers), self._by_likeness(speaker)
        inks = np.array([ink_of(name) % len(LIGHT.series) for name in self.speakers])
        marks: list[Mark] = [Points(self.positions, 2.5, ink="faint", opacity=0.6)]
        for ink in np.unique(inks).tolist() if count <= _MOST_COLOURED else []:
            marks += [
                Points(self.piece_positions[inks[self.piece_owners] == ink], 5, ink=ink, opacity=0.55),
                Points(self.positions[inks == ink], 13 if count <= MOST_WITH_PIECES else 8, ink=ink),
            ]
        ring: list[tuple[int, Ink]] = [(19, "text"), (16, "surface"), (13, ink_of(speaker))]
        marks += [Points(self.positions[order[:1]], size, ink=ink) for size, ink in ring]
        marks.append(Names(self.positions[order], [self.speakers[row] for row in order], ink="text"))
        points = np.concatenate([self.positions, self.piece_positions])
        margin = 0.13 * np.ptp(points, axis=0).max() or 1
        x, y = (
            Axis(span=(float(each.min() - margin), float(each.max() + margin)), shown=False)
            for each in points.T
        )
        pieces = f", and {PIECE_SECONDS} s pieces of their takes" if len(self.piece_owners) else ""
        summary = counted(count, "voice") + pieces
        explanation = "Alike voices lie closer. The directions mean nothing. Click a dot to choose a speaker."
        return Chart("Map of voices", x, y, marks, summary, explanation, equal_scales=True)

    def _by_likeness(self, speaker: str) -> NDArray[np.intp]:
        own = self.speakers.index(speaker)
        likeness = self.similarity[own].copy()
        likeness[own] = np.inf  # first, even beside a double
        return np.argsort(-likeness, kind="stable")


def compare_voices(recognizer: Recognizer, library: Library, progress: Progress = silent) -> VoiceSimilarity:
    """For one or more voices."""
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
    positions, of_pieces = np.split(layout(similarity, part_of(progress, 0.8, 1)), [count])
    return VoiceSimilarity(
        recognizer, similarity[:count, :count], positions, of_pieces, np.array(owners, np.intp)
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
    """Voices made from short stretches of the speaker's first takes."""
    recipe, parts = recognizer.recipe, [recognizer.recipe.no_frames]
    length = recipe.framing.count(PIECE_SECONDS)
    for _, audio in library.readable(library.takes(name)):
        if (room := _PIECES_EACH * length - sum(map(len, parts))) <= 0:
            break
        parts.append(recipe.analyse(audio[: _PIECES_EACH * PIECE_SECONDS * RATE])[:room])
    frames = Frames.join(parts)
    stretches = (frames[first : first + length] for first in range(0, len(frames) - length + 1, length))
    return [recipe.voice_of(stretch) for stretch in stretches if stretch.speech_seconds >= 1]


def mixtures_chart(recognizer: Recognizer, speaker: str, ink: Ink) -> Chart | str:
    if (mixtures := recognizer.recipe.mixtures(recognizer.voices[speaker])) is None:
        return f"{recognizer.recipe.name} uses no mixtures. Choose another recipe to see this."
    order, kept = np.lexsort((-mixtures.weights, ~mixtures.kept)), int(mixtures.kept.sum())
    count, shares = len(order), mixtures.weights[order] * len(order)
    return Chart(
        f"Mixtures of {speaker}",
        *cut_bars("Mixture, heaviest first", "Times the even share", shares, kept, "kept", ink),
        f"All {count:,} kept" if kept == count else f"{kept:,} of {count:,} kept, {count - kept:,} pruned",
        "Each mixture's share of this speaker's frames, as a multiple of the even share. "
        "Those that got too little are pruned, so each speaker has a model of their own size.",
    )
