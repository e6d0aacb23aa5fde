import zipfile
from datetime import UTC, datetime, timedelta
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine import UnreadableDocument
from knowqa_engine.history import read_history
from knowqa_engine.limits import MAX_FACT_CHARS
from tests.history.exports import START, android, html_message, html_page, ios, message, telegram


def read(data, name="export", zone=UTC):
    return read_history(data.encode() if isinstance(data, str) else data, name, zone)


def said(data, name="export"):
    return [(each.speaker, each.text) for each in read(data, name).messages]


def test_telegram_messages_with_entities_replies_and_forwards():
    entities = [
        "The party is on ",
        {"type": "strikethrough", "text": "Friday"},
        " ",
        {"type": "bold", "text": "Saturday"},
        ", see ",
        {"type": "text_link", "text": "the map", "href": "https://example.org/map"},
    ]
    first, second, third = read(
        telegram(
            {"id": 1, "type": "service", "date": "2026-03-14T12:01:00", "action": "topic_created", "text": ""},
            message(2, "Anna", entities, reply_to_message_id=1),
            message(3, "Ben", "", photo="(File not included.)"),
            message(4, "Ольга", "Буду\0.", reply_to_message_id=2),
            message(5, "Ben", "I moved to Leeds.", forwarded_from="Carl", from_id="channel42"),
        )
    ).messages
    assert first.text == "The party is on Saturday, see the map (https://example.org/map)"
    assert (first.time, first.author, first.reply_to) == (START + timedelta(minutes=2), "telegram:11", None)
    assert (second.speaker, second.text, second.reply_to) == ("Ольга", "Буду.", first.number)
    assert (third.speaker, third.author) == ("Carl", "telegram:-1000000000042")


def test_an_older_telegram_export_has_its_times_in_the_zone_of_the_memory():
    old = message(0, "Anna", "Hello") | {"date_unixtime": None, "from": None, "from_id": 11}
    (only,) = read(telegram(old), zone=ZoneInfo("Europe/Moscow")).messages
    assert (only.time, only.speaker, only.author) == (START, "Deleted Account", "telegram:11")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (telegram(message(1, "Anna", "Hi"), message(2, "Ben", "Hi"))[:-30], "cut short"),
        (telegram(message(1, "Anna", 5)), "damaged"),
        (telegram(message(1, "Anna", "Hi", date_unixtime="9" * 30)), "damaged"),
        (telegram(message(1, "Anna", "")), "no text messages"),
        ('{"about": "Here is the data you requested. Remember: Telegram is ad free", "chats": {}}', "one chat"),
        ("31/31/2026, 09:00 - Anna: Hi", "do not exist"),
    ],
)
def test_what_cannot_be_read_names_the_cause(data, cause):
    with pytest.raises(UnreadableDocument, match=cause):
        read(data)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"PK\x03\x04 broken",
        '{"messages": [{"role": "user", "content": "Hi"}]}',
        "14.03.2026, 09:00 - Doors open\n14.03.2026, 10:00 - Talk: bees\n14.03.2026, 12:00 - Lunch",
        "Notes\n14/03/2026, 09:00 - Anna: Hi",
    ],
)
def test_other_files_are_no_history(data):
    assert read(data) is None


@pytest.mark.parametrize(
    "stamp",
    [
        "14/03/2026, 21:05 - ",
        "3/14/26, 9:05 PM - ",
        "3/14/26, 9:05\u202fPM - ",
        "14/03/26, 9:05 pm - ",
        "14.03.2026, 21:05 - ",
        "14.03.26, 9:05 ПП - ",
        "2026-03-14, 9:05 p.m. - ",
        "[14/03/2026, 21:05:00] ",
        "[3/14/26, 9:05:00\u202fPM] ",
        "\u200e[14.03.2026, 21:05:00] ",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_whatsapp_times_in_each_locale(stamp, encoding):
    history = read(f"{stamp}Anna Lee: Note: at 10:30\r\n\r\nand after\r\n".encode(encoding))
    (only,) = history.messages
    assert (only.speaker, only.text) == ("Anna Lee", "Note: at 10:30\n\nand after")
    assert (only.time, history.warnings) == (datetime(2026, 3, 14, 21, 5, tzinfo=UTC), ())


@pytest.mark.parametrize(
    ("stamps", "first", "is_sure"),
    [
        (["1/2/26, 12:05 AM", "1/13/26, 1:00 PM"], "2026-01-02 00:05", True),
        (["1/2/26, 12:05 PM", "13/2/26, 1:00 PM"], "2026-02-01 12:05", True),
        (["05/02/2026, 10:00", "03/04/2026, 10:00"], "2026-02-05 10:00", True),
        (["01.02.2026, 10:00"], "2026-02-01 10:00", True),
        (["01/02/2026, 10:00", "01/03/2026, 10:00"], "2026-01-02 10:00", False),
        (["1/2/26, 3:00 PM"], "2026-01-02 15:00", False),
        (["01/02/2026, 15:00"], "2026-02-01 15:00", False),
    ],
)
def test_the_order_of_day_and_month_comes_from_the_whole_file(stamps, first, is_sure):
    history = read("".join(f"{stamp} - Anna: Hi\n" for stamp in stamps))
    assert (f"{history.messages[0].time:%Y-%m-%d %H:%M}", not history.warnings) == (first, is_sure)


def test_android_notices_and_placeholders_are_left_out():
    lines = [
        "Messages and calls are end-to-end encrypted. No one outside of this chat can read them.",
        'Anna created group "Trip: 2026"',
        "Ольга изменила тему на «Поход: май»",
        "Anna added Ben",
        "Anna: <Media omitted>",
        "Ольга: <Без медиафайлов>",
        "Ben: This message was deleted",
        "Ольга: Данное сообщение удалено",
        "Ben: null",
        "Ben: IMG-20260314-WA0001.jpg (file attached)\nOur new van",
        "+44 7700 900123: We leave at ~9~ 10, in ~5 cars <This message was edited>",
    ]
    assert said(android(lines)) == [("Ben", "Our new van"), ("+44 7700 900123", "We leave at 10, in ~5 cars")]


def test_ios_notices_and_placeholders_are_left_out():
    lines = [
        "Trip: \u200eMessages and calls are end-to-end encrypted.",
        "Ben: \u200eAnna added Ben",
        "Anna: \u200eimage omitted",
        "Anna: plan.pdf • \u200e3 pages \u200edocument omitted",
        "Ольга: Наш дом \u200eизображение отсутствует",
        "Anna: \u200e<attached: 00000012-PHOTO-2026-03-14.jpg>",
        "~\u202fCarl: @\u2068Anna\u2069 has the key \u200e<This message was edited>",
    ]
    assert said(ios(lines)) == [("Ольга", "Наш дом"), ("Carl", "@Anna has the key")]


def test_a_zip_gives_its_chat_and_says_that_the_media_were_left():
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_chat.txt", ios(["Anna: Hi"]))
        archive.writestr("00000012-PHOTO.jpg", b"\xff\xd8\xff")
    assert said(packed.getvalue()) == [("Anna", "Hi")]
    assert "other files" in read(packed.getvalue()).warnings[0]


@given(st.lists(st.tuples(st.integers(1, 6000), st.sampled_from(" \n")), min_size=1, max_size=6))
def test_a_long_message_is_split_and_loses_no_letter(words):
    text = "".join("x" * length + space for length, space in words)
    parts = [part for _, part in said(telegram(message(1, "Anna", text)))]
    assert max(map(len, parts)) <= MAX_FACT_CHARS
    assert "".join(parts).count("x") == text.count("x")


def test_telegram_html_with_joined_messages_replies_and_forwards():
    reply = '<div class="reply_to details">In reply to <a href="#go_to_message1">this message</a></div>'
    first_said = '<span class="date details" title="01.02.2026 10:00:00 UTC+00:00"> 01.02.2026 10:00:00</span>'
    forward = (
        f'<div class="forwarded body"><div class="from_name">Ben {first_said}</div><div class="text">Hi</div></div>'
    )
    page = html_page(
        html_message(1, "Ольга", 'On <s>Friday</s> <strong>Saturday</strong><br>see <a href="https://a.org">this</a>'),
        html_message(2, None, "Tea &amp; &lt;cake&gt;"),
        html_message(3, "Anna", f'{reply}<div class="text">ok</div>'),
        html_message(4, "Anna", forward),
        html_message(5, None, '<div class="media_wrap clearfix"><div class="body">Photo</div></div>'),
    )
    assert [(each.speaker, each.text, each.time, each.reply_to) for each in read(page).messages] == [
        ("Ольга", "On Saturday\nsee this (https://a.org)", START + timedelta(minutes=1), None),
        ("Ольга", "Tea & <cake>", START + timedelta(minutes=2), None),
        ("Anna", "ok", START + timedelta(minutes=3), 1),
        ("Ben", "Hi", datetime(2026, 2, 1, 10, tzinfo=UTC), None),
    ]
    assert (
        read(html_page(html_message(0, "Anna", "Hi", zone="")), zone=ZoneInfo("Europe/Moscow")).messages[0].time
        == START
    )
    assert read("<!DOCTYPE html><html><body><div class='history'>Founded in 1900.</div>") is None


def test_a_zip_of_html_pages_is_one_chat_and_is_refused_once_a_member_has_opted_out():
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number in (10, "", 2):
            archive.writestr(f"Chat/messages{number}.html", html_page(html_message(number or 1, "Ben", f"p{number}")))
    assert [text for _, text in said(packed.getvalue())] == ["p", "p2", "p10"]
    for data in (packed.getvalue(), html_page(html_message(1, "Ben", "Hi"))):
        with pytest.raises(UnreadableDocument, match=r"opted out.*JSON"):
            read_history(data, "export", UTC, {"telegram:12": "Benedict"})
