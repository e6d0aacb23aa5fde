"""Gives a whole FAQ answer, list or set of steps, when the question asks what its heading or first line says."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, takewhile

from knowqa_engine.answer import Answer, Citation
from knowqa_engine.documents.lines import ITEM
from knowqa_engine.documents.passage import HEADING_SEPARATOR
from knowqa_engine.language.labels import FILLERS, REVERSALS, is_among, states_a_purpose, synonyms, task_of, wanted
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import terms, words
from knowqa_engine.reading.phrases import PIPELINE
from knowqa_engine.recall.index import Hit, TextIndex, context_of
from knowqa_engine.recall.search import Recalled, relevance
from knowqa_engine.records import Episode

SEARCHED_PASSAGES = 20
MAX_ANSWER_CHARS = 8000
# What a question's term counts for when it is not in the title itself.
AS_SYNONYM, IN_CONTEXT, IN_BODY = 0.85, 0.8, 0.5
LEAST_FOR_HOW_TO, LEAST_FOR_FAQ = 0.65, 0.75
MAX_CONFIDENCE = 0.95

_SECTION_NUMBER = re.compile(r"^[\d.]+ ")
_NUMBERED = re.compile(r"(?m)^\D{0,5}\d+[.):] ")
_LOOK_BACK = 400  # passages; a longer section is past the limit on length anyway
_ID_GAP = 500  # writers to other memories may take ids between those of a document's passages


@dataclass(frozen=True)
class _Section:
    title: str
    episodes: tuple[Episode, ...]
    start: int = 0  # in the first episode
    trust: float = 1.0  # that the title says what the section is for
    is_cut: bool = False


def answer_from_sections(question: str, recalled: Recalled) -> Answer | None:
    task = task_of(question)
    if task is None and not any(map(_is_faq_or_list, recalled.hits)):
        return None
    asked = set(terms(question if task is None else task)) - FILLERS
    weights = {term: weight for term, weight in recalled.weights.items() if term in asked}
    if not weights:
        return None
    sections = list(_candidates(weights, recalled, how_to=task is not None))
    if task is None:
        sections = [section for section in sections if _asks_the_same(question, section.title)]
    scored = [(_score(weights, section, task is not None), section) for section in sections]
    if not scored:
        return None
    said = set(words(question))

    def preference(pair: tuple[tuple[float, float], _Section]) -> tuple[float, ...]:
        """Among equals, the closer wording; then the later, which is a newer document or not the table of contents."""
        score, section = pair
        return _rank(*score), -len(said ^ set(words(_SECTION_NUMBER.sub("", section.title)))), section.episodes[0].id

    (covered, precision), best = max(scored, key=preference)
    if covered < (LEAST_FOR_FAQ if task is None else LEAST_FOR_HOW_TO):
        return None
    starts = [best.start] + [0] * (len(best.episodes) - 1)
    citations = tuple(each.cite(start, len(each.text)) for each, start in zip(best.episodes, starts, strict=True))
    text = "\n".join(_with_subheadings(citations, best.title))
    steps = (f"gave what stands under {best.title!r}" + ", up to the limit on length" * best.is_cut,)
    return Answer(text, text, MAX_CONFIDENCE * _rank(covered, precision), PIPELINE, citations, explanation=steps)


def _with_subheadings(citations: tuple[Citation, ...], title: str) -> Iterator[str]:
    """Steps are often subheadings."""
    shown: list[str] = []
    for citation in citations:
        path = (citation.place.heading or "").split(HEADING_SEPARATOR)
        below = path[path.index(title) + 1 :] if title in path else []
        yield from (heading for heading in below if heading not in (*shown, citation.quote))
        yield citation.quote
        shown = [*below, citation.quote]


def _is_faq_or_list(hit: Hit) -> bool:
    return hit.episode.passage.kind == "list" or "?" in (hit.episode.passage.place.heading or "")


def _rank(covered: float, precision: float) -> float:
    return round(covered * (0.7 + 0.3 * precision), 6)


def _asks_the_same(question: str, title: str) -> bool:
    """The answer to "Where is lunch?" does not say when it is."""
    ours, theirs = wanted(question), wanted(title)
    return not ours or bool(ours & theirs) or ("?" in title and bool(ours.intersection(terms(title))))


def _score(weights: Mapping[str, float], section: _Section, how_to: bool) -> tuple[float, float]:
    """How much of the question the section covers, and how much of its title the question does."""
    title = _SECTION_NUMBER.sub("", section.title)
    parts = [
        set(terms(task_of(title[start:end]) or title[start:end])) - FILLERS for start, end in sentence_spans(title)
    ]
    titled = set().union(*parts)
    asked = {synonym for term in weights for synonym in synonyms(term)}
    precision = max((sum(is_among(term, asked) for term in part) / len(part) for part in parts if part), default=0)
    if not precision or (precision < 0.6 and not how_to):
        return 0, 0
    context = set(terms(context_of(section.episodes[0])))
    body = set(terms(" ".join(episode.text for episode in section.episodes)))

    def credit(term: str) -> float:
        if is_among(term, titled):
            return 1
        if any(is_among(synonym, titled) for synonym in synonyms(term)):
            return AS_SYNONYM
        # A question about a detail of a FAQ's answer is the reader's.
        return IN_CONTEXT if is_among(term, context) else IN_BODY * (how_to and is_among(term, body))

    covered = sum(weight * credit(term) for term, weight in weights.items()) / sum(weights.values())
    is_reversed = any(part & REVERSALS - asked and len(part - asked) == 1 for part in parts)
    return covered * section.trust * (0.5 if is_reversed else 1), precision


def _candidates(weights: Mapping[str, float], recalled: Recalled, how_to: bool) -> Iterator[_Section]:
    widened = {synonym: weight / 2 for term, weight in weights.items() for synonym in synonyms(term)} | dict(weights)
    seen: set[tuple[int, str]] = set()
    for index in recalled.indexes:
        hits = index.search(widened, SEARCHED_PASSAGES)
        for hit in sorted(hits, key=lambda hit: (-hit.score, -relevance(hit), hit.episode.id))[: 2 * SEARCHED_PASSAGES]:
            titles = (hit.episode.passage.place.heading or "").split(HEADING_SEPARATOR)
            for depth, title in enumerate(titles, 1):
                path = HEADING_SEPARATOR.join(titles[:depth])
                if title and (hit.episode.id, path) not in seen and (how_to or _is_faq_or_list(hit)):
                    section = _under_heading(index, hit.episode, path, title)
                    seen.update((episode.id, path) for episode in section.episodes)
                    kinds = {episode.passage.kind for episode in section.episodes}
                    is_fit = bool(kinds - {"row", "heading"}) if how_to else kinds == {"list"}
                    if "?" in title or (is_fit and not section.is_cut):  # a whole chapter is not an answer
                        yield section
            if how_to or hit.episode.passage.kind == "list":
                yield from _instructions(index, hit)


def _under_heading(index: TextIndex, episode: Episode, path: str, title: str) -> _Section:
    def is_inside(other: Episode) -> bool:
        return f"{other.passage.place.heading}{HEADING_SEPARATOR}".startswith(path + HEADING_SEPARATOR)

    episodes, is_cut = _run(index, episode, is_inside)
    return _Section(title, episodes, is_cut=is_cut)


def _instructions(index: TextIndex, hit: Hit) -> Iterator[_Section]:
    """Steps that no heading announces: a list under its first line, or a sentence and what follows it."""
    episode = hit.episode
    if episode.passage.kind == "list":
        episodes, is_cut = _run(index, episode, lambda other: _goes_on(other, episode))
        lead = episodes[0].text.partition("\n")[0]
        if not ITEM.match(lead):
            yield _Section(lead, episodes, trust=0.95, is_cut=is_cut)
        elif _NUMBERED.match(lead):
            yield _Section(" ".join(each.text for each in episodes), episodes, trust=0.7, is_cut=is_cut)
    elif episode.passage.kind == "prose":
        start, end = hit.sentences[hit.best_sentence]
        following = next(_neighbours(index, episode, 1), None)
        sentence = episode.text[start:end]
        if (
            following
            and following.passage.kind in ("list", "code")
            and _goes_on(following, episode, following.passage.kind)
        ):
            steps, is_cut = _run(index, following, lambda other: _goes_on(other, following))
            yield _Section(sentence, (episode, *steps), start, 0.8, is_cut)
        elif states_a_purpose(sentence):
            rest = [following] if following and episode.text.endswith(":") else []
            yield _Section(sentence, (episode, *rest), start, 0.8)


def _goes_on(other: Episode, episode: Episode, kind: str = "list") -> bool:
    return other.passage.kind == kind and other.passage.place.heading == episode.passage.place.heading


def _run(index: TextIndex, episode: Episode, belongs: Callable[[Episode], bool]) -> tuple[tuple[Episode, ...], bool]:
    """The passages around one that belong with it, from the first on, and whether the limit cut them short."""
    first = [episode, *islice(takewhile(belongs, _neighbours(index, episode, -1)), _LOOK_BACK)][-1]
    run, length = [first], len(first.text)
    for following in takewhile(belongs, _neighbours(index, first, 1)):
        if (length := length + len(following.text)) > MAX_ANSWER_CHARS:
            return tuple(run), True
        run.append(following)
    return tuple(run), False


def _neighbours(index: TextIndex, episode: Episode, step: int) -> Iterator[Episode]:
    """The later passages of the same document, or with a step of -1 the earlier ones."""
    while entry := next(
        filter(None, map(index.entries.get, range(episode.id + step, episode.id + step * _ID_GAP, step))), None
    ):
        if entry.episode.document_id != episode.document_id:
            return
        yield (episode := entry.episode)
