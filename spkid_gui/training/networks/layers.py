"""The layers of both networks. Activations are (N, T, channels). `folded` gives a layer's numpy twin."""

import math
from contextlib import ExitStack
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from spkid_gui.recipes import networks

PRECISION = torch.bfloat16 if torch.ops.mkldnn._is_mkldnn_bf16_supported() else torch.float32
"""Of the activations. bfloat16 is far quicker where the processor has it, and far slower elsewhere."""

_SQUEEZED = 48
_TRAINED_SIZE = 0.07  # the root mean square of a trained kernel, which Muon's steps are suited to


class Convolution(nn.Module):
    """A convolution over time with batch normalisation. Its weight is a matrix, as Muon needs."""

    def __init__(self, inputs: int, outputs: int, taps: int = 1, stride: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.taps, self.stride, self.dilation = taps, stride, dilation
        self.weight = nn.Parameter(torch.randn(outputs, taps * inputs) / math.sqrt(taps * inputs))
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, rows: Tensor) -> Tensor:
        # As an image with the channels last, which is the layout that PyTorch is quickest with on a CPU.
        kernel = self.weight.to(rows.dtype).view(len(self.weight), 1, self.taps, -1).permute(0, 3, 1, 2)
        padding = self.dilation * (self.taps // 2)
        image = rows[:, None].permute(0, 3, 1, 2)
        image = functional.conv2d(image, kernel, None, (1, self.stride), (0, padding), (1, self.dilation))
        return self.norm(image).permute(0, 2, 3, 1)[:, 0]

    def folded(self, before: nn.BatchNorm1d | None = None) -> networks.Layer:
        """With its normalisation folded in, and the one `before` it if there is one."""
        scale, bias = _affine(self.norm)
        weight = self.weight.T * scale
        if before:
            scale, shift = _affine(before)
            weight, bias = scale[:, None] * weight, bias + shift @ weight
        return _layer(weight, bias, self.taps, self.stride, self.dilation)


class Linear(nn.Linear):
    def folded(self) -> networks.Layer:
        return _layer(self.weight.T, self.bias)


class Residual(nn.Module):
    """A bottleneck block, with squeeze-and-excitation if asked."""

    def __init__(self, width: int, dilation: int, excite: bool = False) -> None:
        super().__init__()
        self.narrow = Convolution(width, width // 2, 3, dilation=dilation)
        self.widen = Convolution(width // 2, width)
        nn.init.constant_(self.widen.norm.weight, 0.5)
        self.excitation = nn.ModuleList([Linear(width, _SQUEEZED), Linear(_SQUEEZED, width)] * excite)

    def forward(self, rows: Tensor, shares: Tensor | None = None) -> Tensor:
        change = self.widen(self.narrow(rows).relu_())
        if self.excitation and shares is not None:
            squeeze, excite = self.excitation
            gains = 2 * excite(squeeze((shares.to(rows.dtype) @ change).float()).relu()).sigmoid()
            change = change * gains.to(rows.dtype)
        return (rows + change).relu_()

    def folded(self) -> networks.Residual:
        return networks.Residual(self.narrow.folded(), self.widen.folded(), all_folded(self.excitation))


def all_folded(layers: nn.Module) -> tuple[Any, ...]:
    return tuple(layer.folded() for layer in layers.children())


def unfold(network: nn.Module, folded: object, *sample: Tensor) -> None:
    """Give a new `network` the layers of a `folded` one, normalised for inputs like those of `sample`."""

    def keep_function(norm: nn.BatchNorm1d | nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0].float().transpose(0, 1).flatten(1), dim=1, correction=0)
        norm.bias += norm.weight * mean
        norm.weight *= (variance + norm.eps).sqrt()

    norms = [part for part in network.modules() if isinstance(part, nn.BatchNorm1d | nn.BatchNorm2d)]
    with torch.no_grad(), ExitStack() as hooks:
        _copy_layers(network, folded)
        for norm in norms:
            hooks.enter_context(norm.register_forward_pre_hook(keep_function))
        network(*sample)


def _copy_layers(module: Any, folded: Any) -> None:
    if isinstance(module, nn.ModuleList):
        for pair in zip(module, folded, strict=True):
            _copy_layers(*pair)
    elif isinstance(module, Convolution | Linear):
        weight, bias = torch.from_numpy(folded.weight.T), torch.from_numpy(folded.bias)
        if isinstance(module, Convolution):
            scale = weight.square().mean(dim=1).sqrt() / _TRAINED_SIZE + 1e-8
            module.weight.copy_(weight / scale[:, None])
            module.norm.load_state_dict({"weight": scale, "bias": bias}, strict=False)
        else:
            module.load_state_dict({"weight": weight, "bias": bias})
    elif isinstance(module, nn.Module):
        for name, part in vars(folded).items():
            _copy_layers(getattr(module, name), part)


def _affine(norm: nn.BatchNorm1d | nn.BatchNorm2d) -> tuple[Tensor, Tensor]:
    scale = norm.weight / (norm.running_var + norm.eps).sqrt()
    return scale, norm.bias - scale * norm.running_mean


def _layer(weight: Tensor, bias: Tensor, taps: int = 1, stride: int = 1, dilation: int = 1) -> networks.Layer:
    matrix, vector = (np.ascontiguousarray(tensor.detach().numpy()) for tensor in (weight, bias))
    return networks.Layer(matrix, vector, np.array([taps, stride, dilation]))
