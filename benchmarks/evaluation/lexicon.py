"""The words that a model is scored on, and how an item's words are found among them."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from glove_core.text.decoding import lower_case
from glove_core.vectors.vectors import Vectors, lengths

_CASE_RULES: dict[str, Callable[[str], str]] = {"lower": lower_case, "upper": str.upper, "exact": str}
_TAGGED = re.compile(r"(.+)[-_./|#](?:[nvjars]|nn[sp]*|vb[dgnpz]?|jj[rs]?|rb|noun|verb|adj|adv)", re.I)


class Lexicon:
    """Spellings that the case rule makes equal are one word, whose vector is that of its first spelling."""

    def __init__(self, vectors: Vectors, case: str) -> None:
        self.matrix = vectors.matrix
        self._case = _CASE_RULES[case]
        self._rows: dict[str, int] = {}
        firsts = (self._rows.setdefault(self.key(word), row) for row, word in enumerate(vectors.words))
        self.first_spelling = np.fromiter(firsts, np.int64, len(vectors))

    def key(self, word: str) -> str:
        return unicodedata.normalize("NFC", self._case(word))

    def find(self, items: Sequence[tuple[str, ...]]) -> np.ndarray:
        """The row of each word of each item, or -1.

        Where every word has a part-of-speech suffix (sun-n), it goes, unless the vectors have them too.
        """
        words = {word for item in items for word in item}
        rows = {word: self._rows.get(self.key(word), -1) for word in words}
        stems = {word: match[1] for word in words if (match := _TAGGED.fullmatch(word))}
        if len(stems) >= 0.9 * len(words):
            bare = {word: self._rows.get(self.key(stems.get(word, word)), -1) for word in words}
            rows = max(rows, bare, key=lambda found: sum(row >= 0 for row in found.values()))
        return np.fromiter((rows[word] for item in items for word in item), np.int64).reshape(len(items), -1)

    def coverage(self, rows: np.ndarray, top: int | None) -> tuple[int, np.ndarray]:
        """How many words there are among the first `top`, and which items are made of them."""
        candidates = len(self.matrix[:top])
        return candidates, (rows.min(axis=1) >= 0) & (rows.max(axis=1) < candidates)

    def unit_rows(
        self, rows: np.ndarray | slice, *, by_columns: bool, dtype: type = np.float32
    ) -> np.ndarray:
        """Some vectors at unit length, after each column of the whole matrix if `by_columns`."""
        chosen: np.ndarray = self.matrix[rows].astype(dtype)
        if by_columns:
            chosen /= self._column_lengths.astype(dtype)
        chosen /= lengths(chosen).astype(dtype)[:, None]
        return chosen

    @cached_property
    def _column_lengths(self) -> np.ndarray:
        return lengths(self.matrix.T)


def rows_in_vocabulary(vectors: Vectors, vocabulary: Sequence[str]) -> np.ndarray:
    """The rows that spell a word of `vocabulary` in any case, in its order."""
    if set(vectors.words) == set(vocabulary):
        return np.array([vectors.index(word) for word in vocabulary])
    folded = {word.lower(): rank for rank, word in reversed(list(enumerate(vocabulary)))}
    ranks = np.array([folded.get(word.lower(), -1) for word in vectors.words])
    return np.argsort(ranks, kind="stable")[np.sum(ranks < 0) :]
