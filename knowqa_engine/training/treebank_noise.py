"""Makes treebank sentences look like chat: lower case, no final stop, unseen words, codes."""

import random
import string
from collections.abc import Mapping, Sequence

from knowqa_engine.training.treebank import Token, Tree

# Onsets, vowels and codas.
_SOUNDS = {
    "en": (
        "b bl br ch d dr f fl g gl gr h j k kr l m n p pl qu r s sh sk sn st t th tr v w y z",
        "a a e e i i o o u ee oo ia y",
        "b ck d f g k l m n n nd p r rb rk sh t x z",
    ),
    "ru": ("б в г гл д ж з к кр л м н п р с ст т ф х ч ш", "а е и о у", "л н р м"),
}
_CODES = "9 99 999 9999 9999 999999 999-9999 999-999-9999 +9999999999 w99 w99 w9 W999 A9 99A AA-999 A9a9aa&9 w_w9 9.9"


def nonsense(language: str, rng: random.Random) -> str:
    """A word that could be one."""
    onsets, vowels, codas = map(str.split, _SOUNDS[language])
    syllables = (rng.choice(onsets) + rng.choice(vowels) for _ in range(rng.choice((1, 2, 2, 2, 3))))
    word = "".join(syllable + rng.choice((*codas, *[""] * len(codas))) for syllable in syllables)
    word = word.lstrip("bcdfghjklmnpqrstvwxz") if len(word) > 5 and rng.random() < 0.15 else word
    return word + rng.choice(codas) if word[-1] in "aeiou" and rng.random() < 0.5 else word


def code(language: str, rng: random.Random, shapes: str = _CODES) -> str:
    """A value in one of the shapes: 9 is a digit, a and A are letters, w and W are words."""
    alphabets = {"9": string.digits, "a": string.ascii_lowercase, "A": string.ascii_uppercase}

    def fill(mark: str) -> str:
        if mark in "wW":
            word = nonsense(rng.choice((language, "en")), rng)
            return word if mark == "w" else word.title()
        return rng.choice(alphabets.get(mark, mark))

    return "".join(map(fill, rng.choice(shapes.split())))


def disguise(tree: Tree, language: str, swaps: Mapping[tuple[str, str], Sequence[str]], rng: random.Random) -> Tree:
    """The same structure in other words. `swaps` gives, for a form and its features, forms that can stand in."""
    if rng.random() < 0.6:
        tree = _join_tokens(tree)
    rate = rng.choice((0, 0, 0.15, 0.4))
    tree = [_swap(token, language, swaps, rng) if rng.random() < rate else token for token in tree]
    last = tree[-1]
    if rng.random() < 0.3 and last.upos == "PUNCT" and last.head and all(t.head != len(tree) for t in tree):
        tree = tree[:-1]
    if rng.random() < 0.2:
        tree = [token._replace(form=token.form.lower()) for token in tree]
    return tree


def _swap(token: Token, language: str, swaps: Mapping[tuple[str, str], Sequence[str]], rng: random.Random) -> Token:
    if token.upos == "NUM" and token.deprel != "nummod" and not token.form.isalpha():
        return token._replace(form=code(language, rng))
    if others := swaps.get((token.form.lower(), token.feats or "")):
        form = rng.choice(others)
    elif language == "en" and token.upos in ("NOUN", "PROPN") and (token.upos == "PROPN" or rng.random() < 0.3):
        form = nonsense(language, rng) + ("s" if "Plur" in (token.feats or "") else "")
    else:
        return token
    return token._replace(form=form.title() if token.form[0].isupper() else form)


def _join_tokens(tree: Tree) -> Tree:
    """Joins "$ 5" and "well - known", which the treebanks split and our tokenizer keeps whole."""
    for first in reversed(range(len(tree) - 1)):
        forms = [token.form for token in tree[first : first + 3]]
        if len(forms) > 1 and forms[0] == "$" and forms[1][0].isdigit():
            tree = _join(tree, first, first + 2)
        elif len(forms) == 3 and forms[1] == "-" and forms[0].isalpha() and forms[2][0].isalpha():
            tree = _join(tree, first, first + 3)
    return tree


def _join(tree: Tree, start: int, end: int) -> Tree:
    tops = [token for token in tree[start:end] if not start < token.head <= end]
    if len(tops) != 1:
        return tree
    form = "".join(token.form for token in tree[start:end])
    joined = tops[0]._replace(form=form, upos="NUM" if form[0] == "$" else tops[0].upos)
    return [
        token._replace(head=token.head if token.head <= start else max(start + 1, token.head - (end - start - 1)))
        for token in (*tree[:start], joined, *tree[end:])
    ]
