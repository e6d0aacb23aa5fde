"""Reads the best hits, and proposes answers of every shape that the question could want."""

from collections.abc import Iterator

from knowqa_engine.ask.proposal import Proposal
from knowqa_engine.reading.naming import meant, row_features
from knowqa_engine.reading.passages import closest_sentence, passage
from knowqa_engine.reading.phrases import phrases
from knowqa_engine.reading.reading import Reading
from knowqa_engine.reading.sections import sections
from knowqa_engine.reading.verdicts import verdicts
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.search import Search

PROPOSED = 6
READ = 3
READ_GAP = 2.5  # logits behind the best hit, past which one is not worth reading


def propose(search: Search) -> list[Proposal]:
    hits = meant([hit for hit in search.hits if hit.episode.document is not None])
    worth = [hit for hit in hits[:READ] if hit.score > hits[0].score - READ_GAP]
    readings = {hit: Reading(hit, search, hit is hits[0]) for hit in worth}
    proposals = [each for hit in hits[:PROPOSED] for each in _proposals(hit, search, readings)]
    for reading in list(readings.values())[:1]:
        # Of many versions of one sentence, the newest may not have been among the best.
        said = reading.hit.terms_by_sentence[reading.likeliest]
        about = said.intersection(*(each.about for each in proposals if each.about and each.about <= said))
        for hit in search.restating(reading.hit, about):
            if all(hit.piece is not each.piece for each in readings):
                proposals += _proposals(hit, search, {hit: Reading(hit, search, is_first=True)})
    return list({(each.shape, each.text, each.episode): each for each in reversed(proposals)}.values())[::-1]


def _proposals(hit: Hit, search: Search, readings: dict[Hit, Reading]) -> Iterator[Proposal]:
    features, question = hit.features(search.hits), search.question
    kind = hit.episode.passage.kind
    if kind == "row":
        features |= row_features(hit)
    else:
        yield from sections(hit, features)
    if (reading := readings.get(hit)) is None:
        yield passage(hit, closest_sentence(hit), features)
        return
    read = features | reading.features(reading.likeliest)
    yield passage(hit, reading.likeliest, read)
    if question.kind == "polar" and kind != "row":
        yield from verdicts(hit, reading.likeliest, read)
    if not (question.wants_a_passage or question.kind == kind == "list"):
        yield from phrases(reading, list(readings.values()), features)
