"""What the pronouns of a sentence stand for, by the language layer's word classes."""

from collections.abc import Iterator, Sequence

from knowqa_engine.language.grammar import Pronoun
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.tree import Tree, among, trimmed
from knowqa_engine.language.ud import Word

REACH = 3  # sentences
_SALIENCE = {"nsubj": 2.5, "obj": 1.5, "iobj": 1.0, "root": 1.0, "obl": 0.0}


def referents(tree: Tree, earlier: Sequence[Tree], speaker: str | None) -> dict[int, str]:
    """The phrase that each pronoun stands for, by the pronoun's index."""
    found = {}
    for word in tree.words:
        if speaker and among(word, tree.grammar.first_person):
            found[word.index] = speaker
        elif pronoun := tree.grammar.third_person.get(fold(word.form)):
            best = max(_antecedents(pronoun, word, [*earlier[-REACH:], tree]), key=lambda pair: pair[0], default=None)
            if best:
                found[word.index] = best[1]
    return found


def _antecedents(pronoun: Pronoun, word: Word, trees: Sequence[Tree]) -> Iterator[tuple[float, str]]:
    owns = word.relation in ("nmod", "det")
    for distance, tree in enumerate(reversed(trees)):
        for noun in tree.words if distance else tree.words[: word.index]:
            # "She gave it to her" speaks of two women.
            same_clause = not distance and not owns and noun.head == word.head
            if noun.upos not in ("NOUN", "PROPN") or noun.relation not in _SALIENCE or same_clause:
                continue
            gender = noun.feature("Gender").lower() or tree.grammar.genders.get(fold(noun.form), "")
            plural = noun.feature("Number") == "Plur" or (pronoun.plural and bool(tree.children(noun, "conj")))
            if plural == pronoun.plural and (not gender or gender in (pronoun.genders or (gender,))):
                is_person = noun.upos == "PROPN" or bool(gender)
                unlike = pronoun.person is not None and pronoun.person != is_person
                score = _SALIENCE[noun.relation] + (noun.relation == word.relation) - 3 * unlike - 1.5 * distance
                yield score, _name(tree, noun, pronoun.plural)


def _name(tree: Tree, noun: Word, with_conjuncts: bool) -> str:
    parts = tree.children(noun, "det", "amod", "compound", "flat", "nummod", *["conj"] * with_conjuncts)
    words = trimmed([noun, *parts]) or (noun,)
    return tree.sentence.quote(words[0], words[-1])
