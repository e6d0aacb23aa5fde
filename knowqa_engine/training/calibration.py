"""Fits a `Calibrator`."""

from dataclasses import replace

import numpy as np
import torch

from knowqa_engine.models.calibration import Calibrator

MEMBERS = 5


def fit(signals: np.ndarray, right: np.ndarray, seed: int = 0) -> Calibrator:
    mean, scale = signals.mean(0), signals.std(0) + 1e-3
    fitted = fit_scaled((signals - mean) / scale, right, seed, np.zeros(len(right)), width=16, epochs=25)
    weights = fitted.hidden / scale[:, None]
    return replace(fitted, hidden=weights, hidden_bias=fitted.hidden_bias - mean @ weights)


def fit_scaled(
    signals: np.ndarray, right: np.ndarray, seed: int, priors: np.ndarray, width: int, epochs: int, dropout: float = 0
) -> Calibrator:
    """Trains several networks and joins them into one that averages their logits. Its threshold is left at 0."""
    torch.manual_seed(seed)
    inputs, targets, offsets = (torch.tensor(each, dtype=torch.float32) for each in (signals, right, priors))
    hidden = torch.nn.Linear(signals.shape[1], MEMBERS * width)
    output = torch.nn.Parameter(torch.randn(MEMBERS, width) / width**0.5)
    bias = torch.nn.Parameter(torch.zeros(MEMBERS))
    optimizer = torch.optim.AdamW([*hidden.parameters(), output, bias], weight_decay=0.1)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(inputs)).split(512)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=len(batches))
    for batch in batches:
        seen = torch.nn.functional.dropout(inputs[batch], dropout)
        logits = (hidden(seen).tanh().view(-1, MEMBERS, width) * output).sum(-1) + bias + offsets[batch, None]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets[batch, None].expand_as(logits))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return Calibrator(
        hidden=hidden.weight.detach().numpy().T,
        hidden_bias=hidden.bias.detach().numpy(),
        output=output.detach().numpy().ravel() / MEMBERS,
        output_bias=bias.detach().numpy().mean(keepdims=True),
        threshold=np.zeros(1, np.float32),
    )
