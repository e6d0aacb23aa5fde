import json
from datetime import UTC, datetime, timedelta

import pytest

from knowqa_engine.brain2text.knowledge import Knowledge

MARCH = datetime(2026, 3, 2, 12, tzinfo=UTC)


def ask(memory, question, **options):
    return memory.ask(question, "brain2text", **options)


@pytest.fixture(params=["whole", "recalled"])
def either(request, memory, monkeypatch):
    """A memory that is learned whole, and one that is too large for that."""
    if request.param == "recalled":
        monkeypatch.setattr(Knowledge, "max_chars", 0)
    return memory


@pytest.mark.parametrize(
    ("speaker", "told", "question", "sentence"),
    [
        (
            "Anna",
            ["I put the spare key in the blue drawer.", "I moved it to the garage shelf."],
            "Where is the spare key?",
            "Anna moved the spare key to the garage shelf.",
        ),
        (
            "Анна",
            ["Я положила синюю папку в ящик.", "Я переложила её на полку."],
            "Где синяя папка?",
            "Анна переложила синюю папку на полку.",
        ),
    ],
)
def test_the_sentence_stands_alone_and_the_quote_is_verbatim(either, speaker, told, question, sentence):
    for text in told:
        either.tell(text, speaker=speaker)
    answer = ask(either, question)
    assert (answer.sentence, answer.citations[0].quote) == (sentence, told[-1])


@pytest.mark.parametrize(
    ("told", "question", "expected"),
    [
        ("Ben can drive the van. | Tessa cannot drive the van.", "Who can drive the van?", "Ben"),
        ("Ben can drive the van.", "Who cannot drive the van?", None),
        ("Guests are not allowed to park in the yard.", "Where can guests park?", None),
        ("No dogs are allowed in the kitchen.", "Where are dogs allowed?", None),
        ("Tom refused to sign the contract.", "Who signed the contract?", None),
        ("Олегу нельзя есть орехи.", "Что Олег ест?", None),
        ("Курить на балконе запрещено.", "Где можно курить?", None),
        ("Lunch is refunded up to 12 euros.", "How much is refunded for lunch?", "up to 12 euros"),
        ("The pool does not open until May.", "When does the pool open?", "May"),
        (
            "Магазин работает каждый день, кроме понедельника.",
            "Когда работает магазин?",
            "каждый день, кроме понедельника",
        ),
        ("The book swap is on Sunday. | The book swap has been called off.", "When is the book swap?", None),
        ("The party is at 7pm. | Sorry, I meant 8pm.", "When is the party?", "8pm"),
        ("I think the bonus should be $10,000", "How much is the bonus?", None),
        ("Bob wrote: I am in Paris.", "Who is in Paris?", None),
        ("Is the key in the drawer?", "Where is the key?", None),
        ("The key is in the safe. | Maybe the key is in the drawer.", "Where is the key?", "the safe"),
        ("The key might be in the car.", "Where is the key?", "The key might be in the car."),
    ],
)
def test_never_the_opposite_of_the_source(memory, told, question, expected):
    for text in told.split(" | "):
        memory.tell(text, speaker="Anna")
    assert ask(memory, question).text == expected


def test_what_was_said_later_wins_whatever_the_order_of_storing(either):
    either.tell("The door code is 1111.", time=MARCH)
    for days in range(1, 7):
        either.tell(f"The door code is 222{days}.", time=MARCH - timedelta(days))
    assert ask(either, "What is the door code?").text == "1111"


def test_a_relative_date_is_a_calendar_date(memory):
    memory.tell("The call is tomorrow at 11am.", time=MARCH)
    answer = ask(memory, "When is the call?")
    assert (answer.text, answer.sentence) == ("3 March 2026 at 11am", "The call is tomorrow (3 March 2026) at 11am.")


def test_a_question_may_name_a_time(memory):
    now = datetime.now(UTC)
    memory.tell("I bought a lamp yesterday.", speaker="Anna", time=now - timedelta(9))
    memory.tell("I bought a desk.", speaker="Anna", time=now - timedelta(1))
    assert ask(memory, "What did I buy yesterday?", asker="Anna").text == "a desk"


def test_a_chat_history_is_messages(memory):
    said = [("Anna", "I parked the van on Elm Street."), ("Anna", "I parked the van behind the bakery.")]
    messages = [
        {"id": id, "type": "message", "date_unixtime": str(1_700_000_000 + 9000 * id), "text": text}
        | {"date": "", "from": speaker, "from_id": "user1"}
        for id, (speaker, text) in enumerate(said)
    ]
    memory.add_bytes(json.dumps({"id": 1, "messages": messages}).encode(), "result.json")
    for _ in range(2):
        assert ask(memory, "Where did Anna park the van?").sentence == "Anna parked the van behind the bakery."
        memory.consolidate()


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (2, 1, 0)])
def test_forgetting_gives_a_pronoun_no_new_referent(either, order):
    texts = "Olga is our accountant.", "Maria is the new intern.", "She is allergic to peanuts."
    facts = {at: either.tell(texts[at], speaker="Tom", time=MARCH + timedelta(minutes=at)) for at in order}
    assert ask(either, "What is Maria allergic to?").sentence == "Maria is allergic to peanuts."
    either.forget(facts[1].id)
    assert [ask(either, f"What is {name} allergic to?").text for name in ("Olga", "Maria")] == [None, None]


def test_a_reply_is_read_with_what_it_replies_to(either):
    asked = either.tell("Maria is the new intern.", speaker="Tom")
    either.tell("Olga is our accountant.", speaker="Tom")
    either.tell("She is allergic to peanuts.", speaker="Ben", reply_to=asked.id)
    assert ask(either, "What is Maria allergic to?").sentence == "Maria is allergic to peanuts."
    assert ask(either, "What is Olga allergic to?").text is None


def test_a_memory_that_outgrows_the_bound_keeps_no_counts(engine, monkeypatch):
    monkeypatch.setattr(Knowledge, "max_chars", 60)
    memory = engine.memory("growing")
    memory.add_text("The mill was built in 1820.", name="mill")
    ask(memory, "When was the mill built?")
    (index,) = engine.indexes.visible("growing")
    assert Knowledge in index.views
    memory.add_text("The town bought the ruin in 1954. The museum is free.", name="ruin")
    assert "1954" in ask(memory, "When did the town buy the ruin?").text
    assert Knowledge not in index.views
