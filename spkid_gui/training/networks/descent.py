"""The loop that trains a network, and goes on from its checkpoint after a stop."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from numpy.random import Generator
from torch import Tensor, nn

from spkid_gui.progress import Progress
from spkid_gui.training.networks.layers import PRECISION, Convolution

CHECKPOINT_STEPS = 384
_WARM_UP_STEPS = 100
_FALLING_SHARE = 0.7
_MOMENTUM = 0.95
_LARGEST_BLOCK = 200  # larger matrices are orthogonalised in parts, which is much quicker


@dataclass(frozen=True)
class Run:
    steps: int
    checkpoint: Path
    rng: Generator  # whatever draws the batches must use this one, so that a resumed run is the same run
    progress: Progress


class Muon(torch.optim.SGD):
    """Nesterov momentum, orthogonalised. `torch.optim.Muon` would do, were it not tied to bfloat16."""

    def __init__(self, matrices: list[nn.Parameter], rate: float, decay: float) -> None:
        super().__init__(matrices, rate, weight_decay=decay)

    def step(self) -> None:
        for matrix in self.param_groups[0]["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            update = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
            blocks = update.to(PRECISION).chunk(1 + min(update.shape) // _LARGEST_BLOCK)
            matrix.grad = torch.cat([*map(_orthogonalised, blocks)]).float()
        super().step()


def _orthogonalised(matrix: Tensor) -> Tensor:
    """By five Newton-Schulz iterations, and scaled to the size of a step of AdamW."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return 0.2 * matrix.shape[1] ** 0.5 * matrix


def descend(
    model: nn.Module, loss_at: Callable[[float], Tensor], run: Run, rate: float, decay: float
) -> None:
    """Muon for the convolutions and AdamW for the rest. `loss_at` is told how much of the run is done."""
    matrices = [layer.weight for layer in model.modules() if isinstance(layer, Convolution)]
    others = [part for part in model.parameters() if all(part is not matrix for matrix in matrices)]
    muon = Muon(matrices, rate, decay)
    adam = torch.optim.AdamW(others, rate, weight_decay=0.01, fused=True)
    parts, first, recent = (model, muon, adam), 0, 0.0
    if run.checkpoint.exists():
        first, run.rng.bit_generator.state, *states = torch.load(run.checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    for step in range(first, run.steps):
        loss = loss_at(step / run.steps)
        loss.backward()
        pace = min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / run.steps) / _FALLING_SHARE)
        for optimiser in muon, adam:
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
            optimiser.zero_grad()
        recent += (loss.item() - recent) / min(step - first + 1, 100)
        run.progress(step / run.steps, f"Training, loss {recent:.3f}")
        if (step + 1) % CHECKPOINT_STEPS == 0:
            partial = run.checkpoint.with_suffix(".partial")
            torch.save(
                [step + 1, run.rng.bit_generator.state, *(part.state_dict() for part in parts)], partial
            )
            partial.replace(run.checkpoint)
    model.eval()
