"""Entity-level precision, recall and F1. An entity is right only if its type and both its ends are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...statistics import Estimate, bootstrap, wilson
from .entities import Entity, Sentence


def tally(
    sentences: Sequence[Sentence], predictions: Iterable[Iterable[Entity]], names: Mapping[str, str]
) -> dict[str, np.ndarray]:
    """For each type, a row for each sentence: entities correct, found, and in the key.

    `names` gives the name to score each type under. Other types count neither for nor against.
    """
    counts = {name: np.zeros((len(sentences), 3), np.int64) for name in sorted(set(names.values()))}
    for row, (sentence, predicted) in enumerate(zip(sentences, predictions, strict=True)):
        found, key, optional = (
            {entity._replace(type=names[entity.type]) for entity in entities if entity.type in names}
            for entities in (predicted, sentence.entities, sentence.optional)
        )
        key |= optional & found
        for column, entities in enumerate((found & key, found, key)):
            for entity in entities:
                counts[entity.type][row, column] += 1
    return counts


def f1(totals: np.ndarray) -> np.ndarray:
    correct, found, key = totals.T
    return 200 * correct / (found + key)


def estimate_f1(counts: np.ndarray) -> Estimate:
    """F1 with a bootstrap over sentences."""
    estimate = bootstrap(counts, f1)
    if estimate.value not in (0, 100):
        return estimate
    # All right or all wrong never varies in a resample, so Wilson's bound on the entities stands in.
    margin = 100 * wilson(0, float(counts.sum(axis=0).max()))[1]
    return replace(estimate, high=margin) if estimate.value == 0 else replace(estimate, low=100 - margin)


def precision_and_recall(totals: np.ndarray) -> tuple[float | None, float | None]:
    correct, found, key = totals.tolist()
    return 100 * correct / found if found else None, 100 * correct / key if key else None
