"""The background models of the two published recipes."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from spkid_gui.dsp.augmentation import Surroundings
from spkid_gui.dsp.degradations import looped
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes import rpca_gmm, snr_gmm
from spkid_gui.recipes.background import Background, to_arrays
from spkid_gui.recipes.published import GmmEncoder, in_utterance

_CLIP_SAMPLES = 3 * RATE
_CLIPS = 2000
_FRAMES = 100_000
_SAMPLE_FRAMES = 10_000


def fit_rpca_gmm(voices: Sequence[Audio], _: Surroundings, rng: Generator, progress: Progress) -> Background:
    def fit(features: Array) -> Background:
        trainer = rpca_gmm.SpeakerTrainer.fit(rpca_gmm.principal_axes(features), features, rng)
        return to_arrays(trainer.pca, "pca") | to_arrays(trainer.ubm, "ubm")

    return _fit(voices, rpca_gmm.RpcaGmmEncoder, fit, rng, progress)


def fit_snr_gmm(voices: Sequence[Audio], _: Surroundings, rng: Generator, progress: Progress) -> Background:
    def fit(features: Array) -> Background:
        return dict(zip(("ubm.weights", "ubm.rows"), snr_gmm.fit_full_mixture(features, rng), strict=True))

    return _fit(voices, snr_gmm.SnrGmmEncoder, fit, rng, progress)


def _fit(
    voices: Sequence[Audio],
    encoder: type[GmmEncoder],
    fit_ubm: Callable[[Array], Background],
    rng: Generator,
    progress: Progress,
) -> Background:
    features, front_end = [], encoder.front_end
    for index in tracked(
        np.resize(rng.permutation(len(voices)), _CLIPS).tolist(), part_of(progress, 0, 0.7), "Analysing"
    ):
        analysis = front_end.analyse(looped(voices[index], _CLIP_SAMPLES, rng), slice(None))
        features.append(encoder.features(analysis)[in_utterance(analysis, front_end.framing) > 0])
    frames = rng.permutation(np.concatenate(features))[:_FRAMES]
    progress(0.7, "Fitting the background")
    return {**fit_ubm(frames), "sample": frames[:_SAMPLE_FRAMES].astype(np.float16)}
