"""Memories, their documents and episodes, and what is derived from them."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _key(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{target}.id"], name=f"fk_{table}_{column}", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "memories",
        sa.Column("id", Id, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("removals", sa.BigInteger, nullable=False),
        sa.Column("chars", sa.BigInteger, nullable=False),
        sa.UniqueConstraint("name", name="uq_memories_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "attachments",
        sa.Column("memory_id", Id, primary_key=True),
        sa.Column("library_id", Id, primary_key=True),
        _key("attachments", "memory_id", "memories"),
        _key("attachments", "library_id", "memories"),
    )
    op.create_table(
        "documents",
        sa.Column("id", Id, primary_key=True),
        sa.Column("memory_id", Id, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("pages", sa.Integer),
        sa.Column("chars", sa.BigInteger, nullable=False),
        sa.Column("added_at", sa.DateTime, nullable=False),
        _key("documents", "memory_id", "memories"),
        sa.UniqueConstraint("memory_id", "digest", name="uq_documents_memory_id_digest"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "uploads",
        sa.Column("id", Id, primary_key=True),
        sa.Column("document_id", Id, nullable=False),
        sa.Column("uploader", sa.Text),
        sa.Column("name", sa.Text, nullable=False),
        _key("uploads", "document_id", "documents"),
        sa.Index("ix_uploads_document_id", "document_id"),
    )
    op.create_table(
        "episodes",
        sa.Column("id", Id, primary_key=True),
        sa.Column("memory_id", Id, nullable=False),
        sa.Column("document_id", Id),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("layout", sa.JSON, nullable=False),
        sa.Column("speaker", sa.Text),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("key", sa.Text),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("learned", sa.BigInteger, nullable=False),
        sa.Column("borrows", sa.Boolean, nullable=False),
        _key("episodes", "memory_id", "memories"),
        _key("episodes", "document_id", "documents"),
        sa.UniqueConstraint("memory_id", "key", name="uq_episodes_memory_id_key"),
        sa.Index("ix_episodes_memory_id_revision", "memory_id", "revision"),
        sa.Index("ix_episodes_memory_id_model", "memory_id", "model"),
        sa.Index("ix_episodes_memory_id_learned", "memory_id", "learned"),
        sa.Index("ix_episodes_document_id_memory_id_id", "document_id", "memory_id", "id"),
        sa.Index("ix_episodes_document_id_memory_id_model", "document_id", "memory_id", "model"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "chats",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("access", sa.Text, nullable=False),
        sa.Column("memory", sa.Text, nullable=False),
    )
    op.create_table(
        "last_questions",
        sa.Column("memory_id", Id, primary_key=True),
        sa.Column("asker", sa.Text, primary_key=True),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        _key("last_questions", "memory_id", "memories"),
    )
    op.create_table(
        "unanswered",
        sa.Column("id", Id, primary_key=True),
        sa.Column("memory_id", Id, nullable=False),
        sa.Column("library_id", Id, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        _key("unanswered", "memory_id", "memories"),
        _key("unanswered", "library_id", "memories"),
        sa.Index("ix_unanswered_memory_id", "memory_id"),
        sa.Index("ix_unanswered_library_id_id", "library_id", "id"),
    )
    for table in ("triplets", "mlsus"):
        op.create_table(
            table,
            sa.Column("episode_id", Id, primary_key=True),
            sa.Column("position", sa.Integer, primary_key=True),
            sa.Column("content", sa.JSON, nullable=False),
            sa.Column("model", sa.Text, nullable=False),
            _key(table, "episode_id", "episodes"),
        )
