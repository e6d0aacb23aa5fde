"""What the rules over Universal Dependencies need to know of a language. Each language's folder fills it in."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Pronoun:
    """What a third-person pronoun can stand for. `person` is None where it can be a person or a thing."""

    genders: tuple[str, ...] = ()
    plural: bool = False
    person: bool | None = None


@dataclass(frozen=True, slots=True)
class Grammar:
    """Closed word classes. Each set holds folded forms or lemmas, and a word is in it if either of its own is."""

    copula: str  # the relation of a clause that has no verb
    drops_copula: bool  # whether a full sentence can do without one
    possession: str  # the relation between an owner and a thing
    function_words: frozenset[str]  # no part of what a mention names
    fillers: frozenset[str]  # no part of what a clause says
    first_person: frozenset[str]
    third_person: Mapping[str, Pronoun]  # by form
    reflexive_possessives: frozenset[str]  # the owner is the clause's subject
    relatives: frozenset[str]
    demonstratives: frozenset[str]
    place_pronouns: frozenset[str]
    negations: frozenset[str]
    hedges: frozenset[str]  # adverbs, modals and conjunctions that leave a clause uncertain
    alternatives: frozenset[str]
    clause_adverbs: frozenset[str]  # belong to the relation even when they stand next to a noun
    place_adverbs: frozenset[str]  # are arguments, though they are adverbs
    binding_prepositions: frozenset[str]  # keep their phrase inside the noun's mention
    pairing_prepositions: frozenset[str]  # govern a coordination as a whole
    place_prepositions: frozenset[str]
    sequence_prepositions: frozenset[str]
    clock_prepositions: frozenset[str]
    year_prepositions: frozenset[str]
    relational_words: frozenset[str]  # with their prepositions, they mark the next phrase
    time_words: frozenset[str]
    day_adverbs: frozenset[str]  # time words that never take part in a longer name
    units: frozenset[str]
    genders: Mapping[str, str]  # of names and nouns for people, where the tagger gives none
    case_roles: Mapping[tuple[str, bool], str]  # by case, and by whether there is a preposition


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
