"""Which memories are libraries, documents' warnings, and answers that were marked wrong."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("memories", sa.Column("is_library", sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute(
        "UPDATE memories SET is_library = TRUE "
        "WHERE substr(name, 1, 8) = 'library:' OR id IN (SELECT library_id FROM attachments)"
    )
    op.add_column("documents", sa.Column("warnings", sa.JSON(none_as_null=True)))
    op.add_column("unanswered", sa.Column("is_wrong", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("unanswered", sa.Column("retried", sa.DateTime))
