"""How well the cosine between two sentences' mean vectors follows people's ratings."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from glove_core.errors import GloveError
from glove_core.text.tables import FileOptions
from glove_core.vectors.vectors import Vectors, lengths

from ...evaluation.delimited import number
from ...evaluation.text_sets import Value, read_items
from ...evaluation.text_vectors import CHOICES, mean_vectors
from ...scores import Score
from ...statistics import digest, spearman


class SentencePairs(NamedTuple):
    texts: list[str]  # each pair's two in turn
    scores: np.ndarray


def _can_be_scores(cells: list[str]) -> bool:
    """Mostly numbers, and not those that number the rows."""
    values = [value for value in map(number, cells) if value is not None]
    are_ids = len({*values}) == len(values) > 10 and all(value.is_integer() for value in values)
    return 2 * len(values) > len(cells) and not are_ids


_SCORE = Value(
    "score",
    ("score", "similarity", "label", "gold", "rating", "relatedness_score", "similarity_score"),
    _can_be_scores,
    lambda cell, _: number(cell) is not None,
)


def read_pairs(path: Path, options: FileOptions | None) -> SentencePairs:
    items = read_items(path, options, 2, _SCORE)
    for item in items:
        if number(item.value) is None:
            raise GloveError(f"{item.value[:40]!r} is no score", "Mend the row.", path=path, line=item.line)
    scores = np.array([number(item.value) for item in items])
    return SentencePairs([text for item in items for text in item.texts], scores)


def score_pairs(vectors: Vectors, model: str, name: str, pairs: SentencePairs) -> Score:
    means = mean_vectors(vectors, pairs.texts, name)
    unit = means.matrix / lengths(means.matrix)[:, None]
    # Rounded, so that two sentences with the same known words tie at 1.
    cosines = np.einsum("ij,ij->i", unit[::2], unit[1::2]).round(12)
    estimate = spearman(pairs.scores, cosines).fields(digest([*pairs.texts, *pairs.scores]))
    about = {"model": model, "task": "sentences", "dataset": name, "subset": "all", **CHOICES}
    return Score.model_validate(about | estimate | {"scored": means.known, "total": means.tokens})
