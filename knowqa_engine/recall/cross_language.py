"""Recalls the passages in the other language than the question's: by translated words, then by meaning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knowqa_engine.language.ru.forms import inflected_stems
from knowqa_engine.language.terms import terms
from knowqa_engine.language.vectors import WordVectors, unit
from knowqa_engine.models.loading import Transformer
from knowqa_engine.recall.glossary import Glossary
from knowqa_engine.recall.index import Entry, Hit, TextIndex
from knowqa_engine.recall.search import RECALLED_PASSAGES, Recalled, ranked, recall

# Encoding is the slow part. A memory this small is compared whole; in a larger one, translated words pick a shortlist.
COMPARED_WHOLE = 150
SHORTLIST = 30
UNRELATED_COSINE = 0.3
ALIKE_COSINE = 0.5  # what a passage needs if it has none of the translated words


def recall_across(
    question: str, indexes: Sequence[TextIndex], language: str, vectors: WordVectors, encoder: Transformer
) -> Recalled:
    """`language` is that of the passages."""
    glossaries = []
    entries: dict[int, Entry] = {}
    for index in indexes:
        # In this order, a removal in between leaves its words in a glossary that the index no longer has.
        glossary = index.glossaries.setdefault(language, Glossary(vectors))
        held = index.entries_in(language)
        glossary.learn({entry.episode.id: entry.episode.text for entry in held})
        glossaries.append(glossary)
        entries |= {entry.episode.id: entry for entry in held}

    def translated_stems(word: str) -> set[str]:
        translations = [each for glossary in glossaries for each in glossary.translations(word)]
        return set(terms(" ".join(translations))).union(*map(inflected_stems, (word, *translations[:1])))

    recalled = recall(question, indexes, language, translated_stems, SHORTLIST)
    hits = {hit.episode.id: hit for hit in recalled.hits if hit.episode.id in entries}
    if len(entries) <= COMPARED_WHOLE:
        for episode_id, entry in entries.items():
            hits.setdefault(episode_id, Hit(entry.episode, entry.sentences, 0.0, (0.0,) * len(entry.sentences)))
    asked, scale = _meaning(question, encoder), sum(recalled.weights.values())
    compared = [(hit, _meanings(entries[id], encoder) @ asked) for id, hit in hits.items() if hit.sentences]
    scored = (
        _with_meaning(hit, cosines, scale) for hit, cosines in compared if hit.score or cosines.max() > ALIKE_COSINE
    )
    return replace(recalled, hits=ranked(scored, RECALLED_PASSAGES))


def _with_meaning(hit: Hit, cosines: np.ndarray, scale: float) -> Hit:
    """Adds likeness of meaning to the word scores, on the scale of the question's terms."""
    gains = scale * np.maximum(cosines - UNRELATED_COSINE, 0.01)
    sentence_scores = tuple((gains + hit.sentence_scores).tolist())
    return replace(hit, score=hit.score + float(gains.max()), sentence_scores=sentence_scores)


def _meanings(entry: Entry, encoder: Transformer) -> np.ndarray:
    if entry.meanings is None:
        entry.meanings = np.array([_meaning(entry.episode.text[start:end], encoder) for start, end in entry.sentences])
    return entry.meanings


def _meaning(text: str, encoder: Transformer) -> np.ndarray:
    return unit(encoder.run(encoder.tokenizer.encode(text)))
