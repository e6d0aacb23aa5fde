from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowqa_engine.language.dates import Period, dates_in
from knowqa_engine.language.en.calendar import WEEKDAYS

THURSDAY = date(2026, 3, 5)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("the call is tomorrow at 11", "2026-03-06", None),
        ("I paid the day before yesterday", "2026-03-03", None),
        ("come next Tuesday", "2026-03-10", None),
        ("it broke last thursday", "2026-02-26", None),
        ("see you on Friday", "2026-03-06", None),
        ("we moved two weeks ago", "2026-02-19", None),
        ("I was ill last week", "2026-02-23", "2026-03-01"),
        ("we hiked last weekend", "2026-02-28", "2026-03-01"),
        ("she left last month", "2026-02-01", "2026-02-28"),
        ("built 3 years ago", "2023-01-01", "2023-12-31"),
        ("on May 14th, 2023", "2023-05-14", None),
        ("due 2025-12-01", "2025-12-01", None),
        ("who was on call in March", "2026-03-01", "2026-03-31"),
        ("приедет послезавтра", "2026-03-07", None),
        ("в следующий вторник", "2026-03-10", None),
        ("в прошлую пятницу", "2026-02-27", None),
        ("через две недели", "2026-03-19", None),
        ("месяц назад", "2026-02-01", "2026-02-28"),
        ("ЗАВТРА", "2026-03-06", None),
        ("14 марта", "2026-03-14", None),
    ],
)
def test_a_named_time_is_counted_from_the_day_of_saying(text, first, last):
    (found,) = dates_in(text, THURSDAY)
    assert (str(found.period.first), str(found.period.last)) == (first, last or first)


@pytest.mark.parametrize("text", ["we sat in the sun", "today's special", "on Mondays", "31 June", "9999 years ago"])
def test_other_words_name_no_time(text):
    assert not list(dates_in(text, THURSDAY))


def test_a_month_with_no_year_is_any_years():
    (march,) = dates_in("in March", THURSDAY)
    assert [march.period.overlaps(Period.around(date(2019, month, 9), "day")) for month in (3, 4)] == [True, False]


@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.sampled_from(WEEKDAYS), st.sampled_from(["last", "next"]))
def test_last_and_next_give_that_weekday_on_the_right_side(today, weekday, shift):
    (found,) = dates_in(f"{shift} {weekday}", today)
    day = found.period.first
    assert WEEKDAYS[day.weekday()] == weekday
    assert timedelta(0) < (today - day if shift == "last" else day - today) < timedelta(14)
