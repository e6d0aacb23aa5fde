"""Model-written chats and statements with labelled questions, from `questions/chats` and `questions/verdicts`."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from knowqa_engine.ask.phrasing import day_in_words
from knowqa_engine.language.detection import language_of
from knowqa_engine.language.persons import person_named
from knowqa_engine.language.terms import terms, words
from knowqa_engine.training.labelled import FOLDER, VERDICTS, Labelled, Told, Trial
from knowqa_engine.training.size import thinned

SPEAKER, DAY = "*", "@"  # answers that are in no message's words
KEPT_EVERY = {"chats": 4, "verdicts": 6}  # these train no reader or judge, so that the scorer can be fitted on them
TOPICS = 3  # of each chat

_ABOUT = {
    "en": (
        "what did {person} say about {topic}",
        "What did {person} say about {topic}?",
        "what do we know about {topic}?",
    ),
    "ru": ("что {person} говорил про {topic}", "Что {person} писала о {topic}?", "что известно про {topic}?"),
}


def chats(kept: bool) -> list[Trial]:
    blocks = [
        (path.stem, block)
        for path in sorted((FOLDER / "chats").glob("*.txt"))
        for number, block in enumerate(path.read_text(encoding="utf-8").split("=====MEMORY")[1:], 1)
        if (number % KEPT_EVERY["chats"] == 0) == kept
    ]
    return [_chat(f"chats/{name}", block) for name, block in thinned(blocks, 12)]


def verdicts(language: str, kept: bool) -> list[Trial]:
    lines = (FOLDER / "verdicts" / f"{language}.txt").read_text(encoding="utf-8").splitlines()
    # Neighbouring lines are often minimal pairs, and stay together.
    chosen = (line for number, line in enumerate(lines) if (number // 10 % KEPT_EVERY["verdicts"] == 0) == kept)
    return [_statement(f"verdicts/{language}", *line.split(" | ")) for line in thinned(list(chosen), 20)]


def on_topics(chat: Trial, others: Sequence[Trial], rng: random.Random) -> Iterator[Labelled]:
    """Asks for the messages on a word that this chat's questions use, and on one that only another chat has."""
    texts = [set(terms(each.text)) for each in chat.facts]
    counts = Counter(term for each in texts for term in each)
    for source, is_told in ((chat, True), (rng.choice(others), False)):
        asked = {word for each in source.questions for word in words(each.text) if len(word) > 4 and terms(word)}
        topics = sorted(word for word in asked if counts[terms(word)[0]] in ((1, 2, 3) if is_told else (0,)))
        for topic in rng.sample(topics, min(TOPICS, len(topics))):
            about = [told for told, said in zip(chat.facts, texts, strict=True) if terms(topic)[0] in said]
            person = rng.choice(about or chat.facts).speaker
            text = rng.choice(_ABOUT[language_of(topic)]).format(person=person, topic=topic)
            yield Labelled("topic" if is_told else "none-topic", text, tuple(each.text for each in about))


def _chat(source: str, block: str) -> Trial:
    said, asked = block.removeprefix("\n=====CHAT\n").split("=====QUESTIONS\n")
    numbers: dict[str, int] = {}
    facts, day = [], ""
    for line in said.splitlines():
        label, time, speaker, text = line.split(" | ", 3)
        number, _, answered = label.partition(">")
        day = time[:-6] or day
        when = datetime.fromisoformat(f"{day} {time[-5:]}").replace(tzinfo=UTC)
        facts.append(Told(text, speaker, when, numbers.get(answered)))
        numbers[number] = len(numbers)
    questions = (_question(*line.split(" | "), facts=facts, numbers=numbers) for line in asked.splitlines())
    return Trial(source, tuple(questions), {}, tuple(facts))


def _question(*fields: str, facts: Sequence[Told], numbers: dict[str, int]) -> Labelled:
    kind, asked, cited, answer = fields
    asker, _, text = asked.partition(": ")
    messages = tuple(numbers[each] for each in re.findall(r"\d+", cited) if each in numbers)
    question = Labelled(kind, text, asker=asker, messages=messages)
    if answer == "-":
        return question
    question = replace(question, evidence=tuple(facts[number].text for number in messages))
    if answer in VERDICTS:
        return replace(question, verdict=VERDICTS[answer])
    last, marks = facts[messages[-1]], tuple(re.split(r" \+\+ | ;; ", answer))
    if answer == DAY and last.time:
        answer = day_in_words(last.time.date(), language_of(text))
    elif last.speaker and (answer == SPEAKER or person_named(answer) == 1):
        answer, marks = last.speaker, (SPEAKER,)
    return replace(question, answers=tuple(answer.replace(" ++ ", ", ").split(" ;; ")), marks=marks)


def _statement(source: str, text: str, *asked: str) -> Trial:
    told = tuple(text.split(" // "))
    questions = (
        Labelled("none-unsaid", each[2:])
        if each[0] == "U"
        else Labelled("yesno", each[2:], told, verdict="yes" if each[0] == "Y" else "no")
        for each in asked
    )
    return Trial(source, tuple(questions), {}, tuple(map(Told, told)))
