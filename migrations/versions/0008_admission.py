"""How a front end's settings let a chat in, and who has opted out of a memory's chat exports."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("chats", sa.Column("admitted_as", sa.Text))
    op.execute(
        "UPDATE chats SET admitted_as = 'admin' "
        "WHERE id IN (SELECT 'telegram:' || value FROM telegram_values WHERE name = 'owner')"
    )
    op.create_table(
        "optouts",
        sa.Column("memory_id", Id, primary_key=True),
        sa.Column("author", sa.Text, primary_key=True),
        sa.Column("speaker", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], name="fk_optouts_memory_id", ondelete="CASCADE"),
    )
