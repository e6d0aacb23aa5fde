"""What recall does for messages alone: it finds them by their time too, and a reply by its question."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from heapq import nlargest

from knowqa_engine.ask.question import Question
from knowqa_engine.recall.circumstances import circumstances
from knowqa_engine.recall.fusion import Fusion
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.pieces import Piece

FOLLOWED = 6  # of the best messages, whose replies are recalled with them


def of_the_period(question: Question, index: TextIndex, by_words: Sequence[Piece], limit: int) -> list[Piece]:
    """Of the messages said in the time that a question names, the best by their words, and the last."""
    if question.period is None or not (said := index.timeline.during(question.period.period)):
        return []
    ids = {message.id for message in said}
    last = (piece for message in said[-limit:] for piece in index.pieces.get(message.id, ()))
    return [*[piece for piece in by_words if piece.episode.id in ids][:limit], *last]


def in_conversation(
    hits: Sequence[Hit], hits_of: Callable[[Iterable[Piece]], Iterable[Hit]], fusion: Fusion
) -> list[Hit]:
    """These hits of one memory's messages and the replies to them, each with its circumstances."""
    if not hits:
        return []
    index, lookup = hits[0].index, hits[0].lookup
    asked = {
        reply.id: hit.prior
        for hit in nlargest(FOLLOWED, hits, lambda hit: hit.prior)
        for reply in index.timeline.replies(hit.episode)
    }
    missing = asked.keys() - {hit.episode.id for hit in hits}
    placed = []
    for hit in (*hits, *hits_of(piece for id in sorted(missing) for piece in index.pieces.get(id, ())[:1])):
        lead = max(asked.get(hit.episode.id, hit.prior) - hit.prior, 0)
        own = circumstances(hit.episode, lookup, index.timeline)._replace(prompt_lead=lead)
        prior = hit.prior if lookup.is_foreign else fusion.message_prior(lookup.language, hit.prior, own)
        placed.append(replace(hit, circumstances=own, prior=prior))
    return placed
