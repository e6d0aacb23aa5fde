import pytest

from knowqa_engine import Answer, InvalidInput
from tests.contract.samples import DRAWER, FEE, FEES, KEY, SHED, UNKNOWN


@pytest.mark.parametrize("pipeline", ["auto", "knowledgebot"])
def test_an_answer_has_verbatim_support(memory, pipeline):
    memory.add_text(f"# Fees\n\n{FEES}", "fees")
    answer = memory.ask(FEE, pipeline, asker="Anna")
    assert isinstance(answer, Answer)
    assert "35 euros" in answer.text
    assert "35 euros" in answer.sentence
    assert answer.pipeline in ("knowledgebot", "brain2text")
    assert answer.refusal is None
    cited = answer.citations[0]
    assert cited.quote in FEES
    assert "35 euros" in cited.quote[slice(*cited.highlight)]
    assert (cited.document, cited.place.heading, cited.library) == ("fees", "Fees", None)


def test_no_support_is_no_answer(memory):
    assert memory.ask(FEE).refusal == "empty_memory"
    memory.add_text(FEES, "fees")
    answer = memory.ask(UNKNOWN)
    assert (answer.text, answer.citations, answer.refusal) == (None, (), "not_found")


def test_a_fact_that_disagrees_with_a_document_shows_both(memory):
    memory.add_text(DRAWER, "notes")
    memory.tell(SHED, "Anna")
    answer = memory.ask(KEY)
    assert "garden shed" in answer.text
    assert "blue drawer" in answer.conflict.text
    assert {(each.document, each.speaker) for each in answer.citations} == {("notes", None), (None, "Anna")}


def test_consolidation_learns_everything_and_keeps_the_answer(memory, backend):
    memory.consolidate()
    memory.add_text("The zeppelin belongs to Marguerite.", "notes")
    memory.consolidate()
    assert backend.holds("belong", table="mlsus")
    assert "Marguerite" in memory.ask("Who does the zeppelin belong to?").text


def test_another_engine_gives_the_same_answer(memory, replica):
    memory.add_text(FEES, "fees")
    memory.consolidate()
    assert replica.memory(memory.name).ask(FEE) == memory.ask(FEE)


def test_an_unknown_pipeline_names_the_choices(memory):
    with pytest.raises(InvalidInput, match="brain2text"):
        memory.ask(FEE, "oracle")


def test_triplets(engine):
    engine.warm_up()
    triplet = engine.triplets("McCain lost the election.")[0]
    assert (triplet.subject, triplet.relation, triplet.object) == ("McCain", "lost", "the election")
    assert triplet.agent.lemmas == ("mccain",)
    with pytest.raises(InvalidInput):
        engine.triplets(" ")
