"""The words with which English asks, by the kind of thing that they ask for."""

# The longest phrase that matches wins.
KINDS = {
    "what": "what",
    "which": "which",
    "who": "who, whom",
    "whose": "whose",
    "when": "when, what time",
    "where": "where",
    "why": "why, how come",
    "how": "how",
    "count": "how many, how much",
    "extent": "how long, how old, how far, how big, how large, how tall, how high, how often, how fast, how wide",
    "name": "name, list",
}

# "What kind of tree" asks about the tree.
CLASSIFIERS = "kind type sort name"

# A question that starts with one of these, and has no question word, asks for yes or no.
POLAR = "be do have can could will would should may must"

# Unless it only asks to be told something.
REQUEST = r"\w+ (you|anyone|anybody|someone) (please )?(know|tell|say|remind|remember|explain)"

COPULAS = "be"

ARTICLES = "a an the"
GENITIVE = "of"

# After a negation, these deny nothing: "not only", "not until".
LIMITERS = "only just merely simply until more less"

# What can answer "where".
PLACE_MARKERS = "in into inside at on onto to under behind near by beside above below next outside between"
