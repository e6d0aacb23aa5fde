"""Whether English and Russian share one space: does a question's mean word vector find its translation in XQuAD?"""

import argparse
import json
import re
from pathlib import Path

import numpy as np

from knowqa_engine.language.vectors import WordVectors, unit


def questions(path: Path) -> dict[str, str]:
    articles = json.loads(path.read_text(encoding="utf-8"))["data"]
    return {qa["id"]: qa["question"] for article in articles for part in article["paragraphs"] for qa in part["qas"]}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--vectors", type=Path)
    arguments = options.parse_args()
    vectors = WordVectors.load(arguments.vectors)
    means = []
    for language in ("en", "ru"):
        found = questions(arguments.data / "qa" / f"dev-xquad-{language}.json")
        texts = [re.findall(r"\w+", found[key]) for key in sorted(found)]
        known = np.mean([word in vectors for words in texts for word in words])
        print(f"{language}: {known:.1%} of words are in the vocabulary")
        means.append(unit(np.stack([vectors.embed(words).mean(axis=0) for words in texts])))
    nearest = (means[1] @ means[0].T).argmax(axis=1)
    print(f"Russian to English, first of {len(nearest)}: {np.mean(nearest == np.arange(len(nearest))):.1%}")


if __name__ == "__main__":
    main()
