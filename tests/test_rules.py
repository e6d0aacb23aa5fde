"""Rules 1 to 3 after each step of random use. For a long run, set STATEFUL_EXAMPLES to a few hundred."""

import os
import re
import tempfile
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from knowqa_engine import AmbiguousName, Engine
from tests.history.exports import message, telegram

MEMORIES = ["home", "work", "library"]
MARK = re.compile(r"zq\d+zq")  # each text and each name has its own

memories, people = st.sampled_from(MEMORIES), st.sampled_from(["Anna", "Ben"])
names = st.sampled_from([f"zq{number}zq.txt" for number in (1, 2, 3)])
things = st.sampled_from(["gate", "safe", "locker"])


def marks(value):
    return set(MARK.findall(str(value)))


class Memories(RuleBasedStateMachine):
    """One engine writes, and another answers too, from its own caches."""

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.engine, self.replica = self.open(), self.open()
        self.numbers = count(100)
        self.facts = {}  # (memory, id): (speaker, text)
        self.uploads = set()  # (memory, text, name, uploader)
        self.imported = set()  # (memory, speaker, text)
        self.attached = set()  # (memory, library)

    def open(self):
        engine = self.stack.enter_context(Engine.open(f"sqlite:///{self.folder}/knowqa.db"))
        self.stack.enter_context(engine.background.paused())
        return engine

    def teardown(self):
        self.stack.close()

    def new_text(self, thing):
        return f"The code of the {thing} is zq{next(self.numbers)}zq."

    def held(self, *memories):
        facts = [(memory, said) for (memory, _), said in self.facts.items()]
        return marks([each for each in (*facts, *self.uploads, *self.imported) if each[0] in memories])

    def visible(self, memory):
        return self.held(memory, *(library for reader, library in self.attached if reader == memory))

    @rule(memory=memories, speaker=people, thing=things)
    def tell(self, memory, speaker, thing):
        for text in (self.new_text(thing), "It is on a card."):
            self.facts[memory, self.engine.memory(memory).tell(text, speaker).id] = speaker, text

    @precondition(lambda self: self.facts)
    @rule(data=st.data(), corrected=st.booleans())
    def forget_or_correct(self, data, corrected):
        memory, id = data.draw(st.sampled_from(sorted(self.facts)))
        speaker, _ = self.facts.pop((memory, id))
        if corrected:
            self.facts[memory, id] = speaker, self.engine.memory(memory).correct(id, self.new_text("gate")).text
        else:
            self.engine.memory(memory).forget(id)

    @rule(data=st.data(), memory=memories, name=names, uploader=people, thing=things, replace=st.booleans())
    def add(self, data, memory, name, uploader, thing, replace):
        text = data.draw(st.sampled_from([self.new_text(thing), *sorted({each[1] for each in self.uploads})]))
        added = self.engine.memory(memory).add_text(text, name, uploader=uploader, replace=replace)
        assert not added.already_stored or (memory, text) in {each[:2] for each in self.uploads}
        if replace:
            self.uploads = {each for each in self.uploads if (each[0], *each[2:]) != (memory, name, uploader)}
        self.uploads.add((memory, text, name, uploader))

    @precondition(lambda self: self.uploads)
    @rule(data=st.data())
    def remove(self, data):
        memory, text, name, uploader = upload = data.draw(st.sampled_from(sorted(self.uploads)))
        theirs = {each[1] for each in self.uploads if (each[0], each[3]) == (memory, uploader)}
        if theirs & {each[1] for each in self.uploads if (each[0], each[2]) == (memory, name)} == {text}:
            self.engine.memory(memory).remove(name, uploader=uploader)
            self.uploads.remove(upload)
        else:
            with pytest.raises(AmbiguousName):
                self.engine.memory(memory).remove(name, uploader=uploader)

    @rule(memory=memories, speaker=people, thing=things)
    def import_history(self, memory, speaker, thing):
        text = self.new_text(thing)
        self.engine.memory(memory).add_bytes(telegram(message(next(self.numbers), speaker, text)), "result.json")
        self.imported.add((memory, speaker, text))

    @rule(memory=memories, speaker=people)
    def forget_speaker(self, memory, speaker):
        self.engine.memory(memory).forget_speaker(speaker)
        self.facts = {key: said for key, said in self.facts.items() if (key[0], said[0]) != (memory, speaker)}
        self.imported = {each for each in self.imported if each[:2] != (memory, speaker)}

    @rule(memory=memories)
    def clear(self, memory):
        self.engine.memory(memory).clear()
        self.facts = {key: said for key, said in self.facts.items() if key[0] != memory}
        self.uploads = {each for each in self.uploads if each[0] != memory}
        self.imported = {each for each in self.imported if each[0] != memory}

    @rule(memory=st.sampled_from(MEMORIES[:2]))
    def attach_or_detach(self, memory):
        chat = self.engine.memory(memory)
        (chat.detach if (memory, "library") in self.attached else chat.attach)("library")
        self.attached ^= {(memory, "library")}

    @rule(memory=memories)
    def consolidate(self, memory):
        self.engine.memory(memory).consolidate()

    @rule(memory=memories, asker=people, thing=things)
    def ask(self, memory, asker, thing):
        for question in (f"What is the code of the {thing}?", "Who chose it?"):
            assert marks(self.replica.memory(memory).ask(question, asker=asker)) <= self.visible(memory)

    @invariant()
    def each_memory_finds_what_it_may_see_and_nothing_else(self):
        for memory in MEMORIES:
            found = self.replica.memory(memory).search("code", 50)
            assert marks(found) <= self.visible(memory)
            assert marks([each.quote for each in found]) == self.visible(memory) - {"zq1zq", "zq2zq", "zq3zq"}
        assert not marks(self.replica.memory("library").unanswered())

    @invariant()
    def what_was_acknowledged_is_stored_once(self):
        for name in MEMORIES:
            memory = self.replica.memory(name)
            assert {(name, each.id): (each.speaker, each.text) for each in memory.facts()} == {
                key: said for key, said in self.facts.items() if key[0] == name
            }
            texts = {each[1] for each in self.uploads if each[0] == name}
            assert len(memory.documents()) == len(texts) + any(each[0] == name for each in self.imported)
            assert marks(memory.export()) == self.held(name)

    @invariant()
    def the_file_holds_nothing_that_was_removed(self):
        stored = b"".join(path.read_bytes() for path in self.folder.glob("knowqa.db*"))
        assert marks(stored.decode("latin-1")) == self.held(*MEMORIES)


Memories.TestCase.settings = settings(max_examples=int(os.environ.get("STATEFUL_EXAMPLES", 5)), stateful_step_count=30)
TestMemories = Memories.TestCase
