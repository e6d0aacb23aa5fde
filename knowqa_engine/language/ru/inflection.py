"""Russian word forms by pymorphy: another case of a noun or a name, and the third person of a verb."""

from knowqa_engine.language.draft import CannotReword
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru.forms import analyser, is_known

# Universal Dependencies' features in pymorphy's words. "Loc2" is the locative of «в лесу».
_GRAMMEMES = {
    **{"Nom": "nomn", "Gen": "gent", "Dat": "datv", "Acc": "accs", "Ins": "ablt", "Loc": "loct", "Loc2": "loc2"},
    **{"Sing": "sing", "Plur": "plur", "Masc": "masc", "Fem": "femn", "Neut": "neut", "Anim": "anim", "Inan": "inan"},
}
_NAMES = frozenset({"Name", "Surn", "Patr"})
_CLEAR_LEAD = 4  # times as likely as a reading that gives another form


def declined(form: str, case: str, *, now: str, number: str, gender: str, animacy: str, is_name: bool = False) -> str:
    """A noun, or a word that agrees with one, which has these features and is `now` in that case."""
    if now == case or form.isupper() or not any("а" <= letter <= "я" for letter in fold(form)):
        return form
    if is_name and gender == "Fem" and animacy == "Anim" and fold(form)[-1] not in "аяиыеуюйь":
        return form  # «Анне Берг»
    wanted = {_GRAMMEMES[each] for each in (number, gender, animacy) if each in _GRAMMEMES}
    readings = [
        each
        for each in analyser().parse(form)
        if (each.tag.case or "")[:3] == _GRAMMEMES.get(now, "?")[:3]
        and each.tag.number == _GRAMMEMES.get(number)
        and (is_known(form) or _NAMES & each.tag.grammemes or not is_name)
    ]
    if not readings:
        raise CannotReword
    best = max(readings, key=lambda e: (is_name and bool(_NAMES & e.tag.grammemes), len(wanted & e.tag.grammemes)))
    # A masculine or plural adjective's accusative depends on whether its noun is alive.
    depends = case == "Acc" and best.tag.POS != "NOUN" and (number == "Plur" or best.tag.gender == "masc")
    alive = {_GRAMMEMES[animacy]} if depends and animacy else set()
    changed = best.inflect({_GRAMMEMES[case], *alive}) or best.inflect({_GRAMMEMES[case]})
    if changed is None or (changed.tag.number, changed.tag.gender) != (best.tag.number, best.tag.gender):
        raise CannotReword
    return _spelled_like(changed.word, form)


def gender_of(name: str) -> str:
    """Of a first name that only men or only women have."""
    tags = (each.tag for word in name.split() for each in analyser().parse(word) if {"Name", "nomn"} in each.tag)
    genders = {"" if "ms-f" in tag else tag.gender for tag in tags if "sing" in tag}
    return {"masc": "masc", "femn": "fem"}.get(genders.pop(), "") if len(genders) == 1 else ""


def third_person(verb: str) -> str | None:
    """None unless it is a first person singular. «Лечу» is both «летит» and «лечит»."""
    chances: dict[str, float] = {}
    for each in analyser().parse(verb):
        if {"VERB", "1per", "sing"} in each.tag and (changed := each.inflect({"3per"})):
            chances[changed.word] = chances.get(changed.word, 0) + each.score
    best, *others = sorted(chances, key=chances.__getitem__, reverse=True) or [""]
    if any(fold(other) != fold(best) and _CLEAR_LEAD * chances[other] > chances[best] for other in others):
        raise CannotReword
    return _spelled_like(best, verb) if best else None


def is_common(word: str, is_before_a_name: bool) -> bool:
    """Whether it takes a small letter. «Капитан Орлов» does, and «Вера Орлова» does not."""
    tag = analyser().parse(word)[0].tag
    is_name = (_NAMES | {"Geox", "Orgn"}) & tag.grammemes or (is_before_a_name and tag.animacy == "inan")
    return is_known(word) and not is_name


def is_transitive(verb: str) -> bool:
    return "tran" in analyser().parse(verb)[0].tag


def _spelled_like(word: str, source: str) -> str:
    return word.title() if source.istitle() else word.capitalize() if source[0].isupper() else word
