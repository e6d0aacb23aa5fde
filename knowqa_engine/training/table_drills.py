"""Plain questions made from a table's own words, beside near misses that differ from them in one word."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

from knowqa_engine.documents.lines import fields
from knowqa_engine.tables.keys import keys_of
from knowqa_engine.tables.subjects import names_by_subject
from knowqa_engine.training.labelled import Labelled, Trial
from knowqa_engine.training.table_questions import Meant, Sheet

FRAMES = {
    "en": {
        "cell": "what is the {0} of {1}|{1} {0}|what's the {0} for {1}?|{0} of the {1} please|tell me {1}'s {0}",
        "row": "everything about {0}|details for {0}|tell me about {0}|show me {0}|what do we know about {0}|{0} info",
        "list": "which ones have {0} {1}|list everything with {0} {1}|show all {1} entries|which items are {1}",
        "count": "how many have {0} {1}|how many entries are {1}|number of {1} items|how many {1} rows are there",
        "kinds": "how many different {0}s are there|how many {0}s do we have|number of {0}s",
        "sum": "total {0} for {1}|what is the overall {0} of {1}|sum of {0} for {1}|how much {0} in all for {1}",
        "max": "which has the highest {0}|largest {0}|which one has the most {0}",
        "min": "which has the lowest {0}|smallest {0}|which one has the least {0}",
        ">": "which have {0} over {1}|anything with {0} more than {1}|{0} above {1}",
        "<": "which have {0} under {1}|anything with {0} less than {1}|{0} below {1}",
    },
    "ru": {
        "cell": "{0} {1}|{1} {0}|какой {0} у {1}?|подскажи {0} для {1}|какая {0} у {1}",
        "row": "всё про {0}|расскажи о {0}|покажи {0}|информация по {0}|что известно про {0}",
        "list": "где {0} {1}|покажи все {1}|список {1}|какие позиции {1}",
        "count": "сколько записей {1}|сколько позиций где {0} {1}|количество строк {1}|сколько раз {1}",
        "kinds": "сколько разных {0}|сколько у нас {0}",
        "sum": "{0} всего по {1}|общая {0} у {1}|суммарно {0} для {1}|сколько в сумме {0} по {1}",
        "max": "где самая большая {0}|максимальный {0}|у чего {0} больше всего",
        "min": "где самая маленькая {0}|минимальный {0}|у чего {0} меньше всего",
        ">": "где {0} больше {1}|что с {0} выше {1}|{0} свыше {1}",
        "<": "где {0} меньше {1}|что с {0} ниже {1}|{0} менее {1}",
    },
}


def drilled(sheet: Sheet, others: list[Sheet], rng: random.Random) -> Sheet:
    strangers = [each.table for each in others if each.table.language == sheet.table.language]
    words = sorted({word for each in strangers for cell in each.columns[each.name].sample for word in cell.split()})
    strange = [
        word for word in words if word.isalpha() and len(word) > 3 and word[:4].lower() not in sheet.text.lower()
    ]
    is_plain = not sheet.table.is_turned and sheet.table.columns[sheet.table.name].variety == 1
    return replace(sheet, questions=list(_questions(sheet, strange, rng)) if is_plain else [])


def as_form(sheet: Sheet, rng: random.Random) -> Trial:
    """Some of its cells as lines such as "Patio rose price: 15.50", with the look-ups of those and of others."""
    table, asked = sheet.table, dict[tuple[int, int], str]()
    for meant in sheet.questions:
        for result in sheet.results(meant)[:1]:
            is_by_name = len(meant.conditions) == 1 and meant.conditions[0] in table.cell(result.rows[0], table.name)
            if result.query.operation == "cell" and len(result.rows) == 1 and is_by_name:
                asked[int(result.rows[0]), result.query.wanted] = meant.text
    held = {cell for cell in asked if rng.random() < 0.65}
    held |= {(rng.choice(list(asked))[0], rng.choice(list(asked))[1]) for _ in asked}
    keys = {(row, at): f"{table.cell(row, table.name)} {_label(table.columns[at].header)}" for row, at in sorted(held)}
    lines = {cell: f"{key}: {table.cell(*cell)}" for cell, key in keys.items() if table.cell(*cell)}
    questions = (
        Labelled("direct", text, (lines[cell],), (table.cell(*cell),)) if cell in lines else Labelled("none-near", text)
        for cell, text in asked.items()
        if cell not in lines or any(fields(lines[cell]))
    )
    return Trial(sheet.source, tuple(questions), {"notes.txt": "\n".join(lines.values()) or sheet.name})


def _label(header: str) -> str:
    return re.split(r" ?[(,]", header)[0].lower()


def _questions(sheet: Sheet, strange: list[str], rng: random.Random) -> Iterator[Meant]:
    table, names = sheet.table, names_by_subject(sheet.table.language)

    def say(frame: str, *parts: str) -> str:
        text = rng.choice(FRAMES[table.language][frame].split("|")).format(*parts)
        return text.lower() if rng.random() < 0.5 else text

    def label(at: int) -> str:
        return _label(table.columns[at].header)

    row, other = rng.sample([row for row in range(len(table)) if not table.is_total[row]], 2)
    naming = table.columns[table.name].header
    name, rest = (
        table.cell(row, table.name),
        [at for at, each in enumerate(table.columns) if each.header not in ("", naming)],
    )
    at, picked = rng.choice(rest), [f"{naming}={name}"]
    header, held = table.columns[at].header, table.subjects.union(*(each.broader for each in table.columns))
    foreign = {word for subject in held for word in names.get(subject, ())}
    absent = [
        word
        for words in names.values()
        for word in words
        if word not in foreign and table.keys.isdisjoint(keys_of(word))
    ]
    yield Meant(say("cell", label(at), name), [header], picked)
    yield Meant(say("cell", rng.choice(absent), name))
    yield Meant(say("row", name), ["row"], picked)
    parts, theirs = name.split(), table.cell(other, table.name).split()
    if len(parts) > 1:
        changed = rng.randrange(len(parts))
        parts[changed] = rng.choice([*theirs[changed:][:1], rng.choice(strange)])
        if not any({*parts} <= {*table.cell(each, table.name).split()} for each in range(len(table))):
            yield Meant(say("cell", label(at), " ".join(parts)))
    if (varied := re.sub(r"\d+", lambda found: str(int(found[0]) + 37), name)) not in sheet.text:
        yield Meant(say("cell", label(at), varied))
    groups = [each for each in rest if table.columns[each].kind == "text" and table.columns[each].variety < 0.8]
    numbers = [each for each in rest if table.columns[each].is_amount]
    if (
        groups
        and (value := table.cell(row, group := rng.choice(groups)))
        and f"{naming}: {value}" not in " ".join(each.text for each in table.episodes)
    ):
        among = [f"{table.columns[group].header}={value}"]
        for frame, asks in (("list", naming), ("count", "count")):
            yield Meant(say(frame, label(group), value), [asks], among)
        yield Meant(say("kinds", label(group)), [f"kinds {table.columns[group].header}"])
        yield Meant(say(rng.choice(("list", "count")), label(group), rng.choice(strange)))
        if numbers:
            yield Meant(say("sum", label(at := rng.choice(numbers)), value), [f"sum {table.columns[at].header}"], among)
            yield Meant(say("sum", *rng.choice([(label(at), rng.choice(strange)), (rng.choice(absent), value)])))
    if numbers:
        column, end, relation = table.columns[at := rng.choice(numbers)], rng.choice(("max", "min")), rng.choice("<>")
        yield Meant(say(end, label(at)), [f"{end} {column.header}"])
        yield Meant(say(end, rng.choice(absent)))
        if (bound := column.numbers[column.codes[row]] / column.size) >= 1:
            yield Meant(say(relation, label(at), f"{bound:.0f}"), [naming], [f"{column.header}{relation}{bound:.0f}"])
