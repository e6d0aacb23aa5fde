"""A fleet in which processes are killed.

python -m benchmarks.service fleet
"""

import itertools
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from subprocess import Popen

import click
import sqlalchemy as sa

from knowqa_engine import Engine, EngineUnavailable, Memory
from knowqa_engine.local.engine import LocalEngine
from knowqa_engine.service.access import Access
from knowqa_engine.settings import Settings
from tests.service import servers
from tests.service.balancer import Balancer

HANDBOOK = (servers.ROOT / "examples" / "handbook.md").read_text("utf-8")
QUESTION = "How much does membership cost?"
MEMORIES = 4
REMOVALS = 20


@click.group(help=__doc__)
def main() -> None:
    pass


def start_replica(stack: ExitStack, port: int, settings: dict[str, object]) -> Popen:
    process = stack.enter_context(servers.running("serve", "--port", port, settings=settings))
    servers.wait_until(lambda: servers.answers(f"http://127.0.0.1:{port}/health/ready", process))
    return process


class Load:
    """Writes, removes and asks through the balancer, and notes what was acknowledged."""

    def __init__(self, engine: Engine) -> None:
        self.stop = threading.Event()
        self.kept: set[str] = set()
        self.removed: set[str] = set()
        self.answers: list[bool] = []
        self.failures: list[str] = []
        self._engine = engine
        self._numbers = itertools.count()

    def run(self, client: int) -> None:
        memory = self._engine.memory(f"chat {client % MEMORIES}")
        memory.attach("handbook")
        while not self.stop.is_set():
            try:
                self._step(memory, next(self._numbers))
            except EngineUnavailable as error:
                self.failures.append(str(error))

    def _step(self, memory: Memory, number: int) -> None:
        if number % 10 == 0:
            text = " ".join(f"Crate {number}-{row} holds {row} lamps." for row in range(20))
            self.kept.add(memory.add_text(text, f"stock {number}").name)
        elif number % 10 == 1:
            fact = memory.tell(f"Parcel {number} is in the hall.")
            memory.forget(fact.id)
            self.removed.add(fact.text)
        elif number % 10 < 4:
            self.answers.append("35" in (memory.ask(QUESTION).text or ""))
        else:
            self.kept.add(memory.tell(f"Parcel {number} is in the hall.").text)  # with no key of its own


def removals_honoured(replicas: list[Engine]) -> int:
    honoured = 0
    for turn in range(REMOVALS):
        writer, reader = (replicas[(turn + each) % 2].memory("removals") for each in (0, 1))
        added = writer.add_text(f"Membership costs {turn + 100} euros a month.", "fees")
        before = reader.ask(QUESTION).text or ""
        writer.remove(added.id)
        honoured += str(turn + 100) in before and reader.ask(QUESTION).text is None
    return honoured


@main.command()
@click.option("--clients", default=8, show_default=True)
@click.option("--seconds", default=15, show_default=True, help="Of load, before the kills and again after them.")
def fleet(clients: int, seconds: int) -> None:
    """Two replicas and two workers on PostgreSQL. One of each gets SIGKILL while it is at work."""
    if not servers.postgresql_programs():
        sys.exit(servers.NO_POSTGRESQL)
    with ExitStack() as stack:
        url = stack.enter_context(servers.PostgreSQL()).new_database()
        settings, ports = {"url": url, "worker_timeout": 9}, [servers.free_port(), servers.free_port()]
        workers = [stack.enter_context(servers.running("worker", settings=settings)) for _ in ports]
        replicas = [start_replica(stack, port, settings) for port in ports]
        direct = stack.enter_context(LocalEngine(url, Settings()))
        direct.memory("handbook").add_text(HANDBOOK, "handbook.md")
        token, balancer = Access(direct).token.decode(), stack.enter_context(Balancer(*ports))
        each_replica = [stack.enter_context(servers.remote(f"http://127.0.0.1:{port}", token)) for port in ports]
        load = Load(stack.enter_context(servers.remote(balancer.address, token)))

        def jobs_running() -> int:
            with direct.database.read() as connection:
                query = "SELECT count(*) FROM procrastinate_jobs WHERE status = 'doing' AND lock IS NOT NULL"
                return connection.execute(sa.text(query)).scalar_one()

        with ThreadPoolExecutor(clients) as pool:
            running = [pool.submit(load.run, client) for client in range(clients)]
            try:
                honoured = removals_honoured(each_replica)
                time.sleep(seconds)
                servers.wait_until(lambda: jobs_running() == len(workers))
                for process in (workers[0], replicas[0]):
                    process.kill()
                before_kill = len(load.kept)
                time.sleep(seconds)
            finally:
                load.stop.set()
        for client in running:
            client.result()
        servers.wait_until(lambda: not (direct.consolidation.behind() or jobs_running()), 600)
        stored: Counter[str] = Counter()
        for memory in (each_replica[1].memory(f"chat {number}") for number in range(MEMORIES)):
            stored.update([fact.text for fact in memory.facts()] + [document.name for document in memory.documents()])
    faults = {
        "acknowledged writes lost": len(load.kept - stored.keys()),
        "writes doubled": sum(times > 1 for times in stored.values()),
        "forgotten facts still stored": len(load.removed & stored.keys()),
        f"removals, of {REMOVALS}, that the other replica's next answer missed": REMOVALS - honoured,
        "wrong answers": load.answers.count(False),
    }
    figures = {
        "facts and documents acknowledged": len(load.kept),
        "of them after the kills": len(load.kept) - before_kill,
        "facts told and forgotten": len(load.removed),
        "questions": len(load.answers),
        "requests cut off by the kill": balancer.unanswered,
        "calls that failed for their caller": len(load.failures),
    }
    print("| | |\n|---|---|", *(f"| {what} | {count} |" for what, count in (figures | faults).items()), sep="\n")
    print("The remaining worker finished all consolidation.")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
