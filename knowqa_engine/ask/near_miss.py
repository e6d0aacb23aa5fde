"""How a text differs from a question in what must match exactly: SV-30 is not PV-30, nor sick leave annual leave."""

from collections.abc import Collection
from itertools import pairwise

from knowqa_engine.ask.question import Question
from knowqa_engine.language.codes import codes, kind_of, years
from knowqa_engine.language.labels import FILLERS, is_among
from knowqa_engine.language.terms import terms_in_place


def matches(question: Question, said: str) -> dict[str, bool]:
    """For each kind of thing that the question has: whether the text lacks it, and has another in its place."""
    found: dict[str, bool] = {}
    theirs = {code for code, _ in codes(said)} | years(said) if question.codes else set()
    for kind in set(map(kind_of, question.codes)):
        is_missing = any(kind_of(code) == kind for code in question.codes - theirs)
        has_other = any(kind_of(code) == kind for code in theirs - question.codes)
        found |= {f"missing_{kind}": is_missing, f"other_{kind}": is_missing and has_other}
    told = terms_in_place(said)
    held = set(told)
    missing = {term for term in question.terms - FILLERS if not is_among(term, held)}
    if question.names:
        found["missing_name"] = not missing.isdisjoint(question.names)
    asked, beside = question.neighbours, list(pairwise(told))
    found["other_before"] = _is_replaced(asked, beside, missing, question.terms)
    found["other_after"] = _is_replaced(_turned(asked), _turned(beside), missing, question.terms)
    return found


def _turned(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(second, first) for first, second in pairs]


def _is_replaced(
    asked: list[tuple[str, str]], told: list[tuple[str, str]], missing: set[str], own: Collection[str]
) -> bool:
    """Whether both have a word before a shared one, and they differ."""
    shared = {second for first, second in asked if first in missing and second}
    return bool(shared) and any(second in shared and first and first not in own for first, second in told)
