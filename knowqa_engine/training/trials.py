"""Training questions put to memories of many sizes, some of which do not hold the answer."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from knowqa_engine.documents import read_text
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.records import Episode
from knowqa_engine.training.squad import Article, Paragraph, SquadQuestion
from knowqa_engine.training.stories import freehand

Kind = Literal["answerable", "off_topic", "unanswerable"]
Source = tuple[str, Paragraph]  # a paragraph and its article's title

_FAR_ID = 1_000_000  # above the ids of any trial's episodes
_NAME = re.compile(r"(?<=\s)[A-ZА-Я][a-zа-я]{2,}")
_NUMBER = re.compile(r"\b\d+\b")
_AUXILIARY = re.compile(r"\b(is|are|was|were|did|does|do|has|have|can)\b(?! not)")


@dataclass(frozen=True)
class Trial:
    kind: Kind
    question: str
    answers: tuple[str, ...]
    index: TextIndex


def trials(articles: Sequence[Article], count: int, rng: random.Random) -> Iterator[Trial]:
    """About `count` trials: six in ten answerable, two off topic, two on topic with no answer."""
    sources = [(article.title, paragraph) for article in articles for paragraph in article.paragraphs]
    made = 0
    while made < count:
        size = min(rng.choice([1, 1, 3, 3, 10, 30, 60, 120, 120, 400, 900]), len(sources) // 2)
        held = _neighbours(sources, size, rng)
        for trial in _trials_of(held, sources, rng):
            made += 1
            yield trial


def everyday_trials(language: str, rng: random.Random) -> Iterator[Trial]:
    """Short questions about short notes, which the sets of Wikipedia questions lack. No reader trained on them."""
    stories = [each for each in freehand.load()[1] + freehand.contrasts()[1] if each.source.endswith(language)]
    withheld = [each for story in stories for each in freehand.withheld(story)]
    for story in stories + withheld:
        for question in story.questions:
            if question.outcome == "unknown":
                said = list(story.sentences)
            elif question.outcome == "mention" and len(question.support) == 1:
                said = [story.sentences[question.support[0]]]  # without what it corrects
            else:
                continue
            # Messages that share no word with the question cannot answer it.
            asked = set(terms(question.text))
            fillers = [rng.choice(rng.choice(stories).sentences) for _ in range(rng.choice([0, 4, 20, 100]))]
            fillers = [each for each in fillers if asked.isdisjoint(terms(each))]
            at = rng.randrange(3)
            notes = [[*fillers[:at], *said, *fillers[at:2]], *(fillers[n : n + 3] for n in range(2, len(fillers), 3))]
            index = _index([("notes", Paragraph(" ".join(map(_as_sentence, note)), ())) for note in notes])
            yield Trial("answerable" if question.answers else "unanswerable", question.text, question.answers, index)


def _as_sentence(message: str) -> str:
    return message[:1].upper() + message[1:] + "." * (message[-1] not in ".!?")


def index_of(articles: Sequence[Article]) -> TextIndex:
    return _index([(article.title, paragraph) for article in articles for paragraph in article.paragraphs], _FAR_ID)


def _neighbours(sources: list[Source], size: int, rng: random.Random) -> list[Source]:
    """Runs of consecutive paragraphs, so that a memory has several on each topic."""
    run = min(size, rng.choice([5, 5, 30]))
    starts = rng.sample(range(0, len(sources), run), max(size // run, 1))
    return [source for start in starts for source in sources[start : start + run]]


def _trials_of(held: list[Source], sources: list[Source], rng: random.Random) -> Iterator[Trial]:
    asked = [(paragraph, question) for _, paragraph in held for question in paragraph.questions]
    if not asked:
        return
    if len(held) <= 3 and rng.random() < 0.5:  # a few lone sentences, as in a memory of notes
        asked = rng.sample(asked, min(len(asked), 3))
        held = [("notes", Paragraph(_answer_sentence(*pair), ())) for pair in asked]
    titles, texts = {title for title, _ in held}, {paragraph.text for _, paragraph in held}
    # A collection under one title is a heap of unrelated texts, so any other paragraph of it is off topic.
    others = [p for title, p in sources if title not in titles] or [p for _, p in sources if p.text not in texts]
    index = _index(held)
    for paragraph, question in rng.sample(asked, min(len(asked), 3 + len(held) // 10, 20)):
        yield Trial("answerable", question.text, question.answers, index)
        draw = rng.random()
        if draw < 0.35 and (foreign := rng.choice(others).questions):
            yield Trial("off_topic", rng.choice(foreign).text, (), index)
        elif 0.35 < draw < 0.55 and (spoiled := _spoiled(question.text, paragraph, rng.choice(asked)[0], rng)):
            yield Trial("unanswerable", spoiled, (), index)
        elif 0.55 < draw < 0.75 and len(held) <= 120:
            sentence = _answer_sentence(paragraph, question)
            if question.answers[0] not in paragraph.text.replace(sentence, ""):
                rest = [(title, replace(p, text=p.text.replace(sentence, ""))) for title, p in held]
                yield Trial("unanswerable", question.text, (), _index(rest))


def _answer_sentence(paragraph: Paragraph, question: SquadQuestion) -> str:
    spans = sentence_spans(paragraph.text)
    return paragraph.text[slice(*next((span for span in spans if question.start < span[1]), spans[-1]))]


def _spoiled(question: str, paragraph: Paragraph, other: Paragraph, rng: random.Random) -> str | None:
    """The question about another name or number, or about the opposite."""
    options = []
    for pattern in (_NAME, _NUMBER):
        present = [word for word in pattern.findall(question) if word in paragraph.text]
        substitutes = [word for word in pattern.findall(other.text) if word not in question]
        if present and substitutes:
            options += [question.replace(rng.choice(present), rng.choice(substitutes))] * 2
    if (negated := _AUXILIARY.sub(r"\1 not", question, count=1)) != question:
        options.append(negated)
    return rng.choice(options) if options else None


def _index(held: list[Source], first_id: int = 0) -> TextIndex:
    now = datetime.now(UTC)
    passages = [(title, each) for title, p in held if p.text.strip() for each in read_text(p.text).passages]
    index = TextIndex()
    index.update(
        (), [Episode(id, passage, 0, title, None, now) for id, (title, passage) in enumerate(passages, first_id)]
    )
    return index
