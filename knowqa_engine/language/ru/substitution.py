"""Puts a noun phrase in a Russian pronoun's place, in the pronoun's case, and makes the verbs agree."""

import re
from collections.abc import Sequence

from knowqa_engine.language.draft import CannotReword, Draft, Part
from knowqa_engine.language.grammar import Pronoun
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.ru import inflection, referring
from knowqa_engine.language.ru.inflection import declined, gender_of
from knowqa_engine.language.tree import Tree, among
from knowqa_engine.language.ud import Word

QUANTIFIERS = referring.QUANTIFIERS


def third_person(word: Word, tree: Tree) -> Pronoun | None:
    form = fold(word.form)
    if form in referring.PLURAL_IN_DATIVE:
        form = "они" if _case(word, tree) == "Dat" else "ему"
    return tree.grammar.third_person.get(form)


def is_possessive(pronoun: Word, tree: Tree) -> bool:
    if fold(pronoun.form) not in referring.POSSESSIVES:
        return fold(pronoun.form) not in referring.CASES
    return pronoun.relation in ("det", "nmod", "amod") and pronoun.head > pronoun.index


def fit(phrase: Draft, noun: Word, pronoun: Word, tree: Tree) -> None:
    """Declines the noun, its conjuncts and what agrees with them."""
    case, source = _case(pronoun, tree), phrase.tree
    governor = tree.parent(pronoun) or pronoun
    if case == "Acc" and not _preposition(pronoun, tree) and not inflection.is_transitive(governor.form):
        raise CannotReword  # «во главе их были…»
    first = phrase.words[0]
    is_before_a_name = any(word.form.istitle() for word in phrase.words[1:2])
    if first.upos != "PROPN" and inflection.is_common(first.form, is_before_a_name):
        phrase.uncapitalise()
    for head in (noun, *(each for each in source.children(noun, "conj") if each in phrase)):
        now = "Nom" if noun.relation == "nsubj" and noun.feature("Case") != "Gen" else noun.feature("Case")
        if source.children(head, "nummod") and (now, case) != ("Nom", "Nom"):
            raise CannotReword
        number, gender, animacy = map(head.feature, ("Number", "Gender", "Animacy"))
        names = source.children(head, "flat", "appos") if animacy == "Anim" else []
        names += [each for name in names for each in source.children(name, "flat")]
        gender = gender_of(" ".join(w.form for w in (head, *names) if w.upos == "PROPN")).title() or gender
        agreeing = source.children(head, "amod", "det")
        if agreeing and head.form.isascii():
            raise CannotReword  # «длинная HVDC линия» is no HVDC
        agreeing += [each for word in agreeing for each in source.children(word, "amod", "det")]  # «самая длинная»
        for word in (head, *names, *agreeing):
            if word in phrase and fold(word.form) not in referring.POSSESSIVES:
                is_name = word.upos == "PROPN"
                form = phrase.parts[word.index][0].form
                form = declined(form, case, now=now, number=number, gender=gender, animacy=animacy, is_name=is_name)
                phrase.respell(word, form)


def put(draft: Draft, pronoun: Word, parts: Sequence[Part]) -> None:
    tree = draft.tree
    if is_possessive(pronoun, tree):
        _put_owner(draft, pronoun, parts)
        return
    draft.put(pronoun, parts)
    if (preposition := _preposition(pronoun, tree)) and preposition in draft:
        plain = referring.LONG_PREPOSITIONS.get(fold(preposition.form), fold(preposition.form))
        long, before = referring.EUPHONY.get(plain, (plain, ""))
        form = long if re.match(before, fold(parts[0].form)) else plain
        draft.respell(preposition, form.capitalize() if preposition.form[0].isupper() else form)


def put_speaker(draft: Draft, words: Sequence[Word], name: str) -> None:
    """`words` are those that the speaker says in their own voice. «Принесу колонки» gets a subject."""
    tree = draft.tree
    pronouns = [word for word in words if among(word, tree.grammar.first_person) and word.upos in ("PRON", "DET")]
    subjects = {word.head for word in pronouns if fold(word.form) == "я"}
    is_subject = False  # so far, the speaker is the last one that was named
    for word in words:
        if word.relation == "nsubj":
            is_subject = word in pronouns
        is_verb = word.upos in ("VERB", "AUX") or word.index in subjects
        if is_verb and (form := inflection.third_person(word.form)):
            draft.respell(word, form)
            predicate = word.head if word.relation in ("aux", "cop") else word.index
            if predicate not in subjects and not is_subject:
                _put_subject(draft, word, name)
            subjects.add(predicate)
            is_subject = True
    for word in pronouns:
        if is_possessive(word, tree) and tree.words[word.head].head in subjects and word.relation == "det":
            draft.respell(word, "св" + word.form[1:].lower())  # «Анна взяла свой ключ»
        else:
            put(draft, word, _name(name, word, tree))


def _name(name: str, pronoun: Word, tree: Tree) -> list[Part]:
    """A name in Latin letters has no cases, so it takes a preposition or a noun before it to show its role."""
    case, gender = _case(pronoun, tree), gender_of(name).title()
    if name.isascii() and case != "Nom" and not (is_possessive(pronoun, tree) or _preposition(pronoun, tree)):
        raise CannotReword
    forms = (
        declined(each, case, now="Nom", number="Sing", gender=gender, animacy="Anim", is_name=True)
        for each in name.split()
    )
    return [Part(form, fold(form), "PROPN", "flat" if at else pronoun.relation) for at, form in enumerate(forms)]


def _put_subject(draft: Draft, verb: Word, name: str) -> None:
    negations = [word for word in draft.words if word.index == verb.index - 1 and fold(word.form) == "не"]
    first = (*negations, verb)[0]
    draft.respell(first, draft.parts[first.index][0].form.lower())
    draft.parts[first.index][:0] = [Part.of(each, "PROPN") for each in name.split()]


def _put_owner(draft: Draft, pronoun: Word, parts: Sequence[Part]) -> None:
    """After the noun, unless another genitive is there: «версия Марка событий»."""
    tree, noun = draft.tree, draft.tree.words[pronoun.head]
    genitives = (each for each in tree.children(noun, "nmod") if each.index > noun.index and each.form.isalpha())
    if (
        noun.upos != "NOUN"
        or noun not in draft
        or pronoun.relation == "nsubj"
        or any(each.upos == "ADP" for each in tree.words[pronoun.index : noun.index])
        or any(not tree.children(each, "case") for each in genitives)
        or _may_be_object(pronoun, tree)
    ):
        raise CannotReword
    draft.parts[pronoun.index] = []
    draft.parts[noun.index] += parts


def _may_be_object(pronoun: Word, tree: Tree) -> bool:
    """As in «отдал её брату» and «ждал её весь день»."""
    verb = tree.words[pronoun.index - 1]
    is_after_verb = pronoun.index > 0 and verb.upos == "VERB" and fold(pronoun.form) in referring.POSSESSIVES
    objects = [each for each in tree.children(verb, "obj") if not among(each, tree.grammar.time_words)]
    return is_after_verb and not objects and inflection.is_transitive(verb.form)


def _preposition(pronoun: Word, tree: Tree) -> Word | None:
    return next((word for word in tree.words[: pronoun.index][-1:] if word.upos == "ADP"), None)


def _case(pronoun: Word, tree: Tree) -> str:
    """By its form and its preposition, and by the tagger where those leave a choice."""
    if is_possessive(pronoun, tree):
        return "Gen"
    cases = referring.CASES[fold(pronoun.form)]
    if preposition := _preposition(pronoun, tree):
        cases = tuple(each for each in referring.GOVERNED.get(fold(preposition.form), cases) if each in cases) or cases
    elif "Gen" in cases and any(
        word.lemma == "нет" for word in tree.words[max(pronoun.index - 1, 0) : pronoun.index + 2]
    ):
        return "Gen"
    else:
        cases = tuple(each for each in cases if each != "Loc") or cases
    case = pronoun.feature("Case") if pronoun.feature("Case") in cases else cases[0]
    return "Loc2" if case == "Loc" and preposition and "Acc" in referring.GOVERNED.get(preposition.lemma, ()) else case
