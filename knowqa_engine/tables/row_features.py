"""What the chooser is told of how a query picks its rows."""

import math

import numpy as np

from knowqa_engine.tables.asked import places
from knowqa_engine.tables.conditions import LIKENESSES, Condition
from knowqa_engine.tables.likeness import HEADER
from knowqa_engine.tables.queries import NONE, Selection
from knowqa_engine.tables.reading import Reading

_TRAITS = (
    *(f"by_{each}" for each in ("words", "value", "truth", "absence", "zero", "today", *LIKENESSES)),
    *("is_part", "is_widened", "are_several", "is_either", "is_negated", "is_range", "drops_bound"),
    "is_anywhere",
)
_OF_A_CONDITION = 20


def of_rows(reading: Reading, selection: Selection) -> list[float]:
    table, count, conditions = reading.table, len(selection.rows), selection.conditions
    each = np.array([_of_condition(reading, selection, one) for one in conditions] or [[0] * _OF_A_CONDITION], float)
    order = [one.column for one in sorted(conditions, key=lambda one: one.words)]
    return [
        *(not conditions, len(conditions) == 1, len(conditions) > 1, order != sorted(order)),
        *(count == 1, math.log(min(count, 10)), count == len(table), table.is_total[selection.rows[0]]),
        min(reading.selections[0].reach - selection.reach, 3),
        *(any(one.traits.get(name) for one in conditions) for name in _TRAITS),
        *each.min(0),
        *each.max(0),
    ]


def _of_condition(reading: Reading, selection: Selection, condition: Condition) -> list[float]:
    asked, strengths, at = reading.asked, reading.strengths, reading.place[condition.column]
    column, taken = reading.columns[at], condition.words | condition.relating
    own = places(taken)
    first = own[0] if own else 0
    before = list(range(first))[-2 if asked.words[first - 1].is_stop else -1 :]  # "from", or "[reports] to"
    just_before = strengths[before[-1:]].max(0, initial=0)
    # The other columns in which the same words pick rows.
    twins = [reading.place.get(each.column, NONE) for each in reading.conditions if each.words == condition.words]
    twins = [each for each in twins if each != at]
    rest = places(asked.content & ~selection.words)
    return [
        condition.traits.get("share", 0),
        condition.traits.get("is_whole", 0),
        condition.traits.get("is_headed", 0),
        strengths[np.ix_(rest, twins)].max(initial=0),
        condition.traits.get("is_of_its_kind", 1),
        *(at == reading.name, column.variety, column.is_section),
        at != reading.name and column.is_of_people and reading.columns[reading.name].is_of_people,
        strengths[rest, at].max(initial=0),
        reading.ties[rest, at, HEADER].max(initial=0),
        *(just_before[at], just_before[twins].max(initial=0), strengths[before, at].max(initial=0), bool(twins)),
        strengths[places(condition.words)].max(initial=0),
        bool(taken) and not taken & ~asked.cues["light"],
        bool(taken & asked.tagged("VERB")),
        bool(own) and not any(asked.words[each].text.isalpha() for each in own),
        bool(own) and bool(asked.content & ~taken & (1 << own[-1]) - (1 << first)),
    ]
