"""A question's way through a memory and its libraries: understand, recall, propose, score, decide."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from knowqa_engine.answer import Answer, Citation, Pipeline
from knowqa_engine.ask.decide import Scored, Source, decide
from knowqa_engine.ask.merging import merged
from knowqa_engine.ask.proposal import Proposal
from knowqa_engine.ask.question import Question, understand
from knowqa_engine.ask.scorer import FEW_PIECES, Scorer, features_of
from knowqa_engine.ask.spelling import Speller
from knowqa_engine.conversation import answerer as conversation
from knowqa_engine.knowledgebot import answerer as knowledgebot
from knowqa_engine.knowledgebot.episodic import EpisodicMemory
from knowqa_engine.knowledgebot.story import chosen, story_of
from knowqa_engine.local import chains
from knowqa_engine.local.consolidation import Consolidation
from knowqa_engine.local.index_cache import IndexCache, MemoryIndex
from knowqa_engine.local.orphans import without_orphans
from knowqa_engine.models.registry import Models, load_once
from knowqa_engine.reading import answerer as reading
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.search import Search
from knowqa_engine.tables import answerer as tables
from knowqa_engine.tables.table import Table


@dataclass(frozen=True)
class Answering:
    memory: str
    visible: Sequence[MemoryIndex]
    indexes: IndexCache
    consolidation: Consolidation
    models: Models

    def understand(self, text: str, asker: str | None = None) -> Question:
        """Where only one person speaks, a nameless asker is that person."""
        speakers = [name for index in self.visible[:1] for name in list(index.facts.timeline.speakers)[:2]]
        if len(speakers) == 1 and None in (asker, *speakers):
            asker = speakers[0]
        speller = Speller([each.vocabulary for each in self._texts], lambda: self.models.vectors)
        return understand(text, asker, speller, datetime.now(self.visible[0].zone if self.visible else UTC).date())

    def recall(self, question: Question, least: int = 1) -> Search:
        """For the answerers."""
        return Search(question, self._texts, self.models, least, skips_records=True)

    def search(self, query: str, limit: int) -> list[Citation]:
        hits = Search(self.understand(query), self._texts, self.models, limit).hits
        return [self._in_library(hit.piece.cite()) for hit in hits[:limit]]

    def answer(self, question: Question, pipeline: Pipeline) -> Answer:
        if not self.visible:
            return Answer(None, refusal="empty_memory")
        if pipeline == "brain2text":
            return self.decide(question, self.proposals(self.recall(question), pipeline), pipeline)
        return chains.answer(self, question)

    def decide(self, question: Question, proposals: Sequence[Proposal], pipeline: Pipeline = "auto") -> Answer:
        scorer = load_once(Scorer.load)
        chances = scorer.probabilities([features_of(each, question) for each in proposals])
        sources: dict[tuple[bool, str | None], list[Scored]] = {(False, None): []}
        for proposal, chance in zip(map(self._with_libraries, proposals), chances, strict=True):
            is_told = all(each.is_message for each in proposal.citations)
            source = is_told, proposal.citations[0].library if is_told else None
            sources.setdefault(source, []).append(Scored(proposal, chance))
        pieces = sum(index.documents.languages.total() for index in self.visible) - sum(map(len, self._tables))
        thresholds = scorer.thresholds
        written = thresholds.few_pieces if pieces <= FEW_PIECES else thresholds.general
        said = thresholds.english_messages if question.language == "en" else thresholds.russian_messages
        told = thresholds.general if pipeline == "brain2text" else said
        return decide(question, [Source(each, told if is_told else written) for (is_told, _), each in sources.items()])

    def proposals(self, search: Search, pipeline: Pipeline = "auto") -> list[Proposal]:
        question, proposals = search.question, list[Proposal]()
        if pipeline == "brain2text":
            return self._brain2text(question)
        if any(index.documents.pieces for index in self.visible):
            read = reading.propose(search) + tables.propose(search, self._tables)
            proposals += self._beside_the_network(search, read)
        for index in self.visible:
            if index.facts.pieces:
                self._learn(index)
                with self.indexes.view(index, EpisodicMemory) as episodic:
                    reasoned, doubts = knowledgebot.propose(question, episodic, self.models)
                said = merged(question, reasoned, doubts, conversation.propose(search, index.facts))
                proposals += without_orphans(said, question, index.facts, episodic)
        return proposals

    def _beside_the_network(self, search: Search, read: list[Proposal]) -> list[Proposal]:
        """It follows one memory, that of the best hit, so a told fact never moves what a library has placed."""
        question, hits = search.question, search.hits
        index = next((each for hit in hits[:1] for each in self.visible if hit.episode.id in each), None)
        if index is None or not (passages := chosen([hit for hit in hits if hit.episode.id in index], index.documents)):
            return read
        self._learn(index)
        with self.indexes.view(index, EpisodicMemory) as told:
            story = story_of(passages, self.consolidation.triplets, told, question.text)
            joined = merged(question, *knowledgebot.propose_from(story, question, self.models), read)
            return list(without_orphans(joined, question, index.facts, told))

    @property
    def _texts(self) -> list[TextIndex]:
        return [part for index in self.visible for part in (index.documents, index.facts) if part.pieces]

    @property
    def _tables(self) -> list[Table]:
        return [table for index in self.visible for table in index.catalogue.tables]

    def _brain2text(self, question: Question) -> list[Proposal]:
        from knowqa_engine.brain2text import pipeline
        from knowqa_engine.brain2text.knowledge import Knowledge
        from knowqa_engine.local.knowledge import recalled_knowledge, recalled_passages

        in_lock_order = sorted(self.visible, key=lambda index: index.state.id)
        small = [index for index in in_lock_order if index.state.chars <= Knowledge.max_chars]
        for index in small:
            self._learn(index, [each.id for each in recalled_passages(question, index.documents, self.models)])
        with ExitStack() as stack:
            knowledge = []
            for index in in_lock_order:
                whole = stack.enter_context(self.indexes.view(index, Knowledge)) if index in small else None
                # A chat history may not be consolidated yet.
                if whole is None or whole.timeline.speakers.total() < index.facts.timeline.speakers.total():
                    whole = recalled_knowledge(question, index.documents, index.facts, self.models)
                knowledge.append(whole)
            return pipeline.propose(question, knowledge, self.models)

    def _learn(self, index: MemoryIndex, passages: Sequence[int] = ()) -> None:
        """Consolidates now what this question cannot do without. Facts are behind only after a removal or a kill."""
        name = index.state.name
        learned = self.consolidation.learn_facts(name)
        if (passages and self.consolidation.learn_passages(name, passages)) or learned:
            self.indexes.refresh(index.state)

    def _with_libraries(self, proposal: Proposal) -> Proposal:
        citations = tuple(map(self._in_library, proposal.citations))
        return replace(proposal, citations=citations, passage=proposal.passage and self._in_library(proposal.passage))

    def _in_library(self, citation: Citation) -> Citation:
        libraries = (
            each.state.name for each in self.visible if each.state.name != self.memory and citation.episode in each
        )
        return replace(citation, library=next(libraries, None))
