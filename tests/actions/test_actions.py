"""The real action server, over HTTP, against a remote engine."""

import base64
import socket
import threading
from datetime import UTC, datetime

import psutil
import pytest

from knowqa_engine import InvalidSettings
from tests.actions.conftest import Chat, action_server
from tests.contract.samples import DRAWER, FEE, KEY, SHED, UNKNOWN, pdf, texts
from tests.service import servers

pytest.importorskip("rasa_sdk", reason='rasa-sdk is not installed (pip install ".[all]")')

ACTIONS = {f"action_knowqa_{name}" for name in ("answer", "remember", "upload", "documents", "forget")}
CHANNELS = "slack,telegram,portal,a,a:b,hangouts,mattermost,webexteams"
NOT_PRIVATE = "I can't keep anything"
DONT_KNOW = "I don't know. My admin sees the questions that I cannot answer."


@pytest.fixture(scope="module")
def http(service):
    settings = service[0] | {"rasa_authenticated_channels": CHANNELS, "rasa_max_upload_mb": 1}
    with action_server("actions", settings=settings) as http:
        yield http


@pytest.fixture
def chat(http):
    return Chat(http)


@pytest.fixture
def memory(service, chat):
    return service[1].memory(f"rasa:slack:{chat.sender}")


def test_it_listens_on_loopback_and_loads_no_model(http, chat):
    assert "35 euros" in chat("answer", FEE)
    process = psutil.Process(http.process.pid)
    assert {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
    assert not [each for each in process.memory_maps() if "libtorch" in each.path or "onnxruntime" in each.path]
    assert {action["name"] for action in http.get("/actions").json()} == ACTIONS
    assert http.post("/webhook", json={}, headers={"Origin": "http://localhost"}).status_code == 403


def test_an_answer_is_cited_and_sets_the_slots_and_no_answer_resets_them(chat):
    assert "“Membership costs 35 euros a month.” — fees.md, Fees" in chat("answer", FEE)
    assert (chat.slots["knowqa_found"], chat.slots["knowqa_source"]) == (True, "fees.md, Fees, library help desk")
    assert "35 euros" in chat.slots["knowqa_answer"]
    assert isinstance(chat.slots["knowqa_confidence"], float) and isinstance(chat.slots["knowqa_unsure"], bool)
    for question, reply in ((UNKNOWN, DONT_KNOW), (None, "I don't know.")):
        assert chat("answer", question) == reply
        assert list(chat.slots.values()) == [False, None, 0, None, False]


def test_a_fact_is_remembered_once_for_each_message(chat, memory):
    for _ in range(2):
        chat("remember", f"Please remember that {DRAWER}", message_id="one")
    assert chat("remember", "Запомни, что кота зовут Мисо.") == "Запомнил."
    chat(
        "remember",
        '/remember{"text": "Thatcher is a cat."}',
        entities=[{"entity": "text", "value": "Thatcher is a cat."}],
    )
    assert chat("remember", "remember!") == "What should I remember?"
    assert texts(memory) == [DRAWER, "кота зовут Мисо.", "Thatcher is a cat."]
    assert "blue drawer" in chat("answer", KEY)


def test_private_memories_are_apart(http, service):
    service[1].memory("telegram:42").tell(SHED)
    for channel, sender in (("telegram", "42"), ("portal", "42"), ("a", "b:c")):
        chat = Chat(http, channel, sender)
        assert chat("answer", KEY) == DONT_KNOW
        chat("remember", DRAWER)
        assert "blue drawer" in chat("answer", KEY)
    for channel, sender in (("telegram", "43"), ("slack", "42"), ("a:b", "c"), ("rest", "42")):
        assert Chat(http, channel, sender)("answer", KEY) == DONT_KNOW
    assert texts(service[1].memory("telegram:42")) == [SHED]


@pytest.mark.parametrize(
    ("channel", "sender"),
    [
        *((channel, "help desk") for channel in ("rest", "socketio", "facebook", "homemade", None)),
        ("mattermost", "in a room that is not named"),
        ("slack", "default"),
        ("portal", "default"),
        ("slack", ""),
    ],
)
def test_a_sender_who_is_not_authenticated_only_reads_libraries(http, channel, sender):
    chat = Chat(http, channel, sender)
    assert NOT_PRIVATE in chat("remember", DRAWER)
    assert NOT_PRIVATE in chat("upload", metadata={"file": {"name": "notes.txt", "text": DRAWER}})
    assert NOT_PRIVATE in chat("forget", "forget everything")
    assert chat("documents") == "I answer from:\n• fees.md (help desk)"


@pytest.mark.parametrize(
    ("channel", "field", "rooms"),
    [("slack", "out_channel", ("D01", "C01", "G01")), ("hangouts", "room", (None, "Team", "Family"))],
)
def test_what_is_told_in_one_room_is_not_quoted_in_another(http, channel, field, rooms):
    chat, (direct, public, other) = Chat(http, channel), ({"metadata": {field: room}} for room in rooms)
    chat("remember", DRAWER, **direct)
    chat("upload", metadata=direct["metadata"] | {"file": {"name": "diary.txt", "text": DRAWER}})
    assert chat("answer", KEY, **public) == DONT_KNOW and "diary" not in chat("documents", **public)
    assert "found nothing" in chat("forget", "forget the spare key", **public)
    chat("remember", SHED, **public)
    assert "shed" in chat("answer", KEY, **public) and chat("answer", KEY, **other) == DONT_KNOW
    chat("forget", "forget everything", **public)
    assert "blue drawer" in chat("answer", KEY, **direct)


def test_a_direct_message_on_slack_has_the_senders_own_memory(chat, memory):
    chat("remember", DRAWER, metadata={"out_channel": "D01"})
    assert texts(memory) == [DRAWER]


@pytest.mark.parametrize(("channel", "sender"), [("telegram", "-10042"), ("webexteams", "room")])
def test_no_member_of_a_group_removes_what_it_holds(http, channel, sender):
    chat, file = Chat(http, channel, sender), {"name": "notes.txt", "text": "Tea is at five."}
    chat("remember", DRAWER)
    chat("upload", metadata={"file": file})
    for text in ("forget everything", "forget that", "forget notes.txt"):
        assert "only my admin" in chat("forget", text)
    assert "only my admin" in chat("upload", metadata={"file": file | {"text": "No tea.", "replace": True}})
    assert "blue drawer" in chat("answer", KEY) and chat("documents").count("notes.txt") == 1


def test_a_fact_has_the_time_of_its_event(chat, memory):
    said = datetime(2024, 3, 1, 12, tzinfo=UTC)
    chat("remember", DRAWER, timestamp=said.timestamp())
    assert [fact.told_at for fact in memory.facts()] == [said]


def test_a_message_that_may_be_a_fact_is_stored_only_by_its_save_button(chat, memory):
    said = datetime(2024, 3, 1, 12, tzinfo=UTC)
    assert "The closest passages" in chat("answer", "The cat is called Miso.", timestamp=said.timestamp())
    payload = chat.buttons["Save"]
    chat("answer", FEE)
    assert chat.buttons == {} and texts(memory) == [] and len(payload.encode()) <= 64
    for _ in range(2):
        assert chat("remember", payload) == "I'll remember that."
    assert [(fact.text, fact.told_at) for fact in memory.facts()] == [("The cat is called Miso.", said)]
    assert Chat(chat.http)("remember", payload) == "What should I remember?"


def test_save_is_not_offered_where_it_cannot_work(chat):
    chat("answer", DRAWER, domain={"intents": ["greet"]})
    assert chat.buttons == {}
    chat("answer", DRAWER, domain={"intents": [{"remember": {"use_entities": True}}]})
    assert "Save" in chat.buttons
    (anonymous := Chat(chat.http, "rest"))("answer", DRAWER)
    assert anonymous.buttons == {}


def press_wrong(chat, question, **message):
    chat("answer", question, domain={"intents": ["wrong"]}, **message)
    return chat("answer", chat.buttons["Wrong"], **message)


def test_wrong_takes_the_right_answer_and_makes_it_stick(chat, memory):
    memory.add_text(DRAWER, "key")
    assert press_wrong(chat, KEY) == "What is the right answer?"
    assert chat("answer", "in the shed") == f"I'll remember: {KEY} in the shed" and chat.slots["knowqa_found"]
    assert "shed" in chat("answer", KEY).splitlines()[0]
    for no_answer in ("how much does membership cost", "thanks"):
        press_wrong(chat, KEY)
        chat("answer", no_answer)
    press_wrong(chat, KEY, metadata={"out_channel": "D01"})
    assert "remember" not in chat("answer", "in the attic", metadata={"out_channel": "C01"})
    assert len(texts(memory)) == 1


def test_wrong_reaches_the_library_of_the_answer_from_any_sender(http, service):
    anonymous = Chat(http, "rest")
    assert press_wrong(anonymous, FEE) == "Thank you. My admin now sees the question."
    assert "remember" not in anonymous("answer", "40 euros")
    for library, wrong in (("help desk", [FEE]), ("empty", [])):
        assert [each.text for each in service[1].memory(library).unanswered() if each.wrong] == wrong


def test_by_default_no_channel_reaches_a_private_memory(service, memory, chat):
    chat("remember", DRAWER)
    with action_server("actions", settings=service[0]) as http:
        claimant = Chat(http, chat.channel, chat.sender)
        assert claimant("answer", KEY) == DONT_KNOW
        assert NOT_PRIVATE in claimant("forget", "forget everything")
        assert "35 euros" in claimant("answer", FEE)
    assert texts(memory) == [DRAWER]


def test_a_library_that_left_the_setting_is_detached(chat, memory):
    memory.attach("old library")
    chat("documents")
    assert memory.libraries() == ["empty", "help desk"]


def test_a_file_is_learned_listed_and_forgotten(chat):
    metadata = {"file": {"name": "keys.pdf", "content": base64.encodebytes(pdf("Contents", DRAWER)).decode()}}
    assert chat("upload", "/upload", metadata=metadata) == "I've read keys.pdf."
    assert chat("upload", "/upload", metadata=metadata) == "I already have keys.pdf."
    assert "keys.pdf, p. 2" in chat("answer", KEY)
    assert chat("documents") == "I answer from:\n• keys.pdf\n• fees.md (help desk)"
    assert "found nothing" in chat("forget", "forget fees.md")
    assert chat("forget", "Forget keys.pdf") == "I forgot: keys.pdf"
    assert chat("answer", KEY) == DONT_KNOW


@pytest.mark.parametrize(
    ("file", "reply"),
    [
        (None, "no file"),
        ("notes.txt", "no file"),
        ({"name": "a.txt", "content": "not base64 ё"}, "no file"),
        ({"name": "a.txt", "content": ""}, "it is empty"),
        ({"name": "a.txt", "text": "x" * (2**20 + 1)}, "limit of 1 MB"),
    ],
)
def test_a_bad_upload_gets_a_plain_reply(chat, memory, file, reply):
    assert reply in chat("upload", metadata={"file": file})
    assert memory.documents() == []


def test_a_conversation_outlives_files_that_rasa_keeps_sending(chat):
    for number in range(2):
        file = {"name": f"{number}.txt", "text": "x" * 25_000_000}
        assert "over the limit" in chat("upload", metadata={"file": file})
    assert "35 euros" in chat("answer", FEE)


def test_a_slow_file_is_said_to_be_under_way_and_holds_up_no_answer(service, memory, chat, monkeypatch):
    add, gate = type(memory).add_bytes, threading.Event()
    monkeypatch.setattr(type(memory), "add_bytes", lambda *args, **options: gate.wait(120) and add(*args, **options))
    settings = service[0] | {"rasa_authenticated_channels": "slack", "rasa_upload_wait_seconds": 0.01}
    with action_server("actions", settings=settings) as http:
        slow = Chat(http, sender=chat.sender)
        assert "still reading a.txt" in slow("upload", metadata={"file": {"name": "a.txt", "text": DRAWER}})
        assert "35 euros" in slow("answer", FEE)
        gate.set()
        servers.wait_until(lambda: "a.txt" in slow("documents"))


def test_a_chat_export_is_reported_by_its_messages(chat):
    export = "01/03/2024, 09:00 - Anna: The key is in the shed.\n13/03/2024, 09:05 - Ben: Thanks.\n"
    reply = chat("upload", metadata={"file": {"name": "chat.txt", "text": export}})
    assert reply == "I've read the chat history in chat.txt. New messages: 2."


def test_an_address_is_not_fetched(chat):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/a.txt"
        assert "no file" in chat("upload", address, metadata={"file": {"name": "a.txt", "url": address}})
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_forget_removes_one_thing_or_asks(chat, memory):
    first, *_ = [memory.tell(text) for text in (DRAWER, SHED, "It is raining.", "The cat is Miso.", "Tea is at five.")]
    assert f"f{first.id}: {DRAWER}" in chat("forget", "forget about the spare key")
    for text in ("forget it", "forget", "forget the regatta"):
        assert "found nothing" in chat("forget", text)
    assert len(memory.facts()) == 5
    for text in (f"forget f{first.id}", "forget the cat", "Forget that."):
        chat("forget", text)
    assert texts(memory) == [SHED, "It is raining."]
    chat("forget", "Забудь всё!")
    assert texts(memory) == []


def test_the_domain_can_reword_a_reply(chat):
    responses = {f"utter_knowqa_{key}": [{"text": "It is {answer}"}] for key in ("answer", "unsure")}
    result = chat.post("action_knowqa_answer", FEE, {"responses": responses})
    assert result["responses"][0]["response"] in responses
    assert "35 euros" in result["responses"][0]["answer"]


def test_a_private_memory_cannot_be_set_as_a_library():
    from knowqa_actions.settings import ActionSettings

    with pytest.raises(InvalidSettings, match="KNOWQA_RASA_LIBRARIES"):
        ActionSettings(rasa_libraries="handbook,rasa:slack:42")


def test_under_rasa_sdk_a_user_gets_a_plain_reply_while_the_engine_is_down():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        settings = {"url": f"http://127.0.0.1:{unused.getsockname()[1]}", "token": servers.TOKEN}
        with action_server("--actions", "actions", module="rasa_sdk", settings=settings) as http:
            chat = Chat(http)
            assert chat("answer", FEE) == "I can't reach my memory right now. Please try again in a moment."
    assert chat.slots["knowqa_found"] is False


@pytest.mark.parametrize("own_init", [True, False], ids=["package", "bare folder"])
def test_inside_an_assistant_with_its_own_actions(service, tmp_path, own_init):
    (tmp_path / "actions").mkdir()
    if own_init:
        (tmp_path / "actions" / "__init__.py").touch()
    (tmp_path / "actions" / "actions.py").write_text(
        "import knowqa_actions, rasa_sdk\n"
        "class Own(rasa_sdk.Action):\n"
        "    def name(self): return 'action_own'\n"
        "    def run(self, dispatcher, tracker, domain): return []\n"
    )
    with action_server("--actions", "actions", module="rasa_sdk", settings=service[0], cwd=tmp_path) as http:
        assert {action["name"] for action in http.get("/actions").json()} == ACTIONS | {"action_own"}
        assert "35 euros" in Chat(http, "rest")("answer", FEE)


def test_a_short_correction_of_the_last_fact_is_stored(chat):
    chat("remember", "remember that the door code is 4471")
    assert chat("answer", "sorry, 8802").startswith("I'll remember") and chat.slots["knowqa_found"]
    chat("answer", "what is the door code?")
    assert chat.slots["knowqa_answer"] == "8802"
    for text in ("sorry, 1234", "what is the door code?"):  # after a question, it corrects nothing
        chat("answer", text)
    assert chat.slots["knowqa_answer"] == "8802"
