import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowqa_engine.documents import read_text
from knowqa_engine.documents.blocks import MAX_PASSAGE_CHARS
from knowqa_engine.language.segment import MAX_SENTENCE_CHARS
from tests.documents.samples import HOLIDAYS, texts

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
words = st.text("abcdefоптё", min_size=1, max_size=9)
sentences = st.lists(words, min_size=4, max_size=25).map(lambda found: f"The {' '.join(found)} ended.")


def read(text):
    return [(passage.place.heading, passage.text) for passage in read_text(text).passages]


@pytest.mark.parametrize(
    "prose",
    [
        "The product 2*3*4 is less than <limit> & more than a_b_c.",
        "1990. The year the wall came down.",
        "# of guests is limited to ten.",
        "> 5 is the threshold, see [1] and *never* `guess` &amp; \\* more.",
        "Why? Nobody knows.",
    ],
)
def test_prose_is_not_markup(prose):
    assert read(f"{prose}\n\n{HOLIDAYS}") == [(None, prose), (None, HOLIDAYS)]


def test_markdown_loses_its_markup_but_not_its_prose():
    text = (
        "---\ntitle: Notes\n---\n# A\n\n## B\n\n**Bold** [link](http://x.test) 2*3*4 <name> ~~old~~\n\n```\n# code\n```"
    )
    assert read(text) == [(None, "title: Notes"), ("A > B", "Bold link 2*3*4 <name>"), ("A > B", "# code")]


@pytest.mark.parametrize("title", ["", "# Notes\n\n"])
@pytest.mark.parametrize(
    ("first", "second", "word"),
    [
        ("equip-", "ment", "equipment"),
        ("equip\xad", "ment", "equipment"),
        ("well-", "known", "well-known"),
        ("high-", "er", "higher"),
        ("COVID-", "19", "COVID-19"),
        ("из-", "за", "из-за"),
        ("из-", "вестный", "известный"),
        ("кто-", "нибудь", "кто-нибудь"),
        ("мес-", "то", "место"),
        ("log-", "in", "log-in"),
        ("plant-", "desk@example.org", "plant-desk@example.org"),
        ("desk@plant-", "room.org", "desk@plant-room.org"),
        ("desk@", "example.org", "desk@example.org"),
        ("www.green-", "tea.test", "www.green-tea.test"),
        ("мой-", "сайт.рф", "мой-сайт.рф"),
        ("password amber-", "falcon", "password amber-falcon"),
        ("https://x.test/", "a/b", "https://x.test/a/b"),
    ],
)
def test_a_broken_word_is_rejoined_and_a_real_hyphen_kept(title, first, second, word):
    text = f"{title}Every log-in page tells the story of the {first}\n{second} again."
    assert read(text)[0][1] == f"Every log-in page tells the story of the {word} again."


@pytest.mark.parametrize("text", ["#\xa0Notes\n\nAll is well.", "# Notes\n\nAll \x1b[32mis\x1b[0m we\0ll."])
def test_stray_characters_change_nothing(text):
    assert texts(text) == ["All is well."]


@pytest.mark.parametrize("tag", ["<script>", "<style>", "<title>", "<!--", "<s>", "<script>alert(1)</script>"])
@pytest.mark.parametrize("sentence", ["Never paste {} here.", "Не вставляйте {} сюда."])
def test_a_tag_that_a_sentence_speaks_of_is_text(sentence, tag):
    text = f"# Rules\n\n{sentence.format(tag)}\n\nIt ends in `</script>`."
    assert read(text) == [("Rules", sentence.format(tag)), ("Rules", "It ends in </script>.")]


def test_ligatures_and_invisible_characters_read_as_typed():
    assert read("The o\ufb03ce \ufb01le\xa0is con\xadfi\u200bdential, и\u0306.") == [
        (None, "The office file is confidential, й.")
    ]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_fields_stay_lines(name):
    lines = "Wi-Fi password: tulip42\nOffice phone: 555 0100\ndoor code: 7741"
    assert texts(lines, name) == [lines]


def test_a_list_stays_whole_with_its_wrapped_items():
    text = "To leave:\n\n1. Switch off the lights on\n   the second floor.\n\n   Ask Tom first.\n\n2. Lock up."
    expected = "To leave:\n1. Switch off the lights on the second floor.\nAsk Tom first.\n2. Lock up."
    assert texts(text, "a.txt") == texts(text, "a.md") == [expected]


@pytest.mark.parametrize(
    "faq", ["Q: {}\nA: {}\n\nQ: {}\nA: {}", "{}\n{}\n\n{}\n\n{}", "Вопрос: {}\nОтвет: {}\nВопрос: {}\nОтвет: {}"]
)
def test_a_question_heads_its_answer(faq):
    pairs = [("Can I bring my dog?", "Yes, on Fridays."), ("Where do I park?", "Behind the shop.")]
    assert read(faq.format(*pairs[0], *pairs[1])) == pairs


@quick
@given(st.lists(sentences, min_size=1, max_size=30), st.integers(45, 120))
def test_hard_wrapping_changes_nothing(parts, width):
    paragraph = " ".join(parts)
    assert " ".join(text for _, text in read(textwrap.fill(paragraph, width))) == paragraph


@quick
@given(st.lists(sentences, min_size=1, max_size=60))
def test_only_a_long_paragraph_is_split_and_only_at_sentence_ends(parts):
    paragraph = " ".join(parts)
    pieces = [text for _, text in read(paragraph)]
    assert " ".join(pieces) == paragraph
    assert len(pieces) == -(-len(paragraph) // MAX_PASSAGE_CHARS)
    assert all(piece.endswith(" ended.") for piece in pieces)


@quick
@given(st.lists(st.text() | st.sampled_from(["\n", "\n\n", "# ", "- ", "1. ", "?", "===", "|-|-|", "*", "<p>", "-\n"])))
def test_any_text_gives_tidy_passages(parts):
    for passage in read_text("".join(parts)).passages:
        assert passage.text == passage.text.strip() != ""
        assert passage.text.encode().decode() == passage.text


def test_text_with_no_full_stop_is_cut():
    assert max(len(text) for _, text in read("word " * 5000)) <= MAX_PASSAGE_CHARS + MAX_SENTENCE_CHARS
