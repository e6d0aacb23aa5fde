"""SRT and VTT subtitles: cues are joined into running speech, and each keeps its time."""

import re
from collections.abc import Iterator
from html import unescape

from pysubs2 import SSAFile

from knowqa_engine.documents.blocks import assemble, join
from knowqa_engine.documents.lines import clean, ends_sentence
from knowqa_engine.documents.passage import Contents, Passage, Place

_PASSAGE_CHARS = 400
_PAUSE_MS = 3000
_VTT_CUE = re.compile(r"(?m)^.*-->.*(?:\n.+)*")


def read(text: str) -> Contents:
    text = "\n".join(text.strip().splitlines())
    if is_vtt := text.startswith("WEBVTT"):
        # pysubs2 takes cue names, notes and styles for speech.
        text = "\n\n".join(_VTT_CUE.findall(text))
    return assemble(_passages(SSAFile.from_string(text, format_="vtt" if is_vtt else "srt")))


def _passages(subtitles: SSAFile) -> Iterator[Passage]:
    cues: list[Passage] = []
    shown: list[str] = []
    end = length = 0
    for event in subtitles:
        lines = clean(unescape(re.sub(r"<[^<>]*>", "", event.plaintext))).splitlines()
        # Automatic captions roll: each cue repeats the last line of the one before.
        rolls = lines[:1] == shown[-1:] and event.start - end < 100
        fresh, shown = lines[rolls:], lines
        if fresh and cues:
            finished = ends_sentence(cues[-1].text)
            paused = event.start - end > _PAUSE_MS and (finished or not fresh[0][0].islower())
            if paused or length > _PASSAGE_CHARS * (1 if finished else 2):
                yield join(cues, " ", "prose")
                cues, length = [], 0
        if fresh:
            cues.append(Passage(" ".join(fresh), Place(seconds=event.start / 1000)))
            length += len(cues[-1].text)
        end = event.end
    if cues:
        yield join(cues, " ", "prose")
