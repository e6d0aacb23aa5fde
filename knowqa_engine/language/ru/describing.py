"""Finds the descriptions in a Russian question, by its commas and the forms of its words."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from knowqa_engine.language.description import Description
from knowqa_engine.language.interrogatives import interrogatives
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru.forms import analyser
from knowqa_engine.language.ud import Sentence, Word

SOMEBODY = frozenset("тот то тем человек сотрудник сотрудница коллега".split())
RELATIVES = frozenset("кто чей".split())
PLACE_RELATIVES = frozenset("где куда откуда".split())
WHICH = "который"
PLACE_PREPOSITIONS = frozenset("в во на".split())

_CASES = {"Gen": "gent", "Dat": "datv", "Acc": "accs", "Ins": "ablt", "Loc": "loct"}
_CLAUSE = re.compile(r", (?:\w{1,3} )?(?:котор\w+|кто|ко(?:го|му?)|кем|ч[еь]\w{1,2}|где|\w+(?:[ую]щ|[ая]щ|вш)\w+)\b")
_NOMINAL = ("NOUN", "ADJ", "DET")


def may_describe(question: str) -> bool:
    return question.count(" ") > 0


def may_pick_somebody(question: str) -> bool:
    """By its spelling alone: most questions need not be parsed."""
    return bool(_CLAUSE.search(question))


def descriptions(sentence: Sentence) -> Iterator[Description]:
    """The outer ones first. What stands inside a clause is left to the question that asks for it."""
    said = [word for word in sentence.words if word.form not in "?.!"]
    commas = [at for at, word in enumerate(said) if word.form == ","]
    opening = said[: min(commas, default=len(said))]
    asking = max((place.stop for _, place in interrogatives([fold(word.form) for word in opening[:3]])), default=0)
    if not asking and any(word.upos not in (*_NOMINAL, "ADP", "PRON", "PROPN") for word in opening):
        return  # it opens with the circumstances, and its «кто» is the question itself
    if commas:
        clause = said[commas[0] + 1 : min(commas[1:], default=len(said))]
        yield from filter(None, [_with_a_clause(sentence, head, clause) for head in opening[-1:]])
        return
    for start in range(asking + 1, len(said)):
        if said[start].upos in _NOMINAL and said[start].form.islower() and said[start - 1].upos not in ("ADJ", "DET"):
            end = next((at for at in range(start + 1, len(said)) if said[at].upos == "VERB"), len(said))
            if all(word.upos in (*_NOMINAL, "PROPN", "NUM", "ADP", "PUNCT", "X") for word in said[start:end]):
                yield _phrase(sentence, said[start:end])


def _with_a_clause(sentence: Sentence, head: Word, clause: Sequence[Word]) -> Description | None:
    at = int(len(clause) > 1 and clause[0].upos == "ADP")
    if len(clause) < at + 2 or not (head.lemma in SOMEBODY or head.upos in _NOMINAL):
        return None
    link, preposition, rest = clause[at], clause[0].form * at, sentence.quote(clause[at + 1], clause[-1])
    is_somebody = head.lemma in SOMEBODY
    if link.lemma in (RELATIVES if is_somebody else PLACE_RELATIVES):
        asked = [sentence.quote(clause[0], clause[-1])]
    elif link.lemma == WHICH:
        asked = [f"{each} {rest}" for each in _asking_for(head, preposition, link)]
    elif verb := _finite(link.form):
        asked, rest = [f"кто {verb} {rest}"], f"{verb} {rest}"
    else:
        return None
    questions = tuple(f"{each[0].upper()}{each[1:]}?" for each in map(str.strip, asked))
    return Description(
        (head.start, clause[-1].end), "" if is_somebody else head.form, rest, True, _is_somebody(head), questions
    )


def _asking_for(head: Word, preposition: str, link: Word) -> list[str]:
    """«зале, в котором» is asked for by «в каком зале» and «где»."""
    cases = [each.tag.case for each in analyser().parse(link.form)]
    tagged = _CASES.get(link.feature("Case"), cases[0])
    case = "nomn" if "nomn" in cases and not preposition else tagged
    who = f"{preposition} {_inflected('кто', case)}"
    if _is_somebody(head):
        return [who]
    ending = fold(link.form).removeprefix("котор").replace("ый", "ой").replace("ы", "и")
    which = f"{preposition} как{ending} {_inflected(head.form, case)}"
    return [which, "где" if preposition in PLACE_PREPOSITIONS else who]


def _phrase(sentence: Sentence, said: Sequence[Word]) -> Description:
    at = next((at for at, word in enumerate(said) if word.upos == "NOUN"), 0)
    noun, is_somebody = said[at].form, _is_somebody(said[at])
    head = " ".join([*(_agreeing(word.form, noun) for word in said[:at]), _inflected(noun, "nomn")])
    rest = sentence.quote(said[at + 1], said[-1]) if said[at + 1 :] else ""
    asked = f"{'Кто' if is_somebody else _agreeing('какой', noun).title()} {head} {rest}".strip()
    is_role = is_somebody and said[at].feature("Number") != "Plur"
    return Description((said[0].start, said[-1].end), head, rest, False, is_role, (f"{asked}?",))


def _is_somebody(head: Word) -> bool:
    return head.lemma in SOMEBODY or _noun(head.form).tag.animacy != "inan"


def _noun(form: str) -> Any:
    parses = analyser().parse(form)
    return next((each for each in parses if "NOUN" in each.tag), parses[0])


def _inflected(form: str, case: str) -> str:
    found = _noun(form).inflect({case})
    return str(found.word) if found else form


def _agreeing(adjective: str, noun: str) -> str:
    """In the nominative."""
    tag = _noun(noun).tag
    wanted = {"nomn", "plur"} if tag.number == "plur" else {"nomn", "sing", tag.gender or "masc"}
    forms = (each.inflect(wanted) for each in analyser().parse(adjective) if "NOUN" not in each.tag)
    return next((str(each.word) for each in forms if each), adjective)


def _finite(participle: str) -> str | None:
    """«отвечающего» gives «отвечает»."""
    parse = next((each for each in analyser().parse(participle) if {"PRTF", "actv"} in each.tag), None)
    wanted = {"VERB", "sing", "past", "masc"} if parse and "past" in parse.tag else {"VERB", "sing", "3per"}
    return next((each.word for each in parse.lexeme if wanted in each.tag), None) if parse else None
