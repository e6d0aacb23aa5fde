"""Cuts the subtree of an argument into phrases that each name one thing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from knowqa_engine.language.tree import Tree, among, in_order, is_punctuation, trimmed
from knowqa_engine.language.ud import Word

_CLOCK_OR_DATE = re.compile(r"\d\d?:\d\d(?:[ap]m)?|\d\d?[ap]m|\d\d?[./]\d\d?[./]\d{2,4}|\d{4}-\d\d-\d\d", re.IGNORECASE)
_HOUR = re.compile(r"[01]?\d|2[0-4]")
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_CLAUSES = ("ccomp", "advcl", "csubj", "xcomp", "acl")


@dataclass(frozen=True, slots=True)
class Phrase:
    """`relation` is how the clause governs it. `marker` is its prepositions, and is no part of `words`."""

    head: Word
    words: tuple[Word, ...]
    marker: tuple[Word, ...]
    relation: str
    is_clause: bool = False


# One place in a clause: a phrase, or several that are coordinated.
Slot = tuple[Phrase, ...]


def is_time(tree: Tree, head: Word, words: Iterable[Word], marker: Iterable[Word] = ()) -> bool:
    if among(head, tree.grammar.time_words) or _CLOCK_OR_DATE.fullmatch(head.form):
        return True
    if _HOUR.fullmatch(head.form) and any(among(word, tree.grammar.clock_prepositions) for word in marker):
        return True
    if _YEAR.fullmatch(head.form) and any(among(word, tree.grammar.year_prepositions) for word in marker):
        return True
    return head.form[0].isdigit() and any(among(word, tree.grammar.time_words) for word in words)


def slots(tree: Tree, head: Word, relation: str, words: Iterable[Word] | None = None) -> list[Slot]:
    """The phrase of `head` with its conjuncts, then each prepositional phrase that trails it, in a slot of its own.

    Parsers often hang a verb's prepositional phrase on the noun before it. Cutting all of them makes that harmless.
    """
    pool = set(tree.subtree(head) if words is None else words)
    if relation in _CLAUSES and (tree.is_verb(head) or tree.heads_clause(head)):
        marker = _marker(tree, head, pool, at_start=True)
        body = _run(tree, head, pool - set(marker))
        return [(Phrase(head, body, marker, relation, is_clause=True),)] if body else []
    marker = _marker(tree, head, pool)
    if landmark := _landmark(tree, head, pool):
        inner = pool & set(tree.subtree(landmark))
        before = trimmed(word for word in pool - inner if word.index < landmark.index)
        (found, *rest), after = slots(tree, landmark, relation, inner), pool - inner - set(before)
        marked = tuple(replace(phrase, marker=in_order((*before, *phrase.marker))) for phrase in found)
        return [marked, *rest, *_remainder(tree, after)]
    paired = any(among(word, tree.grammar.pairing_prepositions) for word in marker)
    conjuncts = [] if paired else [child for child in tree.children(head, "conj") if child in pool]
    others: list[Phrase] = []
    trailing: list[Slot] = []
    for conjunct in conjuncts:
        own = pool & set(tree.subtree(conjunct))
        pool -= own
        has_own_triplet = tree.heads_clause(conjunct) or tree.is_gapped(conjunct)
        if not has_own_triplet and (found_slots := slots(tree, conjunct, relation, own)):
            others += [replace(phrase, marker=phrase.marker or marker) for phrase in found_slots[0]]
            trailing += found_slots[1:]
    pool -= {*marker, *filter(tree.is_conjunction, tree.children(head))}
    cuts = [word for word in pool if word.index > head.index and _detaches(tree, word, relation)]
    end = min(
        (member.index for word in cuts for member in tree.subtree(word) if member.index > head.index), default=None
    )
    body = _run(tree, head, {word for word in pool if end is None or word.index < end})
    rest = _remainder(tree, {word for word in pool if word is not head and word not in body})
    # "The cinema yesterday" is two arguments, even where the parser took "cinema" to describe the day.
    if among(head, tree.grammar.day_adverbs) and (noun := [w for w in tree.children(head, "compound") if w in body]):
        place = trimmed(word for word in body if word.index < head.index)
        if place and head in body and not is_time(tree, noun[-1], place):
            day = trimmed(set(body) - set(place))
            return [(Phrase(noun[-1], place, marker, relation),), (Phrase(head, day, (), "obl"),), *rest]
    first = (Phrase(head, body, marker, relation), *others) if body else tuple(others)
    return [slot for slot in (first, *rest, *trailing) if slot]


def is_apposition(tree: Tree, word: Word) -> bool:
    """Whether it is set off by punctuation, as in "Lena, our accountant" and not in "my sister Anna"."""
    if word.relation != "appos" or not (words := trimmed(tree.subtree(word))):
        return False
    if word.index < word.head or tree.words[words[0].index - 1].form not in (",", "(", "—", "–", "--", ":"):
        return False
    # "Level 3, spot 41" and "6 October, 1973" go on to say more exactly.
    return not (tree.words[words[0].index - 2].form[-1].isdigit() and words[-1].form[-1].isdigit())


def _run(tree: Tree, head: Word, pool: set[Word]) -> tuple[Word, ...]:
    """The unbroken stretch of the pool around the head. A mention is quoted whole, so it can have no holes."""
    first = last = head.index
    while first > 0 and (tree.words[first - 1] in pool or is_punctuation(tree.words[first - 1])):
        first -= 1
    while last + 1 < len(tree.words) and (tree.words[last + 1] in pool or is_punctuation(tree.words[last + 1])):
        last += 1
    return trimmed(tree.words[first : last + 1])


def _marker(tree: Tree, head: Word, pool: set[Word], at_start: bool = False) -> tuple[Word, ...]:
    markers = [child for child in tree.children(head, "case", "mark") if child in pool and child.index < head.index]
    if at_start:
        markers = [word for word in markers if word in trimmed(pool)[:2]]
    return trimmed(word for marker in markers for word in tree.subtree(marker) if word in pool)


def _landmark(tree: Tree, head: Word, pool: set[Word]) -> Word | None:
    """The kitchen, in "north of the kitchen" and in "to the left of the kitchen"."""
    if not among(head, tree.grammar.relational_words) or head.relation in ("nsubj", "obj"):
        return None
    for child in tree.children(head, "nmod", "obl")[-2:]:
        if child in pool and child.index > head.index and tree.children(child, "case") and not is_punctuation(child):
            return child
    return None


def _detaches(tree: Tree, word: Word, relation: str) -> bool:
    if word.relation in ("acl", "advcl", "parataxis") or is_apposition(tree, word) or tree.heads_clause(word):
        return True
    # What describes the subject says which thing is meant: "the key to the shed". A bare date after it does not.
    if relation == "nsubj":
        is_bare_number = word.relation == "nmod" and word.form[0].isdigit() and not tree.children(word, "case")
        is_date = is_bare_number and is_time(tree, word, tree.subtree(word))
        return tree.grammar.drops_copula and is_date
    parent = tree.words[word.head]
    if word.relation == "advmod" or among(word, tree.grammar.day_adverbs):
        return not tree.children(word, "case") and not is_time(tree, parent, ())
    if word.relation not in ("nmod", "obl"):
        return False
    if prepositions := [child for child in tree.children(word, "case") if child.index < word.index]:
        return not among(prepositions[0], tree.grammar.binding_prepositions)
    is_date = parent.form[0].isdigit() or is_time(tree, parent, ())
    return is_time(tree, word, ()) and not is_date and word.feature("Case") != "Gen"


def _remainder(tree: Tree, pool: set[Word]) -> list[Slot]:
    found: list[Slot] = []
    for word in in_order(pool):
        if tree.parent(word) in pool or is_apposition(tree, word) or tree.is_conjunction(word):
            continue
        # A finite clause has a triplet of its own.
        if not tree.heads_clause(word) or not tree.children(word, "nsubj", "csubj", "cop"):
            found += slots(tree, word, word.relation, pool & set(tree.subtree(word)))
    return found
