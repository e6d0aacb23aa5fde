"""Threads about a value that may change: a code, a price, a date, who is in charge, where somebody lives."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from knowqa_engine.training.stories.cast import Cast, Phrase, Thread, options


def topic_threads(cast: Cast) -> Iterator[Thread]:
    """One to three topics that are easy to confuse."""
    name, own = cast.rng.choice(list(cast.words["values"].items()))
    shared = {} if own.get("own") else cast.words["any"]
    frame = {key: "|".join(filter(None, (own.get(key), shared.get(key)))) for key in {*own, *shared} - {"own"}}
    topic, count = cast.noun(own["topics"]), cast.rng.choice((1, 2, 2, 3))
    if cast.chance(0.7):
        topics = cast.variants(topic, cast.words["modifiers"], count)
    elif cast.chance(0.5):  # the same modifier on different nouns
        modifier = cast.fresh(cast.words["modifiers"]).words
        nouns = [topic, *(cast.noun(own["topics"]) for _ in range(count - 1))]
        topics = [replace(noun, words=f"{modifier} {noun.words}") for noun in nouns]
    else:
        topics = [topic, *(cast.noun(own["topics"]) for _ in range(count - 1))]
    for each in topics:
        yield _thread(cast, frame, name, each, short=topic if count == 1 else None)


def relation_threads(cast: Cast) -> Iterator[Thread]:
    """The same relation of several subjects, or several relations of one."""
    frames = [
        *cast.words["relations"].items(),
        *(_verb_frame(cast, each) for each in options(cast.words["verbs"]["verbs"])),
    ]
    chosen = cast.rng.sample(frames, cast.rng.choice((1, 2, 3)))
    subjects: dict[str, list[Phrase]] = {}
    for name, frame in chosen:
        listed = frame.get("subjects", "")
        if listed not in subjects:
            count = cast.rng.choice((1, 2))
            subjects[listed] = [
                cast.noun(listed, "the" * (cast.language == "en")) if listed else cast.person() for _ in range(count)
            ]
        for subject in subjects[listed]:
            yield _thread(cast, frame, name, subject, short=None)


def _verb_frame(cast: Cast, entry: str) -> tuple[str, dict[str, str]]:
    third_person, plain, kind, values = entry.split(":")
    frame = {
        key: listed.replace("{S}", third_person).replace("{B}", plain).replace("{H}", kind)
        for key, listed in cast.words["verbs"].items()
    }
    return plain, frame | {"values": values.replace(",", "|")}


def _value(cast: Cast, frame: Mapping[str, Any], name: str) -> Phrase:
    if "values" in frame:
        return cast.fresh(frame["values"])
    return cast.room() if name == "venue" else cast.person()


def _thread(cast: Cast, frame: Mapping[str, Any], name: str, topic: Phrase, short: Phrase | None) -> Thread:
    """`short` is what the topic may be called once it is known, when nothing else goes by that name."""
    thread = Thread()
    values = [_value(cast, frame, name) for _ in range(cast.rng.choice((1, 1, 2, 2, 2, 3)) if "change" in frame else 1)]
    if name == "stock":  # they all count the same thing
        values = [replace(value, words=f"{value.words.split()[0]} {values[0].words.split()[-1]}") for value in values]

    def write(key: str, value: Phrase, old: Phrase | None = None) -> str:
        named = short if short and key != "say" and cast.chance(0.25) else topic
        return cast.write(frame[key], T=cast.loosely(named), V=value, O=old, N=value.words.split()[-1])

    told = [thread.tell(write("say", values[0]))]
    for old, new in pairwise(values):
        elliptic = "again" in frame and cast.chance(0.25 if short else 0.12)
        told.append(thread.tell(write("again" if elliptic else "change", new, old), glued=elliptic))
    value, support = values[-1], _support(thread, told, len(told) - 1)
    if dropped := "drop" in frame and cast.chance(0.08):
        support = (thread.tell(write("drop", value, value)),)
    if "same" in frame:
        frame = {
            **frame,
            "ask": next(
                each.split(":")[1] for each in options(frame["same"]) if each.split(":")[0] in thread.sentences[0]
            ),
        }
    thread.ask(write("ask", value), None if dropped else value, *support)
    if "past" in frame and len(values) == 2 and not dropped and cast.chance(0.5):
        thread.ask(write("past", value), values[0], *dict.fromkeys((*support, told[0])))
    if "who" in frame and not dropped and cast.chance(0.4):
        thread.ask(write("who", value), topic, *support)
    if "check" in frame and cast.chance(0.3):
        asked = value if dropped else cast.rng.choice(values)
        thread.ask(write("check", asked), "yes" if asked == value and not dropped else "no", *support)
    return thread


def _support(thread: Thread, told: list[int], number: int) -> tuple[int, ...]:
    """A sentence such as "make that 5" is reached through the one that names the topic."""
    before = _support(thread, told, number - 1) if told[number] in thread.glued else ()
    return (*before, told[number])
