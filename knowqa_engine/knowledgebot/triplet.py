"""Symbolic knowledge: the <subject, relation, object> triplet of one clause, with its arguments kept apart."""

from dataclasses import dataclass
from typing import Any

KINDS = (
    "name",  # Priya, the Louvre, and the speaker
    "noun",  # the blue drawer
    "number",  # 4411, $4.50, 555-0142, maple42, an e-mail address
    "time",  # Friday, 14 march, this morning
    "quality",  # green, hungry, upstairs
    "clause",  # that the shop is closed
    "pronoun",  # a pronoun with no antecedent in reach
    "none",  # the agent of a clause that has no subject
)

ROLES = (
    "object",  # direct object, or a complement clause
    "indirect",  # recipient: a bare indirect object, or the Russian dative
    "oblique",  # any other prepositional or adverbial argument; in Russian, the locative case
    "attribute",  # what a copula says that the subject is
    "time",  # any argument whose mention is a time
    "goal",  # Russian preposition with the accusative: "в гараж", as against "в гараже"
    "genitive",  # Russian genitive: "у Олега", "из гаража"
    "instrument",  # Russian instrumental: "под столом", "ключом"
)


@dataclass(frozen=True, slots=True)
class Mention:
    """A thing that a clause speaks of.

    `text` is verbatim source text without the leading preposition; a resolved pronoun has its antecedent's mention.
    `lemmas` are the lower-case content lemmas, and `head` is the main one. `gender` is "masc", "fem", "neut" or ""
    when unknown. `owner` is the possessor's lemmas ("Ben's phone", "my phone"), which are among `lemmas` too.
    """

    text: str
    lemmas: tuple[str, ...]
    head: str
    kind: str
    plural: bool = False
    gender: str = ""
    owner: tuple[str, ...] = ()

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Mention":
        return cls(**{**data, "lemmas": tuple(data["lemmas"]), "owner": tuple(data["owner"])})


NOBODY = Mention("", (), "", "none")


@dataclass(frozen=True, slots=True)
class Argument:
    """A mention and how the clause governs it. `marker` is the lower-case preposition or prepositions, or ""."""

    marker: str
    role: str
    mention: Mention

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Argument":
        return cls(data["marker"], data["role"], Mention.from_dict(data["mention"]))


@dataclass(frozen=True, slots=True)
class Triplet:
    """One clause.

    `subject`, `relation` and `object` are the strings for people to read. `agent` is the subject's mention, and
    `predicate` the lower-case words of the relation. `sentence` is the index of the sentence among those extracted
    together. `derived` marks a triplet that restates a phrase (an apposition, a possessive) and not a full clause.
    A clause with coordinated parts gives a triplet for each, and `conjunct` counts them from 0.
    """

    subject: str
    relation: str
    object: str
    confidence: float
    sentence: int
    agent: Mention
    predicate: tuple[str, ...]
    arguments: tuple[Argument, ...]
    negated: bool = False
    uncertain: bool = False
    derived: bool = False
    conjunct: int = 0

    @property
    def mentions(self) -> tuple[Mention, ...]:
        """The agent, then each argument's mention."""
        return (self.agent, *(argument.mention for argument in self.arguments))

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Triplet":
        """The inverse of `dataclasses.asdict`, also after a trip through JSON."""
        nested = {
            "agent": Mention.from_dict(data["agent"]),
            "predicate": tuple(data["predicate"]),
            "arguments": tuple(map(Argument.from_dict, data["arguments"])),
        }
        return cls(**{**data, **nested})
