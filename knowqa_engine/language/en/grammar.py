"""English word classes for the rules over Universal Dependencies."""

from knowqa_engine.language.grammar import Grammar, Pronoun, words

_MEN = """
    mr man boy father dad brother son husband uncle grandfather grandpa nephew boyfriend king prince
    adam ahmed ali andrew anthony ben bill bob brian carlos charles dan daniel david diego ed edward eric frank fred
    george greg hans harry henry hugo ian ivan jack jacob james jason jeff jim joe john jose joseph juan kevin leo liam
    luis luke mark martin matt matthew max michael mike mohammed nick noah oleg oliver omar patrick paul pedro peter
    raj ravi richard rob robert ryan scott simon stephen steve thomas tim tom tony victor will william
"""
_WOMEN = """
    mrs ms woman girl mother mom mum sister daughter wife aunt grandmother grandma niece girlfriend queen princess
    aisha alice amanda amy ana ann anna anne ava barbara carol charlotte chloe claire clara diana elena elizabeth ella
    emily emma eva fatima grace hannah helen irina iris jane jennifer jessica julia julie karen kate laura lena lily
    linda lisa lucy maria mary maya mia nancy natalia nina olga olivia priya rachel rebecca rose ruth sandra sara
    sarah sofia sophie susan zoe
"""

GRAMMAR = Grammar(
    copula="is",
    drops_copula=False,
    possession="has",
    function_words=words("a an the this that these those some 's ' of either neither both and or"),
    fillers=words("btw fyi ok okay oh hey hi hello well yes yeah please so um anyway"),
    first_person=words("i me my mine myself"),
    third_person={
        **dict.fromkeys(("he", "him", "his"), Pronoun(("masc",), person=True)),
        **dict.fromkeys(("she", "her", "hers"), Pronoun(("fem",), person=True)),
        **dict.fromkeys(("it", "its"), Pronoun(person=False)),
        **dict.fromkeys(("they", "them", "their", "theirs"), Pronoun(plural=True)),
    },
    reflexive_possessives=words(""),
    relatives=words("who whom whose which that where when"),
    demonstratives=words("this that"),
    place_pronouns=words("there"),
    negations=words("not no never neither nor nobody nothing none nowhere isnt arent wasnt dont doesnt didnt"),
    hedges=words("maybe perhaps probably possibly might may could if unless whether"),
    alternatives=words("or either"),
    clause_adverbs=words(
        "now still also just already again back currently then always usually actually anymore longer"
    ),
    place_adverbs=words("home upstairs downstairs outside inside indoors outdoors abroad online offline overseas"),
    binding_prepositions=words("of"),
    pairing_prepositions=words("between among"),
    place_prepositions=words("in into inside to at on onto under behind"),
    sequence_prepositions=words("after before following"),
    clock_prepositions=words("at until till"),
    year_prepositions=words("in since until by before after during"),
    relational_words=words(
        """
        north south east west northeast northwest southeast southwest left right top bottom front back side middle
        next close ahead across inside outside opposite
        """
    ),
    time_words=words(
        """
        monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
        september october november december jan feb apr aug sep sept oct nov dec yesterday today tomorrow tonight
        morning afternoon evening night noon midnight minute hour day week weekend month year decade century
        summer autumn winter am pm a.m. p.m. a.m p.m o'clock ago
        """
    ),
    day_adverbs=words("yesterday today tomorrow tonight"),
    units=words("dollar euro pound cent buck rouble ruble percent % $ kg kilo gram km mile metre meter litre degree"),
    genders={**dict.fromkeys(_MEN.split(), "masc"), **dict.fromkeys(_WOMEN.split(), "fem")},
    case_roles={},
)
