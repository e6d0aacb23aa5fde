"""Pretrains the Boltzmann machine without labels, by contrastive divergence."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from knowqa_engine.knowledgebot.network.neuroknowledge import Neuroknowledge
from knowqa_engine.training.size import sized

STEPS = 300
BATCH = 512


def pretrain(machine: Neuroknowledge, e_s: Tensor, e_r: Tensor, e_o: Tensor) -> None:
    """The visible units are Gaussian. Each step redraws one of the three groups given the other two and h_n."""
    layers, data = (machine.w_sf, machine.w_rf, machine.w_of), (e_s, e_r, e_o)
    optimizer = torch.optim.AdamW(machine.parameters(), 3e-4, weight_decay=0.1)
    for step in range(sized(STEPS, 3)):
        rows, group = torch.randint(len(e_s), (BATCH,), device=e_s.device), step % 3
        real = [units[rows] for units in data]
        with torch.no_grad():
            given = machine(*real).bernoulli() @ machine.w_nf.weight
            for other in {0, 1, 2} - {group}:
                given = given * layers[other](real[other])
            dreamt = [*real[:group], data[group].mean(0) + given @ layers[group].weight, *real[group + 1 :]]
        optimizer.zero_grad()
        (_free_energy(machine, *real) - _free_energy(machine, *dreamt)).backward()
        optimizer.step()


def _free_energy(machine: Neuroknowledge, e_s: Tensor, e_r: Tensor, e_o: Tensor) -> Tensor:
    """Without the terms that hold no weights."""
    return -softplus(machine.activation(e_s, e_r, e_o)).sum(-1).mean()
