"""The words of closed answers in English."""

WORDS = {word: word for word in ("yes", "no", "maybe", "nothing", "north", "south", "east", "west")}
NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
