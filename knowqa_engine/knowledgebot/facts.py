"""Knowledgebot's answer from told facts: the network's conclusion, in the words of the facts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from knowqa_engine.answer import Citation
from knowqa_engine.ask.question import Question
from knowqa_engine.knowledgebot.encoding import SUBJECT, encode
from knowqa_engine.knowledgebot.episodic import FOLLOWING, EpisodicMemory, Trace, is_content
from knowqa_engine.knowledgebot.guesses import is_guess
from knowqa_engine.knowledgebot.openie.mentions import person
from knowqa_engine.knowledgebot.outcomes import MAX_HOPS, Conclusion
from knowqa_engine.knowledgebot.question import question_words
from knowqa_engine.knowledgebot.triplet import Mention
from knowqa_engine.language.closed import CLOSED
from knowqa_engine.language.polarity import is_conditional, negations
from knowqa_engine.language.segment import Span, sentence_spans
from knowqa_engine.models.catalogue import knowledgebot_folder
from knowqa_engine.models.registry import Models, load_once
from knowqa_engine.recall.circumstances import is_anothers
from knowqa_engine.records import Episode

if TYPE_CHECKING:
    from knowqa_engine.knowledgebot.network.model import Network

VERDICTS = ("yes", "no", "maybe")

_CLOCK_PREPOSITIONS = ("at", "в")
_PLAIN_MARKERS = {"", *(marker for closed in CLOSED.values() for marker in closed.PLAIN_PLACE_MARKERS)}
_ANTECEDENT_REACH = 20  # triplets with the same head


@dataclass(frozen=True)
class Reasoned:
    """`text` is None for the outcomes "unknown", "guess" and "read", the last of which leaves it to the reader."""

    outcome: str
    probability: float
    candidates: int  # triplets
    steps: tuple[str, ...] = ()
    text: str | None = None
    citations: tuple[Citation, ...] = ()
    said: Citation | None = None  # the one that says the answer
    hops: int = 0
    may_be_corrected: bool = False


def load_network(models: Models) -> "Network":
    from knowqa_engine.knowledgebot.network.model import Network

    return load_once(Network.load, knowledgebot_folder(models.settings), models.vectors.dim, models.device)


def reason(question: Question, memory: EpisodicMemory, models: Models, max_hops: int = MAX_HOPS) -> Reasoned:
    words = question_words(question.text, question.asker)
    candidates = memory.candidates(base for _, base in words if is_content(base))
    if question.is_personal:
        candidates = [each for each in candidates if not is_anothers(memory.episodes[each.episode], question)]
    if not candidates:
        return Reasoned("unknown", 1.0, 0)
    encoded, vocabulary = encode(words, candidates, memory)
    conclusion = load_network(models).conclude(encoded, models.vectors.embed(vocabulary), max_hops)
    chain = [candidates[number] for number in conclusion.chain]
    is_polar = question.kind in ("polar", "topic")
    if conclusion.outcome in VERDICTS and (not is_polar or any(_has_layers(each, memory) for each in chain)):
        conclusion = replace(conclusion, outcome="read")
    if conclusion.outcome in ("yes", "no") and _is_walk(chain, {base for _, base in words}):
        # Doubt about which of several walks to take is no doubt about the verdict.
        conclusion = replace(conclusion, probability=conclusion.answer_probability)
    steps = tuple(
        f"hop {hop}: <{each.triplet.subject}, {each.triplet.relation}, {each.triplet.object}>, {chance:.0%} likely"
        for hop, (each, chance) in enumerate(zip(chain, conclusion.hop_probabilities, strict=True), 1)
    )
    if is_guess(conclusion, chain, words, memory):
        return Reasoned("guess", 1.0, len(candidates), (*steps, "that would be a guess"))
    if conclusion.outcome == "unknown":
        return Reasoned("unknown", conclusion.probability, len(candidates), steps)
    text, citations, said = _worded(conclusion, chain, memory, question)
    found = text, citations, said, len(chain), _may_be_corrected(chain[-1], memory)
    return Reasoned(conclusion.outcome, conclusion.probability, len(candidates), steps, *found)


def _may_be_corrected(trace: Trace, memory: EpisodicMemory) -> bool:
    """Whether a fact told just after it may be about the same thing without naming it.

    One about a named person stands on its own, and one that says the like of something else is no correction.
    """
    return any(
        (each.triplet.agent.kind != "name" or each.triplet.agent == person(memory.episodes[id].speaker))
        and not (each.triplet.agent.kind == "noun" and each.triplet.predicate == trace.triplet.predicate)
        for id in memory.after(trace.episode, FOLLOWING)
        for each in memory.traces(id)
    )


def _has_layers(trace: Trace, memory: EpisodicMemory) -> bool:
    """A triplet is denied or not, which cannot hold "never refuses" or "not before noon, except on Fridays"."""
    episode, span = _sentence(trace, memory)
    count = negations(sentence := episode.text[slice(*span)])
    return count > 1 or (count == 1 and is_conditional(sentence))


def _is_walk(chain: Sequence[Trace], asked: set[str]) -> bool:
    """Whether the chain leads, thing by thing, from one that the question names to another."""
    named = [{mention.lemmas for mention in trace.triplet.mentions} for trace in chain]
    ends = {lemmas for each in named[:1] + named[-1:] for lemmas in each if lemmas and asked.issuperset(lemmas)}
    return len(chain) > 1 and len(ends) > 1 and all(one & other for one, other in pairwise(named))


def _worded(
    conclusion: Conclusion, chain: Sequence[Trace], memory: EpisodicMemory, question: Question
) -> tuple[str | None, tuple[Citation, ...], Citation]:
    """The answer's text, the chain of facts, and the sentence that says the answer."""
    cited = {(citation.episode, citation.quote): citation for trace in chain for citation in _cite(trace, memory)}
    said, named = next(reversed(cited.values())), []
    for hop, slot in conclusion.slots if conclusion.outcome in ("mention", "list", "count") else ():
        trace = chain[hop]
        mention = trace.triplet.mentions[slot - SUBJECT]
        together = _said_together(trace, slot - SUBJECT, memory) if conclusion.outcome == "mention" else []
        if source := _source(trace, mention, memory):
            if source == trace and conclusion.outcome == "mention" and question.kind == "where":
                together += _placed(trace, mention)
            said = _quote(source, memory, [mention, *together] if source == trace else [mention])
            cited[said.episode, said.quote] = said
        named.append(said.quote[slice(*said.highlight)] if source and said.highlight else mention.text)
    closed, members = CLOSED[question.language], list(dict.fromkeys(named))
    match conclusion.outcome:
        case "mention" | "list":
            text = ", ".join(members) or closed.WORDS["nothing"]
        case "count":
            text = closed.NUMBERS[len(members)] if len(members) < len(closed.NUMBERS) else str(len(members))
        case "path":
            text = ", ".join(closed.WORDS[way] for way in conclusion.directions)
        case outcome:
            text = closed.WORDS.get(outcome)
    return text, tuple(cited.values()), said


def _cite(trace: Trace, memory: EpisodicMemory) -> list[Citation]:
    """The triplet's sentence, after those that name what its pronouns stand for."""
    borrowed = [trace.triplet.agent, *(each.mention for each in trace.triplet.arguments if each.marker != "there")]
    sources = {source.position: source for mention in borrowed if (source := _source(trace, mention, memory))}
    return [_quote(each, memory) for _, each in sorted((sources | {trace.position: trace}).items())]


def _source(trace: Trace, mention: Mention, memory: EpisodicMemory) -> Trace | None:
    """The triplet whose sentence spells the mention out. There is none for the speaker."""
    episode, _ = _sentence(trace, memory)
    if not mention.text or mention.text == episode.speaker:
        return None
    earlier = memory.before(mention.head, trace.position, _ANTECEDENT_REACH)
    spelled = (each for each in (trace, *earlier) if mention in each.triplet.mentions and _find(each, mention, memory))
    return next(spelled, None)


def _said_together(trace: Trace, index: int, memory: EpisodicMemory) -> list[Mention]:
    """What belongs in one answer with a mention: the rest of "milk and eggs", or a day and its hour."""
    mentions = trace.triplet.mentions
    conjuncts = [
        other.triplet.mentions
        for other in memory.traces(trace.episode)
        if (other.triplet.sentence, other.triplet.predicate) == (trace.triplet.sentence, trace.triplet.predicate)
        and (other.triplet.conjunct or trace.triplet.conjunct)
    ]
    rest = mentions[:index] + mentions[index + 1 :]
    together = [
        theirs[index] for theirs in conjuncts if theirs[:index] + theirs[index + 1 :] == rest and theirs != rest
    ]
    for day, hour in pairwise(trace.triplet.arguments):
        is_one_time = day.role == hour.role == "time" and hour.marker in _CLOCK_PREPOSITIONS
        together += [day.mention, hour.mention] * (is_one_time and mentions[index] in (day.mention, hour.mention))
    return together


def _placed(trace: Trace, mention: Mention) -> list[Mention]:
    """The mention with its preposition, where that matters: what is behind the sofa is not on it."""
    markers = (each.marker for each in trace.triplet.arguments if each.mention == mention)
    return [replace(mention, text=f"{marker} {mention.text}") for marker in markers if marker not in _PLAIN_MARKERS]


def _sentence(trace: Trace, memory: EpisodicMemory) -> tuple[Episode, Span]:
    episode = memory.episodes[trace.episode]
    spans = [(0, len(episode.text))] if episode.passage.kind == "row" else sentence_spans(episode.text)
    return episode, spans[min(trace.triplet.sentence, len(spans) - 1)]


def _find(trace: Trace, mention: Mention, memory: EpisodicMemory) -> Span | None:
    episode, span = _sentence(trace, memory)
    found = re.compile(rf"(?<!\w){re.escape(mention.text)}(?!\w)").search(episode.text, *span)
    return found and found.span()


def _quote(trace: Trace, memory: EpisodicMemory, answer: Sequence[Mention] = ()) -> Citation:
    episode, span = _sentence(trace, memory)
    ends = [end for mention in answer for end in _find(trace, mention, memory) or ()]
    return episode.cite(*span, (min(ends), max(ends)) if ends else None)
