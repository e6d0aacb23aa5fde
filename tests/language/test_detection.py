import pytest

from knowqa_engine.language.detection import message_language


@pytest.mark.parametrize(
    ("message", "language"),
    [
        ("Thanks", "en"),
        ("WHERE IS THE KEY", "en"),
        ("Who wrote Мастер и Маргарита?", "en"),
        ("Спасибо", "ru"),
        ("Пароль от Wi-Fi висит на холодильнике.", "ru"),
        ("Где Visual Studio Code Insiders?", "ru"),
        ("IT отдел на третьем этаже.", "ru"),
        ("", None),
        ("42? 👍", None),
        ("你好", None),
    ],
)
def test_a_reply_is_in_the_language_of_the_message(message, language):
    assert message_language(message) == language
