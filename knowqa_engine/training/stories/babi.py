"""bAbI's stories, as they are and with their people, places and things renamed."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from knowqa_engine.language.en.closed import NUMBERS
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.training.stories.names import nonsense_word
from knowqa_engine.training.stories.story import Story, StoryQuestion

_COMPASS = {"n": "north", "s": "south", "e": "east", "w": "west"}
_PRONOUN = re.compile(r"\b(he|she|they)\b")
_WORD = re.compile(r"[A-Za-z]+")
# The nouns of the data set are its capitalised names and whatever follows an article, less these.
_NOUN = re.compile(
    r"\b(?:[Tt]he|a|box of) (?:(?:red|blue|pink|yellow) )?([a-z]+)|\b([A-Z][a-z]+) (?:is|are|and|[a-z]+ed|went)\b"
)
_NOT_RENAMED = {"left", "right", "the", "he", "she", "they", "what", "where", "who", "then", "color"}


def load(folder: Path, task: int, split: str) -> list[Story]:
    (path,) = folder.glob(f"qa{task}_*_{split}.txt")
    blocks = re.split(r"^(?=1 )", path.read_text(), flags=re.MULTILINE)
    return [_story(block.splitlines(), f"babi{task}") for block in blocks if block]


def _story(lines: Sequence[str], source: str) -> Story:
    sentences: list[str] = []
    questions: list[StoryQuestion] = []
    numbers: dict[str, int] = {}
    for line in lines:
        number, text = line.split(" ", 1)
        text, *labels = (part.strip() for part in text.split("\t"))
        if labels:
            support = tuple(numbers[each] for each in labels[1].split())
            questions.append(replace(_question(text, labels[0], support, sentences), told=len(sentences)))
        else:
            numbers[number] = len(sentences)
            sentences.append(text)
    return Story(tuple(sentences), tuple(questions), source)


def _question(text: str, answer: str, support: tuple[int, ...], sentences: Sequence[str]) -> StoryQuestion:
    parts = tuple(answer.split(","))
    if answer in ("yes", "no", "maybe"):
        return StoryQuestion(text, answer, (), support)
    if all(part in _COMPASS for part in parts):
        return StoryQuestion(text, "path", tuple(_COMPASS[part] for part in parts), support)
    if text.startswith("Where will"):  # never told, so the product does not say
        return StoryQuestion(text, "unknown", parts)
    latest_first = tuple(sorted(support, reverse=True))
    if answer in NUMBERS:
        # Only the count is labelled. Its members are the things that the supporting facts name an odd number of times.
        things = [re.findall(r"the (\w+)", sentences[number])[0] for number in support]
        members = tuple(sorted({thing for thing in things if things.count(thing) % 2}))
        return StoryQuestion(text, "count", members, latest_first)
    if text.endswith("carrying?"):
        return StoryQuestion(text, "list", () if answer == "nothing" else parts, latest_first)
    by_pronoun = _PRONOUN.search(sentences[support[-1]])
    return StoryQuestion(text, "mention", parts, support, antecedents=frozenset(support[:-1] if by_pronoun else ()))


def renamed(stories: Sequence[Story], rng: random.Random) -> Iterator[Story]:
    """Each story with its own made-up word for every person, place and thing."""
    found = (match for story in stories for text in story.sentences for match in _NOUN.finditer(text))
    nouns = {lemma(match[1] or match[2]) for match in found} - set(map(lemma, _NOT_RENAMED))
    for story in stories:
        yield _renamed(story, {noun: nonsense_word(rng) for noun in sorted(nouns)})


def _renamed(story: Story, names: dict[str, str]) -> Story:
    def word(match: re.Match[str]) -> str:
        base = lemma(match[0])
        if base not in names:
            return match[0]
        new = names[base] + "s" * (base != match[0].lower())
        return new.capitalize() if match[0].istitle() else new

    questions = tuple(
        replace(each, text=_WORD.sub(word, each.text), answers=tuple(_WORD.sub(word, part) for part in each.answers))
        for each in story.questions
    )
    return Story(tuple(_WORD.sub(word, text) for text in story.sentences), questions, story.source)
