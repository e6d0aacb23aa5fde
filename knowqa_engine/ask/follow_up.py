"""Spells out a question that leans on the asker's last one: "and when did it close?", "what about Ben?", "why?"."""

import re
from collections.abc import Iterable
from datetime import timedelta

from knowqa_engine.answer import Answer
from knowqa_engine.ask.question import Question
from knowqa_engine.language.detection import language_of
from knowqa_engine.language.en import following as english
from knowqa_engine.language.lemmas import fold, lemma
from knowqa_engine.language.parser import Parser
from knowqa_engine.language.ru import following as russian
from knowqa_engine.language.terms import terms, words
from knowqa_engine.language.tree import GRAMMARS, Tree, trimmed
from knowqa_engine.language.ud import Word
from knowqa_engine.limits import MAX_QUESTION_CHARS

LASTS = timedelta(hours=1)
# A question with more words of its own than this names its subject, and its "it" is something else.
MAX_OWN_TERMS = 4
MAX_REFERENT_CHARS = 80

_WORDS = {"en": english, "ru": russian}
_PREPOSITIONS = english.PREPOSITIONS | russian.PREPOSITIONS
_INTERROGATIVES = english.INTERROGATIVES | russian.INTERROGATIVES


def readings(question: str, last_question: str, last_answer: str, parser: Parser) -> list[str]:
    """What the question may mean, likeliest first. Empty if it stands on its own."""
    language = language_of(question)
    opener = re.match(_WORDS[language].OPENER, question, re.IGNORECASE)
    if not opener or not words(rest := question[opener.end() :]) or len(terms(rest)) > MAX_OWN_TERMS:
        return []
    asks = any(lemma(word) in _INTERROGATIVES for word in words(rest))
    if pronoun := _pronoun(rest, language):
        referents = _topics(last_question, parser) + [last_answer] * (0 < len(last_answer) <= MAX_REFERENT_CHARS)
        forms = _WORDS[language].POSSESSIVES | _WORDS[language].PLACE_PRONOUNS
        form = forms.get(fold(pronoun[0]), "{}")
        spelled = [rest[: pronoun.start()] + form.format(each) + rest[pronoun.end() :] for each in referents]
        # The "it" of "how long does it take to ship?" stands for nothing.
        spelled += [question] * (len(terms(rest)) > 1)
    elif asks and not terms(rest):
        body = " ".join(word for word in last_question.split() if not _is_interrogative(word))
        spelled = [f"{rest.rstrip('? ')} {body}"]
    elif opener.end() and not asks and (len(words(rest)) <= MAX_OWN_TERMS or words(rest)[0] in _PREPOSITIONS):
        spelled = _with_subject(rest.rstrip("?. "), last_question, parser)
    elif opener.end():  # "and who pays?"
        spelled = [f"{last_question.rstrip('?')}? {rest.rstrip('?')}?", question]
    else:
        return []
    return [each for each in dict.fromkeys(spelled) if len(each) <= MAX_QUESTION_CHARS]


def likeliest(typed: str, answers: Iterable[tuple[Question, Answer]]) -> tuple[Question, Answer]:
    """Of the readings in their order, the first with a sure answer, or else the best answered."""
    tried = []
    for meant, answer in answers:
        if answer.text and answer.text in meant.text and answer.text not in typed:  # the last answer over again
            answer = Answer(None, refusal="not_found")
        tried.append((meant, answer))
        if answer.text and not answer.unsure:
            break
    return max(tried, key=lambda pair: pair[1].confidence)


def _with_subject(subject: str, last_question: str, parser: Parser) -> list[str]:
    """Puts "in 2023" in place of "in 2024", or else adds it. Puts "Ben" in place of a noun phrase."""
    marker = subject.partition(" ")[0]
    if marker.lower() in _PREPOSITIONS:
        same = re.compile(rf"(?i)\b{marker} [^?]*")
        return [
            same.sub(lambda _: subject, last_question)
            if same.search(last_question)
            else f"{last_question.rstrip('?')} {subject}?"
        ]
    replaced = [last_question.replace(topic, subject, 1) for topic in _topics(last_question, parser, parts=True)]
    return [*replaced, f"{last_question.rstrip('?')}, {subject}?"]


def _is_interrogative(word: str) -> bool:
    return any(lemma(part) in _INTERROGATIVES for part in words(word))


def _pronoun(question: str, language: str) -> re.Match[str] | None:
    """The first pronoun, unless it could stand for a name before it, or for the answer to a first question."""
    known = GRAMMARS[language].third_person.keys() | _WORDS[language].PLACE_PRONOUNS.keys()
    found = list(re.finditer(r"\w+", question))
    for number, word in enumerate(found):
        is_existential = (
            fold(word[0]) in _WORDS[language].PLACE_PRONOUNS and number < len(found) - 1 and language == "en"
        )
        if fold(word[0]) in known and not is_existential:
            is_second = sum(map(_is_interrogative, question[: word.start()].split())) > 1
            return None if is_second else word
        if number and word[0].istitle() and len(word[0]) > 1:
            return None
    return None


def _topics(question: str, parser: Parser, parts: bool = False) -> list[str]:
    """The noun phrases that the question is about, subjects first; with `parts`, their modifiers too."""
    phrases: list[tuple[bool, str]] = []
    for tree in map(Tree, parser.parse([question])[0]):
        for head in tree.words:
            if head.upos in ("NOUN", "PROPN", "NUM") and head.relation not in ("compound", "flat", "nummod", "appos"):
                phrase = _phrase(tree, head)
                if phrase and not any(word.lemma in _INTERROGATIVES for word in phrase):
                    is_part = head.relation == "nmod"
                    phrases.append((is_part != parts or head.relation not in ("nsubj", "nmod"), tree.text(phrase)))
    return [text for _, text in sorted(phrases, key=lambda phrase: phrase[0])][:2]


def _phrase(tree: Tree, head: Word) -> tuple[Word, ...]:
    modifiers = tree.children(head, "det", "amod", "compound", "flat", "nmod", "nummod", "appos")
    return trimmed([head, *(word for modifier in modifiers for word in tree.subtree(modifier))])
