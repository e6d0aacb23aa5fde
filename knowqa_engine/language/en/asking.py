"""How English questions ask for instructions, lists and other things."""

HOW_TO = r"""
    \bhow\ (to|(do|does|can|could|should|would|may)\ (i|we|you|one))\b
  | \b(steps|instructions|procedure|way)\ (to|for)\b
  | \bwhat\ (to|(do|should|must|can)\ (i|we)(\ need\ to|\ have\ to)?)\ do\b
"""

# Each line is words that a question and a heading use for one another.
SYNONYMS = """
    price cost fee charge fare expensive usd eur
    quantity qty stock count left
    phone telephone tel
    salary pay wage earn
    weight weigh mass
    delete remove uninstall erase
    change modify edit
    create make
    find locate search
    show list display see view
    start launch run begin
    configure setup set
    update upgrade
    get obtain download
    reset recover restore
    contact reach
"""

# Words that a question can do without.
FILLERS = "please tell know need want exactly currently now just also number value per each some any own perform"

# Words that turn a title into its opposite.
REVERSALS = "not no off out without"

# How chats shorten words.
SHORTHAND = {
    **{"u": "you", "ur": "your", "r": "are", "pls": "please", "plz": "please", "abt": "about", "b4": "before"},
    **{"whats": "what is", "wheres": "where is", "whos": "who is", "whens": "when is", "hows": "how is"},
    **{"pw": "password", "pwd": "password", "acct": "account", "mgr": "manager", "appt": "appointment"},
    **{
        "mtg": "meeting",
        "hrs": "hours",
        "yr": "year",
        "yrs": "years",
        "wk": "week",
        "ppl": "people",
        "bday": "birthday",
    },
}

# A question that wants all the items of something.
LISTING = r"\b(list|what are|which are|what (do|should|must) (i|we|you) (need|bring|have)|steps|options|kinds|types)\b"
# Or that may have several answers: "which cities did she see?", "what has he read?".
_VERB = "(is|are|was|were|do|does|did|has|have|had|will|would|can|could|should)"
SEVERAL = rf"""
    \b(what|which)\ ((?!{_VERB}\b)\S+\ ){{0,3}}?((?!{_VERB}\b)\w+[^\Wsu]s|people|children)\b(?!\ (the|an?)\b)
  | \b(what|which|where|who)(\ (?!{_VERB}\b)\w+){{0,4}}\ (has|have)\ (?!(the|an?|my|our|got)\b)
  | \b(what|which|who)\ (are|were)\b
"""
# With these, a message adds to an earlier one instead of correcting it.
ADDING = r"\b(also|as well)\b|\btoo\W*$"

NEGATIONS = r"\b(not|no|never|cannot|nor|neither|nobody|none|without)\b|n['’]t\b"
# After these, a sentence says yes or no only in part.
CONDITIONS = r"\b(if|unless|except|only|but|however|although|until|provided|when|while|depending|may|might|or)\b"
EXCEPTIONS = r"\b(except|apart from|other than|unless)\b"
# What changes the meaning of a phrase that it stands just before.
QUALIFIERS = r"up to|at (least|most)|(no|not) (more|less|fewer|later|earlier) than|except( for| on| in)?|not until"

SECTION = "section|clause|paragraph"
WHAT_IT_SAYS = r"(?:what(?: does| is in|'s in| is) |show (?:me )?)(\d.*?)(?: say| about)?"

OPINION = r"""
    (i|we)\ (think|guess|reckon|bet|suppose|believe|feel\ like) | imo | wish | (we|they)\ should
  | (would|i'?d|we'?d)\ (like|love|prefer|rather|be)
"""
# What marks an opinion, a wish, a proposal, a condition or a rumour.
UNSTATED = rf"""
    {OPINION} | (i|we)\ (heard|wonder) | hope(fully)? | should | ought | maybe | perhaps | probably | might | could
  | let'?s | how\ about | if | unless | apparently | supposedly | allegedly | rumou?rs? | not\ sure
  | (someone|somebody|they|people)\ (say|said)
"""
OPENS_A_QUESTION = (
    r"(is|are|was|were|does|did|do|has|have|can|could|should) (\w+one|\w+body|we|you|i|the|it|there)|any(one|body)"
)

# A question that wants the messages on a topic. The first group is whose.
_SAID = r"(?:say|said|write|written|mention(?:ed)?)"
WANTS_MESSAGES = rf"what (?:(?:did|has|have|does) (.+?) {_SAID}|do (?:we|you) know) (?:about|on) (.+)"
DATE = r"\bdate\b"
WANTS_A_DATE = r"\b(?:what|which) (?:date|day|week|month|year)\b|\bhow long ago\b"
