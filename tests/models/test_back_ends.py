"""The int8 graphs, and the padded batches of the GPU's code, against a torch model that is given one text."""

import numpy as np
import pytest
import torch
import transformers

from knowqa_engine.models import bert_graph
from knowqa_engine.models.catalogue import specs
from knowqa_engine.models.cpu import CpuTransformer
from knowqa_engine.models.cuda import CudaTransformer
from knowqa_engine.models.export import export
from knowqa_engine.models.fetching import converted
from knowqa_engine.models.loading import MAX_TOKENS
from knowqa_engine.models.network import Network
from knowqa_engine.models.registry import Models
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.settings import Settings
from tests.contract.samples import DRAWER, FEE, FEES, KEY

SHIPPED = {spec.name: spec for language in ("en", "ru") for spec in specs(Settings(), language)}
ROUNDING = 0.12  # the most that 8 bits may move the outputs
WORDS = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *"abcdefghijklmnopqrstuvwxyz"]
SMALL = {
    "vocab_size": len(WORDS),
    "hidden_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 128,
    "pad_token_id": 1,
    "initializer_range": 0.15,  # so that positions and attention matter as much as words
}
FAMILIES = {
    "bert": {},
    "roberta": {"max_position_embeddings": 514, "type_vocab_size": 1},
    "xlm-roberta": {"max_position_embeddings": 514, "type_vocab_size": 1},
    "deberta-v2": {
        "relative_attention": True,
        "position_buckets": 32,
        "pos_att_type": ["p2c", "c2p"],
        "share_att_key": True,
        "position_biased_input": False,
        "norm_rel_ebd": "layer_norm",
    },
}
OUTPUTS = [("spans", False), ("spans", True), ("relevance", False), ("meaning", False)]
HEADS = {
    "spans": transformers.AutoModelForQuestionAnswering,
    "relevance": transformers.AutoModelForSequenceClassification,
    "meaning": transformers.AutoModel,
}


@torch.no_grad()
def small_model(folder, family, task, **options):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, num_labels=8 if task == "relevance" else 2, **SMALL, **options)
    model = HEADS[task].from_config(config)
    for parameter in (each for each in model.parameters() if each.ndim == 1):  # biases start at 0, and gains at 1
        parameter += 0.1 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    transformers.BertTokenizer(vocab={word: id for id, word in enumerate(WORDS)}).save_pretrained(folder)
    return config


def in_torch(network, encoding):
    with torch.no_grad():
        return network(*torch.tensor([[encoding.ids], [encoding.type_ids]]))[0].numpy()


def error(transformer, network, encodings):
    """As a share of the outputs' size."""
    ours = np.concatenate(transformer.run_all(encodings))
    theirs = np.concatenate([in_torch(network, each) for each in encodings])
    assert ours.shape == theirs.shape
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


def error_of_small_model(spec, cache_dir):
    (folder := converted(spec, cache_dir)).mkdir(parents=True)
    export(spec, folder)
    return error_on_letters(CpuTransformer(spec, cache_dir, 1), spec)


def error_on_letters(transformer, spec):
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(WORDS[5:], size)) for size in (0, 1, 9, 70, MAX_TOKENS)]
    return error(transformer, Network(spec), [transformer.tokenizer.encode("a b", text) for text in texts])


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("task", "first"), OUTPUTS)
def test_a_written_graph_computes_what_its_model_does(family, task, first, tmp_path):
    assert bert_graph.can_write(small_model(tmp_path / "model", family, task, **FAMILIES[family]))
    assert error_of_small_model(ModelSpec(str(tmp_path / "model"), task, first_token_only=first), tmp_path) < ROUNDING


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("task", "first"), OUTPUTS)
def test_padding_in_a_batch_changes_no_output(family, task, first, tmp_path):
    small_model(tmp_path, family, task, **FAMILIES[family])
    spec = ModelSpec(str(tmp_path), task, first_token_only=first)
    assert error_on_letters(CudaTransformer(spec, "cpu"), spec) < 1e-4


def test_a_model_of_another_family_is_traced(tmp_path):
    assert not bert_graph.can_write(small_model(tmp_path / "model", "distilbert", "spans"))
    assert error_of_small_model(ModelSpec(str(tmp_path / "model"), "spans"), tmp_path) < ROUNDING


@pytest.mark.parametrize("spec", SHIPPED.values(), ids=SHIPPED)
def test_a_shipped_model_keeps_its_outputs_in_8_bits(spec):
    transformer = Models(Settings(device="cpu")).transformer(spec)
    encodings = [transformer.tokenizer.encode(question, text) for question in (FEE, KEY) for text in (FEES, DRAWER)]
    assert error(transformer, Network(spec), encodings) < ROUNDING
