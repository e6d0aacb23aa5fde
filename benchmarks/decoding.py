"""How often short files in old encodings are misread: `python -m benchmarks.decoding RU.conllu EN.conllu`.

The other libraries are compared if they are installed.
"""

import argparse
import random
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from knowqa_engine.documents.encoding import OTHER_ENCODINGS, decode

SAMPLES = 400
SIGNS = (" £5", " – ok", " €7", " café", " “yes”", " 20°C", " ½ day")
CODECS = [name.replace("-", "_") for name in OTHER_ENCODINGS]
GUESSES = {
    "chardet": lambda library, data: library.detect(data, include_encodings=OTHER_ENCODINGS)["encoding"],
    "charset_normalizer": lambda library, data: library.from_bytes(data, cp_isolation=CODECS).best().encoding,
    "bytesense": lambda library, data: library.from_bytes(data, cp_isolation=CODECS).encoding,
    "chardetng_py": lambda library, data: library.detect(data),
    "cchardet": lambda library, data: library.detect(data)["encoding"],
}


def sentences(path: Path) -> list[str]:
    return re.findall(r"(?m)^# text = (.+)", path.read_text())[:SAMPLES]


def cases(russian: list[str], english: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    pairs = (re.findall(r"[А-я]{3,}", text)[:2] for text in russian)
    kinds = {
        "a sentence": russian,
        "three words": [" ".join(text.split()[:3]) for text in russian],
        "capitals": [text.upper()[:60] for text in russian],
        "a CSV with two words": ["Name;Price\n" + ";120\n".join(map(str.title, pair)) + ";45" for pair in pairs],
    }
    yield from ((kind, encoding, texts) for kind, texts in kinds.items() for encoding in ("cp1251", "koi8-r"))
    generator = random.Random(0)
    yield "English with a sign", "cp1252", [text + generator.choice(SIGNS) for text in english]


def error_rate(read: Callable[[bytes], str], texts: list[str], encoding: str) -> float:
    files = [data for text in texts if not (data := text.encode(encoding, "ignore")).isascii()]
    right = 0
    for data in files:
        with suppress(Exception):  # a refusal is an error too
            right += read(data) == data.decode(encoding)
    return 100 - 100 * right / len(files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("russian", type=Path)
    parser.add_argument("english", type=Path)
    options = parser.parse_args()
    readers = {"knowqa": decode} | {
        name: lambda data, name=name: data.decode(GUESSES[name](import_module(name), data))
        for name in filter(find_spec, GUESSES)
    }
    print(f"| file | {' | '.join(readers)} |\n|---|{'--:|' * len(readers)}")
    for kind, encoding, texts in cases(sentences(options.russian), sentences(options.english)):
        rates = (f"{error_rate(read, texts, encoding):.1f}" for read in readers.values())
        print(f"| {kind}, {encoding} | {' | '.join(rates)} |")


if __name__ == "__main__":
    main()
