"""Which message an update is about, and a digest of its words, so that an edit that changes nothing is known."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("telegram_updates", sa.Column("message", sa.Text))
    op.add_column("telegram_updates", sa.Column("digest", sa.Text))
    op.create_index("ix_telegram_updates_message", "telegram_updates", ["message"])
