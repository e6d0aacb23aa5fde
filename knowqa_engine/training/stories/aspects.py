"""Threads that say some things about a topic, and are asked about others too."""

from collections.abc import Iterator
from dataclasses import replace

from knowqa_engine.training.stories.cast import Cast, Thread

_TIMES = {"time", "start", "end"}  # "when is it?" may fairly be answered by any of them


def aspect_threads(cast: Cast) -> Iterator[Thread]:
    words = cast.words["aspects"]
    names = [name for name in words if isinstance(words[name], list)]
    aspects = cast.rng.sample(names, 4)
    if cast.chance(0.3):  # neighbours in the list are the easiest to confuse
        first = cast.rng.randrange(len(names) - 1)
        aspects = list(dict.fromkeys((*names[first : first + 2], *aspects[:2])))
    if "time" in aspects:
        aspects = [name for name in aspects if name == "time" or name not in _TIMES]
    topics = [cast.noun(words["topics"]) for _ in range(cast.rng.choice((1, 2)))]
    if cast.chance(0.25):
        topics = cast.variants(topics[0], cast.words["modifiers"], 2)
    elif "parts" in words and cast.chance(0.3):  # the laptop, and the laptop charger
        topics = [topics[0], replace(topics[0], words=f"{topics[0].words} {cast.pick(words['parts'])}")]
    thread = Thread()
    for number, topic in enumerate(cast.rng.sample(topics, len(topics))):
        for name in cast.rng.sample(aspects, len(aspects)):
            values, statements, questions = words[name]
            question = cast.write(questions, T=cast.loosely(topic))
            if cast.chance(0.45) or (not number and not thread.sentences):
                value = cast.fresh(values)
                thread.ask(question, value, thread.tell(cast.write(statements, T=cast.loosely(topic), V=value)))
            else:
                thread.ask(question, None)
    yield thread
