import pytest
from hypothesis import given
from hypothesis import strategies as st
from telegram import Message

from bot.plain import text_of
from tests.bot.people import entity

URL = "https://example.org/rota"


def plain(**fields):
    return text_of(Message.de_json({"message_id": 1, "date": 1, "chat": {"id": 1, "type": "private"}, **fields}))


def paragraph(*text):
    return {"type": "paragraph", "text": list(text)}


@pytest.mark.parametrize(
    ("text", "struck", "linked", "expected"),
    [
        ("🎉 The party is on Friday Saturday.", "Friday", None, "🎉 The party is on Saturday."),
        ("It is on Saturday or Friday.", " or Friday", None, "It is on Saturday."),
        ("Buy:\nmilk eggs\ntea", "milk", None, "Buy:\neggs\ntea"),
        ("All of it", "All of it", None, ""),
        ("😀😀 The rota is here now.", None, "here ", f"😀😀 The rota is here ({URL}) now."),
        (f"See {URL}", None, URL, f"See {URL}"),
        ("The old rota is gone.", "old", "old rota", f"The rota ({URL}) is gone."),
        ("Use this page the wiki.", "this page", "page", "Use the wiki."),
    ],
)
def test_struck_words_go_and_addresses_stay(text, struck, linked, expected):
    entities = [entity(text, linked, "text_link", url=URL)] if linked else []
    entities += [entity(text, struck, "strikethrough")] if struck else []
    assert plain(text=text, entities=entities) == plain(caption=text, caption_entities=entities) == expected


@given(st.lists(st.tuples(st.text("aя😀", min_size=1), st.booleans()), min_size=1))
def test_exactly_the_words_that_are_not_struck_are_left(words):
    numbered = [(f"<{number}{word}>", struck) for number, (word, struck) in enumerate(words)]
    text = " ".join(word for word, _ in numbered)
    entities = [entity(text, word, "strikethrough") for word, struck in numbered if struck]
    assert plain(text=text, entities=entities) == " ".join(word for word, struck in numbered if not struck)


def test_a_rich_message_keeps_its_headings_lists_tables_and_links():
    def row(*texts, **fields):
        return [{"text": text, "align": "left", "valign": "top", **fields} for text in texts]

    struck, link = {"type": "strikethrough", "text": "Friday"}, {"type": "url", "text": "rota", "url": URL}
    items = [
        {"label": "1.", "blocks": [paragraph("Pack")]},
        {"label": "•", "blocks": [paragraph("Pay")], "has_checkbox": True, "is_checked": True},
        {"label": "•", "blocks": [paragraph(struck)]},
    ]
    blocks = [
        {"type": "heading", "text": "Trip", "size": 1},
        paragraph("We go on ", struck, " ", {"type": "bold", "text": ["Saturday"]}, ", see the ", link, "."),
        {"type": "divider"},
        {"type": "list", "items": items},
        {"type": "table", "cells": [row("Who", "Room", is_header=True), row("Ben", "4"), row("Mia", "7")]},
        {"type": "details", "summary": "More", "blocks": [{"type": "photo", "caption": {"text": "The hut"}}]},
    ]
    assert plain(rich_message={"blocks": blocks}).splitlines() == [
        "Trip",
        f"We go on Saturday, see the rota ({URL}).",
        "1. Pack",
        "• [x] Pay",
        "Who: Ben; Room: 4",
        "Who: Mia; Room: 7",
        "More",
        "The hut",
    ]
