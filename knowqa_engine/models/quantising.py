"""How weights are put into 8 bits."""

from collections.abc import Mapping

import numpy as np
import torch

from knowqa_engine.models.network import Network

Factors = Mapping[torch.nn.Module, torch.Tensor]


@torch.no_grad()
def smoothing(network: Network, *example: torch.Tensor) -> Factors:
    """For each linear layer, what scales down its largest input channels, as in SmoothQuant.

    All channels share one 8-bit range, and a few of them are twenty times the rest.
    """
    factors: dict[torch.nn.Module, torch.Tensor] = {}

    def note(layer: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        peaks = inputs[0].flatten(0, -2).abs().amax(0)
        factors.setdefault(layer, (peaks / peaks.median()).clamp(min=1).rsqrt())

    hooks = [layer.register_forward_pre_hook(note) for layer in network.modules() if type(layer) is torch.nn.Linear]
    network(*example)
    for hook in hooks:
        hook.remove()
    return factors


def in_bytes(rows: torch.Tensor, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to `largest`, and the scale of each row."""
    scales = rows.abs().amax(1).clamp(min=1e-9) / largest
    return (rows / scales[:, None]).round_().to(torch.int8).numpy(), scales.numpy()
