"""Builds the triplets of each clause, one for each combination of its coordinated parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod

from knowqa_engine.knowledgebot.openie.clauses import Clause, clauses
from knowqa_engine.knowledgebot.openie.context import Context
from knowqa_engine.knowledgebot.openie.mentions import mentions, person
from knowqa_engine.knowledgebot.openie.phrases import Phrase, Slot
from knowqa_engine.knowledgebot.triplet import NOBODY, Argument, Mention, Triplet
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.tree import Tree, among, in_order
from knowqa_engine.language.ud import Sentence

# Beyond this, a clause's lists of arguments are not multiplied out: each item is one more argument.
MAX_COMBINATIONS = 32

_ROLES = {"obj": "object", "ccomp": "object", "xcomp": "attribute", "iobj": "indirect", "attribute": "attribute"}

Filler = tuple[Phrase, Argument]


def extract(
    sentences: Sequence[Sentence], speaker: str | None = None, earlier: Sequence[Triplet] = ()
) -> list[Triplet]:
    """The triplets in the order of the text. `earlier` is those of the messages before, oldest first."""
    history, me = list(earlier), person(speaker)
    for index, sentence in enumerate(sentences):
        tree = Tree(sentence)
        for clause in clauses(tree):
            history += list(_triplets(tree, clause, Context(me, history), index))
    return history[len(earlier) :]


def _triplets(tree: Tree, clause: Clause, context: Context, sentence: int) -> Iterator[Triplet]:
    grammar = tree.grammar
    agents = [agent for phrase in clause.subject for agent in mentions(tree, phrase, context)] or [NOBODY]
    context.subject = agents[0]
    # The object string reads best with what follows the verb first.
    pivot = min(
        (word.index for word in clause.relation if tree.is_verb(word) or word.relation in ("cop", "aux")), default=0
    )
    slots = sorted(clause.arguments, key=lambda slot: (_is_fronted(slot, pivot), slot[0].head.index))
    columns = [[filler for phrase in slot for filler in _fillers(tree, phrase, context)] for slot in slots]
    if prod(map(len, columns)) * len(agents) > MAX_COMBINATIONS:
        columns = [[filler] for column in columns for filler in column]
    words = in_order(clause.relation)
    there = [word for word in words if among(word, grammar.place_pronouns)]
    place = context.place(grammar) if there else None
    resolved = (Argument(fold(there[0].form), "oblique", place),) if place else ()
    predicate = (*clause.implied.split(), *(fold(word.form) for word in words))
    for conjunct, (agent, fillers) in enumerate(product(agents, product(*columns))):
        relation, object_ = _strings(tree, clause, fillers, pivot)
        negated = _is_negated(tree, clause, [*clause.subject, *(phrase for phrase, _ in fillers)])
        triplet = Triplet(
            subject=agent.text,
            relation=relation,
            object=object_,
            confidence=0.0,
            sentence=sentence,
            agent=agent,
            predicate=predicate,
            arguments=(*(argument for _, argument in fillers), *resolved),
            negated=negated,
            uncertain=_is_hedged(tree, clause) or (_is_choice(tree, clause) and not negated),
            derived=clause.derived,
            conjunct=conjunct,
        )
        yield replace(triplet, confidence=_confidence(tree, clause, triplet))


def _is_negated(tree: Tree, clause: Clause, phrases: list[Phrase]) -> bool:
    """Only this triplet's phrases count: "on Friday, not Monday" denies one of its two."""
    words = [*clause.relation, *clause.links]
    for phrase in phrases:
        if not phrase.is_clause:
            words += [phrase.words[0], *tree.children(phrase.head, "cc")]
    return any(among(word, tree.grammar.negations) for word in words)


def _is_hedged(tree: Tree, clause: Clause) -> bool:
    """By a modal or an adverb, by being or having a condition, or by being asked."""
    conditions = [word for slot in clause.arguments for word in slot[0].marker if slot[0].relation == "advcl"]
    words = (*clause.relation, *clause.links, *conditions)
    return tree.sentence.text.endswith("?") or any(among(word, tree.grammar.hedges) for word in words)


def _is_choice(tree: Tree, clause: Clause) -> bool:
    conjuncts = (phrase for slot in (clause.subject, *clause.arguments) for phrase in slot[1:])
    return any(among(cc, tree.grammar.alternatives) for phrase in conjuncts for cc in tree.children(phrase.head, "cc"))


def _is_fronted(slot: Slot, pivot: int) -> bool:
    return slot[0].head.index < pivot and slot[0].relation != "obj"


def _fillers(tree: Tree, phrase: Phrase, context: Context) -> list[Filler]:
    marker = " ".join(fold(word.form) for word in phrase.marker)
    found = mentions(tree, phrase, context)
    return [(phrase, Argument(marker, _role(tree, phrase, mention), mention)) for mention in found]


def _role(tree: Tree, phrase: Phrase, mention: Mention) -> str:
    if mention.kind == "time":
        return "time"
    role = _ROLES.get(phrase.relation, "oblique")
    if phrase.marker and not phrase.is_clause:
        role = "oblique"
    if role in ("oblique", "indirect"):
        return tree.grammar.case_roles.get((phrase.head.feature("Case"), bool(phrase.marker)), role)
    return role


def _strings(tree: Tree, clause: Clause, fillers: Sequence[Filler], pivot: int) -> tuple[str, str]:
    """The relation, which takes the first argument's preposition, and the object."""
    grammar = tree.grammar
    # An adverb before the verb is about the telling ("finally", "then") more than about the relation.
    words = [word for word in in_order(clause.relation) if word.index >= pivot or among(word, grammar.negations)]
    parts = [text for phrase, argument in fillers for text in (tree.text(phrase.marker), argument.mention.text)]
    relation = [clause.implied, tree.text(words), *parts[:1]]
    return " ".join(filter(None, relation)), " ".join(filter(None, parts[1:]))


def _confidence(tree: Tree, clause: Clause, triplet: Triplet) -> float:
    """A ranking, not a probability: whole main clauses of short sentences come first."""
    doubts = (
        (not triplet.subject, 0.4),
        (not triplet.object, 0.5),
        (clause.derived, 0.8),
        (clause.head.head >= 0, 0.9),
        (not tree.children(clause.head, "nsubj"), 0.85),
        (triplet.conjunct > 0, 0.8),
        (triplet.agent.kind == "pronoun", 0.95),
    )
    return round(prod(factor for applies, factor in doubts if applies) * 0.997 ** len(tree.words), 3)
