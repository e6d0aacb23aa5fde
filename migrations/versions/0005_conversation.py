"""Messages' authors, replies and context, time zones, chat histories, and the reader that read each document."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("memories", sa.Column("timezone", sa.Text))
    op.add_column("documents", sa.Column("reader", sa.Integer, nullable=False, server_default="0"))
    op.add_column("episodes", sa.Column("author", sa.Text))
    op.add_column("episodes", sa.Column("reply_to", Id))
    op.add_column("episodes", sa.Column("lenders", sa.JSON(none_as_null=True)))
    op.add_column("episodes", sa.Column("settled", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("episodes", sa.Column("after_gap", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_index("ix_episodes_reply_to", "episodes", ["reply_to"])
    op.execute("UPDATE episodes SET model = '' WHERE borrows")  # consolidation finds their lenders
    op.drop_column("episodes", "borrows")
