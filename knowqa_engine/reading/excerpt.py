"""Some sentences of a passage, as the text that a model is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowqa_engine.language.segment import Span
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.index import Hit, title_of
from knowqa_engine.recall.search import Recalled

NEIGHBOUR_BONUS = 0.35


@dataclass(frozen=True)
class Excerpt:
    hit: Hit
    numbers: Sequence[int]  # of its sentences

    @classmethod
    def whole(cls, hit: Hit) -> "Excerpt":
        return cls(hit, range(len(hit.sentences)))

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
        return cls(hit, sorted(taken))

    @property
    def sentences(self) -> list[Span]:
        """Where they are in the passage."""
        return [self.hit.sentences[number] for number in self.numbers]

    @property
    def is_whole(self) -> bool:
        return len(self.numbers) == len(self.hit.sentences)

    def shown(self, recalled: Recalled) -> tuple[str, list[Span]]:
        """The text, and where the sentences are in it.

        It starts with the passage's heading, and with the document's title if only that has a word of the question.
        """
        episode, text, places = self.hit.episode, "", []
        for start, end in self.sentences:
            places.append((len(text), len(text) + end - start))
            text += episode.text[start:end] + ("\n" if episode.text[end : end + 1] == "\n" else " ")
        title, heading = title_of(episode).replace("_", " "), episode.passage.place.heading or ""
        named = recalled.as_asked(terms(title)) & recalled.weights.keys()
        tells_more = named and named - recalled.as_asked(terms(f"{heading} {text}"))
        lead = "".join(f"{each}: " for each in (title if tells_more else "", heading) if each)
        return lead + text.rstrip(), [(start + len(lead), end + len(lead)) for start, end in places]
