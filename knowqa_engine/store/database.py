"""Connections, transactions and migrations."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from knowqa_engine.errors import DatabaseUnavailable, MemoryFull
from knowqa_engine.store.room import Room
from knowqa_engine.store.scrubbing import Scrubber

BUSY_SECONDS = 60
CONNECT_SECONDS = 10
IDLE_CONNECTIONS = 10
_MIGRATION_LOCK = 0x6B6E6F77  # any number that other programs on the server do not use
_PACKAGE = Path(__file__).parent.parent
# A wheel has the folder inside the package; a checkout has it beside the package.
MIGRATIONS = next(path for path in (_PACKAGE / "migrations", _PACKAGE.parent / "migrations") if path.is_dir())
# Migrations are named after their revision, in order. Opening a database that is at the last does not load Alembic.
REVISION = max(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))

Around = Callable[[sa.Connection], AbstractContextManager[object]]
Step = Callable[[sa.Connection], None]
_next_write: ContextVar[Step | None] = ContextVar("next_write", default=None)


@contextmanager
def in_next_write(step: Step) -> Iterator[None]:
    """Runs `step` at the start of this thread's write transactions until one commits, and so with that one."""
    token = _next_write.set(step)
    try:
        yield
    finally:
        _next_write.reset(token)


class Database:
    """A SQL database at the current schema, safe to share between threads and processes."""

    def __init__(self, url: str | sa.URL, default_zone: str = "UTC") -> None:
        self._default_zone = default_zone
        try:
            self.url = sa.make_url(url)
        except (sa.exc.ArgumentError, ValueError):
            raise DatabaseUnavailable(
                "The database address is not a URL. Write it as sqlite:///knowqa.db or postgresql+psycopg://host/name."
            ) from None
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._scrubber: Scrubber | None = None
        self._room: Room | None = None
        self._inbox: Database | None = None
        try:
            if self.is_sqlite:
                self._open_sqlite()
            else:
                self._open_postgresql()
        except ImportError as error:
            raise DatabaseUnavailable(
                f'PostgreSQL needs the package {error.name}. In the knowqa folder, run: pip install ".[all]"'
            ) from error
        except (OSError, sa.exc.ArgumentError) as error:
            raise self._unavailable(error) from error

    @property
    def connection_arguments(self) -> dict[str, Any]:
        """The URL as the driver takes it."""
        return dict(type(self._engine.dialect)().create_connect_args(self.url)[1])

    def inbox(self) -> "Database":
        """For writes that must wait for no upload, removal or vacuum. A SQLite file takes one writer at a time."""
        if self.is_sqlite and not self._inbox:
            self._inbox = Database(self.url.set(database=f"{self.url.database}.inbox"))
        return self._inbox or self

    def close(self) -> None:
        if self._inbox:
            self._inbox.close()
        if self._scrubber:
            self._scrubber.close()
        self._engine.dispose()

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A transaction that sees one state of the database."""
        with self._connection() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self, around: Around = nullcontext) -> Iterator[sa.Connection]:
        """A transaction that is on disk when the block ends. `around` has its connection before and after it."""
        with self._leaving_room(), self._connection() as connection, around(connection):
            if self.is_sqlite:
                # A transaction that starts as a reader fails at once, instead of waiting, if another one writes.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            if step := _next_write.get():
                step(connection)
            yield connection
            connection.commit()
            _next_write.set(None)

    def require_room(self, connection: sa.Connection) -> None:
        """Call at the end of a write that adds something."""
        if self._room and (lacking := self._room.lacking(connection)):
            raise self._full(f"Free at least {-(-lacking // 2**20)} MB")

    def scrub(self) -> None:
        """Call after a removal: leaves no copy of the text in SQLite's file or its log."""
        if self._scrubber:
            self._scrubber.after_removal()

    def empty_log(self) -> None:
        """The quick half of `scrub`: SQLite's log holds old copies of the pages."""
        if self._scrubber:
            self._scrubber.empty_log()

    @contextmanager
    def _leaving_room(self) -> Iterator[None]:
        if self._room:
            self._room.balance()
        try:
            yield
        except (DatabaseUnavailable, MemoryFull):
            self.empty_log()  # it has grown by all that was not stored
            raise

    @contextmanager
    def _connection(self) -> Iterator[sa.Connection]:
        with self._explained(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.IntegrityError, sa.exc.ProgrammingError):
            raise  # our fault, not the database's
        except sa.exc.DBAPIError as error:
            raise self._unavailable(error.orig) from error

    def _full(self, remedy: str = "Free some space") -> DatabaseUnavailable:
        return DatabaseUnavailable(
            f"The disk of the database {self.url.database} is full, so nothing was changed. "
            f"{remedy} there, or remove documents."
        )

    def _unavailable(self, cause: BaseException | None) -> DatabaseUnavailable:
        if getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            return self._full()
        return DatabaseUnavailable(
            f"Cannot use the database {self.url.set(query={}).render_as_string()}: {str(cause).strip()}. "
            "Check KNOWQA_URL, and that the database is reachable and writable."
        )

    def _create_engine(self, url: sa.URL, **options: object) -> None:
        compact_json = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))
        # No cap on connections: a thread may need one while it holds a lock that the holders of all others wait for.
        self._engine = sa.create_engine(
            url,
            hide_parameters=True,
            execution_options={"default_zone": self._default_zone},
            json_serializer=compact_json,
            pool_size=IDLE_CONNECTIONS,
            max_overflow=-1,
            **options,
        )

    def _open_sqlite(self) -> None:
        if self.url.database in (None, "", ":memory:"):
            raise DatabaseUnavailable("An in-memory SQLite database keeps nothing. Name a file: sqlite:///knowqa.db.")
        if sqlite3.sqlite_version_info < (3, 35):  # for RETURNING and DROP COLUMN
            raise DatabaseUnavailable(
                f"This Python has SQLite {sqlite3.sqlite_version}, and knowqa needs 3.35 or later. "
                "Use a newer Python or system, or PostgreSQL."
            )
        path = Path(str(self.url.database)).expanduser().absolute()
        path.parent.mkdir(parents=True, exist_ok=True)
        self._room = Room(path)
        self._room.balance()
        self._create_engine(
            self.url.set(database=str(path)),
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
        )
        sa.event.listen(self._engine, "connect", _configure_sqlite)
        # Switching to WAL does not wait for other connections, so those who open a new file take turns.
        with FileLock(f"{path}.lock"):
            if not path.exists():
                path.touch(mode=0o600)
            with self._connection() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            self._migrate()
        self._scrubber = Scrubber(self._engine)
        with self._explained():
            self._scrubber.after_opening()

    def _open_postgresql(self) -> None:
        if self.url.get_backend_name() not in ("postgresql", "postgres"):
            raise DatabaseUnavailable(f"knowqa stores in sqlite or postgresql, not {self.url.get_backend_name()}.")
        self._create_engine(
            self.url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": CONNECT_SECONDS, "client_encoding": "utf8"},
            pool_pre_ping=True,
        )
        self._migrate()

    def _migrate(self) -> None:
        with self.read() as connection:
            if sa.inspect(connection).has_table("alembic_version") and (
                connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() == REVISION
            ):
                return
        from alembic import command, config, util

        with self.write() as connection:
            if not self.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            alembic = config.Config(attributes={"connection": connection})
            alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            try:
                command.upgrade(alembic, "head")
            except util.CommandError as error:
                raise DatabaseUnavailable(
                    f"The database was written by a newer knowqa or another program ({error}). "
                    "Upgrade knowqa, or check KNOWQA_URL."
                ) from error


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("foreign_keys=ON", "synchronous=FULL", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
