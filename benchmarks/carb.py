"""Scores open information extraction on CaRB (Bhardwaj, Aggarwal and Mausam), by words shared slot by slot."""

from collections import Counter, defaultdict
from pathlib import Path

import click

from benchmarks.common import data_option
from knowqa_engine.knowledgebot.openie import extract
from knowqa_engine.knowledgebot.triplet import Triplet
from knowqa_engine.language.parser import Parser

Slots = tuple[Counter[str], ...]


def slots(subject: str, relation: str, object_: str) -> Slots:
    return tuple(Counter(text.lower().split()) for text in (subject, relation, object_))


def read(path: Path) -> dict[str, list[Slots]]:
    """All arguments after the first, contexts among them, are joined into the object."""
    gold = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        sentence, relation, *arguments = line.split("\t")
        subject, *rest = arguments or [""]
        gold[sentence.strip()].append(slots(subject, relation, " ".join(rest)))
    return gold


def match(gold: Slots, predicted: Slots) -> tuple[float, float]:
    """The precision and recall of one pair."""
    shared = [(ours & theirs).total() for ours, theirs in zip(gold, predicted, strict=True)]
    if not shared[1]:
        return 0.0, 0.0
    return sum(shared) / sum(map(Counter.total, predicted)), sum(shared) / sum(map(Counter.total, gold))


def score(gold: list[list[Slots]], predicted: list[list[Triplet]]) -> list[tuple[float, float, float, float]]:
    """F1, precision, recall and threshold, for each confidence threshold from 0 in steps of 0.02."""
    tables = [
        [(t.confidence, [match(tuple_, slots(t.subject, t.relation, t.object)) for tuple_ in tuples]) for t in triplets]
        for tuples, triplets in zip(gold, predicted, strict=True)
    ]
    results = []
    for threshold in (step / 50 for step in range(50)):
        precision = recall = count = 0.0
        for table in tables:
            rows = [row for confidence, row in table if confidence >= threshold]
            count += len(rows)
            recall += sum(max(pair[1] for pair in column) for column in zip(*rows, strict=True))
            pairs = [(pair[0], i, j) for i, row in enumerate(rows) for j, pair in enumerate(row)]
            while pairs:
                best, row, column = max(pairs)
                precision += best
                pairs = [pair for pair in pairs if pair[1] != row and pair[2] != column]
        if precision:
            precision, recall = precision / count, recall / sum(map(len, gold))
            results.append((2 * precision * recall / (precision + recall), precision, recall, threshold))
    return results


@click.command()
@data_option
@click.option("--models", default="compact")
def main(data: Path, models: str) -> None:
    gold = read(data / "carb" / "dev.tsv")
    predicted = [extract(sentences) for sentences in Parser(models).parse(list(gold))]
    results = score(list(gold.values()), predicted)
    print(f"CaRB dev: {len(gold)} sentences, {sum(map(len, predicted))} triplets")
    for name, (f1, precision, recall, threshold) in (("best", max(results)), ("all", results[0])):
        print(f"{name}: F1 {f1:.1%}, precision {precision:.1%}, recall {recall:.1%}, threshold {threshold}")


if __name__ == "__main__":
    main()
