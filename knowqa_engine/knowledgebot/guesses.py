"""Conclusions that the network is apt to draw, and that the facts do not support."""

from collections.abc import Sequence
from itertools import pairwise

from knowqa_engine.knowledgebot.encoding import FIRST_ARGUMENT, QuestionWord
from knowqa_engine.knowledgebot.episodic import EpisodicMemory, Trace, is_content
from knowqa_engine.knowledgebot.outcomes import Conclusion

LEAST_DENIAL = 0.6  # "no" is easily confused with "the facts do not say"


def is_guess(
    conclusion: Conclusion, chain: Sequence[Trace], question: Sequence[QuestionWord], memory: EpisodicMemory
) -> bool:
    if conclusion.outcome == "no":
        return conclusion.probability < LEAST_DENIAL
    if conclusion.outcome not in ("mention", "read"):
        return False
    return _is_another_possession(chain, question, memory) or (
        _is_analogy(chain) and not _is_quality(conclusion, chain)
    )


def _is_another_possession(chain: Sequence[Trace], question: Sequence[QuestionWord], memory: EpisodicMemory) -> bool:
    """Asked for Tom's birthday: the memory knows birthdays by that word, and these facts about Tom have none."""
    said = {word for trace in chain for other in memory.traces(trace.position[0]) for word in other.lemmas}
    triples = zip(question, question[1:], question[2:], strict=False)
    owned = [thing for (_, owner), (mark, _), (_, thing) in triples if mark == "'s" and is_content(owner)]
    return any(thing not in said and memory.names_a_thing(thing) for thing in owned)


def _is_analogy(chain: Sequence[Trace]) -> bool:
    """Whether it passes from one thing to another only because the same is said of both."""
    return len(chain) > 2 and any(
        one.triplet.agent.lemmas != other.triplet.agent.lemmas
        and (one.triplet.predicate, one.triplet.arguments) == (other.triplet.predicate, other.triplet.arguments)
        for one, other in pairwise(chain)
    )


def _is_quality(conclusion: Conclusion, chain: Sequence[Trace]) -> bool:
    """Things of a kind may be taken to look alike, but not to have the same allergy or address."""
    return conclusion.outcome == "mention" and all(
        slot >= FIRST_ARGUMENT and chain[hop].triplet.arguments[slot - FIRST_ARGUMENT].role == "attribute"
        for hop, slot in conclusion.slots
    )
