"""Answers a question from a memory and its libraries, with the pipeline that was asked for."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import reduce

from knowqa_engine.answer import Answer, Citation, Pipeline
from knowqa_engine.ask.precedence import reconcile
from knowqa_engine.knowledgebot.episodic import EpisodicMemory
from knowqa_engine.knowledgebot.evidence import answer_from_facts
from knowqa_engine.knowledgebot.facts import load_network
from knowqa_engine.knowledgebot.question import is_personal
from knowqa_engine.local import texts
from knowqa_engine.local.consolidation import Consolidation
from knowqa_engine.local.index_cache import IndexCache, MemoryIndex
from knowqa_engine.local.readers import encoder_spec, specs
from knowqa_engine.models.loading import fetch_transformer
from knowqa_engine.models.registry import Models
from knowqa_engine.recall.search import recall

# `auto` asks Knowledgebot first: it is the more accurate and the faster. Below the first confidence it also asks
# Brain2Text, whose answer it takes from the second on.
DOUBTFUL = 0.2
CONVINCING = 0.7
# Brain2Text's first question loads all that it learned, which takes about a second for each 600,000 characters.
MAX_CONSULTED_CHARS = 400_000


def warm_up(models: Models) -> None:
    """Loads the English models. The others take as much memory again, so they wait for Russian to be met."""
    for spec in specs(models, "en"):
        models.transformer(spec)
    models.parser.load("en")
    load_network(models)


def fetch(models: Models) -> None:
    """Downloads and converts every model, so that no later question needs the network."""
    settings = models.settings
    fetch_transformer(encoder_spec(settings), models.device, settings.cache_dir)
    for language in ("en", "ru"):
        for spec in specs(models, language):
            fetch_transformer(spec, models.device, settings.cache_dir)
        models.parser.load(language)


@dataclass(frozen=True)
class Answering:
    memory: str
    visible: Sequence[MemoryIndex]
    asker: str | None
    indexes: IndexCache
    consolidation: Consolidation
    models: Models

    def answer(self, question: str, pipeline: Pipeline) -> Answer:
        if not self.visible:
            return Answer(None, refusal="empty_memory")
        if pipeline == "brain2text":
            return self._brain2text(question)
        answer = self._knowledgebot(question)
        is_small = sum(index.state.chars for index in self.visible) <= MAX_CONSULTED_CHARS
        if pipeline == "auto" and is_small and _is_doubtful(answer):
            second = self._brain2text(question)
            if second.confidence >= CONVINCING and all(each.document for each in second.citations):
                return second
        return answer

    def _knowledgebot(self, question: str) -> Answer:
        answers = [texts.answer_from_text(question, [index.documents for index in self.visible], self.models)]
        for index in self.visible:
            if index.facts.entries:
                self._learn(index)
                with self.indexes.view(index, EpisodicMemory) as episodic:
                    answer = answer_from_facts(question, self.asker, episodic, self.models)
                # A fact may have the words in another form or language. But only the network knows who "I" is.
                if answer is None and answers[0].text is None and not is_personal(question):
                    answer = texts.answer_from_text(question, [index.facts], self.models)
                answers += filter(None, [answer])
        return self._reconciled(answers)

    def _brain2text(self, question: str) -> Answer:
        from knowqa_engine.brain2text import pipeline
        from knowqa_engine.brain2text.knowledge import Knowledge

        for index in self.visible:
            self._learn(index, [hit.episode.id for hit in recall(question, [index.documents]).hits])
        with ExitStack() as stack:
            in_lock_order = sorted(self.visible, key=lambda index: index.state.id)
            knowledge = [stack.enter_context(self.indexes.view(index, Knowledge)) for index in in_lock_order]
            return self._reconciled(pipeline.answers(question, self.asker, knowledge, self.models))

    def _learn(self, index: MemoryIndex, passages: Sequence[int] = ()) -> None:
        """Consolidates now what this question cannot do without. Facts are behind only after a removal or a kill."""
        name = index.state.name
        learned = self.consolidation.learn_facts(name)
        if (passages and self.consolidation.learn_passages(name, passages)) or learned:
            self.indexes.refresh(index.state)

    def _reconciled(self, answers: Sequence[Answer]) -> Answer:
        return reduce(reconcile, map(self._with_libraries, answers))

    def _with_libraries(self, answer: Answer) -> Answer:
        libraries = [index for index in self.visible if index.state.name != self.memory]

        def named(citation: Citation) -> Citation:
            holder = next((each.state.name for each in libraries if citation.episode in each), None)
            return replace(citation, library=holder)

        if not libraries:
            return answer
        return replace(
            answer,
            citations=tuple(map(named, answer.citations)),
            closest=answer.closest and named(answer.closest),
            alternatives=tuple(map(self._with_libraries, answer.alternatives)),
        )


def _is_doubtful(answer: Answer) -> bool:
    """Only an answer from documents. A refusal stands: Brain2Text is the quicker to take a near miss for an answer."""
    return answer.text is not None and answer.confidence < DOUBTFUL and all(each.document for each in answer.citations)
