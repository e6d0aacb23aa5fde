"""How a question names a heading. The models take "turn on" for "turn off"."""

from knowqa_engine.language.labels import REVERSALS
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.hit import Hit


def is_reversed(hit: Hit) -> bool:
    """Whether a how-to question has all of the heading but the word that reverses it."""
    title = set(terms(hit.piece.title))
    rest = title - hit.lookup.question.terms
    return hit.lookup.question.kind == "how_to" and len(title) > 2 and len(rest) == 1 and rest <= REVERSALS
