"""The background model of `robust`, fitted around the bundled networks to clips heard in many places."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from spkid_gui.dsp.augmentation import Place, Surroundings, at_speed
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes.background import to_arrays
from spkid_gui.recipes.front_end import Analysis
from spkid_gui.recipes.places import place_features
from spkid_gui.recipes.robust.bands import BANDS, FRONT_END, RAMP, band_features
from spkid_gui.recipes.robust.network_encoder import Pooling
from spkid_gui.recipes.robust.supervectors import BandModel, Statistics, posteriors_of
from spkid_gui.training.robust.backend import fit_backend, fit_places
from spkid_gui.training.robust.bands import compensated, fit_band, fit_cohort

_CLIP_SECONDS = 3
_MOST_CLIPS_A_SPEAKER = 12
_MOST_CLIPS = 3600
_CLIPS_A_PLACE = 20
_MIXTURE_FRAMES = 150_000
# Each clip is heard at these speeds, in a place or as it is. At another speed it counts as another speaker's.
_VARIANTS = (1.0, False), (1.0, True), (1.0, True), (1.1, True), (0.9, True)
_AS_RECORDED = -1


def fit_robust(
    voices: Sequence[Audio], surroundings: Surroundings, rng: Generator, progress: Progress
) -> dict[str, NDArray[Any]]:
    clips = _clips(voices, rng)
    places = [
        Place.at_random(rng, surroundings) for _ in range(len(clips) * len(_VARIANTS) // _CLIPS_A_PLACE)
    ]
    # A row for each variant of each clip.
    rows = [(speaker, speed, clip, moved) for speaker, clip in clips for speed, moved in _VARIANTS]
    where = np.where([moved for *_, moved in rows], rng.integers(len(places), size=len(rows)), _AS_RECORDED)
    people = np.array([row[:2] for row in rows])
    speakers, real = np.unique(people, axis=0, return_inverse=True)[1].ravel(), people[:, 1] == 1

    def hear(row: int) -> Analysis:
        _, speed, clip, moved = rows[row]
        audio = at_speed(clip, speed)
        return FRONT_END.analyse(places[where[row]](audio, rng) if moved else audio, slice(None))

    sample = rng.permutation(len(rows))[: len(clips) // 2].tolist()
    frames = _sample_frames(map(hear, tracked(sample, part_of(progress, 0, 0.07), "Sampling frames")), rng)
    models = [
        fit_band(band, *frames.pop(0), rng)
        for band in tracked(BANDS, part_of(progress, 0.07, 0.15), "Fitting mixtures")
    ]

    gathered, embeddings, acoustics = [_no_statistics(model, len(rows)) for model in models], [], []
    for row in tracked(range(len(rows)), part_of(progress, 0.15, 0.85), "Learning how a voice varies"):
        analysis = hear(row)
        weights = RAMP(analysis.band_snr_db).T
        for model, (counts, sums), (features, normalised), weight in zip(
            models, gathered, band_features(analysis), weights[1:], strict=True
        ):
            posteriors = posteriors_of(normalised, model.pca, model.ubm)
            counts[row], sums[row] = model.statistics(features, posteriors, weight)
        embeddings.append(Pooling(analysis.energies, weights[0]).embedding)
        acoustics.append(place_features(analysis.filter_bank, analysis.speech))

    compensating = tracked(models, part_of(progress, 0.85, 1), "Compensating")
    models = [
        compensated(model, band, speakers, rng) for model, band in zip(compensating, gathered, strict=True)
    ]
    parts = {band.name: model for band, model in zip(BANDS, models, strict=True)} | {
        "cohort": fit_cohort(models, gathered, speakers, real, rng),
        "network": fit_backend(np.array(embeddings), speakers, real, rng),
        "places": fit_places(np.array(acoustics), where, where == _AS_RECORDED),
    }
    arrays = {
        name: array for prefix, part in parts.items() for name, array in to_arrays(part, prefix).items()
    }
    return {name: np.asarray(array, np.float32, order="C") for name, array in arrays.items()}


def _clips(voices: Sequence[Audio], rng: Generator) -> list[tuple[int, Audio]]:
    """Clips with their speaker's number, spread through each voice so that they span its recordings.

    Long voices are drawn first, since they are the likeliest to span several days.
    """
    clips: list[tuple[int, Audio]] = []
    for speaker in np.argsort(rng.exponential(size=len(voices)) / [len(voice) ** 2 for voice in voices]):
        pieces = np.array_split(voices[speaker], max(1, round(len(voices[speaker]) / (_CLIP_SECONDS * RATE))))
        if len(pieces) > 1:
            clips += [(speaker, piece) for piece in pieces[:: 1 + (len(pieces) - 1) // _MOST_CLIPS_A_SPEAKER]]
    return clips[:_MOST_CLIPS]


def _sample_frames(analyses: Iterable[Analysis], rng: Generator) -> list[tuple[Array, Array]]:
    """Each band's features and normalised features, for frames drawn by their weight in that band."""
    drawn: list[list[Array]] = [[] for _ in BANDS]
    for analysis in analyses:
        weights = RAMP(analysis.band_snr_db).T[1:] + 2e-3  # a few even of a missing band
        for band, both, weight in zip(drawn, band_features(analysis), weights, strict=True):
            band.append(np.stack(both, axis=1)[rng.random(len(weight)) < weight])
    samples = (rng.permutation(np.concatenate(band))[:_MIXTURE_FRAMES] for band in drawn)
    return [(sample[:, 0], sample[:, 1]) for sample in samples]


def _no_statistics(model: BandModel, clips: int) -> Statistics:
    shape = clips, *model.means.shape
    return Statistics(np.zeros(shape[:2], np.float32), np.zeros(shape, np.float32))
