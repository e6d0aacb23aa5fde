"""Proposes phrases, lists, verdicts and whole messages from what the reader marks in a conversation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from knowqa_engine.answer import Citation
from knowqa_engine.ask.phrasing import day_in_words, phrase_of
from knowqa_engine.ask.proposal import Proposal, named
from knowqa_engine.ask.question import Question
from knowqa_engine.ask.verdict import verdict
from knowqa_engine.conversation import evidence
from knowqa_engine.conversation.gathering import messages_on_a_topic
from knowqa_engine.conversation.lists import LISTED, LISTED_GAP, PHRASES, with_a_list
from knowqa_engine.conversation.reading import Finding, Reading
from knowqa_engine.conversation.transcript import Line
from knowqa_engine.language.persons import person_named
from knowqa_engine.language.standing import opines
from knowqa_engine.language.terms import agree, terms
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.search import Search

MESSAGES = 3
CONTRADICTED = 3.0  # logits by which the judge prefers "no" to "yes"


def propose(search: Search, messages: TextIndex) -> list[Proposal]:
    if not (hits := [hit for hit in search.hits if hit.index is messages]):
        return []
    if (gathered := messages_on_a_topic(hits)) is not None:
        return gathered
    reading = Reading(search, hits)
    return list(_Proposer(reading).proposals()) if reading.lines else []


@dataclass(frozen=True)
class _Proposer:
    reading: Reading

    def proposals(self) -> Iterator[Proposal]:
        question = self.reading.search.question
        yield from map(self._message, leading := self.reading.leading[:MESSAGES])
        yield from self._supplied()
        if question.may_be_polar and leading:
            yield self._verdict(leading[0])
        if question.kind != "polar" or question.language == "ru":
            yield from with_a_list(self._phrases, question)
            yield from self._withdrawal()

    def _proposal(self, finding: Finding) -> Proposal:
        message, citation = finding.message, finding.citation
        return Proposal(
            "reading",
            "phrase",
            citation.quote,
            citation.quote,
            (*self._leaned_on(finding), citation),
            evidence.of_message(finding, self.reading),
            self.reading.context(message),
            strength=evidence.margin(finding),
            least=math.inf if self._is_only_an_opinion(finding) else 0,
            explanation=(f"read {len(self.reading.lines)} of the messages, in the order said",),
        )

    def _is_only_an_opinion(self, finding: Finding) -> bool:
        """It can then be the closest text, but no answer, unless the question is about whoever holds it."""
        question = self.reading.search.question
        is_named = not question.terms.isdisjoint(terms(finding.message.speaker or ""))
        is_about_them = is_named or question.is_personal or question.kind in ("who", "whose")
        return not is_about_them and opines(finding.citation.quote, question.terms)

    def _leaned_on(self, finding: Finding) -> list[Citation]:
        """The question that it answers, or the statement that it corrects, if only that names the topic."""
        message, timeline, lookup = finding.message, self.reading.timeline, self.reading.hits[0].lookup
        prompt = self.reading.prompts[message.id]
        read = {line.message.id for line in self.reading.lines}
        earlier = (
            [Line(*prompt)] if prompt else [Line.of(each) for each in timeline.before(message, 2) if each.id in read]
        )
        own = lookup.coverage(terms(f"{message.speaker or ''} {message.text}"))
        return [each.message.cite(*each.span) for each in earlier if lookup.coverage(terms(each.text)) > own][:1]

    def _message(self, finding: Finding) -> Proposal:
        line = finding.line
        citation = line.message.cite(*line.span, None if finding.sentence == line.span else finding.sentence)
        return replace(self._proposal(finding), shape="passage", text=line.text, citations=(citation,))

    @cached_property
    def _phrases(self) -> list[Proposal]:
        """Best first, and no two the same."""
        question, distinct = self.reading.search.question, list[Proposal]()
        for finding in self.reading.findings[: 2 * LISTED]:
            text = self._worded(finding)
            is_echo = bool(terms(text)) and question.terms.issuperset(terms(text)) and not question.offers_choices
            is_wanted = len(distinct) < PHRASES or finding.scored.margin > distinct[0].strength - LISTED_GAP
            if is_wanted and not is_echo and not any(agree(text, each.text) for each in distinct):
                proposal = self._proposal(finding)
                features = {**proposal.features, **evidence.of_phrase(finding, text, self.reading)}
                about = frozenset(terms(proposal.sentence)).difference(terms(finding.citation.highlighted().quote))
                steps = (*proposal.explanation, f"the reader marked {text!r}")
                distinct.append(replace(proposal, text=text, features=features, about=about, explanation=steps))
        return distinct

    def _worded(self, finding: Finding) -> str:
        question, message, citation = self.reading.search.question, finding.message, finding.citation
        if finding.part == "day":
            return day_in_words(message.time.date(), question.language)
        person = 1 if finding.span is None else person_named(message.text[slice(*finding.span)])
        prompt = self.reading.prompts[message.id]
        if name := {1: message.speaker, 2: prompt and prompt[0].speaker}.get(person or 0):
            return name
        return phrase_of(citation, question, self.reading.search.models.parser)

    def _supplied(self) -> Iterator[Proposal]:
        """From the latest message that puts this very question and answers it, as the Wrong button's does."""
        question = self.reading.search.question
        for line in reversed(self.reading.lines):
            asked, _, answer = line.message.text.partition("? ")
            finding = self.reading.best_in(line.message)
            if finding and answer.strip() and not answer.endswith("?") and frozenset(terms(asked)) == question.terms:
                citation = line.message.cite(0, end := len(line.message.text), (end - len(answer.lstrip()), end))
                proposal, text = (
                    self._proposal(finding),
                    phrase_of(citation, question, self.reading.search.models.parser),
                )
                features = named(
                    "supplied", is_so=1, later_rival=evidence.margin(self.reading.best_after(line.message))
                )
                yield replace(
                    proposal,
                    text=text,
                    sentence=citation.quote,
                    citations=(citation,),
                    features=features,
                    about=question.terms,
                )
                return

    def _withdrawal(self) -> Iterator[Proposal]:
        """The latest statement on the best phrase or its topic, if it contradicts: "Emil hates camping now"."""
        search, asked = self.reading.search, self.reading.search.question.terms
        for old in self._phrases[:1]:
            said, speaker = frozenset(terms(old.text)), old.citations[-1].speaker
            for line in reversed(self.reading.lines):
                message, own = line.message, frozenset(terms(line.text))
                shared = own & old.about & asked
                is_related = (bool(shared and said) and said <= own) or (len(asked) > 1 and shared == asked)
                if is_related and message.order > old.order and message.speaker == speaker:
                    judged = verdict(Question(old.sentence, old.sentence), line.text, search.models)
                    if judged.no - judged.yes > CONTRADICTED:
                        cited, features = (message.cite(*line.span),), named("said", withdraws=1)
                        yield replace(old, citations=cited, features=features, context=old.sentence, withdraws=True)
                    return

    def _verdict(self, best: Finding) -> Proposal:
        proposal, judged = self._proposal(best), self.reading.verdicts[best.message.id]
        return replace(
            proposal,
            shape="verdict",
            text=judged.text,
            citations=tuple(replace(each, highlight=None) for each in proposal.citations),
            features={**proposal.features, **named("said", **judged.of_yes_or_no(best.citation.quote))},
            strength=judged.margin,
            explanation=(*proposal.explanation, judged.explanation),
        )
