"""What a third-person pronoun stands for, where that is safe to write down.

`language.reference.referents` guesses for every pronoun, which is good enough to look a sentence up by.
"""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import ModuleType

from knowqa_engine.brain2text.definitions import definition_in
from knowqa_engine.brain2text.mlsu import word_terms
from knowqa_engine.language.en import referring
from knowqa_engine.language.en import substitution as english
from knowqa_engine.language.grammar import Pronoun
from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.reference import Candidate, antecedent, gender
from knowqa_engine.language.ru import substitution as russian
from knowqa_engine.language.tree import Tree, among
from knowqa_engine.language.ud import Word
from knowqa_engine.records import Episode

_NOUNS = ("NOUN", "PROPN")
_ROLES = {
    "nsubj": "agent",
    "obj": "object",
    "iobj": "indirect",
    "root": "indirect",
    "nmod": "attribute",
    "det": "attribute",
}
_NAME_PARTS = ("flat", "compound", "appos")
_MOST_RIVALS = 2  # of a referent that changes its role
_QUOTED = re.compile(r"\"[^\"]*\"?|“[^”]*”?|«[^»]*»?|„[^“”]*|(?<!\w)['‘]\w.*?['’](?!\w)|^>.*", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Said:
    """A sentence in its text or its conversation. `asked` has the terms of the question that it answers."""

    tree: Tree
    episode: Episode
    before: "Said | None"
    asked: Set[str]

    @property
    def language(self) -> ModuleType:
        return russian if self.tree.sentence.language == "ru" else english

    @cached_property
    def asked_elsewhere(self) -> Set[str]:
        """The question's terms that the sentence lacks, so that a pronoun may stand for them."""
        return self.asked - {term for word in self.tree.words for term in word_terms(word)}

    @cached_property
    def own_words(self) -> list[Word]:
        """Without a quotation, or what follows "Tom said:"."""
        quoted = [found.span() for found in _QUOTED.finditer(self.episode.text)]
        words = [word for word in self.tree.words if not any(start <= word.start < end for start, end in quoted)]
        names = [word.index for word in words if word.upos == "PROPN" or word.relation == "nsubj"]
        names = [at for at in names if not among(self.tree.words[at], self.tree.grammar.first_person)]
        colon = next((word.index for word in words if word.form == ":" and names and names[0] < word.index), None)
        return [word for word in words if colon is None or word.index < colon]

    @cached_property
    def referents(self) -> dict[int, "Referent | None"]:
        """By the pronoun's index; None for one that stands for nothing, or for who knows what."""
        found: dict[int, Referent | None] = {}
        for word in self.tree.words:
            if pronoun := self.language.third_person(word, self.tree):
                is_ours = word in self.own_words and not _fills_a_place(word, self.tree)
                found[word.index] = _resolved(word, pronoun, self, found) if is_ours else None
        return found


@dataclass(frozen=True)
class Referent:
    said: Said
    noun: Word
    is_group: bool  # with its conjuncts
    is_sure: bool = field(default=True, compare=False)
    defined: Sequence[Word] = field(default=(), compare=False)  # its whole name, if its sentence is a definition

    @property
    def names(self) -> list[Word]:
        if self.defined:
            return list(self.defined)
        tree = self.said.tree
        parts = tree.children(self.noun, *_NAME_PARTS, *["conj"] * self.is_group)
        return [self.noun, *(each for part in parts for each in tree.subtree(part) if each.upos == "PROPN")]

    @property
    def terms(self) -> set[str]:
        return {term for word in self.names for term in word_terms(word)}


@dataclass(frozen=True)
class _Mention:
    """A noun, or a pronoun for one, that agrees with the pronoun at hand."""

    word: Word
    said: Said
    distance: int  # in sentences
    referent: Referent | None

    @property
    def is_adrift(self) -> bool:
        """A subject that stands for who knows what, as in "Studies suggest that it is old"."""
        return self.word.relation == "nsubj" and not (self.referent and self.referent.is_sure)

    @property
    def role(self) -> str:
        role = _ROLES.get(self.word.relation, "oblique")
        return "indirect" if role == "agent" and not _is_main(self.said.tree.words[self.word.head], self.said) else role


def _resolved(word: Word, pronoun: Pronoun, said: Said, earlier: dict[int, Referent | None]) -> Referent | None:
    mentions = list(_mentions(word, pronoun, said, earlier))
    if not any(each.distance == 0 for each in mentions) and (topic := _topic(word, pronoun, said, mentions)):
        return topic
    candidates = (Candidate(each, each.distance, each.role) for each in mentions)
    best = antecedent(Pronoun(plural=True), word.relation, candidates)
    if best is None or best.referent is None or _looks_ahead(word, pronoun, said):
        return None
    rivals = [each for each in mentions if each.distance <= max(best.distance, 1) and not _is_the_same(each, best)]
    choice = _Choice(_Mention(word, said, 0, None), pronoun, best, best.referent, rivals, earlier)
    return replace(best.referent, is_sure=best.referent.is_sure and choice.is_sure)


def _topic(word: Word, pronoun: Pronoun, said: Said, mentions: Sequence[_Mention]) -> Referent | None:
    """A text keeps its subject: what the last sentence defines, or its subject if the question names that."""
    tree, before = said.tree, said.before
    subject = tree.words[word.head] if said.language.is_possessive(word, tree) else word
    if before is None or before.episode.id != said.episode.id:
        return None
    if subject not in _subjects(said) or _looks_ahead(word, pronoun, said):
        return None
    last = [each for each in mentions if each.said is before]
    kept = next((each.referent for each in last if each.word in _subjects(before)), None)
    topic = _defined(pronoun, before) or kept
    if topic is None or not topic.is_sure or topic.noun.lemma == subject.lemma or any(each.is_adrift for each in last):
        return None
    if pronoun.person and not (topic.defined or topic.noun.upos == "PROPN" or _is_a_person(topic)):
        return None
    if topic.terms & said.asked_elsewhere or (topic.defined and topic.said is before):
        return topic
    is_other_asked = any(each.referent and each.referent.terms & said.asked for each in last)
    has_an_object = any(each.role == "object" and _is_main(before.tree.words[each.word.head], before) for each in last)
    is_known = topic.defined or pronoun.person or _is_what_was_defined(topic)
    return topic if is_known and not (is_other_asked or has_an_object) else None


def _is_what_was_defined(referent: Referent) -> bool:
    """As "the lighthouse" is, after "The Hook is a lighthouse"."""
    opening = referent.said
    while opening.before:
        opening = opening.before
    is_the_kind = any(word.head < 0 and word.lemma == referent.noun.lemma for word in opening.tree.words)
    return is_the_kind and definition_in(opening.tree) is not None


def _subjects(said: Said) -> list[Word]:
    """Of its main clause."""
    return [each for root in said.tree.words if root.head < 0 for each in said.tree.children(root, "nsubj")]


def _defined(pronoun: Pronoun, said: Said) -> Referent | None:
    """Only a text's first sentence is taken for a definition."""
    if said.tree.sentence.start or (definition := definition_in(said.tree)) is None:
        return None
    referent = Referent(said, definition.noun, False, defined=definition.name)
    if definition.is_plural is None:
        return referent if definition.noun.relation == "nsubj" and _agrees(pronoun, referent) else None
    is_a_name = definition.name[-1].form[0].isupper()
    is_apt = is_a_name if pronoun.person else pronoun.plural or not _is_a_person(referent)
    return referent if is_apt and definition.is_plural == pronoun.plural else None


@dataclass(frozen=True)
class _Choice:
    """A pronoun's likeliest referent, beside the others that agree with it."""

    use: _Mention
    pronoun: Pronoun
    best: _Mention
    referent: Referent
    rivals: Sequence[_Mention]
    earlier: dict[int, Referent | None]  # of the sentence's pronouns before this one

    @property
    def is_sure(self) -> bool:
        """Nothing else agrees, or the question names it and none of its rivals."""
        if not self._is_prominent or not self._stands_in_the_open:
            return False
        if any(each.is_adrift for each in self.rivals):
            return False
        asked = self.use.said.asked_elsewhere
        if not self.referent.terms & asked:
            return not self.rivals and self._is_plain
        asked = asked - {term for each in (self.referent, *self.earlier.values()) if each for term in each.terms}
        if not self._goes_on and (len(self.rivals) > _MOST_RIVALS or any(map(self._is_inside, self.rivals))):
            return False
        return not any(
            each.referent and each.referent.terms & asked and not self._is_inside(each)
            for each in self.rivals
            if each.role in ("agent", "object") or not self._is_parallel
        )

    def _is_inside(self, rival: _Mention) -> bool:
        """As "fringe" is in "the use of fringe"."""
        tree = self.best.said.tree
        markers = tree.children(rival.word, "case") if rival.said is self.best.said else None
        is_bound = markers is not None and all(among(each, tree.grammar.binding_prepositions) for each in markers)
        return is_bound and (rival.role, rival.word.head) == ("attribute", self.best.word.index)

    @property
    def _goes_on(self) -> bool:
        """The subject stays the subject."""
        return self.best.role == self.use.role == "agent"

    @property
    def _is_parallel(self) -> bool:
        return self.best.role == self.use.role

    @property
    def _is_alive(self) -> bool:
        noun = self.referent.noun
        return noun.feature("Animacy") == "Anim" or (not noun.feature("Case") and _is_a_person(self.referent))

    @property
    def _is_prominent(self) -> bool:
        """A person may be named in passing, and further back. A thing must be what the last sentence was about."""
        best = self.best
        if self._is_alive or (self.pronoun.person and (best.role == "agent" or not self.rivals)):
            return best.distance <= 1 or not self.rivals
        is_owned = any(each.word.deprel == "nmod:poss" and each.word.head == best.word.index for each in self.rivals)
        is_bare = not best.said.tree.children(best.word, "case") and best.role not in ("attribute", "oblique")
        return best.distance <= 1 and not is_owned and not self.pronoun.person and is_bare

    @property
    def _stands_in_the_open(self) -> bool:
        """Not deep in the sentence, nor after a subject that may be meant though it does not agree."""
        tree, word = self.use.said.tree, self.use.word
        verb = word
        while not tree.heads_clause(verb):
            verb = tree.words[verb.head]
        subjects = [each for each in tree.children(verb, "nsubj") if each.index < word.index]
        if any(self.earlier.get(each.index, True) is None for each in subjects):
            return False
        is_somebody = any(each.lemma in referring.SPEAKERS for each in tree.children(verb, "obj", "iobj"))
        if self.pronoun.plural and self.use.role == "agent" and is_somebody and not self._is_alive:
            return False  # "they kicked us out"
        owns = self.use.said.language.is_possessive(word, tree) and not tree.grammar.reflexive_possessives
        if owns and any(each.upos in _NOUNS and each is not self.best.word for each in subjects):
            return False
        return self._is_alive or _is_main(verb, self.use.said)

    @property
    def _is_plain(self) -> bool:
        """Nothing speaks for something unnamed: an event, a firm as "they", an earlier topic of the chat."""
        best, use, noun = self.best, self.use, self.referent.noun
        if best.distance > 1 or best.said.episode.speaker != use.said.episode.speaker:
            return False
        if self.pronoun.person:
            return self._is_alive or (best.role == "agent" and noun.upos == "PROPN")
        is_described = use.role != "attribute" and use.said.tree.words[use.word.head].upos != "VERB"
        if self.pronoun.person is False and (is_described or noun.lemma.endswith(referring.AGENT_ENDINGS)):
            return False
        if use.role in ("agent", "attribute"):
            return best.role == "agent"
        # "I lost it" and "she took it badly" need no thing.
        return self._is_alive or (best.role == "object" and _doer(best) == _doer(use))


def _doer(mention: _Mention) -> list[str]:
    tree = mention.said.tree
    return [each.lemma for each in tree.children(tree.words[mention.word.head], "nsubj")]


def _mentions(word: Word, pronoun: Pronoun, said: Said, earlier: dict[int, Referent | None]) -> Iterator[_Mention]:
    barred = _others_of_the_clause(word, said)
    texts: list[tuple[Said, Sequence[Word], dict[int, Referent | None]]] = [
        (said, [each for each in said.tree.words[: word.index] if each not in barred], earlier)
    ]
    while len(texts) < 3 and (before := texts[-1][0].before):
        texts.append((before, before.tree.words, before.referents))
    taken = [earlier.get(each.index) for each in barred]
    for distance, (text, words, referents) in enumerate(texts):
        for each in words:
            if each.index in referents:
                other, referent = text.language.third_person(each, text.tree), referents[each.index]
                if _are_alike(pronoun, other) and not (referent and referent in taken):
                    yield _Mention(each, text, distance, referent)
            elif _is_a_head(each, text.tree):
                is_group = pronoun.plural and _heads_a_group(each, text.tree)
                referent = Referent(text, each, is_group)
                if _agrees(pronoun, referent) and referent not in taken:
                    yield _Mention(each, text, distance, referent)


def _others_of_the_clause(word: Word, said: Said) -> list[Word]:
    """What a pronoun cannot be: "Ann gave it to her" speaks of two women."""
    tree = said.tree
    if (governor := tree.parent(word)) is None:
        return []
    if said.language.is_possessive(word, tree):
        # Russian says «свой» of the subject.
        clause = tree.parent(governor) if tree.grammar.reflexive_possessives else None
        return [governor, *(tree.children(clause, "nsubj") if clause else ())]
    others = tree.children(governor, "nsubj", "obj", "iobj", "obl")
    while not tree.children(governor, "nsubj") and governor.relation in ("conj", "xcomp", "advcl"):
        governor = tree.words[governor.head]
        others += tree.children(governor, "nsubj")
    return others


def _is_a_head(word: Word, tree: Tree) -> bool:
    is_part = word.relation in (*_NAME_PARTS, "amod", "fixed", "vocative") or word.deprel == "nmod:desc"
    return word.upos in _NOUNS and not is_part and not among(word, tree.grammar.time_words | tree.grammar.units)


def _heads_a_group(noun: Word, tree: Tree) -> bool:
    joints = (cc for each in tree.children(noun, "conj") if each.upos in _NOUNS for cc in tree.children(each, "cc"))
    return any(not among(each, tree.grammar.alternatives) for each in joints)


def _are_alike(ours: Pronoun, theirs: Pronoun) -> bool:
    is_of_a_gender = ours.genders == theirs.genders or not set(ours.genders).isdisjoint(theirs.genders)
    return (ours.plural, ours.person) == (theirs.plural, theirs.person) and is_of_a_gender


def _agrees(pronoun: Pronoun, referent: Referent) -> bool:
    tree, noun = referent.said.tree, referent.noun
    is_counted = any(each.lemma not in ("one", "один", "1") for each in tree.children(noun, "nummod"))
    is_plural = referent.is_group or noun.feature("Number") == "Plur" or (is_counted and noun.feature("Case") == "Gen")
    if is_plural != pronoun.plural:
        return False
    if (own := _gender(referent)) and pronoun.genders:
        return own in pronoun.genders
    if pronoun.person is None:
        return True
    if not pronoun.person:
        return not _is_a_person(referent)
    is_a_place = any(among(each, tree.grammar.place_prepositions - {"to"}) for each in tree.children(noun, "case"))
    if noun.upos == "PROPN" and not is_a_place and not tree.children(noun, "det"):
        return True
    return _is_a_person(referent) or noun.lemma in referring.ANIMALS or noun.lemma.endswith(referring.AGENT_ENDINGS)


def _gender(referent: Referent) -> str:
    """A person's name says more than their title: «профессор Левина»."""
    tree, noun = referent.said.tree, referent.noun
    if referent.said.language is english and noun.upos == "NOUN" and not _is_titled(referent):
        return gender(tree, noun)
    names = referent.names if noun.feature("Animacy") != "Inan" else [noun]
    return next(filter(None, (gender(tree, each) for each in sorted(names, key=lambda w: w.upos != "PROPN"))), "")


def _is_titled(referent: Referent) -> bool:
    return referent.noun.lemma in referring.PEOPLE and bool(referent.said.tree.children(referent.noun, "flat", "appos"))


def _is_a_person(referent: Referent) -> bool:
    return bool(_gender(referent)) or any(fold(word.form) in referring.PEOPLE for word in referent.names)


def _is_the_same(one: _Mention, other: _Mention) -> bool:
    """Also "Ann" and "a nurse" in "Ann is a nurse"."""
    if one.referent is None or other.referent is None or not one.referent.is_sure:
        return False
    is_said_of = one.said is other.said and other.word.relation == "nsubj" and other.word.head == one.word.index
    is_said_of = is_said_of and not one.said.tree.children(one.word, "case")  # the meeting is not "in the annex"
    is_repeated = one.referent.noun.upos == "PROPN" and one.referent.terms <= other.referent.terms
    return one.referent == other.referent or is_said_of or is_repeated


def _is_main(predicate: Word, said: Said) -> bool:
    return predicate.head < 0 or (
        predicate.relation in ("conj", "parataxis") and _is_main(said.tree.words[predicate.head], said)
    )


def _looks_ahead(word: Word, pronoun: Pronoun, said: Said) -> bool:
    """As in "When he came, Tom was ill"."""
    tree = said.tree
    is_fronted = word.head >= 0 and tree.words[word.head].head >= 0
    return is_fronted and any(
        each.index > word.index
        and each.upos in _NOUNS
        and word not in tree.subtree(each)
        and _agrees(pronoun, Referent(said, each, False))
        for each in _subjects(said)
    )


def _fills_a_place(word: Word, tree: Tree) -> bool:
    """As in "it is raining", "it is hard to say" and "we made it"."""
    if fold(word.form) != "it":
        return word.upos not in ("PRON", "DET") or any(each.form == "own" for each in tree.words[word.index + 1 :][:1])
    if (verb := tree.parent(word)) is None or word.relation == "expl" or word.form == "IT":
        return True
    if word.relation != "nsubj":
        return word.relation == "obj" and verb.lemma in referring.IDIOMS
    is_copular = bool(tree.children(verb, "cop")) or word.deprel == "nsubj:pass"
    is_time = among(verb, tree.grammar.time_words) and not tree.children(verb, "case")
    says_that = any(each.form == "that" and each.relation == "mark" for each in tree.words[verb.index :])
    has_clause = tree.children(verb, "csubj") or (is_copular and (says_that or tree.children(verb, "ccomp")))
    return verb.lemma in referring.IMPERSONAL or is_time or bool(has_clause)
