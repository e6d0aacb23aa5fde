"""Whether a phrase's clause says the opposite of what the question takes for granted."""

from collections.abc import Iterator

from knowqa_engine.brain2text.filling import Filler
from knowqa_engine.brain2text.question import LIMITERS, SplitQuestion
from knowqa_engine.language.en import denying as english
from knowqa_engine.language.polarity import exception_in, negations
from knowqa_engine.language.ru import denying as russian
from knowqa_engine.language.tree import Tree, among
from knowqa_engine.language.ud import Word

_FORBIDDING = frozenset(f"{english.FORBIDDING} {russian.FORBIDDING}".split())
_UNDOING = frozenset(f"{english.UNDOING} {russian.UNDOING}".split())
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "advmod", "xcomp", "csubj", "conj")


def is_denied(filler: Filler, question: SplitQuestion) -> bool:
    """The phrase's clause is negated, and the question is not."""
    if question.kind == "why" or _has_a_denial(question.tree):
        return False
    tree = Tree(filler.chosen.statement.sentence)
    if question.kind == "when" and any(each.lemma in LIMITERS for each in tree.children(filler.head, "case")):
        return False  # "did not resume until May"
    denials = (each for word in _governors(filler.head, tree, question) for each in _denials(word, tree, question))
    return any(not filler.start <= word.start < filler.end for word in denials)


def is_affirmed(filler: Filler, question: SplitQuestion) -> bool:
    """The question negates its verb, which the phrase's clause has as it is: "who cannot drive?"."""
    tree, asking = Tree(filler.chosen.statement.sentence), question.tree
    negated = {word.lemma for word in asking.words if word.head < 0 and any(_negations(word, asking))}
    is_plain = not _has_a_denial(tree) and not exception_in(tree.sentence.text)
    return is_plain and any(word.lemma in negated for word in _governors(filler.head, tree, question))


def _has_a_denial(tree: Tree) -> bool:
    denying = tree.grammar.negations | _FORBIDDING | _UNDOING
    return bool(negations(tree.sentence.text)) or any(among(word, denying) for word in tree.words)


def _governors(word: Word, tree: Tree, question: SplitQuestion) -> list[Word]:
    """Up to its clause's verb. "Tom's sister does not drive" still says whose sister she is."""
    path = [word]
    while (parent := tree.parent(path[-1])) and (not tree.heads_clause(path[-1]) or _shares_negation(path[-1], tree)):
        path.append(parent)
    is_direct = all(each.relation in _ARGUMENTS for each in path[:-1])
    asked = {each.lemma for each in question.informative}
    if is_direct or path[-1].lemma in asked:
        return path
    return [word, *(each for each in path[1:-1] if each.lemma in asked)]


def _shares_negation(verb: Word, tree: Tree) -> bool:
    """As in "does not smoke or drink"."""
    is_alternative = any(among(each, tree.grammar.alternatives) for each in tree.children(verb, "cc"))
    return is_alternative and not tree.children(verb, "nsubj")


def _denials(word: Word, tree: Tree, question: SplitQuestion) -> list[Word]:
    """None where two undo each other: "is not forbidden"."""
    asked = {each.lemma for each in question.informative}
    undone = word.lemma in _UNDOING and any(each.lemma in asked for each in tree.children(word, "xcomp", "csubj"))
    forbids = among(word, _FORBIDDING) and word.upos != "NOUN"
    found = list(_negations(word, tree))
    if undone or forbids or (word.upos == "VERB" and among(word, tree.grammar.negations)):
        return [] if found else [word]
    return found


def _negations(word: Word, tree: Tree) -> Iterator[Word]:
    """Those of its adverbs, and of "no dogs" or "nobody" beside it."""
    arguments = tree.children(word, "nsubj", "obj")
    near = [each for adverb in tree.children(word, "advmod") for each in tree.subtree(adverb)]
    near += [*arguments, *(each for noun in (word, *arguments) for each in tree.children(noun, "det"))]
    for each in near:
        is_limited = any(following.lemma in LIMITERS for following in tree.words[each.index + 1 :][:1])
        if among(each, tree.grammar.negations) and not is_limited:
            yield each
