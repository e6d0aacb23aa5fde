"""SRT and VTT subtitles: cues are joined into running speech, and each keeps its time."""

import re
from collections.abc import Iterator
from html import unescape

from pysubs2 import SSAFile

from knowqa_engine.documents.blocks import assemble, join
from knowqa_engine.documents.lines import clean, ends_sentence
from knowqa_engine.documents.omissions import Omitted
from knowqa_engine.documents.passage import Contents, Passage, Place
from knowqa_engine.documents.runs import Look, shown

_PASSAGE_CHARS = 400
_PAUSE_MS = 3000
_MARKUP = re.compile(r"(?i)</?(?:[bciuv]|font|span|lang|ruby|rt|\d[\d:.]+)(?:[ .][^<>]*)?>|\{\\[^{}]*\}|\{/?[biu]\}")
_STRUCK = re.compile(r"(?i)<s>(.*?)</s>")
_VTT_CUE = re.compile(r"(?m)^.*-->.*(?:\n.+)*")


def read(text: str) -> Contents:
    text = "\n".join(text.strip().splitlines())
    if is_vtt := text.startswith("WEBVTT"):
        # pysubs2 takes cue names, notes and styles for speech.
        text = "\n\n".join(_VTT_CUE.findall(text))
    omitted: list[Omitted] = []
    text = _STRUCK.sub(lambda found: shown([(found[1], Look.STRUCK)], omitted), text)
    passages = list(_passages(SSAFile.from_string(text, format_="vtt" if is_vtt else "srt", keep_html_tags=True)))
    return assemble([*passages, *omitted])


def _passages(subtitles: SSAFile) -> Iterator[Passage]:
    cues: list[Passage] = []
    before: list[str] = []
    end = length = 0
    for event in subtitles:
        lines = clean(unescape(_MARKUP.sub("", event.text.replace("\\N", "\n")))).splitlines()
        # Automatic captions roll: each cue repeats the last line of the one before.
        rolls = lines[:1] == before[-1:] and event.start - end < 100
        fresh, before = lines[rolls:], lines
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
