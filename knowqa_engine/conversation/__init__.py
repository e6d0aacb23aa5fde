"""Proposes answers from what people said, by reading the recalled messages as a conversation."""
