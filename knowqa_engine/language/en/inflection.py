"""English inflection: irregular forms and regular endings."""

import re

# A lemma, then its irregular forms.
_PARADIGMS = """
    be am is are was were been being 'm 're; have has had having 've; do does did done; go goes went gone;
    will 'll wo; would 'd; can ca; not n't; 's; a an; i me my mine; we us our ours; he him his; she her hers;
    they them their theirs; it its; you your yours;
    mouse mice; louse lice; goose geese; foot feet; tooth teeth; man men; woman women; child children; ox oxen;
    person people; wolf wolves; knife knives; wife wives; shelf shelves; half halves; calf calves; loaf loaves;
    thief thieves; scarf scarves; elf elves; hoof hooves; dwarf dwarves; cactus cacti; fungus fungi; bus buses;
    criterion criteria; phenomenon phenomena; index indices; matrix matrices; crisis crises; thesis theses;
    quiz quizzes; lens lenses; gas gases; cookie cookies; movie movies; series; species; news;
    arise arose arisen; awake awoke awoken; beat beaten; become became; begin began begun; bend bent;
    bite bitten; bleed bled; blow blew blown; break broke broken; breed bred; bring brought; build built;
    burn burnt; buy bought; catch caught; choose chose chosen; cling clung; come came; creep crept; deal dealt;
    dig dug; draw drew drawn; dream dreamt; drink drank drunk; drive drove driven; dwell dwelt; eat ate eaten;
    fall fell fallen; feed fed; feel felt; fight fought; find found; flee fled; fling flung; fly flew flown;
    forbid forbade forbidden; forget forgot forgotten; forgive forgave forgiven; freeze froze frozen;
    get got gotten; give gave given; grow grew grown; hang hung; hear heard; hide hid hidden; hold held;
    keep kept; kneel knelt; know knew known; lay laid; lead led; leap leapt; learn learnt; leave left; lend lent;
    lie lain lying; light lit; lose lost; make made; mean meant; meet met; mistake mistook mistaken; pay paid;
    ride rode ridden; ring rang rung; rise risen; run ran; say said; see saw seen; seek sought; sell sold;
    send sent; sew sewn; shake shook shaken; shine shone; shoot shot; show shown; shrink shrank shrunk;
    sing sang sung; sink sank sunk; sit sat; slay slew slain; sleep slept; slide slid; speak spoke spoken;
    speed sped; spend spent; spill spilt; spin spun; spring sprang sprung; stand stood; steal stole stolen;
    stick stuck; sting stung; stride strode; strike struck; swear swore sworn; sweep swept; swim swam swum;
    swing swung; take took taken; teach taught; tear tore torn; tell told; think thought; throw threw thrown;
    understand understood; wake woke woken; wear wore worn; weave wove woven; weep wept; win won;
    withdraw withdrew withdrawn; write wrote written
"""
IRREGULAR = {form: forms.split()[0] for forms in _PARADIGMS.split(";") for form in forms.split()}


def _rules(*rules: tuple[str, str]) -> tuple[tuple[re.Pattern[str], str], ...]:
    return tuple((re.compile(pattern), replacement) for pattern, replacement in rules)


# Tried in order; the first that leaves a known lemma wins.
ENDINGS = _rules(
    (r"(?<=..[^s])s$", ""),
    (r"(?<=..)ie[sd]$", "y"),
    (r"(?<=.[sxzho])es$", ""),
    (r"(?<=[^aeiou][aeiou][^aeiouwxy])(?:ed|ing)$", "e"),
    (r"(?<=...)(?:ed|ing)$", ""),
    (r"(?<=..)(?:ed|ing)$", "e"),
    (r"(?<=..)(.)\1(?:ed|ing)$", r"\1"),
)

# For a word whose lemma is unknown too; the first that matches wins.
GUESSES = _rules(
    (r"(?<=..)ie[sd]$", "y"),
    (r"(ss|x|zz|[cs]h)es$", r"\1"),
    (r"(?<=..[^su])s$", ""),
    (r"(?<=..)([bdgmnprt])\1(?:ed|ing)$", r"\1"),
    (r"(?<=..)([cvuz]|[^aeiou]l|[^aeiou][aiou][dkmst]|[aeiou]s|[dr]g)(?:ed|ing)$", r"\1e"),
    (r"([aeiou].*[^e])(?:ed|ing)$", r"\1"),
)

_THIRD_PERSON = {
    **dict.fromkeys(("am", "'m"), "is"),
    **dict.fromkeys(("have", "'ve"), "has"),
    "dont": "doesn't",
    "havent": "hasn't",
}
MODALS = frozenset("can ca could will wo 'll would 'd shall should may might must ought cant wont".split())
# These look the same in the past, which is what a message mostly means by them.
UNCHANGED_IN_PAST = frozenset("put set cut hit let read shut quit cost hurt spread split upset beat".split())


def third_person(verb: str) -> str:
    """Of a verb in the present that follows "I"."""
    if verb in _THIRD_PERSON:
        return _THIRD_PERSON[verb]
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if re.search(r"(?:[sxz]|[cs]h|[^o]o)$", verb) else "s")
