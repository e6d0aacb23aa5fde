"""From the scores of arcs, by dependent and head, to a tree. Word 0 is the root symbol."""

import numpy as np


def best_tree(arcs: np.ndarray) -> np.ndarray:
    """The head of each word in the best tree where just one word hangs from the root symbol."""
    heads = _best_heads(scores := arcs.astype(np.float64))
    if np.count_nonzero(heads[1:] == 0) == 1:
        return heads
    scores[:, 0] -= len(arcs) * np.ptp(arcs) + 1  # more than a second root could gain
    return _best_heads(scores)


def _best_heads(scores: np.ndarray) -> np.ndarray:
    """Chu, Liu and Edmonds: each word takes its best head, and a cycle is solved as if it were one word."""
    np.fill_diagonal(scores, -np.inf)
    heads = scores.argmax(1)
    heads[0] = 0
    ancestors = heads
    for _ in range(len(heads).bit_length()):
        ancestors = ancestors[ancestors]
    if not ancestors.any():
        return heads
    cycle = [ancestors.max()]
    while heads[cycle[-1]] != cycle[0]:
        cycle.append(heads[cycle[-1]])
    rest = np.delete(np.arange(len(heads)), cycle)
    into, out_of = scores[rest][:, cycle], scores[cycle][:, rest] - scores[cycle, heads[cycle]][:, None]
    merged = np.zeros((len(rest) + 1, len(rest) + 1))
    merged[:-1, :-1], merged[:-1, -1], merged[-1, :-1] = scores[rest][:, rest], into.max(1), out_of.max(0)
    *others, outside = _best_heads(merged)
    heads[rest] = [rest[head] if head < len(rest) else cycle[into[at].argmax()] for at, head in enumerate(others)]
    heads[cycle[out_of[:, outside].argmax()]] = rest[outside]
    return heads
