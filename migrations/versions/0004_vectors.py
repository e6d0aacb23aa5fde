"""The vectors of episodes. Those of stored episodes are made by consolidation, as for new ones."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("episodes", sa.Column("encoder", sa.Text, nullable=False, server_default=""))
    op.create_index("ix_episodes_memory_id_encoder", "episodes", ["memory_id", "encoder"])
    op.create_table(
        "vectors",
        sa.Column("episode_id", Id, sa.ForeignKey("episodes.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("memory_id", Id, sa.ForeignKey("memories.id", ondelete="CASCADE"), nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_vectors_memory_id_revision", "vectors", ["memory_id", "revision"])
