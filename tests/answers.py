"""An answer of each shape, for the tests of how front ends show them."""

from dataclasses import replace
from datetime import datetime

from knowqa_engine import Answer, Citation, Place

NOON = datetime(2025, 3, 1, 12).astimezone()
RULE = Citation("We meet on Friday.", "rules.pdf", Place(page=3), None, NOON, 1, "library:hr", highlight=(11, 17))
TOLD = Citation("We meet on Monday.", None, Place(), "Anna", NOON, 2, highlight=(11, 17))
PASSAGE = Citation("Bring tea. We meet on Friday.", "notes.md", Place(), None, NOON, 3, highlight=(11, 29))
ROOMS = Citation("Meetings are in room 4.", "rooms.md", Place(), None, NOON, 4)
STEPS = (
    Citation("1. Sign the book.\n2. Take a key.", "guide.pdf", Place(page=1), None, NOON, 5),
    Citation("3. Lock the door.", "guide.pdf", Place(page=2), None, NOON, 6),
)

FRIDAY = Answer("Friday", RULE.quote, 0.9, "knowledgebot", (RULE,), answerer="reading")
MONDAY = Answer("Monday", TOLD.quote, 0.9, "knowledgebot", (TOLD,), answerer="knowledgebot")
SENTENCE = replace(FRIDAY, text=RULE.quote)
LIST = replace(FRIDAY, text=(_steps := "\n".join(each.quote for each in STEPS)), sentence=_steps, citations=STEPS)
CONFLICT = replace(MONDAY, citations=(TOLD, RULE), conflict=FRIDAY)
# Their confidence is high, since front ends go by `unsure` alone.
UNSURE_PHRASE = replace(FRIDAY, citations=(RULE, ROOMS), unsure=True)
UNSURE_SENTENCE = replace(SENTENCE, citations=(PASSAGE, ROOMS), unsure=True)
REFUSAL = Answer(None, refusal="not_found", closest=RULE)

WITH_TEXT = {
    "phrase": FRIDAY,
    "yes": replace(FRIDAY, text="yes"),
    "sentence": SENTENCE,
    "sentence in a passage": replace(SENTENCE, citations=(PASSAGE,)),
    "list": LIST,
    "conflict": CONFLICT,
    "unsure phrase": UNSURE_PHRASE,
    "unsure sentence": UNSURE_SENTENCE,
    "unsure list": replace(LIST, citations=(*STEPS, ROOMS), unsure=True),
    "unsure conflict": replace(CONFLICT, unsure=True),
    "low confidence": replace(FRIDAY, confidence=0.1),
}


def check_shown(answer, shown):
    """What holds for the English text of any front end."""
    sentences = [part for each in answer.citations for part in each.quote.replace(". W", ".\nW").splitlines()]
    assert [shown.count(each) for each in sentences] == [1] * len(sentences)
    assert all(line in shown for line in answer.text.splitlines())
    assert all((each.document or each.speaker) in shown for each in answer.citations)
    assert shown.startswith("I'm not sure.") == answer.unsure
    _, introduction, further = shown.partition("Other places that may answer:")
    assert bool(introduction) == (ROOMS.quote in further) == (ROOMS in answer.citations)
