"""Messages' authors, replies and context, time zones, chat histories, readers' versions, and admin sessions."""

import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("memories", sa.Column("timezone", sa.Text))
    op.add_column("documents", sa.Column("reader", sa.Integer, nullable=False, server_default="0"))
    op.add_column("documents", sa.Column("chat", sa.Text))
    op.add_column("documents", sa.Column("gaps", sa.JSON(none_as_null=True)))
    op.add_column("unanswered", sa.Column("known", sa.JSON(none_as_null=True)))
    op.add_column("receipts", sa.Column("request", sa.String(64)))
    op.create_table(
        "sessions", sa.Column("id", sa.Text, primary_key=True), sa.Column("expires", sa.DateTime, nullable=False)
    )
    op.add_column("episodes", sa.Column("author", sa.Text))
    op.add_column("episodes", sa.Column("reply_to", Id))
    op.add_column("episodes", sa.Column("lenders", sa.JSON(none_as_null=True)))
    op.add_column("episodes", sa.Column("settled", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("episodes", sa.Column("after_gap", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_index("ix_episodes_reply_to", "episodes", ["reply_to"])
    op.execute("UPDATE episodes SET model = '' WHERE borrows")  # consolidation finds their lenders
    op.drop_column("episodes", "borrows")
    # Detaching left both behind, with words of the library or of the chat.
    op.execute("DELETE FROM last_questions")
    op.execute(
        "DELETE FROM unanswered WHERE (memory_id, library_id) NOT IN (SELECT memory_id, library_id FROM attachments)"
    )
    for name in ("documents", "uploads"):
        table = sa.table(name, sa.column("id"), sa.column("name"))
        for row in op.get_bind().execute(table.select()).all():
            if row.name != (composed := unicodedata.normalize("NFC", row.name)):
                op.execute(table.update().where(table.c.id == row.id).values(name=composed))
    # A document kept the name of an upload that was withdrawn. Its vectors have that name in them too.
    its_uploads = "SELECT name FROM uploads WHERE document_id = documents.id"
    misnamed = f"SELECT id FROM documents WHERE name NOT IN ({its_uploads})"
    op.execute(f"UPDATE episodes SET encoder = '' WHERE document_id IN ({misnamed})")
    op.execute(f"UPDATE documents SET name = ({its_uploads} ORDER BY id LIMIT 1) WHERE id IN ({misnamed})")
