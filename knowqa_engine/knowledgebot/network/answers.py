"""The answer module: from the question and the triplets found, a mention or a closed answer."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from knowqa_engine.knowledgebot.encoding import RELATION, SUBJECT
from knowqa_engine.knowledgebot.network.inputs import WIDTH, Inputs, mlp, pick
from knowqa_engine.knowledgebot.outcomes import DIRECTIONS, OUTCOMES

_EDGES, _EDGE_WIDTH = 7, 24
_NEVER = -1e4


@dataclass(frozen=True)
class Logits:
    answer: Tensor  # [b, outcome + j * s] the closed answers, then each slot of each triplet found
    members: Tensor  # [b, j, s] whether a slot belongs in a list or count
    directions: Tensor  # [b, j, direction] which way a path goes through each triplet


class _Layer(nn.Module):
    """Each token hears those it is linked with, then attends to all."""

    def __init__(self) -> None:
        super().__init__()
        self.say = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, _EDGES * _EDGE_WIDTH))
        self.hear = nn.Linear(_EDGES * _EDGE_WIDTH, WIDTH)
        self.attend = nn.TransformerEncoderLayer(WIDTH, 4, 2 * WIDTH, 0.0, "gelu", batch_first=True, norm_first=True)

    def forward(self, tokens: Tensor, edges: Tensor, present: Tensor) -> Tensor:
        said = self.say(tokens).unflatten(-1, (_EDGES, _EDGE_WIDTH))
        tokens = tokens + self.hear(torch.einsum("bnme,bmed->bned", edges, said).flatten(-2))
        return self.attend(tokens, src_key_padding_mask=~present)


class AnswerModule(nn.Module):
    def __init__(self, dim: int, layers: int = 3) -> None:
        super().__init__()
        self.crossing = nn.Linear(2 * dim, WIDTH, bias=False)
        self.asked_way = nn.Linear(dim, WIDTH)
        self.agreement = nn.Linear(WIDTH, WIDTH)
        self.slot = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH))
        self.hop = nn.Embedding(4, WIDTH)
        self.hops_left = nn.Embedding(3, WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(layers))
        self.norm = nn.LayerNorm(WIDTH)
        self.closed = mlp(WIDTH, len(OUTCOMES))
        self.mention = mlp(WIDTH, 2 + len(DIRECTIONS))
        for table in (self.hop, self.hops_left):
            nn.init.normal_(table.weight, std=0.2)

    def forward(
        self, inputs: Inputs, slots: Tensor, words: Tensor, state: Tensor, chain: Tensor, hops: Tensor
    ) -> Logits:
        """Equation 5. `hops` [b] says how much of each chain is not padding."""
        hop = torch.arange(chain.shape[1], device=chain.device)
        filled = pick(inputs.filled, chain) & (hop < hops[:, None])[..., None]
        place = self.hop(hop.clamp(max=3)) + self.hops_left((hops[:, None] - 1 - hop).clamp(0, 2))
        # A relation crossed backwards counts as its opposite, and the crossings add up to the whole way.
        e_r = inputs.word2vec(pick(inputs.words, chain))
        e_r = torch.cat([e_r[:, :, RELATION], e_r[:, :, SUBJECT:].sum(2)], -1)
        crossings = self.crossing(e_r) * (_senses(inputs, chain) * filled[..., 0])[..., None]
        asked_way = self.asked_way(inputs.word2vec(inputs.question[..., 0] * ~_in_mentions(inputs)))
        state = state + self.agreement(crossings.sum(1) * asked_way)
        found = self.slot(pick(slots, chain)) + (place + crossings)[:, :, None]
        tokens = torch.cat([state[:, None], words, found.flatten(1, 2)], 1)
        present = torch.cat([torch.ones_like(inputs.asked[:, :1]), inputs.asked, filled.flatten(1)], 1)
        edges = _edges(inputs, chain, 1 + words.shape[1]) * present[:, None, :, None]
        edges = edges / edges.sum(2, keepdim=True).clamp(min=1)
        for layer in self.layers:
            tokens = layer(tokens, edges, present)
        tokens = self.norm(tokens)
        scores = self.mention(tokens[:, 1 + words.shape[1] :]).unflatten(1, filled.shape[1:]).float()
        is_mention = filled & (pick(inputs.traits, chain)[..., 0] > 0)
        pointer, members = scores[..., :2].masked_fill(~is_mention[..., None], _NEVER).unbind(-1)
        answer = torch.cat([self.closed(tokens[:, 0]).float(), pointer.flatten(1)], -1)
        return Logits(answer, members, scores[:, :, SUBJECT, 2:])


def _in_mentions(inputs: Inputs) -> Tensor:
    """[b, q] which question words name things."""
    return inputs.question_links[:, :, SUBJECT:, :, 0].amax((1, 2)) > 0


def _senses(inputs: Inputs, chain: Tensor) -> Tensor:
    """[b, j] on a walk from the first thing that the question names: 1 where a triplet is entered at its subject,
    -1 where at an argument, and 0 where the walk does not reach it."""
    entities = pick(inputs.traits[..., 0], chain)
    here = (inputs.traits[..., 0] * inputs.named_first).amax((1, 2))
    senses = []
    for slots in entities.unbind(1):
        entered = (slots == here[:, None]) & (slots > 0)
        senses.append(2.0 * entered[:, SUBJECT] - 1.0 * entered.any(1))
        here = torch.where(entered.any(1), (slots * ~entered).amax(1), here)
    return torch.stack(senses, 1)


def _edges(inputs: Inputs, chain: Tensor, offset: int) -> Tensor:
    """[b, token, token, edge] among the state, the question's words and (from `offset`) the slots found."""
    size = inputs.filled.shape[2]
    same = inputs.sameness(chain, chain).flatten(3, 4).flatten(1, 2)
    row = chain.repeat_interleave(size, 1)
    gap = row[:, None] - row[..., None]
    entity = same[..., 0] > 0
    among_slots = [gap == 0, entity & (gap > 0), entity & (gap < 0), (same.amax(-1) > 0) & ~entity]
    asked = pick(inputs.question_links, chain).flatten(1, 2)
    edges = same.new_zeros(len(chain), offset + row.shape[1], offset + row.shape[1], _EDGES)
    edges[:, offset:, offset:, :4] = torch.stack(among_slots, -1)
    edges[:, offset:, 1:offset, 4:] = asked
    edges[:, 1:offset, offset:, 4:] = asked.transpose(1, 2)
    return edges
