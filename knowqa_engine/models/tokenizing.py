"""Keeps tokenizers small. A whole multilingual one takes 280 MB, which is more than its model."""

import hashlib
import json
import re

from tokenizers import Tokenizer

from knowqa_engine.models.loading import MAX_TOKENS

_NEITHER_LATIN_NOR_CYRILLIC = re.compile(r"[^\W\d\x00-\u02ff\u0400-\u04ff]")
_WORD_START = "▁"

_loaded: dict[bytes, Tokenizer] = {}


def trimmed(tokenizer: Tokenizer) -> bytes:
    """Its definition. A Unigram vocabulary keeps its ids, but spells other scripts letter by letter."""
    definition = json.loads(tokenizer.to_str())
    if definition["normalizer"] is None:  # then this means nothing, and it is all that two RoBERTas differ in
        for token in definition["added_tokens"]:
            token["normalized"] = False
    if definition["model"]["type"] == "Unigram":
        for entry in definition["model"]["vocab"]:
            if len(entry[0].removeprefix(_WORD_START)) > 1 and _NEITHER_LATIN_NOR_CYRILLIC.search(entry[0]):
                entry[0] = ""
    return json.dumps(definition, ensure_ascii=False).encode()


def shared(definition: bytes) -> Tokenizer:
    """Several models have the same one. It cuts a long text into windows that overlap."""
    digest = hashlib.sha256(definition).digest()
    if digest not in _loaded:
        tokenizer = Tokenizer.from_buffer(definition)
        tokenizer.enable_truncation(MAX_TOKENS, stride=64, strategy="longest_first")
        _loaded[digest] = tokenizer
    return _loaded[digest]
