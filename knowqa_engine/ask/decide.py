"""From scored proposals to one answer: supersession, shape, refusal, alternatives and conflict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial, reduce
from itertools import chain

from knowqa_engine.answer import Answer, Citation
from knowqa_engine.ask.proposal import Proposal
from knowqa_engine.ask.question import Question
from knowqa_engine.language.closed import is_word
from knowqa_engine.language.polarity import denies, denies_with_an_exception
from knowqa_engine.language.standing import is_stated

SURE = 0.8
RIVAL_SHARE = 0.5  # a proposal less than this share as likely as another is a misreading, not another view
LIST_SHARE = 0.25  # of a phrase's chance, from which a list leads if several things are asked for
LEAST_SHAPED = 0.15  # a phrase leads from this chance on
PLAUSIBLE = 0.1  # the least for an alternative, or for the closest text
MAX_PASSAGES = 3
MAX_QUOTED_CHARS = 1200
MAX_ALTERNATIVES = 3


@dataclass(frozen=True)
class Scored:
    proposal: Proposal
    chance: float


@dataclass(frozen=True)
class Source:
    """The documents, or one memory's told facts. Each has its say, so that a conflict shows."""

    scored: Sequence[Scored]
    threshold: float  # below this support it has no answer


def decide(question: Question, sources: Sequence[Source]) -> Answer:
    answers = (_answer(question, each.scored, each.threshold) for each in sources)
    return reduce(partial(_reconciled, min(each.threshold for each in sources)), answers)


def support(scored: Sequence[Scored]) -> float:
    """The chance that an answer is of use: one proposal, or the best passages of one document together."""
    whole = sorted((each for each in scored if each.proposal.shape in ("passage", "section")), key=lambda e: -e.chance)
    sources = [each.proposal.citations[0] for each in whole]
    passages = [
        each.chance for each, source in zip(whole, sources, strict=True) if source.document == sources[0].document
    ]
    passages = passages[: 1 if sources and sources[0].is_message else MAX_PASSAGES]
    all_wrong = reduce(lambda chance, each: chance * (1 - each), passages, 1.0)
    # A phrase is no likelier than the passage that it was read from.
    return max([1 - all_wrong, *(each.chance for each in scored if each.proposal.passage is None)])


def _answer(question: Question, scored: Sequence[Scored], threshold: float) -> Answer:
    ranked = sorted(scored, key=lambda each: (round(each.chance, 4), each.proposal.order), reverse=True)
    offered = [each for each in ranked if not each.proposal.withdraws and each.chance >= each.proposal.least]
    if support(offered) < threshold:
        offered = [each for each in offered if each.proposal.least]
    if not offered:
        return _refusal(ranked)
    first = _lead(offered, question)
    later = [each for each in ranked if _supersedes(each, first, question)]
    lead = replace(max(later, key=lambda each: each.proposal.order), chance=first.chance) if later else first
    if lead.proposal.withdraws:
        return _refusal([lead])
    answer = _plain(lead)
    if later:
        answer = replace(answer, explanation=(*answer.explanation, f"this supersedes {first.proposal.text!r}"))
    if answer.unsure:
        outdated = {each.proposal.episode for each in offered if _supersedes(lead, each, question)}
        current = [each for each in offered if each.proposal.episode not in outdated]
        answer = replace(answer, citations=_with_other_passages(lead, current))
    return replace(answer, alternatives=_alternatives(answer, lead, [first, *offered]))


def _lead(ranked: Sequence[Scored], question: Question) -> Scored:
    """The likeliest answer with a shape of its own, unless a plain passage is much likelier."""
    passages = [each for each in ranked if each.proposal.shape == "passage"]
    if not passages:
        best = ranked[0]
        if best.proposal.shape != "verdict" or best.chance >= _needed(best.proposal, best, question):
            return best
        return replace(best, proposal=replace(best.proposal, shape="passage", text=best.proposal.sentence))
    shaped = [each for each in ranked if each.proposal.shape != "passage"]
    leading = [each for each in shaped if each.chance >= _needed(each.proposal, passages[0], question)]
    if question.wants_several:
        leading.sort(key=lambda each: each.chance * (1 if each.proposal.is_list else LIST_SHARE), reverse=True)
    # A likely yes or no that is not given still shows which passage bears on the question.
    judged = [
        each.proposal.episode for each in shaped if each.proposal.shape == "verdict" and each.chance > RIVAL_SHARE
    ]
    return next(chain(leading, (each for each in passages if each.proposal.episode in judged[:1]), passages))


def _needed(shaped: Proposal, passage: Scored, question: Question) -> float:
    """The chance that it takes to lead instead of the best passage."""
    if shaped.shape == "verdict":
        # A wrong yes or no does harm, and its sentence alone does none.
        is_opposite = is_word(shaped.text, "yes") and denies(shaped.sentence, question.terms)
        return math.inf if is_opposite or denies_with_an_exception(shaped.sentence) else SURE
    if shaped.shape == "phrase":
        is_rival = question.kind == "topic" or shaped.answerer == "tables"  # a cell is read from no passage
        return max(LEAST_SHAPED, RIVAL_SHARE * passage.chance * is_rival)
    is_in_sight = passage.proposal.quoted in shaped.quoted[:MAX_QUOTED_CHARS]
    return passage.chance * (RIVAL_SHARE if is_in_sight else 1)


def _supersedes(later: Scored, earlier: Scored, question: Question) -> bool:
    """Whether it was said later about the same thing, and fits the question no worse."""
    new, old = later.proposal, earlier.proposal
    source, old_source = new.citations[0], old.citations[0]
    return (
        (bool(old.about) or (new.withdraws and new.text == old.text))
        and (new.shape, new.order > old.order) == (old.shape, True)
        and (source.is_message or (source.document, source.time) != (old_source.document, old_source.time))
        and old.about <= new.terms
        and not new.is_list
        and (not source.is_message or is_stated(new.citations[-1].quote))
        and (source.is_message or question.terms & old.terms <= new.terms)
        and (new.withdraws or (later.chance >= RIVAL_SHARE * earlier.chance and new.text != old.text))
    )


def _plain(scored: Scored) -> Answer:
    proposal, is_unsure = scored.proposal, scored.chance < SURE
    return Answer(
        text=proposal.sentence if is_unsure and proposal.shape == "passage" else proposal.text,
        sentence=proposal.sentence,
        confidence=scored.chance,
        pipeline="brain2text" if proposal.answerer == "brain2text" else "knowledgebot",
        citations=proposal.citations,
        explanation=proposal.explanation,
        answerer=proposal.answerer,
        unsure=is_unsure,
    )


def _with_other_passages(lead: Scored, ranked: Sequence[Scored]) -> tuple[Citation, ...]:
    """The lead's whole passage and the next likeliest that fit; only the plausible, unless a reader is in doubt."""
    shown = [lead.proposal.passage] if lead.proposal.passage else list(lead.proposal.citations)
    passages = [each for each in ranked if each.proposal.shape == "passage"]

    def is_shown(citation: Citation) -> bool:
        return any(citation.quote in each.quote or each.quote in citation.quote for each in shown)

    is_read = not shown[0].is_message and lead.proposal.answerer == "reading"
    if not is_read or any(each.chance >= SURE and is_shown(each.proposal.citations[0]) for each in passages):
        passages = [each for each in passages if each.chance >= PLAUSIBLE]
    for each in passages:
        (citation,) = each.proposal.citations
        room = MAX_QUOTED_CHARS - sum(len(other.quote) + 1 for other in shown)
        if len(citation.quote) > room:
            citation = citation.highlighted()
        if len(shown) < MAX_PASSAGES and len(citation.quote) <= room and not is_shown(citation):
            shown.append(citation)
    return tuple(shown)


def _alternatives(answer: Answer, lead: Scored, ranked: Sequence[Scored]) -> tuple[Answer, ...]:
    distinct = [answer]
    for each in ranked:
        is_candidate = each.chance >= PLAUSIBLE and each.proposal.shape == lead.proposal.shape
        if is_candidate and not any(map(_plain(each).says_the_same, distinct)):
            distinct.append(_plain(each))
    return tuple(distinct[1 : 1 + MAX_ALTERNATIVES])


def _refusal(ranked: Sequence[Scored]) -> Answer:
    close = [each.proposal for each in ranked if each.chance >= PLAUSIBLE]
    closest = next((each.passage or each.citations[-1] for each in close), None)
    steps = [(*each.proposal.explanation, f"{each.chance:.0%} likely, which is too little") for each in ranked[:1]]
    return Answer(None, refusal="not_found", closest=closest, explanation=steps[0] if steps else ())


def _reconciled(threshold: float, first: Answer, second: Answer) -> Answer:
    """A library leads, and otherwise the later source. If they disagree, the answer shows both."""
    if first.text is None or second.text is None:
        return max(first, second, key=lambda each: (each.text is not None, bool(each.closest), bool(each.explanation)))
    weaker, stronger = sorted((first, second), key=lambda answer: answer.confidence)
    leader, other = sorted((first, second), key=_precedence, reverse=True)
    is_authority = leader.citations[0].library is not None and leader.confidence >= threshold
    if weaker.confidence < RIVAL_SHARE * stronger.confidence and not is_authority:
        return replace(stronger, alternatives=(*stronger.alternatives, replace(weaker, alternatives=())))
    citations = leader.citations + other.citations
    if leader.says_the_same(other):
        return replace(leader, citations=citations, confidence=stronger.confidence, unsure=stronger.unsure)
    return replace(leader, citations=citations, conflict=other)


def _precedence(answer: Answer) -> tuple[bool, datetime, int]:
    source = answer.citations[0]
    return source.library is not None, source.time, source.episode
