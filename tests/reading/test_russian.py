"""Russian documents, mixed memories, and questions in the other language than the document's."""

import subprocess
import sys

import pytest

from knowqa_engine import Engine, ModelUnavailable
from knowqa_engine.language.detection import question_language
from knowqa_engine.language.sounds import skeleton, sound, sound_alike
from knowqa_engine.language.support import language_warning
from knowqa_engine.language.terms import terms

MUSEUM = """
Краеведческий музей основал в 1892 году купец Фёдор Ковалёв. Здание построено из красного кирпича.

В коллекции музея хранится 4500 старинных монет. Самую древнюю из них нашли в Крыму.

Детей в музей пускают бесплатно. Экскурсия длится два часа.
"""
LIGHTHOUSE = """
The lighthouse was built in 1874 by the engineer Thomas Harper. Its tower is 42 metres high.

The last keeper left the island in 1987, because the lamp had been automated.
"""


def ask(memory, question):
    return memory.ask(question, pipeline="knowledgebot")


def lookup(engine, question):
    answering = engine.answering("test")
    (found,) = answering.recall(answering.understand(question)).lookups
    return found


@pytest.fixture
def mixed(memory):
    memory.add_text(MUSEUM, name="музей")
    memory.add_text(LIGHTHOUSE, name="lighthouse")
    return memory


@pytest.mark.parametrize(
    ("question", "expected", "document"),
    [
        ("Кто основал музей?", "Фёдор Ковалёв", "музей"),
        ("В каком году Федор Ковалев основал музей?", "1892", "музей"),
        ("Сколько монет хранится в коллекции?", "4500", "музей"),
        ("Где нашли самую древнюю монету?", "Крыму", "музей"),
        ("Who built the lighthouse?", "Thomas Harper", "lighthouse"),
        ("В каком году был построен маяк?", "1874", "lighthouse"),
        ("Когда последний смотритель покинул остров?", "1987", "lighthouse"),
        ("How many coins are in the museum's collection?", "4500", "музей"),
        ("Who founded the museum?", "Ковалёв", "музей"),
    ],
)
def test_a_mixed_memory_answers_in_the_documents_own_words(mixed, question, expected, document):
    answer = ask(mixed, question)
    assert expected in (answer.text or "")
    assert answer.citations[0].document == document
    assert answer.text in answer.citations[0].quote
    assert answer.citations[0].quote in MUSEUM + LIGHTHOUSE


@pytest.mark.parametrize(
    "question",
    [
        "Кто выиграл чемпионат мира по футболу?",
        "Какая столица у Австралии?",
        "Who invented the telephone?",
        "А кто?",
    ],
)
def test_off_topic_questions_are_refused_in_both_languages(mixed, question):
    assert ask(mixed, question).text is None


def test_a_removed_document_no_longer_answers_across_the_languages(mixed):
    assert ask(mixed, "В каком году был построен маяк?").text
    mixed.remove("lighthouse")
    assert "1874" not in (ask(mixed, "В каком году был построен маяк?").text or "")


def test_removal_drops_a_passages_words_from_the_glossary(engine, memory):
    memory.add_text("The dog sleeps in the garden.", "dog")
    memory.add_text("The invoice is due on Friday.", "invoice")
    assert "dog" in lookup(engine, "Где спит собака?").meaning
    memory.remove("dog")
    assert "dog" not in lookup(engine, "Где спит собака, и когда invoice?").meaning


@pytest.mark.parametrize(
    ("word", "text"), [("ребенок", "Детей нет."), ("день", "Два дня."), ("Иванов", "У Иванова."), ("ёлка", "Елки.")]
)
def test_any_form_of_a_word_is_recalled(engine, memory, word, text):
    memory.add_text(f"{text}\n\nСовсем другое.", "заметки")
    assert lookup(engine, f"Где {word}?").coverage(terms(text)) == 1


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("Who wrote Мастер и Маргарита?", "en"),
        ("Что такое Kubernetes Pod Security Admission Controller Policy?", "ru"),
        ("The Beatles когда распались?", "ru"),
        ("Петр I родился в Москве?", "ru"),
        ("пароль wifi", "ru"),
        ("wifi password", "en"),
    ],
)
def test_a_questions_language_is_not_that_of_its_names(question, language):
    assert question_language(question) == language


@pytest.mark.parametrize(
    ("russian", "english", "alike"),
    [("гарвард", "harvard", True), ("джексон", "jackson", True), ("филипп", "philip", True), ("театр", "tour", False)],
)
def test_names_match_across_the_alphabets(russian, english, alike):
    ours, theirs = sound(russian), sound(english)
    assert (skeleton(ours) == skeleton(theirs) and sound_alike(ours, theirs)) == alike


def test_english_alone_loads_no_multilingual_model(url):
    script = f"""
from knowqa_engine import Engine
from knowqa_engine.models import registry
with Engine.open({url!r}) as engine:
    memory = engine.memory("test")
    memory.add_text({LIGHTHOUSE!r}, name="lighthouse")
    for question in ("Who built the lighthouse?", "Who invented the telephone?"):
        memory.ask(question, pipeline="knowledgebot")
print([arguments for load, arguments in registry._loaded if load is registry.load_transformer])
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "tinyroberta" in loaded
    assert "mmarco" not in loaded and "multilingual" not in loaded


def test_a_named_russian_reader_replaces_the_adapter(url, tmp_path, monkeypatch):
    (empty := tmp_path / "no-model").mkdir()
    monkeypatch.setenv("KNOWQA_READER_RU", str(empty))
    with Engine.open(url) as engine:
        engine.memory("test").add_text(MUSEUM, name="музей")
        with pytest.raises(ModelUnavailable, match="no-model"):
            ask(engine.memory("test"), "Кто основал музей?")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (
            "Das Büro ist von Montag bis Freitag geöffnet. Besucher melden sich bitte am Empfang und warten dort, "
            "bis sie von einem Mitarbeiter abgeholt werden. Wer später kommt, muss vorher anrufen.",
            "German",
        ),
        (
            "Офіс працює з понеділка по п'ятницю. Відвідувачі мають зареєструватися на вході та чекати на працівника.",
            "Ukrainian",
        ),
        ("办公室周一至周五开放。访客请在前台登记，并在那里等候工作人员前来接待。", "Chinese"),
    ],
)
def test_another_language_is_named_in_a_warning(text, language):
    assert language in language_warning([text])


@pytest.mark.parametrize(
    "passages",
    [
        [],
        ["ok", "ключ у Оли", "\x00\ud800"],
        [MUSEUM, LIGHTHOUSE],
        [f"Name: Giovanni Rossi\nCity: São Paulo\nEmail: g{n}@example.org" for n in range(100)],
        [f"Товар: чай улун\nЦена: {n} руб." for n in range(100)],
        ["def parse_args(argv):\n    return {k: v for k, v in map(str.split, argv)}"],
    ],
)
def test_tables_code_and_notes_get_no_warning(passages):
    assert language_warning(passages) is None
