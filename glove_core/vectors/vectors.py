"""Word vectors in memory."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from numbers import Integral
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import GloveError
from ..limits import check_ordered, check_path, check_range, wrong_argument
from .search import best_rows, cosines_to, lengths
from .writing import VectorFormat, write_vectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

Word = str | int  # an integer stands for its digits, as it does in a corpus
Query = Word | np.ndarray | Sequence[float]


class UnknownWordError(GloveError, KeyError):
    """A word that has no vector."""

    __str__ = GloveError.__str__  # KeyError would put quotes around the message


class Vectors:
    """Words, most frequent first, and a float32 matrix with a row for each.

    `counts` says how often each word occurred in the corpus, where that is known.
    """

    counts: np.ndarray | None = None

    def __init__(
        self, words: Sequence[Word], matrix: np.ndarray, *, counts: Sequence[int] | np.ndarray | None = None
    ) -> None:
        self.words = [_spelt(word) for word in check_ordered("words", words)]
        try:
            self.matrix = np.asarray(matrix).astype(np.float32, order="C", casting="same_kind", copy=False)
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
        return _is_word(word) and self._find(str(word)) is not None

    def __getitem__(self, word: Word) -> np.ndarray:
        return self.matrix[self.index(word)]

    def index(self, word: Word) -> int:
        """The row of a word. Composed and decomposed accents match each other; letter case must agree."""
        text = _spelt(word)
        if (row := self._find(text)) is not None:
            return row
        if not isinstance(word, str):
            remedy = "An integer stands for the word with its digits. For rows by number, use .matrix."
        elif respelt := [other for other in (text.lower(), text.title(), text.upper()) if other in self]:
            remedy = f"Did you mean {respelt[0]!r}?"
        else:
            remedy = "Check its spelling, or try a commoner word."
        raise UnknownWordError(f"{text!r} is not among these {len(self):,} words", remedy)

    def lookup(self, words: Sequence[Word]) -> tuple[np.ndarray, np.ndarray]:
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

    def similarity(self, a: Query, b: Query) -> float:
        """The cosine of two words, or of vectors."""
        pair = np.array([self._vector(a), self._vector(b)], float)
        return float(pair[0] @ pair[1] / lengths(pair).prod())

    def neighbours(self, word: Query, n: int = 10) -> list[tuple[str, float]]:
        """The `n` words with the highest cosine to a word or a vector, and those cosines.

        A word is not its own neighbour.
        """
        return self._ranked(self._direction(word), n, without=self._own_rows(word))

    def analogy(self, a: Word, b: Word, c: Word, n: int = 10) -> list[tuple[str, float]]:
        """The `n` best answers to "a is to b as c is to ?": other words, by their cosine to b - a + c."""
        rows = [self.index(word) for word in (a, b, c)]
        target = ([-1, 1, 1] / lengths(self.matrix[rows])) @ self.matrix[rows]
        return self._ranked(_unit(target, f"the vector of {b!r} - {a!r} + {c!r}"), n, without=rows)

    def nearest(self, queries: Sequence[Query] | np.ndarray, n: int = 10) -> tuple[np.ndarray, np.ndarray]:
        """The `neighbours` of each word in a list, or of each row of a matrix.

        Returns their indices in `words` and their cosines, as two arrays with a row for each query.
        """
        if getattr(queries, "ndim", 1) == 2:
            queries = np.asarray(queries)  # a pandas table would give the names of its columns
        queries = check_ordered("queries", queries)
        own_rows = [self._own_rows(query) for query in queries]
        candidates = len(self) - 1 if any(own_rows) else len(self)
        n = min(check_range("the number of words to list", n, 1), candidates)
        targets = np.empty((len(queries), self.dim), np.float32)
        for number, query in enumerate(queries):
            targets[number] = self._direction(query, f"the vector at index {number}")
        indices, best = np.empty((len(queries), n), np.int64), np.empty((len(queries), n), np.float32)
        for number, cosines in enumerate(cosines_to(targets, self.matrix)):
            indices[number] = best_rows(cosines, n, own_rows[number])
            best[number] = cosines[indices[number]]
        return indices, best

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

    def _find(self, word: str) -> int | None:
        return self._rows[word] if word in self._rows else self._rows.get(_composed(word))

    def _own_rows(self, query: Any) -> list[int]:
        return [self.index(query)] if _is_word(query) else []

    def _vector(self, query: Any) -> np.ndarray:
        if _is_word(query):
            return self[query]
        with suppress(TypeError, ValueError):
            vector = np.asarray(query).astype(float, casting="same_kind")
            if vector.shape == (self.dim,) and np.isfinite(vector).all():
                return vector
        remedy = f"Give a word, or a vector of {self.dim} finite numbers. `nearest` takes a list of either."
        raise wrong_argument("a query", query, remedy)

    def _direction(self, query: Query, name: str = "the vector") -> np.ndarray:
        return _unit(self._vector(query), f"the vector of {query!r}" if _is_word(query) else name)

    def _ranked(self, target: np.ndarray, n: int, without: list[int]) -> list[tuple[str, float]]:
        n = check_range("the number of words to list", n, 1)
        [cosines] = cosines_to(target[None], self.matrix)
        return [(self.words[row], float(cosines[row])) for row in best_rows(cosines, n, without)]


def _unit(vector: np.ndarray, name: str) -> np.ndarray:
    if not vector.any():
        raise GloveError(f"{name} is zero", "No word is near a vector that has no direction.")
    return vector / lengths(vector[None])


def _is_word(value: object) -> bool:
    return isinstance(value, str | Integral) and not isinstance(value, bool)


def _spelt(word: object) -> str:
    if isinstance(word, str):
        return word
    if not _is_word(word):
        raise wrong_argument("a word", word, "Use a str or an int.")
    return str(word)


def _composed(word: str) -> str:
    return unicodedata.normalize("NFC", word)
