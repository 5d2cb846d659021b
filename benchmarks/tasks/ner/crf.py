"""The arithmetic of a linear-chain CRF, on all sentences at once.

`scores` has a row for each token and a column for each label. `transitions[a, b]` is added where b follows a.
"""

from collections.abc import Sequence

import numpy as np


class Chains:
    """Sentences whose tokens are numbered in order."""

    def __init__(self, lengths: Sequence[int]) -> None:
        sizes = np.array(lengths)
        longest_first = np.argsort(-sizes, kind="stable")
        starts, sizes = (np.cumsum(sizes) - sizes)[longest_first], sizes[longest_first]
        # For each position, the tokens there. A token's predecessor is the number before it.
        self._steps = [starts[sizes > position] + position for position in range(sizes[0])]
        self.followers = np.concatenate([np.zeros(0, int), *self._steps[1:]])

    def expectations(
        self, scores: np.ndarray, transitions: np.ndarray
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """The log partition function, each token's chance of each label, and the expected transitions."""
        peaks = scores.max(axis=1, keepdims=True)
        emitted, moves = np.exp(scores - peaks), np.exp(transitions)
        forward, scales = emitted.copy(), np.ones_like(peaks)
        for position, tokens in enumerate(self._steps):
            reached = (forward[tokens - 1] @ moves) * emitted[tokens] if position else emitted[tokens]
            scales[tokens] = reached.sum(axis=1, keepdims=True)
            forward[tokens] = reached / scales[tokens]
        backward, pairs = np.ones_like(scores), np.zeros_like(moves)
        for tokens in reversed(self._steps[1:]):
            ahead = emitted[tokens] * backward[tokens] / scales[tokens]
            backward[tokens - 1] = ahead @ moves.T
            pairs += forward[tokens - 1].T @ ahead
        return float((peaks + np.log(scales)).sum()), forward * backward, pairs * moves

    def best_labels(self, scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
        """Each token's label on its sentence's best path, by Viterbi's algorithm."""
        best, came_from = scores.copy(), np.zeros(scores.shape, int)
        for tokens in self._steps[1:]:
            before = best[tokens - 1]
            for label, into in enumerate(transitions.T):
                paths = before + into
                came_from[tokens, label] = paths.argmax(axis=1)
                best[tokens, label] += paths.max(axis=1)
        labels = best.argmax(axis=1)
        for tokens in reversed(self._steps[1:]):
            labels[tokens - 1] = came_from[tokens, labels[tokens]]
        return labels
