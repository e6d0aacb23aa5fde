"""Reads the best hits, and proposes answers of every shape that the question could want."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from knowqa_engine.ask.proposal import Proposal
from knowqa_engine.models.reader import read
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.models.token_scores import TokenScores
from knowqa_engine.reading.naming import is_reversed
from knowqa_engine.reading.passages import closest_sentence, passage
from knowqa_engine.reading.phrases import phrases
from knowqa_engine.reading.reading import Reading
from knowqa_engine.reading.sections import sections
from knowqa_engine.reading.verdicts import yes_or_no
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.search import Search

PROPOSED = 6
READ = 2
READ_GAP = 2.5  # logits behind the best hit, past which one is not worth reading


def propose(search: Search) -> list[Proposal]:
    @cache
    def marks(reader: ModelSpec, text: str) -> TokenScores:
        return read(search.models.transformer(reader), search.question.wording, text)

    hits = [hit for hit in search.hits if not hit.episode.is_message and not is_reversed(hit)]
    worth = [hit for hit in hits[:READ] if hit.score > hits[0].score - READ_GAP]
    readings = {hit: Reading(hit, search, marks, hit is hits[0]) for hit in worth}
    proposals = [each for hit in hits[:PROPOSED] for each in _proposals(hit, search, readings)]
    for reading in list(readings.values())[:1]:
        proposals = [_judged(each, reading) for each in proposals]
        # Of many versions of one sentence, the newest may not have been among the best.
        said = reading.hit.terms_by_sentence[reading.likeliest]
        about = said.intersection(*(each.about for each in proposals if each.about and each.about <= said))
        newest = search.restating(reading.hit, about)
        for hit in search.reranked(each for each in newest if all(each.piece is not seen.piece for seen in readings)):
            later = Reading(hit, search, marks, is_first=True)
            proposals += (_judged(each, later) for each in _proposals(hit, search, {hit: later}))
    return list({(each.shape, each.text, each.episode): each for each in reversed(proposals)}.values())[::-1]


def _judged(proposal: Proposal, reading: Reading) -> Proposal:
    """The readers answer "How often are phones replaced?" from a sentence on laptops, and the judge does not."""
    hit = reading.hit
    is_own = hit.episode.text[slice(*hit.piece.sentences[reading.likeliest])] in proposal.quoted
    return replace(proposal, features={**proposal.features, **reading.verdict.of_answering("document", is_own)})


def _proposals(hit: Hit, search: Search, readings: dict[Hit, Reading]) -> Iterator[Proposal]:
    features, question = hit.features(search.hits), search.question
    kind = hit.episode.passage.kind
    if kind != "row":
        yield from sections(hit, features)
    if (reading := readings.get(hit)) is None:
        yield passage(hit, closest_sentence(hit), features)
        return
    seen = features | reading.features(reading.likeliest)
    yield passage(hit, reading.likeliest, seen)
    if question.may_be_polar and reading.is_first and kind != "row":
        yield yes_or_no(reading, seen)
    if not (question.wants_a_passage or question.kind == kind == "list"):
        yield from phrases(reading, list(readings.values()), features)
