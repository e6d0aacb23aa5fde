"""The HTTP service's own tables, and its queries: shared secrets, sessions, receipts of writes, and waiting jobs."""

import secrets
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from knowqa_engine.store.memories import upsert
from knowqa_engine.store.tables import UtcTime, metadata

KEEP_RECEIPTS = timedelta(days=1)

service_secrets = sa.Table(
    "service_secrets",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

# A receipt holds digests of a key and its request, and no text, so a removal has nothing to erase here.
receipts = sa.Table(
    "receipts",
    metadata,
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column("time", UtcTime, nullable=False),
    sa.Column("request", sa.String(64)),
    sa.Index(None, "time"),
)

sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),  # worthless without its cookie's signature
    sa.Column("expires", UtcTime, nullable=False),
)

_jobs = sa.table("procrastinate_jobs", sa.column("lock"))  # Procrastinate's, and only in PostgreSQL


def secret(connection: sa.Connection, name: str) -> str:
    """A random value that the first process to ask for it chooses, and all others then share."""
    row = {"name": name, "value": secrets.token_hex(24)}
    connection.execute(upsert(connection, service_secrets).values(row).on_conflict_do_nothing())
    return connection.execute(sa.select(service_secrets.c.value).filter_by(name=name)).scalar_one()


def drop_secret(connection: sa.Connection, name: str) -> None:
    connection.execute(service_secrets.delete().filter_by(name=name))


def start_session(connection: sa.Connection, seconds: int) -> str:
    id, now = secrets.token_hex(16), datetime.now(UTC)
    connection.execute(sessions.delete().where(sessions.c.expires < now))
    connection.execute(sessions.insert().values(id=id, expires=now + timedelta(seconds=seconds)))
    return id


def has_session(connection: sa.Connection, id: str) -> bool:
    return connection.scalar(sa.select(sessions.c.id).filter_by(id=id)) is not None


def end_session(connection: sa.Connection, id: str | None) -> None:
    connection.execute(sessions.delete().filter_by(id=id))


def claim(connection: sa.Connection, key: str, request: str) -> str | None:
    """Stores a receipt, or returns the request of the one that has this key. If that is being stored, this waits."""
    now = datetime.now(UTC)
    expired = sa.select(receipts.c.digest).where(receipts.c.time < now - KEEP_RECEIPTS)
    connection.execute(receipts.delete().where(receipts.c.digest.in_(expired.with_for_update(skip_locked=True))))
    insert = upsert(connection, receipts).values(digest=key, request=request, time=now).on_conflict_do_nothing()
    if connection.scalar(insert.returning(receipts.c.digest)):
        return None
    return connection.execute(sa.select(receipts.c.request).filter_by(digest=key)).scalar_one()


def job_is_waiting(connection: sa.Connection, lock: str) -> bool:
    return bool(connection.scalar(sa.select(sa.exists().where(_jobs.c.lock == lock, sa.text("status = 'todo'")))))
