"""The Telegram bot's own tables, and every query about them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count

import sqlalchemy as sa

from knowqa_engine.store.database import Database
from knowqa_engine.store.memories import upsert
from knowqa_engine.store.tables import Id, UtcTime, metadata

# Telegram repeats an update for a day at most, and may reuse its id after a quiet week.
KEEP_IDS = timedelta(days=3)

updates = sa.Table(
    "telegram_updates",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("bot_id", sa.BigInteger, nullable=False),
    sa.Column("update_id", sa.BigInteger, nullable=False),
    sa.Column("payload", sa.Text),  # NULL once it is applied; the row stays so that a repeat is recognised
    sa.Column("restarts", sa.Integer, nullable=False),
    sa.Column("received_at", UtcTime, nullable=False),
    sa.Column("message", sa.Text, index=True),
    sa.Column("digest", sa.Text),
    sa.UniqueConstraint("bot_id", "update_id"),
    sa.Index(None, "received_at"),
    sqlite_autoincrement=True,
)

values = sa.Table(
    "telegram_values",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

members = sa.Table(
    "telegram_members",
    metadata,
    sa.Column("memory", sa.Text, primary_key=True),
    sa.Column("sender", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("language", sa.Text),  # of their first words; a change is noted in the inbox
    sa.UniqueConstraint("memory", "name"),
)

_VALUE = sa.select(values.c.value).where(values.c.name == sa.bindparam("name"))
_LAST_DIGEST = (
    sa.select(updates.c.digest)
    .where(updates.c.message == sa.bindparam("message"))
    .order_by(updates.c.id.desc())
    .limit(1)
)
_MEMBER = sa.select(members.c.name, members.c.language).where(
    members.c.memory == sa.bindparam("memory"), members.c.sender == sa.bindparam("sender")
)


@dataclass(frozen=True)
class StoredUpdate:
    id: int
    payload: str
    restarts: int


@dataclass(frozen=True)
class Version:
    """What a message says in one update. A reaction can arrive as an edit that changes nothing."""

    message: str
    digest: str


@dataclass(frozen=True)
class Member:
    name: str
    language: str | None  # of their last words


class TelegramStore:
    """What changes with each message is in the database's inbox, so that a question waits for no memory's write."""

    def __init__(self, database: Database, bot_id: int) -> None:
        self._database, self._inbox = database, database.inbox()
        self._bot_id = bot_id

    def receive(self, payloads: Mapping[int, str], versions: Mapping[int, Version | None] = {}) -> dict[int, int]:
        """Stores payloads by update id. Returns the row ids of those that are new and change their message."""
        now = datetime.now(UTC)
        fresh = {}
        with self._inbox.write() as connection:
            connection.execute(
                updates.delete().where(updates.c.received_at < now - KEEP_IDS, updates.c.payload.is_(None))
            )
            insert = upsert(connection, updates).on_conflict_do_nothing().returning(updates.c.id)
            common = {"bot_id": self._bot_id, "restarts": 0, "received_at": now}
            for update_id, payload in payloads.items():
                row = common | {"update_id": update_id, "payload": payload}
                if version := versions.get(update_id):
                    row |= vars(version)
                    if connection.scalar(_LAST_DIGEST, {"message": version.message}) == version.digest:
                        row["payload"] = None
                if (id := connection.scalar(insert, row)) and row["payload"]:
                    fresh[update_id] = id
        return fresh

    def adopt(self) -> None:
        """Moves the updates that release 0.2 left among the memories."""
        with self._database.read() as connection:
            rows = [] if self._inbox is self._database else connection.execute(updates.select().order_by("id")).all()
        if rows:
            with self._inbox.write() as connection:
                moved = [row._asdict() | {"id": None} for row in rows]
                connection.execute(upsert(connection, updates).on_conflict_do_nothing(), moved)
            with self._database.write() as connection:
                connection.execute(updates.delete())
            self._database.scrub()

    def pending(self) -> list[StoredUpdate]:
        query = sa.select(updates.c.id, updates.c.payload, updates.c.restarts).order_by(updates.c.id)
        with self._inbox.read() as connection:
            rows = connection.execute(query.where(updates.c.bot_id == self._bot_id, updates.c.payload.is_not(None)))
            return [StoredUpdate(*row) for row in rows]

    def count_restart(self, id: int) -> None:
        with self._inbox.write() as connection:
            connection.execute(updates.update().where(updates.c.id == id).values(restarts=updates.c.restarts + 1))

    def finish(self, ids: Collection[int]) -> None:
        with self._inbox.write() as connection:
            connection.execute(updates.update().where(updates.c.id.in_(ids)).values(payload=None))

    def scrub(self) -> None:
        self._inbox.scrub()

    def get(self, name: str) -> str | None:
        return _get(self._database, name)

    def put(self, name: str, value: str) -> None:
        _put(self._database, name, value)

    def starting(self, prefix: str) -> set[str]:
        """The rest of each name that starts so."""
        with self._database.read() as connection:
            names = connection.scalars(sa.select(values.c.name).where(values.c.name.startswith(prefix)))
            return {name.removeprefix(prefix) for name in names}

    def take(self, name: str) -> str | None:
        """Removes a value. Of several takers, one gets it."""
        with self._database.write() as connection:
            return connection.scalar(values.delete().filter_by(name=name).returning(values.c.value))

    def put_first(self, name: str, value: str) -> str:
        """Stores the value unless the name has one. Returns the one it has now."""
        with self._database.write() as connection:
            connection.execute(upsert(connection, values).values(name=name, value=value).on_conflict_do_nothing())
            return connection.execute(_VALUE, {"name": name}).scalar_one()

    def member(self, memory: str, sender: str, name: str, language: str | None = None) -> Member:
        """A sender keeps the first name they had in a memory; a namesake gets a number. A `language` is noted."""
        key = {"memory": memory, "sender": sender}
        with self._database.read() as connection:
            row = connection.execute(_MEMBER, key).first()
        row = row or self._enrol(key, name, language)
        latest = _get(self._inbox, noted := f"language of {sender} in {memory}") or row.language
        if language and language != latest:
            _put(self._inbox, noted, language)
        return Member(row.name, language or latest)

    def _enrol(self, key: dict[str, str], name: str, language: str | None) -> sa.Row:
        with self._database.write() as connection:
            insert = upsert(connection, members).values(**key, language=language).on_conflict_do_nothing()
            numbers = count(1)
            while not (row := connection.execute(_MEMBER, key).first()):
                number = next(numbers)
                connection.execute(insert.values(name=name if number == 1 else f"{name} ({number})"))
        return row


def _get(database: Database, name: str) -> str | None:
    with database.read() as connection:
        return connection.scalar(_VALUE, {"name": name})


def _put(database: Database, name: str, value: str) -> None:
    with database.write() as connection:
        insert = upsert(connection, values).values(name=name, value=value)
        connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"value": value}))
