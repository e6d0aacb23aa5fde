"""Trains the word vectors: gensim Word2Vec, started from vectors distilled from a multilingual sentence encoder."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from knowqa_engine.language.lemmas import EnglishLemmatizer, Lemmatizer, RussianLemmatizer, fold
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.tokens import token_spans
from knowqa_engine.language.vectors import SHIPPED, WordVectors, ngram_rows, unit
from knowqa_engine.training import treebank
from knowqa_engine.training.size import sized, thinned

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Only its list of English words is used.
WORD_LIST = "sentence-transformers/all-MiniLM-L6-v2"
SEED = 1
DIM = 96
WORDS = {"en": 31_000, "ru": 25_500}
BUCKETS = 8192

_WORD = re.compile(r"[a-z]+(?:-[a-z]+)?|[а-я]+(?:-[а-я]+)?|n't|'[a-z]{1,2}|[$]?\d{1,4}(?:[:.]\d\d)?")
_CYRILLIC = re.compile("[а-я]")


def train(data: Path, out: Path) -> None:
    """Writes `vectors.safetensors` into the folder `out`."""
    from transformers import AutoTokenizer

    sentences = list(_sentences(data))
    lexicon = treebank.lexicon(treebank.read(data / "ud" / "train-en_ewt.conllu"))
    lemma = RussianLemmatizer(EnglishLemmatizer(lexicon))
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    words = _vocabulary(sentences, tokenizer.get_vocab(), AutoTokenizer.from_pretrained(WORD_LIST).get_vocab(), lemma)
    start = _distil(words, _encode(words, tokenizer), lemma)
    vectors = _word2vec(words, start, thinned(sentences, 1000))
    out.mkdir(parents=True, exist_ok=True)
    WordVectors(words, vectors, _fit_ngrams(words, vectors, sized(BUCKETS, 256))).save(out / SHIPPED.name)


def _texts(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("qa/train-*.json")):
        for article in json.loads(path.read_text(encoding="utf-8"))["data"]:
            for paragraph in article["paragraphs"]:
                yield paragraph["context"]
                yield from (question["question"] for question in paragraph["qas"])
    for path in sorted(data.glob("fairytaleqa/section-stories/train/*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            yield from (" ".join(row["text"].split()) for row in csv.DictReader(file))


def _sentences(data: Path) -> Iterator[list[str]]:
    for path in sorted(data.glob("ud/train-*.conllu")):
        yield from ([fold(token.form) for token in tree] for tree in treebank.read(path))
    for text in thinned(list(dict.fromkeys(_texts(data))), 200):
        for sentence in sentence_spans(text):
            yield [fold(text[start:end]) for start, end in token_spans(text, *sentence)]


def _vocabulary(
    sentences: list[list[str]], pieces: dict[str, int], english: Iterable[str], lemma: Lemmatizer
) -> list[str]:
    """The commonest forms and lemmas. The encoders' whole words add what the corpora are too small to show."""
    import pymorphy3

    morph = pymorphy3.MorphAnalyzer()
    weights: dict[str, float] = dict(Counter(word for sentence in sentences for word in sentence))
    for piece, rank in sorted(pieces.items()):
        word = fold(piece[1:])
        if piece[0] == "▁" and (word in weights or (len(word) > 2 and morph.word_is_known(word))):
            weights[word] = weights.get(word, 0) + 2 - rank / len(pieces)
    weights |= {word: weights.get(word, 0) + 2 for word in english if word.isascii() and word.isalpha()}
    weights = {word: weight for word, weight in weights.items() if _WORD.fullmatch(word)}
    weights = dict(thinned(list(weights.items()), 2000))
    lemmas = {word: lemma(word) for word in weights}
    families: dict[str, float] = {}
    for word, weight in weights.items():
        families[lemmas[word]] = families.get(lemmas[word], 0) + weight
    # A rare form of a common word is likelier to come up than a rare word.
    weights = {word: weight + min(1.0, families[lemmas[word]] / 20) for word, weight in weights.items()}
    weights |= {word: max(weight + 1, weights.get(word, 0)) for word, weight in families.items()}
    ranked = sorted(weights, key=lambda word: (-weights[word], len(word), word))
    russian = [word for word in ranked if _CYRILLIC.match(word)]
    return [word for word in ranked if not _CYRILLIC.match(word)][: WORDS["en"]] + russian[: WORDS["ru"]]


def _encode(words: list[str], tokenizer: Any) -> np.ndarray:
    import torch
    from transformers import AutoModel

    model = AutoModel.from_pretrained(ENCODER).eval()
    pieces = tokenizer(words)["input_ids"]
    vectors = np.zeros((len(words), model.config.hidden_size), dtype=np.float32)
    with torch.inference_mode():
        for length in sorted(set(map(len, pieces))):
            rows = [row for row, ids in enumerate(pieces) if len(ids) == length]
            for first in range(0, len(rows), 256):
                batch = rows[first : first + 256]
                vectors[batch] = model(torch.tensor([pieces[row] for row in batch])).last_hidden_state.mean(1).numpy()
    return vectors


def _distil(words: list[str], encoded: np.ndarray, lemma: Lemmatizer) -> np.ndarray:
    """Removes what only marks the language, draws each form towards its lemma, and keeps the main directions."""
    vectors = unit(encoded)
    russian = np.array([bool(_CYRILLIC.match(word)) for word in words])
    for language in (russian, ~russian):
        vectors[language] -= vectors[language].mean(axis=0)
    rows = {word: row for row, word in enumerate(words)}
    vectors = unit(vectors)
    vectors = unit(vectors + 0.7 * vectors[[rows.get(lemma(word), row) for row, word in enumerate(words)]])
    variances, directions = np.linalg.eigh(vectors.T @ vectors)
    # Half-way to white: otherwise a few directions make all short, common words alike.
    return unit(vectors @ directions[:, -DIM:] / variances[-DIM:] ** 0.25)


def _word2vec(words: list[str], start: np.ndarray, sentences: list[list[str]]) -> np.ndarray:
    from gensim.models import Word2Vec

    counts = Counter(word for sentence in sentences for word in sentence)
    model = Word2Vec(vector_size=DIM, sg=1, window=2, min_count=1, sample=1e-4, workers=1, seed=SEED)
    model.build_vocab_from_freq({word: counts[word] + 1 for word in words})
    rows = [model.wv.get_index(word) for word in words]
    model.wv.vectors[rows] = 3 * start
    # The context layer is fitted first, with the words held. No sentence holds both languages, so words that
    # moved freely would drift into two spaces; common words get many updates and are held hardest.
    for freedom in (0.0, 0.3):
        model.wv.vectors_lockf = np.zeros(len(words), dtype=np.float32)
        model.wv.vectors_lockf[rows] = [freedom * min(1, 100 / (counts[word] + 1)) ** 0.5 for word in words]
        model.train(sentences, total_examples=len(sentences), epochs=3, start_alpha=0.025, end_alpha=0.001)
    return unit(model.wv.vectors[rows])


def _fit_ngrams(words: list[str], vectors: np.ndarray, buckets: int) -> np.ndarray:
    """Ridge regression from a word's hashed n-grams to its vector."""
    from scipy import linalg, sparse

    rows = [ngram_rows(word, buckets) for word in words]
    values = np.concatenate([np.full(len(row), len(row) ** -0.5, dtype=np.float32) for row in rows])
    ngrams = sparse.csr_array((values, np.concatenate(rows), np.cumsum([0, *map(len, rows)])), (len(words), buckets))
    gram = (ngrams.T @ ngrams).toarray() + 2 * np.eye(buckets, dtype=np.float32)
    return linalg.solve(gram, ngrams.T @ vectors, assume_a="pos")
