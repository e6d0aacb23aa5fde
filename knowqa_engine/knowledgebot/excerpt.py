"""Some sentences of a passage, as the text that a model is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowqa_engine.language.segment import Span
from knowqa_engine.recall.index import Hit

NEIGHBOUR_BONUS = 0.35


@dataclass(frozen=True)
class Excerpt:
    hit: Hit
    numbers: Sequence[int]  # of its sentences
    text: str  # the passage's heading, then those sentences
    places: Sequence[Span]  # where they are in `text`

    @classmethod
    def of(cls, hit: Hit, numbers: Sequence[int]) -> "Excerpt":
        heading, source = hit.episode.passage.place.heading, hit.episode.text
        text, places = f"{heading}: " if heading else "", []
        for start, end in (hit.sentences[number] for number in numbers):
            places.append((len(text), len(text) + end - start))
            text += source[start:end] + ("\n" if source[end : end + 1] == "\n" else " ")
        return cls(hit, numbers, text.rstrip(), places)

    @classmethod
    def whole(cls, hit: Hit) -> "Excerpt":
        return cls.of(hit, range(len(hit.sentences)))

    @classmethod
    def best(cls, hit: Hit, scores: Sequence[float], chars: int) -> "Excerpt":
        """The best sentence, and those of the next best that fit. Its neighbours are favoured: they give it context."""
        best = scores.index(max(scores))

        def promise(number: int) -> tuple[float, float]:
            bonus = NEIGHBOUR_BONUS * scores[best] * (abs(number - best) == 1)
            return scores[number] + bonus, -abs(number - best - 0.1)

        taken, room = [best], chars - (hit.sentences[best][1] - hit.sentences[best][0])
        for number in sorted(set(range(len(scores))) - {best}, key=promise, reverse=True):
            start, end = hit.sentences[number]
            if end - start <= room:
                taken.append(number)
                room -= end - start
        return cls.of(hit, sorted(taken))

    @property
    def sentences(self) -> list[Span]:
        """Where they are in the passage."""
        return [self.hit.sentences[number] for number in self.numbers]

    @property
    def is_whole(self) -> bool:
        return len(self.numbers) == len(self.hit.sentences)
