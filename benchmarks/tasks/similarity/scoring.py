"""A model's similarity for each pair of words, and how well those follow people's ratings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ...evaluation.lexicon import Lexicon
from ...evaluation.protocols import Protocol
from ...evaluation.set_answers import SetAnswers
from ...statistics import Estimate, digest, spearman
from .pairs import Pairs

_BATCH_PAIRS = 10_000


@dataclass(frozen=True)
class SimilarityAnswers(SetAnswers):
    task = "similarity"

    human: np.ndarray
    similarities: np.ndarray  # 0 for a pair with an unknown word

    def estimates(self, scored: np.ndarray) -> dict[str, Estimate]:
        return {"all": spearman(self.human[scored], self.similarities[scored])}


def answer_pairs(
    lexicon: Lexicon, name: str, pairs: Pairs, protocols: Sequence[Protocol]
) -> Iterable[SimilarityAnswers]:
    rows = lexicon.find(pairs.words)
    items = digest(zip((" ".join(pair).lower() for pair in pairs.words), pairs.scores.tolist(), strict=True))
    for one in protocols:
        candidates, known = lexicon.coverage(rows, one.top)
        similarities = np.zeros(len(rows))
        for batch in np.array_split(np.flatnonzero(known), len(rows) // _BATCH_PAIRS + 1):
            similarities[batch] = _similarities(lexicon, rows[batch], one)
        yield SimilarityAnswers(name, items, one, candidates, known, pairs.scores, similarities)


def _similarities(lexicon: Lexicon, rows: np.ndarray, protocol: Protocol) -> np.ndarray | list[float]:
    if protocol.name == "gensim":
        # Its own function, since its rounding decides the order of the pairs that repeat one word.
        from gensim.matutils import unitvec

        return [np.dot(unitvec(lexicon.matrix[a]), unitvec(lexicon.matrix[b])) for a, b in rows]
    if protocol.normalisation == "none":
        return np.einsum("ij,ij->i", *(lexicon.matrix[side] for side in rows.T), dtype=float)
    by_columns = protocol.normalisation == "columns"
    left, right = (lexicon.unit_rows(side, by_columns=by_columns, dtype=float) for side in rows.T)
    # Rounded, so that words paired with themselves tie at 1.
    return np.einsum("ij,ij->i", left, right).round(12)
