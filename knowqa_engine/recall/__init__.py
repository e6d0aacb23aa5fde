"""Which passages and episodes a question is about."""
