"""Transcripts with their answers marked, to train the readers of messages and the judge on."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache

from knowqa_engine.ask.question import Question
from knowqa_engine.conversation.selection import select
from knowqa_engine.conversation.transcript import BREAK, Line, Placed, transcript
from knowqa_engine.documents.passage import Passage
from knowqa_engine.language.segment import Span
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.search import RERANKED
from knowqa_engine.recall.timeline import Timeline
from knowqa_engine.records import Episode
from knowqa_engine.training import chats
from knowqa_engine.training.examining import examined
from knowqa_engine.training.labelled import FOLDER, Labelled, Told, Trial
from knowqa_engine.training.reader_examples import Example
from knowqa_engine.training.stories import everyday, freehand
from knowqa_engine.training.stories.aspects import aspect_threads
from knowqa_engine.training.stories.cast import Cast, options
from knowqa_engine.training.stories.story import Story

GENERATED_STORIES = 120  # of each of two kinds
WITH_STRANGER = 0.25  # the share of stories that get a message from another
WITH_SPEAKER = 0.5
BY_NAME = 0.4  # of the questions about the speaker
WITHHELD = 0.08  # the share of short readings that lose their answer
_MARKED_WORDS = 6  # of the sentence that says yes or no
# What a first-person word becomes when somebody else asks, as a format of the name.
_THIRD_PERSON = {
    "en": {"i": "{}", "me": "{}", "my": "{:own}"},
    "ru": {"я": "{}", "мне": "{:datv}", **dict.fromkeys(("меня", "мой", "моя", "мои"), "{:gent}")},
}


@dataclass(frozen=True)
class Recalled:
    """A labelled question of a chat, with what the engine would read for it."""

    labelled: Labelled
    question: Question
    timeline: Timeline
    lines: list[Line]
    ranked: list[Episode]  # the hits, best first
    cited: list[Episode]  # the messages that answer, or that tempt to a wrong answer


@cache
def recalled(language: str) -> list[Recalled]:
    """By words and meaning alone, which finds hard rivals too, in far less time."""
    return list(recall(each for each in chats.chats(False) if each.source.endswith(language)))


def recall(trials: Iterable[Trial]) -> Iterator[Recalled]:
    for _, labelled, question, answering in examined(trials):
        search, index = answering.recall(question), answering.visible[0].facts
        messages = [pieces[0].episode for _, pieces in sorted(index.pieces.items())]
        hits = [replace(hit, score=hit.prior) for hit in search.candidates[:RERANKED]]
        if hits and (lines := select(search, hits)):
            ranked, cited = (
                [*dict.fromkeys(hit.episode for hit in hits)],
                [messages[each] for each in labelled.messages],
            )
            yield Recalled(labelled, question, index.timeline, lines, ranked, cited)


def lines_of(recalled: Recalled, is_whole: bool, rng: random.Random) -> list[Line]:
    """The cited messages are among them even if they were not recalled."""
    prompts = [Line(*prompt) for each in recalled.cited if (prompt := recalled.timeline.prompt(each))]
    lines = recalled.lines
    if not is_whole:
        before = [earlier for each in recalled.cited for earlier in recalled.timeline.before(each, 1)]
        wanted = [*recalled.ranked[:2], *before, rng.choice(lines).message]
        lines = [each for each in lines if each.message in wanted]
    by_id = {each.message.id: each for each in (*prompts, *lines, *map(Line.of, recalled.cited))}
    return sorted(by_id.values(), key=lambda line: line.message.order)


def of_chat(recalled: Recalled, is_whole: bool, rng: random.Random) -> Example | None:
    labelled, question, lines = recalled.labelled, recalled.question, lines_of(recalled, is_whole, rng)
    is_withheld = (
        not is_whole and labelled.kind in ("plain", "paraphrase", "terse", "speaker") and rng.random() < WITHHELD
    )
    if is_withheld:
        lines = [each for each in lines if each.message not in recalled.cited]
    text, placed = transcript(lines, question, recalled.timeline)
    if is_withheld or not labelled.evidence:
        return Example(question.spoken(question.wording), text, ()) if lines else None
    cited = [place for place in placed if place.line.message in recalled.cited]
    if labelled.kind == "twostep" or labelled.marks in ((chats.DAY,), (chats.SPEAKER,), ()):
        cited = [place for place in cited if place.line.message is recalled.cited[-1]]
    marks = tuple(filter(None, (_marked(mark, place, question) for mark in labelled.marks or [""] for place in cited)))
    return Example(question.spoken(question.wording), text, marks) if marks else None


def misled(example: Example, language: str, rng: random.Random) -> Example:
    """With a last message that corrects something else of the kind asked for. Short chats have too few of those."""
    question = Question(example.question, example.question)
    strays = [each for each in _corrections(language).get(question.kind, ()) if each.text not in example.text]
    if not strays:
        return example
    stray = rng.choice(strays)
    text, _ = spoken([stray.text], [stray.speaker], question)
    return replace(example, text=f"{example.text} {BREAK}{text}")


@cache
def _corrections(language: str) -> dict[str, list[Told]]:
    """By the kind of question that they answer."""
    found = defaultdict(list)
    for chat in (each for each in chats.chats(False) if each.source.endswith(language)):
        for asked in (each for each in chat.questions if each.kind == "correction" and each.messages):
            found[Question(asked.text, asked.text).kind].append(chat.facts[asked.messages[-1]])
    return found


def _marked(mark: str, place: Placed, question: Question) -> Span | None:
    if mark in (chats.DAY, chats.SPEAKER):
        return place.day if mark == chats.DAY else place.speaker
    text, shift = place.line.text, place.start
    if not mark:  # for yes or no, the opening of the sentence that says it
        sentences = [text[start - shift : end - shift] for start, end in place.sentences]
        said = max(sentences, key=lambda each: len(question.terms.intersection(terms(each))))
        mark = " ".join(said.split(" ")[:_MARKED_WORDS])
    found = re.search(rf"(?i)(?<!\w){re.escape(mark)}", text)
    return found and (shift + found.start(), shift + found.end())


def spoken(texts: Sequence[str], speakers: Sequence[str | None], question: Question) -> tuple[str, list[Placed]]:
    """The transcript of messages that were said one after another."""
    now, timeline = datetime.now(UTC), Timeline()
    pairs = enumerate(zip(texts, speakers, strict=True), 1)
    messages = [Episode(id, Passage(text), None, None, speaker, now) for id, (text, speaker) in pairs]
    timeline.update((), messages)
    return transcript(list(map(Line.of, messages)), question, timeline)


def of_stories(language: str, rng: random.Random) -> Iterator[Example]:
    written = [story for story in freehand.load()[0] + freehand.contrasts()[0] if story.source.endswith(language)]
    written += [each for story in written for each in freehand.withheld(story)]
    stories = [freehand.retyped(story, rng.randrange(freehand.RETYPINGS), rng) for story in written]
    stories += [everyday.story(language, rng, only) for only in (None, aspect_threads) * GENERATED_STORIES]
    for story in stories:
        yield from of_story(story, language, rng.choice(written).sentences[0], rng)


def readings(language: str) -> Iterator[Example]:
    """Short texts, with paraphrases beside near misses."""
    for line in (FOLDER / "readings" / f"{language}.txt").read_text(encoding="utf-8").splitlines():
        text, *asked = line.split(" | ")
        for question, answer in (each.split(" => ") for each in asked):
            at = text.lower().find(answer.lower())
            if answer == "-" or at >= 0:
                yield Example(question, text, () if answer == "-" else ((at, at + len(answer)),))


def of_story(story: Story, language: str, stranger: str, rng: random.Random) -> Iterator[Example]:
    """`stranger` is a message about something else."""
    cast = Cast(language, rng)
    person = cast.phrase(rng.choice(options(cast.words["people"])))
    speaker = person.words if rng.random() < WITH_SPEAKER else None
    for labelled in (each for each in story.questions if each.outcome in ("mention", "unknown")):
        others = [number for number in range(len(story.sentences)) if number not in labelled.support]
        shown = sorted({*labelled.support, *rng.sample(others, min(len(others), 3))})
        messages = [story.sentences[number] for number in shown]
        if rng.random() < WITH_STRANGER:
            at = rng.choice((0, len(shown)))
            shown.insert(at, -1)
            messages.insert(at, stranger)
        asked = labelled.text
        if speaker and rng.random() < BY_NAME:
            for word, form in _THIRD_PERSON[language].items():
                asked = re.sub(rf"(?i)\b{word}\b(?!')", form.format(person), asked)
        question = Question(asked, asked, speaker)
        text, placed = spoken(messages, [speaker] * len(messages), question)
        if labelled.outcome == "unknown":
            yield Example(question.spoken(asked), text, ())
        elif mark := _marked(labelled.answers[0], placed[shown.index(labelled.support[-1])], question):
            yield Example(question.spoken(asked), text, (mark,))
