"""Answers from running text: reads until it is sure, and refuses what stays unlikely."""

from dataclasses import dataclass, replace

from knowqa_engine.answer import Answer
from knowqa_engine.reading.judge import Judge
from knowqa_engine.reading.signals import signals
from knowqa_engine.reading.steps import Candidate, Inquiry, Readers
from knowqa_engine.recall.search import Recalled, refusal

PIPELINE = "knowledgebot"
LEAST_TRANSLATED = 0.5
MAX_ALTERNATIVES = 3
LEAST_ALTERNATIVE = 0.05
LATER_STATEMENTS_READ = 3


@dataclass(frozen=True)
class Reading:
    readers: Readers
    judge: Judge
    translated: bool = False  # then it is never sure before the reranker has been asked, and quicker to refuse

    def answer(self, question: str, recalled: Recalled) -> Answer:
        answer, best = self._inquire(question, recalled)
        if best is None:
            return answer
        for restated in _later_statements(best, recalled):
            later, _ = self._inquire(question, restated)
            if later.text is not None:
                if later.says_the_same(answer):
                    break
                steps = (*later.explanation, f"this supersedes the earlier {answer.text!r}")
                return replace(later, alternatives=(replace(answer, alternatives=()),), explanation=steps)
        return answer

    def _inquire(self, question: str, recalled: Recalled) -> tuple[Answer, Candidate | None]:
        inquiry = Inquiry(question, recalled, self.translated)
        ranked: list[tuple[float, Candidate]] = []
        steps, is_supported = [], False
        for number, step in enumerate(inquiry.steps(self.readers) if recalled.hits else ()):
            if not inquiry.candidates:
                continue
            rows = signals(inquiry)
            probabilities = self.judge.right.probabilities(rows)
            ranked = sorted(zip(probabilities.tolist(), inquiry.candidates, strict=True), key=lambda pair: -pair[0])
            confidence, best = ranked[0]
            is_other = inquiry.is_denied(best)
            is_supported = not is_other and not self.judge.refuses(rows[probabilities.argmax()])
            steps.append(f"{step}: {best.text!r}, {confidence:.0%} likely" + ", but of another thing" * is_other)
            if is_supported and self.judge.is_sure(confidence, number) and (inquiry.relevance or not self.translated):
                break
        if not is_supported or ranked[0][0] < LEAST_TRANSLATED * self.translated:
            return replace(refusal(recalled), explanation=tuple(steps)), None
        distinct = ranked[:1]
        for probability, candidate in ranked:
            is_likely = probability >= LEAST_ALTERNATIVE and not inquiry.is_denied(candidate)
            if is_likely and not any(candidate.agrees_with(kept) for _, kept in distinct):
                distinct.append((probability, candidate))
        first, *others = (_answer(*pair) for pair in distinct[: 1 + MAX_ALTERNATIVES])
        return replace(first, alternatives=tuple(others), explanation=tuple(steps)), ranked[0][1]


def _answer(confidence: float, candidate: Candidate) -> Answer:
    citation = candidate.hit.episode.cite(*candidate.hit.sentences[candidate.sentence], candidate.scored.span)
    return Answer(candidate.text, citation.quote, confidence, PIPELINE, (citation,))


def _later_statements(best: Candidate, recalled: Recalled) -> list[Recalled]:
    """Newer sentences about the same thing as the candidate's, newest first, each as if it alone was recalled."""
    episode = best.hit.episode
    said = best.quote_terms
    # A fact is revised in any words. A document is revised by another with the same sentence but for the answer.
    asked = recalled.weights.keys() | recalled.aliases.keys()
    required = said & asked if episode.document is None else said - best.words
    covered = recalled.coverage(best.hit.terms)
    return [
        replace(recalled, hits=(hit,))
        for index in recalled.indexes
        if episode.id in index.entries
        for hit in index.latest(required, LATER_STATEMENTS_READ, like=best.hit)
        if hit.episode.id > episode.id
        and (episode.document is None or hit.episode.document_id != episode.document_id)
        and recalled.coverage(hit.terms) >= covered - 1e-9
    ]
