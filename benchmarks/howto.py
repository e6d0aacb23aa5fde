"""Whether how-to and FAQ questions get the whole answer from real manuals: `python -m benchmarks.howto`.

Needs Debian's packages debian-faq, debian-faq-ru, debian-reference-en and maint-guide-ru. The right answer is the text
of a numbered section, taken from the manual's HTML by its markup. The reworded questions are model-labelled.
"""

import gzip
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lxml import html

from knowqa_engine import Engine, Memory
from knowqa_engine.language.terms import words

WHOLE = 0.8  # token F1 with the section; the formats print links, tables and footnotes differently
SHARE = Path("/usr/share")


@dataclass(frozen=True)
class Manual:
    name: str
    html: str
    stem: str  # of the .pdf and .txt files, packed or not
    reworded: dict[str, str]  # a question for each section number


MANUALS = [
    Manual(
        "Debian FAQ",
        "doc/debian/FAQ/*.en.html",
        "doc/debian/FAQ/debian-faq.en",
        {
            "2.4": "How can I install Debian from a CD?",
            "4.6": "How do I install a program that is not from Debian?",
            "5.8": "How do I check my Debian version?",
            "6.12": "How to set up an apt repository?",
            "7.12": "How can I hold a package?",
            "7.14": "What are the steps to build a binary package from source?",
            "7.15": "How can I make my own Debian package?",
            "8.3": "How do I see which packages are installed?",
            "8.4": "How can I list the files in an installed package?",
            "8.5": "How do I find which package a file belongs to?",
            "9.1": "How do I keep my system up to date?",
            "11.1": "How do I set the paper size for all programs?",
            "11.3": "How to load a console font at boot?",
            "12.5": "How can I report a bug?",
            "13.1": "How do I become a Debian developer?",
            "13.3": "How can I donate money to Debian?",
        },
    ),
    Manual(
        "Debian FAQ, Russian",
        "doc/debian/FAQ/ru/*.html",
        "doc/debian/FAQ/debian-faq.ru",
        {
            "2.4": "Как поставить Debian с компакт-диска?",
            "6.12": "Как сделать свой репозиторий apt?",
            "7.12": "Как мне зафиксировать пакет?",
            "7.14": "Как собрать двоичный пакет из исходников?",
            "7.15": "Как создать пакет самому?",
            "8.3": "Как посмотреть установленные пакеты?",
            "8.5": "Как узнать, какому пакету принадлежит файл?",
            "11.3": "Как поменять шрифт консоли?",
            "12.5": "Как сообщить об ошибке?",
            "13.3": "Как помочь Debian деньгами?",
        },
    ),
    Manual(
        "Debian Reference",
        "debian-reference/ch*.en.html",
        "debian-reference/debian-reference.en",
        {
            "1.1.9": "How do I recover a sane console?",
            "1.3.2": "How do I start MC?",
            "1.4.2": "How can I customize bash?",
            "1.4.7": "How do I set the default editor?",
            "1.4.9": "How can I record my shell session?",
            "2.3.3": "How do I purge removed packages?",
            "2.6.5": "How to fix a broken package script?",
            "2.6.7": "How do I restore the package selection data?",
            "2.7.5": "How can I block recommended packages?",
            "2.7.9": "How do I limit the bandwidth of APT?",
            "2.7.13": "How do I port a package to stable?",
            "4.4": "How do I create an encrypted password?",
            "4.6.4": "How can I secure the root password?",
        },
    ),
    Manual(
        "Maintainers' Guide, Russian",
        "doc/maint-guide-ru/html/*.html",
        "doc/maint-guide-ru/maint-guide.ru",
        {
            "2.7": "Как настроить dh_make?",
            "3.1": "Как настроить quilt?",
            "7.2": "Как проверить установку пакета?",
            "7.3": "Как проверить сценарии сопровождающего?",
            "8.4": "Как обновить стиль пакетирования?",
            "9.1": "Как отправить пакет в архив Debian?",
        },
    ),
]
OFF_TOPIC = [
    "How do I bake bread?",
    "How do I reset my Instagram password?",
    "How can I install a dishwasher?",
    "How do I report a stolen bicycle?",
    "How to build a garden shed?",
    "How do I send a package to Canada?",
    "How can I become a pilot?",
    "How do I change a tyre?",
    "How do I create a pivot table in Excel?",
    "How do I update my passport?",
    "Как сварить борщ?",
    "Как установить стиральную машину?",
    "Как собрать шкаф?",
    "Как настроить гитару?",
    "Как отправить посылку в Канаду?",
    "Как проверить баланс телефона?",
]


def sections(manual: Manual) -> dict[str, tuple[str, str]]:
    """Each numbered section's title and text."""
    found = {}
    for path in sorted(SHARE.glob(manual.html)):
        for section in html.parse(path).xpath("//div[@class='section']"):
            number, *title = section[0].text_content().split()
            text = " ".join(text for part in section[1:] for text in part.itertext())
            found[number.rstrip(".")] = " ".join(title), text
    return found


def add(memory: Memory, manual: Manual, extension: str) -> None:
    for path in sorted(SHARE.glob(manual.html if extension == "html" else f"{manual.stem}.{extension}*")):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        memory.add_bytes(data, path.name.removesuffix(".gz"))


def outcome(answer: str | None, section: str) -> str:
    if answer is None:
        return "none"
    given, expected = Counter(words(answer)), Counter(words(section))
    shared = (given & expected).total()
    if 2 * shared >= WHOLE * (given.total() + expected.total()):
        return "whole"
    return "part" if shared >= WHOLE * given.total() else "other"


def tally(memory: Memory, cases: Iterable[tuple[str, str]]) -> str:
    counts = Counter(outcome(memory.ask(question).text, section) for question, section in cases)
    return " / ".join(str(counts[name]) for name in ("whole", "part", "other", "none")) if counts else ""


def main() -> None:
    print("Counts are: whole section / part of it / other text / no answer.\n")
    print("| manual | format | its own questions | reworded | off-topic refused |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, Engine.open(f"sqlite:///{folder}/howto.db") as engine:
        for manual in MANUALS:
            if not (found := sections(manual)):
                raise SystemExit(f"{manual.name} is not installed. {__doc__}")
            own = [(title, text) for title, text in found.values() if title.endswith("?")]
            reworded = [(question, found[number][1]) for number, question in manual.reworded.items()]
            for extension in ("html", "pdf", "txt"):
                add(memory := engine.memory(f"{manual.name} {extension}"), manual, extension)
                refused = sum(memory.ask(question).text is None for question in OFF_TOPIC)
                cells = (tally(memory, own), tally(memory, reworded), f"{refused} of {len(OFF_TOPIC)}")
                print(f"| {manual.name} | {extension} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
