"""SQLAlchemy tables and every query."""
