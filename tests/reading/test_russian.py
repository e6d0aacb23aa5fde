"""Russian documents, mixed memories, and questions in the other language than the document's."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

from knowqa_engine import Engine, ModelUnavailable
from knowqa_engine.documents.passage import Passage
from knowqa_engine.language.detection import question_language
from knowqa_engine.language.sounds import skeleton, sound, sound_alike
from knowqa_engine.language.support import language_warning
from knowqa_engine.local.readers import encoder_spec
from knowqa_engine.models.registry import Models
from knowqa_engine.recall.cross_language import COMPARED_WHOLE, SHORTLIST, recall_across
from knowqa_engine.recall.index import TextIndex
from knowqa_engine.recall.search import recall_in
from knowqa_engine.records import Episode
from knowqa_engine.settings import Settings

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


def index_of(*texts):
    index, now = TextIndex(), datetime.now(UTC)
    index.update((), [Episode(id, Passage(text), 0, "notes", None, now) for id, text in enumerate(texts)])
    return index


def across(question, index, language):
    models = Models(Settings())
    return recall_across(question, [index], language, models.vectors, models.transformer(encoder_spec(models.settings)))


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


def test_removal_drops_a_passages_words_from_the_glossary():
    index = index_of("The dog sleeps in the garden.", "The invoice is due on Friday.")
    assert "dog" in across("Где спит собака?", index, "en").aliases
    index.update([0], [])
    assert not index.glossaries
    recalled = across("Где спит собака?", index, "en")
    assert not recalled.hits and "dog" not in recalled.aliases


def test_a_large_memory_encodes_only_a_shortlist():
    index = index_of("The dog sleeps in the garden.", *(f"Guest {n} sleeps upstairs." for n in range(COMPARED_WHOLE)))
    assert across("Где спит собака?", index, "en").hits[0].episode.id == 0
    assert sum(entry.meanings is not None for entry in index.entries.values()) <= SHORTLIST


@pytest.mark.parametrize(
    ("word", "text"), [("ребенок", "Детей нет."), ("день", "Два дня."), ("Иванов", "У Иванова."), ("ёлка", "Елки.")]
)
def test_any_form_of_a_word_is_recalled(word, text):
    recalled = recall_in("ru", f"Где {word}?", [index_of(text, "Совсем другое.")])
    assert [hit.episode.text for hit in recalled.hits] == [text]
    assert recalled.coverage(recalled.hits[0].terms) == 1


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
print(list(registry._loaded))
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
