"""Attachment scores and speed of the parser on the UD test splits, with gold tokens and predicted tags."""

import argparse
import statistics
import time
from pathlib import Path

from knowqa_engine.language.parser import Parser
from knowqa_engine.training import treebank

SPLITS = {
    "en": ("en_ewt-test", "I put the spare key in the blue drawer."),
    "ru": ("ru_gsd-test", "Маша взяла ноутбук."),
}


def report(parser: Parser, language: str, trees: list[treebank.Tree], lower: bool) -> str:
    """As in the CoNLL 2018 shared task: punctuation counts, and relation subtypes do not."""
    started = time.perf_counter()
    parsed = parser.analyse([[t.form.lower() if lower else t.form for t in tree] for tree in trees], language)
    seconds = time.perf_counter() - started
    tags = heads = labels = words = 0
    for tree, analyses in zip(trees, parsed, strict=True):
        for token, (_, upos, _, head, deprel) in zip(tree, analyses, strict=True):
            words += 1
            tags += upos == token.upos
            heads += head + 1 == token.head
            labels += head + 1 == token.head and deprel.partition(":")[0] == token.deprel.partition(":")[0]
    return f"UPOS {tags / words:.1%}, UAS {heads / words:.1%}, LAS {labels / words:.1%}, {words / seconds:,.0f} words/s"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--models", default="compact")
    arguments = options.parse_args()
    parser = Parser(arguments.models)
    for language, (split, sentence) in SPLITS.items():
        times = []
        for _ in range(51):
            started = time.perf_counter()
            parser.parse([sentence])
            times.append(time.perf_counter() - started)
        trees = treebank.read(arguments.data / "ud" / f"{split}.conllu")
        print(f"{split}: {report(parser, language, trees, lower=False)}")
        print(f"{split}, lower-cased: {report(parser, language, trees, lower=True)}")
        print(f"one short sentence: median {statistics.median(times) * 1000:.1f} ms")


if __name__ == "__main__":
    main()
