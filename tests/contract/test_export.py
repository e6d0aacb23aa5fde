import pytest

from knowqa_engine import Engine, InvalidInput
from tests.contract.samples import DRAWER, FEE, FEES, KEY, SHED, names, texts


def test_a_memory_moves_whole_from_sqlite_and_back(memory, url):
    with Engine.open(url) as other:
        source = other.memory("source")
        source.tell(DRAWER, "Анна", key="first")
        source.add_text(f"# Fees\n\n{FEES}", "fees", uploader="Anna")
        source.add_text(f"# Fees\n\n{FEES}", "prices", uploader="Ben")
        source.tell(SHED)
        source.attach(f"library of {memory.name}")
        memory.restore(source.export())
        other.memory("back").restore(memory.export())
        assert other.memory("back").export() == memory.export() == source.export()
        assert [(f.text, f.speaker, f.told_at, f.key) for f in memory.facts()] == [
            (f.text, f.speaker, f.told_at, f.key) for f in source.facts()
        ]
    assert memory.libraries() == [f"library of {memory.name}"]
    assert [each.uploaders for each in memory.documents()] == [("Anna", "Ben")]
    assert "garden shed" in memory.ask(KEY).text
    assert memory.ask(FEE).citations[0].place.heading == "Fees"
    assert memory.add_text(f"# Fees\n\n{FEES}", "fees").already_stored


def test_an_export_leaves_out_the_text_of_libraries(memory, library):
    library.add_text(FEES, "fees")
    assert b"euros" not in memory.export()


def test_only_an_empty_memory_is_restored(memory):
    memory.tell(DRAWER)
    with pytest.raises(InvalidInput, match="not empty"):
        memory.restore(memory.export())
    assert texts(memory) == [DRAWER]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-20], lambda data: b"\xff{}", lambda data: data.replace(b"blue", rb"\u0000")],
    ids=["empty", "cut short", "not text", "NUL in the last item"],
)
def test_a_damaged_export_restores_nothing(memory, new_memory, damage):
    source = new_memory()
    source.add_text(FEES, "fees")
    source.tell(DRAWER)
    with pytest.raises(InvalidInput):
        memory.restore(damage(source.export()))
    assert names(memory) == texts(memory) == []
