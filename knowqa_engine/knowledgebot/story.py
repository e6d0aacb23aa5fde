"""Chooses the passages that enter the episodic memory for a question, and lays their sentences out as episodes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from operator import attrgetter

from knowqa_engine.answer import Citation
from knowqa_engine.knowledgebot.episodic import EpisodicMemory
from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.names import names_in
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.terms import terms, words
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.records import Episode

PLAIN_WORDS = 14  # the network has learned from statements and questions of up to about this length
PLAIN_SHARE = 0.7  # of a story's sentences. Handbooks have plain ones too, and nothing in them to follow
STORY_SENTENCES = 3  # a shorter passage is judged with its neighbours
SEEDS = 3  # of the best hits
LATEST = 3  # passages, for each word of the question and each name beside one
MAX_CHARS = 10_000

TripletSource = Callable[[Sequence[Episode]], Mapping[int, list[Triplet]]]


@dataclass(frozen=True)
class Story:
    """Its episodes are sentences, rows and messages, numbered afresh in the order said."""

    memory: EpisodicMemory
    sources: Sequence[Episode]  # of each of them

    def at_source(self, citation: Citation) -> Citation:
        return replace(citation, episode=self.sources[citation.episode].id)


def chosen(hits: Sequence[Hit], documents: TextIndex) -> list[Episode]:
    """From one memory's hits. None, unless its plain statements have all that the best hits have of the question."""
    seeds = [hit for hit in hits[:SEEDS] if not hit.lookup.is_foreign]
    if not seeds or len(words((question := seeds[0].lookup.question).text)) > PLAIN_WORDS:
        return []
    if question.kind == "how_to" or question.names & seeds[0].lookup.unknown or not _plain_statements(seeds[0]):
        return []
    plain = {hit: _plain_statements(hit) for hit in seeds}
    statements = " ".join(chain(*plain.values()))
    if not set(terms(statements)) >= set().union(*(hit.asked_terms for hit in seeds)):
        return []
    own = [hit.episode for hit in seeds if plain[hit] and not hit.episode.is_message]
    keys = [[term] for term in sorted(question.terms)] + [terms(name) for name in dict.fromkeys(names_in(statements))]
    latest = (piece.episode for key in keys for piece in documents.latest(key, question.language, LATEST))
    if not own:
        return _first_chars(each for each in latest if _tells_a_story([each]))
    near = [own[0], *(each for step in (1, -1) for each in islice(documents.neighbours(own[0], step), 2))]
    if not _tells_a_story(near[:1] if len(sentence_spans(own[0].text)) >= STORY_SENTENCES else near):
        return []
    around = chain.from_iterable(zip_longest(documents.neighbours(own[0], 1), documents.neighbours(own[0], -1)))
    return _first_chars(chain(own, latest, filter(None, around)))


def story_of(passages: Sequence[Episode], triplets: TripletSource, told: EpisodicMemory, asked: str) -> Story:
    """The passages, and the messages that are about the question or about somebody in them."""
    found = dict(triplets(sorted(passages, key=attrgetter("order"))))
    mentions = (mention for each in chain(*found.values()) for mention in each.mentions)
    lemmas = {*map(lemma, words(asked)), *(mention.head for mention in mentions if mention.kind == "name")}
    messages = [told.episodes[id] for id in {trace.episode for trace in told.candidates(lemmas)}]
    found |= {each.id: [trace.triplet for trace in told.traces(each.id)] for each in messages}
    memory, sources = EpisodicMemory(), list[Episode]()
    for source in sorted([*passages, *messages], key=attrgetter("order")):
        for episode, own in _parts(source, found[source.id]):
            memory.store(replace(episode, id=len(sources)), own)
            sources.append(source)
    return Story(memory, sources)


def _plain_statements(hit: Hit) -> list[str]:
    """Those of its short, whole sentences that have a word of the question."""
    sentences = (hit.episode.text[slice(*span)] for span in hit.piece.sentences)
    return [
        sentence
        for sentence, said in zip(sentences, hit.terms_by_sentence, strict=True)
        if said & hit.lookup.question.terms and _is_plain(sentence, hit.episode)
    ]


def _is_plain(sentence: str, episode: Episode) -> bool:
    is_whole = episode.is_message or sentence.endswith(".")
    return episode.passage.kind == "prose" and is_whole and len(words(sentence)) <= PLAIN_WORDS


def _tells_a_story(passages: Iterable[Episode]) -> bool:
    plain = [_is_plain(each.text[slice(*span)], each) for each in passages for span in sentence_spans(each.text)]
    return sum(plain) >= PLAIN_SHARE * len(plain)


def _first_chars(passages: Iterable[Episode]) -> list[Episode]:
    taken, room = dict[int, Episode](), MAX_CHARS
    for passage in (each for each in passages if each.id not in taken):
        if (room := room - len(passage.text)) < 0:
            break
        taken[passage.id] = passage
    return list(taken.values())


def _parts(source: Episode, triplets: Sequence[Triplet]) -> Iterator[tuple[Episode, Sequence[Triplet]]]:
    """The network knows a sentence as it knows a told fact: by what comes just before and after it."""
    if source.is_message or source.passage.kind == "row":
        yield source, triplets
        return
    for number, span in enumerate(sentence_spans(source.text)):
        own = [replace(each, sentence=0) for each in triplets if each.sentence == number]
        yield replace(source, passage=source.passage.cut(*span)), own
