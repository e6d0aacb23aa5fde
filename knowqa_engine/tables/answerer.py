"""Picks the tables that a question may be about, and proposes the likeliest query's result from each."""

import math
from collections.abc import Mapping, Sequence
from heapq import nlargest

import numpy as np

from knowqa_engine.ask.proposal import PRIOR, Proposal, named
from knowqa_engine.models.registry import load_once
from knowqa_engine.recall.hit import Hit
from knowqa_engine.recall.search import Search
from knowqa_engine.tables.asked import Asked
from knowqa_engine.tables.catalogue import form_in
from knowqa_engine.tables.chooser import Chooser, choose
from knowqa_engine.tables.features import describe
from knowqa_engine.tables.results import Telling
from knowqa_engine.tables.table import Table

MAX_TABLES = 4
SEARCHED_FORMS = 4  # passages
_FAR = 8.0  # logits


def propose(search: Search, tables: Sequence[Table]) -> list[Proposal]:
    texts = [hit for hit in search.hits if not hit.episode.is_message]
    passages = {hit.episode.id: hit.episode for hit in texts[:SEARCHED_FORMS] if hit.episode.passage.kind != "row"}
    forms = list(filter(None, map(form_in, passages.values())))
    if not (tables or forms) or not search.question.terms:
        return []
    translations = {stem: term for each in search.lookups if each.is_foreign for stem, term in each.aliases.items()}
    asked = Asked(search.question, search.models, translations)
    chosen = (_likeliest(asked, each, texts) for each in (*in_question(asked, tables), *in_question(asked, forms)))
    return list(filter(None, chosen))


def in_question(asked: Asked, tables: Sequence[Table]) -> list[Table]:
    """Those with the most of its words in their cells and headers, and of equals the newest."""
    own = [each for each in tables if each.language == asked.question.language]
    scored = [(_bearing(asked, each, {}), each) for each in own]
    # Senses and translations match loosely, so beside these a table in the other language needs a cell to the letter.
    is_alone = not any(score for score, _ in scored)
    keys = [each for word in asked.words if not word.is_stop for each in word.keys]
    for table in (each for each in tables if each.language != asked.question.language):
        if is_alone or any(True for _ in table.having(keys)):
            scored.append((_bearing(asked, table, asked.translations), table))
    ranked = nlargest(MAX_TABLES, scored, lambda each: (each[0], each[1].episodes[0].id))
    return [table for score, table in ranked if score and score >= ranked[0][0] / 3]


def _bearing(asked: Asked, table: Table, translations: Mapping[str, str]) -> float:
    words = [word for word in asked.words if not word.is_stop]
    keys = [(at, each) for at, word in enumerate(words) for each in word.keys | word.denied]
    keys += [(at, other) for at, each in keys for other, term in translations.items() if term == each]
    in_cells = {keys[at][0] for at, *_ in table.having([each for _, each in keys])}
    in_headers = {at for at, each in keys if each in table.keys}
    in_sense = {at for at, word in enumerate(words) if not word.sense.names.isdisjoint(table.subjects)}
    is_hinted = any(word.sense.cues & table.subjects - {"thing"} for word in asked.words)
    computes = asked.literals or any(asked.cues[each] for each in ("ranking", "counting", "nothing"))
    slight = 0.3 * is_hinted + 0.1 * bool(computes and not table.is_form)
    return len(in_cells | in_headers | in_sense) + 0.5 * len(in_cells) + slight


def _likeliest(asked: Asked, table: Table, texts: Sequence[Hit]) -> Proposal | None:
    if (described := describe(asked, table)) is None:
        return None
    if (choice := choose(described, load_once(Chooser.load).chances(described), table)) is None:
        return None
    result, chance = choice.result, choice.chance
    own = {table.episodes[row].id for row in result.rows[:100].tolist()}
    ours, others = ([hit.score for hit in texts if (hit.episode.id in own) == is_own] for is_own in (True, False))
    features = named(
        "table",
        chance=chance,
        rival=choice.rival,
        left=min(choice.left, 3),
        is_form=table.is_form,
        is_foreign=table.language != asked.question.language,
        are_several=len(result.rows) > 1 and result.query.operation in ("cell", "row"),
        is_computed=result.query.operation not in ("cell", "row"),
        **({"text_score": np.clip(others[0], -_FAR, _FAR)} if others else {"has_no_text": 1}),
        **({"score": ours[0], "behind": min(texts[0].score - ours[0], _FAR)} if ours else {}),
    )
    prior = math.log(chance / max(1 - chance, 1e-3))
    return Telling(result, table, asked).proposal(features | {PRIOR: prior})
