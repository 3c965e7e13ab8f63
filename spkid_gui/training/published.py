"""The background models of the two published recipes."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from spkid_gui.corpus.speakers import Corpus
from spkid_gui.dsp.augmentation import degraded
from spkid_gui.dsp.degradations import looped
from spkid_gui.dsp.sounds import non_speech
from spkid_gui.dsp.units import RATE, Array, Audio
from spkid_gui.methods.gmm import DiagonalMixture, seeded_mixture
from spkid_gui.methods.pruned_em import fit_mixture
from spkid_gui.progress import Progress, part_of, tracked
from spkid_gui.recipes import rpca_gmm, snr_gmm
from spkid_gui.recipes.background import Background, to_arrays
from spkid_gui.recipes.front_end import Analysis, FrontEnd
from spkid_gui.recipes.speech_gate import SpeechGate, audible, gate_features

_CLIP_SAMPLES = 3 * RATE
_BACKGROUND_CLIPS = 2000
_BACKGROUND_FRAMES = 100_000
_SAMPLE_FRAMES = 10_000
_MIXTURES = 48
_FRAMES_TO_FIT = 40_000
_CLIPS_OF_EACH_KIND = 500


def fit_rpca_gmm(corpus: Corpus, rng: Generator, progress: Progress) -> Background:
    def fit(features: Array) -> Background:
        trainer = rpca_gmm.SpeakerTrainer.fit(rpca_gmm.principal_axes(features), features, rng)
        return to_arrays(trainer.pca, "pca") | to_arrays(trainer.ubm, "ubm")

    return _fit(corpus, rpca_gmm.FRONT_END, rpca_gmm.RpcaGmmEncoder.features, fit, rng, progress)


def fit_snr_gmm(corpus: Corpus, rng: Generator, progress: Progress) -> Background:
    def fit(features: Array) -> Background:
        return dict(zip(("ubm.weights", "ubm.rows"), snr_gmm.fit_full_mixture(features, rng), strict=True))

    return _fit(corpus, snr_gmm.FRONT_END, snr_gmm.SnrGmmEncoder.features, fit, rng, progress)


def _fit(
    corpus: Corpus,
    front_end: FrontEnd,
    features_of: Callable[[Analysis], Array],
    fit_ubm: Callable[[Array], Background],
    rng: Generator,
    progress: Progress,
) -> Background:
    def analyse(audio: Audio) -> Analysis:
        return front_end.analyse(front_end.windows(audio), slice(None))

    speakers = [[clip for clip in clips if len(clip)] for clips in corpus.recordings.values()]
    speakers = [clips for clips in speakers if clips]
    excerpts, features = [], []
    for turn in tracked(range(_BACKGROUND_CLIPS), part_of(progress, 0, 0.4), "Analysing"):
        excerpts.append(excerpt(speakers[turn % len(speakers)], rng))
        analysis = analyse(excerpts[-1])
        features.append(features_of(analysis)[analysis.weights[:, 0] > 0])
    frames = rng.permutation(np.concatenate(features))[:_BACKGROUND_FRAMES]
    progress(0.4, "Fitting the background")
    ubm = fit_ubm(frames)
    progress(0.6, "Learning what is not speech")
    gate = fit_speech_gate(excerpts, corpus.noises, lambda audio: analyse(audio).energies, rng)
    return {**ubm, **to_arrays(gate, "gate"), "sample": frames[:_SAMPLE_FRAMES].astype(np.float16)}


def excerpt(recordings: Sequence[Audio], rng: Generator) -> Audio:
    """A few seconds from a random place in one of `recordings`."""
    return looped(recordings[int(rng.integers(len(recordings)))], _CLIP_SAMPLES, rng)


def fit_speech_gate(
    speech: Sequence[Audio], noises: Sequence[Audio], energies_of: Callable[[Audio], Array], rng: Generator
) -> SpeechGate:
    """Learn from `speech`, and from `noises` with generated sounds. Half of each kind is degraded."""

    def unspoken() -> Audio:
        return excerpt(noises, rng) if noises and rng.random() < 0.4 else non_speech(_CLIP_SAMPLES, rng)

    def fit(draw: Callable[[], Audio]) -> DiagonalMixture:
        heard = []
        for _ in range(_CLIPS_OF_EACH_KIND):
            energies = energies_of(degraded(draw(), rng, noises) if rng.random() < 0.5 else draw())
            heard.append(gate_features(energies)[audible(energies) > 0])
        frames = rng.permutation(np.concatenate(heard))[:_FRAMES_TO_FIT]
        return fit_mixture(seeded_mixture(frames, _MIXTURES, rng), frames, iterations=30)[0]

    return SpeechGate(fit(lambda: excerpt(speech, rng)), fit(unspoken))
