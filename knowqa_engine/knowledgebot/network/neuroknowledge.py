"""The neuroknowledge representation module: a factored high-order Boltzmann machine."""

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from knowqa_engine.knowledgebot.encoding import RELATION, SUBJECT
from knowqa_engine.knowledgebot.network.inputs import WIDTH, Inputs
from knowqa_engine.knowledgebot.triplet import KINDS, ROLES

FACTORS = 256
KIND_COUNT, ROLE_COUNT = 2 + len(KINDS), 2 + len(ROLES)
_ENTITY_SCALE = 0.3  # the relation matters more than who is in it, and learns faster when entities start quiet


def visible_units(inputs: Inputs) -> tuple[Tensor, Tensor, Tensor]:
    """e_s, e_r and e_o of equation 1, [b, t, s, ...]. Each slot is the object once, with its preposition in e_r."""
    _, kind, role, plural = inputs.traits.unbind(-1)
    vectors = [_ENTITY_SCALE * inputs.word2vec(words) for words in (inputs.lemmas[..., :1], inputs.lemmas[..., 1:])]
    e_o = torch.cat([*vectors, one_hot(kind, KIND_COUNT), plural[..., None]], -1)
    e_s = e_o[:, :, SUBJECT, None]
    words = inputs.word2vec(inputs.words)
    clause = torch.cat([words[:, :, RELATION], 3.0 * inputs.flags[..., :3]], -1)[:, :, None]
    e_r = torch.cat([clause.expand(-1, -1, role.shape[2], -1), words, 3.0 * one_hot(role, ROLE_COUNT)], -1)
    return e_s, e_r, e_o


class Neuroknowledge(nn.Module):
    def __init__(self, dim: int) -> None:
        super().__init__()
        self.w_sf = nn.Linear(2 * dim + KIND_COUNT + 1, FACTORS)
        self.w_rf = nn.Linear(2 * dim + 3 + ROLE_COUNT, FACTORS)
        self.w_of = nn.Linear(2 * dim + KIND_COUNT + 1, FACTORS)
        self.w_nf = nn.Linear(FACTORS, WIDTH)
        # A factor's bias is the weight of a visible unit that is always on. At 1, no input silences the others.
        for layer in (self.w_sf, self.w_of):
            nn.init.ones_(layer.bias)

    def forward(self, e_s: Tensor, e_r: Tensor, e_o: Tensor) -> Tensor:
        """Equation 2: h_n."""
        return torch.sigmoid(self.activation(e_s, e_r, e_o))

    def activation(self, e_s: Tensor, e_r: Tensor, e_o: Tensor) -> Tensor:
        return self.w_nf(self.w_sf(e_s) * self.w_rf(e_r) * self.w_of(e_o))
