"""What the answer module can decide, besides pointing at a mention."""

from dataclasses import dataclass

# "unknown": the facts do not say. "read": they do, but not as one mention, so the reader finds the words.
OUTCOMES = ("unknown", "read", "yes", "no", "maybe", "list", "count", "path")
DIRECTIONS = ("north", "south", "east", "west")
MAX_HOPS = 24

Slot = tuple[int, int]  # a hop, and a slot of its triplet


@dataclass(frozen=True)
class Conclusion:
    outcome: str  # one of OUTCOMES, or "mention"
    probability: float  # of the answer, and of the least likely hop
    answer_probability: float  # given the chain
    chain: tuple[int, ...]  # the candidates looked up, in the order of the hops
    hop_probabilities: tuple[float, ...]
    slots: tuple[Slot, ...]  # the mention, or the members of a list or count
    directions: tuple[str, ...]  # one for each hop; they mean something only in a path
