"""Whether a text says yes or no to a question, or neither."""

from knowqa_engine.models.catalogue import judge_spec
from knowqa_engine.models.registry import Models


def judge(models: Models, language: str, question: str, text: str) -> tuple[float, float]:
    """The logits of yes and of no, above that of neither. They are a reader's two outputs at the first token."""
    transformer = models.transformer(judge_spec(language))
    yes, no = transformer.run(transformer.tokenizer.encode(text, question))[0]
    return float(yes), float(no)
