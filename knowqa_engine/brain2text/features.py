"""Describes each word and candidate phrase of the chosen sentences, in terms that English and Russian share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from knowqa_engine.brain2text.choice import Chosen, Cues
from knowqa_engine.brain2text.mlsu import Statement
from knowqa_engine.brain2text.question import KINDS, PARTS_OF_SPEECH, ROLES, UNSAID, SplitQuestion, part_of_speech, role
from knowqa_engine.language.tree import Tree, among, is_punctuation
from knowqa_engine.language.ud import Word
from knowqa_engine.language.vectors import WordVectors

MAX_WORDS = 16  # of a candidate
SHAPES = 19  # how a candidate sits in the tree; 0 is no candidate
STANDING = 11  # how many of a word's values, at the end, describe its sentence

_UPOS = "NOUN PROPN VERB ADJ ADV NUM PRON DET ADP AUX CCONJ SCONJ PART PUNCT SYM".split()
_RELATIONS = """
    root nsubj nsubj:pass obj iobj obl obl:agent nmod nmod:poss amod nummod compound flat appos conj cc case mark det
    advmod advcl acl acl:relcl xcomp ccomp cop aux aux:pass parataxis punct
""".split()
_MARKS = (",", "([", ")]", "\"“”«»'", ":", "—–-", ";", ".!?")
_TAGS = {tag: row for row, tag in enumerate([*_UPOS, *_RELATIONS, *_MARKS], 1)}
TAGS = len(_TAGS) + 1
_FUNCTION = ("case", "det", "mark", "cc", "cop", "aux")
_YEAR = re.compile(r"(1\d|20)\d\d(?!\d)")
_PREFIX = 5  # letters that two words of one root are taken to share


@dataclass(frozen=True)
class Scene:
    """A question and the chosen sentences, end to end. Arrays have a row for each of `words`."""

    words: Sequence[tuple[Chosen, Word]]
    asked: np.ndarray  # the question's own features
    values: np.ndarray
    tags: np.ndarray
    vectors: np.ndarray
    parents: np.ndarray
    shapes: np.ndarray  # of the candidates that start at the word, by length
    heads: np.ndarray  # the same candidates' head words
    matches: np.ndarray  # how well the word matches each informative word of the question
    shares: np.ndarray  # each informative word's share of the question's information


class Describer:
    """`roles` and `parts` are what model 1 predicted."""

    def __init__(
        self,
        question: SplitQuestion,
        cues: Cues,
        roles: Mapping[str, float],
        parts: Mapping[str, float],
        vectors: WordVectors,
    ) -> None:
        self._question, self._cues, self._roles, self._parts, self._vectors = question, cues, roles, parts, vectors
        self._words = question.informative
        rarity = np.array([max((cues.rarity[term] for term in terms), default=0) for terms in question.terms])
        self._shares = rarity / (rarity.sum() or 1)
        self._content = rarity > 0
        self._embedded = vectors.embed([word.lemma for word in self._words])
        self._focus = vectors.embed([question.focus.lemma])[0] if question.focus else np.zeros(vectors.dim)
        self._traits = self._question_traits(rarity)

    def scene(self, chosen: Sequence[Chosen]) -> Scene:
        ordered = sorted(chosen, key=lambda each: each.mlsu)
        words: list[tuple[Chosen, Word]] = []
        parts = []
        for each in ordered:
            kept = _shown(each.statement)
            parts.append(self._sentence(each, chosen, kept, len(words)))
            words += [(each, word) for word in kept]
        values, tags, vectors, parents, shapes, heads, matches = map(np.concatenate, zip(*parts, strict=True))
        return Scene(words, self._asked(), values, tags, vectors, parents, shapes, heads, matches, self._shares)

    def _asked(self) -> np.ndarray:
        question, gap = self._question, self._question.gap
        is_time = bool(question.focus and among(question.focus, question.tree.grammar.time_words))
        values = [
            *(question.kind == kind for kind in KINDS),
            *(self._roles.get(name, 0) for name in ROLES),
            *(self._parts.get(name, 0) for name in PARTS_OF_SPEECH),
            *(gap.relation == relation for relation in ("nsubj", "obj", "obl", "root", "nmod")),
            is_time,
            bool(question.preposition),
            gap.index > 3,
            self._content.sum() / 8,
            not any(word.upos == "VERB" for word in self._words),
            *3 * self._focus,
        ]
        return np.array(values, np.float32)

    def _question_traits(self, rarity: np.ndarray) -> np.ndarray:
        """What a word of the question is to the gap. A word of the text takes these from the word it matches."""
        question, gap = self._question, self._question.gap
        distances = _distances(np.array([word.head for word in question.tree.words]))[gap.index]
        content = [word for word, terms in zip(self._words, question.terms, strict=True) if terms]
        after = [word for word in content if word.index > gap.index]
        before = [word for word in content if word.index < gap.index]
        verb = next((word for word in after if word.upos == "VERB"), None)
        rows = [
            (
                1,
                word is question.focus,
                word.upos == "VERB",
                word.index == gap.head or word.head < 0,
                word.relation == "nsubj",
                word in after[:1],
                word in content[-1:],
                word in before[-1:],
                word in before,
                word is verb,
                bool(verb and gap.index < word.index < verb.index),
                word.relation == "obj",
                word.relation in ("obl", "nmod"),
                word.upos in ("PROPN", "NUM"),
                word.upos == "ADJ",
                1 / max(distances[word.index], 1),
            )
            for word in self._words
        ]
        return np.column_stack([rarity / 6, 3 * self._shares, np.array(rows, np.float32)]) * self._content[:, None]

    def _sentence(self, chosen: Chosen, rivals: Sequence[Chosen], words: list[Word], offset: int) -> list[np.ndarray]:
        tree, size = Tree(chosen.statement.sentence), len(words)
        position = {word.index: at for at, word in enumerate(words)}
        heads = np.array([position.get(word.head, -1) for word in words])
        parents = np.where(heads < 0, np.arange(size), heads)
        vectors = self._vectors.embed([word.lemma for word in words])
        same, matches = self._matches(chosen, words)
        near = np.clip((vectors @ self._embedded.T - 0.3) / 0.7, 0, 1) * self._content
        distances = _distances(heads)
        values = np.column_stack(
            [
                (matches[:, :, None] * self._traits).max(1),
                (near[:, :, None] * self._traits[:, 2:9]).max(1),
                vectors @ self._focus,
                *self._alignment(words, same, matches, parents, distances),
                np.array([self._word(word, tree, chosen) for word in words], np.float32),
                np.tile(self._standing(chosen, rivals, matches, near), (size, 1)),
            ]
        )
        tags = np.array([_tags(word) for word in words], np.int8)
        shapes, tops = _candidates(words, heads, distances)
        return [values.astype(np.float32), tags, vectors, parents + offset, shapes, tops + offset, matches]

    def _matches(self, chosen: Chosen, words: Sequence[Word]) -> tuple[np.ndarray, np.ndarray]:
        """Which words are the question's, and how well each matches one of its content words."""
        wanted: dict[str, list[tuple[int, float]]] = {}
        for column, (word, terms) in enumerate(zip(self._words, self._question.terms, strict=True)):
            for term in terms:
                wanted.setdefault(term, []).append((column, 1.0))
                for synonym, likeness in self._cues.synonyms.get(term, {}).items():
                    wanted.setdefault(synonym, []).append((column, likeness))
            if terms and word.lemma.isalpha() and len(word.lemma) >= _PREFIX:
                wanted.setdefault(f"{word.lemma[:_PREFIX]}*", []).append((column, 0.7))
        matches = np.zeros((len(words), len(self._words)), np.float32)
        by_word = chosen.statement.terms()
        for row, word in enumerate(words):
            for term in (*by_word[word.index], f"{word.lemma[:_PREFIX]}*"):
                for column, strength in wanted.get(term, ()):
                    matches[row, column] = max(matches[row, column], strength)
        return _equal([w.lemma for w in words], [w.lemma for w in self._words]) | (matches > 0), matches

    def _alignment(
        self, words: Sequence[Word], same: np.ndarray, matches: np.ndarray, parents: np.ndarray, distances: np.ndarray
    ) -> list[np.ndarray]:
        """Whether a word's neighbours in the text and in the tree are those of its match, and how near matches are."""
        column = {word.index: at for at, word in enumerate(self._words)}
        their_parents = [column.get(word.head, at) for at, word in enumerate(self._words)]
        pairs = np.pad((same[1:, 1:] & same[:-1, :-1]).sum(1) > 0, 1)
        offsets = np.arange(len(words))[None, :] - np.arange(len(words))[:, None]
        reaches = [1 / np.maximum(distances, 1), 0.8 ** np.abs(offsets) * (offsets < 0), offsets < 0]
        reaches += [0.8 ** np.abs(offsets) * (offsets > 0), offsets > 0]
        return [
            (same & ~self._content).any(1),
            (matches * _equal([w.relation for w in words], [w.relation for w in self._words])).max(1),
            (matches * matches[parents][:, their_parents]).max(1),
            (matches / np.maximum(matches.sum(0), 1)).max(1),
            pairs[:-1],
            pairs[1:],
            *(2 * (reach[:, :, None] * matches).max(1) @ self._shares for reach in reaches),
        ]

    def _word(self, word: Word, tree: Tree, chosen: Chosen) -> tuple[float, ...]:
        gap, form, preposition = self._question.gap, word.form, self._question.preposition
        mlsu = chosen.statement.mlsus[chosen.mlsu[2]]
        markers = [marker.lemma for marker in tree.children(word, "case")]
        case = gap.feature("Case")
        return (
            self._roles.get(role(word, tree), 0),
            self._parts.get(part_of_speech(word), 0),
            word.relation == gap.relation,
            word.lemma == preposition,
            preposition in markers,
            bool(case) and word.feature("Case") == case,
            word.feature("Animacy") == "Anim" or word.lemma in tree.grammar.genders,
            word.feature("Number") == "Plur",
            form[0].isupper() and word.index > 0,
            any(map(str.isdigit, form)),
            bool(_YEAR.match(form)),
            among(word, tree.grammar.time_words),
            among(word, tree.grammar.units) or "%" in form or "$" in form,
            among(word, tree.grammar.place_prepositions) or not tree.grammar.place_prepositions.isdisjoint(markers),
            among(word, tree.grammar.negations),
            word.lemma not in self._vectors,
            word.index in chosen.statement.referents,
            mlsu.start <= word.index < mlsu.end,
            word.index == 0,
            word.index == len(tree.words) - 1,
        )

    def _standing(self, chosen: Chosen, rivals: Sequence[Chosen], matches: np.ndarray, near: np.ndarray) -> list[float]:
        """How the sentence compares with the others."""
        covered = matches.max(0)
        episode = chosen.mlsu[0]
        around = np.array(
            [chosen.knowledge.episodes.count(t[0], episode) > 0 if t else 0 for t in self._question.terms]
        )
        is_name = np.array([word.upos in ("PROPN", "NUM") for word in self._words])
        return [
            chosen.information / 6,
            chosen.episode_information / 6,
            chosen.total / rivals[0].total,
            chosen.information / (max(each.information for each in rivals) or 1),
            chosen.episode_information / (max(each.episode_information for each in rivals) or 1),
            chosen is rivals[0],
            covered @ self._shares,
            np.maximum(covered, near.max(0)) @ self._shares,
            np.maximum(covered, around) @ self._shares,
            (1 - np.maximum(covered, around)) @ (self._shares * is_name),
            covered.sum() / 5,
        ]


def _shown(statement: Statement) -> list[Word]:
    """Without the words that Russian does without, so that what is learned from English holds for it."""
    grammar, words = Tree(statement.sentence).grammar, statement.sentence.words
    kept = [word for word in words if word.lemma not in UNSAID or word.upos not in ("DET", "ADP")] or words
    # "I" is as good as the speaker's name.
    return [
        replace(word, upos="PROPN", lemma=name.lower())
        if (name := statement.referents.get(word.index)) and among(word, grammar.first_person)
        else word
        for word in kept
    ]


def _equal(ours: Sequence[str], theirs: Sequence[str]) -> np.ndarray:
    return np.array(ours)[:, None] == np.array(theirs)


def _tags(word: Word) -> tuple[int, int, int]:
    mark = next((marks for marks in _MARKS if word.form[0] in marks), "") if is_punctuation(word) else ""
    return _TAGS.get(word.upos, 0), _TAGS.get(word.deprel) or _TAGS.get(word.relation, 0), _TAGS.get(mark, 0)


def _distances(heads: np.ndarray) -> np.ndarray:
    """The length of the path between each two words of a tree."""
    above = np.eye(len(heads), dtype=np.float32)
    above[heads >= 0, heads[heads >= 0]] = 1
    for _ in range(len(heads).bit_length()):
        above = np.minimum(above @ above, 1)
    depths = above.sum(1)
    return depths[:, None] + depths - 2 * above @ above.T


def _candidates(words: Sequence[Word], heads: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each run of words: how many subtrees it is, and what it cuts off on each side. Parses err, so none is barred."""
    index = np.arange(len(words))
    first, last = index[:, None, None], index[:, None, None] + np.arange(MAX_WORDS)[:, None]
    real = np.array([not is_punctuation(word) for word in words])
    lexical = np.array([word.relation not in _FUNCTION for word in words])
    inside, governed = (first <= index) & (index <= last), (first <= heads) & (heads <= last)
    tops = inside & ~governed
    left, right = (governed & real & side for side in (index < first, index > last))
    pieces = np.clip((tops & real).sum(2), 1, 3) - 1
    shapes = 1 + 6 * pieces + 2 * (left.any(2).astype(int) + (left & lexical).any(2)) + right.any(2)
    whole = real[:, None] & np.pad(real, (0, MAX_WORDS))[last[:, :, 0]]
    highest = np.where(inside & real, distances[heads.argmin()], np.inf).argmin(2)
    return (shapes * whole).astype(np.int8), highest
