"""Proposes a whole FAQ answer, list or set of steps around a recalled piece."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from knowqa_engine.answer import Citation
from knowqa_engine.ask.proposal import Features, Proposal, named
from knowqa_engine.documents.lines import ITEM
from knowqa_engine.documents.passage import HEADING_SEPARATOR
from knowqa_engine.language.labels import FILLERS, REVERSALS, is_among, synonyms, task_of
from knowqa_engine.language.terms import terms
from knowqa_engine.reading.passages import found
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.records import Episode

MAX_ANSWER_CHARS = 8000

_SECTION_NUMBER = re.compile(r"^[\d.]+ ")
_LOOK_BACK = 400  # passages; a longer section is past the limit on length anyway
_WHOLE_FOR = ("how_to", "list", "topic", "what", "which")


@dataclass(frozen=True)
class _Section:
    title: str
    episodes: tuple[Episode, ...]
    is_cut: bool
    is_headed: bool = False


def sections(hit: Hit, features: Features) -> Iterator[Proposal]:
    question = hit.lookup.question
    asked = set(terms(task_of(question.asking) or question.asking)) - FILLERS
    meant = {synonym for term in asked for synonym in synonyms(term)}
    for section in _around(hit):
        title = _SECTION_NUMBER.sub("", section.title)
        titled = set(terms(task_of(title) or title)) - FILLERS
        shared = {term for term in titled if is_among(term, meant)}
        is_faq = "?" in title
        is_named = bool(shared) or (not section.is_headed and question.kind in ("how_to", "list"))
        is_announced = not section.is_headed and hit.piece.text.endswith(":")  # the piece alone would be a fragment
        if not (is_announced or (is_named and (is_faq or question.kind in _WHOLE_FOR))):
            continue
        citations = tuple(each.cite(0, len(each.text)) for each in section.episodes)
        text = "\n".join(_with_subheadings(citations, section.title))
        if text == hit.piece.text and not (is_faq or is_announced):
            continue
        before = sum(len(each.text) for each in section.episodes if each.id < hit.episode.id) + hit.piece.span[0]
        own = named(
            "section",
            title_asked=len(shared) / (len(titled) or 1),
            asked_in_title=sum(any(is_among(s, titled) for s in synonyms(term)) for term in asked) / (len(asked) or 1),
            is_reversed=bool((titled ^ asked) & REVERSALS),
            is_faq=is_faq,
            is_announced=is_announced,
            is_headed=section.is_headed,
            is_list=all(each.passage.kind == "list" for each in section.episodes),
            length=math.log(len(text)),
            before_hit=math.log(100 + before),
        )
        steps = found(hit), f"gave all that stands with {title!r}" + ", up to the limit on length" * section.is_cut
        yield Proposal(
            "reading", "section", text, text, citations, {**features, **own}, hit.piece.context, explanation=steps
        )


def _with_subheadings(citations: tuple[Citation, ...], title: str) -> Iterator[str]:
    """Steps are often subheadings."""
    shown: list[str] = []
    for citation in citations:
        path = (citation.place.heading or "").split(HEADING_SEPARATOR)
        below = path[path.index(title) + 1 :] if title in path else []
        yield from (heading for heading in below if heading not in (*shown, citation.quote))
        yield citation.quote
        shown = [*below, citation.quote]


def _around(hit: Hit) -> Iterator[_Section]:
    index, episode = hit.index, hit.episode
    titles = (episode.passage.place.heading or "").split(HEADING_SEPARATOR)
    for depth, title in enumerate(titles, 1):
        if title and (depth > 1 or len(titles) <= 2):  # a whole document is not an answer, nor is a long chapter
            section = _under_heading(index, episode, HEADING_SEPARATOR.join(titles[:depth]), title)
            if "?" in title or not section.is_cut:
                yield section
    following = next(index.neighbours(episode, 1), None)
    if episode.passage.kind == "list":
        episodes, is_cut = _run(index, episode, lambda other: _goes_on(other, episode, "list"))
        lead = episodes[0].text.partition("\n")[0]
        yield _Section(titles[-1] if ITEM.match(lead) else lead, episodes, is_cut)
    elif following and any(_goes_on(following, episode, kind) for kind in ("list", "code", "row")):
        steps, is_cut = _run(index, following, lambda other: _goes_on(other, episode, following.passage.kind))
        yield _Section(episode.text[slice(*hit.piece.sentences[-1])], (episode, *steps), is_cut)


def _under_heading(index: TextIndex, episode: Episode, path: str, title: str) -> _Section:
    def is_inside(other: Episode) -> bool:
        return f"{other.passage.place.heading}{HEADING_SEPARATOR}".startswith(path + HEADING_SEPARATOR)

    return _Section(title, *_run(index, episode, is_inside), is_headed=True)


def _goes_on(other: Episode, episode: Episode, kind: str) -> bool:
    return other.passage.kind == kind and other.passage.place.heading == episode.passage.place.heading


def _run(index: TextIndex, episode: Episode, belongs: Callable[[Episode], bool]) -> tuple[tuple[Episode, ...], bool]:
    """The passages around one that belong with it, from the first on, and whether the limit cut them short."""
    first = [episode, *islice(takewhile(belongs, index.neighbours(episode, -1)), _LOOK_BACK)][-1]
    run, length = [first], len(first.text)
    for following in takewhile(belongs, index.neighbours(first, 1)):
        if (length := length + len(following.text)) > MAX_ANSWER_CHARS:
            return tuple(run), True
        run.append(following)
    return tuple(run), False
