"""Look-ups in rows and in "Key: value" lines."""
