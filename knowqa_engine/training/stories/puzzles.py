"""Threads whose answers take several facts: joins, paths, positions and sizes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from knowqa_engine.training.stories.cast import Cast, Thread, options
from knowqa_engine.training.stories.names import nonsense_word
from knowqa_engine.training.stories.story import StoryQuestion

Point = tuple[int, int]
_COMPASS: dict[str, Point] = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
_STEPS = list(_COMPASS.values())  # `sides` lists its words in this order


def join_threads(cast: Cast) -> Iterator[Thread]:
    join = cast.rng.choice(cast.words["joins"])
    role, entry = cast.fresh(join["roles"]), cast.pick(join["second"])
    second, question = _split(entry)
    for _ in range(cast.rng.choice((1, 2)) if "{P" in question or "{X" in question else 1):
        middle = cast.person()
        if join["middle"] != "people":
            name = cast.fresh(cast.words["modifiers" if join["middle"] == "groups" else "thing_modifiers"]).words
            middle = replace(role, words=f"{name} {role.words}", article="the" * (cast.language == "en"))
        city = cast.phrase(nonsense_word(cast.rng, cast.language).capitalize())
        values = {"Q": cast.person(), "L": cast.room(), "C": city, "N": cast.phrase("^__-^___")}
        phrases = {"M": middle, "R": role, "P": cast.person(), "X": cast.thing(), **values}
        answer = next(value for name, value in values.items() if "{" + name in second)
        sentences = [cast.write(join["first"], **phrases), cast.write(second, **phrases)]
        thread, order = Thread(), cast.rng.choice(((0, 1), (1, 0), (0, 1), (1, 0), (0,)))
        for number in order:
            thread.tell(sentences[number])
        thread.ask(cast.write(question, **phrases), answer if len(order) == 2 else None, *order)
        yield thread


def _split(entry: str) -> list[str]:
    """At the colon that is outside braces."""
    return re.split(r":(?![^{]*})", entry)


def _tree(cast: Cast, size: int) -> tuple[list[Point], list[tuple[int, int]]]:
    """Points of a grid, each a step from an earlier one, and those steps in a random order and direction."""
    points, edges = [(0, 0)], []
    while len(points) < size:
        start, step = cast.rng.randrange(len(points)), cast.rng.choice(_STEPS)
        if (point := (points[start][0] + step[0], points[start][1] + step[1])) not in points:
            edges.append(cast.rng.choice(((start, len(points)), (len(points), start))))
            points.append(point)
    cast.rng.shuffle(edges)
    return points, edges


def _route(edges: list[tuple[int, int]], start: int, end: int, came: int = -1) -> list[tuple[int, int]] | None:
    """The edge and the point reached at each step."""
    if start == end:
        return []
    for number, edge in enumerate(edges):
        if start in edge and number != came:
            reached = sum(edge) - start
            if (rest := _route(edges, reached, end, number)) is not None:
                return [(number, reached), *rest]
    return None


def _step(points: list[Point], start: int, end: int) -> Point:
    return points[end][0] - points[start][0], points[end][1] - points[start][1]


def _pairs(cast: Cast, size: int, count: int) -> list[list[int]]:
    pairs = list(combinations(range(size), 2))
    return [cast.rng.sample(pair, 2) for pair in cast.rng.sample(pairs, min(count, len(pairs)))]


def path_threads(cast: Cast) -> Iterator[Thread]:
    words, thread = cast.words["space"], Thread()
    points, edges = _tree(cast, cast.rng.choice((3, 4, 5, 6)))
    places, names = [cast.room() for _ in points], {step: name for name, step in _COMPASS.items()}
    for first, second in edges:
        thread.tell(cast.write(words[names[_step(points, second, first)]], X=places[first], Y=places[second]))
    for start, end in _pairs(cast, len(points), 4):
        support, reached = zip(*_route(edges, start, end) or (), strict=True)
        ways = tuple(names[_step(points, *pair)] for pair in zip((start, *reached), reached, strict=False))
        if len(ways) <= 3:
            thread.questions.append(
                StoryQuestion(cast.write(words["path"], X=places[start], Y=places[end]), "path", ways, support)
            )
    yield thread


def position_threads(cast: Cast) -> Iterator[Thread]:
    words, thread = cast.words["space"], Thread()
    points, edges = _tree(cast, 3)
    things = [cast.thing() for _ in points]
    if cast.chance(0.7):  # two share a noun, and perhaps two an adjective
        first, second = (cast.fresh(cast.words["thing_modifiers"]).words for _ in range(2))
        named = [(first, 0), (second, cast.rng.choice((0, 1))), (cast.rng.choice((first, "")), 2)]
        things = [
            replace(things[0], words=f"{word} {things[noun].words}".strip()) for word, noun in cast.rng.sample(named, 3)
        ]
    sides = dict(zip(_STEPS, options(words["sides"]), strict=True))
    for one, other in edges:
        thread.tell(cast.write(words["side"], X=things[one], Y=things[other], S=sides[_step(points, other, one)]))
    for one, other in _pairs(cast, 3, 3) * 2:
        offset, step = _step(points, other, one), cast.rng.choice(_STEPS)
        if along := offset[0] * step[0] + offset[1] * step[1]:
            question = cast.write(words["is_side"], X=things[one], Y=things[other], S=sides[step])
            thread.ask(question, "yes" if along > 0 else "no", *(edge for edge, _ in _route(edges, one, other) or ()))
    yield thread


def size_threads(cast: Cast) -> Iterator[Thread]:
    words, thread = cast.words["space"], Thread()
    size = cast.rng.choice((3, 4, 5))
    edges = [(min(edge), max(edge)) for edge in _tree(cast, size)[1]]  # bigger first
    things = [cast.thing() for _ in range(size)]
    for bigger, smaller in edges:
        thread.tell(cast.write(words["more"], X=things[bigger], Y=things[smaller]))
    for one, other in _pairs(cast, size, 4):
        route = _route(edges, one, other) or []
        if len({edges[edge][1] == reached for edge, reached in route}) == 1:  # all down, or all up
            question = cast.write(words["is_more"], X=things[one], Y=things[other])
            thread.ask(question, "yes" if one < other else "no", *(edge for edge, _ in route))
    yield thread
