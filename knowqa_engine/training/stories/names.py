"""Made-up words and values, so that no name or code can be learned by heart."""

import random
import string

_SYLLABLES = {
    "en": (
        "b bl br d dr f g gl h j k kr l m n p pl r s sk t tr v w z".split(),
        "aeiou",
        "b k l m n p r sh t x v a o".split(),
    ),
    "ru": ("б бр в г д др ж з к кл л м н п р с т тр ф".split(), "аеиоу", "к л м н р т в".split()),
}


def nonsense_word(rng: random.Random, language: str = "en") -> str:
    onsets, vowels, endings = _SYLLABLES[language]
    return "".join(rng.choice(onsets) + rng.choice(vowels) for _ in range(rng.choice((2, 2, 3)))) + rng.choice(endings)


def filled(pattern: str, rng: random.Random, language: str) -> str:
    """A value of a shape: ^ is a digit but 0, _ any digit, ¤ a capital letter, ~ a made-up word."""
    makers = {
        "^": lambda: rng.choice("123456789"),
        "_": lambda: rng.choice(string.digits),
        "¤": lambda: rng.choice(string.ascii_uppercase),
        "~": lambda: nonsense_word(rng, rng.choice((language, "en"))),
    }
    return "".join(makers[char]() if char in makers else char for char in pattern)
