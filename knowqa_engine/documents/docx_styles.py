"""What a Word paragraph or run inherits from its styles, and the number that Word puts in front of it."""

import re
from collections import defaultdict

from lxml.etree import _Element as Element

from knowqa_engine.documents.numbering import Counts, numeral
from knowqa_engine.documents.runs import Look

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_FIRST = {"decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_FIRST |= {"russianLower": "а", "russianUpper": "А"}
_MIN_RAISE = 6  # half-points; less only aligns a symbol


def value_of(element: Element, *path: str) -> str | None:
    for step in path:
        if (element := next(element.iterchildren(W + step), None)) is None:
            return None
    return element.get(W + "val", "")


def is_on(value: str | None) -> bool:
    return value in ("", "1", "true", "on")


def _run_properties(owner: Element) -> dict[str, str]:
    found = next(owner.iterchildren(W + "rPr"), ())
    return {each.tag.removeprefix(W): each.get(W + "val", "") for each in found}


class Styles:
    def __init__(self, root: Element) -> None:
        by_id = {style.get(W + "styleId"): style for style in root.iter(W + "style")}
        self.chains: dict[str | None, list[Element]] = defaultdict(list)  # each style, then its ancestors
        for name, style in by_id.items():
            while style is not None and style not in self.chains[name]:
                self.chains[name].append(style)
                style = by_id.get(value_of(style, "basedOn") or "")
        self._runs: dict[str | None, dict[str, str]] = {
            name: {key: value for style in reversed(chain) for key, value in _run_properties(style).items()}
            for name, chain in self.chains.items()
        }

    def name(self, paragraph: Element) -> str:
        chain = self.chains[value_of(paragraph, "pPr", "pStyle")]
        return (value_of(chain[0], "name") or "").lower() if chain else ""

    def of_paragraph(self, paragraph: Element, *path: str) -> str | None:
        if value_of(paragraph, "pPr") is None:
            return None
        owners = (paragraph, *self.chains[value_of(paragraph, "pPr", "pStyle")])
        return next((value for owner in owners if (value := value_of(owner, "pPr", *path)) is not None), None)

    def of_run(self, run: Element, paragraph_style: str | None) -> dict[str, str]:
        own = _run_properties(run)
        return self._runs.get(paragraph_style, {}) | self._runs.get(own.get("rStyle"), {}) | own

    def look(self, run: Element, paragraph_style: str | None) -> Look:
        if not (found := self.of_run(run, paragraph_style)):
            return Look.PLAIN
        is_lifted = (position := found.get("position", "")).isdecimal() and int(position) >= _MIN_RAISE
        return Look.of(
            raised=found.get("vertAlign") == "superscript" or is_lifted,
            struck=is_on(found.get("strike")) or is_on(found.get("dstrike")),
            hidden=is_on(found.get("vanish")),
        )


class Numbering:
    """Lists that share a definition count on from each other, unless one is told to start again."""

    def __init__(self, roots: list[Element], styles: Styles) -> None:
        self._styles = styles
        self._counts: dict[str | None, Counts] = defaultdict(Counts)
        self._lists: dict[str | None, tuple[str | None, dict[int, Element]]] = {}
        self._restarts: dict[tuple[str | None, int], int] = {}
        definitions = {each.get(W + "abstractNumId"): each for root in roots for each in root.iter(W + "abstractNum")}
        linked = {value_of(each, "styleLink") or "": each for each in definitions.values()}
        for instance in (each for root in roots for each in root.iter(W + "num")):
            name, definition = instance.get(W + "numId"), definitions.get(value_of(instance, "abstractNumId"), instance)
            definition = linked.get(value_of(definition, "numStyleLink") or "none", definition)
            levels = (level for owner in (definition, instance) for level in owner.iter(W + "lvl"))
            self._lists[name] = definition.get(W + "abstractNumId"), {int(at.get(W + "ilvl")): at for at in levels}
            for start in instance.iter(W + "startOverride"):
                self._restarts[name, int(start.getparent().get(W + "ilvl"))] = int(start.get(W + "val"))

    def marker(self, paragraph: Element) -> str:
        """Counts the paragraph. Empty if it is in no list."""
        name = self._styles.of_paragraph(paragraph, "numPr", "numId")
        if not name or name == "0" or is_on(value_of(paragraph, "pPr", "rPr", "vanish")):
            return ""
        definition, levels = self._lists.get(name, (None, {}))
        style = value_of(paragraph, "pPr", "pStyle") or ""
        by_style = (depth for depth, level in levels.items() if value_of(level, "pStyle") == style)
        depth = int(self._styles.of_paragraph(paragraph, "numPr", "ilvl") or next(by_style, 0))
        if (level := levels.get(depth)) is None:
            return "•"
        counts, restart = self._counts[definition], self._restarts.pop((name, depth), None)
        for above in levels.keys() - counts.keys():
            if above < depth:
                counts[above] = _start(levels[above])
        counts.advance(depth, _start(level) if restart is None else restart, restart is not None)

        def number(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            kind = value_of(levels.get(at, level), "numFmt") if value_of(level, "isLgl") is None else ""
            return "" if kind == "none" else numeral(counts.get(at, 1), _FIRST.get(kind or "", "1"))

        if value_of(level, "numFmt") == "bullet":
            return "•"
        return re.sub(r"%(\d)", number, value_of(level, "lvlText") or "").strip()


def _start(level: Element) -> int:
    return int(value_of(level, "start") or 1)
