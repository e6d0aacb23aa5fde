from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.documents.passage import Passage
from knowqa_engine.language.dates import Period
from knowqa_engine.recall.timeline import Timeline
from knowqa_engine.records import Episode

START = datetime(2026, 3, 2, 9, tzinfo=UTC)


def message(id, text="ok", speaker="Anna", hours=0, **more):
    return Episode(id, Passage(text), None, None, speaker, START + timedelta(hours=hours), **more)


def prompt_of(*messages):
    timeline = Timeline()
    timeline.update((), messages)
    prompt = timeline.prompt(messages[-1])
    return prompt and prompt[0].text[slice(*prompt[1])]


def test_a_message_answers_somebody_elses_question_just_before():
    asked = message(1, "Morning. Who has the key?", "Tom")
    assert prompt_of(asked, message(2, "me")) == "Who has the key?"
    assert prompt_of(asked, message(2, "me", "Tom")) is None
    assert prompt_of(asked, message(2, "me", hours=30)) is None
    assert prompt_of(asked, message(2, "me", after_gap=True)) is None
    assert prompt_of(asked, message(2), message(3), message(4, "me")) is None
    assert prompt_of(asked, message(2), message(3), message(4, "me", hours=30, reply_to=1)) == "Who has the key?"


@given(st.lists(st.integers(0, 100), min_size=1, max_size=20), st.sets(st.integers(1, 20)))
def test_messages_stand_in_the_order_said_whatever_is_stored_or_removed(hours, removed):
    messages = [message(id, hours=each) for id, each in enumerate(hours, 1)]
    timeline = Timeline()
    timeline.update((), messages)
    timeline.update(removed, ())
    kept = sorted((each for each in messages if each.id not in removed), key=lambda each: each.order)
    assert timeline.during(Period.around(START.date(), "week")) == kept
    assert timeline.speakers.total() == len(kept)
    assert all(timeline.after(each, 1) == kept[at + 1 : at + 2] for at, each in enumerate(kept))
