from string import Formatter

from hypothesis import given
from hypothesis import strategies as st

from bot import wording
from bot.markup import Span, to_messages
from tests.bot.telegram_html import parse_html, utf16_length

texts = st.lists(st.sampled_from(["<b>", "</blockquote>", "&amp;", "&", "<3", "😀", "я", " ", "\n", "word"])).map(
    "".join
)
spans = st.lists(st.builds(Span, texts | st.text(), st.booleans(), st.booleans()))


def squeezed(parts):
    return "".join("".join(parts).split())


@given(spans)
def test_text_arrives_as_typed(spans):
    plain = "".join(span.text for span in spans)
    assert [parse_html(html).text for html in to_messages(spans, 10**6)] == ([plain] if plain.strip() else [])


@given(spans, st.integers(2, 40))
def test_pieces_fit_and_keep_every_word_and_its_style(spans, limit):
    pieces = [parse_html(html) for html in to_messages(spans, limit)]
    assert all(piece.text.strip() and utf16_length(piece.text) <= limit for piece in pieces)
    assert squeezed(piece.text for piece in pieces) == squeezed(span.text for span in spans)
    for tag, style in (("b", "bold"), ("blockquote", "quoted")):
        styled = (text for piece in pieces for each, text in piece.styled if each == tag)
        assert squeezed(styled) == squeezed(span.text for span in spans if getattr(span, style))


def test_a_piece_ends_at_a_line_or_a_word():
    assert to_messages("one two\nsix ten eleven", 12) == ["one two\n", "six ten ", "eleven"]


def test_both_languages_have_the_same_blanks():
    def blanks(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    phrases = [each for each in vars(wording).values() if isinstance(each, wording.Phrase)]
    assert phrases and [each for each in phrases if blanks(each.en) != blanks(each.ru)] == []
