"""A text's vector: the mean of those of its words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from glove_core.settings import TextSettings
from glove_core.text.texts import Texts
from glove_core.vectors.vectors import Vectors

from ..coverage import warn_if_few_known
from .lexicon import Lexicon

# What a score says of how its texts were read.
CHOICES = {"case": "lower", "unknown": "left out of the mean"}


class TextVectors(NamedTuple):
    matrix: np.ndarray  # a text with no known word has zeros
    known: int  # tokens
    tokens: int


def mean_vectors(vectors: Vectors, texts: Sequence[str], name: str) -> TextVectors:
    tokenised = list(Texts(texts).tokens(TextSettings()))
    tokens = [token for text in tokenised for token in text]
    rows = Lexicon(vectors, CHOICES["case"]).find([tuple(tokens)])[0]
    known = rows >= 0
    warn_if_few_known(name, tokens, known, vectors.words, few=0.5)
    used, columns = np.unique(rows[known], return_inverse=True)
    text_of_token = np.repeat(np.arange(len(texts)), list(map(len, tokenised)))[known]
    times = csr_array((np.ones(len(columns)), (text_of_token, columns)), shape=(len(texts), len(used)))
    sums = times @ vectors.matrix[used].astype(float)
    return TextVectors(sums / np.maximum(times.sum(axis=1), 1)[:, None], int(known.sum()), len(tokens))
