"""Word vectors in memory."""

from collections.abc import Sequence

import numpy as np


class Vectors:
    """Words, most frequent first, and a float32 matrix with a row for each."""

    def __init__(self, words: Sequence[str], matrix: np.ndarray) -> None:
        self.words = list(words)
        self.matrix = np.asarray(matrix, np.float32)
