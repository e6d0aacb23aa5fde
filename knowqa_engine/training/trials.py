"""The memories and questions that the fusion and the scorer are fitted on. No encoder or reader has trained on them."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from knowqa_engine.documents import read_file
from knowqa_engine.documents.passage import HEADING_SEPARATOR
from knowqa_engine.language.detection import question_language
from knowqa_engine.language.en.closed import NUMBERS
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.training import chats, generated, labelled, spoiling, squad
from knowqa_engine.training.labelled import Labelled, Told, Trial
from knowqa_engine.training.reader_data import english, held_out
from knowqa_engine.training.size import sized, thinned
from knowqa_engine.training.stories import babi, everyday, freehand
from knowqa_engine.training.stories.story import Story, StoryQuestion

SEED = 0
PUBLIC = {"newwiki-en": 3, "tydi-en": 1, "reddit-en": 2}  # how many of a paragraph's questions to take
GENERATED_STORIES = {"en": 120, "ru": 60}
BABI_QUESTIONS = 80  # of each task
SUPPLIED = 300
OWN_WORDS = 20  # headings, and names, that are asked of each real text

_NAME = re.compile(r"(?<=[a-zа-я] )[A-ZА-Я]\w{3,}")


def on_real_text(data: Path) -> Iterator[Trial]:
    rng, trials = random.Random(SEED), labelled.load(data, "real")
    for trial in trials:
        others = [each for each in trials if each.source.split("-")[0] != trial.source.split("-")[0]]
        spoiled = *spoiling.near_misses(trial, others, 0.3, rng), *spoiling.astray(trial, others, rng)
        yield _asking(trial, *spoiled, *spoiling.off_topic(others, 15, rng), *_own_words(trial, rng))


def on_small_memories(data: Path) -> Iterator[Trial]:
    rng, trials = random.Random(SEED), labelled.load(data, "small")
    public = list(_paragraphs(english(data, "train-newwiki-en", is_scored=True)[:8], "", 1))
    public += labelled.load(data, "articles")
    for trial in trials:
        spoiled = *spoiling.near_misses(trial, trials, 0.7, rng), *spoiling.astray(trial, trials, rng)
        yield _asking(trial, *spoiled, *spoiling.off_topic(public, 1, rng))
        share = 0.1 if "near" in trial.source else 0.5  # those have near misses enough
        yield from filter(None, (spoiling.withheld(trial, each) for each in trial.questions if rng.random() < share))


def on_other_things(data: Path) -> Iterator[Trial]:
    """Small memories again, asked about something else in the same words, or asked nonsense."""
    rng, trials = random.Random(SEED), [each for each in labelled.load(data, "small") if "across" not in each.source]
    for trial in trials:
        others = [each for each in trials if _is_english(each) == _is_english(trial)]
        asked = list(spoiling.of_another_thing(trial, others, 0.35, rng))
        if rng.random() < 0.3:
            text = " ".join(rng.choice(trials).files.values())
            asked.append(Labelled("meaningless", generated.meaningless(text, rng.choice(("en", "ru")), rng)))
        if asked:
            yield replace(trial, questions=tuple(asked))


def on_articles(data: Path) -> Iterator[Trial]:
    """Questions in the text's own words, put to memories of many sizes."""
    rng = random.Random(SEED)
    sets = [list(group) for _, group in groupby(labelled.load(data, "articles"), lambda trial: trial.source)]
    sets.append(list(_paragraphs(held_out(data, "train-tydi-ru"), "tydi-ru", 2)))
    for name, asked in PUBLIC.items():
        sets.append(list(_paragraphs(english(data, f"train-{name}", is_scored=True), name, asked)))
    everything = [each for texts in sets for each in texts]
    for texts in sets:
        for trial, others in _gathered(texts, rng):
            count = len(trial.questions) // 3 + 1
            spoiled = [*spoiling.near_misses(trial, texts, 0.15, rng), *spoiling.off_topic(others, count, rng)]
            if not _is_english(trial):  # there are far fewer of these
                strange = [each for each in everything if each.source != trial.source and not _is_english(each)]
                spoiled += spoiling.off_topic([*others, *strange], 3 * count, rng)
            yield _asking(trial, *spoiled)


def on_told_facts(data: Path) -> Iterator[Trial]:
    """The network has seen only bAbI's, which show when to trust it with a chain that the reader cannot see."""
    rng, written = random.Random(SEED), _written()
    stories = [
        *written,
        *(each for story in written for each in freehand.withheld(story)),
        *freehand.misdirected(written, rng),
        *(everyday.story(language, rng) for language, count in GENERATED_STORIES.items() for _ in range(count)),
        *(each for task in range(1, 21) for each in _babi(data, task)),
    ]
    for story in stories:
        speaker = rng.choice((None, "Anna" if story.sentences[0].isascii() else "Анна"))
        for told, asked in groupby(story.questions, lambda question: question.told):
            facts = tuple(Told(each, speaker) for each in story.sentences[:told])
            yield Trial(f"told/{story.source}", tuple(_of_story(each, story) for each in asked), {}, facts)
    for trial in labelled.load(data, "small"):
        text = "\n".join(trial.files.values())
        if (
            len(spans := sentence_spans(text)) <= 8
            and "near" not in trial.source
            and not any(name.endswith(".csv") for name in trial.files)
        ):
            facts = tuple(Told(text[start:end]) for start, end in spans)
            short = (
                each
                for each in trial.questions
                if not each.after and (each.answers or each.verdict or not each.evidence)
            )
            yield Trial(f"told/{trial.source}", tuple(short), {}, facts)


def on_supplied_answers(data: Path) -> Iterator[Trial]:
    """A question told with its answer: after a story, which it corrects, or before the story's last word on it."""
    rng, written = random.Random(SEED), _written()
    plain = [(story, each) for story in written for each in story.questions if each.outcome == "mention"]
    for story, question in rng.sample(plain, sized(SUPPLIED, 2)):
        other = rng.choice([each.answers[0] for told, each in plain if told.source == story.source])
        supplied, labelled = f"{question.text.rstrip('?')}? {other}", _of_story(question, story)
        facts = [*story.sentences, supplied] if (is_last := rng.random() < 0.7) else [supplied, *story.sentences]
        labelled = replace(labelled, evidence=(supplied,), answers=(other,)) if is_last else labelled
        yield Trial(f"told/{story.source}", (labelled,), {}, tuple(map(Told, facts)))


def on_chats(data: Path) -> Iterator[Trial]:
    rng, kept = random.Random(SEED), chats.chats(kept=True)
    for chat in kept:
        others = [each for each in kept if each is not chat and _is_english(each) == _is_english(chat)]
        yield _asking(chat, *chats.on_topics(chat, others, rng))


def on_statements(data: Path) -> Iterator[Trial]:
    """Yes-or-no questions about a statement that was told, or that is in a note."""
    rng = random.Random(SEED)
    for trial in (*chats.verdicts("en", kept=True), *chats.verdicts("ru", kept=True)):
        speaker = rng.choice((None, "Anna", "Tom") if _is_english(trial) else (None, "Анна", "Олег"))
        if len(trial.facts) == 1 and trial.facts[0].text.endswith(".") and rng.random() < 0.6:
            yield replace(trial, facts=(), files={"notes.txt": trial.facts[0].text})
        else:
            yield replace(trial, facts=tuple(replace(each, speaker=speaker) for each in trial.facts))


def on_notes(data: Path) -> Iterator[Trial]:
    """Told facts as the sentences of a note, without those that correct others."""
    rng = random.Random(SEED)
    for story in _written():
        if rng.random() < 0.5:
            continue
        for each in freehand.withheld(story):
            yield as_a_note(each, each.sentences, each.questions)
        plain = [each for each in story.questions if each.outcome == "mention" and len(each.support) == 1]
        kept = sorted({each.support[0] for each in plain})
        unknown = [each for each in story.questions if each.outcome == "unknown"]
        if kept:
            yield as_a_note(story, [story.sentences[number] for number in kept], plain + unknown)


def with_meaningless(trials: Iterable[Trial]) -> Iterator[Trial]:
    """Only the questions in the texts' own language are kept."""
    rng = random.Random(SEED)
    for trial in trials:
        text, language = " ".join(trial.files.values()), "en" if _is_english(trial) else "ru"
        own = tuple(each for each in trial.questions if question_language(each.text) == language)
        junk = (generated.meaningless(text, language, rng) for _ in range(len(own) // 3 + 2))
        yield replace(trial, questions=(*own, *(Labelled("meaningless", each) for each in junk)))


def _own_words(trial: Trial, rng: random.Random) -> Iterator[Labelled]:
    """Headings, which the first passage under each answers, and rare names, which any passage that has them does."""
    files = thinned(list(trial.files.items()), 1)
    passages = [each for name, text in files for each in read_file(text.encode(), name, None).passages]
    openings = defaultdict(list)
    for heading, under in groupby(passages, lambda each: each.place.heading):
        if heading and (first := next(under)).kind != "heading":
            openings[heading.rpartition(HEADING_SEPARATOR)[2]].append(" ".join(first.text.split()[:8]))
    topics = rng.sample(list(openings), min(OWN_WORDS, len(openings)))
    for title, evidence in openings.items():
        if title.endswith("?") or (title in topics and len(title.split()) <= 4):
            yield Labelled("heading", title, tuple(evidence))
    names = Counter(name for each in passages for name in sorted(set(_NAME.findall(each.text))))
    rare = [name for name, count in names.items() if count <= 4]
    yield from (Labelled("keyword", name, (name,)) for name in rng.sample(rare, min(OWN_WORDS, len(rare))))


def _is_english(trial: Trial) -> bool:
    return "ru" not in re.split("[-/]", trial.source)


def _written() -> list[Story]:
    return thinned(freehand.load()[1] + freehand.contrasts()[1], 60)


def _babi(data: Path, task: int) -> list[Story]:
    stories = babi.load(data / "babi", task, "train")
    return stories[: BABI_QUESTIONS // len(stories[0].questions)]


def as_a_note(story: Story, sentences: Sequence[str], questions: Sequence[StoryQuestion]) -> Trial:
    text = " ".join(each[:1].upper() + each[1:] + "." * (each[-1] not in ".!?") for each in sentences)
    return Trial(f"notes/{story.source}", tuple(_of_story(each, story) for each in questions), {"notes.txt": text})


def _of_story(question: StoryQuestion, story: Story) -> Labelled:
    if question.outcome == "unknown" or story.source == "babi16":
        return Labelled("none-near", question.text)
    evidence = tuple(story.sentences[number] for number in question.support) or story.sentences
    if question.outcome in ("yes", "no", "maybe"):
        return Labelled("yesno", question.text, evidence, verdict=question.outcome)
    answer = NUMBERS[len(question.answers)] if question.outcome == "count" else ", ".join(question.answers)
    return Labelled("direct", question.text, evidence, (answer or "nothing",))


def _asking(trial: Trial, *more: Labelled) -> Trial:
    return replace(trial, questions=trial.questions + more)


def _paragraphs(articles: Sequence[squad.Article], source: str, asked: int) -> Iterator[Trial]:
    for article in articles:
        for paragraph in article.paragraphs:
            spans = sentence_spans(paragraph.text)
            questions = tuple(
                Labelled("direct", each.text, (paragraph.text[start:end],), each.answers)
                for each in paragraph.questions[:asked]
                for start, end in spans
                if start <= each.start < end
            )
            yield Trial(f"public/{source}", questions, {f"{article.title.replace('/', ' ')}.txt": paragraph.text})


def _gathered(texts: Sequence[Trial], rng: random.Random) -> Iterator[tuple[Trial, list[Trial]]]:
    """Runs of texts as one memory, each with the texts on other subjects."""
    first = 0
    while held := texts[first : first + min(rng.choice([1, 3, 10, 30, 60, 120]), len(texts) // 2)]:
        files: dict[str, str] = {}
        for name, text in (pair for each in held for pair in each.files.items()):
            files[name] = f"{files.get(name, '')}\n\n{text}"
        rest = [*texts[:first], *texts[first + len(held) :]]
        # A set under one title is a heap of unrelated texts.
        others = [each for each in rest if files.keys().isdisjoint(each.files)] or rest
        yield Trial(held[0].source, tuple(question for each in held for question in each.questions), files), others
        first += len(held)
