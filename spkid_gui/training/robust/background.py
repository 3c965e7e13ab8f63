"""The whole background model of `robust`, stage by stage."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from spkid_gui.corpus.speakers import Corpus
from spkid_gui.dsp.augmentation import degraded
from spkid_gui.dsp.degradations import babble, unit_power
from spkid_gui.dsp.fbank import FRAMING
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes.background import to_arrays
from spkid_gui.recipes.robust.encoder import Cohort
from spkid_gui.recipes.robust.features import BANDS, RAMP, BandFrontEnd, band_features
from spkid_gui.recipes.robust.network import Network, SpeechDetector
from spkid_gui.recipes.robust.supervectors import (
    BandModel,
    Statistics,
    Supervector,
    clip_supervector,
    posteriors_of,
    voice_supervector,
)
from spkid_gui.training.robust.batches import at_speed
from spkid_gui.training.robust.detector import learn_detector
from spkid_gui.training.robust.discriminant import learn_discriminant
from spkid_gui.training.robust.ubm import compensated, fit_band

BandFrames: TypeAlias = tuple[Array, Array, Array]
"""One band's features, the same after mean subtraction, and the frames' weights."""

EPOCHS = 64
DETECTOR_STEPS = 5000

_MOST_SECONDS_A_SPEAKER = 180
_BABBLE_TALKERS = 4, 6, 10, 16, 30
_CLIP_SECONDS = 3
_MOST_CLIPS_A_SPEAKER = 20
_MOST_CLIPS = 3000
_MIXTURE_FRAMES = 150_000
_COHORT_CLIPS = 2000
# Each clip is heard at these speeds, degraded or not. At another speed it counts as another speaker's.
_VARIANTS = (1.0, False), (1.0, True), (1.0, True), (0.9, True), (1.1, True)


def fit_robust(corpus: Corpus, rng: Generator, progress: Progress) -> dict[str, NDArray[Any]]:
    for_material, for_discriminant, for_detector, for_bands = rng.spawn(4)
    voices = [
        np.concatenate([*map(unit_power, own)])[: _MOST_SECONDS_A_SPEAKER * RATE]
        for own in corpus.recordings.values()
    ]
    murmurs = [babble(30 * RATE, voices, for_material, talkers) for talkers in _BABBLE_TALKERS]
    noises = [*corpus.noises, *murmurs]
    discriminant = learn_discriminant(voices, noises, EPOCHS, for_discriminant, part_of(progress, 0, 0.75))
    wordless = [*corpus.noises, *murmurs[2:]]  # a few voices at once are still speech
    detector = learn_detector(voices, wordless, DETECTOR_STEPS, for_detector, part_of(progress, 0.75, 0.85))
    bands = fit_bands(voices, noises, discriminant, detector, for_bands, part_of(progress, 0.85, 1))
    return discriminant.to_arrays("discriminant") | detector.to_arrays() | bands


def fit_bands(
    voices: Sequence[Audio],
    noises: Sequence[Audio],
    discriminant: Network,
    detector: SpeechDetector,
    rng: Generator,
    progress: Progress,
) -> dict[str, Array]:
    """Every band's model and the cohort, from clips of the voices under many conditions."""
    clips, front_end = _clips(voices, rng), BandFrontEnd(detector)

    def hear(audio: Audio, speed: float, degrade: bool) -> Iterator[BandFrames]:
        audio = at_speed(audio, speed)
        windows = FRAMING.cut(degraded(audio, rng, noises) if degrade else audio)
        analysis = front_end.analyse(windows, slice(0, len(windows)))
        for features, weights in zip(
            band_features(analysis, discriminant), RAMP(analysis.band_snr_db).T, strict=True
        ):
            yield *features, weights

    sampling = tracked(clips, part_of(progress, 0, 0.2), "Sampling frames")
    analyses = (hear(clip, *_VARIANTS[index % len(_VARIANTS)]) for index, (_, clip) in enumerate(sampling))
    frames = _sample_frames(
        analyses, _MIXTURE_FRAMES / (len(clips) * FRAMING.count(_CLIP_SECONDS) * 0.6), rng
    )
    fitting = tracked(BANDS, part_of(progress, 0.2, 0.3), "Fitting mixtures")
    models = [fit_band(band, *frames.pop(0), rng) for band in fitting]

    # A row for each variant of each clip.
    gathered = [_no_statistics(model, len(clips) * len(_VARIANTS)) for model in models]
    for number, (_, clip) in enumerate(
        tracked(clips, part_of(progress, 0.3, 0.85), "Learning how a voice varies")
    ):
        for row, variant in enumerate(_VARIANTS, number * len(_VARIANTS)):
            for model, (counts, sums), (features, normalised, weights) in zip(
                models, gathered, hear(clip, *variant), strict=True
            ):
                posteriors = posteriors_of(normalised, model.pca, model.ubm)
                counts[row], sums[row] = model.statistics(features, posteriors, weights)

    people = np.array([(speaker, speed) for speaker, _ in clips for speed, _ in _VARIANTS])
    speakers = np.unique(people, axis=0, return_inverse=True)[1].ravel()
    compensating = tracked(models, part_of(progress, 0.85, 1), "Compensating")
    models = [
        compensated(model, band, speakers, rng) for model, band in zip(compensating, gathered, strict=True)
    ]

    def pooled(rows: NDArray[np.intp]) -> list[Statistics]:
        return [Statistics(counts[rows].sum(axis=0), sums[rows].sum(axis=0)) for counts, sums in gathered]

    real = np.unique(speakers[people[:, 1] == 1])
    cohort = [voice_supervector(models, pooled(np.flatnonzero(speakers == speaker))) for speaker in real]
    sample = rng.permutation(len(speakers))[:_COHORT_CLIPS, None]
    arrays = to_arrays(
        fit_cohort(cohort, [clip_supervector(models, pooled(row)) for row in sample]), "cohort"
    )
    for band, model in zip(BANDS, models, strict=True):
        arrays |= to_arrays(model, band.name)
    return {name: np.asarray(array, np.float32, order="C") for name, array in arrays.items()}


def _clips(voices: Sequence[Audio], rng: Generator) -> list[tuple[int, Audio]]:
    """Clips with their speaker's number, spread through each voice so that they span its recordings."""
    clips: list[tuple[int, Audio]] = []
    for speaker in rng.permutation(len(voices)):
        voice = voices[speaker]
        pieces = np.array_split(voice, max(1, round(len(voice) / (_CLIP_SECONDS * RATE))))
        if len(pieces) > 1:
            clips += [(speaker, piece) for piece in pieces[:: 1 + (len(pieces) - 1) // _MOST_CLIPS_A_SPEAKER]]
    return clips[:_MOST_CLIPS]


def _sample_frames(
    analyses: Iterator[Iterator[BandFrames]], share: float, rng: Generator
) -> list[tuple[Array, Array]]:
    """Each band's features and normalised features, for frames drawn by their weight in that band."""
    drawn: list[list[tuple[Array, Array]]] = [[] for _ in BANDS]
    for analysis in analyses:
        for band, (features, normalised, weights) in zip(drawn, analysis, strict=True):
            chosen = rng.random(len(weights)) < share * (weights + 2e-3)  # a few even of a missing band
            band.append((features[chosen], normalised[chosen]))
    return [(np.concatenate([f for f, _ in band]), np.concatenate([n for _, n in band])) for band in drawn]


def _no_statistics(model: BandModel, clips: int) -> Statistics:
    shape = clips, *model.means.shape
    return Statistics(np.zeros(shape[:2], np.float32), np.zeros(shape, np.float32))


def fit_cohort(voices: Sequence[Supervector], clips: Sequence[Supervector]) -> Cohort:
    coordinates = np.array([clip.coordinates for clip in clips])
    voice_coordinates = np.array([voice.coordinates for voice in voices])
    cosines = np.array([clip.vector for clip in clips]) @ np.array([voice.vector for voice in voices]).T
    unexplained = np.abs(cosines - coordinates @ voice_coordinates.T)
    residual = (1.4826 * np.median(unexplained)) ** 2  # a median, as some of the clips are the voice's own
    covariance = np.cov(coordinates, rowvar=False, dtype=np.float32)
    cohort = Cohort(voice_coordinates, covariance, np.asarray(residual, np.float32))
    spreads = np.array([cohort.spread(voice) for voice in voices], np.float32)
    return replace(cohort, voices=voice_coordinates / spreads[:, None])
