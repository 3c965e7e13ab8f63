"""Training the bundled networks. Only this package imports PyTorch."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch

from spkid_gui.dsp.augmentation import Surroundings
from spkid_gui.dsp.units import Audio
from spkid_gui.progress import Progress
from spkid_gui.recipes.networks import SnrNetwork, SpeakerNetwork, save_network
from spkid_gui.training.networks.descent import Run
from spkid_gui.training.networks.mixing import Mixer
from spkid_gui.training.networks.snr import train_snr_network
from spkid_gui.training.networks.speaker import train_speaker_network

_TRAINERS: dict[str, Callable[[Sequence[Audio], Mixer, Run], SnrNetwork | SpeakerNetwork]] = {
    "snr": train_snr_network,
    "speaker": train_speaker_network,
}


def train_network(
    name: str,
    voices: Sequence[Audio],
    surroundings: Surroundings,
    steps: int,
    seed: int,
    out: Path,
    progress: Progress,
) -> Path:
    """Write `name`.npz in `out`. Until then a checkpoint lies there, from which a stopped run goes on."""
    torch.manual_seed(seed)
    run = Run(steps, out / f"{name}-{steps}-{seed}.checkpoint", np.random.default_rng(seed), progress)
    path = save_network(_TRAINERS[name](voices, Mixer(voices, surroundings, run.rng), run), name, out)
    run.checkpoint.unlink(missing_ok=True)
    return path
