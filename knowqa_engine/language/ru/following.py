"""The words by which a Russian question leans on the one before."""

from knowqa_engine.language.grammar import words

OPENER = r"(?:(?:а|и|но|ну|тогда)\b,? *)*(?:(?:что|как) насч[её]т\b *)?"
INTERROGATIVES = words("что кто когда где куда откуда почему зачем отчего как сколько какой каков чей почем")
PREPOSITIONS = words("в во на для с со из по за у без до после при к если")
PLACE_PRONOUNS = {"там": "в {}", "туда": "в {}"}
POSSESSIVES: dict[str, str] = {}
