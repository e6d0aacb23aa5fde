"""The triplets of a document's passage or row."""

from collections.abc import Sequence

from knowqa_engine.documents.lines import fields
from knowqa_engine.knowledgebot.openie import extract
from knowqa_engine.knowledgebot.triplet import Argument, Mention, Triplet
from knowqa_engine.language.lemmas import fold, lemma
from knowqa_engine.language.terms import words
from knowqa_engine.language.tree import GRAMMARS
from knowqa_engine.language.ud import Sentence
from knowqa_engine.records import Episode

MAX_CELL_WORDS = 8  # a longer cell is a remark, and names nothing


def triplets_of(episode: Episode, sentences: Sequence[Sentence], earlier: Sequence[Triplet] = ()) -> list[Triplet]:
    """A row needs no `sentences`."""
    if episode.passage.kind == "row":
        return _of_row(episode.text)
    return [] if episode.passage.kind == "code" else extract(sentences, earlier=earlier)


def leans_back(triplets: Sequence[Triplet]) -> bool:
    """Whether a passage has a "she" or "they" that only an earlier one can explain."""
    pronouns = (fold(each.text) for triplet in triplets for each in triplet.mentions if each.kind == "pronoun")
    return any(each in grammar.third_person for each in pronouns for grammar in GRAMMARS.values())


def _of_row(text: str) -> list[Triplet]:
    """<the cell that names the row, a header, its cell>. The name is the first cell that is no bare number."""
    values = ((key, text[slice(*span)]) for _, key, span in fields(text, is_row=True))
    cells = [(key, _mention(value)) for key, value in values if 0 < len(words(value)) <= MAX_CELL_WORDS]
    if not cells:
        return []
    name = next((cell for _, cell in cells if not cell.text.isdigit()), cells[0][1])
    return [
        Triplet(name.text, key, cell.text, 1.0, 0, name, tuple(words(key)), (Argument("", "attribute", cell),))
        for key, cell in cells
        if cell is not name
    ]


def _mention(cell: str) -> Mention:
    lemmas = tuple(map(lemma, words(cell)))
    kind = "number" if any(map(str.isdigit, cell)) else "name" if cell.istitle() else "noun"
    return Mention(cell, lemmas, lemmas[-1 if kind == "noun" else 0], kind)
