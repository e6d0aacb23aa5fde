"""Chains across sources: one question finds the name that a description stands for, and the next one uses it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, TypeVar

from knowqa_engine.answer import Answer, Citation
from knowqa_engine.ask.decide import SURE
from knowqa_engine.ask.proposal import Proposal
from knowqa_engine.ask.question import Question
from knowqa_engine.knowledgebot.belonging import has_any, is_a_relatives, is_about, is_anothers, naming
from knowqa_engine.knowledgebot.episodic import EpisodicMemory
from knowqa_engine.knowledgebot.links import Link, links
from knowqa_engine.knowledgebot.passages import leans_back
from knowqa_engine.knowledgebot.records import share
from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import terms
from knowqa_engine.wording import Claim

if TYPE_CHECKING:
    from knowqa_engine.local.answering import Answering

MAX_LINKS = 2  # in one question, so a chain of descriptions has three hops
HOP_HITS = 8  # at least, or the message that names somebody would crowd out their row
MAX_TRIED = 2  # descriptions

Item = TypeVar("Item")
Filter = Callable[[Proposal], bool]


@dataclass(frozen=True)
class _Hop:
    link: Link
    asked: str
    answer: Answer
    name: str


def answer(answering: "Answering", question: Question, depth: int = MAX_LINKS, fits: Filter = bool) -> Answer:
    """Every hop is an ordinary question, which all answerers may answer and the scorer may refuse."""
    search = answering.recall(question, 1 if depth == MAX_LINKS else HOP_HITS)
    found = links(search) if depth else []
    worth = [each for each in found if each.is_worth_following][:MAX_TRIED]
    proposals = [each for each in answering.proposals(search) if fits(each)]
    hop = next(filter(None, (_first_hop(answering, link, depth) for link in worth)), None)
    proposals = [each for each in proposals if not any(is_anothers(each, link) for link in found)]
    if hop is None:
        return answering.decide(question, proposals)
    passed = _evidence(hop.answer)
    direct = answering.decide(question, [each for each in proposals if not is_anothers(each, hop.link, passed)])
    chained = _second_hop(answering, hop, depth)
    is_better = direct.text and (not chained.text or direct.confidence > max(chained.confidence, SURE))
    return direct if is_better else chained


def _first_hop(answering: "Answering", link: Link, depth: int) -> _Hop | None:
    def fits(proposal: Proposal) -> bool:
        return has_any(link.key, proposal) and (not link.keys or has_any(link.head, proposal))

    given = _tried(answering, link, [*link.keys, *link.description.questions], depth, fits)
    hops = (_Hop(link, asked, *named) for asked, each in given if (named := naming(each, link)))
    return _likeliest(hops, attrgetter("answer"))


def _second_hop(answering: "Answering", hop: _Hop, depth: int) -> Answer:
    link, first = hop.link, hop.answer
    is_said = any(share(link.asked, each.terms) for each in link.about(hop.name))

    def fits(proposal: Proposal) -> bool:
        """Where the question's own words are said of the name, nothing else that is said of it is the answer."""
        is_apt = (not is_said or has_any(link.asked, proposal)) and not is_a_relatives(hop.name, link, proposal)
        return is_apt and link.is_new(proposal.text) and is_about(hop.name, partial(_triplets, answering), proposal)

    given = _tried(answering, link, link.asking_about(hop.name), depth, fits)
    asked, second = _likeliest(given, itemgetter(1)) or ("", Answer(None))
    if link.asked and not share(link.asked, {term for each in second.citations for term in terms(each.quote)}):
        # Whatever is known of somebody looks like an answer about them, above all to the network.
        second = Answer(None) if second.unsure or second.answerer == "knowledgebot" else second
    steps = (*_steps(hop.asked, first), *_steps(asked, second))
    if second.text is None:
        return Answer(None, refusal="not_found", closest=_evidence(first)[-1], explanation=steps)
    return _joined(first, second, steps)


def _tried(
    answering: "Answering", link: Link, wordings: Iterable[str], depth: int, fits: Filter
) -> Iterator[tuple[str, Answer]]:
    """The question's typos are mended already, and a name must not be mended into a neighbour's."""
    for text in wordings:
        question = replace(link.search.question, text=text, wording=text, acronyms=())
        yield text, answer(answering, question, depth - 1, fits)


def _likeliest(items: Iterable[Item], answer_of: Callable[[Item], Answer]) -> Item | None:
    """No more are asked for after a sure one."""
    tried = []
    for item in items:
        tried.append(item)
        if answer_of(item).confidence >= SURE:
            break
    return max(tried, key=lambda item: answer_of(item).confidence, default=None)


def _triplets(answering: "Answering", citation: Citation, sentence: str) -> list[Triplet]:
    """Those of a cited sentence, and of the one before if its pronoun stands for nothing yet."""
    for index in answering.visible:
        if citation.episode in index.facts.pieces:
            with answering.indexes.view(index, EpisodicMemory) as told:
                return [trace.triplet for trace in told.traces(citation.episode)]
        for piece in index.documents.pieces.get(citation.episode, ())[:1]:
            passage = piece.episode
            sentences = [passage.text[slice(*span)] for span in sentence_spans(passage.text)]
            found = answering.consolidation.triplets([passage])[passage.id]
            at = sentences.index(sentence) if sentence in sentences else -1
            own = [each for each in found if each.sentence == at]
            return own + [each for each in found if each.sentence == at - 1 and leans_back(own)]
    return []


def _joined(first: Answer, second: Answer, steps: tuple[str, ...] = ()) -> Answer:
    """A link that another source disputes is cited with that source, and makes the answer unsure."""
    disputed = _evidence(first.conflict) if first.conflict else ()
    confidence = first.confidence * second.confidence
    return replace(
        second,
        confidence=confidence,
        citations=tuple(dict.fromkeys((*disputed, *_evidence(first), *second.citations))),
        alternatives=tuple(_joined(first, each) for each in second.alternatives),
        explanation=steps,
        answerer="knowledgebot",
        unsure=confidence < SURE or bool(disputed),
    )


def _steps(asked: str, given: Answer) -> list[str]:
    text = " ".join((given.text or "").split())
    found = f"{text}, {given.confidence:.0%} likely, by {given.answerer}" if text else "no answer"
    disputed = [f"another source says {given.conflict.text}"] if given.conflict else []
    return [f"asked {asked!r}: {found}", *(f"  {step}" for step in (*given.explanation, *disputed))]


def _evidence(given: Answer) -> tuple[Citation, ...]:
    """Its sentences and rows, with no highlight: that is for where the last answer stands."""
    sentence = given.sentence or ""
    return tuple(
        replace(each, quote=sentence if sentence and sentence in each.quote else each.quote, highlight=None)
        for quote in Claim.of(given).quotes
        for each in quote.citations
    )
