"""Turns a phrase into a mention."""

import re

from knowqa_engine.knowledgebot.openie.context import Context
from knowqa_engine.knowledgebot.openie.phrases import Phrase, is_time
from knowqa_engine.knowledgebot.triplet import Mention
from knowqa_engine.language.lemmas import fold, lemma
from knowqa_engine.language.reference import gender
from knowqa_engine.language.tokens import token_spans
from knowqa_engine.language.tree import Tree, among, is_punctuation
from knowqa_engine.language.ud import Word

_VALUE = re.compile(r"\d|\w@\w|://")
_SOMEBODY = Mention("I", ("i",), "i", "name")


def person(name: str | None) -> Mention:
    """The mention of a speaker, with the lemmas that the name has when somebody writes it."""
    forms = _name_words(name or "")
    return Mention(name, tuple(map(lemma, forms)), lemma(forms[0]), "name") if name and forms else _SOMEBODY


def _name_words(name: str) -> list[str]:
    forms = (name[start:end] for start, end in token_spans(name, 0, len(name)))
    return [form for form in forms if any(map(str.isalnum, form))]


def mentions(tree: Tree, phrase: Phrase, context: Context) -> tuple[Mention, ...]:
    """What the phrase names. That is one thing, unless it is "they" and stands for several."""
    grammar, head = tree.grammar, phrase.head
    content = [word for word in phrase.words if _is_content(tree, word, phrase)] or [head]
    if len(content) == 1 and phrase.relation != "expl":
        if among(content[0], grammar.first_person):
            return (context.speaker,)
        pronoun = grammar.third_person.get(fold(content[0].form))
        if pronoun and (antecedents := context.antecedents(pronoun, phrase.relation)):
            return antecedents
    lemmas: list[str] = []
    owner: tuple[str, ...] = ()
    for word in content:
        named = _owner(tree, word, context) if word is not head else ()
        lemmas += named or (word.lemma,)
        if word.head == head.index and (named or word.deprel == "nmod:poss"):
            owner = named or tuple(other.lemma for other in content if other in tree.subtree(word))
    kind, plural = _kind(tree, phrase), head.feature("Number") == "Plur"
    text = tree.sentence.quote(phrase.words[0], phrase.words[-1])
    return (Mention(text, tuple(lemmas), head.lemma, kind, plural, gender(tree, head), owner),)


def _is_content(tree: Tree, word: Word, phrase: Phrase) -> bool:
    if is_punctuation(word):
        return False
    # The last word of "gate A" is no article.
    is_label = word is phrase.words[-1] and word.form.isalpha()
    is_denial = word.relation in ("advmod", "det", "cc") and among(word, tree.grammar.negations)
    return is_label or not (is_denial or among(word, tree.grammar.function_words))


def _owner(tree: Tree, word: Word, context: Context) -> tuple[str, ...]:
    """The lemmas of whoever a possessive pronoun stands for."""
    grammar = tree.grammar
    if among(word, grammar.first_person) and (word.upos in ("PRON", "DET") or len(word.form) > 1):
        return context.speaker.lemmas
    if among(word, grammar.reflexive_possessives):
        return context.subject.lemmas if context.subject else ()
    pronoun = grammar.third_person.get(fold(word.form))
    if pronoun and word.relation in ("nmod", "det"):
        return tuple(found for mention in context.antecedents(pronoun, "owner") for found in mention.lemmas)
    return ()


def _kind(tree: Tree, phrase: Phrase) -> str:
    head, grammar = phrase.head, tree.grammar
    if phrase.is_clause:
        return "clause"
    # "May gave it to Tom", "the school year ends soon": a subject or a recipient is a thing, whatever it is called.
    is_thing = phrase.relation in ("nsubj", "iobj") and not among(head, grammar.day_adverbs)
    if is_time(tree, head, phrase.words, phrase.marker) and not is_thing:
        return "time"
    if head.upos == "NUM" or _VALUE.search(head.form) or among(head, grammar.units):
        return "number"
    if head.upos in ("PRON", "DET"):
        return "pronoun"
    if head.upos in ("ADJ", "ADV", "VERB") and not tree.children(head, "det"):
        return "quality"
    is_common = head.form.islower() and bool(tree.children(head, "det"))
    return "name" if head.upos == "PROPN" and not is_common else "noun"
