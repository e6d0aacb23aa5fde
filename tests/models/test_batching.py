import threading

from knowqa_engine.models.batching import MAX_BATCH, Batcher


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
    futures = [future for number in numbers for future in batcher.submit(number)]
    release.set()
    return batches, futures


def test_a_lone_call_runs_at_once_and_waiting_ones_share_batches():
    batches, futures = divide_behind_a_first_call([1, 2, 3, 4, 6], max_batch=3)
    assert [future.result() for future in futures] == [12, 6, 4, 3, 2]
    assert batches == [[12], [1, 2, 3], [4, 6]]


def test_the_texts_of_one_call_are_one_batch():
    def sizes(batch):
        return [len(batch)] * len(batch)

    assert {future.result() for future in Batcher(sizes).submit(*range(MAX_BATCH))} == {MAX_BATCH}


def test_a_bad_item_fails_only_its_own_call():
    _, futures = divide_behind_a_first_call([1, 0, 3, 4], max_batch=4)
    assert isinstance(futures.pop(1).exception(), ZeroDivisionError)
    assert [future.result() for future in futures] == [12, 4, 3]
