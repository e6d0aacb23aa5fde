"""Universal Dependencies sentences: what the parser gives and every rule reads."""

from dataclasses import dataclass

Analysis = tuple[str, str, tuple[str, ...], int, str]  # a word's lemma, tag, features, head and relation


@dataclass(frozen=True, slots=True)
class Word:
    """One word. `index` counts from 0, and `head` is the index of its governor, or -1 for the root.

    `text[start:end]` of the parsed text is `form`. `lemma` is lower-case and depends on the form alone.
    """

    index: int
    form: str
    lemma: str
    upos: str
    feats: tuple[str, ...]
    head: int
    deprel: str
    start: int
    end: int

    @property
    def relation(self) -> str:
        """`deprel` without its subtype: `nsubj` for `nsubj:pass`."""
        return self.deprel.partition(":")[0]

    def feature(self, name: str) -> str:
        """The value of a morphological feature such as `Case`, or "" when the word has none."""
        return next((feat[len(name) + 1 :] for feat in self.feats if feat.startswith(f"{name}=")), "")


@dataclass(frozen=True, slots=True)
class Sentence:
    """One parsed sentence. `text` is `[start:end]` of the parsed text; `language` is "en" or "ru"."""

    text: str
    start: int
    end: int
    language: str
    words: tuple[Word, ...]

    def quote(self, first: Word, last: Word) -> str:
        """The source text from one word to another, both included."""
        return self.text[first.start - self.start : last.end - self.start]
