"""Resolves pronouns to earlier mentions, by agreement, recency and place in the clause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from knowqa_engine.knowledgebot.triplet import Mention, Triplet
from knowqa_engine.language.grammar import Grammar, Pronoun

_REACH = 6  # clauses
_PER_CLAUSE = 2.0
_SALIENCE = {"agent": 2.0, "object": 1.5, "indirect": 1.0, "attribute": -1.0}


@dataclass(slots=True)
class Context:
    """What has been said before the phrase at hand. `subject` is that of its own clause, once it is known."""

    speaker: Mention
    history: Sequence[Triplet]
    subject: Mention | None = None

    def antecedents(self, pronoun: Pronoun, relation: str) -> tuple[Mention, ...]:
        """The likeliest thing, or coordinated things, that agree with the pronoun. None at all if nothing does."""
        candidates = list(self._candidates())
        if self.subject and relation == "owner":
            candidates.insert(0, (-1, "agent", (self.subject,)))
        best: tuple[float, tuple[Mention, ...]] = (float("-inf"), ())
        for distance, role, group in candidates:
            # "She gave it to her" speaks of two women.
            if relation != "owner" and self.subject in group:
                continue
            for found in (group,) if pronoun.plural else ((mention,) for mention in group):
                fit = self._fit(pronoun, found, role)
                if fit is not None:
                    parallel = role == "object" and relation == "obj"
                    score = fit + _SALIENCE.get(role, 0.0) + parallel - _PER_CLAUSE * distance
                    best = max(best, (score, found), key=lambda pair: pair[0])
        return best[1]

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

    def _candidates(self) -> Iterator[tuple[int, str, tuple[Mention, ...]]]:
        for distance, clause in enumerate(self._clauses()):
            yield distance, "agent", tuple(dict.fromkeys(triplet.agent for triplet in clause))
            for column in zip(*(triplet.arguments for triplet in clause), strict=False):
                yield distance, column[0].role, tuple(dict.fromkeys(argument.mention for argument in column))

    def _fit(self, pronoun: Pronoun, found: tuple[Mention, ...], role: str) -> float | None:
        """How well it agrees, or None where it cannot be meant."""
        first = found[0]
        if first.kind not in ("name", "noun") and (role != "agent" or first.kind in ("none", "pronoun", "clause")):
            return None
        if len(found) > 1:
            return 0.0
        if first.lemmas == self.speaker.lemmas:
            return None
        # A name that nobody has seen may look plural, so number can be wrong about names and subjects.
        bare = len(first.text.split()) == 1
        if first.plural != pronoun.plural and not (pronoun.person and bare and role == "agent"):
            return None
        if pronoun.genders and first.gender and first.gender not in pronoun.genders:
            return None
        agrees = float(first.gender in pronoun.genders)
        if pronoun.person is None:
            return agrees
        is_person = first.kind == "name" or bool(first.gender)
        if pronoun.person:
            return agrees * 0.9 if is_person or (bare and role == "agent") else -3.0 if role == "agent" else None
        return None if first.gender else -5.0 if is_person else 0.0
