"""Keeps a message whose pronoun lost its subject to a removal from being read as about somebody else."""

from collections.abc import Iterable, Iterator

from knowqa_engine.ask.proposal import Proposal
from knowqa_engine.ask.question import Question
from knowqa_engine.knowledgebot.episodic import EpisodicMemory
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.index import TextIndex


def without_orphans(
    proposals: Iterable[Proposal], question: Question, messages: TextIndex, memory: EpisodicMemory
) -> Iterator[Proposal]:
    """Such a sentence cannot say who, nor answer about what only other messages name. No model can know that."""
    named = question.names | {term for term in question.terms if messages.frequency(term)}
    for proposal in proposals:
        orphans = (said for each in proposal.citations if (said := _orphan(each.episode, proposal.sentence, memory)))
        if not any(question.kind == "who" or not named.issubset(terms(said)) for said in orphans):
            yield proposal


def _orphan(id: int, quote: str, memory: EpisodicMemory) -> str | None:
    """All that this message says, if the quoted sentence of it is an orphan."""
    if not ((message := memory.episodes.get(id)) and message.after_gap):
        return None
    lost = {each.triplet.sentence for each in memory.traces(id) if each.triplet.agent.kind == "pronoun"}
    sentences = (message.text[slice(*span)] for at, span in enumerate(sentence_spans(message.text)) if at in lost)
    return f"{message.speaker or ''} {message.text}" if any(each in quote for each in sentences) else None
