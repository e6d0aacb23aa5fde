"""The episodic memory module: a knowledge key looks up one triplet, and each one found makes the next key."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, logsigmoid

from knowqa_engine.knowledgebot.network.inputs import WIDTH, Inputs, mlp, pick, pool

LINK = 32
_ROUTES = 4  # the same entity, the same head, the same sentence, the sentence before
_NEVER = -1e4


class Episodes(nn.Module):
    """Describes each slot by its neuroknowledge, by the question's words in it, and by what else is said of it."""

    def __init__(self, rounds: int = 2) -> None:
        super().__init__()
        self.knowledge = nn.Sequential(nn.LayerNorm(WIDTH), mlp(WIDTH, WIDTH))
        self.asked = nn.Linear(WIDTH, 3 * LINK)
        self.missing = mlp(WIDTH, LINK)
        self.question = nn.Linear(WIDTH, WIDTH)
        self.links = nn.Linear(4 * LINK + 7, WIDTH)
        self.own = nn.Sequential(nn.LayerNorm(WIDTH), mlp(WIDTH, WIDTH))
        self.messages = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(2 * WIDTH), mlp(2 * WIDTH, WIDTH + _ROUTES * LINK)) for _ in range(rounds)
        )
        self.heard = nn.ModuleList(mlp(_ROUTES * LINK, WIDTH) for _ in range(rounds))

    def forward(self, inputs: Inputs, h_n: Tensor, words: Tensor, e_q: Tensor) -> Tensor:
        links, filled = inputs.question_links, inputs.filled
        matched = links[..., 0]
        asked = torch.einsum("btsqe,bqed->btsed", links, self.asked(words).unflatten(-1, (3, LINK))).flatten(-2)
        absent = (1 - matched.amax(2)) * inputs.content[:, None]  # the question's words that this triplet lacks
        missing = (absent @ self.missing(words))[:, :, None].expand(*filled.shape, -1)
        hits, size = matched.sum(-1), inputs.sizes
        shares = [hits > 0, hits / size.clamp(min=1), hits >= size, (size - hits).clamp(0, 2), size > 1]
        shares += [inputs.named_at.isfinite(), inputs.named_first]
        slots = self.knowledge(h_n) + self.question(e_q)[:, None, None]
        slots = slots + self.links(torch.cat([asked, missing, torch.stack(shares, -1)], -1))
        slots = slots + self.own(slots)
        sentence = inputs.flags[..., 3, None] * filled
        entity, head = inputs.traits[..., 0], inputs.lemmas[..., 0]
        routes = [(entity, entity), (head, head), (sentence, sentence), (sentence, (sentence - 1).clamp(min=0))]
        count = max(filled[0].numel() + 3, inputs.vectors.shape[1])  # above every group's number
        for message, heard in zip(self.messages, self.heard, strict=True):
            update, *said = message(with_triplet(slots, filled)).split([WIDTH, *[LINK] * _ROUTES], -1)
            # This looks ahead: a way is only worth taking if it leads to something that was asked.
            news = [_passed_on(each, *route, count) for each, route in zip(said, routes, strict=True)]
            slots = slots + update + heard(torch.cat(news, -1))
        return slots


def _passed_on(said: Tensor, senders: Tensor, listeners: Tensor, count: int) -> Tensor:
    """Each slot gets the maximum of what was said in the group that it listens to. Group 0 is silent."""
    groups = said.new_zeros(len(said), count, LINK)
    index = senders.flatten(1)[..., None].expand(-1, -1, LINK)
    groups = groups.scatter_reduce(1, index, said.flatten(1, 2), "amax", include_self=False)
    return pick(groups, listeners) * (listeners > 0)[..., None]


def with_triplet(slots: Tensor, filled: Tensor) -> Tensor:
    return torch.cat([slots, pool(slots, filled)[:, :, None].expand_as(slots)], -1)


class Lookup(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.slot = nn.Linear(WIDTH, WIDTH)
        self.mentioned = nn.Linear(WIDTH, 4 * LINK)
        self.linked = nn.Linear(2 * LINK + 8, WIDTH)
        self.order = nn.Linear(14, WIDTH)
        self.triplet = mlp(WIDTH, WIDTH)
        self.state = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.focus = nn.Linear(WIDTH, WIDTH)
        self.value = nn.Sequential(nn.LayerNorm(WIDTH), mlp(WIDTH, WIDTH), nn.GELU())
        self.knowledge_key = mlp(WIDTH, 2 * WIDTH + 1)

    def forward(self, inputs: Inputs, slots: Tensor, e_q: Tensor, chain: Tensor) -> tuple[Tensor, Tensor]:
        """Before each hop of `chain` [b, j] and after its last: log-probabilities [b, j + 1, t + 1] of looking up
        each triplet next or (last) of stopping, and the state that made the key."""
        slots = self.norm(slots)
        triplets = self._as_seen_from(inputs, slots, chain)
        found = triplets[:, :-1].take_along_dim(chain[..., None, None], 2)[:, :, 0]
        states = e_q[:, None]
        if chain.shape[1]:
            states = torch.cat([states, self.state(found, e_q[None].contiguous())[0]], 1)
        key, stop = self.knowledge_key(states).split([2 * WIDTH, 1], -1)  # equation 3
        values = self.value(triplets + self.focus(states)[:, :, None])
        taken = torch.arange(slots.shape[1], device=chain.device) == chain[..., None]
        closed = _from_nothing(taken).cumsum(1).bool() | ~inputs.filled[:, None, :, 0]
        return look_up(key.unflatten(-1, (2, WIDTH)), values, stop, closed), states

    def _as_seen_from(self, inputs: Inputs, slots: Tensor, chain: Tensor) -> Tensor:
        """[b, j + 1, t, WIDTH] each triplet, with the entities it shares with the chain so far and its order to it."""
        same = inputs.sameness(chain)
        mentioned = self.mentioned(pick(slots, chain)).unflatten(-1, (4, LINK))
        links = torch.cat(
            [torch.einsum("btsjze,bjzed->bjtsd", same, mentioned), same.amax(4).permute(0, 3, 1, 2, 4)], -1
        )
        last = _from_nothing(links)
        earlier = _from_nothing(links.cummax(1).values)[:, :-1]
        linked = self.linked(torch.cat([last, _from_nothing(earlier)], -1))
        pooled = pool(gelu(self.slot(slots)[:, None] + linked), inputs.filled[:, None])
        sentence = inputs.flags[..., 3]
        gap = sentence[:, None] - pick(sentence, chain)[..., None]
        order = _from_nothing(torch.stack([gap < 0, gap > 0, gap == 0, gap == 1], -1).float())
        hop = torch.arange(order.shape[1], device=chain.device)
        to_first, to_last_but_one = order[:, hop.clamp(max=1)], order[:, (hop - 1).clamp(min=0)]
        hops = torch.stack([hop == 0, hop == 1], -1)[None, :, None].expand(*order.shape[:3], -1)
        return pooled + self.triplet(pooled + self.order(torch.cat([order, to_first, to_last_but_one, hops], -1)))


def look_up(key: Tensor, values: Tensor, stop: Tensor, closed: Tensor) -> Tensor:
    """Equation 4, with order in time: the key's second half lets a triplet hide all earlier ones, however many."""
    match, hides = torch.einsum("bjkd,bjtd->kbjt", key, values).float() / WIDTH**0.5
    passes = logsigmoid(3 - hides).masked_fill(closed, 0)
    all_pass = passes.sum(-1, keepdim=True)
    scores = (match + all_pass - passes.cumsum(-1)).masked_fill(closed, _NEVER)
    return torch.cat([scores, stop + all_pass], -1).log_softmax(-1)


def _from_nothing(hops: Tensor) -> Tensor:
    """Puts a hop of zeros first: the view before anything is found."""
    return torch.cat([hops.new_zeros(len(hops), 1, *hops.shape[2:]), hops], 1)
