"""CSV and TSV. Values stay as they were typed, so decimal commas and dates are never reinterpreted."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice

from knowqa_engine.documents.blocks import assemble
from knowqa_engine.documents.cells import Row
from knowqa_engine.documents.limits import MAX_ROWS, MAX_TEXT_CHARS, require_within
from knowqa_engine.documents.passage import Contents, Place
from knowqa_engine.documents.tables import table_passages

_DELIMITERS = "\t;|,"  # a comma is the likeliest to be part of a value, so it loses ties
_WRAPPING = re.compile(r'\A(?:"?sep=."?|```\w*)\r?\n|```\s*\Z')  # Excel's hint, or the fence of a pasted table
_SAMPLE_CHARS = 100_000


def read(text: str) -> Contents:
    csv.field_size_limit(MAX_TEXT_CHARS)
    text = _WRAPPING.sub("", text)
    records = csv.reader(StringIO(text, newline=None), delimiter=_delimiter(text)[0], skipinitialspace=True)
    rows = list(islice(records, MAX_ROWS + 1))
    require_within(len(rows), MAX_ROWS, "rows")
    return assemble(table_passages(Row(cells, Place(row=number)) for number, cells in enumerate(rows, 1)))


def is_table(text: str, named_so: bool) -> bool:
    """Prose has commas too, so a file that is not named as a table must be plainly one."""
    delimiter, share, rows = _delimiter(text)
    if named_so:
        return rows > 1 and share > 0.3
    sample = text[:_SAMPLE_CHARS]
    is_punctuation = 2 * len(re.findall(rf"(?m)[{delimiter}](?: |\r?$)|^\t", sample)) > sample.count(delimiter)
    return rows > 2 and share >= 0.75 and not is_punctuation


def _delimiter(text: str) -> tuple[str, float, int]:
    """The delimiter that gives most rows one width, with their share and number. csv.Sniffer fails under a title."""
    scores = []
    for delimiter in _DELIMITERS:
        records = csv.reader(StringIO(text[:_SAMPLE_CHARS], newline=None), delimiter=delimiter, skipinitialspace=True)
        widths = [len(cells) for cells in islice(records, 200) if "".join(cells).strip(_DELIMITERS + " ")]
        rows = max(Counter(width for width in widths if width > 1).values(), default=0)
        scores.append((delimiter, rows / max(len(widths), 1), rows))
    return max(scores, key=lambda score: score[1])
