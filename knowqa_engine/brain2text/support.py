"""What the parse says against a likely phrase."""

from knowqa_engine.brain2text.filling import Filler
from knowqa_engine.brain2text.mlsu import phrase_terms
from knowqa_engine.brain2text.question import PLACE_MARKERS, SplitQuestion
from knowqa_engine.language.segment import Span
from knowqa_engine.language.tree import Tree, among

_NAMING = ("NOUN", "PROPN", "NUM", "ADJ", "X", "PRON", "DET")  # "I" and "my" name the asker
_SAME_THING = 0.8  # "bike" is as near as this to "bicycle", and "red" is not to "blue"


def repeats_question(filler: Filler, question: SplitQuestion) -> bool:
    """Unless it is one of the question's own choices: "tea or coffee?"."""
    offers = any(among(word, question.tree.grammar.alternatives) for word in question.informative)
    # Word by word, since a Russian lemma is slow and the first word mostly settles it.
    asked = (term in question.all_terms for word in filler.text.split() for term in phrase_terms(word))
    return not offers and next(asked, False) and all(asked)


def misses_a_name(filler: Filler, question: SplitQuestion, met: Span) -> bool:
    """A fact is about what it names. One about the wifi password says nothing of the alarm password.

    `met` is a part of the question that the fact meets in another way: the "yesterday" on which it was told.
    """
    wanted = question.focus if question.kind == "which" else None
    return any(
        terms
        and word.upos in _NAMING
        and word is not wanted
        and covered < _SAME_THING
        and not met[0] <= word.start < met[1]
        for word, terms, covered in zip(question.informative, question.terms, filler.covered, strict=True)
    )


def fits_kind(filler: Filler, question: SplitQuestion) -> bool:
    """Whether it looks like a place, a time or a number, where one of those is asked for."""
    tree = Tree(filler.chosen.statement.sentence)
    words = [word for word in tree.words if filler.start <= word.start < filler.end]
    is_time = any(among(word, tree.grammar.time_words) for word in words)
    if question.kind == "where":
        is_placed = any(mark.lemma in PLACE_MARKERS for mark in tree.children(filler.head, "case"))
        return not is_time and (is_placed or among(filler.head, tree.grammar.place_adverbs))
    if question.kind in ("when", "count"):
        return is_time or any(word.upos == "NUM" or word.form[0].isdigit() for word in words)
    return True
