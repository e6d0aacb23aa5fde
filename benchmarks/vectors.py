"""Whether English and Russian share one space: does a question's mean word vector find its translation in XQuAD?"""

import re
from pathlib import Path

import click
import numpy as np

from benchmarks.common import data_option
from knowqa_engine.language.vectors import WordVectors, unit
from knowqa_engine.training import squad


@click.command()
@data_option
@click.option("--vectors", "path", type=click.Path(exists=True, path_type=Path))
def main(data: Path, path: Path | None) -> None:
    vectors = WordVectors.load(path)
    means = []
    for language in ("en", "ru"):
        articles = squad.load(data / "qa" / f"dev-xquad-{language}.json")  # the two are in the same order
        texts = [re.findall(r"\w+", question.text) for article in articles for question in article.questions]
        known = np.mean([word in vectors for words in texts for word in words])
        print(f"{language}: {known:.1%} of words are in the vocabulary")
        means.append(unit(np.stack([vectors.embed(words).mean(axis=0) for words in texts])))
    nearest = (means[1] @ means[0].T).argmax(axis=1)
    print(f"Russian to English, first of {len(nearest)}: {np.mean(nearest == np.arange(len(nearest))):.1%}")


if __name__ == "__main__":
    main()
