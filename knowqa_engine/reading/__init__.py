"""Proposes phrases, passages, sections and verdicts from running text, with pretrained readers."""
