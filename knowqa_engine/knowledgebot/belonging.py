"""Whose an answer is. A chain must never end in another person's value."""

import re
from collections.abc import Callable, Iterable, Sequence

from knowqa_engine.answer import Answer, Citation
from knowqa_engine.ask.proposal import Proposal
from knowqa_engine.knowledgebot.links import Link
from knowqa_engine.knowledgebot.records import share
from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.language.codes import codes
from knowqa_engine.language.en.referring import PEOPLE
from knowqa_engine.language.en.substitution import gender_of
from knowqa_engine.language.names import has_name, names_in
from knowqa_engine.language.persons import is_personal
from knowqa_engine.language.standing import is_stated
from knowqa_engine.language.terms import terms

MAX_NAME_TERMS = 4

_OWNED = re.compile(r"((?:[A-Z]\w* )?\w+)['’]s (\w+)")


def naming(answer: Answer, link: Link) -> tuple[Answer, str] | None:
    """The answer and its name. An unsure one from a sentence about something else gives way to its alternatives."""
    offered = (each for each in (answer, *answer.alternatives) if not each.unsure or _bears_on(link, each))
    given = next(offered, None)
    name = given and _name_in(given, link)
    return (given, name) if given and name else None


def _bears_on(link: Link, answer: Answer) -> bool:
    return share(link.key, set(terms(answer.sentence or ""))) > 0 or len(terms(answer.sentence or "")) < MAX_NAME_TERMS


def _name_in(answer: Answer, link: Link) -> str | None:
    """The one name that an answer gives to a description, spelt as the other sources spell it."""
    if answer.text is None:
        return None
    text, described = answer.text, link.description.rest
    quoted = " . ".join(f"{each.speaker or ''} {each.place.heading or ''} {each.quote}" for each in answer.citations)
    is_exact = dict(codes(described)).keys() <= dict(codes(quoted)).keys()
    is_exact = is_exact and all(has_name(quoted, each) for each in names_in(described))
    is_meant = not answer.citations[-1].is_message or is_stated(answer.sentence or "")
    names = list(filter(link.is_new, names_in(text) or [text]))
    if not (is_exact and len(names) == 1 and 0 < len(terms(text)) <= MAX_NAME_TERMS and is_meant):
        return None
    (name,) = names
    spelt = [(record, each) for record in link.about(name) for each in names_in(record.text) if has_name(each, name)]
    exact = [each for _, each in spelt if has_name(name, each)]
    if not exact and len({each for record, each in spelt if record.is_row}) > 1:
        return None  # which Ivan?
    name = next(iter(exact), name)
    return f"{link.description.head} {name}".strip() if name.isdigit() else name


def has_any(wanted: Iterable[str], proposal: Proposal) -> bool:
    return share(wanted, proposal.terms) > 0


def is_about(name: str, triplets: Callable[[Citation, str], Sequence[Triplet]], proposal: Proposal) -> bool:
    """Whether its sentence has the name, stands under it, or has a pronoun that the triplets resolve to it."""
    name = name.rpartition(" ")[2] if name[0].islower() and name[-1].isdigit() else name

    def names(citation: Citation) -> bool:
        sentence = proposal.sentence if proposal.sentence in citation.quote else citation.quote
        speaker = citation.speaker if citation.speaker and is_personal(sentence) else ""
        if has_name(f"{speaker} . {citation.place.heading or citation.document or ''} . {sentence}", name):
            return True
        mentions = (mention for each in triplets(citation, sentence) for mention in each.mentions)
        return any(has_name(mention.text, name) for mention in mentions)

    are_rows = all(each.place.row is not None for each in proposal.citations)
    return (all if are_rows else any)(map(names, proposal.citations))


def is_a_relatives(name: str, link: Link, proposal: Proposal) -> bool:
    """The number of Oscar's sister is not Oscar's."""
    found = _OWNED.findall(proposal.sentence)
    owned = (noun for owner, noun in found if has_name(owner, name) and (noun in PEOPLE or gender_of(noun)))
    return any(map(link.is_new, owned)) and not has_name(_OWNED.sub("", proposal.sentence), name)


def is_anothers(proposal: Proposal, link: Link, passed: Sequence[Citation] = ()) -> bool:
    """Whether it was taken, with no hop, from a row or a named person's sentence that has nothing of the description.

    `passed` is the evidence of a hop that found the name. What it says is only half of the answer.
    """
    if any(each.quote in proposal.sentence or each.quote == proposal.quoted for each in passed):
        return True
    is_named = link.picks_somebody and bool(link.naming)
    is_naming = is_named and any(each.text in proposal.quoted for each in link.naming)
    if is_naming and link.is_worth_following and not has_any(link.asked, proposal):
        return True
    source = proposal.citations[-1]
    is_alone = bool(passed) or proposal.shape == "passage"  # or else the network may have made the hop itself
    said = set(terms(f"{proposal.context} {proposal.sentence}")) if is_alone else proposal.terms
    if share(link.key, said) >= (0.5 if passed else 1 / len(link.key)):
        return False
    if passed or (source.place.row is not None and (link.description.is_clause or link.naming)):
        return True
    is_apt = source.is_message or has_any(link.asked, proposal)
    return (link.description.is_clause or is_named) and is_apt and bool(link.others_in(proposal.sentence))
