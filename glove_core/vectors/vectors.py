"""Word vectors in memory."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from ..errors import GloveError
from ..limits import check_ordered, check_path, check_range, wrong_argument
from .writing import VectorFormat, write_vectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


class UnknownWordError(GloveError, KeyError):
    """A word that has no vector."""

    __str__ = GloveError.__str__  # KeyError would put quotes around the message


class Vectors:
    """Words, most frequent first, and a float32 matrix with a row for each.

    `counts` says how often each word occurred in the corpus, where that is known.
    """

    counts: np.ndarray | None = None

    def __init__(
        self, words: Sequence[str], matrix: np.ndarray, *, counts: Sequence[int] | np.ndarray | None = None
    ) -> None:
        self.words: list[str] = check_ordered("words", words)
        for word in self.words:
            if not isinstance(word, str):
                raise wrong_argument("a word", word, "Use a str.")
        try:
            self.matrix = np.asarray(matrix).astype(np.float32, casting="same_kind", copy=False)
        except (TypeError, ValueError):
            raise wrong_argument("the matrix", matrix, "Use a dense array of real numbers.") from None
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words):
            raise GloveError(
                f"there are {len(self.words):,} words and a matrix of shape {self.matrix.shape}",
                "Give one row for each word.",
            )
        if counts is not None:
            self.counts = np.array(check_ordered("counts", counts))
            if self.counts.shape != (len(self),) or self.counts.dtype.kind not in "iu":
                raise wrong_argument("counts", counts, "Give a whole number for each word.")

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.dim} dimensions>"

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and (word in self._rows or _composed(word) in self._rows)

    def __getitem__(self, word: str) -> np.ndarray:
        return self.matrix[self.index(word)]

    def index(self, word: str) -> int:
        """The row of a word. Composed and decomposed accents match each other; letter case must agree."""
        if word in self:
            return self._rows[word if word in self._rows else _composed(word)]
        if not isinstance(word, str):
            raise wrong_argument("the word", word, "Use one str. For rows by number, use .matrix.")
        respelt = [other for other in (word.lower(), word.title(), word.upper()) if other in self]
        remedy = f"Did you mean {respelt[0]!r}?" if respelt else "Check its spelling, or try a commoner word."
        raise UnknownWordError(f"{word!r} is not among these {len(self):,} words", remedy)

    def lookup(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """A row for each of `words`, and whether it is known. The rows of unknown words are zero."""
        rows = np.array(
            [self.index(word) if word in self else -1 for word in check_ordered("words", words)], int
        )
        matrix = np.zeros((len(rows), self.dim), np.float32)
        matrix[rows >= 0] = self.matrix[rows[rows >= 0]]
        return matrix, rows >= 0

    def aligned_to(self, other: "Vectors") -> "Vectors":
        """These vectors, rotated so that the words which both have point as nearly as can be the same way."""
        if not isinstance(other, Vectors):
            raise wrong_argument("other", other, "Give Vectors.")
        if self.dim != other.dim:
            raise GloveError(
                f"the two have {self.dim} and {other.dim} dimensions", "Train both with one dim."
            )
        theirs, known = other.lookup(self.words)
        if known.sum() < self.dim:
            cause = f"the two share {known.sum()} words, too few to fix a rotation in {self.dim} dimensions"
            raise GloveError(cause, "Check that they were tokenised alike.")
        ours, theirs = (rows[known] / lengths(rows[known])[:, None] for rows in (self.matrix, theirs))
        left, _, right = np.linalg.svd(ours.T @ theirs)  # the orthogonal Procrustes problem
        return Vectors(self.words, self.matrix @ (left @ right).astype(np.float32), counts=self.counts)

    def neighbours(self, word: str, n: int = 10) -> list[tuple[str, float]]:
        """The `n` other words with the highest cosine to `word`, and those cosines."""
        return self._nearest([word], [1], n)

    def analogy(self, a: str, b: str, c: str, n: int = 10) -> list[tuple[str, float]]:
        """The `n` best answers to "a is to b as c is to ?": other words, by their cosine to b - a + c."""
        return self._nearest([a, b, c], [-1, 1, 1], n)

    def to_gensim(self) -> "KeyedVectors":
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.dim)
        keyed.add_vectors(self.words, self.matrix)
        if self.counts is not None:
            for word, count in zip(self.words, self.counts.tolist(), strict=True):
                keyed.set_vecattr(word, "count", count)
        return keyed

    def save(self, path: str | PathLike[str], format: VectorFormat | None = None) -> None:
        """Write a vector file, in the format that its suffix suggests unless one is given."""
        write_vectors(self.words, self.matrix, check_path("the vector file", path), format)

    @cached_property
    def _rows(self) -> dict[str, int]:
        rows = dict(zip(reversed(self.words), range(len(self) - 1, -1, -1), strict=True))
        for word in self.words:
            if not word.isascii():
                rows.setdefault(_composed(word), rows[word])
        return rows

    def _nearest(self, words: list[str], signs: list[int], n: int) -> list[tuple[str, float]]:
        n = check_range("the number of words to list", n, 1)
        rows = [self.index(word) for word in words]
        target = (signs / lengths(self.matrix[rows])) @ self.matrix[rows]
        if not target.any():
            raise GloveError(f"the vector for {' '.join(words)!r} is zero", "Try other words.")
        # Measured anew each time, since users change the matrix in place.
        with np.errstate(over="ignore"):
            norms = np.sqrt(np.vecdot(self.matrix, self.matrix), dtype=float)
        beyond_float32 = ~((norms > 1e-15) & np.isfinite(norms))
        norms[beyond_float32] = lengths(self.matrix[beyond_float32])
        cosines = self.matrix @ (target / np.linalg.norm(target)).astype(np.float32) / norms
        best = np.argsort(-cosines, kind="stable")[: n + len(rows)]
        return [(self.words[row], float(cosines[row])) for row in best if row not in rows][:n]


def lengths(matrix: np.ndarray) -> np.ndarray:
    """The length of each row, to divide by: that of a zero row is given as 1, so its cosines are 0."""
    squares = np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64)
    return np.sqrt(np.where(squares > 0, squares, 1))


def _composed(word: str) -> str:
    return unicodedata.normalize("NFC", word)
