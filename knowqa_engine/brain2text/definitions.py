"""Finds what a sentence defines by word order, since brackets full of spellings and dates ruin its parse."""

import re
from dataclasses import dataclass

from knowqa_engine.language.tree import Tree
from knowqa_engine.language.ud import Word

LONGEST_NAME = 9  # words

_DEFINITION = re.compile(
    r"(?P<name>[^,;:(\[]{1,100}?) *(?:[(\[,].*?[)\],] *)?"
    r"(?: (?P<copula>is|was|are|were) (?:an?|the|one of|(?<=\) are )\w+) |(?<!\w)— )"
)
_OPENING = ("DET", "NOUN", "PROPN", "ADJ", "X", "NUM")


@dataclass(frozen=True)
class Definition:
    """As in "Lesbos (Greek: Λέσβος) is an island" and «Ока (тат. Ука) — река»."""

    name: tuple[Word, ...]
    is_plural: bool | None  # None where there is no verb to tell

    @property
    def noun(self) -> Word:
        inside = {word.index for word in self.name}
        return next(word for word in self.name if word.head not in inside)


def definition_in(tree: Tree) -> Definition | None:
    if (found := _DEFINITION.match(tree.sentence.text)) is None:
        return None
    name = tuple(word for word in tree.words if word.end <= tree.sentence.start + found.end("name"))
    if not 0 < len(name) <= LONGEST_NAME or name[0].upos not in _OPENING or name[0].lemma in ("this", "that"):
        return None
    is_a_clause = any(word.upos in ("PRON", "AUX", "SCONJ") and word.form.islower() for word in name)
    if is_a_clause or not any(word.upos in ("NOUN", "PROPN", "X") for word in name):
        return None
    return Definition(name, found["copula"] in ("are", "were") if found["copula"] else None)
