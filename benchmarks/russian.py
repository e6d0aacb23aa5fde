"""Questions in one language put to a memory in the other, on the parallel XQuAD files.

python -m benchmarks.russian --data DATA [--every 2] [--padded]
"""

from dataclasses import replace
from pathlib import Path

import click

from benchmarks.answers import calibration_error, load, refused, score, timed
from benchmarks.common import data_option, scratch_engine
from knowqa_engine.training import squad
from knowqa_engine.training.squad import Article, SquadQuestion


def crossed(asked: list[Article], held: list[Article]) -> list[SquadQuestion]:
    """The questions of `asked`, with the answers that `held` gives in its own language."""
    return [
        replace(answered, text=question.text)
        for ours, theirs in zip(asked, held, strict=True)
        for question, answered in zip(ours.questions, theirs.questions, strict=True)
    ]


@click.command()
@data_option
@click.option("--every", default=1, help="Ask only every n-th question.")
@click.option(
    "--padded", is_flag=True, help="Add TyDi QA's Russian or 400 of its English articles, for a larger memory."
)
def main(data: Path, every: int, padded: bool) -> None:
    xquad = {language: squad.load(data / "qa" / f"dev-xquad-{language}.json") for language in ("en", "ru")}
    for asked, held in (("ru", "en"), ("en", "ru")):
        articles, half = xquad[held], len(xquad[held]) // 2
        padding = squad.load(data / "qa" / f"train-tydi-{held}.json")[:400] if padded else []
        questions = crossed(xquad[asked], articles)[::every]
        off_topic = crossed(xquad[asked][half:], articles[half:])[::every]
        with scratch_engine() as engine:
            memory = load(engine, "all", articles + padding)
            answers, milliseconds = timed(lambda text, memory=memory: memory.ask(text, "knowledgebot"), questions)
            print(score(f"{asked} asks {held}", [answer.text for answer in answers], milliseconds, questions))
            print(f"  answered {sum(answer.text is not None for answer in answers)} of {len(questions)}")
            print(f"  expected calibration error {calibration_error(answers, questions):.3f}")
            share = refused(load(engine, "half", articles[:half] + padding), off_topic, "knowledgebot")
            print(f"  off-topic questions refused {share:.1%}")


if __name__ == "__main__":
    main()
