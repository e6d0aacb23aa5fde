import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.language.vectors import WordVectors


@pytest.fixture(scope="module")
def vectors() -> WordVectors:
    return WordVectors.load()


def similarity(vectors: WordVectors, one: str, other: str) -> float:
    first, second = vectors.embed([one, other])
    return float(first @ second)


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [
        ("put", "placed", "sang"),
        ("went", "walked", "gave"),
        ("went", "пошёл", "отдал"),
        ("key", "ключ", "кухня"),
        ("friday", "пятницу", "drawer"),
        ("ноутбуками", "laptop", "garden"),
    ],
)
def test_meaning_decides_what_is_near(vectors: WordVectors, word: str, near: str, far: str) -> None:
    assert similarity(vectors, word, near) > similarity(vectors, word, far) + 0.2


@pytest.mark.parametrize("pair", ["north south", "left right", "above below", "to from", "maple42 maple43"])
def test_opposites_and_look_alikes_stay_apart(vectors: WordVectors, pair: str) -> None:
    assert similarity(vectors, *pair.split()) < 0.9


def test_case_and_yo_do_not_matter(vectors: WordVectors) -> None:
    assert np.array_equal(vectors.embed(["Key", "пошёл", "Blicket"]), vectors.embed(["key", "ПОШЕЛ", "blicket"]))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(words=st.lists(st.text(max_size=12), max_size=4))
def test_any_word_has_a_unit_vector(vectors: WordVectors, words: list[str]) -> None:
    embedded = vectors.embed(words)
    assert (embedded.shape, embedded.dtype) == ((len(words), vectors.dim), np.float32)
    assert np.allclose(np.linalg.norm(embedded, axis=1), 1, atol=1e-5)


def test_another_process_agrees_and_loads_no_framework(vectors: WordVectors) -> None:
    code = (
        "import sys; from knowqa_engine.language.vectors import WordVectors;"
        "print(WordVectors.load().embed(['blicket'])[0, 0], 'torch' in sys.modules or 'gensim' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.split() == [str(vectors.embed(["blicket"])[0, 0]), "False"]


def test_a_word2vec_file_loads(tmp_path: Path) -> None:
    pytest.importorskip("gensim")
    path = tmp_path / "tiny.txt"
    path.write_text("2 3\nKey 3 0 4\nlock 0 1 0\n")
    embedded = WordVectors.load(path).embed(["key", "keys", "unseen"])
    assert np.allclose(embedded[0], [0.6, 0, 0.8])
    assert embedded[0] @ embedded[1] > 0.9


def test_a_broken_file_is_an_error(tmp_path: Path) -> None:
    path = tmp_path / "broken.txt"
    path.write_text("not vectors")
    with pytest.raises(ModelUnavailable, match="word2vec"):
        WordVectors.load(path)
