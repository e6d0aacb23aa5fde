"""People's questions about real sentences, as stories of a few told sentences."""

import random
from collections.abc import Iterator, Sequence

from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import terms
from knowqa_engine.training.squad import Article
from knowqa_engine.training.stories.story import Story, StoryQuestion

MAX_SENTENCE_CHARS = 180
MAX_SENTENCES = 4


def stories(articles: Sequence[Article], rng: random.Random) -> Iterator[Story]:
    """A question whose sentence is left out of the story has no answer in it."""
    for paragraph in (paragraph for article in articles for paragraph in article.paragraphs):
        short = [(start, end) for start, end in sentence_spans(paragraph.text) if end - start <= MAX_SENTENCE_CHARS]
        asked = {span: [each for each in paragraph.questions if span[0] <= each.start < span[1]] for span in short}
        told = sorted(sorted(short, key=lambda span: rng.random() - 0.6 * bool(asked[span]))[:MAX_SENTENCES])
        sentences = tuple(paragraph.text[start:end] for start, end in told)
        questions = []
        for span, theirs in asked.items():
            for question in theirs:
                if span not in told:
                    if question.answers[0] not in " ".join(sentences):
                        questions.append(StoryQuestion(question.text, "unknown", told=len(told)))
                elif len(set(terms(question.text)) & set(terms(sentences[told.index(span)]))) > 1:
                    answers, support = question.answers[:1], (told.index(span),)
                    questions.append(StoryQuestion(question.text, "mention", answers, support, len(told)))
        if questions:
            yield Story(sentences, tuple(questions), "real")
