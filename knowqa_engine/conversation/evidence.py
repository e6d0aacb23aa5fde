"""The features by which the scorer weighs what was found in a message."""

import math

from knowqa_engine.ask.proposal import named
from knowqa_engine.conversation.reading import Finding, Reading
from knowqa_engine.language.polarity import negations
from knowqa_engine.language.standing import asks, is_stated, supposes
from knowqa_engine.language.terms import terms
from knowqa_engine.recall.circumstances import circumstances
from knowqa_engine.records import Episode

NO_MARGIN = -15.0


def margin(finding: Finding | None) -> float:
    return max(finding.scored.margin, NO_MARGIN) if finding else NO_MARGIN


def of_message(finding: Finding, reading: Reading) -> dict[str, float]:
    """Of the message that it is in, beside the others that were read."""
    message, lookup, sentence = finding.message, reading.hits[0].lookup, finding.citation.quote
    own = reading.best_in(message)
    others = [each for each in reading.findings if each.message is not message]
    hit, prompt = reading.hit_of(message), reading.prompts[message.id]
    around = [*reading.timeline.before(message, 1), message][0]
    said = f"{reading.context(message)} {message.text}"
    exchange = terms(said)
    elsewhere = {term for line in reading.lines for term in terms(line.text)}.difference(exchange)
    recalled = named("said", **hit.features(reading.hits)) if hit else {}
    return (
        recalled
        | _judged(message, reading)
        | named(
            f"said.{reading.language}",
            margin=margin(own),
            is_marked=margin(own) > 0,
            rival=margin(next(iter(others), None)),
            later_rival=margin(reading.best_after(message)),
            share=margin(own) - math.log(1 + sum(math.exp(margin(each)) for each in (own, *others))),
        )
        | named(
            "said",
            **((hit and hit.circumstances) or circumstances(message, lookup, reading.timeline))._asdict(),
            is_unranked=hit is None,
            best_score=reading.hits[0].score,
            answers_a_question=prompt is not None,
            exchange_covered=lookup.coverage(exchange),
            around_covered=lookup.coverage([*exchange, *terms(around.text)]),
            covered_elsewhere=lookup.coverage(elsewhere),
            unlikeness=lookup.unlikeness(said, reading.search.models.vectors),
            sentence_covered=lookup.coverage(terms(sentence)),
            asks=asks(sentence),
            is_unstated=not is_stated(sentence),
            supposes=supposes(sentence, lookup.question.terms),
            is_unlike=negations(sentence) % 2 != lookup.question.is_negated,
            is_last=message is reading.lines[-1].message,
        )
    )


def _judged(message: Episode, reading: Reading) -> dict[str, float]:
    own = reading.verdicts.get(message.id)
    rivals = [each for id, each in reading.verdicts.items() if id != message.id]
    if own is None:
        return rivals[0].of_answering("told", is_own=False)
    lead = named("judge.told.both", is_so=1, lead=own.answers - rivals[0].answers) if rivals else {}
    return own.of_answering("told", is_own=True) | lead


def of_phrase(finding: Finding, text: str, reading: Reading) -> dict[str, float]:
    question, said = reading.search.question, set(terms(text))
    has_number = any(map(str.isdigit, text))
    return named(f"said.{reading.language}.span", margin=margin(finding)) | named(
        "said.span",
        behind=margin(reading.best_in(finding.message)) - margin(finding),
        is_best=finding is reading.findings[0],
        is_one_of_several=question.wants_several,
        exactness=finding.scored.exactness,
        words=math.log(1 + len(text.split())),
        echo=len(said & question.terms) / (len(said) or 1),
        lacks_a_number=question.kind in ("count", "extent", "when") and not has_number,
        is_a_number=question.kind in ("who", "whose", "where", "why") and has_number,
        **{f"is_{finding.part}": 1},
    )
