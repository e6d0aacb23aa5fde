"""Whether a proposal is a right answer to a labelled question."""

import re

from knowqa_engine.ask.proposal import Proposal
from knowqa_engine.knowledgebot.episodic import is_content
from knowqa_engine.language.closed import is_word
from knowqa_engine.language.lemmas import lemma
from knowqa_engine.language.terms import words
from knowqa_engine.training import squad
from knowqa_engine.training.labelled import Labelled

READ_CHARS = 900  # evidence further down a section is as good as not shown


def shows(text: str, evidence: str) -> bool:
    ours, theirs = (" ".join(words(re.sub(r"\]\([^)]*\)", " ", each))) for each in (text, evidence))
    return f" {theirs} " in f" {ours} "


def cites(quoted: str, question: Labelled) -> bool:
    """A row is labelled as its cells stand in the file, and is quoted with its headers between them."""
    cells = re.sub(r"(?m)^[^:\n]*: ", "", quoted)
    return any(shows(quoted, each) or shows(cells, each) for each in question.evidence)


def is_right(proposal: Proposal, question: Labelled) -> bool:
    if question.kind == "table" and proposal.answerer == "tables":
        return _is_the_result(proposal, question)
    if proposal.shape == "passage":
        return cites(proposal.quoted, question)
    if proposal.shape == "section" and proposal.citations[0].is_message:
        return cites(proposal.quoted, question)
    if proposal.shape == "section":
        is_its_faq = proposal.features["section.is_faq"] and proposal.features["section.title_asked"] > 0.5
        return (bool(is_its_faq) or not question.answers) and cites(proposal.quoted[:READ_CHARS], question)
    if proposal.shape == "verdict" or question.verdict:
        return is_word(proposal.text, question.verdict)
    if proposal.answerer == "tables" and (not question.answers or len(proposal.citations) > 1):
        return _lists_the_rows(proposal, question)
    source = proposal.citations[-1]
    if source.is_message and proposal.answerer == "reading":
        is_there = any(shows(each, source.quote) or shows(source.quote, each) for each in question.evidence)
    else:
        is_there = proposal.passage is None or cites(proposal.passage.quote, question)
    wordings = proposal.text, source.highlighted().quote if source.highlight else ""  # a date is given in other words
    wants_a_list = len(question.marks) > 1 and len(question.answers) == 1
    if proposal.is_list and not wants_a_list:
        return False
    if wants_a_list:
        return is_there and 3 * sum(squad.f1(proposal.text, [each]) > 0 for each in question.marks) >= 2 * len(
            question.marks
        )
    is_near = (not source.is_message or bool(question.marks)) and any(
        squad.f1(each, question.answers) >= squad.RIGHT_F1 for each in wordings
    )
    return is_there and (is_near or any(_has_the_words(text, each) for text in wordings for each in question.answers))


def _is_the_result(proposal: Proposal, question: Labelled) -> bool:
    """It cites the labelled rows, and starts with the labelled cell or number."""
    quotes = tuple(each.quote for each in proposal.citations)
    if proposal.shape == "passage":
        return quotes == question.evidence and any(each in proposal.text for each in question.answers)
    return quotes == question.evidence and proposal.text.startswith(question.answers)


def _lists_the_rows(proposal: Proposal, question: Labelled) -> bool:
    """Where the label names no row because several fit, all that fit are an answer too."""
    if not question.evidence:
        is_whole = proposal.features.get("table.are_several") and not proposal.features["table.left"]
        return bool(is_whole) and question.kind != "off-topic"
    quotes, first = [each.quote for each in proposal.citations], re.split(r";| \(", proposal.text)[0]
    is_all = len(quotes) == len(question.evidence) and all(cites(each, question) for each in quotes)
    return is_all and (not question.answers or any(shows(each, first) for each in question.answers))


def _has_the_words(text: str, answer: str) -> bool:
    """And few others."""
    said, wanted = (set(map(lemma, filter(is_content, words(each)))) or set(words(each)) for each in (text, answer))
    return 3 * len(said & wanted) >= 2 * len(wanted) and len(said - wanted) <= 2
