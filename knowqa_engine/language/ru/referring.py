"""Russian words that say what a pronoun can stand for, and in which case it is."""

from knowqa_engine.language.grammar import words

# A phrase with one of these names nothing that could be named again.
QUANTIFIERS = words(
    "каждый любой никакой ни некоторый многие многий много несколько весь всякий другой иной такой какой оба один"
)

# The cases that each form can be, the commonest first.
CASES = {
    form: tuple(cases.split())
    for forms, cases in {
        "я он она оно они": "Nom",
        "меня его него ее нее их них": "Acc Gen",
        "них": "Acc Gen Loc",
        "мне": "Dat Loc",
        "ему нему": "Dat",
        "ей ней": "Dat Ins Loc",
        "им ним": "Dat Ins",
        "мной мною ими ними": "Ins",
        "нем": "Loc",
    }.items()
    for form in forms.split()
}
POSSESSIVES = words("его ее их")
PLURAL_IN_DATIVE = words("им ним")

GOVERNED = {
    preposition: tuple(cases.split())
    for prepositions, cases in {
        "у от для без из из-за из-под до около возле после кроме вместо против среди вокруг мимо ради": "Gen",
        "к ко по благодаря": "Dat",
        "про через сквозь": "Acc",
        "в во на": "Acc Loc",
        "за под подо": "Acc Ins",
        "с со": "Ins Gen",
        "над надо перед передо между": "Ins",
        "о об обо при": "Loc",
    }.items()
    for preposition in prepositions.split()
}
# A preposition's plain form, and the longer one that it takes before a word that starts so.
EUPHONY = {
    "о": ("об", "[аиоуэ]"),
    "с": ("со", "[сзшж][^аеиоуыэюяь]|щ"),
    "в": ("во", "[вф][^аеиоуыэюяь]"),
    "к": ("ко", "вс|втор"),
}
LONG_PREPOSITIONS = {long: plain for plain, (long, _) in EUPHONY.items()} | {
    "обо": "о",
    "надо": "над",
    "подо": "под",
    "передо": "перед",
}
