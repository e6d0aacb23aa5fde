"""Some words of a parsed sentence, while they are reworded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from knowqa_engine.language.tree import Tree
from knowqa_engine.language.ud import Word


class CannotReword(Exception):
    """The result might be bad grammar, or mean something else."""


@dataclass(frozen=True, slots=True)
class Part:
    """A word as it will be written. `relation` is its role in the sentence, where it has its own."""

    form: str
    lemma: str
    upos: str
    relation: str = ""
    is_joined: bool = False  # no space stands before it

    @classmethod
    def of(cls, form: str, upos: str) -> "Part":
        return cls(form, form.lower(), upos)


class Draft:
    """`parts` has what stands in each word's place, by the word's index."""

    def __init__(self, tree: Tree, words: Sequence[Word]) -> None:
        self.tree, self.words = tree, words
        ends = {word.end for word in words}
        self.parts = {w.index: [Part(w.form, w.lemma, w.upos, w.relation, w.start in ends)] for w in words}

    def __contains__(self, word: Word) -> bool:
        return word.index in self.parts

    def respell(self, word: Word, form: str) -> None:
        first, *others = self.parts[word.index]
        self.parts[word.index] = [replace(first, form=form, is_joined=first.is_joined and word.form.isalpha()), *others]

    def put(self, word: Word, parts: Sequence[Part]) -> None:
        form = parts[0].form
        form = form.capitalize() if word.form.istitle() and len(word.form) > 1 and form.islower() else form
        self.parts[word.index] = [
            replace(parts[0], form=form, is_joined=self.parts[word.index][0].is_joined),
            *parts[1:],
        ]

    def uncapitalise(self) -> None:
        """For a sentence's opening that will stand further on, and is no name."""
        first = self.words[0]
        if first.form.istitle() and not any(word.form.isalnum() for word in self.tree.words[: first.index][-1:]):
            self.respell(first, self.parts[first.index][0].form.lower())

    def finished(self) -> list[Part]:
        return [part for parts in self.parts.values() for part in parts]


def written(parts: Iterable[Part]) -> str:
    return "".join(" " * (not part.is_joined) + part.form for part in parts).strip()
