"""How a question names a row or a heading. The models take "black coffee" for black tea, and "on" for "off"."""

import re
from collections.abc import Sequence

from knowqa_engine.ask.decide import MAX_PASSAGES
from knowqa_engine.ask.proposal import named
from knowqa_engine.documents.lines import fields
from knowqa_engine.language.labels import REVERSALS
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.hit import Hit

NAME_TERMS = 3  # a longer cell is a description

_LETTER = re.compile(r"(?<=\S )[A-HJ-ZА-Ю]\b(?![-'’])")


def meant(hits: Sequence[Hit]) -> list[Hit]:
    """Without the rows and sections that the question names something else than, or does not tell apart."""
    if any(_is_row(hit) and not hit.lookup.is_foreign for hit in hits):
        hits = [
            hit for hit in hits if not (_is_row(hit) and hit.lookup.is_foreign)
        ]  # translated words match too loosely
    # "Anna" may mean Anna Berg, unless there are many Annas or the question says "Anna Cole".
    partly = [hit for hit in hits if _is_row(hit) and _is_partly_named(hit)]
    others = partly if len(partly) > MAX_PASSAGES else list(filter(_has_other_words, partly))
    return [hit for hit in hits if hit not in others and not _is_reversed(hit) and not _lacks_a_letter(hit)]


def row_features(hit: Hit) -> dict[str, float]:
    shares = [_share(hit, cell) for cell in _cells(hit)]
    return named(
        "row",
        first_is_named=shares[0] == 1,
        any_is_named=1 in shares,
        is_partly_named=any(0 < share < 1 for share in shares),
        is_unnamed=not any(shares),
    )


def _is_row(hit: Hit) -> bool:
    return hit.episode.passage.kind == "row"


def _is_reversed(hit: Hit) -> bool:
    """Whether a how-to question has all of the heading but the word that reverses it."""
    title = set(terms(hit.piece.title))
    rest = title - hit.lookup.question.terms
    return hit.lookup.question.kind == "how_to" and len(title) > 2 and len(rest) == 1 and rest <= REVERSALS


def _lacks_a_letter(hit: Hit) -> bool:
    """Such as the D of "size D", which is no term."""
    return _is_row(hit) and not set(_LETTER.findall(hit.lookup.question.asking)) <= set(_LETTER.findall(hit.shown))


def _is_partly_named(hit: Hit) -> bool:
    shares = [_share(hit, name) for name in _names(hit)]
    return any(shares) and 1 not in shares


def _names(hit: Hit) -> list[set[str]]:
    return [cell for cell in _cells(hit) if len(cell) <= NAME_TERMS and not all(map(str.isdigit, cell))]


def _has_other_words(hit: Hit) -> bool:
    """Whether a word that is in none of a row's names, nor in a header, stands beside one that is."""
    own = hit.lookup.as_asked(set().union(*_names(hit)))
    headers = hit.lookup.as_asked(terms(" ".join(key for _, key, _ in fields(hit.piece.text, is_row=True))))
    pairs = hit.lookup.question.neighbours
    return any(len(own & {*pair}) == 1 and "" not in pair and headers.isdisjoint(pair) for pair in pairs)


def _cells(hit: Hit) -> list[set[str]]:
    return [set(terms(hit.piece.text[slice(*span)])) for *_, span in fields(hit.piece.text, is_row=True)]


def _share(hit: Hit, cell: set[str]) -> float:
    return len(hit.lookup.as_asked(cell)) / (len(cell) or 1)
