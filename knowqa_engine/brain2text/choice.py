"""Model 2: the MLSUs that carry the most information about a question's informative part."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import log2

from knowqa_engine.brain2text.knowledge import CONTENT, Knowledge, MlsuId
from knowqa_engine.brain2text.mlsu import Statement, lemma_terms
from knowqa_engine.brain2text.question import SplitQuestion
from knowqa_engine.language.vectors import WordVectors
from knowqa_engine.records import Episode

SENTENCES = 4
_SHORTLIST = 30
# The least likeness of a synonym: for a word that the memory has itself, and for one that it lacks.
CLOSE_COSINE = 0.82
LOOSE_COSINE = 0.7
# Chosen on the training questions.
EPISODE_WEIGHT = 0.8
SYNONYM_STRENGTH = 0.7
LEAST_SHARE = 0.56  # of the best sentence's information


@dataclass(frozen=True)
class Chosen:
    """A sentence, by its best MLSU. Information is in bits for each term of the question."""

    knowledge: Knowledge
    mlsu: MlsuId
    statement: Statement
    information: float
    episode_information: float

    @property
    def episode(self) -> Episode:
        return self.knowledge.episode(self.mlsu[0])

    @property
    def total(self) -> float:
        return self.information + EPISODE_WEIGHT * self.episode_information


@dataclass(frozen=True)
class Cues:
    """What a question is looked up by."""

    strengths: Mapping[str, float]  # its terms count in full, and synonyms in part
    synonyms: Mapping[str, Mapping[str, float]]  # each term's, with how well they stand for it
    rarity: Mapping[str, float]  # of each term, in bits
    episodes: int  # how many were searched


def cues_of(question: SplitQuestion, knowledge: Sequence[Knowledge], vectors: WordVectors) -> Cues:
    frequency = {term: sum(each.episodes.frequency(term) for each in knowledge) for term in question.all_terms}
    strengths = dict.fromkeys(frequency, 1.0)
    synonyms: dict[str, dict[str, float]] = {}
    for word, own in zip(question.informative, question.terms, strict=True):
        # Names and days are near each other too, and never mean the same.
        is_common = word.upos in CONTENT and word.form.islower() and word.lemma not in question.tree.grammar.time_words
        if is_common and len(own) == 1:
            least = CLOSE_COSINE if frequency[own[0]] else LOOSE_COSINE
            near = (pair for each in knowledge for pair in each.lexicon.synonyms(word.lemma, vectors, least))
            found = {term: cosine**2 for lemma, cosine in near for term in lemma_terms(lemma) if term not in frequency}
            synonyms[own[0]] = found
            strengths |= {term: SYNONYM_STRENGTH * likeness for term, likeness in found.items()}
    episodes = sum(len(each.episodes) for each in knowledge)
    rarity = {term: log2((episodes + 20) / (count + 1)) for term, count in frequency.items()}
    return Cues(strengths, synonyms, rarity, episodes)


def choose(
    cues: Cues,
    knowledge: Sequence[Knowledge],
    told: bool = False,
    among: Sequence[MlsuId] | None = None,
    fits: Callable[[Chosen], bool] = lambda _: True,
) -> list[Chosen]:
    """The best few sentences of the documents, or of the told facts, best first."""
    features, strengths = list(cues.strengths), list(cues.strengths.values())
    scale = len(features) / max(len(cues.rarity), 1)
    found = []
    for each in knowledge:
        decisions = (each.told if told else each.mlsus).rank(features, among, _SHORTLIST, strengths)
        episodes = each.episodes.rank(features, list({d.choice[0] for d in decisions}), None, strengths)
        around = {decision.choice: scale * decision.confidence for decision in episodes}
        found += [(each, d.choice, scale * d.confidence, around[d.choice[0]]) for d in decisions]
    found.sort(key=lambda row: (row[2] + EPISODE_WEIGHT * row[3], row[1]), reverse=True)
    chosen: dict[tuple[int, int], Chosen] = {}
    for each, mlsu, own, surrounding in found:
        if mlsu[:2] not in chosen and len(chosen) < SENTENCES:
            candidate = Chosen(each, mlsu, each.statement(*mlsu[:2]), own, surrounding)
            if fits(candidate):
                chosen[mlsu[:2]] = candidate
    best = max((each.total for each in chosen.values()), default=0)
    return [each for each in chosen.values() if each.total >= LEAST_SHARE * best > 0]
