"""Joins phrases of several messages into a list."""

from collections.abc import Sequence
from dataclasses import replace

from knowqa_engine.ask.proposal import Proposal, named
from knowqa_engine.ask.question import Question
from knowqa_engine.language.standing import adds

PHRASES = 3
LISTED = 5
LISTED_GAP = 5.0  # logits behind the best, past which a phrase is no item of a list
LEAST_LISTED = -3.0  # the reader shares its belief among the items, so each may be below "no answer"


def with_a_list(phrases: Sequence[Proposal], question: Question) -> list[Proposal]:
    """The best of these, which come best first, and their list if several are marked."""
    marked = [each for each in phrases if each.strength > LEAST_LISTED][:LISTED]
    if len(added := [each for each in marked if each is marked[0] or _go_together(each, marked[0], question)]) > 1:
        return [_joined(added)]
    items = [each for each in marked if each.strength > marked[0].strength - LISTED_GAP]
    if len(items) < 2:
        return [*phrases[:PHRASES]]
    features = {name: value for name, value in items[0].features.items() if ".span." not in name} | named(
        "said.list",
        is_wanted=question.wants_several,
        items=len(items),
        messages=len({each.episode for each in items}),
        weakest=items[-1].strength,
        second_behind=items[0].strength - items[1].strength,
    )
    return [*phrases[:PHRASES], replace(_joined(items), features=features)]


def _go_together(one: Proposal, other: Proposal, question: Question) -> bool:
    """As "Tom brings crisps" and "Tom also brings lemonade" do. Neither alone is the answer."""
    earlier, later = sorted((one, other), key=lambda each: each.order)
    is_alike = set() < question.terms & later.terms <= earlier.terms
    return is_alike and earlier.episode != later.episode and adds(later.sentence) and not question.wants_a_time


def _joined(items: Sequence[Proposal]) -> Proposal:
    said = sorted(items, key=lambda each: each.order)
    return replace(
        items[0],
        text=", ".join(each.text for each in said),
        citations=tuple({each.sentence: each.citations[-1] for each in said}.values()),
        about=frozenset(),
        is_list=True,
        explanation=(*items[0].explanation[:1], f"gathered {len(items)} items"),
    )
