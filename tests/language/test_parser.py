import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from knowqa_engine.errors import ModelUnavailable
from knowqa_engine.language.compact.decoding import best_tree
from knowqa_engine.language.parser import COMPACT, MAX_WORDS, Parser


@pytest.fixture(scope="module")
def parser() -> Parser:
    return Parser()


@pytest.mark.parametrize(
    ("text", "arcs"),
    [
        ("I put the spare key in the blue drawer.", "I nsubj put, key obj put, in case drawer"),
        ("the wifi password is Tr0ub4dor&3", "password nsubj Tr0ub4dor&3, is cop Tr0ub4dor&3"),
        ("Zorbix grabbed the blicket there.", "Zorbix nsubj grabbed, blicket obj grabbed"),
        ("where did priya leave the projector", "priya nsubj leave, projector obj leave"),
        ("What is Ben's phone number?", "number nsubj What, Ben nmod number"),
        ("Олег отдал пропуск Ирине.", "Олег nsubj отдал, пропуск obj отдал, Ирине iobj отдал"),
        ("где лежит запасной ключ", "ключ nsubj лежит, запасной amod ключ"),
    ],
)
def test_everyday_sentences(parser: Parser, text: str, arcs: str) -> None:
    ((sentence,),) = parser.parse([text])
    found = {f"{word.form} {word.relation} {sentence.words[word.head].form}" for word in sentence.words}
    assert set(arcs.split(", ")) <= found


def test_a_batch_keeps_its_order_and_languages(parser: Parser) -> None:
    parsed = parser.parse(["Tom left. Mia came back home.", "", "Пароль от wifi — maple42.", "Hi"])
    assert [[sentence.language for sentence in text] for text in parsed] == [["en", "en"], [], ["ru"], ["en"]]
    assert [sentence.text for sentence in parsed[0]] == ["Tom left.", "Mia came back home."]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(text=st.text(max_size=40) | st.text("ab яю.,!'1_\n", max_size=40))
def test_any_text_gives_trees_with_true_offsets(parser: Parser, text: str) -> None:
    for sentence in parser.parse([text])[0]:
        assert text[sentence.start : sentence.end] == sentence.text
        assert all(text[word.start : word.end] == word.form for word in sentence.words)
        assert [word.head for word in sentence.words].count(-1) == 1


def test_a_run_on_sentence_is_parsed_in_pieces(parser: Parser) -> None:
    assert [len(sentence.words) for sentence in parser.parse(["go " * (MAX_WORDS + 5)])[0]] == [MAX_WORDS, 5]


def test_threads_agree(parser: Parser) -> None:
    texts = ["Noor went to the lab.", "Маша взяла ноутбук."] * 4
    with ThreadPoolExecutor(4) as pool:
        assert [parsed[0] for parsed in pool.map(lambda text: parser.parse([text]), texts)] == parser.parse(texts)


def test_a_folder_loads_quietly_and_offline(
    parser: Parser, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("the parser used the network"))
    copy = Parser(str(shutil.copytree(COMPACT, tmp_path / "models")))
    assert copy.parse(["Tom left."]) == parser.parse(["Tom left."])
    assert copy.version.partition("-")[2] == parser.version.partition("-")[2]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "text",
    [
        "When the storm that had been forecast for days at last reached the coast, nobody, it seems, was ready!!! "
        "Call 555-0142 or see https://example.org/a/very/long/address?with=words. Hi. buffalo buffalo and or of the",
        "Когда буря, которую обещали уже неделю, дошла до берега, никто не был готов?! Ёлка — в «гараже». и в на но",
    ],
)
def test_the_converted_models_parse_as_stanza_does(parser: Parser, text: str) -> None:
    assert parser.parse([text]) == Parser(str(COMPACT)).parse([text])


@given(arrays(np.float32, st.integers(2, 5).map(lambda size: (size, size)), elements=st.integers(-9, 9)))
def test_decoding_finds_the_best_tree_with_one_root(arcs: np.ndarray) -> None:
    words = np.arange(len(arcs))
    candidates = (np.array([0, *heads]) for heads in product(words, repeat=len(arcs) - 1) if heads.count(0) == 1)
    trees = [heads for heads in candidates if not reduce(lambda above, _: heads[above], words, heads).any()]
    found = best_tree(arcs)
    assert any((found == tree).all() for tree in trees)
    assert arcs[words, found].sum() == max(arcs[words, tree].sum() for tree in trees)


def test_once_converted_the_models_need_no_torch(tmp_path: Path) -> None:
    Parser(cache_dir=tmp_path).load("en")
    program = (
        "import pathlib, sys; from knowqa_engine.language.parser import Parser; "
        "print(len(Parser(cache_dir=pathlib.Path(sys.argv[1])).parse(['Tom left.'])[0]), 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).split() == ["1", "False"]


def test_a_cache_that_cannot_be_written_is_done_without(parser: Parser, tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    assert Parser(cache_dir=tmp_path / "file").parse(["Tom left."]) == parser.parse(["Tom left."])


def test_a_folder_without_models_is_an_error(tmp_path: Path) -> None:
    with pytest.raises(ModelUnavailable, match="compact"):
        Parser(str(tmp_path)).parse(["Tom left."])
