import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from knowqa_engine import AmbiguousName, InvalidInput, MemoryFull, NotFound, UnreadableDocument
from tests.contract.conftest import MAX_MEMORY_CHARS
from tests.contract.samples import DRAWER, FEE, FEES, NEW_FEES, names, pdf


def test_a_file_is_answerable_at_once_and_cited_by_page(memory, tmp_path):
    (path := tmp_path / "правила & fees?.pdf").write_bytes(pdf(DRAWER, FEES))
    steps = []
    added = memory.add_file(path, uploader="Anna", progress=lambda *step: steps.append(step))
    assert (added.name, added.pages, added.uploaders, added.already_stored) == (path.name, 2, ("Anna",), False)
    assert abs(datetime.now(UTC) - added.added_at) < timedelta(hours=1)
    assert steps[-1] == (2, 2)
    answer = memory.ask(FEE)
    assert "35 euros" in answer.text
    assert (answer.citations[0].document, answer.citations[0].page) == (path.name, 2)
    again = memory.add_bytes(path.read_bytes(), "copy.pdf", uploader="Anna")
    assert (again.id, again.already_stored) == (added.id, True)
    assert names(memory) == [path.name]


def test_documents_are_listed_oldest_first(memory):
    ids = [memory.add_text(text, name).id for name, text in (("z", FEES), ("a", DRAWER))]
    listed = [(each.id, each.name, each.chars, each.pages, each.uploaders) for each in memory.documents()]
    assert listed == [(ids[0], "z", len(FEES), None, (None,)), (ids[1], "a", len(DRAWER), None, (None,))]


def test_the_same_text_sent_at_once_is_stored_once(memory, replica):
    with ThreadPoolExecutor(4) as pool:
        added = list(pool.map(lambda each: each.add_text(FEES, "fees"), [memory, replica.memory(memory.name)] * 2))
    assert sorted(each.already_stored for each in added) == [False, True, True, True]
    assert names(memory) == ["fees"]


def test_a_new_version_is_kept_beside_the_old_one(memory):
    old = memory.add_text(FEES, "fees", uploader="Anna")
    assert memory.add_text(NEW_FEES, "fees", uploader="Anna").earlier_versions == (old.id,)
    assert names(memory) == ["fees", "fees"]


def test_replace_drops_the_uploaders_own_version(memory):
    memory.add_text(FEES, "fees", uploader="Anna")
    assert "35" in memory.ask(FEE).text
    new = memory.add_text(NEW_FEES, "fees", uploader="Anna", replace=True)
    assert new.earlier_versions == ()
    assert [each.id for each in memory.documents()] == [new.id]
    assert "48" in memory.ask(FEE).text


def test_replacing_with_the_same_text_keeps_it(memory):
    old = memory.add_text(FEES, "fees")
    memory.add_text(FEES, "fees", replace=True)
    assert [each.id for each in memory.documents()] == [old.id]


@pytest.mark.parametrize("other", ["Ben", None])
def test_nobody_replaces_another_persons_upload(memory, other):
    memory.add_text(FEES, "fees", uploader="Anna")
    memory.add_text(NEW_FEES, "fees", uploader=other, replace=True)
    assert [each.uploaders for each in memory.documents()] == [("Anna",), (other,)]


def test_a_shared_document_goes_with_its_last_uploader(memory):
    memory.add_text(FEES, "fees", uploader="Anna")
    assert memory.add_text(FEES, "prices", uploader="Ben").uploaders == ("Anna", "Ben")
    with pytest.raises(NotFound, match="Carl"):
        memory.remove("fees", uploader="Carl")
    memory.remove("fees", uploader="Anna")
    assert [each.uploaders for each in memory.documents()] == [("Ben",)]
    memory.remove("prices", uploader="Ben")
    assert names(memory) == []


def test_an_ambiguous_name_removes_nothing_and_an_id_does(memory):
    first, second = memory.add_text(FEES, "fees"), memory.add_text(NEW_FEES, "fees")
    with pytest.raises(AmbiguousName, match=str(second.id)):
        memory.remove("fees")
    memory.remove(second.id)
    assert [each.id for each in memory.documents()] == [first.id]


def test_a_name_of_digits_is_not_an_id(memory):
    first = memory.add_text(FEES, "fees")
    memory.add_text(DRAWER, str(first.id))
    memory.remove(str(first.id))
    assert names(memory) == ["fees"]


@pytest.mark.parametrize("document", ["missing", 0, -1, 2**70])
def test_removing_what_is_not_there(memory, document):
    with pytest.raises(NotFound):
        memory.remove(document)


@pytest.mark.parametrize("progress", [None, lambda done, total: None], ids=["plain", "with progress"])
def test_an_unreadable_file_replaces_nothing(memory, progress):
    memory.add_text(FEES, "fees.pdf")
    with pytest.raises(UnreadableDocument, match=r"fees\.pdf"):
        memory.add_bytes(b"", "fees.pdf", replace=True, progress=progress)
    assert names(memory) == ["fees.pdf"]


def test_a_missing_file(memory, tmp_path):
    with pytest.raises(UnreadableDocument, match=r"absent\.pdf"):
        memory.add_file(tmp_path / "absent.pdf")


@pytest.mark.parametrize("name", [" ", "x" * 501, "a\0b", "a\ud800"], ids=["blank", "long", "NUL", "surrogate"])
def test_a_bad_name_is_refused(memory, name):
    with pytest.raises(InvalidInput):
        memory.add_text(FEES, name)
    with pytest.raises(InvalidInput):
        memory.add_bytes(FEES.encode(), name)
    assert names(memory) == []


@pytest.mark.parametrize("text", [" ", "---", "```\n```", "\ufeff"])
def test_a_text_with_no_words_is_refused(memory, text):
    with pytest.raises(InvalidInput, match="some words"):
        memory.add_text(text, "notes")
    assert names(memory) == []


def test_a_full_memory_stays_as_it_was_and_a_removal_makes_room(memory):
    text = ("1234567890 " * 50 + "\n\n") * (MAX_MEMORY_CHARS // 1000)  # just over half
    memory.add_text(text, "first")
    with pytest.raises(MemoryFull):
        memory.add_text(f"{text} 2", "second")
    assert names(memory) == ["first"]
    memory.remove("first")
    assert not memory.add_text(f"{text} 2", "second").already_stored
    memory.clear()


@pytest.mark.parametrize(("removed", "kept"), [("fees", "copy of fees"), ("copy of fees", "fees")])
def test_removing_a_copy_keeps_the_other(memory, removed, kept):
    for name in ("fees", "copy of fees"):
        memory.add_text(FEES, name)
    memory.remove(removed)
    assert names(memory) == [memory.ask(FEE).citations[0].document] == [kept]


def test_a_withdrawn_upload_takes_its_name_with_it(backend, memory, replica):
    first = memory.add_text(FEES, "why I left Ermintrude", uploader="Anna")
    memory.add_text(FEES, "prices", uploader="Ben")
    memory.consolidate()
    other = replica.memory(memory.name)
    assert other.ask(FEE).text
    memory.remove(first.id, uploader="Anna")
    assert names(memory) == [other.ask(FEE).citations[0].document] == ["prices"]
    assert not backend.holds("Ermintrude")


def test_an_earlier_version_that_is_added_again_is_the_latest(memory):
    first, second = memory.add_text(FEES, "fees"), memory.add_text(NEW_FEES, "fees")
    assert "48" in memory.ask(FEE).text
    again = memory.add_text(FEES, "fees")
    assert (again.id, again.already_stored, again.earlier_versions) == (first.id, False, (second.id,))
    assert "35" in memory.ask(FEE).text
    assert memory.add_text(FEES, "fees").already_stored


def test_names_are_the_same_in_either_unicode_composition(memory):
    memory.add_text(FEES, "и\u0306од")
    memory.add_text(NEW_FEES, "йод", replace=True)
    assert names(memory) == ["йод"]
    memory.remove("и\u0306од")
    assert names(memory) == []


def test_what_an_older_reader_stored_is_read_again(memory, new_memory):
    memory.add_text(FEES, "fees", uploader="Anna")
    export = json.loads(memory.export().replace(b"35 euros", b"53 euros"))
    del export["items"][0]["reader"]
    (old := new_memory()).restore(json.dumps(export).encode())
    assert "53" in old.ask(FEE).text
    added = old.add_text(FEES, "fees", uploader="Ben")
    assert (added.already_stored, added.uploaders, names(old)) == (False, ("Anna", "Ben"), ["fees"])
    assert "35" in old.ask(FEE).text
    assert old.add_text(FEES, "fees").already_stored


def test_an_uploader_that_is_not_text_is_refused(memory):
    for call in (memory.remove, lambda name, uploader: memory.add_text(FEES, name, uploader=uploader)):
        with pytest.raises(InvalidInput):
            call("fees", uploader="a\ud800")
