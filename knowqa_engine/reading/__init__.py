"""Phrases, sentences, lists and sections from running text."""
