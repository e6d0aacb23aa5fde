"""Models 3 to 7: grows a sentence outward from an MLSU's verb, and refuses one that says something else."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from knowqa_engine.brain2text.ina import Classifier, Example
from knowqa_engine.brain2text.mlsu import Mlsu
from knowqa_engine.language.tree import Tree, among
from knowqa_engine.language.ud import Sentence, Word

Token = tuple[str, str]  # a lemma and its part of speech: table 3's "sun_noun"
START: Token = ("START", "")
END: Token = ("END", "")

# Any pair that was seen must outweigh one that was not.
_BACKGROUND = 1000


@dataclass(frozen=True)
class Composition:
    sentence: str
    fault: str | None  # why the source clause stands in for what was composed


def clause(sentence: Sentence, mlsu: Mlsu) -> Sequence[Word]:
    """An MLSU's words, without what joined it to its neighbours."""
    words = list(sentence.words[mlsu.start : mlsu.end])
    while words[0].index < mlsu.verb and mlsu.start and words[0].relation in ("punct", "cc", "mark"):
        del words[0]
    while words[-1].index > mlsu.verb and words[-1].form in (",", ";", ":", ".", "—", "–", "-"):
        del words[-1]
    return words


def source_clause(sentence: Sentence, mlsu: Mlsu) -> str:
    words = clause(sentence, mlsu)
    return _written([word.form for word in words], words)


class Composer:
    def __init__(self) -> None:
        self.verbs = Classifier[tuple[Token, str]](background=_BACKGROUND)  # model 3
        self.tokens = Classifier[tuple[Token, int]](background=_BACKGROUND)  # model 4: a token's first use, its second…
        self.next = Classifier[Token](background=_BACKGROUND)  # model 5
        self.previous = Classifier[Token](background=_BACKGROUND)  # model 6
        self.forms = Classifier[str](background=_BACKGROUND)  # model 7

    def learn(self, key: Hashable, sentence: Sentence, mlsu: Mlsu, times: int = 1) -> None:
        words = clause(sentence, mlsu)
        verb, at = sentence.words[mlsu.verb], mlsu.verb - words[0].index
        tokens = [START, *((word.lemma, word.upos) for word in words), END]
        right, left = tokens[at + 2 :], tokens[at::-1]
        self.verbs.learn([([key], (tokens[at + 1], verb.form))], times)
        context = [*right, *left]
        self.tokens.learn((([key], (token, context[:i].count(token))) for i, token in enumerate(context)), times)
        self.next.learn(_steps([START, tokens[at + 1]], right, verb.form), times)
        self.previous.learn(_steps([right[0], tokens[at + 1]], left, verb.form), times)
        self.forms.learn(((_around(tokens, i, verb.form), word.form) for i, word in enumerate(words, 1)), times)

    def compose(self, key: Hashable, sentence: Sentence, mlsu: Mlsu) -> Composition:
        """Only `key` goes into the models. The source is there to check against, and to say where spaces go."""
        token, verb = self.verbs.rank([key])[0].choice
        unused = sorted(decision.choice[0] for decision in self.tokens.rank([key]))
        right = _grow(self.next, [START, token], unused, verb, END)
        left = _grow(self.previous, [right[0], token], unused, verb, START)
        tokens = [*reversed(left), token, *right]
        forms = [self._form(tokens, index, verb) for index in range(1, len(tokens) - 1)]
        source = clause(sentence, mlsu)
        fault = changed_meaning(forms, source, Tree(sentence))
        return Composition(source_clause(sentence, mlsu) if fault else _written(forms, source), fault)

    def _form(self, tokens: Sequence[Token], index: int, verb: str) -> str:
        forms = self.forms.having([tokens[index]])
        return forms[0] if len(forms) == 1 else self.forms.rank(_around(tokens, index, verb), sorted(forms))[0].choice


def changed_meaning(forms: Sequence[str], source: Sequence[Word], tree: Tree) -> str | None:
    """How the composed words depart from the source's. Any word can carry the meaning, so none may move."""
    ours, theirs = list(forms), [word.form for word in source]
    if ours == theirs:
        return None
    changed = [word for word, form in zip(source, theirs, strict=True) if ours.count(form) != theirs.count(form)]
    if any(among(word, tree.grammar.negations) for word in changed):
        return "a lost negation"
    if any(word.upos == "NUM" or any(map(str.isdigit, word.form)) for word in changed):
        return "a changed number"
    return "a lost or changed word" if changed else "swapped roles"


def _neighbours(path: Sequence[Token], verb: str) -> list[Hashable]:
    far, near = path[-2:]
    return [near, (far, near), (far, near, verb)]


def _steps(path: list[Token], tokens: Sequence[Token], verb: str) -> Iterator[Example[Token]]:
    for token in tokens:
        yield _neighbours(path, verb), token
        path.append(token)


def _grow(model: Classifier[Token], path: list[Token], unused: list[Token], verb: str, stop: Token) -> list[Token]:
    """Takes each token out of `unused` as it is chosen, up to and with `stop`."""
    while path[-1] != stop:
        choices = [token for token in unused if token == stop or token not in (START, END)]
        path.append(
            model.rank(_neighbours(path, verb), [token for token in choices if model.knows(token)], 1)[0].choice
        )
        unused.remove(path[-1])
    return path[2:]


def _around(tokens: Sequence[Token], index: int, verb: str) -> list[Hashable]:
    before, token, after = tokens[index - 1 : index + 2]
    return [token, (before, token, None), (None, token, after), (token, verb), (before, token, after, verb)]


def _written(forms: Sequence[str], source: Sequence[Word]) -> str:
    spaces = [" " * (word.end < following.start) for word, following in pairwise(source)]
    text = "".join(form + space for form, space in zip(forms, [*spaces, ""], strict=True))
    # "iPhone" and "maple42" keep their spelling.
    text = text[0].upper() + text[1:] if forms[0].isalpha() and forms[0].islower() else text
    return text if text.rstrip("\"'”»)").endswith((".", "!", "?", "…")) else f"{text}."
