"""A linear-chain CRF over discrete features and a five-word window of vectors, trained by L-BFGS.

Its loss is CRFsuite's. That library would take each number of each token's vectors as a feature of its own,
where here a word's vector is multiplied once for all its tokens.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from glove_core.errors import GloveError
from glove_core.progress import progress

from .crf import Chains
from .entities import Entity, Sentence, entities_of, iob2_tags
from .features import discrete_features

_WINDOW = range(-2, 3)
# A feature seen this often has the value 1/sqrt(2), and commoner ones less. Left at 1, a few very common
# features dominate the curvature and slow L-BFGS down, and they have evidence to spare.
_COMMON = 1000
_REMEMBERED_STEPS = 10  # of L-BFGS
_TOLERANCE = 1e-7  # training ends with a step that lowers the loss by a smaller share


class NerSettings(NamedTuple):
    """docs/ner.md says how the defaults were chosen."""

    size: float = 1.0  # the greatest length of a whitened vector
    c2: float = 0.2  # the weight of the L2 penalty


class _Text(NamedTuple):
    """Some sentences. Each matrix has a row for each token."""

    chains: Chains
    discrete: csr_array  # a column for each feature
    nearby: csr_array  # a column for each word with a vector, at each place in the window


class _Weights(NamedTuple):
    """Each has a column for each label."""

    discrete: np.ndarray
    vectors: np.ndarray  # for each dimension, at each place in the window
    transitions: np.ndarray


class Tagger:
    """A CRF, trained when it is made. `embedding` maps words to standardised vectors, and may be empty."""

    def __init__(
        self, sentences: Sequence[Sentence], embedding: Mapping[str, np.ndarray], settings: NerSettings
    ) -> None:
        self._rows = {word: row for row, word in enumerate(embedding)}
        self._vectors = settings.size * np.array([*embedding.values()]) if embedding else np.zeros((0, 0))
        self._columns: dict[str, int] = defaultdict(count().__next__)
        seen = self._occurrences(sentences, self._columns.__getitem__)
        self._columns = dict(self._columns)
        self._values = (1 + seen.sum(axis=0) / _COMMON) ** -0.5
        self._labels, gold = np.unique([tag for s in sentences for tag in iob2_tags(s)], return_inverse=True)
        # With one thread the last bits, and so the scores, don't depend on the number of cores.
        with threadpool_limits(1):
            self._weights = self._fit(self._text(sentences, seen), gold, settings)

    def tag(self, sentences: Sequence[Sentence]) -> list[list[Entity]]:
        text = self._text(sentences, self._occurrences(sentences, self._columns.get))
        with threadpool_limits(1):
            labels = text.chains.best_labels(self._scores(text, self._weights), self._weights.transitions)
        ends = np.cumsum([len(sentence.tokens) for sentence in sentences])
        return [entities_of(tags.tolist()) for tags in np.split(self._labels[labels], ends[:-1])]

    def _fit(self, text: _Text, gold: np.ndarray, settings: NerSettings) -> _Weights:
        labels, followers = len(self._labels), text.chains.followers
        right, right_moves = np.eye(labels)[gold], np.zeros((labels, labels))
        np.add.at(right_moves, (gold[followers - 1], gold[followers]), 1)
        # A discrete feature has a weight only for the labels that it was seen with.
        used = np.flatnonzero(text.discrete.T @ right)
        discrete = np.zeros((text.discrete.shape[1], labels))

        def unpacked(flat: np.ndarray) -> _Weights:
            discrete.flat[used] = flat[: len(used)]
            others = flat[len(used) :].reshape(-1, labels)
            return _Weights(discrete, others[:-labels], others[-labels:])

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights = unpacked(flat)
            scores = self._scores(text, weights)
            log_partition, chances, moves = text.chains.expectations(scores, weights.transitions)
            errors = chances - right
            by_word = (text.nearby.T @ errors).reshape(len(self._vectors), len(_WINDOW) * labels)
            parts = (text.discrete.T @ errors).take(used), self._vectors.T @ by_word, moves - right_moves
            value = log_partition - np.vdot(scores, right) - np.vdot(weights.transitions, right_moves)
            gradient = np.concatenate(parts, axis=None)
            return value + settings.c2 * flat @ flat, gradient + 2 * settings.c2 * flat

        start = np.zeros(len(used) + (self._vectors.shape[1] * len(_WINDOW) + labels) * labels)
        options = {"ftol": _TOLERANCE, "maxcor": _REMEMBERED_STEPS}
        with progress("NER training, iteration") as advance:
            found = minimize(
                loss, start, method="L-BFGS-B", jac=True, callback=lambda _: advance(1), options=options
            )
        if not found.success:
            raise GloveError(
                f"the tagger stopped short of convergence, after {found.nit} iterations: {found.message}",
                "Its scores would not be comparable. Try other vectors or another training set.",
            )
        return unpacked(found.x)

    def _scores(self, text: _Text, weights: _Weights) -> np.ndarray:
        labels = len(self._labels)
        by_word = self._vectors @ weights.vectors.reshape(-1, len(_WINDOW) * labels)
        return text.discrete @ weights.discrete + text.nearby @ by_word.reshape(-1, labels)

    def _occurrences(self, sentences: Sequence[Sentence], column: Callable[[str], int | None]) -> csr_array:
        """A 1 for each discrete feature of each token, less those that have no column."""
        rows = [
            [found for found in map(column, dict.fromkeys(names)) if found is not None]
            for sentence in sentences
            for names in discrete_features(sentence.tokens)
        ]
        return _ones_at(rows, len(self._columns))

    def _text(self, sentences: Sequence[Sentence], occurrences: csr_array) -> _Text:
        nearby = [
            [
                self._rows[tokens[position + offset]] * len(_WINDOW) + place
                for place, offset in enumerate(_WINDOW)
                if 0 <= position + offset < len(tokens) and tokens[position + offset] in self._rows
            ]
            for tokens in (sentence.tokens for sentence in sentences)
            for position in range(len(tokens))
        ]
        return _Text(
            Chains([len(sentence.tokens) for sentence in sentences]),
            (occurrences * self._values).tocsr(),
            _ones_at(nearby, len(self._rows) * len(_WINDOW)),
        )


def _ones_at(rows: list[list[int]], width: int) -> csr_array:
    columns = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), width))
