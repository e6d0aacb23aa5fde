"""Splits a question into its interrogative and informative parts. Model 1 predicts what the answer must be."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from knowqa_engine.brain2text.ina import Classifier
from knowqa_engine.brain2text.mlsu import word_terms
from knowqa_engine.language.en import interrogatives as english
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru import interrogatives as russian
from knowqa_engine.language.tree import Tree, among, is_punctuation
from knowqa_engine.language.ud import Sentence, Word

KINDS = (*english.KINDS, "polar", "none")
ROLES = ("O", "OD", "S", "SD", "A", "AD", "OT")  # object, subject and action, their descriptions, and other
PARTS_OF_SPEECH = ("NOUN", "PROPN", "NUM", "ADJ", "VERB", "ADV", "X")
ARTICLES = frozenset(f"{english.ARTICLES} {russian.ARTICLES}".split())
LIMITERS = frozenset(f"{english.LIMITERS} {russian.LIMITERS}".split())
PLACE_MARKERS = frozenset(f"{english.PLACE_MARKERS} {russian.PLACE_MARKERS}".split())

_PHRASES = {
    tuple(phrase.split()): kind
    for language in (english, russian)
    for kind, phrases in language.KINDS.items()
    for phrase in phrases.split(",")
}
_CLASSIFIERS = frozenset(f"{english.CLASSIFIERS} {russian.CLASSIFIERS}".split())
_NOUNS = ("NOUN", "PROPN")


@dataclass(frozen=True)
class Question:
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


def split(sentences: Sequence[Sentence], asker: str | None) -> Question:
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
    return Question(tree, kind, interrogative, focus, informative, tuple(map(tuple, terms)))


def _interrogative(words: Sequence[Word]) -> tuple[str, tuple[Word, ...]]:
    forms = [fold(word.form) for word in words]
    found = [
        (_PHRASES[phrase], tuple(words[start : start + size]))
        for start in range(len(words))
        for size in (2, 1)
        if (phrase := tuple(forms[start : start + size])) in _PHRASES and (not start or _PHRASES[phrase] != "name")
    ]
    if words[0].lemma in english.POLAR.split() or russian.POLAR in forms[1:2]:
        # "Do you know where it is?" is no yes-or-no question.
        return found[0] if found else ("polar", ())
    # In "The man who came wanted what?" the first one only joins a clause.
    asking = [each for each in found if each[1][0].index < 3 and each[0] not in ("when", "where")]
    asking = asking or [each for each in found if each[0] in ("what", "count") and forms[each[1][0].index - 1] != ","]
    if found and found[0][1][0].index == 0 and "," not in forms:
        return found[0]
    later = [each for each in found if forms[each[1][0].index - 1] == "," and forms[0].isascii()]
    return next(iter(asking or later or found), ("none", ()))


def _focus(words: Sequence[Word], language: str) -> Word | None:
    """By tags alone, which are more reliable in a question than its tree."""
    focus = None
    for word in words:
        if word.upos in _NOUNS:
            focus = word
            # The head of an English compound comes last, and that of a Russian phrase first.
            if language != "en" and word.lemma not in _CLASSIFIERS:
                break
        elif (focus and not (focus.lemma in _CLASSIFIERS and word.upos in ("ADP", "DET", "ADJ")) and word.upos != "PART") or (not focus and word.lemma not in ("be", "быть") and word.upos not in ("DET", "ADJ", "ADV", "NUM", "ADP")):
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
        for feature, choice, count in counts:
            (self.roles if choice in ROLES else self.parts).learn([([feature], choice)], count)

    def predict(self, question: Question) -> tuple[dict[str, float], dict[str, float]]:
        """The information per feature for each role and each part of speech, best first."""
        features = question_features(question)
        roles, parts = (
            {each.choice: each.confidence for each in model.rank(features)} for model in (self.roles, self.parts)
        )
        return roles, parts


def question_features(question: Question) -> list[Hashable]:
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
