"""Models 3 to 7: grows a sentence outward from an MLSU's verb."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from knowqa_engine.brain2text.clause import Clause
from knowqa_engine.brain2text.ina import Classifier, Example
from knowqa_engine.language.draft import Part

Token = tuple[str, str]  # a lemma and its part of speech: table 3's "sun_noun"
START: Token = ("START", "")
END: Token = ("END", "")

# Any pair that was seen must outweigh one that was not.
_BACKGROUND = 1000


class Composer:
    def __init__(self) -> None:
        self.verbs = Classifier[tuple[Token, str]](background=_BACKGROUND)  # model 3
        self.tokens = Classifier[tuple[Token, int]](background=_BACKGROUND)  # model 4: a token's first use, its second…
        self.next = Classifier[Token](background=_BACKGROUND)  # model 5
        self.previous = Classifier[Token](background=_BACKGROUND)  # model 6
        self.forms = Classifier[str](background=_BACKGROUND)  # model 7

    def learn(self, key: Hashable, clause: Clause, times: int = 1) -> None:
        verb, at = clause.parts[clause.verb].form, clause.verb
        tokens = [START, *((part.lemma, part.upos) for part in clause.parts), END]
        right, left = tokens[at + 2 :], tokens[at::-1]
        self.verbs.learn([([key], (tokens[at + 1], verb))], times)
        context = [*right, *left]
        self.tokens.learn((([key], (token, context[:i].count(token))) for i, token in enumerate(context)), times)
        self.next.learn(_steps([START, tokens[at + 1]], right, verb), times)
        self.previous.learn(_steps([right[0], tokens[at + 1]], left, verb), times)
        self.forms.learn(((_around(tokens, i, verb), part.form) for i, part in enumerate(clause.parts, 1)), times)

    def compose(self, clause: Clause) -> Clause:
        """The models learn the clause for as long as it takes to grow it again, beside what they know already."""
        key = object()
        self.learn(key, clause)
        try:
            token, verb = self.verbs.rank([key])[0].choice
            unused = sorted(decision.choice[0] for decision in self.tokens.rank([key]))
            right = _grow(self.next, [START, token], unused, verb, END)
            left = _grow(self.previous, [right[0], token], unused, verb, START)
            tokens = [*reversed(left), token, *right]
            forms = [self._form(tokens, index, verb) for index in range(1, len(tokens) - 1)]
        finally:
            self.learn(key, clause, -1)
        joined = {(before.form, part.form) for before, part in pairwise(clause.parts) if part.is_joined}
        parts = [
            Part(form, *each, is_joined=(before, form) in joined or form in ",;!?)")
            for (before, form), each in zip(pairwise(["", *forms]), tokens[1:], strict=False)
        ]
        is_unchanged = forms == [part.form for part in clause.parts]
        return clause if is_unchanged else Clause(parts, len(left) - 1, clause.language)

    def _form(self, tokens: Sequence[Token], index: int, verb: str) -> str:
        forms = self.forms.having([tokens[index]])
        return forms[0] if len(forms) == 1 else self.forms.rank(_around(tokens, index, verb), sorted(forms))[0].choice


def _neighbours(path: Sequence[Token], verb: str) -> list[Hashable]:
    return [path[-1], tuple(path[-2:]), (*path[-2:], verb), (verb, *path[-3:])]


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
