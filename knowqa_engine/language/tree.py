"""A parsed sentence as a tree, with its language's word classes."""

from collections.abc import Container, Iterable, Sequence
from itertools import groupby

from knowqa_engine.language.en import grammar as english
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru import grammar as russian
from knowqa_engine.language.ud import Sentence, Word

GRAMMARS = {"en": english.GRAMMAR, "ru": russian.GRAMMAR}


def among(word: Word, words: Container[str]) -> bool:
    return word.lemma in words or fold(word.form) in words


def is_punctuation(word: Word) -> bool:
    """By its characters, since a tagger may take an odd value for punctuation."""
    return not any(character.isalnum() or character in "$€£₽%#&+" for character in word.form)


def in_order(words: Iterable[Word]) -> tuple[Word, ...]:
    return tuple(sorted(set(words), key=lambda word: word.index))


def trimmed(words: Iterable[Word]) -> tuple[Word, ...]:
    """In order, without punctuation at either end."""
    ordered = in_order(words)
    inner = [position for position, word in enumerate(ordered) if not is_punctuation(word)]
    return ordered[inner[0] : inner[-1] + 1] if inner else ()


class Tree:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.words = sentence.words
        self.grammar = GRAMMARS[sentence.language]
        self._children: list[list[Word]] = [[] for _ in self.words]
        for word in self.words:
            if word.head >= 0:
                self._children[word.head].append(word)

    def parent(self, word: Word) -> Word | None:
        return self.words[word.head] if word.head >= 0 else None

    def children(self, word: Word, *relations: str) -> list[Word]:
        """The dependents in order: all of them, or those with one of the relations."""
        return [child for child in self._children[word.index] if not relations or child.relation in relations]

    def subtree(self, word: Word) -> list[Word]:
        words = [word]
        for member in words:
            words += self._children[member.index]
        return words

    def text(self, words: Sequence[Word]) -> str:
        """The source text of each unbroken run of the words, joined by spaces."""
        runs = ([word for _, word in run] for _, run in groupby(enumerate(words), lambda pair: pair[1].index - pair[0]))
        return " ".join(self.sentence.quote(run[0], run[-1]) for run in runs)

    def is_conjunction(self, word: Word) -> bool:
        return word.relation == "cc" and (word.upos in ("CCONJ", "SCONJ") or among(word, self.grammar.function_words))

    def is_verb(self, word: Word) -> bool:
        """The tagger and the parser work apart, and the dependents that the parser gave a word overrule its tag."""
        if self.children(word, "cop"):
            return False
        if any(child.relation in ("obj", "iobj", "aux", "expl") for child in self.children(word)):
            return True
        if self.children(word, "case", "det"):
            return False
        return word.upos in ("VERB", "AUX") or (not self.grammar.drops_copula and bool(self.children(word, "nsubj")))

    def heads_clause(self, word: Word) -> bool:
        if word.head < 0 or self.children(word, "nsubj", "csubj", "cop"):
            return True
        if not self.is_verb(word) or word.relation not in ("conj", "advcl", "acl", "parataxis", "ccomp"):
            return False
        # In "the signed and sealed letter" the second participle is only an adjective.
        return word.relation != "conj" or self.words[word.head].relation != "amod"

    def is_gapped(self, word: Word) -> bool:
        """Whether it heads the second half of "put the key in the drawer and the card on the shelf"."""
        if word.relation != "conj" or self.heads_clause(word):
            return False
        first = self.words[word.head]
        if first.relation != "obl":
            return self.is_verb(first) and self.heads_clause(first)
        # The parser often pairs the second object with the first place.
        is_placed = any(self.children(child, "case") for child in self.children(word, "nmod", "orphan"))
        is_bound = any(among(other, self.grammar.binding_prepositions) for other in self.subtree(word))
        has_object = bool(self.children(self.words[first.head], "obj"))
        return has_object and is_placed and not is_bound and not self.children(word, "case")
