"""Pages per second for each format, and time and memory at ten times the size: `python -m benchmarks.formats`."""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from knowqa_engine.documents import ocr, read_file

REPEATS = 3
SCANNED_PAGES = 3
ROWS_A_PAGE = 50
WORDS = ("the", "of", "and", "a", "river", "bridge", "council", "opened", "station", "supplier", "equipment", "annual")
FORMATS: tuple[str, ...] = (
    "pdf",
    "docx",
    "odt",
    "rtf",
    "pptx",
    "xlsx",
    "xls",
    "ods",
    "csv",
    "json",
    "html",
    "epub",
    "md",
    "txt",
)
FORMATS += ("srt", "table.pdf", "table.docx", "scan")


def sentences(count: int, generator: random.Random) -> list[str]:
    return [" ".join(generator.choices(WORDS, k=generator.randint(8, 20))).capitalize() + "." for _ in range(count)]


def generate(extension: str, pages: int) -> bytes:
    """A page is a heading and about 3,000 characters, or 50 rows of five cells."""
    from tests.documents import writers

    generator = random.Random(0)
    if extension in writers.SHEET_WRITERS or extension.startswith(("json", "table")):
        rows = [[f"Part {n}", generator.choice(WORDS), n * 1.25, n % 97, f"A{n}"] for n in range(pages * ROWS_A_PAGE)]
        table = [["Name", "Kind", "Price", "Stock", "Code"], *rows]
        if extension == "json":
            return json.dumps([dict(zip(table[0], row, strict=True)) for row in rows]).encode()
        if extension in writers.SHEET_WRITERS:
            return writers.SHEET_WRITERS[extension](table)
        parts = ([table[0], *rows[at : at + ROWS_A_PAGE]] for at in range(0, len(rows), ROWS_A_PAGE))
        sections = [writers.Section("Parts", table=[list(map(str, row)) for row in part]) for part in parts]
        return writers.WRITERS[extension.removeprefix("table.")](sections)
    if extension == "srt":
        return writers.as_srt(sentences(30 * pages, generator))
    texts = [[" ".join(sentences(6, generator)) for _ in range(5)] for _ in range(pages)]
    if extension == "scan":
        return writers.drawn_pdf(*([writers.picture("\n".join(textwrap.wrap(" ".join(page), 72)))] for page in texts))
    return writers.WRITERS[extension]([writers.Section(f"Topic {n}", page) for n, page in enumerate(texts)])


def cpu_seconds() -> float:
    """Unlike the clock's, they hardly depend on what else is running."""
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def read_and_report(path: Path) -> None:
    """Prints the least CPU time, and the peak memory of the processes that read."""
    data, times = path.read_bytes(), []
    for _ in range(REPEATS):
        start = cpu_seconds()
        read_file(data, path.name)
        times.append(cpu_seconds() - start)
    print(min(times), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)


def measure(extension: str, pages: int) -> tuple[float, float]:
    """In a process of its own, because peak memory is never reset."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"sample.{extension}")).write_bytes(generate(extension, pages))
        command = [sys.executable, "-m", "benchmarks.formats", "--read", str(path)]
        seconds, megabytes = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    return float(seconds), float(megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=FORMATS)
    parser.add_argument("--pages", type=int, default=30)
    parser.add_argument("--read", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.read:
        read_and_report(options.read)
        return
    few, many = options.pages, 10 * options.pages
    print(f"| format | {few} pages, s | {many:,} pages, s | pages/s | {few} pages, MB | {many:,} pages, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for extension in options.formats:
        if extension != "scan":
            (short, small), (long, large) = measure(extension, few), measure(extension, many)
            print(f"| {extension} | {short:.2f} | {long:.2f} | {many / long:,.0f} | {small:.0f} | {large:.0f} |")
        elif ocr.is_installed():
            print(f"| scanned pdf | | | {SCANNED_PAGES / measure(extension, SCANNED_PAGES)[0]:.2f} | | |")
        else:
            print("Scans were not measured: Tesseract is not installed.")


if __name__ == "__main__":
    main()
