"""Sorts imperfect answers by what went wrong."""

from collections import defaultdict
from collections.abc import Sequence

from knowqa_engine import Answer
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.training import squad
from knowqa_engine.training.squad import Article, Paragraph, SquadQuestion


def cause(answer: Answer, question: SquadQuestion, paragraph: Paragraph) -> str:
    if answer.text is None:
        return "refused"
    if answer.sentence and answer.sentence in answer.text:
        return "a sentence or a passage"
    if squad.f1(answer.text, question.answers):
        return "too long" if len(answer.text) > len(question.answers[0]) else "too short"
    cited = answer.citations[0]
    start = " ".join(paragraph.text.split()).find(cited.quote[:40])
    if start < 0:
        return "another paragraph"
    start += cited.highlight[0] if cited.highlight else 0
    is_beside = any({start, question.start} <= set(range(*span)) for span in sentence_spans(paragraph.text))
    return "another phrase of the right sentence" if is_beside else "another sentence"


def report(answers: Sequence[Answer], articles: Sequence[Article], *, listed: bool) -> None:
    """The points of F1 lost to each cause. `answers` are to all the articles' questions, in order."""
    asked = [(question, p) for article in articles for p in article.paragraphs for question in p.questions]
    sorted_out = defaultdict(list)
    for answer, (question, paragraph) in zip(answers, asked, strict=True):
        if lost := 1 - squad.f1(answer.text, question.answers):
            example = f"{question.text} {answer.text!r}, not {question.answers[0]!r}"
            sorted_out[cause(answer, question, paragraph)].append((100 * lost / len(asked), example))
    for name, found in sorted(sorted_out.items()):
        print(f"  {sum(points for points, _ in found):4.1f} points lost in {len(found)} answers: {name}")
        for _, example in found if listed else ():
            print(f"      {example}")
