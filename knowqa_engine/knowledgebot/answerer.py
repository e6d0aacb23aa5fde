"""Proposes the network's conclusion from told facts, and the reader's spans where the network may be wrong."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from knowqa_engine.ask.near_miss import matches
from knowqa_engine.ask.proposal import PRIOR, Proposal, Shape, named
from knowqa_engine.ask.question import Question
from knowqa_engine.knowledgebot.contrast import contrast
from knowqa_engine.knowledgebot.episodic import EpisodicMemory
from knowqa_engine.knowledgebot.facts import VERDICTS, Reasoned, is_anothers, reason
from knowqa_engine.knowledgebot.question import is_personal, question_words
from knowqa_engine.knowledgebot.transcript import Finding, read_facts
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import agree, terms, words
from knowqa_engine.language.tree import GRAMMARS
from knowqa_engine.models.catalogue import fact_reader_spec
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.search import Search
from knowqa_engine.records import Episode

NETWORK_SURE = 0.99  # from here on, the facts are read only if there is a cause for doubt
FACTS_READ = 4
_NO_MARGIN = -15.0
_TIME_WORDS = frozenset().union(*(grammar.time_words for grammar in GRAMMARS.values()))


def propose(search: Search, memory: EpisodicMemory) -> list[Proposal]:
    question = search.question
    if len(memory.speakers) == 1 and (question.asker is None or None in memory.speakers):
        question = replace(question, asker=next(iter(memory.speakers)))
    return list(_Proposer(question, search, memory, reason(question, memory, search.models)).proposals())


@dataclass(frozen=True)
class _Proposer:
    question: Question
    search: Search
    memory: EpisodicMemory
    reasoned: Reasoned

    def proposals(self) -> Iterator[Proposal]:
        if self.reasoned.outcome == "guess":
            return
        concluded = self._concluded()
        if concluded and not self._is_doubtful(concluded):
            chance = self.reasoned.probability
            own = named("network", **{self.reasoned.outcome: 1}, hops=min(self.reasoned.hops, 3))
            prior = math.log(chance / (1.0001 - chance))
            yield replace(concluded, features={**concluded.features, **own, PRIOR: prior, "network.logit": prior})
            return
        hits = [hit for hit in self.search.hits if hit.episode.id in self.memory.episodes]
        if is_personal(self.question.text):
            hits = [hit for hit in hits if not is_anothers(hit.episode, self.question)]
        if not (facts := self._worth_reading(hits)):
            return
        models = self.search.models
        is_english = all(hit.lookup.route == "en-en" for hit in hits[:1]) and self.question.language == "en"
        reader = models.transformer(fact_reader_spec(models.settings, "en" if is_english else "ru"))
        findings = read_facts(reader, self.question.text, self.question.asker, facts)
        made: list[tuple[Proposal, Finding | None]] = [(self._found(each), each) for each in findings]
        if concluded:
            agreeing = next((pair for pair in made if agree(pair[0].text, concluded.text)), None)
            made = [pair for pair in made if pair is not agreeing]
            fuller = self._fuller(concluded, agreeing[0]) if agreeing else concluded
            made.append((replace(fuller, features={**fuller.features, "told.by_network": 1}), agreeing and agreeing[1]))
        for proposal, finding in made:
            yield replace(proposal, features={**proposal.features, **self._features(proposal, finding, findings, hits)})

    def _is_doubtful(self, concluded: Proposal) -> bool:
        """Whether the reader may know better. It cannot say yes or no, count, or find a way."""
        reasoned, features = self.reasoned, concluded.features
        differs = any(matches(self.question, f"{concluded.context} . {concluded.quoted}").values())
        differs |= bool(features["contrast.missing_thing"] or features["contrast.only_modifier"])
        is_unsure = reasoned.probability < NETWORK_SURE or differs or (reasoned.may_be_corrected and reasoned.hops == 1)
        return is_unsure and reasoned.outcome == "mention"

    def _concluded(self) -> Proposal | None:
        reasoned = self.reasoned
        if reasoned.text is None or reasoned.said is None:
            return None
        shape: Shape = "verdict" if reasoned.outcome in VERDICTS else "phrase"
        proposal = Proposal("knowledgebot", shape, reasoned.text, reasoned.said.quote, reasoned.citations, {})
        return self._contrasted(replace(proposal, explanation=reasoned.steps))

    def _found(self, finding: Finding) -> Proposal:
        episode, span, said = finding.episode, finding.scored.span, self.reasoned.said
        sentence = next(each for each in sentence_spans(episode.text) if span[1] <= each[1])
        citation, text = episode.cite(*sentence, span), episode.text[slice(*span)]
        # A correction that does not name its topic is cited after the fact that does.
        leans = said is not None and said.episode < episode.id and self.question.terms.isdisjoint(terms(episode.text))
        chain = self.reasoned.citations if leans or (said and said.episode == episode.id) else ()
        citations = (*(each for each in chain if (each.episode, each.quote) != (episode.id, citation.quote)), citation)
        steps = (*self.reasoned.steps, f"the reader found {text!r} in fact {episode.id}")
        return self._contrasted(
            Proposal("knowledgebot", "phrase", text, citation.quote, citations, {}, explanation=steps)
        )

    def _contrasted(self, proposal: Proposal) -> Proposal:
        asked = question_words(self.question.text, self.question.asker)
        cited = {each.episode for each in proposal.citations}
        speakers = " ".join(each.speaker or "" for each in proposal.citations)
        return replace(
            proposal, context=speakers, features=contrast(asked, cited, self.memory, self.search.models.vectors)
        )

    def _fuller(self, mention: Proposal, span: Proposal) -> Proposal:
        """Of two that agree. The network's is a whole phrase, but a parse may cut "O negative" in two."""
        more = set(terms(span.text)).difference(terms(mention.text))
        return span if more and more.isdisjoint(self.question.terms) else mention

    def _worth_reading(self, hits: Sequence[Hit]) -> list[Episode]:
        """The likeliest facts, the network's chain, and the facts on either side of the likeliest, in order."""
        asked, attention, memory = self.question.terms, self.reasoned.attention, self.memory

        def promise(fact: Episode) -> tuple[float, int]:
            return 2 * attention[fact] + len(asked.intersection(terms(fact.text))) / (len(asked) or 1), fact.id

        likely = [fact.id for fact in sorted(attention, key=promise)[-FACTS_READ:]]
        cited = [citation.episode for citation in self.reasoned.citations[-FACTS_READ:]]
        recalled = [hit.episode.id for hit in hits[: 1 if likely else FACTS_READ]]
        centres = [self.reasoned.said.episode] if self.reasoned.said else likely[-1:]
        beside = {id for centre in centres for id in (memory.preceding(centre), memory.following(centre))}
        wanted = {*likely, *cited, *recalled, *(fact.id for fact in attention if fact.id in beside)}
        return [memory.episodes[id] for id in sorted(wanted)]

    def _features(
        self, proposal: Proposal, finding: Finding | None, findings: Sequence[Finding], hits: Sequence[Hit]
    ) -> dict[str, float]:
        reasoned, kind, said = self.reasoned, self.question.kind, set(terms(proposal.text))
        source = reasoned.said.episode if reasoned.said else None
        episode = source if "told.by_network" in proposal.features or finding is None else finding.episode.id
        assert episode is not None
        attention = reasoned.attention.get(self.memory.episodes[episode], 0.0)
        rival = next((each for each in findings if each is not finding), None)
        is_value = any(word[0].isdigit() or lemma(word) in _TIME_WORDS for word in words(proposal.text))
        hit = next((hit for hit in hits if any(hit.episode.id == each.episode for each in proposal.citations)), None)
        return named(
            "told",
            **{
                f"{each}_chance": reasoned.probability * (reasoned.outcome == each)
                for each in ("mention", "read", "unknown")
            },
            doubt=math.log(1.001 - reasoned.probability),
            hops=min(reasoned.hops, 3),
            is_english=self.question.language == "en",
            may_be_corrected=reasoned.may_be_corrected,
            candidates=math.log(1 + len(reasoned.attention)),
            shares_no_word=not reasoned.attention,
            is_read=finding is not None,
            is_source=episode == source,
            is_later=source is not None and episode > source,
            attention=attention,
            log_attention=math.log(attention + 1e-4),
            best_margin=_margin(next(iter(findings), None)),
            margin=_margin(finding),
            lead=_margin(finding) - _margin(rival),
            probability=finding.scored.probability if finding else 0.0,
            # The reader may fail to follow a chain. Its silence tells more where the facts lack an asked word.
            silence=min(_margin(finding), 0) * bool(proposal.features["contrast.missing_words"]),
            rival_is_later=rival is not None and rival.episode.id > episode,
            echo=len(said & self.question.terms) / (len(said) or 1),
            terms=math.log(1 + len(said)),
            lacks_a_value=kind in ("count", "extent", "when") and not is_value,
            is_a_value=kind in ("who", "whose", "where", "why") and is_value,
            **({"score": hit.score, "behind": hits[0].score - hit.score} if hit else {"is_unranked": 1}),
            is_foreign=hit is not None and hit.piece.language != self.question.language,
        )


def _margin(finding: Finding | None) -> float:
    return max(finding.scored.margin, _NO_MARGIN) if finding else _NO_MARGIN
