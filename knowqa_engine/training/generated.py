"""Questions made by rule from a treebank's trees, as in the Brain2Text paper's table 6, and meaningless ones."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from knowqa_engine.language.lemmas import fold
from knowqa_engine.language.terms import terms
from knowqa_engine.language.tree import Tree, among, in_order, trimmed
from knowqa_engine.language.ud import Sentence, Word
from knowqa_engine.training import treebank
from knowqa_engine.training.squad import Paragraph, SquadQuestion

SENTENCES_A_PARAGRAPH = 5
_TRIES = 6
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "xcomp")
_ASIDES = ("acl", "appos", "parataxis", "advcl")
_CASES = ("Nom", "Gen", "Dat", "Acc", "Ins", "Loc")
_WHO = dict(zip(_CASES, "кто кого кому кого кем ком".split(), strict=True))
_WHAT = dict(zip(_CASES, "что чего чему что чем чём".split(), strict=True))
_WHICH = {
    gender: dict(zip(_CASES, forms.split(), strict=True))
    for gender, forms in {
        "Masc": "какой какого какому какой каким каком",
        "Neut": "какое какого какому какое каким каком",
        "Fem": "какая какой какой какую какой какой",
        "Plur": "какие каких каким какие какими каких",
    }.items()
}
_OPENERS = {"en": "What, Who, When, Where, Why, How many, Which", "ru": "Что, Кто, Когда, Где, Почему, Сколько, Какой"}

# A question word with what it takes along, the answer, and the argument that both come from.
Gap = tuple[list[str], Sequence[Word], Word]


def paragraphs(path: Path, language: str, words: int, rng: random.Random) -> list[Paragraph]:
    """About so many words of a treebank's full sentences, with every distinct question that was drawn for them."""
    trees = {tree.sentence.text: tree for tree in (_tree(tokens, language) for tokens in treebank.read(path))}
    full = [tree for text, tree in trees.items() if len(tree.words) > 5 and text.endswith(".") and text[0].isupper()]
    made = []
    for first in range(0, len(full), SENTENCES_A_PARAGRAPH):
        text, questions = "", {}
        for tree in full[first : first + SENTENCES_A_PARAGRAPH]:
            for question, answer in _questions(tree, rng):
                quoted = tree.sentence.quote(answer[0], answer[-1])
                questions[question] = SquadQuestion(question, (quoted,), len(text) + answer[0].start)
            text += f"{tree.sentence.text} "
        made.append(Paragraph(text.strip(), tuple(questions.values())))
        if (words := words - len(text.split())) <= 0:
            break
    return made


def meaningless(text: str, language: str, rng: random.Random) -> str:
    """A question word, then words of the text itself in no order."""
    words = rng.choices([word for word in re.findall(r"\w+", text) if terms(word)], k=rng.randint(3, 7))
    return f"{rng.choice(_OPENERS[language].split(', '))} {' '.join(words)}?"


def _tree(tokens: treebank.Tree, language: str) -> Tree:
    text, words, quoted = "", [], False
    for index, token in enumerate(tokens):
        form = '"' if token.form in ("``", "''", "&#39;&#39;") else token.form.replace("--", "—")
        closes = re.fullmatch(r"[.,;:!?)»%]+|n['’]t|['’]\w{1,2}|-", form) or (form == '"' and quoted)
        opened = text[-1:] in "(«$-" or (text[-1:] == '"' and quoted)
        quoted ^= form == '"'
        text += form if closes or opened else f" {form}"
        analysis = fold(token.lemma), token.upos, tuple((token.feats or "").split("|")), token.head - 1, token.deprel
        words.append(Word(index, form, *analysis, len(text) - len(form), len(text)))
    return Tree(Sentence(text, 0, len(text), language, tuple(words)))


def _questions(tree: Tree, rng: random.Random) -> Iterator[tuple[str, Sequence[Word]]]:
    for verb in tree.words:
        negated = any(among(child, tree.grammar.negations) for child in tree.children(verb))
        if verb.upos != "VERB" or negated or not tree.children(verb, "nsubj"):
            continue
        for asking, answer, argument in (g for child in tree.children(verb, *_ARGUMENTS) for g in _gaps(tree, child)):
            for _ in range(_TRIES if 0 < len(answer) <= 10 else 0):
                rest = _rest(tree, verb, argument, rng)
                # With fewer words the question fits too many sentences to have one answer.
                if len(terms(" ".join(rest))) >= 3 and len(rest) <= 20:
                    question = " ".join([*asking, *rest])
                    yield f"{question[0].upper()}{question[1:]}?", answer


def _phrase(tree: Tree, head: Word) -> tuple[Word, ...]:
    """Without clauses and appositions that follow it."""
    words = in_order(tree.subtree(head))
    asides = (word for word in words if word.index > head.index and _is_aside(tree, word))
    end = min((each.index for aside in asides for each in tree.subtree(aside)), default=len(tree.words))
    return trimmed(word for word in words if word.index < end)


def _is_aside(tree: Tree, word: Word) -> bool:
    """The name in "the engineer Sokolov" is none."""
    is_name = word.relation == "appos" and in_order(tree.subtree(word))[0].form not in (",", "(", "—", ":")
    return word.relation in _ASIDES and not is_name


def _gaps(tree: Tree, head: Word) -> Iterator[Gap]:
    if head.upos not in ("NOUN", "PROPN", "NUM", "ADJ"):
        return
    russian, case = tree.sentence.language == "ru", head.feature("Case") or "Nom"
    marks = [word for mark in tree.children(head, "case") for word in tree.subtree(mark)]
    marker, phrase = [fold(word.form) for word in marks], trimmed(w for w in _phrase(tree, head) if w not in marks)
    animate = head.feature("Animacy") == "Anim" if russian else head.upos == "PROPN" and head.relation == "nsubj"
    is_time = any(among(word, tree.grammar.time_words) for word in (head, *tree.children(head, "flat")))
    is_place = marker in (["in"], ["at"], ["в"], ["на"]) and (case == "Loc" or not russian)
    if head.relation == "obl" and (is_time or re.fullmatch(r"\d{4}", head.form)):
        yield ["когда" if russian else "when"], phrase, head
    elif head.relation == "obl" and is_place:
        yield ["где" if russian else "where"], phrase, head
    elif not russian:
        yield [*marker, "who" if animate else "what"], phrase, head
    elif case in _CASES:
        yield [*marker, (_WHO if animate else _WHAT)[case]], phrase, head
    if head.upos != "NOUN" or case not in _CASES:
        return
    gender = "Plur" if head.feature("Number") == "Plur" else head.feature("Gender") or "Masc"
    which = _WHICH[gender][case] if russian else "which"
    for number in tree.children(head, "nummod")[:1]:
        yield [*marker, "сколько" if russian else "how many", head.form.lower()], trimmed(tree.subtree(number)), head
    if len(described := tree.children(head, "amod", "appos")) == 1:
        yield [*marker, which, head.form.lower()], _phrase(tree, described[0]), head


def _rest(tree: Tree, verb: Word, asked: Word, rng: random.Random) -> list[str]:
    """The clause without the argument asked about, and without some of its optional phrases."""

    def forms(*heads: Word) -> list[str]:
        words = (word for head in heads for word in _phrase(tree, head) if word.upos != "PUNCT")
        return [word.form if word.index or word.upos == "PROPN" else word.form.lower() for word in words]

    others = [child for child in tree.children(verb, *_ARGUMENTS, "compound", "advmod") if child is not asked]
    subject = forms(*(child for child in others if child.relation == "nsubj"))
    kept = [c for c in others if c.relation != "nsubj" and (c.relation not in ("obl", "advmod") or rng.random() < 0.6)]
    helpers, action = forms(*tree.children(verb, "aux")), verb.form.lower()
    if tree.sentence.language == "ru":
        core = [*subject, *helpers, action] if rng.random() < 0.5 else [*helpers, action, *subject]
        return [*core, *forms(*kept)]
    if subject and not helpers:
        helpers = ["did" if verb.feature("Tense") == "Past" else "do" if action == verb.lemma else "does"]
        action = verb.lemma
    return [*helpers[:1], *subject, *helpers[1:], action, *forms(*kept)]
