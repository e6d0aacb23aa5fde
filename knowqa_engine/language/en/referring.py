"""English words that say what a pronoun can stand for."""

from knowqa_engine.language.grammar import words

# Never "it".
PEOPLE = words(
    """
    person child kid baby parent cousin friend colleague neighbour neighbor partner spouse guest visitor customer
    user member employee boss manager director chief chairman president minister mayor governor senator judge lawyer
    emperor empress lord lady duke bishop priest pope captain general officer soldier doctor dr nurse dentist vet
    teacher professor student pupil coach author writer poet artist painter actor actress singer engineer architect
    scientist clerk secretary assistant accountant intern landlord landlady tenant owner founder chef cook pilot guy
    surgeon physician therapist mechanic plumber electrician builder worker farmer candidate applicant colonel
    sergeant commander leader editor reporter journalist designer developer programmer maintainer contributor mentor
    supervisor client patient volunteer roommate fiance grandchild nanny tutor courier
    """
)
# "He" and "she" may be said of these too.
AGENT_ENDINGS = ("er", "or", "ist", "ian", "man", "ant", "ent", "ess", "ee")
ANIMALS = words("cat kitten dog puppy horse pony bird parrot rabbit fox wolf bear lion")

# A phrase with one of these names nothing that could be named again.
QUANTIFIERS = words(
    "no every each any some many most few several all both either neither another other such what which more less"
)
INDEFINITE = words("a an one")
# With these, "it" is mostly there only to fill a place.
IMPERSONAL = words("rain snow seem appear happen turn matter depend look sound feel mean")
SPEAKERS = words("i we you")
IDIOMS = words("make get mean doubt")
