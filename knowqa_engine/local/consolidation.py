"""Slow learning: encodes and parses stored episodes, and keeps what is derived from them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from itertools import chain

import sqlalchemy as sa

from knowqa_engine.brain2text.mlsu import extract_mlsus
from knowqa_engine.documents import Progress
from knowqa_engine.errors import DatabaseUnavailable
from knowqa_engine.knowledgebot.openie import extract
from knowqa_engine.knowledgebot.openie.mentions import person
from knowqa_engine.knowledgebot.passages import leans_back, triplets_of
from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.language.ud import Sentence
from knowqa_engine.local import versions
from knowqa_engine.local.index_cache import IndexCache
from knowqa_engine.models.registry import Models
from knowqa_engine.pacing import give_way, quiet_for
from knowqa_engine.recall.encoders import Encoder
from knowqa_engine.recall.pieces import pieces_of
from knowqa_engine.records import CONTEXT_FACTS, Episode
from knowqa_engine.store import derived, memories, vectors
from knowqa_engine.store.database import Database
from knowqa_engine.store.derived import Derived
from knowqa_engine.store.memories import MemoryState

BATCH_CHARS = 20_000
# Further down a table, rows are alike in meaning and are told apart by their words. Vectors would only take room,
# and so would triplets, which a row gives at once.
ENCODED_ROWS = 2000
_ENCODED_TOGETHER = 8  # pieces, on a processor
_QUIET_SECONDS = 0.2


class Consolidation:
    """Each batch is one transaction, so a kill loses at most a batch of work, and several processes may run it."""

    def __init__(self, database: Database, indexes: IndexCache, models: Models) -> None:
        self._database = database
        self._indexes = indexes
        self._models = models

    @property
    def version(self) -> str:
        return versions.of_parses(self._models)

    def behind(self) -> list[str]:
        """The memories that have something to learn."""
        with self._database.read() as connection:
            return derived.memories_behind(connection, self.version, versions.of_vectors(self._models))

    def run(self, names: Sequence[str], progress: Progress | None = None) -> None:
        """Returns when everything in these memories is learned."""
        total = self._steps_left(names) if progress else 0
        for memory in names:
            while self.step(memory):
                if progress and total:
                    progress(max(total - self._steps_left(names), 0), total)

    def step(self, memory: str, max_chars: int = BATCH_CHARS) -> bool:
        """Learns one batch of what questions need most. False if there was nothing to learn."""
        return bool(
            self._learn_messages(memory, max_chars, imported=False)
            or self.learn_vectors(memory, max_chars)
            or self.learn_history(memory, max_chars)
            or self.learn_passages(memory, max_chars=max_chars)
        )

    def learn_vectors(self, memory: str, max_chars: int) -> bool:
        version = versions.of_vectors(self._models)
        with self._database.read() as connection:
            batch = vectors.pending(connection, memory, version, max_chars)
        if batch.episodes:
            contents = self._encoded(batch.episodes)
            self._indexes.refresh(self._save(memory, batch, partial(vectors.save, contents=contents, version=version)))
        return bool(batch.episodes)

    def learn_facts(self, memory: str) -> bool:
        """Learns all told facts. Those of a chat history are too many to wait for."""
        worked = False
        with suppress(DatabaseUnavailable):  # a question goes on without them, and `step` reports it
            while self._learn_messages(memory, BATCH_CHARS, imported=False):
                worked = True
        return worked

    def learn_history(self, memory: str, max_chars: int) -> bool:
        if state := self._learn_messages(memory, max_chars, imported=True):
            self._indexes.refresh(state)
        return bool(state)

    def _learn_messages(self, memory: str, max_chars: int, imported: bool) -> MemoryState | None:
        """One batch, in order, since a pronoun may refer to the message before."""
        with self._database.read() as connection:
            batch = derived.pending_messages(connection, memory, self.version, max_chars, imported)
        if not batch.episodes:
            return None
        history = {id: [Triplet.from_dict(row) for row in rows] for id, rows in batch.earlier.items()}
        results = []
        for episode, sentences in zip(batch.episodes, self._parse(batch.episodes), strict=True):
            recent = list(history)[-CONTEXT_FACTS:]
            context = {id: history[id] for id in recent if id in batch.settled.get(episode.id, recent)}
            history[episode.id] = triplets = extract(sentences, episode.speaker, list(chain(*context.values())))
            results.append(_derived(episode, sentences, triplets, _lenders(episode, sentences, triplets, context)))
        return self._save(memory, batch, partial(derived.save, results=results, version=self.version))

    def learn_passages(self, memory: str, only: Collection[int] | None = None, max_chars: int = BATCH_CHARS) -> bool:
        """Each by itself, so that the order does not matter."""
        with self._database.read() as connection:
            batch = derived.pending_passages(connection, memory, self.version, max_chars, only)
        if batch.episodes:
            parsed = zip(batch.episodes, self._parse(batch.episodes), strict=True)
            results = [
                _derived(each, sentences, () if _is_far_down(each) else triplets_of(each, sentences))
                for each, sentences in parsed
            ]
            state = self._save(memory, batch, partial(derived.save, results=results, version=self.version))
            give_way()
            self._indexes.refresh(state)
        return bool(batch.episodes)

    def triplets(self, passages: Sequence[Episode]) -> dict[int, list[Triplet]]:
        """Of passages in their order. Any that are not stored, or need the one before, are made on the spot."""
        with self._database.read() as connection:
            stored = derived.rows_of(connection, "triplets", [each.id for each in passages], self.version)
        found = {id: list(map(Triplet.from_dict, rows)) for id, rows in stored.items()}
        for before, passage in zip([None, *passages], passages, strict=False):
            goes_on = before and (before.id + 1, before.document_id) == (passage.id, passage.document_id)
            earlier = found[passage.id - 1] if goes_on else []
            if passage.id not in found or (earlier and leans_back(found[passage.id])):
                found[passage.id] = triplets_of(passage, self._parse([passage])[0], earlier)
        return found

    def _steps_left(self, names: Sequence[str]) -> int:
        wanted = self.version, versions.of_vectors(self._models)
        with self._database.read() as connection:
            return sum(derived.steps_left(connection, memory, *wanted) for memory in names)

    def _encoded(self, episodes: Sequence[Episode]) -> dict[int, bytes]:
        contents = dict.fromkeys((episode.id for episode in episodes), b"")
        pieces = [piece for each in episodes if not _is_far_down(each) for piece in pieces_of(each)]
        for language in {piece.language for piece in pieces}:
            alike = [piece for piece in pieces if piece.language == language]
            while alike:
                give_way()
                # Several take every core. One takes only this thread, which can give way.
                count = _ENCODED_TOGETHER if quiet_for(_QUIET_SECONDS) else 1
                count = len(alike) if self._models.device == "cuda" else count  # a GPU takes as long for one
                some, alike = alike[:count], alike[count:]
                for piece, vector in zip(some, Encoder(self._models, language).pieces(some), strict=True):
                    contents[piece.episode.id] += vector.tobytes()
        return contents

    def _parse(self, episodes: Sequence[Episode]) -> list[list[Sentence]]:
        return self._models.parser.parse([episode.text for episode in episodes])

    def _save(
        self, memory: str, batch: derived.Batch, save: Callable[[sa.Connection, MemoryState], None]
    ) -> MemoryState:
        give_way()
        with self._database.write() as connection:
            state = memories.lock(connection, memory)
            # After a removal the batch may hold words that are gone. It stays pending, and is read again.
            if state.removals == batch.removals:
                save(connection, state)
                self._database.require_room(connection)
        return state


def _is_far_down(episode: Episode) -> bool:
    return (episode.passage.place.row or 0) > ENCODED_ROWS


def _derived(
    episode: Episode, sentences: Sequence[Sentence], triplets: Sequence[Triplet], lenders: Collection[int] = ()
) -> Derived:
    give_way()
    return Derived(
        episode.id,
        sorted(lenders),
        triplets=[asdict(triplet) for triplet in triplets],
        mlsus=extract_mlsus(sentences, episode.speaker),
    )


def _lenders(
    episode: Episode, sentences: Sequence[Sentence], triplets: Sequence[Triplet], context: Mapping[int, list[Triplet]]
) -> set[int]:
    """For each word of the triplets that the message does not have, the latest one before it that does."""
    own = {word.lemma for sentence in sentences for word in sentence.words}.union(person(episode.speaker).lemmas)
    latest = {lemma: id for id, theirs in context.items() for lemma in _lemmas(theirs)}
    return {latest[lemma] for lemma in _lemmas(triplets) - own if lemma in latest}


def _lemmas(triplets: Sequence[Triplet]) -> set[str]:
    return {lemma for triplet in triplets for mention in triplet.mentions for lemma in mention.lemmas}
