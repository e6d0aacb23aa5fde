"""What the search by words looks for in a text: stems, whole codes and, in Russian, runs of letters."""

from knowqa_engine.language.codes import codes
from knowqa_engine.language.terms import STOP_WORDS, terms, words

# Russian builds many words on one root, and a stemmer joins only the forms of one word.
GRAM_LETTERS = 4
_GRAM, _CODE = "~", "#"


def search_terms(text: str, with_grams: bool) -> list[str]:
    found = terms(text) + [_CODE + code for code, _ in codes(text) if not code.isdigit()]
    marked = (f"<{word}>" for word in (words(text) if with_grams else ()) if word.isalpha() and word not in STOP_WORDS)
    return found + [
        _GRAM + word[at : at + GRAM_LETTERS] for word in marked for at in range(len(word) - GRAM_LETTERS + 1)
    ]


def is_gram(term: str) -> bool:
    return term.startswith(_GRAM)
