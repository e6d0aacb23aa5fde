"""Look-ups, filters and totals over the rows of tables, and over "Key: value" lines."""
