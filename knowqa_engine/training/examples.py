"""Turns stories into training examples, through the real parser, extraction and candidate search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from knowqa_engine.documents import Passage
from knowqa_engine.knowledgebot.encoding import MAX_SLOTS, SUBJECT, Encoded, encode
from knowqa_engine.knowledgebot.episodic import EpisodicMemory, Trace, is_content
from knowqa_engine.knowledgebot.openie import extract
from knowqa_engine.knowledgebot.outcomes import DIRECTIONS, OUTCOMES, Slot
from knowqa_engine.knowledgebot.question import question_words
from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.language.parser import Parser
from knowqa_engine.records import CONTEXT_FACTS, Episode
from knowqa_engine.training.stories.story import Story, StoryQuestion

MAX_TRAINED_HOPS = 10
LEAST_MATCH = 0.6


@dataclass(frozen=True)
class Example:
    source: str
    encoded: Encoded
    vocabulary: tuple[str, ...]
    chain: np.ndarray  # candidates, in the order of the hops
    outcome: int  # an index of OUTCOMES, or -1 for a mention
    slots: tuple[Slot, ...]  # every slot that holds the mention, or one for each member of a list
    directions: np.ndarray
    misled: bool = False  # the chain is a wrong one, which the answer module must see through


def examples(stories: Sequence[Story], parser: Parser) -> list[Example]:
    return [example for asked in told(stories, parser) for example in _examples(*asked)]


def told(stories: Sequence[Story], parser: Parser) -> Iterator[tuple[str, StoryQuestion, EpisodicMemory]]:
    """Each question and its story's source, with a memory that holds what was told before it."""
    texts = list(dict.fromkeys(text for story in stories for text in story.sentences))
    parses = dict(zip(texts, parser.parse(texts), strict=True))
    now = datetime.now(UTC)
    for story in stories:
        memory = EpisodicMemory()
        history: list[list[Triplet]] = []
        for question in story.questions:
            for text in story.sentences[len(history) : question.told]:
                history.append(
                    extract(parses[text], None, [each for fact in history[-CONTEXT_FACTS:] for each in fact])
                )
                memory.store(Episode(len(history) - 1, Passage(text), None, None, None, now), history[-1])
            yield story.source, question, memory


def _examples(source: str, question: StoryQuestion, memory: EpisodicMemory) -> Iterator[Example]:
    words = question_words(question.text, None)
    asked = [base for _, base in words if is_content(base)]
    candidates = memory.candidates(asked)
    if not candidates:
        return
    wanted = [{base for _, base in question_words(answer, None) if is_content(base)} for answer in question.answers]
    chain = _chain(question, asked, wanted, memory)
    if chain is None or len(chain) > MAX_TRAINED_HOPS or not set(chain) <= set(candidates):
        return
    outcome, slots = question.outcome, []
    if outcome == "mention":
        slots = _slots(wanted[0], chain)
        outcome = outcome if slots else "read"
    elif outcome in ("list", "count"):
        found = [_slots(member, chain) for member in wanted]
        if not all(found):
            return
        slots = [first for first, *_ in found]
    encoded, vocabulary = encode(words, candidates, memory)
    ways = np.array([DIRECTIONS.index(way) for way in question.answers if outcome == "path"], np.int16)
    label = OUTCOMES.index(outcome) if outcome in OUTCOMES else -1
    numbers = np.array([candidates.index(trace) for trace in chain], np.int16)
    yield Example(source, encoded, tuple(vocabulary), numbers, label, tuple(slots), ways)
    if outcome == "unknown":
        closest = max(reversed(range(len(candidates))), key=lambda number: len(candidates[number].lemmas & set(asked)))
        yield Example(source, encoded, tuple(vocabulary), np.array([closest], np.int16), label, (), ways, misled=True)


def _chain(
    question: StoryQuestion, asked: list[str], wanted: list[set[str]], memory: EpisodicMemory
) -> list[Trace] | None:
    """One triplet of each supporting sentence: the one with the answer, and most in common with what is known."""
    support = list(dict.fromkeys(question.support))
    # A sentence that only names what the next one calls "it" adds nothing, if the pronoun was resolved to it.
    while support and support[0] in question.antecedents:
        before, after = (frozenset().union(*(each.things for each in memory.traces(n))) for n in support[:2])
        if len(before & after & set(asked)) * 2 <= len(before & set(asked)):
            break
        del support[0]
    if question.outcome in ("yes", "no"):
        support = _from_first_mention(support, asked, memory)
    chain: list[Trace] = []
    known = set(asked)
    for number in support:
        if not memory.traces(number):
            return None
        trace = max(
            reversed(memory.traces(number)),
            key=lambda trace: (
                len(trace.lemmas & known) + 2 * any(_slots(each, [trace]) for each in wanted),
                not trace.triplet.derived,
            ),
        )
        chain.append(trace)
        known |= trace.things
    return chain


def _from_first_mention(support: list[int], asked: list[str], memory: EpisodicMemory) -> list[int]:
    """Facts that are labelled in any order, in that of a walk from the first thing that the question names."""
    entities = {
        number: {mention.lemmas for trace in memory.traces(number) for mention in trace.triplet.mentions}
        for number in support
    }
    text = f" {' '.join(asked)} "
    spelled = {lemmas: f" {' '.join(filter(is_content, lemmas))} " for each in entities.values() for lemmas in each}
    named = sorted((text.find(words), -len(words), lemmas) for lemmas, words in spelled.items() if words in text)
    reached, walk = {lemmas for *_, lemmas in named[:1]}, []
    while rest := [number for number in support if number not in walk]:
        walk.append(next((number for number in rest if entities[number] & reached), rest[0]))
        reached = entities[walk[-1]] - reached
    return walk


def _slots(wanted: set[str], chain: Sequence[Trace]) -> list[Slot]:
    """The slots whose mention is most like the answer, if any is like it."""
    scores = {}
    for hop, trace in enumerate(chain):
        for slot, mention in enumerate(trace.triplet.mentions[: MAX_SLOTS - SUBJECT], SUBJECT):
            has = set(filter(is_content, mention.lemmas))
            scores[hop, slot] = 2 * len(has & wanted) / (len(has) + len(wanted) or 1)
    best = max(scores.values(), default=0)
    return [slot for slot, score in scores.items() if score == best >= LEAST_MATCH]
