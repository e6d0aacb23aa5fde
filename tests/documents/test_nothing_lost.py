"""Every word written into a file comes out, or is named in a warning."""

import json
import re
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.documents.samples import read_here
from tests.documents.writers import TABLE_WRITERS, WRITERS, Section, as_eml, as_srt, zipped

quick = settings(max_examples=15, derandomize=True, deadline=None, database=None)
thorough = settings(quick, max_examples=300)

# Each "W" becomes a word that occurs nowhere else.
PHRASES = ["W", "W W W.", "W: W", "W W?", "1. W", "- W", "(W)", "[W]", "{W}", "W < W > W", "W & W", "2.1 W", "W 15.20"]
PHRASES += ["W:", "Total W 5", "[x] W [ ] W", "<W>", "<script> W", "W <style> W", "<!-- W", "[W]: W", "W | W", "*W"]
MARKDOWN = [
    "~~W~~",
    "`W`",
    "# W",
    "> W",
    "\n",
    "\n\n",
    "\n```\n",
    "|W|W|\n|-|-|\n|W|W|W|",
    "<div>W",
    "<b>W",
    "W[^1]\n\n[^1]: W",
]
MARKDOWN += [
    "\n" + "".join(f"{'  ' * depth}- W\n" for depth in range(40)),
    "<textarea>",
    "<title>",
    "<?W",
    "<s>",
    "<svg>",
]
TAGS = "p div ul ol li table tr td th caption h2 b s sup dl dt dd pre br form label button textarea".split()

lines = st.lists(st.sampled_from(PHRASES), min_size=1, max_size=3).map(" ".join)
cells = st.sampled_from(["W", "W", "W W", "", "", "5", "2024", "Name", "Price", "W:", "Total", "(W)"])
tables = st.integers(1, 6).flatmap(
    lambda width: st.lists(st.lists(cells, min_size=width, max_size=width), min_size=1, max_size=7)
)
sections = st.lists(
    st.tuples(lines, st.lists(lines, max_size=3), st.lists(lines, max_size=2), st.just([]) | tables),
    min_size=1,
    max_size=3,
)
values = st.recursive(
    lines | st.none() | st.integers() | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["W", "W W", "W_W"]), inner),
    max_leaves=10,
)


def with_words(model, alphabet="bcdfghklmn"):
    """The model with its own words, and those words."""
    words = (f"Zo{''.join(alphabet[int(digit)] for digit in str(number))}a" for number in count(100))
    text = re.sub("W", lambda _: next(words), json.dumps(model))
    return json.loads(text), set(re.findall(r"Zo[^\W_]{3,}?a", text))


def lost(words, data, name):
    contents = read_here(data, name)
    found = " ".join([*contents.warnings, *(f"{each.place.heading} {each.text}" for each in contents.passages)])
    return {word for word in words if word not in found}


@pytest.mark.parametrize("extension", WRITERS)
@quick
@given(sections)
def test_documents(extension, model):
    model = [(*section[:3], section[3] * (extension != "txt")) for section in model]
    model, words = with_words(model)
    assert not lost(words, WRITERS[extension]([Section(*section) for section in model]), f"file.{extension}")


@pytest.mark.parametrize("extension", TABLE_WRITERS)
@quick
@given(tables)
def test_tables(extension, model):
    model, words = with_words(model, "бвгджзклмн")
    assert not lost(words, TABLE_WRITERS[extension](model), f"file.{extension}")


@thorough
@given(tables)
def test_any_grid(model):
    model, words = with_words(model)
    assert not lost(words, TABLE_WRITERS["csv"](model), "file.csv")


@pytest.mark.parametrize(
    "write",
    [
        as_srt,
        lambda cues: b"WEBVTT\n\n" + as_srt(cues).replace(b",000", b".000"),
        lambda lines: as_eml("\n".join(lines)),
        lambda lines: zipped({f"{at}.md": line for at, line in enumerate(lines)}),
    ],
    ids=["srt", "vtt", "eml", "zip"],
)
@quick
@given(st.lists(lines, min_size=1, max_size=5))
def test_lines(write, model):
    model, words = with_words(model)
    assert not lost(words, write(model), "file")


@thorough
@given(st.lists(st.sampled_from(PHRASES + MARKDOWN), max_size=8), st.sampled_from([" ", "\n", "\n\n"]))
def test_markdown(parts, separator):
    text, words = with_words(separator.join(parts))
    assert not lost(words, text, "file.md")


@thorough
@given(
    st.lists(st.sampled_from([" W "] * 20 + [f"<{end}{tag}>" for tag in TAGS for end in ("", "", "/")]), max_size=20)
)
def test_tag_soup(parts):
    text, words = with_words("<body>" + "".join(parts))
    assert not lost(words, text, "file.html")


@thorough
@given(values)
def test_json(model):
    model, words = with_words([model, {"W": "W"}][::-1])
    assert not lost(words, json.dumps(model), "file.json")
