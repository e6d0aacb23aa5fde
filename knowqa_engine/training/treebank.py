"""Reads CoNLL-U treebanks into the small trees that parser training changes and batches."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from knowqa_engine.language.lemmas import fold
from knowqa_engine.training.size import thinned


class Token(NamedTuple):
    """`head` counts from 1, with 0 for the root. `feats` is None where it is unknown and must not be learned."""

    form: str
    upos: str
    feats: str | None
    head: int = 0
    deprel: str = "root"
    lemma: str = ""


Tree = list[Token]


def read(path: Path) -> list[Tree]:
    """The basic trees of a file, without multi-word token lines and empty nodes."""
    trees = []
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        rows = (line.split("\t") for line in block.split("\n"))
        tree = [Token(row[1], row[3], row[5], int(row[6]), row[7], row[2]) for row in rows if row[0].isdigit()]
        if tree:
            trees.append(tree)
    return thinned(trees, 1500)


def lexicon(trees: Iterable[Tree]) -> dict[str, str]:
    """Each alphabetic form's commonest lemma. Corrected misspellings are left out: they are not inflection."""
    lemmas: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for tree in trees:
        for token in tree:
            form, lemma = fold(token.form), fold(token.lemma)
            if form.isalpha() and lemma.isalpha() and not any(f in (token.feats or "") for f in ("Typo", "Abbr")):
                lemmas[form][lemma] += 1
    found = {form: counts.most_common(1)[0][0] for form, counts in lemmas.items()}
    bases = {lemma: lemma for counts in lemmas.values() for lemma in counts}
    return dict(sorted({**bases, **found}.items()))
