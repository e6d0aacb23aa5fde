"""The earlier mentions that a clause's pronouns may stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from knowqa_engine.knowledgebot.triplet import Mention, Triplet
from knowqa_engine.language.grammar import Grammar, Pronoun
from knowqa_engine.language.reference import Candidate, antecedent

_REACH = 6  # clauses


@dataclass(slots=True)
class Context:
    """What has been said before the phrase at hand. `subject` is that of its own clause, once it is known."""

    speaker: Mention
    history: Sequence[Triplet]
    subject: Mention | None = None

    def antecedents(self, pronoun: Pronoun, relation: str) -> tuple[Mention, ...]:
        """The likeliest thing, or coordinated things, that agree with the pronoun. None at all if nothing does."""
        groups = list(self._groups())
        if relation != "owner":  # "She gave it to her" speaks of two women.
            groups = [(distance, role, group) for distance, role, group in groups if self.subject not in group]
        elif self.subject:
            groups.insert(0, (-1, "agent", (self.subject,)))
        candidates = (
            candidate
            for distance, role, group in groups
            for found in ((group,) if pronoun.plural else zip(group))
            if (candidate := self._candidate(found, distance, role))
        )
        return antecedent(pronoun, relation, candidates) or ()

    def place(self, grammar: Grammar) -> Mention | None:
        """What "there" means: where this clause's subject was last said to go or be."""
        for clause in self._clauses():
            for triplet in (triplet for triplet in clause if triplet.agent == self.subject):
                for argument in reversed(triplet.arguments):
                    if argument.marker in grammar.place_prepositions and argument.mention.kind == "noun":
                        return None if triplet.negated or triplet.uncertain else argument.mention
        return None

    def _clauses(self) -> Iterator[list[Triplet]]:
        """The triplets of each recent clause, latest clause first."""
        clause: list[Triplet] = []
        count = 0
        for triplet in reversed(self.history):
            if not triplet.derived:
                clause.insert(0, triplet)
                if triplet.conjunct == 0:
                    yield clause
                    clause, count = [], count + 1
                    if count == _REACH:
                        return

    def _groups(self) -> Iterator[tuple[int, str, tuple[Mention, ...]]]:
        for distance, clause in enumerate(self._clauses()):
            yield distance, "agent", tuple(dict.fromkeys(triplet.agent for triplet in clause))
            for column in zip(*(triplet.arguments for triplet in clause), strict=False):
                yield distance, column[0].role, tuple(dict.fromkeys(argument.mention for argument in column))

    def _candidate(self, found: tuple[Mention, ...], distance: int, role: str) -> Candidate[tuple[Mention, ...]] | None:
        first = found[0]
        if first.kind not in ("name", "noun") and (role != "agent" or first.kind in ("none", "pronoun", "clause")):
            return None
        if len(found) > 1:
            return Candidate(found, distance, role, is_group=True)
        if first.lemmas == self.speaker.lemmas:
            return None
        is_one_word = len(first.text.split()) == 1
        return Candidate(found, distance, role, first.plural, first.gender, first.kind == "name", is_one_word)
