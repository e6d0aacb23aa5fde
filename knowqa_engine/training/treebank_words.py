"""Sorts a treebank's words into the classes that generated sentences and word swaps draw from."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from knowqa_engine.training.treebank import Token, Tree

_CASES = {"nomn": "Nom", "gent": "Gen", "datv": "Dat", "accs": "Acc", "ablt": "Ins", "loct": "Loc", "loc2": "Loc"}
_POS = {"NOUN": "NOUN", "PROPN": "NOUN", "ADJ": "ADJF", "VERB": "VERB INFN PRTF PRTS GRND"}


@dataclass
class Words:
    """`classes` maps a name such as `noun.Acc.Fem` to its words; `swaps` is as `treebank_noise.disguise` takes it."""

    classes: defaultdict[str, list[Token]] = field(default_factory=lambda: defaultdict(list))
    swaps: dict[tuple[str, str], list[str]] = field(default_factory=dict)


def english(trees: list[Tree]) -> Words:
    frames: defaultdict[str, Counter[str]] = defaultdict(Counter)
    counts: Counter[tuple[str, str, str | None, str]] = Counter()
    for tree in trees:
        for index, token in enumerate(tree, 1):
            if token.form.isalpha() and len(token.form) > 2 and token.lemma not in ("be", "do"):
                counts[token.form.lower(), token.upos, token.feats, token.lemma] += 1
                if token.upos == "VERB":
                    relations = {other.deprel for other in tree if other.head == index}
                    frame = "vt" if relations & {"obj", "nsubj:pass"} else "vi" if "obl" in relations else ""
                    frames[token.lemma][frame] += 1
    words = Words()
    for (form, upos, feats, lemma), count in counts.items():
        names = []
        if upos == "NOUN" and feats in ("Number=Sing", "Number=Plur"):
            names = [f"noun.{feats[-4:]}"]
        elif upos == "PROPN" and feats == "Number=Sing":
            form, names = form.title(), ["name"]
        elif upos == "ADJ":
            names = ["comparative" if form.endswith("er") and form != lemma.lower() else "adj"]
        elif upos == "VERB" and (shape := _verb_shape(form, lemma, feats or "")):
            uses = frames[lemma]
            names = [f"{kind}.{shape}" for kind in ("vt", "vi") if uses[kind] >= 0.2 * uses.total()]
        for name in names:
            words.classes[name] += [Token(form, upos, feats)] * round(count**0.6)
    # Treebanks show few verbs in every form, and few nouns that look like verbs.
    for kind in ("vt", "vi"):
        for token in words.classes[f"{kind}.base"][::2]:
            if token.form[-1] not in "sxzhoy":
                words.classes[f"{kind}.s"].append(
                    Token(f"{token.form}s", "VERB", "Number=Sing|Tense=Pres|VerbForm=Fin")
                )
        for token in words.classes[f"{kind}.done"][::2]:
            if token.form.endswith("ed"):
                words.classes[f"{kind}.past"].append(Token(token.form, "VERB", "Number=Sing|Tense=Past|VerbForm=Fin"))
    return words


def _verb_shape(form: str, lemma: str, feats: str) -> str:
    if "Tense=Past" in feats:
        return "past" if "Fin" in feats else "done"
    if form.endswith("ing") and form != lemma:
        return "ing"
    if "VerbForm=Inf" in feats:
        return "base"
    return "s" if "Fin" in feats and form != lemma and form.endswith("s") else ""


def russian(trees: list[Tree]) -> Words:
    """Every inflected form of every content word, so that endings are learned from more than the text shows."""
    import pymorphy3

    morph = pymorphy3.MorphAnalyzer()
    words = Words()
    by_tag: defaultdict[str, list[str]] = defaultdict(list)
    lexemes: dict[tuple[str, str], Any] = {}
    counts: Counter[tuple[str, str]] = Counter()
    tokens = Counter((t.form.lower(), t.upos, t.feats or "") for tree in trees for t in tree if t.upos in _POS)
    for (form, upos, feats), count in tokens.items():
        parses = [p for p in morph.parse(form) if p.tag.POS and str(p.tag.POS) in _POS[upos] and _agrees(p.tag, feats)]
        if parses and form.isalpha() and not {"Apro", "Abbr", "Fixd"} & parses[0].tag.grammemes:
            key = (parses[0].normal_form, _POS[upos])
            if key[0] != "быть":
                words.swaps[form, feats] = by_tag[str(parses[0].tag)]
                lexemes[key] = parses[0]
                counts[key] += count
    for key, parse in lexemes.items():
        for inflected in parse.lexeme:
            form = inflected.word.replace("ё", "е")
            by_tag[str(inflected.tag)].append(form)
            if found := _russian_class(form, inflected.tag.grammemes):
                words.classes[found[0]] += [found[1]] * round(counts[key] ** 0.6)
    return words


def _agrees(tag: Any, feats: str) -> bool:
    case = not tag.case or f"Case={_CASES.get(str(tag.case))}" in feats
    return case and (not tag.number or f"Number={str(tag.number).title()}" in feats)


def _russian_class(form: str, tag: frozenset[str]) -> tuple[str, Token] | None:
    if tag & {"Infr", "Arch", "Dist", "Erro", "V-oy", "V-ey", "V-be", "V-bi", "Supr", "Surn", "Patr", "impr"}:
        return None
    gender = next((name for key, name in (("masc", "Masc"), ("femn", "Fem"), ("neut", "Neut")) if key in tag), "")
    group = "Plur" if "plur" in tag else gender
    number = "Number=Plur" if "plur" in tag else f"Gender={gender}|Number=Sing" if gender else "Number=Sing"
    case = next((name for key, name in _CASES.items() if key in tag), "")
    verb = "vt" if "tran" in tag else "vi"
    if "NOUN" in tag and case and group:
        feats = f"Animacy={'Anim' if 'anim' in tag else 'Inan'}|Case={case}|{number}"
        if "Name" in tag:
            return f"name.{case}.{group}", Token(form.title(), "PROPN", feats)
        if "Geox" not in tag:
            return f"{'being' if 'anim' in tag else 'noun'}.{case}.{group}", Token(form, "NOUN", feats)
    if "ADJF" in tag and case and "anim" not in tag:
        return f"adj.{case}.{group}", Token(form, "ADJ", f"Case={case}|{number}")
    if "VERB" in tag and "past" in tag:
        return f"{verb}.past.{group}", Token(form, "VERB", f"{number}|Tense=Past|VerbForm=Fin")
    if {"VERB", "3per", "pres"} <= tag:
        return f"{verb}.now.{group or 'Sing'}", Token(form, "VERB", f"{number}|Tense=Pres|VerbForm=Fin")
    if {"PRTS", "past"} <= tag:
        return f"done.{group}", Token(form, "VERB", f"{number}|Tense=Past|VerbForm=Part")
    return None
