"""The people, things and words of one generated story, and the threads that are written with them."""

import random
import re
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from knowqa_engine.training.stories.names import filled, nonsense_word
from knowqa_engine.training.stories.phrases import English, Russian
from knowqa_engine.training.stories.story import StoryQuestion

Phrase = English | Russian
MADE_UP = 0.15  # the share of names that are nonsense


@cache
def templates(language: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{language}.toml").read_text(encoding="utf-8"))


def options(listed: str) -> list[str]:
    return re.split(r"[|\n]", listed)


@dataclass
class Thread:
    """Sentences about one matter, and the questions that they answer once all are told."""

    sentences: list[str] = field(default_factory=list)
    glued: set[int] = field(default_factory=set)  # those that must directly follow the one before
    questions: list[StoryQuestion] = field(default_factory=list)

    def tell(self, sentence: str, glued: bool = False) -> int:
        if glued:
            self.glued.add(len(self.sentences))
        self.sentences.append(sentence)
        return len(self.sentences) - 1

    def ask(self, text: str, answer: Phrase | str | None, *support: int) -> None:
        """`answer` is a phrase to point at, a closed outcome, or None when the story does not say."""
        if answer is None or isinstance(answer, str):
            self.questions.append(StoryQuestion(text, answer or "unknown", (), support if answer else ()))
        else:
            self.questions.append(StoryQuestion(text, "mention", (answer.words,), support))


class Cast:
    """Hands out each name once, so that threads do not contradict each other."""

    def __init__(self, language: str, rng: random.Random) -> None:
        self.language, self.rng = language, rng
        self.words = templates(language)
        self._taken: set[str] = set()
        self.me = self.phrase(self.words["me"])
        # Bystanders: they act in any thread, and nothing is asked of where they are or what they hold.
        self.extras = [self.person() for _ in range(3)]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, listed: str) -> str:
        return self.rng.choice(options(listed))

    def write(self, listed: str, **phrases: object) -> str:
        """One of the templates, filled in. A person, place or thing that it needs and is not given is a bystander."""
        template = self.pick(listed)
        for name, make in {"P": self.extra, "L": self.room, "X": self.thing}.items():
            if name not in phrases and "{" + name in template:
                phrases[name] = make()
        return template.format(**phrases)

    def claim(self, name: str) -> bool:
        free = name.lower() not in self._taken
        self._taken.add(name.lower())
        return free

    def phrase(self, entry: str, article: str = "") -> Phrase:
        """From "words" or "preposition:words", where the words may be the shape of a value."""
        kind = English if self.language == "en" else Russian
        if marked := re.fullmatch(r"([^\W\d_]*(?: [^\W\d_]+)*):(.+)", entry):
            return kind(filled(marked[2], self.rng, self.language), article, marked[1])
        return kind(filled(entry, self.rng, self.language), article)

    def fresh(self, listed: str, article: str = "") -> Phrase:
        for _ in range(20):
            if self.claim((phrase := self.phrase(self.pick(listed), article)).words):
                return phrase
        return replace(phrase, words=nonsense_word(self.rng, self.language))

    def person(self) -> Phrase:
        made_up = self.chance(MADE_UP)
        return self.fresh(nonsense_word(self.rng, self.language).capitalize() if made_up else self.words["people"])

    def extra(self) -> Phrase:
        return self.me if self.chance(0.4) else self.rng.choice(self.extras)

    def noun(self, listed: str, article: str | None = None) -> Phrase:
        phrase = self.fresh(listed, self.pick(self.words["articles"]) if article is None else article)
        return replace(phrase, words=nonsense_word(self.rng, self.language)) if self.chance(MADE_UP / 2) else phrase

    def thing(self) -> Phrase:
        return self.noun(self.words["things"])

    def room(self) -> Phrase:
        return self.place("rooms")

    def place(self, kind: str) -> Phrase:
        place = self.noun(self.words[kind], "")
        is_common = self.language == "en" and place.words.islower() and not re.search(r"\d", place.words)
        return replace(place, article="the") if is_common and self.chance(0.92) else place

    def variants(self, phrase: Phrase, modifiers: str, count: int) -> list[Phrase]:
        """Different things that share the phrase's words: the guest password, Ben's password."""
        found: list[Phrase] = []
        while len(found) < count:
            draw = self.rng.random()
            if draw < 0.3:
                owner = self.person()
                if self.language == "en":
                    found.append(replace(phrase, article=f"{owner:own}"))
                else:
                    found.append(replace(phrase, words=f"{phrase.words} {owner:gent}", article=""))
            elif draw < 0.6 and "complements" in self.words:
                found.append(replace(phrase, words=f"{phrase.words} {self.fresh(self.words['complements']).words}"))
            elif draw < 0.42:
                found.append(replace(phrase, words=f"{phrase.words} for the {self.fresh(modifiers).words}"))
            else:
                found.append(replace(phrase, words=f"{self.fresh(modifiers).words} {phrase.words}"))
        return found

    def loosely(self, phrase: Phrase) -> Phrase:
        """The phrase as it may come again: with another article, or none."""
        if self.language == "en" and phrase.article in ("", "the", "our") and phrase.words.islower():
            return replace(phrase, article=self.pick("the|the|the|the|the|our|"))
        return replace(phrase, article="") if phrase.article in ("мой", "наш") and self.chance(0.5) else phrase
