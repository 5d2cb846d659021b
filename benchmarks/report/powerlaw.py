"""Least-squares fits on logarithmic axes, for the paper's section 3.2."""

import math
from collections.abc import Sequence
from statistics import linear_regression
from typing import NamedTuple

from ..records import CorpusRecord


class PowerLaw(NamedTuple):
    scale: float
    exponent: float

    def at(self, x: float) -> float:
        return self.scale * x**self.exponent


def rank_law(corpus: CorpusRecord) -> PowerLaw | None:
    return _fit(_ranked(corpus))


def tail_law(corpus: CorpusRecord) -> PowerLaw | None:
    """The fit over the last tenfold of ranks, where nine cells in ten lie."""
    points = _ranked(corpus)
    return _fit([(rank, count) for rank, count in points if 10 * rank >= points[-1][0]])


def growth_law(corpus: CorpusRecord) -> PowerLaw | None:
    return _fit(corpus.growth)


def _ranked(corpus: CorpusRecord) -> list[tuple[int, float]]:
    # Below 1 the values are the weights of single sightings, which say nothing about frequency.
    return [(rank, count) for rank, count in corpus.rank_counts if count >= 1]


def _fit(points: Sequence[tuple[float, float]]) -> PowerLaw | None:
    logs = [(math.log(x), math.log(y)) for x, y in points if x > 0 and y > 0]
    if len({x for x, _ in logs}) < 2:
        return None
    slope, intercept = linear_regression([x for x, _ in logs], [y for _, y in logs])
    return PowerLaw(math.exp(intercept), slope)
