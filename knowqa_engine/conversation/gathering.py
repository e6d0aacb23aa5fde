"""Proposes the messages themselves, for "what did Olga say about the move?" and "what do we know about it?"."""

import math
from collections.abc import Sequence

from knowqa_engine.ask.proposal import Proposal, named
from knowqa_engine.language.persons import person_named
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.circumstances import time_words
from knowqa_engine.recall.hit import Hit

MAX_MESSAGES = 5
GAP = 3.0  # logits behind the best, past which a message is about something else


def messages_on_a_topic(hits: Sequence[Hit]) -> list[Proposal] | None:
    """None if the question asks something else, as it does when the person that it names is not in the chat."""
    lookup, timeline = hits[0].lookup, hits[0].index.timeline
    question, person = lookup.question, " ".join(lookup.question.wanted_messages[:-1])
    if not question.wanted_messages:
        return None
    is_asker = person_named(person) == 1
    is_here = is_asker or not lookup.as_asked(timeline.names).isdisjoint(terms(person))
    if person and not is_here:
        return None

    def is_theirs(hit: Hit) -> bool:
        speaker = hit.episode.speaker
        return speaker == question.asker if is_asker else bool(lookup.as_asked(terms(speaker or "")) & {*terms(person)})

    topic = set(terms(question.wanted_messages[-1]))
    theirs = [hit for hit in hits if not person or is_theirs(hit)]
    # The speaker's name alone makes a message look relevant.
    theirs = ([hit for hit in theirs if person and topic & lookup.as_asked(hit.terms)] or theirs)[:MAX_MESSAGES]
    if not theirs:
        return []
    near = sorted((hit for hit in theirs if hit.score > theirs[0].score - GAP), key=lambda hit: hit.episode.order)
    citations = tuple(hit.piece.cite() for hit in near)
    text = "\n".join(each.quote for each in citations)
    features = named("said", **theirs[0].features(hits)) | named(
        "said.gathered",
        messages=math.log(len(near)),
        topic_covered=len(topic & lookup.as_asked(theirs[0].terms)) / (len(topic) or 1),
    )
    steps = (f"gathered {len(near)} of the messages",)
    context = f"{theirs[0].piece.context} {time_words(theirs[0].episode, question)}"
    return [Proposal("reading", "section", text, text, citations, features, context, explanation=steps)]
