"""The SNR network: for each frame, the SNR in every group of filters and whether it is speech."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor, nn
from torch.nn import functional

from spkid_gui.dsp import fbank
from spkid_gui.dsp.fbank import FILTERS, GROUPS
from spkid_gui.dsp.units import Array, Audio, decibels
from spkid_gui.recipes import networks
from spkid_gui.training.networks.descent import CHECKPOINT_STEPS, Run, descend
from spkid_gui.training.networks.layers import PRECISION, Convolution, Linear, Residual, all_folded
from spkid_gui.training.networks.mixing import Mixer, energies_of, power_of, recorded_noise, true_snr

_WIDTH, _DILATIONS = 128, (1, 2, 4, 8, 12, 1)
_BATCH, _FRAMES = 32, 240
_POOL = 1024  # stretches of speech, which are drawn anew at each checkpoint
_LOWEST_DB, _HIGHEST_DB = -15, 35
_FALSE_ALARM_COST = 3  # where nobody speaks at all


class SnrNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = Convolution(FILTERS + GROUPS, _WIDTH, taps=3, stride=2)
        self.blocks = nn.Sequential(*(Residual(_WIDTH, dilation) for dilation in _DILATIONS))
        self.head = Linear(_WIDTH, 2 * (GROUPS + 1))  # each step answers for two frames

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """SNRs (N, T, G) in dB, and the log-odds of speech (N, T)."""
        hidden = self.blocks(self.stem(inputs.to(PRECISION)).relu_())
        outputs = self.head(hidden.float()).view(len(inputs), -1, GROUPS + 1)[:, : inputs.shape[1]]
        return 10 * outputs[..., 1:], outputs[..., 0]

    def folded(self) -> networks.SnrNetwork:
        return networks.SnrNetwork(self.stem.folded(), all_folded(self.blocks), self.head.folded())


def train_snr_network(voices: Sequence[Audio], mixer: Mixer, run: Run) -> networks.SnrNetwork:
    network, batches = SnrNetwork(), snr_batches(voices, mixer)
    descend(network, lambda done: snr_loss(network, *next(batches)), run, rate=0.004, decay=0.05)
    return network.folded()


def frame_snr_db(group_snr_db: Tensor) -> Tensor:
    """The mean of the groups' SNRs as powers."""
    return 10 * torch.log10((10 ** (group_snr_db.clamp(-30, 50) / 10)).mean(dim=-1))


def snr_loss(network: SnrNetwork, inputs: Array, true_db: Array, spoken: Array) -> Tensor:
    def error(found: Tensor, true: Tensor) -> Tensor:
        """An estimate beyond a limit is right if the truth is beyond it too."""
        true = true.clamp(_LOWEST_DB, _HIGHEST_DB)
        right = ((found < true) & (true == _LOWEST_DB)) | ((found > true) & (true == _HIGHEST_DB))
        return (functional.smooth_l1_loss(found, true, reduction="none", beta=3) * ~right).mean()

    found, log_odds = network(torch.from_numpy(inputs))
    true, speech = torch.from_numpy(true_db), torch.from_numpy(spoken)
    costs = torch.where(speech.amax(dim=1, keepdim=True) > 0, 1.0, _FALSE_ALARM_COST)
    detection = functional.binary_cross_entropy_with_logits(log_odds, speech, costs)
    return detection + 0.1 * error(found, true) + 0.05 * error(frame_snr_db(found), frame_snr_db(true))


def snr_batches(voices: Sequence[Audio], mixer: Mixer) -> Iterator[tuple[Array, Array, Array]]:
    """Inputs (N, T, F + G), true SNRs (N, T, G) and which frames are speech (N, T)."""
    rng = mixer.rng
    chances = np.array([len(voice) for voice in voices]) ** 0.7
    while True:
        lines = rng.random(_POOL) < 0.12
        drawn = rng.choice(len(voices), _POOL, p=chances / chances.sum())
        pool = [_labelled(voices[index], line, mixer) for index, line in zip(drawn, lines, strict=True)]
        energies, floors, labels = map(np.array, zip(*pool, strict=True))
        for _ in range(CHECKPOINT_STEPS):
            first, second = rng.integers(_POOL, size=(2, _BATCH))
            frames = int(rng.choice([64, 140, _FRAMES, _FRAMES]))
            # Somebody speaks throughout, or in spells, perhaps in turn with somebody fainter; or nobody does.
            kind = rng.choice(4, (_BATCH, 1, 1), p=[0.35, 0.25, 0.12, 0.28])
            spells = mixer.switching(_BATCH, frames, 25, 200)
            gains = np.select([kind == 0, kind < 3], [np.ones_like(spells), spells], np.float32(0))
            others = (kind == 2) * (1 - spells)
            fainter = others * 10 ** rng.uniform(-2, 0, (_BATCH, 1, 1)).astype(np.float32)
            speech = gains * energies[first, :frames] + fainter * energies[second, :frames]
            own_noise = gains * floors[first] + fainter * floors[second]
            spoken = gains[..., 0] * labels[first, :frames] + others[..., 0] * labels[second, :frames]

            # Pauses hold the recording's own noise, unless a gate has cut it out.
            noise = _noise(mixer, frames) + (1 - gains) * floors[first] * (rng.random((_BATCH, 1, 1)) < 0.5)
            microphones = mixer.microphones(lines[first])
            speech, own_noise, noise = speech * microphones, own_noise * microphones, noise * microphones
            heard = mixer.added(speech, noise)
            yield fbank.snr_network_input(heard), decibels(true_snr(speech, own_noise, noise, heard)), spoken


def _labelled(voice: Audio, line: bool, mixer: Mixer) -> tuple[Array, Array, Array]:
    """A stretch's energies (T, F), the noise that it came with (1, F), and its frames of speech (T,)."""
    speed = mixer.rng.uniform(0.88, 1.2)
    audio = mixer.stretch(voice, _FRAMES, speed)
    dry = energies_of(audio)
    above = power_of(np.maximum(dry - 4 * np.quantile(dry, 0.08, axis=0).astype(np.float32), 0))
    spoken = above > 10 ** (-22 / 10) * power_of(dry).mean()
    spoken = ndimage.grey_closing(ndimage.median_filter(spoken.astype(np.float32), 5), 7)
    energies = mixer.heard(audio, speed, room=mixer.rng.random() < 0.4, line=line)
    return energies, recorded_noise(energies), spoken


def _noise(mixer: Mixer, frames: int) -> Array:
    """A steady noise of any level; half of the time a sound as well, throughout or in loud bursts."""
    rng = mixer.rng
    steady_db = np.where(rng.random(_BATCH) < 0.5, rng.uniform(-5, 18, _BATCH), rng.uniform(18, 70, _BATCH))
    kind = rng.choice(3, _BATCH, p=[0.3, 0.3, 0.4])
    sound_db = np.choose(kind, [200, rng.uniform(-3, 20, _BATCH), rng.uniform(-16, 8, _BATCH)])
    bursts = np.maximum(mixer.switching(_BATCH, frames, 10, 60), (kind != 2)[:, None, None])
    return mixer.noise(steady_db, frames) + mixer.sound(sound_db, frames) * bursts
