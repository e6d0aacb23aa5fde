"""The whole network: question, neuroknowledge, episodic look-up and answer."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import pad

from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.knowledgebot.encoding import MAX_QUESTION_WORDS, Encoded, stack
from knowqa_engine.knowledgebot.network.answers import AnswerModule, Logits
from knowqa_engine.knowledgebot.network.inputs import WIDTH, Inputs, pick, pool
from knowqa_engine.knowledgebot.network.lookup import Episodes, Lookup
from knowqa_engine.knowledgebot.network.neuroknowledge import Neuroknowledge, visible_units
from knowqa_engine.knowledgebot.outcomes import DIRECTIONS, MAX_HOPS, OUTCOMES, Conclusion

WEIGHTS = "knowledgebot.safetensors"


class QuestionEncoder(nn.Module):
    def __init__(self, dim: int, layers: int = 2) -> None:
        super().__init__()
        self.word = nn.Linear(dim + 4, WIDTH)
        self.neighbours = nn.Linear(3 * WIDTH, WIDTH)
        self.position = nn.Parameter(0.2 * torch.randn(MAX_QUESTION_WORDS, WIDTH))
        layer = nn.TransformerEncoderLayer(WIDTH, 4, 2 * WIDTH, 0.0, "gelu", batch_first=True, norm_first=True)
        self.layers = nn.TransformerEncoder(layer, layers, nn.LayerNorm(WIDTH), enable_nested_tensor=False)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """A vector for each word, and e_q."""
        links = inputs.question_links[..., 0]
        # Whether a word names a thing or a relation somewhere in the memory stands in for knowing the word.
        traits = [inputs.content, links[:, :, 0].amax(1), links[:, :, 1:].amax((1, 2)), inputs.asked]
        words = self.word(torch.cat([pick(inputs.vectors, inputs.question[..., 0]), 3.0 * torch.stack(traits, -1)], -1))
        words = words * inputs.asked[..., None]
        words = words + self.neighbours(pad(words, (0, 0, 1, 1)).unfold(1, 3, 1).flatten(-2)).relu()
        words = self.layers(words + self.position[: words.shape[1]], src_key_padding_mask=~inputs.asked)
        return words, pool(words, inputs.asked).tanh()


@dataclass(frozen=True)
class Premises:
    """What does not change from hop to hop."""

    inputs: Inputs
    words: Tensor
    e_q: Tensor
    slots: Tensor


class Network(nn.Module):
    def __init__(self, dim: int) -> None:
        super().__init__()
        self.dim = dim
        self.question = QuestionEncoder(dim)
        self.neuroknowledge = Neuroknowledge(dim)
        self.episodes = Episodes()
        self.lookup = Lookup()
        self.answer = AnswerModule(dim)

    @classmethod
    def load(cls, folder: Path, dim: int, device: str) -> "Network":
        network = cls(dim)
        try:
            network.load_state_dict(load_file(folder / WEIGHTS))
        except Exception as error:  # safetensors and torch share no base class
            raise ModelUnavailable(
                f"Cannot load Knowledgebot's weights from {folder}: {error}\n"
                "They must come from `knowqa train knowledgebot`, run with the word vectors now in use."
            ) from error
        return network.to(device).eval()

    def read(self, inputs: Inputs) -> Premises:
        words, e_q = self.question(inputs)
        h_n = self.neuroknowledge(*visible_units(inputs))
        return Premises(inputs, words, e_q, self.episodes(inputs, h_n, words, e_q))

    def forward(self, inputs: Inputs, chain: Tensor, hops: Tensor) -> tuple[Tensor, Logits]:
        """For training: the log-probabilities along given chains, and the answers from them."""
        premises = self.read(inputs)
        steps, states = self.lookup(inputs, premises.slots, premises.e_q, chain)
        return steps, self.answer(inputs, premises.slots, premises.words, pick(states, hops), chain, hops)

    @torch.inference_mode()
    def conclude(self, encoded: Encoded, vectors: np.ndarray, max_hops: int = MAX_HOPS) -> Conclusion:
        """Hops to the likeliest triplet until stopping is likelier. `vectors` has a unit row for each word."""
        device = self.question.position.device
        arrays = {name: torch.tensor(array, device=device).long() for name, array in stack([encoded]).items()}
        inputs = Inputs(scaled(torch.tensor(vectors, device=device))[None], **arrays)
        premises = self.read(inputs)
        found: list[int] = []
        probabilities: list[float] = []
        while True:
            chain = torch.tensor([found], dtype=torch.long, device=device)
            steps, states = self.lookup(inputs, premises.slots, premises.e_q, chain)
            log_probability, choice = steps[0, -1].max(-1)
            probabilities.append(float(log_probability.exp()))
            if choice == len(encoded.flags) or len(found) == max_hops:
                break
            found.append(int(choice))
        if not found:
            return Conclusion("unknown", probabilities[0], 1.0, (), (), (), ())
        hops = torch.tensor([len(found)], device=device)
        logits = self.answer(inputs, premises.slots, premises.words, states[:, -1], chain, hops)
        return _conclusion(logits, found, probabilities)


def scaled(vectors: Tensor) -> Tensor:
    """Unit vectors to ones whose numbers have variance 1. The first, for padding, becomes 0."""
    return torch.cat([torch.zeros_like(vectors[:1]), vectors[1:] * vectors.shape[-1] ** 0.5])


def _conclusion(logits: Logits, chain: list[int], probabilities: list[float]) -> Conclusion:
    probability, choice = (each.item() for each in logits.answer[0].softmax(-1).max(-1))
    if choice < len(OUTCOMES):
        outcome, slots = (
            OUTCOMES[int(choice)],
            [(hop, slot) for hop, slot in (logits.members[0] > 0).nonzero().tolist()],
        )
    else:
        outcome, slots = "mention", [divmod(int(choice) - len(OUTCOMES), logits.members.shape[2])]
    directions = tuple(DIRECTIONS[way] for way in logits.directions[0].argmax(-1).tolist())
    # The weakest link, not the product: several chains often lead to the same answer.
    certainty = probability * min(probabilities)
    return Conclusion(
        outcome, certainty, probability, tuple(chain), tuple(probabilities[:-1]), tuple(slots), directions
    )
