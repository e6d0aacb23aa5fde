import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from knowqa_engine.models.batching import Batcher
from knowqa_engine.models.cuda import CudaTransformer
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.settings import Settings
from tests.contract.samples import DRAWER, FEE, FEES


def divide_behind_a_first_call(numbers, max_batch):
    """The batches that ran, and the futures of calls that all arrive while an earlier one runs."""
    batches, started, release = [], threading.Event(), threading.Event()

    def run(batch):
        started.set()
        release.wait()
        batches.append(batch)
        return [12 / number for number in batch]

    batcher = Batcher(run, max_batch)
    batcher.submit(12)
    started.wait()
    futures = [batcher.submit(number) for number in numbers]
    release.set()
    return batches, futures


def test_a_lone_call_runs_at_once_and_waiting_ones_share_batches():
    batches, futures = divide_behind_a_first_call([1, 2, 3, 4, 6], max_batch=3)
    assert [future.result() for future in futures] == [12, 6, 4, 3, 2]
    assert batches == [[12], [1, 2, 3], [4, 6]]


def test_a_bad_item_fails_only_its_own_call():
    _, futures = divide_behind_a_first_call([1, 0, 3, 4], max_batch=4)
    assert isinstance(futures.pop(1).exception(), ZeroDivisionError)
    assert [future.result() for future in futures] == [12, 4, 3]


@pytest.mark.parametrize(("setting", "task"), [("reader_en", "spans"), ("reranker", "relevance")])
def test_padding_in_a_batch_changes_no_output(setting, task):
    transformer = CudaTransformer(ModelSpec(getattr(Settings(), setting), task), "cpu")
    encodings = [transformer.tokenizer.encode(FEE, text) for text in ("No.", FEES * 2, DRAWER)]
    with ThreadPoolExecutor(3) as pool:
        results = [transformer.run_batch(encodings), list(pool.map(transformer.run, encodings))]
    for encoding, *outputs in zip(encodings, *results, strict=True):
        with torch.inference_mode():
            alone = transformer._network(*torch.tensor([[encoding.ids], [encoding.type_ids]]))[0]
        for output in outputs:
            np.testing.assert_allclose(output, alone, atol=1e-3)
