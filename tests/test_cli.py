import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from knowqa_engine import Engine, ModelUnavailable
from knowqa_engine.cli import main
from tests.service import servers

HANDBOOK = str(Path(__file__).parent.parent / "examples" / "handbook.md")


@pytest.fixture
def knowqa(url):
    def run(*arguments, status=0, input=None, **settings):
        result = CliRunner().invoke(main, arguments, input, {"KNOWQA_URL": url, **settings}, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    return run


def test_a_document_is_added_asked_about_and_removed(knowqa):
    assert "Learned handbook.md" in knowqa("add", "--memory", "club", HANDBOOK)
    assert "Already had" in knowqa("add", "--memory", "club", HANDBOOK)
    answer = knowqa("ask", "--memory", "club", "--json", "How much do students pay?")
    (citation,) = answer["citations"]
    assert answer["text"] == "20 euros"
    assert (citation["document"], citation["page"], citation["quote"]) == (
        "handbook.md",
        None,
        "Students pay 20 euros.",
    )
    assert "confidence" in knowqa("ask", "--memory", "club", "--explain", "How much do students pay?")
    assert "memory is empty" in knowqa("ask", "How much do students pay?")
    knowqa("remove", "--memory", "club", "handbook.md")
    assert knowqa("documents", "--memory", "club", "--json") == []


def test_facts_are_told_listed_and_forgotten(knowqa):
    fact = knowqa("tell", "--json", "--speaker", "Anna", "The", "boat", "is", "in", "the", "harbour.")
    assert "Anna\tThe boat is in the harbour." in knowqa("facts")
    assert "— Anna, 20" in knowqa("ask", "Where is the boat?")
    knowqa("remove", "--fact", str(fact["id"]))
    assert knowqa("facts") == "No facts.\n"


def test_search_lists_passages_with_their_sources(knowqa):
    assert knowqa("search", "laser") == "I found nothing.\n"
    assert knowqa("search", "--json", "laser") == []
    knowqa("add", HANDBOOK)
    source, text = knowqa("search", "first", "aid", "kit").split("\n2. ")[0].split("\n", 1)
    assert source == "1. handbook.md, Harbour Workshop handbook > Safety" and "first aid kit" in text
    (found,) = knowqa("search", "--limit", "1", "--json", "workshop")
    assert (found["document"], found["page"]) == ("handbook.md", None)
    assert source in knowqa("chat", input="/search\n/search first aid kit\n")


def test_a_folder_is_added_without_hidden_files_and_despite_a_broken_one(knowqa, tmp_path):
    files = {
        "a/index.txt": "One.",
        "b/index.txt": "Two.",
        ".git/config": "Secret.",
        "broken.pdf": "%PDF-1.7 and no more",
    }
    for name, text in files.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_text(text)
    assert "Cannot read site/broken.pdf" in knowqa("add", str(tmp_path / "site"), status=1)
    assert [each["name"] for each in knowqa("documents", "--json")] == ["site/a/index.txt", "site/b/index.txt"]


def test_a_memory_moves_through_an_export(knowqa, tmp_path):
    knowqa("add", HANDBOOK)
    knowqa("export", str(tmp_path / "memory.json"))
    assert "Imported 1 documents" in knowqa("import", "--memory", "copy", str(tmp_path / "memory.json"))
    assert knowqa("export", "--memory", "copy") == (tmp_path / "memory.json").read_text()


def test_add_and_import_leave_nothing_to_learn(knowqa, url, tmp_path):
    def behind():
        with Engine.open(url) as engine:
            return engine.consolidation.behind()

    assert knowqa("add", HANDBOOK).splitlines() == ["Learned handbook.md (1,215 characters)."]  # no bar in a pipe
    assert behind() == []
    knowqa("import", "--memory", "copy", "-", input=knowqa("export"))
    assert behind() == []


def test_add_and_import_wait_for_a_remote_engine(knowqa, url):
    with servers.serving(url) as (address, engine):
        remote = {"KNOWQA_URL": address, "KNOWQA_TOKEN": servers.TOKEN}
        assert knowqa("add", "--json", HANDBOOK, **remote)[0]["name"] == "handbook.md"
        assert engine.consolidation.behind() == []
        knowqa("import", "--memory", "copy", "-", input=engine.memory("default").export(), **remote)
        assert engine.consolidation.behind() == []


def test_a_failure_to_learn_says_that_the_files_are_stored(knowqa, memory, monkeypatch):
    def consolidate(self, *, progress):
        raise ModelUnavailable("The parser is gone.")

    monkeypatch.setattr(type(memory), "consolidate", consolidate)
    assert "The parser is gone.\nThe files are stored" in knowqa("add", HANDBOOK, status=1)


def test_ctrl_c_at_the_progress_bar_loses_nothing(knowqa, url, tmp_path):
    termios = pytest.importorskip("termios")
    (path := tmp_path / "rooms.txt").write_text("\n\n".join(f"Room {number} is free today." for number in range(5000)))
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    options = {
        "stdout": subprocess.PIPE,
        "stderr": terminal,
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background job ignores it
    }
    with servers.running("add", "--json", path, settings={"url": url}, **options) as process:
        os.close(terminal)

        def wait_for(words):
            seen = b""
            while words not in seen:
                more = os.read(screen, 1000)
                assert more, seen
                seen += more

        wait_for(b"Learning")
        process.send_signal(signal.SIGINT)
        wait_for(b"Stopped. The files are stored")
        (added,) = json.loads(process.stdout.read())
        assert process.wait(120) == 130
    os.close(screen)
    assert [each["id"] for each in knowqa("documents", "--json")] == [added["id"]]


def test_a_chat_tells_asks_and_outlives_a_mistake(knowqa):
    said = knowqa("chat", "--speaker", "Anna", input="/add nowhere.txt\nMy locker is 42.\nwhat is my locker\n/quit\n")
    assert "Cannot open nowhere.txt" in said
    assert '42\n  "My locker is 42."' in said


def test_a_chat_searches_for_what_may_be_a_fact_and_saves_it_only_when_told(knowqa):
    knowqa("tell", "The dentist is on Elm Road.")
    said = knowqa("chat", input="dentist tuesday\nthanks\n/remember\n")
    assert "Elm Road" in said and "type /remember" in said and "Remembered" not in said
    knowqa("chat", input="dentist tuesday\n/remember\n/remember\n/remember parking\n")
    facts = sorted(fact["text"] for fact in knowqa("facts", "--json"))
    assert facts == ["The dentist is on Elm Road.", "dentist tuesday", "parking"]


def test_escape_sequences_in_a_name_do_not_reach_the_terminal(knowqa, tmp_path):
    (path := tmp_path / "a\x1b]0;title\x07.txt").write_text("Some words.")
    assert "a\ufffd]0;title\ufffd.txt" in knowqa("add", str(path))


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (("ask", " "), {}, "The question is empty"),
        (("search", " "), {}, "The query is empty"),
        (("search", "key", "--limit", "0"), {}, "Choose one from 1 to"),
        (("remove", "nothing.pdf"), {}, "has no document"),
        (("remove", "--fact", str(2**70)), {}, "has no fact"),
        (("facts",), {"KNOWQA_URL": "nonsense"}, "not a URL"),
        (("facts",), {"KNOWQA_DEVICE": "tpu"}, "KNOWQA_DEVICE"),
    ],
)
def test_a_mistake_gives_one_clear_message(knowqa, arguments, settings, message):
    assert message in knowqa(*arguments, status=1, **settings)


@pytest.mark.parametrize(
    ("command", "package"), [("serve", "uvicorn"), ("worker", "procrastinate"), ("actions", "rasa_sdk")]
)
def test_without_its_extra_a_command_names_it(command, package):
    code = f"import sys; sys.modules[{package!r}] = None; import knowqa_engine.__main__"
    result = subprocess.run([sys.executable, "-c", code, command], capture_output=True, text=True, timeout=120)
    assert result.returncode == 1 and 'pip install ".[all]"' in result.stderr


def test_output_is_utf_8_in_any_locale(memory, url):
    memory.add_text("Some words.", "заметки")
    variables = {"KNOWQA_URL": url, "PYTHONIOENCODING": "cp1252"}  # as in a pipe on Windows
    command = [sys.executable, "-m", "knowqa_engine", "documents", "--memory", memory.name, "--json"]
    assert json.loads(subprocess.check_output(command, env=os.environ | variables))[0]["name"] == "заметки"


def test_training_names_the_data_that_is_missing(knowqa, tmp_path):
    assert "Cannot train vectors" in knowqa("train", "vectors", f"--data={tmp_path}", f"--out={tmp_path}", status=1)


def test_the_command_line_starts_without_heavy_libraries():
    code = "import sys, knowqa_engine.cli; print(*{'torch', 'numpy', 'sqlalchemy', 'telegram'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_fact_has_its_time_in_the_zone_of_the_memory(knowqa):
    assert knowqa("timezone", KNOWQA_TIMEZONE="tokyo") == "Asia/Tokyo\n"
    assert "KNOWQA_TIMEZONE" in knowqa("timezone", KNOWQA_TIMEZONE="Mars", status=1)
    assert knowqa("timezone", "new york") == knowqa("timezone") == "America/New_York\n"
    fact = knowqa("tell", "--json", "--speaker", "Anna", "--time", "2026-03-14 23:30", "The boat is sold.")
    assert fact["told_at"] == "2026-03-14T23:30:00-04:00"
    assert "2026-03-14 09:30" in knowqa("tell", "--time", "03/04/26", "The boat is back.", status=2)
    assert (len(knowqa("facts", "--json", "BOAT")), knowqa("facts", "--json", "van")) == (1, [])
    knowqa("remove", "--speaker", "Anna")
    assert "nothing that 'Anna' said" in knowqa("remove", "--speaker", "Anna", status=1)


def test_a_used_key_says_that_nothing_was_stored(knowqa):
    assert "Remembered" in knowqa("tell", "--key", "k", "The boat is red.")
    assert "Already had" in knowqa("tell", "--key", "k", "The boat is red.")
    assert "Nothing was stored" in knowqa("tell", "--key", "k", "The boat is blue.", status=1)


def test_files_of_one_name_from_two_folders_are_both_kept_and_each_is_replaced(knowqa, tmp_path):
    paths = [tmp_path / town / "notes.txt" for town in ("leeds", "york")]
    for path in paths:
        path.parent.mkdir()
        path.write_text(f"The office is in {path.parent.name}.")
    knowqa("add", "--replace", *map(str, paths))
    paths[0].write_text("The office is closed.")
    knowqa("add", "--replace", str(paths[0]))
    assert [each["name"] for each in knowqa("documents", "--json")] == ["york/notes.txt", "leeds/notes.txt"]


def test_an_export_is_private_and_json_has_no_raw_control_characters(knowqa, tmp_path):
    text = "The boat is \x9b31m red."
    knowqa("tell", text)
    (file := tmp_path / "export.json").touch(mode=0o644)
    knowqa("export", str(file))
    assert file.stat().st_mode & 0o777 == 0o600
    assert json.loads(printed := knowqa("export")) == json.loads(file.read_bytes())
    assert (
        "\x9b"
        not in printed
        + CliRunner().invoke(main, ["facts", "--json"], env={"KNOWQA_URL": f"sqlite:///{tmp_path}/knowqa.db"}).output
    )
    assert knowqa("facts", "--json")[0]["text"] == text


def test_a_chat_stores_a_short_correction(knowqa):
    said = knowqa("chat", input="the door code is 4471\nsorry, 8802\nwhat is the door code?\n")
    assert said.count("Remembered") == 2 and "> 8802" in said
