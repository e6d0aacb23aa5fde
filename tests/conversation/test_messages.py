"""Who said what and when, through `tell` and `ask` with the shipped models."""

from datetime import UTC, datetime, timedelta

import pytest

MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)


def chat(memory, *lines):
    """Lines of "Speaker: text", a minute apart."""
    said = (line.split(": ", 1) for line in lines)
    return [memory.tell(text, speaker, time=MONDAY + timedelta(minutes=at)) for at, (speaker, text) in enumerate(said)]


@pytest.mark.parametrize(
    ("lines", "question", "expected"),
    [
        (["Anna: wifi pw: otter-42"], "what's the wifi password", "otter-42"),
        (["Anna: the call is tomorrow at 11am"], "when is the call", "3 March 2026 at 11am"),
        (["Anna: I renewed the insurance last month."], "When did Anna renew the insurance?", "February 2026"),
        (["Олег: Вчера отправил счёт заказчику."], "Когда Олег отправил счёт?", "1 марта 2026"),
        (["Anna: The bins go out on Friday."], "When do the bins go out?", "Friday"),
        (["Anna: Refunds arrive in three days."], "How long do refunds take?", "three days"),
        (["Anna: who has the projector?", "Tom: me"], "Who has the projector?", "Tom"),
        (["Anna: I bought the paint.", "Tom: I bought the brushes."], "Who bought the brushes?", "Tom"),
        (["Anna: I bought the paint.", "Tom: I bought the brushes."], "What did Anna buy?", "the paint"),
        (["Anna: What is the van's plate? KX19 TRV"], "What is the van's plate?", "KX19 TRV"),
    ],
)
def test_the_answer_is_what_was_meant(memory, lines, question, expected):
    chat(memory, *lines)
    assert memory.ask(question).text in (expected, f"on {expected}", f"in {expected}")


def test_a_reply_is_cited_after_its_question_however_late_it_comes(memory):
    asked, *_ = chat(memory, "Anna: Which room is the audit in?", "Tom: lunch anyone", "Ida: sure", "Tom: great")
    memory.tell("the blue one, second floor", "Sam", time=MONDAY + timedelta(days=2), reply_to=asked.id)
    answer = memory.ask("Which room is the audit in?")
    assert "blue" in answer.text
    assert [each.speaker for each in answer.citations[:2]] == ["Anna", "Sam"]


@pytest.mark.parametrize("order", [1, -1])
def test_what_was_said_later_wins_whatever_the_order_of_storing(memory, order):
    for code, days in [("1111", 0), ("2222", 30)][::order]:
        memory.tell(f"The door code is {code}.", "Anna", time=MONDAY + timedelta(days))
    assert memory.ask("what is the door code?").text == "2222"


def test_the_latest_of_many_versions_wins(memory):
    chat(memory, *(f"Anna: door code {4000 + 37 * number}" for number in range(60)))
    assert memory.ask("what is the door code?").text == str(4000 + 37 * 59)


def test_a_question_may_name_a_time(memory):
    now = datetime.now(UTC)
    for days, thing in [(9, "a ladder"), (1, "a kettle"), (0, "a lamp")]:
        memory.tell(f"I bought {thing}.", "Anna", time=now - timedelta(days))
    assert memory.ask("what did I buy yesterday", asker="Anna").text == "a kettle"


def test_tomorrow_is_counted_in_the_chats_time_zone(memory):
    memory.set_timezone("Asia/Tokyo")
    memory.tell("The inspection is tomorrow.", "Anna", time=MONDAY.replace(hour=20))
    assert memory.ask("When is the inspection?").text == "4 March 2026"


def test_a_persons_messages_on_a_topic_are_given_whole(memory):
    own = "The move will cost too much.", "I have booked two vans for the move."
    chat(memory, f"Olga: {own[0]}", "Tom: I like the move.", "Olga: Lunch is here.", f"Olga: {own[1]}")
    assert tuple(each.quote for each in memory.ask("What did Olga say about the move?").citations) == own


def test_an_imported_history_is_answered_as_messages(memory):
    export = "02/03/2026, 09:00 - Anna: the plumber comes tomorrow\n14/03/2026, 10:00 - Tom: I have the spare key\n"
    memory.add_bytes(export.encode(), "WhatsApp Chat with Flat.txt")
    answers = [memory.ask(each).text for each in ("When does the plumber come?", "Who has the spare key?")]
    assert answers == ["3 March 2026", "Tom"]


@pytest.mark.parametrize(
    ("earlier", "question", "answer"),
    [
        ("The bins are collected at noon.", "when are the bins collected?", "early in the morning"),
        ("Our notice period is one month.", "What is the notice period?", "two months"),
        ("Ключ от склада у Олега.", "Где ключ от склада?", "у охраны"),
    ],
)
def test_a_question_told_with_its_answer_sticks(memory, earlier, question, answer):
    chat(memory, f"Tom: {earlier}", f"Anna: {question} {answer}")
    assert memory.ask(question).text == answer


def test_a_message_answers_for_the_day_on_which_it_was_said(memory):
    for days, text in [(0, "I baked a plum cake. Last week was too busy for it."), (9, "I baked some scones.")]:
        memory.tell(text, "Anna", time=MONDAY + timedelta(days))
    assert memory.ask("What did Anna bake on 2 March 2026?").text == "a plum cake"


@pytest.mark.parametrize(
    ("said", "question", "expected"),
    [
        ("the new site opens on wednesday", "What is the opening date of the new site?", "4 March 2026"),
        ("в среду открываем новый склад", "Какого числа открываем новый склад?", "4 марта 2026"),
    ],
)
def test_a_question_for_a_date_gets_more_than_a_weekday(memory, said, question, expected):
    chat(memory, f"Anna: {said}")
    assert expected in memory.ask(question).text


def test_a_list_gathers_its_items_from_several_messages(memory):
    said = "Anna: I went to Lisbon in May.", "Tom: lunch anyone", "Anna: Just back from a weekend in Prague!"
    chat(memory, *said, "Tom: I was in Oslo last year.")
    answer = memory.ask("Which cities has Anna visited?")
    assert (answer.text, len(answer.citations)) == ("Lisbon, Prague", 2)


def test_a_denial_ends_with_its_clause(memory):
    chat(memory, "Anna: Long time no see - I adopted a beagle.")
    assert memory.ask("What did Anna adopt?").text == "a beagle"


def test_a_correction_is_found_by_the_words_of_what_it_corrects(memory):
    small_talk = [f"Tom: {each}" for each in ("lunch anyone", "who left the light on", "nice weather", "ok", "thanks")]
    first, later = "Anna: The quiz night will be at the Anchor.", "Anna: The Anchor is full, so we go to the Swan."
    chat(memory, first, *small_talk, later)
    assert any("Swan" in each.quote for each in memory.ask("Where is the quiz night?").citations)


def test_a_correction_of_something_else_does_not_count(memory):
    said = "Анна: Удлинитель лежит в серванте.", "Олег: Краску берём в Леруа.", "Ира: всем привет"
    chat(memory, *said, "Олег: там краска кончилась, возьмём в Петровиче")
    assert "серванте" in memory.ask("Где удлинитель?").text


@pytest.mark.parametrize(
    ("first", "second", "question", "expected"),
    [
        ("Tom is bringing crisps.", "Tom is also bringing lemonade.", "What is Tom bringing?", "crisps, lemonade"),
        ("Ida speaks Polish.", "Ida speaks Dutch too.", "Which languages does Ida speak?", "Polish, Dutch"),
        ("Ida speaks Polish.", "Tom also speaks Dutch.", "Which language does Tom speak?", "Dutch"),
        ("Лена принесёт лаваш.", "Ещё Лена принесёт аджику.", "Что принесёт Лена?", "лаваш, аджику"),
    ],
)
def test_also_adds_to_what_was_said(memory, first, second, question, expected):
    chat(memory, f"Anna: {first}", f"Anna: {second}")
    assert memory.ask(question).text == expected
