"""Lets the scorer see where two answerers agree about the same text, and where they do not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from knowqa_engine.ask.proposal import Features, Proposal, named
from knowqa_engine.ask.question import Question
from knowqa_engine.language.terms import agree, terms


def merged(
    question: Question, reasoned: Proposal | None, doubts: Features, read: Sequence[Proposal]
) -> Iterator[Proposal]:
    """A reading that agrees with the reasoned answer becomes one with it, which keeps its chain of citations."""
    if reasoned is None:
        yield from (replace(each, features={**each.features, **doubts}) for each in read)
        return
    alike = [each for each in read if each.shape == reasoned.shape]
    alike = [each for each in alike if not each.is_list] or alike  # a list stands alone only for "also"
    ally = next((each for each in alike if agree(each.text, reasoned.text)), None)
    features = dict(reasoned.features)
    if rival := next((each for each in alike if each is not ally), None):
        features |= named(
            f"reasoned.{rival.shape}", has_rival=1, rival=rival.strength, is_later=rival.order > reasoned.order
        )
    if ally:
        # A parse may cut "O negative" in two.
        more = set(terms(ally.text)).difference(terms(reasoned.text))
        is_fuller = bool(more) and reasoned.text in ally.text
        # What a document says in one hop is the reader's, whose phrase a later document can supersede.
        is_read = is_fuller if reasoned.citations[-1].is_message else reasoned.features["network.hops"] == 1
        if ally.is_list or (is_read and more.isdisjoint(question.terms) and reasoned.sentence in ally.sentence):
            reasoned = replace(ally, strength=reasoned.strength)
        features |= {**ally.features, "reasoned.has_ally": 1}
    yield replace(reasoned, features=features)
    cited = {citation.episode for citation in reasoned.citations}
    for each in (each for each in read if each is not ally):
        group = f"reasoned.{'same' if each.episode in cited else 'other'}.{each.shape}"
        own = named(group, is_so=1, strength=reasoned.strength, hops=min(len(cited), 3), has_ally=ally is not None)
        yield replace(each, features={**each.features, **own})
