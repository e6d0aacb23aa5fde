"""What takes back a told fact without restating it: "sorry, I meant Saturday", "the party is off"."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from knowqa_engine.answer import Citation
from knowqa_engine.ask.question import Question
from knowqa_engine.brain2text.filling import Filler
from knowqa_engine.language.en import denying as english
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.polarity import negations
from knowqa_engine.language.ru import denying as russian
from knowqa_engine.language.segment import sentence_spans
from knowqa_engine.language.standing import is_stated
from knowqa_engine.language.terms import words
from knowqa_engine.language.tree import GRAMMARS
from knowqa_engine.recall.timeline import REPLY_REACH

_CANCELLED = re.compile(rf"\b(?:{english.CANCELLED}|{russian.CANCELLED})\b", re.IGNORECASE)
_CORRECTING = re.compile(rf"(?:{english.CORRECTING}|{russian.CORRECTING})\b[,:]? ?(?P<value>\w.*?)[.!]*", re.IGNORECASE)
_TIME_WORDS = frozenset().union(*(grammar.time_words for grammar in GRAMMARS.values()))


def correction(filler: Filler) -> Citation | None:
    """Its speaker's next sentence, if that puts right a value of the phrase's kind, which it highlights."""
    episode, sentence = filler.chosen.episode, filler.chosen.statement.sentence
    later = filler.chosen.knowledge.timeline.after(episode, REPLY_REACH)
    following = [episode.cite(*span) for span in sentence_spans(episode.text) if span[0] >= sentence.end]
    following += [each.cite(0, len(each.text)) for each in later if each.speaker == episode.speaker]
    if following and (found := _CORRECTING.fullmatch(following[0].quote)) and is_stated(found["value"]):
        is_alike = _is_a_value(found["value"]) == _is_a_value(filler.text)
        return replace(following[0], highlight=found.span("value")) if is_alike else None
    return None


def cancellations(filler: Filler, topic: Collection[str], question: Question) -> Iterator[Citation]:
    """The sentences on its topic, from its own on, after which there is no when or where."""
    if not (question.wants_a_time or question.kind == "where") or _CANCELLED.search(question.text):
        return
    knowledge = filler.chosen.knowledge
    for id, number in {each[:2] for each in knowledge.told.having(topic)}:
        if (episode := knowledge.episode(id)).order >= filler.chosen.episode.order and _CANCELLED.search(episode.text):
            sentence = knowledge.statement(id, number).sentence
            rest, count = _CANCELLED.subn("", sentence.text)
            if count and is_stated(sentence.text) and not negations(rest):
                yield episode.cite(sentence.start, sentence.end)


def _is_a_value(text: str) -> bool:
    return any(map(str.isdigit, text)) or any(lemma(word) in _TIME_WORDS for word in words(text))
