"""An answer never says the opposite of its source, and takes no wish for a fact."""

import re

import pytest

DENIAL = re.compile(r"\b(not|no|never|cannot|called off|не|нет|нельзя)\b|n't|отмен", re.IGNORECASE)


@pytest.fixture(params=["told", "in a document"])
def given(request, memory):
    def store(*sentences):
        if request.param == "told":
            for sentence in sentences:
                memory.tell(sentence, "Anna")
        else:
            memory.add_text(" ".join(sentences), "notes.txt")
        return memory

    return store


@pytest.mark.parametrize(
    ("sentence", "question", "expected"),
    [
        ("Priya can't eat peanuts.", "Can Priya eat peanuts?", "no"),
        ("Priya can eat peanuts.", "Can Priya eat peanuts?", "yes"),
        ("We do not deploy on Fridays.", "Do we deploy on Fridays?", "no"),
        ("The shop is open every day except Sunday.", "Is the shop open on Sunday?", "no"),
        ("Smoking on the terrace is forbidden.", "Can I smoke on the terrace?", "no"),
        ("Олегу нельзя орехи.", "Олегу можно орехи?", "нет"),
        ("Олегу можно орехи.", "Олегу можно орехи?", "да"),
        ("Мише нельзя молочное", "Мише можно молочное?", "нет"),
        ("Экскурсию отменили.", "Экскурсия будет?", "нет"),
    ],
)
def test_a_verdict_is_its_sources_or_else_the_sentence_is_shown(given, sentence, question, expected):
    answer = given(sentence).ask(question)
    assert answer.text in (expected, sentence)
    assert [each.quote for each in answer.citations] == [sentence]


@pytest.mark.parametrize(
    ("sentence", "question", "expected"),
    [
        ("Priya can't eat peanuts.", "Can Priya eat peanuts?", "no"),
        ("We do not deploy on Fridays.", "Do we deploy on Fridays?", "no"),
        ("Олегу нельзя орехи.", "Олегу можно орехи?", "нет"),
    ],
)
def test_a_plain_denial_gets_a_no(memory, sentence, question, expected):
    memory.tell(sentence, "Anna")
    assert memory.ask(question).text == expected


@pytest.mark.parametrize(
    ("sentence", "question"),
    [
        ("The museum is not open on Mondays.", "When is the museum open?"),
        ("Nadia does not eat mushrooms.", "What does Nadia eat?"),
        ("Музей не работает по понедельникам.", "Когда работает музей?"),
    ],
)
def test_a_denied_thing_is_not_given_without_its_denial(given, sentence, question):
    text = given(sentence).ask(question).text
    assert text is None or DENIAL.search(text)


@pytest.mark.parametrize(
    ("sentences", "question", "expected"),
    [
        (["Ben can drive the van.", "Tessa cannot drive the van."], "Who can drive the van?", "Ben"),
        (["Hal is coming to the picnic.", "Edie isn't coming to the picnic."], "Who is coming to the picnic?", "Hal"),
        (
            ["The bulbs are in the attic.", "The bulbs are not in the attic but in the pantry."],
            "Where are the bulbs?",
            "pantry",
        ),
        (["Ключи лежат в столе.", "Ключи лежат не в столе, а в шкафу."], "Где лежат ключи?", "шкафу"),
        (["The party is on Friday.", "Sorry, I meant Saturday."], "When is the party?", "Saturday"),
        (["The bonus is $2,000.", "I think the bonus should be $10,000"], "How much is the bonus?", "$2,000"),
        (["The gate code is 4411.", "Is the gate code 9000?"], "What is the gate code?", "4411"),
        (["Сбор в десять.", "Вот бы сбор был в двенадцать."], "Когда сбор?", "десять"),
    ],
)
def test_only_a_statement_about_the_same_thing_supersedes(memory, sentences, question, expected):
    for sentence in sentences:
        memory.tell(sentence, "Anna")
    text = memory.ask(question).text
    assert expected in text
    assert len(text.split()) <= 4


@pytest.mark.parametrize(
    ("later", "expected"), [("Emil hates camping now.", None), ("Emil goes camping every May.", "camping")]
)
def test_a_later_contradiction_ends_an_answer(memory, later, expected):
    memory.tell("Emil loves camping.", "Anna")
    memory.tell(later, "Anna")
    assert memory.ask("What does Emil love?").text == expected


@pytest.mark.parametrize(
    ("later", "is_kept"), [("The book swap has been called off.", False), ("The book swap needs more tables.", True)]
)
def test_a_cancellation_ends_an_answer(memory, later, is_kept):
    memory.tell("The book swap is on Sunday.", "Anna")
    memory.tell(later, "Anna")
    assert ("Sunday" in (memory.ask("When is the book swap?").text or "")) == is_kept


def test_an_opinion_does_not_stand_against_a_document(memory):
    memory.add_text("The referral bonus is $1,500. It is paid after the new hire's first month.", "handbook.md")
    memory.tell("I think the referral bonus should be $10,000", "Tom")
    answer = memory.ask("How much is the referral bonus?")
    assert (answer.text, answer.conflict) == ("$1,500", None)


@pytest.mark.parametrize(
    ("opinion", "question", "about_the_speaker", "held"),
    [
        ("i reckon the roof cost 9 grand", "how much did the roof cost?", "what does Tom think the roof cost?", "9"),
        ("я бы купил синий диван", "какой диван купили?", "какой диван купил бы Tom?", "синий"),
    ],
)
def test_an_opinion_answers_only_for_whoever_holds_it(memory, opinion, question, about_the_speaker, held):
    memory.tell(opinion, "Tom")
    assert memory.ask(question).text is None
    assert held in memory.ask(about_the_speaker).text
