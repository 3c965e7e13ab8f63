"""Needs the `train` extra."""

import numpy as np
import pytest

from spkid_gui.dsp import fbank
from spkid_gui.progress import Cancelled, silent
from tests.talking import ADA, clips

torch = pytest.importorskip("torch")

from spkid_gui.training.networks import descent, layers, mixing, snr, speaker  # noqa: E402


@pytest.fixture
def energies(monkeypatch):
    for module in snr, speaker:
        monkeypatch.setattr(module, "PRECISION", torch.float32)
    torch.manual_seed(0)
    return mixing.energies_of(clips(ADA)[0])[:151]


def unsettled(network):
    """With batch normalisation that does something."""
    for name, buffer in network.named_buffers():
        if "running" in name:
            buffer.uniform_(0.5, 1.5)
    return network.eval().requires_grad_(False)


def test_numpy_runs_the_snr_network_as_pytorch_does(energies):
    network = unsettled(snr.SnrNetwork())
    snr_db, log_odds = network(torch.from_numpy(fbank.snr_network_input(energies)[None]))
    ratios, chances = network.folded()(energies)
    assert 10 * np.log10(ratios) == pytest.approx(snr_db[0].clamp(-30, 50).numpy(), abs=1e-2)
    assert chances == pytest.approx(log_odds[0].sigmoid().numpy(), abs=1e-4)


def test_numpy_runs_the_speaker_network_as_pytorch_does(energies):
    network, weights = (
        unsettled(speaker.SpeakerNetwork()),
        np.random.default_rng(0).random((1, 151), np.float32),
    )
    network.attention.normal_()
    inputs = fbank.speaker_network_input(energies[None], weights)
    twin = network.folded()
    expected = network(torch.from_numpy(inputs), torch.from_numpy(weights)).numpy()
    assert twin.embeddings(*twin.steps(energies[None], weights)) == pytest.approx(expected, abs=2e-3)


def test_a_folded_network_unfolds_to_the_same_function(energies):
    twin, network = unsettled(speaker.SpeakerNetwork()).folded(), speaker.SpeakerNetwork()
    batch, weights = energies[:150].reshape(5, 30, -1), np.ones((5, 30), np.float32)
    sample = torch.from_numpy(fbank.speaker_network_input(batch, weights)), torch.from_numpy(weights)
    layers.unfold(network, twin, *sample)
    expected = twin.embeddings(*twin.steps(batch, weights))
    assert network(*sample).detach().numpy() == pytest.approx(expected, abs=0.01)


def test_training_learns_and_a_stopped_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(descent, "CHECKPOINT_STEPS", 50)

    def train(name, progress=silent):
        torch.manual_seed(0)
        layer, run = (
            layers.Convolution(4, 2),
            descent.Run(200, tmp_path / name, np.random.default_rng(0), progress),
        )
        losses = []

        def loss_at(done):
            rows = torch.from_numpy(run.rng.standard_normal((8, 50, 4), np.float32))
            losses.append(((layer(rows) - rows[..., :2]) ** 2).mean())
            return losses[-1]

        descent.descend(layer, loss_at, run, rate=0.1, decay=0)
        return layer.weight.detach(), losses

    def stop(fraction, activity):
        if fraction > 0.6:
            raise Cancelled

    unbroken, losses = train("unbroken")
    assert losses[-1] < losses[0] / 10
    with pytest.raises(Cancelled):
        train("stopped", stop)
    resumed, losses = train("stopped")
    assert len(losses) == 100 and torch.equal(resumed, unbroken)
