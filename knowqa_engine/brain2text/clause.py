"""An MLSU's words as its source has them, and with its referents put in."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from knowqa_engine.brain2text.definitions import LONGEST_NAME
from knowqa_engine.brain2text.mlsu import Mlsu
from knowqa_engine.brain2text.referents import Referent, Said
from knowqa_engine.language.draft import CannotReword, Draft, Part, written
from knowqa_engine.language.persons import person_named
from knowqa_engine.language.tree import Tree, among, trimmed
from knowqa_engine.language.ud import Word

_MODIFIERS = ("det", "amod", "compound", "flat", "nummod", "fixed")


@dataclass(frozen=True)
class Clause:
    parts: Sequence[Part]
    verb: int
    language: str

    @property
    def text(self) -> str:
        text, first = written(self.parts), self.parts[0].form
        # "iPhone" and "maple42" keep their spelling.
        text = text[0].upper() + text[1:] if first.replace("'", "").isalpha() and first.islower() else text
        return text if text.rstrip("\"'”»)").endswith((".", "!", "?", "…")) else f"{text}."


def source_clause(tree: Tree, mlsu: Mlsu) -> Clause:
    return _clause(_draft(tree, mlsu), mlsu)


def with_referents(said: Said, mlsu: Mlsu) -> Clause:
    """A pronoun stays if its referent is in doubt."""
    draft = _draft(said.tree, mlsu)
    with suppress(CannotReword):
        _put_in(draft, said)
        return _clause(draft, mlsu)
    return source_clause(said.tree, mlsu)


def sure_referent(pronoun: Word, said: Said) -> str | None:
    """As its source names it."""
    with suppress(CannotReword):
        if (referent := said.referents.get(pronoun.index)) and referent.is_sure:
            return referent.said.tree.text(_naming_words(referent))
    return None


def _draft(tree: Tree, mlsu: Mlsu) -> Draft:
    """Without what joined it to its neighbours."""
    words = list(tree.words[mlsu.start : mlsu.end])
    while words[0].index < mlsu.verb and mlsu.start and words[0].relation in ("punct", "cc", "mark"):
        del words[0]
    while words[-1].index > mlsu.verb and words[-1].form in (",", ";", ":", ".", "—", "–", "-"):
        del words[-1]
    return Draft(tree, words)


def _clause(draft: Draft, mlsu: Mlsu) -> Clause:
    parts = draft.finished()
    before = sum(len(own) for index, own in draft.parts.items() if index < mlsu.verb)
    return Clause(parts, min(before, len(parts) - 1), draft.tree.sentence.language)


def _put_in(draft: Draft, said: Said) -> None:
    unchanged, speaker = draft.finished(), said.episode.speaker
    if speaker and speaker.strip():
        said.language.put_speaker(draft, [word for word in said.own_words if word in draft], speaker.strip())
    names_speaker = draft.finished() != unchanged
    named: list[Referent] = []
    for word in (word for word in draft.words if word.index in said.referents):
        referent = said.referents[word.index]
        is_needed = names_speaker and _could_be_the_speaker(word, said)
        if referent and not is_needed and (referent in named or (referent.said is said and referent.noun in draft)):
            continue
        try:
            if referent is None or not referent.is_sure:
                raise CannotReword
            said.language.put(draft, word, _phrase(referent, word, said))
            named.append(referent)
        except CannotReword:
            if is_needed:
                raise


def _could_be_the_speaker(word: Word, said: Said) -> bool:
    """Once "I" is Anna, "I took her bag" would read as if the bag were her own."""
    tree = said.tree
    pronoun, gender = said.language.third_person(word, tree), said.language.gender_of(said.episode.speaker)
    if not pronoun.genders or (gender and gender not in pronoun.genders):
        return False
    verb = tree.parent(word)
    while verb and not tree.children(verb, "nsubj") and verb.relation in ("conj", "xcomp"):
        verb = tree.parent(verb)
    return not (verb and any(among(each, tree.grammar.first_person) for each in tree.children(verb, "nsubj")))


def _phrase(referent: Referent, pronoun: Word, said: Said) -> list[Part]:
    source, noun = referent.said, referent.noun
    if source.language is not said.language:
        raise CannotReword
    phrase = Draft(source.tree, _naming_words(referent))
    if source is said and pronoun in phrase:
        raise CannotReword
    said.language.fit(phrase, noun, pronoun, said.tree)
    before = {index: list(parts) for index, parts in phrase.parts.items()}
    _put_in(phrase, source)
    left = [word for word in phrase.words if phrase.parts[word.index] == before[word.index]]
    is_anothers = source.episode.speaker != said.episode.speaker
    if any(word.index in source.referents or (is_anothers and person_named(word.form) == 2) for word in left):
        raise CannotReword  # "his brother" and "your mother" would be somebody else's here
    head = next(iter(phrase.parts[noun.index]), None)
    return [replace(part, relation=pronoun.relation if part is head else "") for part in phrase.finished()]


def _naming_words(referent: Referent) -> Sequence[Word]:
    """With what narrows it down: "staff who travel" are not "staff"."""
    tree, noun = referent.said.tree, referent.noun
    if referent.defined and not any(among(word, referent.said.language.QUANTIFIERS) for word in referent.defined):
        return referent.defined
    heads = [noun, *tree.children(noun, "conj")] if referent.is_group else [noun]
    kept, dropped = list(heads), []
    for head in heads:
        for child in tree.children(head):
            if _is_part_of_the_name(child, head, tree) or (child.relation in ("cc", "punct") and head is not noun):
                kept += tree.subtree(child)
            elif child.relation in ("nmod", "acl") and head.upos == "NOUN":
                dropped.append(child)
    words = trimmed(kept)
    words = words[1:] if words and words[0].lemma in tree.grammar.reflexive_possessives else words
    if not words:
        raise CannotReword
    words = tree.words[words[0].index : words[-1].index + 1]
    text, is_plural = tree.text(words), noun.feature("Number") == "Plur"
    clause = tree.children(tree.parent(noun) or noun)
    is_denied = any(among(each, tree.grammar.negations) for each in clause) and noun.relation != "nsubj"
    if (
        len(words) > LONGEST_NAME
        or _is_cut_short(words, noun, tree)
        or any(word not in kept and word.upos != "PUNCT" for word in words)
        or any(among(word, referent.said.language.QUANTIFIERS | tree.grammar.reflexive_possessives) for word in words)
        or any(text.count(left) != text.count(right) for left, right in ("()", "«»", "“”"))
        or text.count('"') % 2
        or (dropped and is_plural)
        or (noun.relation == "nsubj" and not referent.is_group and bool(tree.children(noun, "conj")))
        or (is_denied and words[0].lemma == "a")
    ):
        raise CannotReword
    return words


def _is_cut_short(words: Sequence[Word], noun: Word, tree: Tree) -> bool:
    """Whether the name goes on past these words, whatever the parser made of it: "Tin(II) fluoride"."""
    following = tree.words[words[-1].index + 1 :][:1]
    if any(each.form == "(" and each.start == words[-1].end for each in following):
        return True
    is_subject = noun.relation == "nsubj" and noun.head > noun.index
    goes_on = (each for each in following if each.index != noun.head and each.head != noun.head)
    return is_subject and any(
        each.upos in ("PROPN", "DET") or among(each, tree.grammar.binding_prepositions) for each in goes_on
    )


def _is_part_of_the_name(child: Word, noun: Word, tree: Tree) -> bool:
    if child.relation == "appos":
        first = min(word.index for word in tree.subtree(child))
        return child.upos == "PROPN" and not any(word.form in ",(" for word in tree.words[first - 1 : first + 1])
    if child.relation != "nmod":
        return child.relation in _MODIFIERS and not (child.relation == "amod" and child.index > noun.index)
    # Another preposition after an object mostly belongs to the verb.
    is_bound = all(
        among(each, tree.grammar.binding_prepositions) or each.index > child.index
        for each in tree.children(child, "case")
    )
    return is_bound or noun.relation == "nsubj"
