"""What a pronoun stands for, by agreement, recency and place in the clause."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from knowqa_engine.language.grammar import Pronoun
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.tree import Tree, among, trimmed
from knowqa_engine.language.ud import Word

Thing = TypeVar("Thing")

_REACH = 3  # sentences
_PER_STEP = 2.0
_SALIENCE = {"agent": 2.0, "object": 1.5, "indirect": 1.0, "attribute": -1.0}
_ROLES = {"nsubj": "agent", "obj": "object", "iobj": "indirect", "obl": "oblique", "root": "indirect"}


@dataclass(frozen=True, slots=True)
class Candidate(Generic[Thing]):
    """Something named earlier, `distance` clauses or sentences back."""

    thing: Thing
    distance: int
    role: str
    plural: bool = True
    gender: str = ""
    is_name: bool = False
    is_one_word: bool = False
    is_group: bool = False  # "Mary and John"


def antecedent(pronoun: Pronoun, relation: str, candidates: Iterable[Candidate[Thing]]) -> Thing | None:
    """The likeliest of those that agree with a pronoun in this relation to its head, and the first among equals."""

    def salience(candidate: Candidate[Thing]) -> float:
        is_parallel = candidate.role == "object" and relation == "obj"
        return _SALIENCE.get(candidate.role, 0.0) + is_parallel - _PER_STEP * candidate.distance

    scored = [(fit + salience(each), each) for each in candidates if (fit := _fit(pronoun, each)) is not None]
    return max(scored, key=lambda pair: pair[0])[1].thing if scored else None


def _fit(pronoun: Pronoun, candidate: Candidate[Thing]) -> float | None:
    """How well it agrees, or None where it cannot be meant."""
    if candidate.is_group:
        return 0.0
    # A name that nobody has seen may be tagged as a plural noun.
    may_be_name = candidate.is_one_word and candidate.role == "agent"
    if candidate.plural != pronoun.plural and not (pronoun.person and may_be_name):
        return None
    if pronoun.genders and candidate.gender and candidate.gender not in pronoun.genders:
        return None
    agrees = float(candidate.gender in pronoun.genders)
    if pronoun.person is None:
        return agrees
    is_person = candidate.is_name or bool(candidate.gender)
    if pronoun.person:
        return agrees * 0.9 if is_person or may_be_name else -3.0 if candidate.role == "agent" else None
    return None if candidate.gender else -5.0 if is_person else 0.0


def gender(tree: Tree, noun: Word) -> str:
    return noun.feature("Gender").lower() or tree.grammar.genders.get(fold(noun.form), "")


def referents(tree: Tree, earlier: Sequence[Tree], speaker: str | None) -> dict[int, str]:
    """The phrase that each pronoun of a sentence stands for, by the pronoun's index."""
    found = {}
    for word in tree.words:
        if speaker and among(word, tree.grammar.first_person):
            found[word.index] = speaker
        elif (pronoun := tree.grammar.third_person.get(fold(word.form))) and (
            phrase := antecedent(pronoun, word.relation, _nouns(word, pronoun, [*earlier[-_REACH:], tree]))
        ):
            found[word.index] = phrase
    return found


def _nouns(word: Word, pronoun: Pronoun, trees: Sequence[Tree]) -> Iterator[Candidate[str]]:
    owns = word.relation in ("nmod", "det")
    for distance, tree in enumerate(reversed(trees)):
        for noun in tree.words if distance else tree.words[: word.index]:
            # "She gave it to her" speaks of two women.
            is_same_clause = not distance and not owns and noun.head == word.head
            if noun.upos in ("NOUN", "PROPN") and noun.relation in _ROLES and not is_same_clause:
                conjuncts = tree.children(noun, "conj") if pronoun.plural else []
                parts = tree.children(noun, "det", "amod", "compound", "flat", "nummod")
                words = trimmed([noun, *parts, *conjuncts]) or (noun,)
                yield Candidate(
                    tree.sentence.quote(words[0], words[-1]),
                    distance,
                    _ROLES[noun.relation],
                    plural=noun.feature("Number") == "Plur",
                    gender=gender(tree, noun),
                    is_name=noun.upos == "PROPN",
                    is_one_word=len(words) == 1,
                    is_group=bool(conjuncts),
                )
