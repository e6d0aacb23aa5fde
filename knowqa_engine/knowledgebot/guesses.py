"""Conclusions that the network is apt to draw, and that the facts do not support."""

from collections.abc import Sequence
from itertools import pairwise

from knowqa_engine.knowledgebot.encoding import QuestionWord
from knowqa_engine.knowledgebot.episodic import EpisodicMemory, Trace, is_content
from knowqa_engine.knowledgebot.outcomes import DIRECTIONS, Conclusion
from knowqa_engine.language.closed import CLOSED
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.terms import terms

_WAYS = tuple(term for closed in CLOSED.values() for way in DIRECTIONS for term in terms(closed.WORDS[way]))


def is_guess(
    conclusion: Conclusion, chain: Sequence[Trace], question: Sequence[QuestionWord], memory: EpisodicMemory
) -> bool:
    if conclusion.outcome == "path":
        return not all(any(word.startswith(_WAYS) for word in trace.lemmas) for trace in chain)
    if conclusion.outcome == "yes":
        return _changes_person(chain, question)
    if conclusion.outcome not in ("mention", "read"):
        return False
    is_anothers = _is_another_possession(chain, question, memory) or _changes_owner(chain, question)
    return is_anothers or _is_analogy(chain)


def _is_another_possession(chain: Sequence[Trace], question: Sequence[QuestionWord], memory: EpisodicMemory) -> bool:
    """Asked for Tom's birthday: the memory knows birthdays by that word, and no fact gives Tom one, even as "Tom's"."""
    if any("'s" in fold(memory.episodes[trace.episode].text) for trace in chain):
        return False
    triples = zip(question, question[1:], question[2:], strict=False)
    owned = [(owner, thing) for (_, owner), (mark, _), (_, thing) in triples if mark == "'s" and is_content(owner)]
    return any(memory.names_a_thing(thing) and not memory.joins(owner, thing) for owner, thing in owned)


def _changes_person(chain: Sequence[Trace], question: Sequence[QuestionWord]) -> bool:
    """Asked about Olga, it goes on to what is said of Maria, whom nothing joins to her."""
    first, last = chain[0].triplet.agent, chain[-1].triplet.agent
    asked = {base for _, base in question}
    is_joined = any(chain[-1].things & trace.things for trace in chain[:-1])
    return last.kind == "name" and first.head in asked and last.head not in asked and not is_joined


def _changes_owner(chain: Sequence[Trace], question: Sequence[QuestionWord]) -> bool:
    """It ends in Bruno's number, and neither the question nor an earlier hop has Bruno."""
    known = {base for _, base in question}.union(*(trace.things for trace in chain[:-1]))
    owner = chain[-1].triplet.agent.owner
    return len(chain) > 1 and chain[0].triplet.agent.kind == "name" and bool(owner) and known.isdisjoint(owner)


def _is_analogy(chain: Sequence[Trace]) -> bool:
    """Whether it passes from one thing to another only because the same is said of both."""
    return len(chain) > 2 and any(
        one.triplet.agent.lemmas != other.triplet.agent.lemmas
        and (one.triplet.predicate, one.triplet.arguments) == (other.triplet.predicate, other.triplet.arguments)
        for one, other in pairwise(chain)
    )
