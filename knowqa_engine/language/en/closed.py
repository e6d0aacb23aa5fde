"""The words of closed answers in English."""

WORDS = {word: word for word in ("yes", "no", "maybe", "nothing", "north", "south", "east", "west")}
NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

# An answer to "where" is understood without these.
PLAIN_PLACE_MARKERS = ("in", "into", "inside", "at", "on", "onto", "to", "from", "with", "for", "of")
