"""The service's secrets and receipts, and on PostgreSQL the tables of the job queue."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "service_secrets",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "receipts",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("time", sa.DateTime, nullable=False),
    )
    op.create_index("ix_receipts_time", "receipts", ["time"])
    connection = op.get_bind()
    if connection.dialect.name == "postgresql" and not sa.inspect(connection).has_table("procrastinate_jobs"):
        from procrastinate.schema import SchemaManager

        connection.exec_driver_sql(SchemaManager.get_schema(), execution_options={"no_parameters": True})
