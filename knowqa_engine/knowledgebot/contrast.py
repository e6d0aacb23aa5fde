"""How a fact's triplets differ from a question that shares some of their words: a laptop is not its charger."""

from knowqa_engine.ask.proposal import named
from knowqa_engine.knowledgebot.encoding import QuestionWord
from knowqa_engine.knowledgebot.episodic import EpisodicMemory, is_content
from knowqa_engine.language.terms import terms
from knowqa_engine.language.vectors import WordVectors


def contrast(
    question: list[QuestionWord], ids: set[int], memory: EpisodicMemory, vectors: WordVectors
) -> dict[str, float]:
    """Between a question and these facts together. Each feature is 0 where they do not differ."""
    traces = [trace for id in ids for trace in memory.traces(id)]
    said = {word for trace in traces for word in trace.lemmas}
    stems = set(terms(" ".join(memory.episodes[id].text for id in ids)))
    words = [base for _, base in question if base != "'s"]
    missing = {word for word in words if is_content(word) and word not in said and not stems.issuperset(terms(word))}
    things = (mention for trace in traces if not trace.triplet.derived for mention in trace.triplet.mentions)
    described = [mention for mention in things if any(word in words for word in filter(is_content, mention.lemmas))]
    likeness = (vectors.embed([*missing]) @ vectors.embed([*said]).T).max(1).min() if missing and said else 1.0
    return named(
        "contrast",
        missing_thing=any(map(memory.names_a_thing, missing)),  # a word that they lack names a thing in another fact
        only_modifier=bool(described) and not any(mention.head in words for mention in described),
        missing_words=min(len(missing), 3),
        unlikeness=1 - likeness,  # of the missing word that is least like any of theirs
    )
