"""How English asks a table to compare, count and add, and how its cells write values. Patterns are for lower case."""

# What stands before a value. The longest that matches wins.
BOUNDS = {
    ">": r"(more|greater|higher|bigger|larger|longer|later|older|newer|heavier|dearer|pricier|taller|further|farther"
    r"|wider|deeper|faster|better)( \w+){0,2} than|over|above|after|exceed\w*|beyond|past|upwards of|>",
    "<": r"(less|fewer|lower|smaller|shorter|earlier|younger|lighter|cheaper|closer|nearer|slower|worse)"
    r"( \w+){0,2} than|under|below|before|prior to|<",
    ">=": r"at least|since|(no|not) (less|fewer|earlier) than|min(imum)?( of)?|>=|≥",
    "<=": r"at most|up to|within|by|until|till|(no|not) (more|later|longer) than|max(imum)?( of)?|<=|≤",
}
BOUNDS_AFTER = {
    ">=": r"\+|plus|(or|and) (more|over|above|up|later|higher|older|longer)",
    "<=": r"(or|and) (less|fewer|under|below|earlier|lower|younger)|max",
}
BETWEEN = r"between|from", r"and|to|-|–"

# Of numbers, and of dates and times. "Oldest" is the greatest age and the least date.
MOST = """
    most more highest higher biggest bigger largest larger greatest longest longer heaviest heavier dearest dearer
    priciest pricier tallest taller oldest older eldest furthest farthest further widest deepest best better top max
    maximum busiest strongest hottest warmest leading winning
"""
LEAST = """
    least less fewest fewer lowest lower smallest smaller shortest shorter cheapest cheaper lightest lighter youngest
    younger nearest closest closer worst worse min minimum bottom quickest quicker fastest faster soonest coldest
    affordable
"""
LATEST = "latest later last newest newer recent recently youngest younger final freshest"
EARLIEST = "earliest earlier first oldest older eldest soonest sooner longest next"
UPCOMING = "next upcoming"
INTENSIFIERS = "most more"  # the word after one says which way: "most recent"
DIMINISHERS = "least less"

ASKING = "what which who whom whose when where how many much"
COUNTING = r"how many|how often|number of|count|headcount|how big"
ADDING = r"total\w*|altogether|overall|combined|sum|in all|all together|together|adds? up|all told|between them"
AMOUNTS = r"how much|how long|how far"
AVERAGING = r"average|avg|mean|typical\w*"
DESCRIBING = (
    r"everything|show me|details?|info(rmation)?|tell me about|know about|all about|describe"
    r"|(full|whole) (row|record|entry)|look up|pull up|profile|summary|rundown|specs?"
)
NOTHING = r"zero|out of|r[ua]n out|sold out|none|nothing|nil|for free|empty"
WITHOUT = r"no|not|t|non|never|without|except|excluding|outside|besides|other than|apart from|missing|lacks?|yet to"
NEGATING_PREFIX = "un|non|in"
NUMBER_ENDING = "st|nd|rd|th"
# It ends with a stop word that is a name here.
NO_STOP_WORD = (
    r"(in|from|of|the) it|(in|for|of|since) may|(size|group|type|block|zone|grade|class|category|room) [asmdt]|\d+a"
)
# After these, the subject is the subordinate.
SUBORDINATE = "report under answer"
ASKS_FOR_OBJECT = "does|did|do|whose|has"  # so the one who is named is the subject
BEFORE_THE_FOCUS = "is are was were s the our my different"
ROWS = "times ones rows"  # counted, they are any table's rows
EITHER = "and or vs versus plus"

# Words that seldom say which rows or which column is meant.
LIGHT = """
    please pls thanks hi hey tell show give list find get got go know need want like see check look remind say let
    exactly currently current now still just also again already ever yet actually really right moment today here
    any some all each every per anything something everything whole entire only else other up out down back far
    our sheet table spreadsheet file data use take make come keep put set run work available called named listed
    roughly approximately usually normally ok okay quick question new time times one ones us around sure
"""

YES = "yes y true ✓ ✔ ☑ ☒ x +"
NO = "no n false ✗ ✘ ☐"
BLANK = "- – — n/a na none tbc tbd ?"

# Each unit's dimension, its size, and how it is written.
UNITS = {
    ("mass", 0.001): "mg",
    ("mass", 1): "g gram grams",
    ("mass", 28.35): "oz",
    ("mass", 453.6): "lb lbs",
    ("mass", 1000): "kg kilo kilos kilogram kilograms",
    ("mass", 1e6): "t tonne tonnes ton tons",
    ("length", 0.001): "mm",
    ("length", 0.01): "cm",
    ("length", 1): "m metre metres meter meters",
    ("length", 1000): "km kilometre kilometres kilometer kilometers",
    ("length", 1609.3): "mi mile miles",
    ("volume", 0.001): "ml",
    ("volume", 0.01): "cl",
    ("volume", 1): "l litre litres liter liters",
    ("time", 1 / 60): "sec secs second seconds",
    ("time", 1): "min mins minute minutes",
    ("time", 60): "h hr hrs hour hours",
    ("time", 1440): "day days",
    ("time", 10080): "week weeks wk wks",
    ("time", 43800): "month months",
    ("time", 525600): "year years yr yrs",
    ("data", 0.001): "mb",
    ("data", 1): "gb",
    ("data", 1000): "tb",
    ("%", 1): "% percent",
    ("£", 1): "£ gbp pound pounds quid",
    ("$", 1): "$ usd dollar dollars bucks",
    ("€", 1): "€ eur euro euros",
}
PER = "per|a"
MULTIPLES = {"k": 1e3, "thousand": 1e3, "grand": 1e3, "million": 1e6, "mln": 1e6, "bn": 1e9, "billion": 1e9}
SHORT_MONTHS = "jan feb mar apr may jun jul aug sep/sept oct nov dec"
SHORT_WEEKDAYS = "mon tue/tues wed/weds thu/thur/thurs fri sat sun"

# How an answer says what was computed.
SAYING = {
    "count": "number of rows",
    "kinds": "different values of {}",
    "sum": "sum of {}",
    "mean": "average of {}",
    "more": "and {} more",
    "not": "not {}",
    "empty": "empty",
}

# Words like the cells of a column of each subject.
SAMPLES = {
    "person": "anna john maria david sarah smith jones peter emma brown",
    "place": "london paris leeds berlin north street room floor kitchen hall",
}
