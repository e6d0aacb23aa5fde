"""Which answer leads when documents and told facts both give one."""

from dataclasses import replace

from knowqa_engine.answer import Answer

# An answer less than this share as likely as the other is a misreading rather than a disagreement.
DISAGREEMENT_SHARE = 0.6


def reconcile(first: Answer, second: Answer) -> Answer:
    """A library leads, and otherwise the later source. If they disagree, the answer shows both."""
    if first.text is None or second.text is None:
        return max(first, second, key=lambda answer: (answer.text is not None, answer.closest is not None))
    weaker, stronger = sorted((first, second), key=lambda answer: answer.confidence)
    leader, other = sorted((first, second), key=_precedence, reverse=True)
    if weaker.confidence < DISAGREEMENT_SHARE * stronger.confidence and not leader.citations[0].library:
        return replace(stronger, alternatives=(*stronger.alternatives, replace(weaker, alternatives=())))
    citations = leader.citations + other.citations
    if leader.says_the_same(other):
        return replace(leader, citations=citations, confidence=stronger.confidence)
    return replace(leader, citations=citations, conflict=other)


def _precedence(answer: Answer) -> tuple[bool, int]:
    return answer.citations[0].library is not None, max(citation.episode for citation in answer.citations)
