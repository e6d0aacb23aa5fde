"""The words of closed answers in Russian."""

WORDS = {
    "yes": "да",
    "no": "нет",
    "maybe": "возможно",
    "nothing": "ничего",
    "north": "на север",
    "south": "на юг",
    "east": "на восток",
    "west": "на запад",
}
NUMBERS = ("ни одного", "один", "два", "три", "четыре", "пять", "шесть", "семь", "восемь", "девять", "десять")

# An answer to «где» is understood without these.
PLAIN_PLACE_MARKERS = ("в", "во", "на", "к", "из", "с", "до")
