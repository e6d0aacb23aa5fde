import subprocess
import sys
from dataclasses import replace

import pytest

from knowqa_engine import Place
from knowqa_engine.wording import Claim, Quote, source
from tests.answers import FRIDAY, LIST, MONDAY, PASSAGE, ROOMS, RULE, SENTENCE, STEPS, TOLD


@pytest.mark.parametrize(
    ("citation", "english", "russian"),
    [
        (RULE, "rules.pdf, p. 3, library hr", "rules.pdf, с. 3, библиотека hr"),
        (TOLD, "Anna, 2025-03-01", "Anna, 2025-03-01"),
        (replace(TOLD, speaker=None), "a told fact, 2025-03-01", "сообщённый факт, 2025-03-01"),
        (replace(TOLD, document="chat.json"), "Anna, chat.json, 2025-03-01", "Anna, chat.json, 2025-03-01"),
        (replace(ROOMS, place=Place(slide=2, heading="Fees")), "rooms.md, slide 2, Fees", "rooms.md, слайд 2, Fees"),
        (
            replace(ROOMS, place=Place(sheet="May", row=7, heading="May")),
            "rooms.md, sheet May, row 7",
            "rooms.md, лист May, строка 7",
        ),
        (replace(ROOMS, place=Place(seconds=3725.5)), "rooms.md, 01:02:05", "rooms.md, 01:02:05"),
    ],
)
def test_a_source(citation, english, russian):
    assert (source(citation, "en"), source(citation, "ru")) == (english, russian)


def test_a_section_is_one_quote_that_keeps_its_subheadings():
    text = f"Arriving\n{STEPS[0].quote}\nLeaving\n{STEPS[1].quote}"
    claim = Claim.of(replace(LIST, text=text, sentence=text))
    assert claim == Claim(None, (Quote(text, STEPS),), ())
    assert claim.quotes[0].sources("en") == ["guide.pdf, p. 1", "guide.pdf, p. 2"]


@pytest.mark.parametrize("highlight", [None, (22, 28), PASSAGE.highlight])
def test_a_sentence_is_marked_in_its_passage(highlight):
    claim = Claim.of(replace(SENTENCE, citations=(replace(PASSAGE, highlight=highlight),)))
    assert (claim.text, claim.quotes[0].parts) == (None, ("Bring tea. ", SENTENCE.text, ""))


@pytest.mark.parametrize(
    "answer",
    [
        replace(FRIDAY, citations=(RULE, ROOMS)),
        replace(MONDAY, citations=(ROOMS, TOLD), unsure=True),
        replace(FRIDAY, text="3", citations=(ROOMS, replace(RULE, highlight=None)), unsure=True),
        replace(FRIDAY, text="Friday, Monday", citations=(RULE, TOLD), unsure=True),
        replace(
            FRIDAY,
            citations=(replace(RULE, place=Place(row=2)), replace(ROOMS, place=Place(row=3))),
            unsure=True,
            answerer="tables",
        ),
    ],
    ids=["a second source", "a chain of facts", "a computed value", "a list", "the rows of a sum"],
)
def test_support_is_not_called_another_place(answer):
    assert Claim.of(answer) == Claim(answer.text, tuple(map(Quote.of, answer.citations)), ())


def test_it_imports_nothing_beyond_the_interface():
    code = "import sys, knowqa_engine; old = {*sys.modules}; import knowqa_engine.wording; print(*{*sys.modules} - old)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["knowqa_engine.wording"]
