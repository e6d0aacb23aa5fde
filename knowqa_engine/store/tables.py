"""The schema. Every change here needs a migration in `migrations/versions`."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TypeVar

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Item = TypeVar("Item")

_BATCH = 1000


class UtcTime(sa.TypeDecorator[datetime]):
    """Stored without a zone, which SQLite has no type for."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def reference(name: str, table: str, *, nullable: bool = False, primary_key: bool = False) -> sa.Column:
    """A row goes when the row it refers to goes."""
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, Id, key, nullable=nullable, primary_key=primary_key)


def in_batches(items: Sequence[Item], size: int = _BATCH) -> Iterator[Sequence[Item]]:
    """A statement takes only so many parameters."""
    return (items[first : first + size] for first in range(0, len(items), size))


def contains(column: sa.ColumnElement[str], words: str) -> sa.ColumnElement[bool]:
    # SQLite's LIKE ignores the case of Latin letters only.
    return column.regexp_match(f"(?i){re.escape(words)}") if words else sa.true()


# Ids are never reused (`sqlite_autoincrement`): caches and chat buttons hold on to them.
memories = sa.Table(
    "memories",
    metadata,
    sa.Column("id", Id, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    # Every write raises `revision`, and every removal or correction `removals` too: caches compare them.
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("removals", sa.BigInteger, nullable=False),
    sa.Column("chars", sa.BigInteger, nullable=False),
    sa.Column("timezone", sa.Text),  # KNOWQA_TIMEZONE holds until it is set
    sa.Column("is_library", sa.Boolean, nullable=False, server_default=sa.false()),
    sqlite_autoincrement=True,
)

attachments = sa.Table(
    "attachments",
    metadata,
    reference("memory_id", "memories", primary_key=True),
    reference("library_id", "memories", primary_key=True),
)

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("id", Id, primary_key=True),
    reference("memory_id", "memories"),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("digest", sa.String(64), nullable=False),
    sa.Column("pages", sa.Integer),
    sa.Column("chars", sa.BigInteger, nullable=False),
    sa.Column("added_at", UtcTime, nullable=False),
    sa.Column("reader", sa.Integer, nullable=False, server_default="0"),  # the READER_VERSION that read it
    sa.Column("chat", sa.Text),  # only a chat history has it: what its exports call the chat, or ""
    sa.Column("gaps", sa.JSON(none_as_null=True)),  # when its removed messages were said: no later export adds them
    sa.Column("warnings", sa.JSON(none_as_null=True)),
    sa.UniqueConstraint("memory_id", "digest"),
    sqlite_autoincrement=True,
)

# Who added a document, and under which name. It stays until the last of them replaces or withdraws it.
uploads = sa.Table(
    "uploads",
    metadata,
    sa.Column("id", Id, primary_key=True),
    reference("document_id", "documents"),
    sa.Column("uploader", sa.Text),
    sa.Column("name", sa.Text, nullable=False),
    sa.Index(None, "document_id"),
)

# Source text in the order it arrived: passages, told facts (no document), and imported messages (with a speaker).
episodes = sa.Table(
    "episodes",
    metadata,
    sa.Column("id", Id, primary_key=True),
    reference("memory_id", "memories"),
    reference("document_id", "documents", nullable=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("layout", sa.JSON, nullable=False),  # the other fields of a Passage
    sa.Column("speaker", sa.Text),
    sa.Column("time", UtcTime, nullable=False),
    sa.Column("key", sa.Text),
    sa.Column("revision", sa.BigInteger, nullable=False),  # the memory's, when this row was last written
    sa.Column("model", sa.Text, nullable=False),  # the version that consolidated it; empty until then
    sa.Column("learned", sa.BigInteger, nullable=False),  # the memory's revision, when its derived rows last changed
    sa.Column("encoder", sa.Text, nullable=False, server_default=""),  # as `model`, for its vectors
    sa.Column("author", sa.Text),
    sa.Column("reply_to", Id),
    sa.Column("lenders", sa.JSON(none_as_null=True)),  # the ids of the messages whose words its pronouns took
    # After a removal just before it, its pronouns are read against its lenders alone.
    sa.Column("settled", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("after_gap", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.UniqueConstraint("memory_id", "key"),
    sa.Index(None, "reply_to"),
    sa.Index(None, "memory_id", "encoder"),
    sa.Index(None, "memory_id", "learned"),
    sa.Index(None, "memory_id", "revision"),
    sa.Index(None, "memory_id", "model"),
    sa.Index(None, "document_id", "memory_id", "id"),
    sa.Index(None, "document_id", "memory_id", "model"),
    sqlite_autoincrement=True,
)

chats = sa.Table(
    "chats",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("access", sa.Text, nullable=False),
    sa.Column("memory", sa.Text, nullable=False),
    sa.Column("admitted_as", sa.Text),
)

optouts = sa.Table(
    "optouts",
    metadata,
    reference("memory_id", "memories", primary_key=True),
    sa.Column("author", sa.Text, primary_key=True),
    sa.Column("speaker", sa.Text, nullable=False),
)

last_questions = sa.Table(
    "last_questions",
    metadata,
    reference("memory_id", "memories", primary_key=True),
    sa.Column("asker", sa.Text, primary_key=True),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("answer", sa.Text, nullable=False),
    sa.Column("time", UtcTime, nullable=False),
)

unanswered = sa.Table(
    "unanswered",
    metadata,
    sa.Column("id", Id, primary_key=True),
    reference("memory_id", "memories"),
    reference("library_id", "memories"),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("time", UtcTime, nullable=False),
    sa.Column("known", sa.JSON(none_as_null=True)),  # those of its terms that the library had
    sa.Column("is_wrong", sa.Boolean, nullable=False, server_default=sa.false()),  # it had an answer, marked wrong
    sa.Column("retried", UtcTime),  # when the library last failed at it again
    sa.Index(None, "memory_id"),
    sa.Index(None, "library_id", "id"),
)


def _derived(name: str) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        reference("episode_id", "episodes", primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("content", sa.JSON, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
    )


triplets = _derived("triplets")
mlsus = _derived("mlsus")

vectors = sa.Table(
    "vectors",
    metadata,
    reference("episode_id", "episodes", primary_key=True),
    reference("memory_id", "memories"),
    sa.Column("revision", sa.BigInteger, nullable=False),  # the memory's, when this row was written
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),  # little-endian float16, piece after piece
    sa.Index(None, "memory_id", "revision"),
)
