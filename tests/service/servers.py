"""Starts real servers on loopback, for tests and benchmarks: PostgreSQL, the service, and `knowqa` commands."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from knowqa_engine import Engine
from knowqa_engine.settings import Settings

ROOT = Path(__file__).parents[2]
TOKEN = "a-token-for-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
NO_POSTGRESQL = "PostgreSQL is not installed (apt-get install postgresql)"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} did not come true")
        time.sleep(0.05)
    return result


def answers(address, process=None):
    if process and process.poll() is not None:
        raise RuntimeError(f"{process.args} ended with status {process.returncode}")
    with suppress(httpx.TransportError):
        return _probe.get(address).is_success


_probe = httpx.Client(trust_env=False)


def postgresql_programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    return Path(found[0]).resolve().parent if found[0] else None


class PostgreSQL:
    """A throwaway server that listens only on a socket in its own folder."""

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="knowqa-pg-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=knowqa", "--encoding=UTF8", "--locale=C.UTF-8")
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        # Without fsync it still survives a crash of any process, though not of the machine.
        self._run("pg_ctl", "start", "--log=log", "-o", f"-c listen_addresses= -c fsync=off -k {self._folder}")

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        name = f"knowqa_{uuid.uuid4().hex}"
        self._run("createdb", f"--host={self._folder}", "--username=knowqa", name)
        return f"postgresql+psycopg://knowqa@/{name}?host={self._folder}"

    def _run(self, program, *arguments):
        command, environment = [postgresql_programs() / program, *arguments], {"PGDATA": str(self._folder / "data")}
        subprocess.run(
            command, env=environment, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL
        )


@contextmanager
def serving(url, token=TOKEN, **options):
    """The service in a thread of this process. Gives its address and its engine."""
    from knowqa_engine.service.app import create_app
    from knowqa_engine.service.server import http_server
    from knowqa_engine.service.settings import ServiceSettings

    settings = {name: options.pop(name) for name in options.keys() & Settings.model_fields.keys()}
    with Engine.open(url, Settings(token=token, **settings)) as engine:
        port = free_port()
        server = http_server(create_app(engine, ServiceSettings(**options)), "127.0.0.1", port)
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            wait_until(lambda: answers(f"http://127.0.0.1:{port}/health/ready"))
            yield f"http://127.0.0.1:{port}", engine
        finally:
            server.should_exit = True
            thread.join()


def remote(address, token=TOKEN):
    return Engine.open(address, Settings(token=token))


@contextmanager
def running(*arguments, module="knowqa_engine", settings=None, **options):
    """A Python program in its own process group. `settings` are KNOWQA_* variables, without the prefix."""
    variables = {f"KNOWQA_{name.upper()}": str(value) for name, value in (settings or {}).items()}
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    command = [options.pop("python", sys.executable), "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, 9)
