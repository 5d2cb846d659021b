"""A model's mean score over seeds, and intervals that hold both the items' and the seeds' variation.

The two variances add up. A few seeds give only a rough idea of theirs, which Satterthwaite's degrees of
freedom allow for.
"""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

import numpy as np

from .scores import Score, pack_replicates, unpack_replicates
from .statistics import NORMAL_QUANTILE, STORED_REPLICATES, Difference, paired_difference, t_quantile, t_test
from .tasks.registry import TASKS

Variance = tuple[float, float]  # an estimate, and its degrees of freedom


class MeanScore(Score, frozen=True):
    seeds: int
    deviation: float  # the standard deviation between them


def mean_score(scores: Sequence[Score]) -> Score:
    """The mean of one model's scores on one set, a score for each seed."""
    first = scores[0]
    values = [score.value for score in scores if score.value is not None]
    if len(values) < len(scores):
        return next(score for score in scores if score.value is None)
    if len(scores) == 1:
        return first
    over_seeds = {"value": fmean(values), "seeds": len(values), "deviation": stdev(values)}
    mean = MeanScore.model_validate(dict(first) | over_seeds)
    ends = [(score.low, score.high) for score in scores if score.low is not None and score.high is not None]
    low = high = replicates = None
    if len(ends) == len(scores):
        # The items' interval need not be symmetric, so each side is widened alone.
        errors = abs(np.mean(ends, axis=0) - fmean(values)) / NORMAL_QUANTILE
        below, above = (_combined([(error**2, STORED_REPLICATES - 1), *_variance(mean)]) for error in errors)
        low = max(fmean(values) - below[0] * t_quantile(below[1]), TASKS[first.task].metric.least)
        high = min(fmean(values) + above[0] * t_quantile(above[1]), 100)
    if all(score.replicates and score.items == first.items for score in scores):
        replicates = pack_replicates(np.mean([unpack_replicates(s.replicates or "") for s in scores], axis=0))
    return mean.model_copy(update={"low": low, "high": high, "replicates": replicates})


def difference_of_means(a: Score, b: Score) -> Difference | None:
    """a - b. Either may be a single run's score, whose seed then adds nothing to the interval."""
    on_items = paired_difference(a, b)
    # An unpaired test is made from the two intervals, which hold the seeds already.
    if not (on_items and on_items.paired and (seeds := [*_variance(a), *_variance(b)])):
        return on_items
    return t_test(on_items.value, *_combined([(on_items.error**2, on_items.freedom), *seeds]), paired=True)


def _variance(score: Score) -> list[Variance]:
    return [(score.deviation**2 / score.seeds, score.seeds - 1)] if isinstance(score, MeanScore) else []


def _combined(parts: Sequence[Variance]) -> tuple[float, float]:
    """The standard error of their sum, and its degrees of freedom."""
    total = sum(variance for variance, _ in parts)
    uncertainty = sum(variance**2 / freedom for variance, freedom in parts)
    return math.sqrt(total), max(total**2 / uncertainty, 1) if uncertainty else 1
