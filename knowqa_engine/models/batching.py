"""Gathers calls from many threads into batches."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Generic, TypeVar

MAX_BATCH = 128  # a question brings about ten texts to its reranker

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """A batch is whatever arrived while the one before it ran, so a lone call waits for nothing."""

    def __init__(self, run: Callable[[Sequence[Item]], Sequence[Result]], max_batch: int = MAX_BATCH) -> None:
        self._max_batch = max_batch
        self._run = run
        self._waiting: SimpleQueue[tuple[Item, Future[Result]]] = SimpleQueue()
        self._arriving = threading.Lock()
        threading.Thread(target=self._work, name="knowqa-batches", daemon=True).start()

    def submit(self, *items: Item) -> list[Future[Result]]:
        """They arrive together, so the first does not run alone."""
        futures = [Future[Result]() for _ in items]
        with self._arriving:
            for call in zip(items, futures, strict=True):
                self._waiting.put(call)
        return futures

    def _work(self) -> None:
        while True:
            self._finish(self._take())

    def _take(self) -> list[tuple[Item, Future[Result]]]:
        batch = [self._waiting.get()]
        with self._arriving:
            while len(batch) < self._max_batch and not self._waiting.empty():
                batch.append(self._waiting.get())
        return batch

    def _finish(self, batch: list[tuple[Item, Future[Result]]]) -> None:
        try:
            results = list(zip(batch, self._run([item for item, _ in batch]), strict=True))
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(error)
                return
        else:
            for (_, future), result in results:
                future.set_result(result)
            return
        # In halves: they may fit the GPU's memory, and one bad item fails only its own call.
        self._finish(batch[: len(batch) // 2])
        self._finish(batch[len(batch) // 2 :])
