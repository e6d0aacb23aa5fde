"""Short readings to train a reader on, cut from question sets."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from knowqa_engine.language.segment import Span, sentence_spans
from knowqa_engine.language.terms import terms
from knowqa_engine.models.token_scores import TokenScores
from knowqa_engine.training.squad import Article, Paragraph, SquadQuestion

# Short readings teach more for their cost. Long ones teach the reader to choose between likely sentences.
SHORT = (1, 2, 2, 2, 2, 2, 2, 3, 3, 6)
LONG = (2, 3, 3, 3, 4, 6)
UNANSWERED_SHARE = 0.17


@dataclass(frozen=True)
class Example:
    question: str
    text: str
    answers: tuple[Span, ...]  # one for each labeller; none when the text holds no answer
    hints: TokenScores | None = None  # what a better reader thinks of the text


def examples(articles: Sequence[Article], rng: random.Random, sentences: Sequence[int] = SHORT) -> Iterator[Example]:
    """A reading with the answer for each question, and for some a likely-looking one without it."""
    for article in articles:
        for paragraph in article.paragraphs:
            for question in paragraph.questions:
                if answered := _answered(paragraph, question, sentences, rng):
                    yield answered
                if rng.random() < UNANSWERED_SHARE and (unanswered := _unanswered(article, paragraph, question, rng)):
                    yield unanswered


def _answered(
    paragraph: Paragraph, question: SquadQuestion, sentences: Sequence[int], rng: random.Random
) -> Example | None:
    spans = sentence_spans(paragraph.text)
    own = next((span for span in spans if question.start < span[1]), None)
    if own is None:
        return None
    others = [span for span in _likeliest(question, paragraph.text, spans, own[0]) if span != own]
    chosen = sorted([own, *others[: rng.choice(sentences) - 1]])
    text = " ".join(paragraph.text[start:end] for start, end in chosen)
    offset = sum(end - start + 1 for start, end in chosen[: chosen.index(own)])
    answers = []
    for answer in (each.strip(" .,") for each in question.answers):
        # Only the first answer's place is known; the others are taken where they come nearest to it.
        starts = [at for at in range(*own) if answer and paragraph.text.startswith(answer, at, own[1])]
        if starts:
            start = min(starts, key=lambda at: abs(at - question.start)) - own[0] + offset
            answers.append((start, start + len(answer)))
    return Example(question.text, text, tuple(answers)) if answers else None


def _unanswered(article: Article, paragraph: Paragraph, question: SquadQuestion, rng: random.Random) -> Example | None:
    text = "\n".join(
        each.text for each in (paragraph, *rng.sample(article.paragraphs, min(len(article.paragraphs), 4)))
    )
    sentences = (text[start:end] for start, end in _likeliest(question, text, sentence_spans(text), 0))
    silent = [each for each in dict.fromkeys(sentences) if not any(answer in each for answer in question.answers)]
    return Example(question.text, " ".join(silent[: rng.choice((1, 2))]), ()) if silent else None


def _likeliest(question: SquadQuestion, text: str, spans: list[Span], near: int) -> list[Span]:
    asked = set(terms(question.text))
    return sorted(spans, key=lambda span: (-len(asked.intersection(terms(text[slice(*span)]))), abs(span[0] - near)))
