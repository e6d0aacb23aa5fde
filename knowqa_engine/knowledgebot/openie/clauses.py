"""Finds the clauses of a sentence, and gives each its subject, the words of its relation, and its arguments."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from knowqa_engine.knowledgebot.openie.phrases import Phrase, Slot, is_apposition, is_time, slots
from knowqa_engine.language.tree import Tree, among, in_order, is_punctuation, trimmed
from knowqa_engine.language.ud import Word

_SEPARATORS = (":", "—", "–", "-", "=", "--")
_CLAUSE_LEVEL = ("nsubj", "csubj", "cop", "aux", "expl", "mark", "obl", "advcl", "parataxis", "discourse", "vocative")


@dataclass(slots=True)
class Clause:
    """`implied` is the relation of a clause that has no word for it. `links` are its conjunctions."""

    head: Word
    subject: Slot = ()
    relation: list[Word] = field(default_factory=list)
    arguments: list[Slot] = field(default_factory=list)
    links: list[Word] = field(default_factory=list)
    implied: str = ""
    derived: bool = False


def clauses(tree: Tree) -> list[Clause]:
    """The full clauses in the order of the text, then those that restate a phrase."""
    if note := _note(tree):
        return [note, *_possessives(tree)]
    found: dict[Word, Clause] = {}
    for root in (word for word in tree.words if word.head < 0):
        # From the top down, since a clause may take its subject from the one above.
        for word in tree.subtree(root):
            if tree.heads_clause(word) or tree.is_gapped(word):
                found[word] = _clause(tree, word, found)
    full = sorted((clause for clause in found.values() if _is_asserted(tree, clause)), key=lambda c: c.head.index)
    every = [*full, *_appositions(tree), *_possessives(tree)]
    _adopt_strays(tree, every)
    return [clause for clause in every if clause.subject or clause.arguments or clause.relation]


def _note(tree: Tree) -> Clause | None:
    """A note such as "wifi password: maple42". With no verb to go by, the separator is surer than the parse."""
    words = trimmed(tree.words)
    if any(word.upos in ("VERB", "AUX") and word is not words[-1] for word in words):
        return None
    separators = [word for word in words if word.form in _SEPARATORS]
    if len(separators) != 1:
        return None
    left = trimmed(word for word in words if word.index < separators[0].index)
    right = trimmed(word for word in words if word.index > separators[0].index)
    if any(word.relation == "nsubj" and tree.parent(word) in side for side in (left, right) for word in side):
        return None
    clause = Clause(separators[0], (Phrase(_top(tree, left), left, (), "nsubj"),), implied=tree.grammar.copula)
    while len(right) > 1 and (among(right[0], tree.grammar.clause_adverbs) or among(right[0], tree.grammar.negations)):
        clause.relation.append(right[0])
        right = trimmed(right[1:])
    clause.arguments = slots(tree, _top(tree, right), "attribute", right)
    return clause


def _top(tree: Tree, words: tuple[Word, ...]) -> Word:
    tops = [word for word in words if tree.parent(word) not in words and not is_punctuation(word)]
    return max(tops or words, key=lambda word: (len(set(tree.subtree(word)) & set(words)), word.index))


def _is_asserted(tree: Tree, clause: Clause) -> bool:
    """A purpose ("to get the milk") has not happened; it stays an argument of the clause above."""
    marks = tree.children(clause.head, "mark")
    is_purpose = clause.head.feature("VerbForm") == "Inf" and bool(marks) and clause.head.relation in ("advcl", "acl")
    return not is_purpose or bool(tree.children(clause.head, "nsubj"))


def _clause(tree: Tree, head: Word, found: dict[Word, Clause]) -> Clause:
    clause = Clause(head)
    governor = tree.parent(head)
    above = governor
    while above is not None and above not in found:
        above = tree.parent(above)
    outer = found[above] if above is not None else None
    if tree.is_verb(head):
        _add_verb(tree, clause, head)
    elif outer and not tree.heads_clause(head):
        clause.relation = list(outer.relation)
        clause.arguments = slots(tree, head, "obj")
    else:
        _add_nominal(tree, clause, head)
    if governor and head.relation == "acl":
        _add_antecedent(tree, clause, governor)
    elif outer and not clause.subject and head.relation in ("conj", "advcl", "parataxis"):
        clause.subject = outer.subject
        if head.relation == "conj":
            _share(tree, clause, outer)
    if not any(tree.is_verb(word) or word.relation in ("cop", "aux") for word in clause.relation):
        clause.implied = tree.grammar.copula
    clause.arguments.sort(key=lambda slot: slot[0].head.index)
    if not clause.subject and clause.implied and clause.arguments and not clause.arguments[0][0].marker:
        _split_fragment(clause)
    return clause


def _add_verb(tree: Tree, clause: Clause, verb: Word) -> None:
    clause.relation.append(verb)
    has_object = bool(tree.children(verb, "obj", "iobj"))
    for child in tree.children(verb):
        if child.relation == "xcomp" and tree.is_verb(child) and not has_object and not tree.heads_clause(child):
            clause.relation += tree.children(child, "mark")
            _add_verb(tree, clause, child)
        else:
            _add_dependent(tree, clause, child)


def _add_nominal(tree: Tree, clause: Clause, head: Word) -> None:
    """A predicate that is a noun, an adjective or a place heads both the clause and one of its arguments."""
    grammar = tree.grammar
    anchors = [child.index for child in tree.children(head, "nsubj", "cop") if child.index < head.index]
    is_relational = among(head, grammar.relational_words)
    own = [head]
    for child in tree.children(head):
        is_adverb = child.relation == "advmod" and (
            child.index > head.index
            or any(among(child, words) for words in (grammar.clause_adverbs, grammar.negations, grammar.hedges))
        )
        is_landmark = is_relational and child.relation == "obl" and child.index > head.index
        is_outer = child.relation in _CLAUSE_LEVEL or child.index < max(anchors, default=-1)
        if (
            (is_outer and not is_landmark and child.relation != "case")
            or is_adverb
            or child.relation in ("ccomp", "xcomp")
        ):
            _add_dependent(tree, clause, child)
        elif child.relation != "conj" or not tree.heads_clause(child):
            own += tree.subtree(child)
    complements = [slot[0] for slot in clause.arguments if slot[0].head.index > head.index]
    predicate = slots(tree, head, "attribute", own)
    complements += [slot[0] for slot in predicate[1:]]
    governs = any(p.marker and p.relation != "advcl" and not is_time(tree, p.head, p.words) for p in complements[:1])
    is_fragment = head.head < 0 and not tree.children(head, "nsubj", "csubj", "cop")
    if head.upos == "ADJ" and governs and not is_fragment and len(predicate[0]) == 1 and predicate[0][0].head is head:
        adjective = predicate[0][0]
        if not adjective.marker:
            clause.relation += adjective.words
            predicate = predicate[1:]
    clause.arguments += predicate


def _add_dependent(tree: Tree, clause: Clause, word: Word) -> None:
    grammar, relation = tree.grammar, word.relation
    words = trimmed(tree.subtree(word))
    if not words or (relation in ("discourse", "advmod") and len(words) == 1 and among(word, grammar.fillers)):
        return
    if relation == "mark" or tree.is_conjunction(word):
        clause.links += [word, *tree.children(word, "fixed")]
    elif relation in ("nsubj", "csubj") and not clause.subject:
        clause.subject = next(iter(slots(tree, word, relation)), ())
    elif relation == "expl":
        if not tree.children(tree.words[word.head], "nsubj", "csubj") and not clause.subject:
            clause.subject = (Phrase(word, words, (), relation),)
    elif relation in ("conj", "parataxis") and (tree.heads_clause(word) or tree.is_gapped(word)):
        return
    elif relation in ("aux", "cop") or word.deprel == "compound:prt" or _is_adverb(tree, word, words):
        clause.relation += words
    else:
        clause.arguments += slots(tree, word, relation)


def _is_adverb(tree: Tree, word: Word, words: tuple[Word, ...]) -> bool:
    """Whether the phrase only colours the relation: "back", "no longer", "after that"."""
    grammar = tree.grammar
    if among(word, grammar.demonstratives) and len(words) == 2:
        return among(words[0], grammar.sequence_prepositions)
    if len(words) == 1 and (among(word, grammar.hedges) or among(word, grammar.place_pronouns)):
        return not is_time(tree, word, words) or word.relation != "obl"
    if word.relation != "advmod" or tree.children(word, "obl", "nmod", "advcl", "case"):
        return False
    return not is_time(tree, word, words) and not among(word, grammar.place_adverbs)


def _add_antecedent(tree: Tree, clause: Clause, noun: Word) -> None:
    """Puts the noun that a relative clause or a participle describes where its pronoun or gap is."""
    outside = set(tree.subtree(clause.head))
    marks = {child for child in tree.children(noun) if child.relation in _CLAUSE_LEVEL or child.relation == "conj"}
    outside.update(word for mark in marks for word in tree.subtree(mark))
    found = slots(tree, noun, "nsubj", set(tree.subtree(noun)) - outside)
    if not found:
        return
    antecedent = replace(found[0][0], marker=())

    def is_relative(phrase: Phrase) -> bool:
        return len(phrase.words) == 1 and among(phrase.head, tree.grammar.relatives)

    if not clause.subject or is_relative(clause.subject[0]):
        clause.subject = (antecedent,)
        return
    for position, (phrase, *_) in enumerate(clause.arguments):
        if is_relative(phrase):
            clause.arguments[position] = (replace(antecedent, marker=phrase.marker, relation=phrase.relation),)
            return
    adverbs = [word for word in clause.relation if among(word, tree.grammar.relatives)]
    clause.relation = [word for word in clause.relation if word not in adverbs]
    has_gap = clause.head.deprel == "acl:relcl" and not tree.children(clause.head, "obj")
    if adverbs or has_gap:
        clause.arguments.append((replace(antecedent, relation="obl" if adverbs else "obj"),))


def _share(tree: Tree, clause: Clause, first: Clause) -> None:
    """Coordinated verbs share auxiliaries, and in "washed and ironed the shirt" the object too."""
    head = clause.head
    if not tree.children(head, "aux", "cop") and head.feature("VerbForm") in ("Inf", "Part", "Ger"):
        clause.relation += [
            word for word in first.relation if word.relation == "aux" or among(word, tree.grammar.negations)
        ]
    if head.index - first.head.index == 2 and tree.is_verb(head):
        clause.arguments += [slot for slot in first.arguments if slot[0].head.index > head.index]
        first.arguments += [slot for slot in clause.arguments if slot not in first.arguments]


def _split_fragment(clause: Clause) -> None:
    """In "key in the drawer" the first phrase is the subject. In "door code 4411" the value is said of the rest."""
    clause.subject, *clause.arguments = clause.arguments
    phrase = clause.subject[0]
    name, value = trimmed(phrase.words[:-1]), phrase.words[-1]
    if len(clause.subject) == 1 and not clause.arguments and name and any(map(str.isdigit, value.form)):
        clause.subject = (Phrase(phrase.head if phrase.head in name else name[-1], name, (), "nsubj"),)
        clause.arguments = [(Phrase(value, (value,), (), "attribute"),)]


def _appositions(tree: Tree) -> Iterator[Clause]:
    for word in tree.words:
        if is_apposition(tree, word):
            noun = tree.words[word.head]
            outer = [child for child in tree.children(noun) if child.relation in _CLAUSE_LEVEL]
            pool = set(tree.subtree(noun)) - {member for child in outer for member in tree.subtree(child)}
            if subject := slots(tree, noun, "nsubj", pool):
                arguments = slots(tree, word, "attribute")
                yield Clause(word, subject[0][:1], [], arguments, implied=tree.grammar.copula, derived=True)


def _possessives(tree: Tree) -> Iterator[Clause]:
    for word in tree.words:
        clitics = [child for child in tree.children(word, "case") if child.index > word.index]
        if word.deprel == "nmod:poss" and clitics and clitics[-1].index < word.head:
            owner = trimmed(set(tree.subtree(word)) - set(clitics))
            thing = trimmed(tree.words[clitics[-1].index + 1 : word.head + 1])
            if owner and thing:
                owned = (Phrase(tree.words[word.head], thing, (), "obj"),)
                subject = (Phrase(word, owner, (), "nsubj"),)
                yield Clause(word, subject, [], [owned], implied=tree.grammar.possession, derived=True)


def _adopt_strays(tree: Tree, found: list[Clause]) -> None:
    """Whatever an odd parse left out of every clause becomes an argument of the nearest, so that no word is lost."""
    used = {word for clause in found for word in (*clause.relation, *clause.links)}
    for clause in found:
        used.update(word for phrase in clause.subject for word in phrase.words)
        used.update(word for slot in clause.arguments for phrase in slot for word in (*phrase.words, *phrase.marker))
    grammar = tree.grammar
    minor = grammar.function_words | grammar.fillers | grammar.relatives
    for word in in_order(set(tree.words) - used):
        if word in used or is_punctuation(word) or among(word, minor) or tree.is_conjunction(word):
            continue
        if word.relation == "expl" and word.upos == "PRON":
            continue
        while (parent := tree.parent(word)) and parent not in used and not is_punctuation(parent):
            word = parent
        pool = set(tree.subtree(word)) - used
        used |= pool
        nearest = min(found, key=lambda clause: (clause.derived, abs(clause.head.index - word.index)))
        nearest.arguments.append((Phrase(word, trimmed(pool), (), "dep"),))
