"""Slow learning: parses stored episodes and keeps what is derived from them."""

from collections.abc import Collection, Sequence
from dataclasses import asdict

from knowqa_engine.brain2text.mlsu import extract_mlsus
from knowqa_engine.knowledgebot.openie import extract
from knowqa_engine.knowledgebot.openie.mentions import person
from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.language.ud import Sentence
from knowqa_engine.local.index_cache import IndexCache
from knowqa_engine.models.registry import Models
from knowqa_engine.pacing import give_way
from knowqa_engine.records import CONTEXT_FACTS, Episode
from knowqa_engine.store import derived, memories
from knowqa_engine.store.database import Database
from knowqa_engine.store.derived import Derived
from knowqa_engine.store.memories import MemoryState

# Raise it when the rules that derive triplets or MLSUs change. Stored rows are then derived again.
RULES_VERSION = 2
BATCH_CHARS = 20_000


class Consolidation:
    """Each batch is one transaction, so a kill loses at most a batch of work, and several processes may run it."""

    def __init__(self, database: Database, indexes: IndexCache, models: Models) -> None:
        self._database = database
        self._indexes = indexes
        self._models = models

    @property
    def version(self) -> str:
        return f"{self._models.parser.version}/{RULES_VERSION}"

    def behind(self) -> list[str]:
        """The memories that have something to learn."""
        with self._database.read() as connection:
            return derived.memories_behind(connection, self.version)

    def run(self, memory: str) -> None:
        """Returns when everything in the memory is learned."""
        while self.step(memory):
            pass

    def step(self, memory: str, max_chars: int = BATCH_CHARS) -> bool:
        """Learns one batch, facts first. False if there was nothing to learn."""
        return self.learn_facts(memory) or self.learn_passages(memory, max_chars=max_chars)

    def learn_facts(self, memory: str) -> bool:
        """Learns all told facts, in order, since a pronoun may refer to the one before."""
        worked = False
        while True:
            with self._database.read() as connection:
                batch = derived.pending_facts(connection, memory, self.version, BATCH_CHARS)
            if not batch.episodes:
                return worked
            history = [[Triplet.from_dict(row) for row in rows] for rows in batch.earlier]
            results = []
            for episode, sentences in zip(batch.episodes, self._parse(batch.episodes), strict=True):
                earlier = [triplet for told in history[-CONTEXT_FACTS:] for triplet in told]
                history.append(extract(sentences, episode.speaker, earlier))
                results.append(_derived(episode, sentences, history[-1]))
            self._save(memory, batch, results)
            worked = True

    def learn_passages(self, memory: str, only: Collection[int] | None = None, max_chars: int = BATCH_CHARS) -> bool:
        """Passages get no triplets: Knowledgebot's reader answers from their text."""
        with self._database.read() as connection:
            batch = derived.pending_passages(connection, memory, self.version, max_chars, only)
        if batch.episodes:
            parsed = zip(batch.episodes, self._parse(batch.episodes), strict=True)
            state = self._save(memory, batch, [_derived(each, sentences) for each, sentences in parsed])
            give_way()
            self._indexes.refresh(state)
        return bool(batch.episodes)

    def _parse(self, episodes: Sequence[Episode]) -> list[list[Sentence]]:
        return self._models.parser.parse([episode.text for episode in episodes])

    def _save(self, memory: str, batch: derived.Batch, results: Sequence[Derived]) -> MemoryState:
        give_way()
        with self._database.write() as connection:
            state = memories.lock(connection, memory)
            # After a removal the batch may hold words that are gone. It stays pending, and is read again.
            if state.removals == batch.removals:
                derived.save(connection, state, results, self.version)
        return state


def _derived(episode: Episode, sentences: Sequence[Sentence], triplets: Sequence[Triplet] = ()) -> Derived:
    give_way()
    own = {word.lemma for sentence in sentences for word in sentence.words}.union(person(episode.speaker).lemmas)
    borrows = any(not own.issuperset(mention.lemmas) for triplet in triplets for mention in triplet.mentions)
    return Derived(
        episode.id,
        borrows,
        triplets=[asdict(triplet) for triplet in triplets],
        mlsus=extract_mlsus(sentences, episode.speaker),
    )
