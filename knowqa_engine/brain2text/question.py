"""Splits a question into its interrogative and informative parts. Model 1 predicts what the answer must be."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log2

from knowqa_engine.brain2text.ina import Classifier
from knowqa_engine.brain2text.mlsu import word_terms
from knowqa_engine.language.en import interrogatives as english
from knowqa_engine.language.interrogatives import interrogatives
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru import interrogatives as russian
from knowqa_engine.language.tree import Tree, among, is_punctuation
from knowqa_engine.language.ud import Sentence, Word

KINDS = (*english.KINDS, "polar", "none")
ROLES = ("O", "OD", "S", "SD", "A", "AD", "OT")  # object, subject and action, their descriptions, and other
PARTS_OF_SPEECH = ("NOUN", "PROPN", "NUM", "ADJ", "VERB", "ADV", "X")
SENSIBLE, MEANINGLESS = "sensible", "meaningless"
ARTICLES = frozenset(english.ARTICLES.split())
UNSAID = ARTICLES | {english.GENITIVE}
LIMITERS = frozenset(f"{english.LIMITERS} {russian.LIMITERS}".split())
PLACE_MARKERS = frozenset(f"{english.PLACE_MARKERS} {russian.PLACE_MARKERS}".split())

_CLASSIFIERS = frozenset(f"{english.CLASSIFIERS} {russian.CLASSIFIERS}".split())
_COPULAS = f"{english.COPULAS} {russian.COPULAS}".split()
_NOUNS = ("NOUN", "PROPN")
_BEFORE_NOUN = ("DET", "ADJ", "ADV", "NUM", "ADP")


@dataclass(frozen=True)
class SplitQuestion:
    tree: Tree
    kind: str
    interrogative: tuple[Word, ...]
    focus: Word | None  # the noun that says what is wanted: "river" in "Which long river…"
    informative: tuple[Word, ...]
    terms: tuple[tuple[str, ...], ...]  # of each informative word; none for a function word

    @property
    def gap(self) -> Word:
        """The word that stands where the answer would."""
        if self.focus and self.kind in ("which", "count", "whose"):
            return self.focus
        return (self.interrogative or self.tree.words)[0]

    @property
    def preposition(self) -> str:
        """The one that governs the gap, whether it comes before the question word or is left at the end."""
        before = self.tree.words[: self.interrogative[0].index][-1:] if self.interrogative else ()
        return next((word.lemma for word in (*before, *self.informative[-1:]) if word.upos == "ADP"), "")

    @property
    def all_terms(self) -> list[str]:
        return list(dict.fromkeys(term for terms in self.terms for term in terms))


def split(sentences: Sequence[Sentence], asker: str | None) -> SplitQuestion:
    """Of several sentences, the last that asks something is the question."""
    sentence = next((each for each in reversed(sentences) if _interrogative(each.words)[1]), sentences[-1])
    tree = Tree(sentence)
    kind, interrogative = _interrogative(tree.words)
    after = tree.words[interrogative[-1].index + 1 :] if interrogative else ()
    focus = _focus(after, sentence.language) if kind in ("what", "which", "count", "whose", "who", "name") else None
    if kind == "what" and focus and after[0].upos in (*_NOUNS, "ADJ") and sentence.language == "en":
        kind = "which"
    informative = tuple(word for word in tree.words if word not in interrogative and not is_punctuation(word))
    terms = (word_terms(word, asker if among(word, tree.grammar.first_person) else None) for word in informative)
    return SplitQuestion(tree, kind, interrogative, focus, informative, tuple(map(tuple, terms)))


def _interrogative(words: Sequence[Word]) -> tuple[str, tuple[Word, ...]]:
    forms = [fold(word.form) for word in words]
    found = [(kind, tuple(words[place])) for kind, place in interrogatives(forms)]
    if not found:
        return "polar" if words[0].lemma in english.POLAR.split() or russian.POLAR in forms[1:2] else "none", ()

    def joins_a_clause(kind: str, start: int) -> bool:
        """As in "When the war ended, who ruled?" and "The man who came wanted what?"."""
        if start:
            return kind != "what" and words[start - 1].upos in _NOUNS
        return kind in ("when", "where") and "," in forms and not any(word.upos == "AUX" for word in words[1:2])

    # A Russian comma comes before every clause, so it shows nothing.
    asking = [each for each in found if not (forms[0].isascii() and joins_a_clause(each[0], each[1][0].index))]
    return (asking or found)[0]


def _focus(words: Sequence[Word], language: str) -> Word | None:
    """By tags alone, which are more reliable in a question than its tree."""
    focus = None
    for word in words:
        if word.upos in _NOUNS:
            focus = word
            # The head of an English compound comes last, and that of a Russian phrase first.
            if language != "en" and word.lemma not in _CLASSIFIERS:
                break
        elif focus is None or focus.lemma in _CLASSIFIERS:
            if word.upos not in _BEFORE_NOUN and word.lemma not in _COPULAS:
                break
        elif word.upos != "PART":
            break
    return focus


def role(word: Word, tree: Tree) -> str:
    """Which of the paper's seven types of answer a phrase with this head is."""
    parent = tree.parent(word)
    if word.relation in ("conj", "appos", "flat") and parent:
        return role(parent, tree)
    if word.relation in ("amod", "nummod", "compound", "nmod", "acl") and parent:
        return "SD" if role(parent, tree) in ("S", "SD") else "OD"
    if word.relation in ("nsubj", "csubj"):
        return "S"
    if word.relation in ("obl", "advmod", "advcl"):
        return "AD"
    if word.upos == "VERB":
        return "A"
    return "O" if word.upos in (*_NOUNS, "PRON", "NUM") else "SD" if word.upos == "ADJ" else "OT"


def part_of_speech(word: Word) -> str:
    return word.upos if word.upos in PARTS_OF_SPEECH else "X"


class QuestionModel:
    """Model 1: the role and the part of speech that the question lacks."""

    def __init__(self, counts: Iterable[tuple[str, str, int]] = ()) -> None:
        self.roles = Classifier[str]()
        self.parts = Classifier[str]()
        self.grammars = defaultdict[str, Classifier[str]](Classifier)  # by language, with which each class begins
        for feature, choice, count in counts:
            language, _, verdict = choice.partition(" ")
            model = self.grammars[language] if verdict else self.roles if choice in ROLES else self.parts
            model.learn([([feature], choice)], count)

    def counts(self) -> list[tuple[Hashable, str, int]]:
        return [row for model in (self.roles, self.parts, *self.grammars.values()) for row in model.counts()]

    def sense(self, question: SplitQuestion) -> float:
        """How much more its words are put together like a question than like a heap, in bits per feature."""
        language = question.tree.sentence.language
        information = {d.choice: d.confidence for d in self.grammars[language].rank(grammar_features(question))}
        return information.get(f"{language} {SENSIBLE}", 0) - information.get(f"{language} {MEANINGLESS}", 0)

    def predict(self, question: SplitQuestion) -> tuple[dict[str, float], dict[str, float]]:
        """The information per feature for each role and each part of speech, likeliest first."""
        features = question_features(question)
        return _likeliest(self.roles, features), _likeliest(self.parts, features)


def _likeliest(model: Classifier[str], features: Sequence[Hashable]) -> dict[str, float]:
    """Mutual information favours rare classes, so each class is biased by how common it is."""
    decisions = sorted(model.rank(features), key=lambda each: -each.confidence - log2(model.prior(each.choice)))
    return {each.choice: each.confidence for each in decisions}


def question_features(question: SplitQuestion) -> list[Hashable]:
    """Table 2's question construction and lexical part. Only the focus and the preposition belong to a language."""
    kind, tree, gap = question.kind, question.tree, question.gap
    following = next((word.upos for word in tree.words[gap.index + 1 :]), "")
    subject = any(word.relation == "nsubj" and word is not gap for word in tree.words)
    return [
        kind,
        f"{kind} as {gap.relation}",
        f"{kind} before {following}",
        f"{kind} {'with' if subject else 'without'} a subject",
        f"{kind} after {question.preposition}",
        *([f"about {question.focus.lemma}"] if question.focus else []),
    ]


def grammar_features(question: SplitQuestion) -> list[Hashable]:
    words = question.tree.words
    tags = [question.kind if word in question.interrogative else word.upos + word.feature("Case") for word in words]
    arcs = (f"{tags[word.index]} {word.relation} of {words[word.head].upos}" for word in words if word.head >= 0)
    verbs = sum(word.upos == "VERB" for word in words), any(word.upos == "AUX" for word in words)
    return [*map(" then ".join, pairwise(tags)), *arcs, f"verbs {verbs}"]
