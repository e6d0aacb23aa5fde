"""Fits a `Calibrator`."""

import numpy as np
import torch

from knowqa_engine.models.calibration import Calibrator

MEMBERS = 5
WIDTH = 16
EPOCHS = 25


def fit(signals: np.ndarray, right: np.ndarray, seed: int = 0) -> Calibrator:
    """Trains several networks and joins them into one that averages their logits. Its threshold is left at 0."""
    torch.manual_seed(seed)
    mean, scale = signals.mean(0), signals.std(0) + 1e-3
    inputs, targets = torch.tensor((signals - mean) / scale), torch.tensor(right, dtype=torch.float32)
    hidden = torch.nn.Linear(signals.shape[1], MEMBERS * WIDTH)
    output = torch.nn.Parameter(torch.randn(MEMBERS, WIDTH) / WIDTH**0.5)
    bias = torch.nn.Parameter(torch.zeros(MEMBERS))
    optimizer = torch.optim.AdamW([*hidden.parameters(), output, bias], weight_decay=0.1)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(inputs)).split(512)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=len(batches))
    for batch in batches:
        logits = (hidden(inputs[batch]).tanh().view(-1, MEMBERS, WIDTH) * output).sum(-1) + bias
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets[batch, None].expand_as(logits))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    weights = hidden.weight.detach().numpy().T / scale[:, None]
    return Calibrator(
        hidden=weights,
        hidden_bias=hidden.bias.detach().numpy() - mean @ weights,
        output=output.detach().numpy().ravel() / MEMBERS,
        output_bias=bias.detach().numpy().mean(keepdims=True),
        threshold=np.zeros(1, np.float32),
    )
