"""What the service tells Prometheus. No label holds a name or a text."""

from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.service.lanes import Lanes


class Metrics:
    def __init__(self, engine: LocalEngine, lanes: Lanes) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter("knowqa_requests", "Finished requests.", ["route", "status"], registry=registry)
        self._seconds = Histogram("knowqa_request_seconds", "Time to the last byte.", ["route"], registry=registry)
        in_progress = Gauge("knowqa_in_progress", "Calls running or waiting.", ["lane"], registry=registry)
        for lane in lanes:
            in_progress.labels(lane.name).set_function(partial(getattr, lane, "taken"))
        behind = Gauge("knowqa_memories_behind", "Memories that wait for consolidation.", registry=registry)
        behind.set_function(lambda: len(engine.consolidation.behind()))

    def observe(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def text(self) -> bytes:
        return generate_latest(self._registry)
