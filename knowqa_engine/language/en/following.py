"""The words by which an English question leans on the one before."""

from knowqa_engine.language.grammar import words

OPENER = r"(?:(?:and|but|so|ok|okay|then)\b,? *)*(?:(?:what|how) about\b *)?"
INTERROGATIVES = words("what which who whom whose when where why how")
PREPOSITIONS = words("in on at for from to with without by during after before if")
PLACE_PRONOUNS = {"there": "in {}"}
POSSESSIVES = dict.fromkeys(("its", "his", "their"), "{}'s")
