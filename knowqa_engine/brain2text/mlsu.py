"""Minimal linguistic semantic units: a verb with its context. One stored row holds a sentence and its MLSUs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.reference import referents
from knowqa_engine.language.terms import terms
from knowqa_engine.language.tree import Tree, among
from knowqa_engine.language.ud import Sentence, Word

_KEPT_FEATURES = ("Case=", "Gender=", "Number=", "Animacy=")
_STEM_LETTERS = 6


@dataclass(frozen=True, slots=True)
class Mlsu:
    """`words[start:end]` of a sentence. `verb` indexes its predicate, which is a noun where there is no verb."""

    verb: int
    start: int
    end: int


@dataclass(frozen=True)
class Statement:
    """A sentence with its MLSUs, and the phrases that its pronouns stand for."""

    sentence: Sentence
    mlsus: tuple[Mlsu, ...]
    referents: Mapping[int, str]

    @classmethod
    def from_row(cls, row: Mapping[str, Any], text: str) -> "Statement":
        """`text` is the episode's."""
        words = tuple(
            Word(index, form, base or form.lower(), upos, tuple(feats.split()), head, deprel, start, end)
            for index, (start, end, base, upos, feats, head, deprel) in enumerate(row["words"])
            for form in [text[start:end]]
        )
        start, end = words[0].start, words[-1].end
        sentence = Sentence(text[start:end], start, end, row["language"], words)
        return cls(sentence, tuple(Mlsu(*each) for each in row["mlsus"]), dict(row["referents"]))

    def terms(self) -> list[list[str]]:
        """What each word is matched by. A pronoun is matched by its referent."""
        return [word_terms(word, self.referents.get(word.index)) for word in self.sentence.words]

    def mlsu_at(self, index: int) -> Mlsu:
        return next(mlsu for mlsu in self.mlsus if index < mlsu.end)

    def with_its_time(self, mlsu: Mlsu) -> Mlsu:
        """A "while" with no comma and another verb is no contrast: "I run the shop while Dan is away"."""
        words = self.sentence.words
        for after in (each for each in self.mlsus if each.start == mlsu.end):
            is_joined = words[after.start].lemma == "while" and words[after.start - 1].form != ","
            if is_joined and words[after.verb].lemma != words[mlsu.verb].lemma:
                return Mlsu(mlsu.verb, mlsu.start, after.end)
        return mlsu


def word_terms(word: Word, referent: str | None = None) -> list[str]:
    """Stems of lemmas: the lemma joins "wrote" to "write", and the stem "invent" to "invention"."""
    return phrase_terms(referent) if referent else lemma_terms(word.lemma)


def phrase_terms(text: str) -> list[str]:
    return lemma_terms(" ".join(map(lemma, text.split())))


def lemma_terms(lemmas: str) -> list[str]:
    """Russian stems keep suffixes that part the words of one root, so they are cut short."""
    return [term if term.isascii() else term[:_STEM_LETTERS] for term in terms(lemmas)]


def extract_mlsus(sentences: Sequence[Sentence], speaker: str | None) -> list[dict[str, Any]]:
    """The rows to store for one episode."""
    trees = [Tree(sentence) for sentence in sentences]
    return [
        {
            "language": tree.sentence.language,
            "words": [_stored(word) for word in tree.words],
            "mlsus": [[mlsu.verb, mlsu.start, mlsu.end] for mlsu in _split(tree)],
            "referents": [list(pair) for pair in referents(tree, trees[:number], speaker).items()],
        }
        for number, tree in enumerate(trees)
    ]


def _stored(word: Word) -> list[int | str]:
    base = "" if word.lemma == word.form.lower() else word.lemma
    feats = " ".join(feat for feat in word.feats if feat.startswith(_KEPT_FEATURES))
    return [word.start, word.end, base, word.upos, feats, word.head, word.deprel]


def _split(tree: Tree) -> list[Mlsu]:
    """Cuts only between clauses that are each true alone. A condition or a reported clause stays with its verb."""
    root = next((word for word in tree.words if word.head < 0), tree.words[0])
    cuts = [(0, root)]
    for verb in _independent(tree, root):
        start = min(word.index for word in tree.subtree(verb))
        if cuts[-1][1].index < start:
            cuts.append((start, verb))
    ends = [start for start, _ in cuts[1:]] + [len(tree.words)]
    return [Mlsu(verb.index, start, end) for (start, verb), end in zip(cuts, ends, strict=True)]


def _independent(tree: Tree, root: Word) -> Iterator[Word]:
    grammar = tree.grammar
    if tree.children(root, "ccomp") or any(among(word, grammar.hedges | grammar.alternatives) for word in tree.words):
        return
    for verb in tree.children(root, "conj", "parataxis", "advcl"):
        contrasts = any(mark.lemma in ("while", "whereas") for mark in tree.children(verb, "mark"))
        if tree.children(verb, "nsubj") and (verb.relation != "advcl" or contrasts):
            yield verb
