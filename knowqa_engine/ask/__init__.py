"""A question, what the answerers propose for it, and the decision among their proposals."""
