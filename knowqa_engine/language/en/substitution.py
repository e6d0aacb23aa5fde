"""Puts a noun phrase in an English pronoun's place, and makes the verbs agree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from knowqa_engine.language.draft import CannotReword, Draft, Part
from knowqa_engine.language.en import calendar, inflection, referring
from knowqa_engine.language.grammar import Pronoun
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.tree import GRAMMARS, Tree
from knowqa_engine.language.ud import Word

QUANTIFIERS = referring.QUANTIFIERS

_POSSESSIVES = frozenset("my mine his hers its their theirs".split())
_CLITICS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}


def third_person(word: Word, tree: Tree) -> Pronoun | None:
    return tree.grammar.third_person.get(fold(word.form))


def is_possessive(pronoun: Word, tree: Tree) -> bool:
    return fold(pronoun.form) in _POSSESSIVES or (fold(pronoun.form) == "her" and pronoun.deprel == "nmod:poss")


def gender_of(name: str) -> str:
    return GRAMMARS["en"].genders.get(fold(name.split()[0]), "")


def fit(phrase: Draft, noun: Word, pronoun: Word, tree: Tree) -> None:
    """What was "a kettle" is now "the kettle". "A force has…" and "otters eat…" speak of all, and stay."""
    first, is_person = phrase.words[0], tree.grammar.third_person[fold(pronoun.form)].person
    after = [word for word in phrase.words if word.index > noun.index and word.relation in ("nmod", "acl")]
    if after and is_possessive(pronoun, tree):
        raise CannotReword
    is_a_name = "PROPN" in (first.upos, noun.upos) or any(word.form.isdigit() for word in phrase.words[1:2])
    if first.upos in ("DET", "PRON") or not is_a_name:
        phrase.uncapitalise()
    is_bare = not any(word.upos in ("DET", "PROPN") or word.deprel == "nmod:poss" for word in phrase.words)
    if fold(first.form) in referring.INDEFINITE and first is not noun:
        verb = phrase.tree.parent(noun) or noun
        is_any = noun.relation == "nsubj" and bool(re.search("(?<!wa)s$", _carrier(verb, phrase.tree).form))
        if not is_any or is_person or fold(first.form) == "one":
            phrase.respell(first, "the")
    elif is_bare and is_person and not noun.form.istitle():
        raise CannotReword
    elif is_bare and (noun.relation != "nsubj" or first.upos == "NUM") and not noun.form.istitle():
        phrase.parts[first.index].insert(0, Part.of("the", "DET"))


def put(draft: Draft, pronoun: Word, parts: Sequence[Part]) -> None:
    if is_possessive(pronoun, draft.tree):
        last = parts[-1]
        is_plural = last.form.endswith("s") and fold(pronoun.form).startswith("their")
        parts = [*parts[:-1], replace(last, form=last.form + ("'" if is_plural else "'s"))]
    draft.put(pronoun, parts)
    for word in draft.tree.words[pronoun.index + 1 :][:1]:
        if word in draft and (full := _in_full(word, draft.tree)):
            draft.respell(word, full)


def put_speaker(draft: Draft, words: Sequence[Word], name: str) -> None:
    """`words` are those that the speaker says in their own voice."""
    tree = draft.tree
    for word in words:
        form = fold(word.form)
        is_in_a_title = word.form == "My" and word.index > 0 and tree.words[word.head].upos == "PROPN"
        if form not in tree.grammar.first_person or word.upos not in ("PRON", "DET") or is_in_a_title:
            continue
        if form == "myself":
            draft.respell(word, {"masc": "himself", "fem": "herself"}.get(gender_of(name), "themself"))
            continue
        put(draft, word, [Part(name, name.lower(), "PROPN", word.relation)])
        if form == "i" and word.relation != "conj" and not tree.children(word, "conj"):
            if word.relation != "nsubj":
                raise CannotReword
            for verb in _finite_verbs(tree.words[word.head], tree):
                if verb in draft and _is_present(verb, tree):
                    draft.respell(verb, inflection.third_person(fold(verb.form)))


def _carrier(predicate: Word, tree: Tree) -> Word:
    """The word that shows its tense and person."""
    return next(iter(tree.children(predicate, "aux", "cop")), predicate)


def _finite_verbs(predicate: Word, tree: Tree) -> Iterator[Word]:
    """Its own, and those of the predicates that share its subject."""
    first = _carrier(predicate, tree)
    if first.upos not in ("VERB", "AUX"):
        raise CannotReword
    yield first
    takes_infinitives = first is not predicate and (first.lemma == "do" or fold(first.form) in inflection.MODALS)
    for other in tree.children(predicate, "conj"):
        has_own = tree.children(other, "aux", "cop") or (other.upos == "VERB" and not takes_infinitives)
        if has_own and not tree.children(other, "nsubj", "expl"):
            yield from _finite_verbs(other, tree)


def _is_present(verb: Word, tree: Tree) -> bool:
    form = fold(verb.form)
    if form in inflection.UNCHANGED_IN_PAST:
        return bool(re.search(calendar.HABITUAL, tree.sentence.text))
    return form in ("am", "'m", "'ve", "dont", "havent") or (
        form == verb.lemma and form not in inflection.MODALS and not form.endswith("dnt")
    )


def _in_full(clitic: Word, tree: Tree) -> str | None:
    """None for another word, and where "'s" or "'d" could be either of two."""
    form = fold(clitic.form)
    verb = next((word for word in tree.words[clitic.index + 1 :] if word.upos not in ("ADV", "PART")), clitic)
    is_participle = verb.upos in ("VERB", "AUX") and not verb.form.endswith("ing")
    if form == "'s":
        return "is" if not is_participle else "has" if verb.form in ("been", "got") else None
    if form == "'d" and is_participle and verb.form not in inflection.UNCHANGED_IN_PAST:
        return "would" if verb.form == verb.lemma and tree.words[clitic.index + 1].form != "better" else "had"
    return _CLITICS.get(form)
