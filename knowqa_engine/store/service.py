"""The HTTP service's own tables, and its queries: shared secrets, receipts of writes, and waiting jobs."""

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

_jobs = sa.table("procrastinate_jobs", sa.column("lock"))  # Procrastinate's, and only in PostgreSQL


def secret(connection: sa.Connection, name: str) -> str:
    """A random value that the first process to ask for it chooses, and all others then share."""
    row = {"name": name, "value": secrets.token_hex(24)}
    connection.execute(upsert(connection, service_secrets).values(row).on_conflict_do_nothing())
    return connection.execute(sa.select(service_secrets.c.value).filter_by(name=name)).scalar_one()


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
