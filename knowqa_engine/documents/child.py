"""The program that `isolation` runs: a file on standard input, lines of JSON on standard output."""

import json
import os
import sys
from dataclasses import fields
from itertools import groupby
from operator import attrgetter

from knowqa_engine.documents import formats
from knowqa_engine.documents.limits import MAX_READER_BYTES, reason
from knowqa_engine.documents.passage import Place

_MAX_CPU_SECONDS = 1800  # ends a hung reader whose parent was killed
_BATCH = 1000  # passages in a reply; the parent's other threads wait while it parses one
_PLACE = attrgetter(*(each.name for each in fields(Place)))
_BESIDE_THE_TEXT = attrgetter("place", "page_breaks", "kind", "cues")  # neighbours often share it


def main(suffix: str) -> None:
    replies = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)  # whatever a library prints must not pass for a reply

    def send(*reply: object) -> None:
        replies.write(json.dumps(reply) + "\n")

    def progress(done: int, total: int) -> None:
        send("progress", done, total)
        replies.flush()

    _limit_resources()
    sys.setrecursionlimit(5000)  # tags that are never closed nest deeply
    try:
        contents = formats.read(sys.stdin.buffer.read(), suffix, progress)
    except Exception as error:  # each library has its own errors for a broken file
        send("refusal", reason(error))
    else:
        for start in range(0, len(contents.passages), _BATCH):
            runs = groupby(contents.passages[start : start + _BATCH], _BESIDE_THE_TEXT)
            send("passages", [([each.text for each in run], _PLACE(place), *rest) for (place, *rest), run in runs])
        send("end", contents.pages, contents.warnings)
    replies.flush()


def _limit_resources() -> None:
    if sys.platform == "linux":
        import resource

        os.nice(19)  # questions come first
        wanted = {resource.RLIMIT_AS: MAX_READER_BYTES, resource.RLIMIT_CPU: _MAX_CPU_SECONDS, resource.RLIMIT_CORE: 0}
        for kind, limit in wanted.items():
            soft, hard = resource.getrlimit(kind)
            resource.setrlimit(kind, (limit if soft == resource.RLIM_INFINITY else min(soft, limit), hard))


if __name__ == "__main__":
    main(sys.argv[1])
