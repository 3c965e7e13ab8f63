import numpy as np

from spkid_gui.methods.gmm import DiagonalMixture
from spkid_gui.methods.robust_pca import corrupted
from spkid_gui.recipes.registry import load_recipe
from spkid_gui.recipes.rpca_gmm import MIXTURES, SpeakerTrainer, principal_axes


def test_one_mixture_at_most_is_pruned():
    encoder = load_recipe("rpca-gmm").encoders["gmm"]
    sample = encoder.background_sample
    voice = encoder.fit(sample[sample[:, 0] > np.quantile(sample[:, 0], 0.9)])  # one kind of sound
    assert voice.kept.sum() == MIXTURES - 1
    assert not voice.weights[~voice.kept].any()


def test_huber_weights_shield_a_speaker_from_outliers():
    background = load_recipe("rpca-gmm").encoders["gmm"].background_sample
    clean = background[:3000]
    spoilt = corrupted(clean, 0.05, np.random.default_rng(0))
    assert np.any(spoilt != clean, axis=1).sum() == 150

    def inflation(robust):
        pca = principal_axes(background, robust)
        one_gaussian = DiagonalMixture(
            np.ones(1), np.zeros((1, pca.dimensions)), np.ones((1, pca.dimensions))
        )
        before, after = (
            np.frombuffer(SpeakerTrainer(pca, one_gaussian).model(features).parameters, "<f4")[-1]
            for features in (clean, spoilt)
        )
        return after / before

    assert inflation(robust=True) < 1.3 < inflation(robust=False)
