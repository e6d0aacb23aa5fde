"""The versions that derived rows record. Rows of another version are derived again."""

from knowqa_engine.models.catalogue import encoder_spec
from knowqa_engine.models.registry import Models, load_once
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.recall import pieces
from knowqa_engine.settings import ENCODERS

RULES_VERSION = 4  # raise it when the rules that derive triplets or MLSUs change


def of_parses(models: Models) -> str:
    return f"{models.parser.version}/{RULES_VERSION}"


def of_vectors(models: Models) -> str:
    digests = (load_once(ModelSpec.digest, encoder_spec(models.settings, language)) for language in ENCODERS)
    return f"{'+'.join(digests)}/{pieces.RULES_VERSION}"
