from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine import intent_of
from knowqa_engine.language.intent import decide

QUESTIONS = """
    Where is the spare key?
    where is the spare key
    where's the key
    whats the wifi password
    Who founded the workshop.
    how much does membership cost
    in which year did it open
    is the shop open on Sundays
    does Anna have a car
    can I bring a guest
    do we have milk
    will Boris come tomorrow
    was the meeting moved
    Hi! where is the key
    hello, when does the shop open
    ok so what time is the meeting
    thanks, and who has it now
    tell me about the laser cutter
    please remind me where I put the key
    I wonder who has the key
    I forgot where I parked
    The key is in the drawer?
    I lost mine. Where is the spare key
    Where is the key? Thanks!
    where is the key?? 🙏
    if it rains, where do we meet
    when the alarm rings, what should I do
    how to book the laser cutter
    what about Boris
    and on Saturday
    parking
    Who wrote "Dune"?
    Где запасной ключ?
    где запасной ключ
    а где ключ
    сколько стоит абонемент
    во сколько открывается мастерская
    в каком году её основали
    у кого ключ
    когда встреча
    когда придёт курьер, который везёт стол
    как оформить возврат, если чека нет
    есть ли парковка
    можно ли прийти с гостем
    Привет! подскажи пароль от вайфая
    Добрый день, когда вы открываетесь
    скажите пожалуйста где ключ
    ключ где лежит
    пароль какой
    а в субботу
    Ключ в ящике?
    что такое Kubernetes
"""

STATEMENTS = """
    I put the spare key in the blue drawer.
    the wifi password is hunter2
    Hi, the meeting moved to Friday
    Thanks to Anna the roof is fixed.
    When the alarm rings, leave by the back door.
    When Anna is away, Boris waters the plants
    What we need is a new printer.
    Will is my brother
    Will Smith lives in Los Angeles.
    May 5 is a holiday
    Do not use the table saw
    don't forget the meeting is at 5
    Should you need help, call Anna.
    I know where the key is
    Whoever leaves last locks the door.
    However, the shop is closed on Sundays.
    The form is at https://example.org/form?id=3
    Her favourite book is "Who Moved My Cheese?"
    No dogs are allowed
    Good coffee is on the third floor
    Morning shifts start at 6
    List price is 40 euros
    Anna left
    The belt came from W. H. Earl
    Я положила ключ в синий ящик.
    ключ в ящике
    пароль 1234
    Привет, встреча перенесена на пятницу
    Когда идёт дождь, крыша течёт.
    Как только придёт курьер, позвоните Анне
    Как правило мы закрываемся в девять
    кто-то забыл зонт
    Где-то в подвале лежит дрель
    Анна сказала, что ключ у Бориса
    Я знаю, где ключ
    ключ там где сейф
    Пока Анна в отпуске, ключ у Бориса
    Нет горячей воды до пятницы
    До завтра склад закрыт
    Так как склад закрыт, ключ у Анны
"""

SMALL_TALK = """
    hi
    Hello there!
    Good morning 🙂
    thanks
    Thank you very much!
    thanks for the help
    ok, thanks
    great thanks
    Hi, how are you?
    how are you doing
    what's up
    bye
    that's wrong
    👍
    ?
    Привет
    Здравствуйте!
    Добрый день
    спасибо большое
    Привет, как дела?
    ок, понял
    пока
    Спасибо за помощь)
"""


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        (line.strip(), intent)
        for intent, lines in (("question", QUESTIONS), ("statement", STATEMENTS), ("small_talk", SMALL_TALK))
        for line in lines.strip().splitlines()
    ],
)
def test_intent(message, intent):
    assert intent_of(message) == intent


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("the meeting is in what room", "question"),
        ("не знаешь, где ключ", "question"),
        ("when it rains the roof leaks", "statement"),
        ("Anna, who is our treasurer, lives in Riga", "statement"),
        ("Что касается отпуска, он в июле.", "statement"),
        ("Вряд ли Борис придёт", "statement"),
        ("Кто уходит последним, тот запирает дверь.", "statement"),
    ],
)
def test_a_misleading_wording_is_at_worst_unsure(message, intent):
    assert intent_of(message) in (intent, "unsure")


def test_messages_never_trained_on_are_seldom_stored_wrongly_or_missed():
    counts = Counter()
    for block in (Path(__file__).parent / "unseen_messages.txt").read_text(encoding="utf-8").split("# ")[1:]:
        label, *messages = block.splitlines()
        counts.update((label, intent_of(message)) for message in messages)
    assert counts["question", "statement"] + counts["small_talk", "statement"] <= 0.03 * counts.total()
    missed = counts["statement", "question"] + counts["statement", "small_talk"] + counts["question", "small_talk"]
    assert missed <= 0.05 * counts.total()
    assert sum(count for (_, intent), count in counts.items() if intent == "unsure") <= 0.15 * counts.total()


@pytest.mark.parametrize(
    ("chances", "intent"),
    [
        ((0.05, 0.9, 0.05), "statement"),
        ((0.3, 0.7, 0.0), "unsure"),
        ((0.0, 0.3, 0.7), "unsure"),
        ((0.4, 0.1, 0.5), "question"),
        ((0.1, 0.1, 0.8), "small_talk"),
    ],
)
def test_only_a_sure_statement_is_stored(chances, intent):
    assert decide(chances, (0.2, 0.8)) == intent


def test_a_text_too_long_to_ask_is_told():
    assert intent_of("Why do we meet? " + "We meet to plan the week. " * 50) == "statement"


@given(st.text())
def test_any_text_has_an_intent(text):
    assert intent_of(text) in ("question", "statement", "small_talk", "unsure")
