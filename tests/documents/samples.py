"""The handbook that the tests read in every format."""

from knowqa_engine.documents import formats, read_file
from tests.documents.writers import Section

HOLIDAYS = (
    "Employees get 28 days of paid holiday a year, and may carry five of them over to the next year if their "
    "manager agrees. Requests go to Maria Lopez."
)
STEPS = ["Open the account page.", "Choose Security, then Forgot password.", "Follow the link in the email."]
NUMBERED_STEPS = "\n".join(f"{number}. {step}" for number, step in enumerate(STEPS, 1))
PRICES = [
    ["Product", "Price", "Stock"],
    ["Green tea", "4.50", "12"],
    ["Black tea", "3.20", "40"],
    ["Green coffee", "7.80", "5"],
]
PRICE_ROWS = [f"Product: {product}\nPrice: {price}\nStock: {stock}" for product, price, stock in PRICES[1:]]
HANDBOOK = [
    Section("Holidays", [HOLIDAYS]),
    Section("Resetting your password", ["It takes a minute:"], STEPS),
    Section("Canteen", table=PRICES),
]


def read_here(data: bytes | str, name: str = "file"):
    """Without the child process, which takes a tenth of a second to start."""
    return formats.read(data.encode() if isinstance(data, str) else data, formats.suffix_of(name), lambda *_: None)


def texts_here(data: bytes | str, name: str = "file") -> list[str]:
    return [passage.text for passage in read_here(data, name).passages]


def texts(data: bytes | str, name: str = "file") -> list[str]:
    return [passage.text for passage in read_file(data.encode() if isinstance(data, str) else data, name).passages]
