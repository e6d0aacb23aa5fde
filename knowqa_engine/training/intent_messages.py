"""Labelled chat messages, and other ways in which people would type them."""

import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from knowqa_engine.language.detection import language_of
from knowqa_engine.language.interrogatives import interrogatives
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.parser import Parser
from knowqa_engine.training import labelled, pairs
from knowqa_engine.training.size import sized, thinned
from knowqa_engine.training.stories import freehand

FOLDER = Path(__file__).parent / "intents"
LANGUAGES = ("en", "ru")

_EMOJI = "🙂 😊 😅 😂 🙏 👍 ❤️ 🤔 🙄 🎉 😬 👌 ✅ 😭 :) ) ))".split()
_LONG_WORD = re.compile(r"[^\W\d]{5,}")
_SLOT = re.compile(r"\{(\w+)\}")


class Message(NamedTuple):
    text: str
    intent: str


def written() -> list[Message]:
    """From `intents/LANGUAGE/INTENT.txt`: a message a line, with `\\n` for a line break."""
    return [
        Message(line.replace("\\n", "\n"), path.stem)
        for path in sorted(FOLDER.glob("*/*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]


class Borrowed:
    """The questions, told facts and passages of one language that the other parts train on."""

    def __init__(self, data: Path, language: str) -> None:
        stories = [story for part in (*freehand.load(), *freehand.contrasts()) for story in part]
        passages = [pair for document in pairs.documents(language, 1, random.Random(0)) for pair in document]
        trials = [trial for folder in ("real", "small") for trial in labelled.load(data, folder)]
        asked = [each.text for story in stories for each in story.questions]
        asked += [each.text for trial in trials for each in trial.questions]
        asked += [each for pair in passages for each in pair.questions]
        self.questions, self.topics = _sifted(thinned([each for each in asked if language_of(each) == language], 500))
        self.facts = [each for story in stories for each in story.sentences if language_of(each) == language]
        self.passages = [pair.text.split(": ", 2)[-1] for pair in passages]
        self.frames = tomllib.loads((FOLDER / "frames.toml").read_text(encoding="utf-8"))[language]

    def sample(self, rng: random.Random) -> Iterator[Message]:
        for texts, intent, count in (
            (self.questions, "question", 1000),
            (self.topics, "question", 400),
            (self.facts, "statement", 1300),
            (self.passages, "statement", 150),
        ):
            yield from (Message(text, intent) for text in rng.sample(texts, sized(count, 5)))
        for intent in ("question", "statement"):
            for frame in rng.choices(self.frames[intent], k=700):
                yield Message(_SLOT.sub(lambda slot: self._filler(slot[1], rng), frame), intent)

    def _filler(self, slot: str, rng: random.Random) -> str:
        if slot == "value":
            return re.sub(r"\d", lambda _: str(rng.randrange(10)), rng.choice(self.frames["value"]))
        text = rng.choice({"fact": self.facts, "question": self.questions, "topic": self.topics}[slot])
        return text[0].lower() + text[1:].rstrip(".")


def _sifted(asked: list[str]) -> tuple[list[str], list[str]]:
    """Plain questions, and searches by keywords. The rest, such as "left my keycard at home", read as facts."""
    questions, topics = [], []
    for text, sentences in zip(asked, Parser().parse(asked), strict=True):
        words = [word for sentence in sentences for word in sentence.words]
        if "?" in text or words[0].upos == "AUX" or interrogatives([fold(word.form) for word in words]):
            questions.append(text)
        elif not any(word.feature("VerbForm") == "Fin" or word.upos in ("PRON", "PART") for word in words):
            topics.append(text)
    return questions, topics


def joined(messages: Sequence[Message], rng: random.Random) -> Iterator[Message]:
    """Pairs of messages sent as one. Small talk takes the other's intent, and a fact may lead up to a question."""
    for language in LANGUAGES:
        alike = [each for each in messages if language_of(each.text) == language and each.intent != "unsure"]
        for first, second in zip(alike, rng.sample(alike, len(alike)), strict=True):
            intents = {first.intent, second.intent} - {"small_talk"}
            is_plain = all("?" not in each.text for each in (first, second) if each.intent == "small_talk")
            if is_plain and (len(intents) < 2 or second.text.endswith("?")):
                mark = " " if first.text[-1] in ".!?" else rng.choice([", ", ", ", ". ", ". ", "\n"])
                yield Message(first.text + mark + second.text, min(intents, default="small_talk"))


def retyped(message: Message, rng: random.Random) -> Message:
    """With other capitals, stops, slips and emoji. A question mark makes a question of a short fact."""
    text, intent = message
    if rng.random() < 0.1 and (words := list(_LONG_WORD.finditer(text))):
        word = rng.choice(words)
        at = rng.randrange(word.start() + 1, word.end() - 1)
        text = text[:at] + rng.choice([text[at + 1], text[at + 1] + text[at]]) + text[at + 2 :]
    if rng.random() < 0.15:
        text = text.replace(", ", " ").replace("'", "")
    bare = text.rstrip(".!") or text
    if bare[-1].isalnum():
        text = bare + rng.choices(["", ".", "!"], [20, 1, 0.3] if intent == "question" else [20, 6, 2])[0]
        if intent != "small_talk" and len(bare) < 60 and rng.random() < (0.15 if intent == "question" else 0.05):
            text, intent = bare + rng.choice(["?", "?", "?", "??", "?!"]), "question"
    text = rng.choices([text, text.lower(), text[0].upper() + text[1:], text.upper()], [30, 30, 38, 2])[0]
    if rng.random() < 0.05:
        text += rng.choice([" ", " ", ""]) + rng.choice(_EMOJI)
    return Message(text, intent)
