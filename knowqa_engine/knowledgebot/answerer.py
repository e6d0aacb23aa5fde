"""Proposes the network's conclusion from told facts, and from the sentences of documents."""

import math
from dataclasses import replace

from knowqa_engine.ask.phrasing import phrase_of
from knowqa_engine.ask.proposal import Features, Proposal, named
from knowqa_engine.ask.question import Question
from knowqa_engine.knowledgebot.contrast import contrast
from knowqa_engine.knowledgebot.episodic import EpisodicMemory
from knowqa_engine.knowledgebot.facts import reason
from knowqa_engine.knowledgebot.question import question_words
from knowqa_engine.knowledgebot.story import Story
from knowqa_engine.language.polarity import negations
from knowqa_engine.language.terms import terms, words
from knowqa_engine.models.registry import Models
from knowqa_engine.recall.pieces import lead_of


def propose(question: Question, memory: EpisodicMemory, models: Models) -> tuple[Proposal | None, Features]:
    """Or else why it has none, which is evidence against other answerers' proposals."""
    reasoned = reason(question, memory, models)
    if reasoned.text is None or reasoned.said is None:
        doubt = math.log(1.001 - reasoned.probability)
        return None, named(f"silence.{reasoned.outcome}", is_so=1, doubt=doubt, has_candidates=reasoned.candidates > 0)
    cited = [memory.episodes[id] for id in {each.episode for each in reasoned.citations}]
    chance, said = reasoned.probability, set(terms(reasoned.text))
    logit = math.log((chance + 1e-4) / (1.0001 - chance))
    is_unlike = negations(reasoned.said.quote) % 2 != question.is_negated
    is_quoted = reasoned.outcome == "mention" and reasoned.text == reasoned.said.highlighted().quote
    features = named(
        "network",
        **{reasoned.outcome: 1, f"{reasoned.outcome}_is_unlike": is_unlike},
        logit=logit,
        hops=min(reasoned.hops, 3),
        is_english=question.language == "en",
        may_be_corrected=reasoned.may_be_corrected,
        candidates=math.log(1 + reasoned.candidates),
        # It has learned from short, plain statements.
        words=math.log(1 + max(len(words(each.text)) for each in cited)),
        question_words=math.log(len(words(question.text))),
        is_tidy=all(each.text[0].isupper() and each.text.endswith(".") for each in cited),
        echo=len(said & question.terms) / (len(said) or 1),
    ) | contrast(question_words(question.text, question.asker), {each.id for each in cited}, memory, models.vectors)
    proposal = Proposal(
        "knowledgebot",
        "verdict" if reasoned.outcome in ("yes", "no") else "phrase",
        phrase_of(reasoned.said, question, models.parser) if is_quoted else reasoned.text,
        reasoned.said.quote,
        reasoned.citations,
        features,
        " ".join(dict.fromkeys(map(lead_of, cited))),
        strength=logit,
        explanation=reasoned.steps,
    )
    return proposal, {}


def propose_from(story: Story, question: Question, models: Models) -> tuple[Proposal | None, Features]:
    """A conclusion from its messages alone is `propose`'s to make, and says nothing of the documents."""
    proposal, doubts = propose(question, story.memory, models)
    if proposal is None:
        return None, named("story", **doubts)
    if all(each.is_message for each in proposal.citations):
        return None, {}
    own = named(
        "story",
        is_so=1,
        logit=proposal.strength,
        has_message=any(each.is_message for each in proposal.citations),
        has_row=any(story.sources[each.episode].passage.kind == "row" for each in proposal.citations),
    )
    citations = tuple(map(story.at_source, proposal.citations))
    return replace(proposal, citations=citations, features={**proposal.features, **own}), {}
