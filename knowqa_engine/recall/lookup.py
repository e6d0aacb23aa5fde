"""What to look for among the pieces in one language: a question's own words, or their translations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from knowqa_engine.ask.question import Question
from knowqa_engine.language.ru.forms import inflected_stems
from knowqa_engine.language.terms import STOP_WORDS, terms, words
from knowqa_engine.language.vectors import WordVectors
from knowqa_engine.models.registry import Models
from knowqa_engine.recall.bm25 import idf
from knowqa_engine.recall.glossary import Glossary
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.search_terms import is_gram, search_terms

GRAM_WEIGHT = 0.25  # a word has about four


@dataclass(frozen=True)
class Lookup:
    question: Question
    language: str  # of the pieces
    pieces: int  # how many are searched
    searched: Mapping[str, float]  # the weight of each search term
    weights: Mapping[str, float]  # the idf of each term of the question
    unknown: frozenset[str]  # its terms that no piece has
    aliases: Mapping[str, str]  # stems that stand for a term of the question: other forms of it, or translations
    meaning: str  # what the encoder is given

    @property
    def route(self) -> str:
        """The languages of the question and of the pieces. Scores have a scale of their own on each."""
        return f"{self.question.language}-{self.language}"

    @property
    def is_foreign(self) -> bool:
        return self.language != self.question.language

    @property
    def models_language(self) -> str:
        """Whose reranker and reader can compare the two."""
        return "en" if self.route == "en-en" else "ru"

    def as_asked(self, found: Iterable[str]) -> set[str]:
        """The question's terms that are among these, in any form."""
        return self.weights.keys() & {self.aliases.get(term, term) for term in found}

    def coverage(self, found: Iterable[str]) -> float:
        """Their weighted share of the question."""
        return sum(self.weights[term] for term in self.as_asked(found)) / (sum(self.weights.values()) or 1)

    def unlikeness(self, text: str, vectors: WordVectors) -> float:
        """Of the question's word that is least like any of the text's."""
        covered = self.as_asked(terms(text))
        missing = [word for word in words(self.question.asking) if not covered.issuperset(terms(word))]
        said = [word for word in set(words(text)) - STOP_WORDS if word in vectors]
        return 1 - float((vectors.embed(missing) @ vectors.embed(said).T).max(1, initial=0).min(initial=1))


def look_up(question: Question, language: str, indexes: Sequence[TextIndex], models: Models) -> Lookup:
    def having(term: str) -> int:
        return sum(index.frequency(term) for index in indexes)

    asked = {word: term for word in words(question.text) for term in terms(word)}
    is_foreign = language != question.language
    translations = _translations(asked, language, indexes, models) if is_foreign else {word: [] for word in asked}
    aliases = {
        stem: asked[word]
        for word, others in translations.items()
        for stem in set(terms(" ".join(others))).union(*map(inflected_stems, (word, *others[:1])))
        if stem not in question.terms and having(stem)
    }
    for short, full in ((terms(acronym), terms(name)) for acronym, name in question.acronyms):
        asked_form, other = (short, full) if question.terms.issuperset(short) else (full, short)
        aliases |= {stem: term for term in asked_form if term in question.terms for stem in set(other) - question.terms}
    total = sum(index.languages.total() for index in indexes)
    counts = {term: having(term) for term in search_terms(question.wording, with_grams=language == "ru")}
    counts |= {term: having(term) for term in question.terms}
    for stem, term in aliases.items():
        counts[term] = min(counts[term] + having(stem), total)
    searched = {term: idf(count, total) * (GRAM_WEIGHT if is_gram(term) else 1) for term, count in counts.items()}
    # The English encoder knows no Russian.
    glossed = " ".join(each for word, others in translations.items() for each in others[:2] or [word] if each.isascii())
    return Lookup(
        question,
        language,
        pieces=sum(index.languages[language] for index in indexes),
        searched=searched | {stem: searched[term] for stem, term in aliases.items()},
        weights={term: searched[term] for term in sorted(question.terms)},
        unknown=frozenset(term for term in question.terms if not counts[term]),
        aliases=aliases,
        meaning=glossed if is_foreign and language == "en" else question.wording,
    )


def _translations(
    asked: Iterable[str], language: str, indexes: Sequence[TextIndex], models: Models
) -> dict[str, list[str]]:
    glossaries = []
    for index in indexes:
        # In this order, a removal in between leaves its words in a glossary that the index no longer has.
        glossaries.append(index.glossaries.setdefault(language, Glossary(models.vectors)))
        if glossaries[-1].texts != index.languages[language]:
            glossaries[-1].learn({piece.key: piece.text for piece in index.pieces_in(language)})
    return {word: [each for glossary in glossaries for each in glossary.translations(word)] for word in asked}
