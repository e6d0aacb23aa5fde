"""Finds the descriptions in an English question. It goes by word order, since parses of such questions attach badly."""

import re
from collections.abc import Iterator, Sequence

from knowqa_engine.language.description import Description
from knowqa_engine.language.en.referring import PEOPLE
from knowqa_engine.language.en.words import STOP_WORDS
from knowqa_engine.language.interrogatives import interrogatives
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ud import Sentence, Word

DETERMINERS = frozenset("the our my".split())
SOMEBODY = frozenset("person one man woman guy lady colleague coworker employee member whoever".split())
PLACES = frozenset("place venue location room site".split())
RELATIVES = frozenset("who whom whose that which where".split())
AUXILIARIES = frozenset("do does did can could will would should must".split())
COPULAS = frozenset("is are was were".split())
LIGHT_VERBS = frozenset("have do be".split())
SUBJECTS = frozenset("i we you they he she".split())
ROLE_ENDINGS = ("er", "or", "ist", "ant", "ee")
NO_ROLES = frozenset("number order fee list floor door color paper water matter weather summer winter".split())
POSSESSIVE = "'s"

_OPENER = re.compile(rf"(?i) (?:{'|'.join(DETERMINERS)}|whoever|of) |\w['’]s \w")
_DEFINITE = re.compile(r" (?:the|our) ([a-z]+(?: [a-z]+)?)")
_CLAUSE = re.compile(
    rf"(?i) (?:{'|'.join(DETERMINERS)}) (?:\w+ ){{1,2}}(?:{'|'.join(RELATIVES)}|\w+ing the|\w+ed by)\b"
    rf"| the (?:{'|'.join(SOMEBODY)}) | whoever "
)


def may_describe(question: str) -> bool:
    """By its spelling alone, as is the next: most questions need not be parsed."""
    return bool(_OPENER.search(question)) and "," not in question


def may_pick_somebody(question: str) -> bool:
    nouns = (noun for found in _DEFINITE.findall(question) for noun in found.split())
    return bool(_CLAUSE.search(question)) or any(map(_is_a_role, nouns))


def descriptions(sentence: Sentence) -> Iterator[Description]:
    """The outer ones first. What stands inside a clause is left to the question that asks for it."""
    said = [word for word in sentence.words if word.form not in "?.!"]
    forms = [fold(word.form) for word in said]
    is_request = forms[1:2] == ["me"]  # "give me the…"
    if "," in forms or not (forms and (interrogatives(forms[:3]) or said[0].upos in ("NOUN", "PROPN") or is_request)):
        return
    for start in (number for number in range(len(said)) if _opens(said, forms, number)):
        found = [_description(sentence, said[start:end]) for end in _ends(said, forms, start)]
        yield from filter(None, found)
        if any(each and each.is_clause for each in found):
            return


def _opens(said: Sequence[Word], forms: Sequence[str], at: int) -> bool:
    if forms[at] in DETERMINERS or forms[at] == "whoever":
        return True
    after_name = next((n for n in range(at + 1, len(said)) if not said[n].form.istitle()), at)
    is_owner = forms[after_name] == POSSESSIVE and not (at and said[at - 1].form.istitle())
    is_bare = is_owner and forms[at - 1] in STOP_WORDS - DETERMINERS
    return at > 0 and forms[at] not in STOP_WORDS and (forms[at - 1] == "of" or is_bare)


def _ends(said: Sequence[Word], forms: Sequence[str], start: int) -> list[int]:
    """An owner ends before its "'s", and a subject before its predicate. Anything else runs to the end."""
    content = [at for at in range(start + 1, len(said)) if forms[at] not in STOP_WORDS and said[at].upos != "ADP"]
    if not content:
        return []
    owners = [at for at in range(start + 2, len(said)) if forms[at] == POSSESSIVE and forms[start] in DETERMINERS]
    finite = next((at for at in range(start) if forms[at] in AUXILIARIES | COPULAS), None)
    if finite is None or not _is_subject(said[finite + 1 : start]):
        return [*owners, len(said)]
    if forms[finite] in AUXILIARIES:
        verbs = [at for at in content if said[at].upos == "VERB" and said[at].lemma == forms[at]]
        light = [at for at in range(content[0], len(said)) if forms[at] in LIGHT_VERBS]
        verbs += [at for at in light if at == len(said) - 1 or not verbs]
        return [*owners, (verbs or content)[-1]]
    last = next((at for at in content if (said[at - 1].upos, said[at].upos) == ("NOUN", "ADJ")), content[-1])
    is_bare = finite == 1 and forms[0] == "what" and last == len(said) - 1  # "what is the price of …"
    if is_bare or not COPULAS.isdisjoint(forms[last - 1 :]):  # "… that the talk is in"
        return [*owners, len(said)]
    is_participle = said[last].lemma != forms[last] and not forms[last].endswith("s")
    return [*owners, last if is_participle or said[last].upos == "ADJ" else last + 1]


def _is_subject(before: Sequence[Word]) -> bool:
    """Whether the words after the auxiliary have not left its subject: "the office of"."""
    return not any(word.upos in ("VERB", "PRON") and fold(word.form) not in DETERMINERS for word in before)


def _description(sentence: Sentence, said: Sequence[Word]) -> Description | None:
    forms = [fold(word.form) for word in said]
    first = int(forms[0] in DETERMINERS)
    if len(said) <= first:
        return None
    after = next((at for at in range(first + 1, len(said)) if _follows_a_head(said, forms, at)), len(said))
    after = 1 if forms[0] == "whoever" else after
    owned = max((at + 1 for at in range(after - 1) if forms[at] == POSSESSIVE), default=first)

    def text(start: int, end: int = len(said)) -> str:
        return sentence.quote(said[start], said[end - 1]) if start < end else ""

    whole, noun, rest = text(0), text(owned, after), text(after)
    is_somebody, link = forms[after - 1] in SOMEBODY, "".join(forms[after : after + 1])
    if link in RELATIVES:
        rest = text(after + 1)
    if not rest and (is_somebody or link):
        return None
    is_participle = bool(link) and link not in RELATIVES and said[after].upos != "ADP" and link not in STOP_WORDS
    has_a_noun = any(word.upos in ("NOUN", "PROPN") for word in said[after + 1 :])
    if is_participle and not (is_somebody or (forms[0] == "the" and has_a_noun and said[after - 1].upos == "NOUN")):
        return None
    if said[after - 1].feature("Number") == "Plur" and link and said[after].upos != "ADP":
        return None  # "the ships that sank" have no one name
    if link == "where":
        asked = [f"Where {rest}"]
    elif link == "whose":
        asked = [f"Whose {rest}"]
    elif forms[0] == "whoever" or link in ("who", "whom") or (is_somebody and link in RELATIVES):
        asked = [f"Who {rest}"]
    elif link in RELATIVES | SUBJECTS:
        asked = [f"Which {noun} {rest}", f"Who {rest}"]
    elif is_somebody and link == "with":
        asked = [f"Who has {text(after + 1)}", f"Who is {rest}"]
    elif is_somebody or is_participle:
        asked = [f"Who is {rest}", *[f"Which {noun} is {rest}"] * (not is_somebody)]
    elif forms[after - 1] in PLACES and link in ("of", "for"):
        asked = [f"Where is {text(after + 1)}", f"What is {whole}"]
    else:
        asked = [f"Who is {whole}", f"What is {whole}"]
    is_role = _is_a_role(forms[after - 1])
    head = after - 1 if is_role else owned
    return Description(
        (said[0].start, said[-1].end),
        "" if is_somebody else text(head, after),
        f"{text(first, head)} {rest}".strip(),
        is_somebody or is_participle or link in RELATIVES | SUBJECTS,
        is_role,
        tuple(f"{each}?" for each in asked),
    )


def _is_a_role(noun: str) -> bool:
    return noun in PEOPLE or (noun.endswith(ROLE_ENDINGS) and noun not in NO_ROLES)


def _follows_a_head(said: Sequence[Word], forms: Sequence[str], at: int) -> bool:
    is_participle = said[at].upos == "VERB" and forms[at].endswith(("ing", "ed")) and said[at - 1].upos != "PART"
    return forms[at] in STOP_WORDS or said[at].upos == "ADP" or forms[at - 1] in SOMEBODY or is_participle
