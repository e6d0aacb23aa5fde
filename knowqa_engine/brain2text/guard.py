"""The meaning guard: whether composed words still say what their MLSU does."""

from collections import Counter
from collections.abc import Sequence

from knowqa_engine.brain2text.clause import Clause
from knowqa_engine.language.draft import Part
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.parser import Parser
from knowqa_engine.language.polarity import negations
from knowqa_engine.language.ud import Analysis


def changed_meaning(composed: Clause, meant: Clause, source: Clause, parser: Parser) -> str | None:
    """`meant` is the source with its referents. Words may stand in any order that keeps each in its role."""
    ours, theirs = ([part.form for part in each.parts] for each in (composed, meant))
    if ours == theirs and meant == source:
        return None
    if negations(composed.text) != negations(meant.text):
        return "a lost negation"
    counts = Counter(map(fold, ours))
    counts.subtract(map(fold, theirs))
    changed = [part for part in (*composed.parts, *meant.parts) if counts[fold(part.form)]]
    if any(part.upos == "NUM" or any(map(str.isdigit, part.form)) for part in changed):
        return "a changed number"
    if changed:
        return "a lost or changed word"
    parses = parser.analyse([theirs] if ours == theirs else [ours, theirs], meant.language)
    is_same = _arcs(ours, parses[0]) == _arcs(theirs, parses[-1])
    return None if is_same and not _is_reversed(meant.parts, parses[-1]) else "changed roles"


def _arcs(forms: Sequence[str], parse: Sequence[Analysis]) -> Counter[tuple[str, ...]]:
    """Each word with its way to the root, so that a number or a "not" is tied to its own one of two like words."""

    def path(at: int) -> tuple[str, ...]:
        return () if at < 0 else (fold(forms[at]), parse[at][4], *path(parse[at][3]))

    return Counter(map(path, range(len(forms))))


def _is_reversed(parts: Sequence[Part], parse: Sequence[Analysis]) -> bool:
    """A pronoun shows its case and a noun may not: «её любит дочь» is not «мать любит дочь»."""
    roles = {(part.relation, analysis[4], analysis[3]) for part, analysis in zip(parts, parse, strict=True)}
    return any(("obj", "nsubj", head) in roles for was, now, head in roles if (was, now) == ("nsubj", "obj"))
