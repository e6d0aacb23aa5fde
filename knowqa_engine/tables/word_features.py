"""What the chooser is told of each word of a question."""

import numpy as np

from knowqa_engine.language.lemmas import fold
from knowqa_engine.tables import likeness, values
from knowqa_engine.tables.asked import Mask, mask_of, places, union
from knowqa_engine.tables.likeness import CELLS, HEADER
from knowqa_engine.tables.queries import Selection
from knowqa_engine.tables.reading import Reading
from knowqa_engine.tables.subjects import ROW_SUBJECTS, WIDEST, broader


class WordFeatures:
    def __init__(self, reading: Reading) -> None:
        self._reading, asked = reading, reading.asked
        words, parsed = asked.words, asked.parsed
        self._heads = [each.head if each else -1 for each in parsed]
        self._nouns, self._verbs = asked.tagged("NOUN", "PROPN", "X"), asked.tagged("VERB", "AUX")
        self._kinds = [
            asked.focus,
            reading.in_cells,
            mask_of(word.sense.names.difference(WIDEST) for word in words),
            mask_of(word.sense.cues and not word.sense.names for word in words),
            mask_of(any(map(str.isdigit, word.text)) for word in words),
            mask_of(at and word.text[0].isupper() for at, word in enumerate(words)),
            union(asked.cues[name] for name in ("ranking", "adding", "averaging", "without")),
        ]
        masks = [
            *self._kinds,
            *asked.cues.values(),
            *map(asked.tagged, ("NOUN", "PROPN", "VERB", "ADJ", "ADV")),
            *(asked.asking, asked.content, reading.about_rows),
            union(each.words for each in reading.conditions if each.traits.get("is_whole")),
            union(each.relating for each in asked.literals),
            mask_of(each and each.feature("Number") == "Plur" for each in parsed),
            mask_of(head < 0 for head in self._heads),
            mask_of(word.text in asked.models.vectors for word in words),
            mask_of(fold(word.text) in values.UNITS for word in words),
            mask_of(ROW_SUBJECTS & broader(word.sense.names) for word in words),
            mask_of(word.span[1] < asked.text.find(asked.question.asking) for word in words),
            mask_of(not each.any() for each in reading.strengths),
        ]
        # For each word and column, how its neighbours and its head bear on it: "child" in "child fare".
        padded, at = np.pad(reading.strengths, ((0, 1), (0, 0))), np.arange(len(words))
        self.neighbours = np.stack([padded[at - 1], padded[at + 1], padded[self._heads]], 2)
        bearing = (reading.ties[:, reading.name], reading.title_ties)
        self._own = np.column_stack(
            [
                asked.flags(*masks),
                *map(likeness.strength, bearing),
                *(each[:, [HEADER, CELLS]] for each in bearing),
                reading.ties[..., CELLS].max(1),
                3 * asked.vectors,
            ]
        )

    def beside(self, selection: Selection) -> np.ndarray:
        """What each word is, and how it stands to those that pick the rows: "iced" to "green tea"."""
        reading, taken, partial = self._reading, selection.words, _partial(selection)
        columns = {each.column for each in selection.conditions}
        masks = (
            *(taken >> 1, taken << 1, _around(partial)),
            union(each.words for each in reading.conditions if each.column in columns) & reading.in_cells,
            mask_of(head >= 0 and taken >> head & 1 for head in self._heads),
            union(1 << self._heads[at] for at in places(taken) if self._heads[at] >= 0),
            *(-bool(partial), -(not columns)),  # all or none
        )
        picked = reading.ties[:, reading.picking(selection)].max(1, initial=0)
        return np.concatenate([self._own, reading.asked.flags(*masks), picked], 1, dtype=np.float32)

    def classes(self, selection: Selection) -> np.ndarray:
        """It matters which kind of word a query leaves over. The first three part all words between them."""
        nouns, verbs = self._nouns, self._verbs
        neighbours = (_around(each) & ~verbs for each in (selection.words, _partial(selection)))
        return self._reading.asked.flags(nouns, verbs, ~(nouns | verbs), *self._kinds, *neighbours)


def _partial(selection: Selection) -> Mask:
    return union(each.words for each in selection.conditions if not each.traits.get("is_whole"))


def _around(mask: Mask) -> Mask:
    return mask >> 1 | mask << 1
