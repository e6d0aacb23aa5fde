"""How a fact differs from a question that shares some of its words: the bank pin is not the SIM pin."""

import re
from dataclasses import astuple, dataclass
from itertools import pairwise

from knowqa_engine.knowledgebot.episodic import EpisodicMemory, is_content
from knowqa_engine.knowledgebot.question import question_words
from knowqa_engine.language.terms import terms
from knowqa_engine.language.vectors import WordVectors

_NAME = re.compile(r"(?<=\s)[A-ZА-ЯЁ]\w+")


@dataclass(frozen=True)
class Contrast:
    other_before: bool  # both have a word before a shared one, and they differ
    other_after: bool
    missing_number: bool
    missing_name: bool
    missing_thing: bool  # a word that it lacks names a thing in some other fact
    only_modifier: bool  # the question's words only describe its things: the laptop, and the laptop charger
    missing_words: int
    likeness: float  # of the missing word that is least like any of the facts' words

    @property
    def is_marked(self) -> bool:
        is_missing = self.missing_number or self.missing_name or self.missing_thing
        return self.other_before or self.other_after or self.only_modifier or is_missing

    def signals(self) -> list[float]:
        return list(astuple(self))


def contrast(question: str, asker: str | None, ids: set[int], memory: EpisodicMemory, vectors: WordVectors) -> Contrast:
    """Between a question and these facts together."""
    traces = [trace for id in ids for trace in memory.traces(id)]
    said = {word for trace in traces for word in trace.lemmas}
    stems = set(terms(" ".join(memory.episodes[id].text for id in ids)))
    words = [base for _, base in question_words(question, asker) if base != "'s"]
    missing = {word for word in words if is_content(word) and word not in said and not stems.issuperset(terms(word))}
    told = [pair for trace in traces for mention in trace.triplet.mentions for pair in pairwise(mention.lemmas)]
    asked = list(pairwise(words))
    things = (mention for trace in traces if not trace.triplet.derived for mention in trace.triplet.mentions)
    named = [mention for mention in things if any(word in words for word in filter(is_content, mention.lemmas))]
    return Contrast(
        other_before=any(
            a in missing and b == shared and other not in words for a, b in asked for other, shared in told
        ),
        other_after=any(
            b in missing and a == shared and other not in words for a, b in asked for shared, other in told
        ),
        missing_number=any(word[0].isdigit() for word in missing),
        missing_name=not stems.issuperset(terms(" ".join(_NAME.findall(question)))) and bool(missing),
        missing_thing=any(map(memory.names_a_thing, missing)),
        only_modifier=bool(named) and not any(mention.head in words for mention in named),
        missing_words=min(len(missing), 3),
        likeness=float((vectors.embed([*missing]) @ vectors.embed([*said]).T).max(1).min())
        if missing and said
        else 1.0,
    )
