"""A few vectors, with words that a reader could take for numbers."""

import numpy as np

WORDS, VALUES = ["the", "café", "nan", "1999"], np.float32([[0.5, -1.25], [2, 0.001], [3, 4], [0.5, 6]])
