"""95% intervals for scores, and tests of the difference between two. docs/evaluation.md has the methods.

Every bootstrap has a fixed seed, so models scored on the same items are resampled alike and can be paired.
"""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .scores import Score, pack_replicates, unpack_replicates

REPLICATES = 1000
# A paired test needs only a standard error, which this many give to within 5%.
STORED_REPLICATES = 250
NORMAL_QUANTILE = 1.959964
# To bound memory, replicates are made in batches of at most this many random numbers.
_BATCH_WEIGHTS = 10_000_000
_BATCH_DRAWS = 200_000


@dataclass(frozen=True)
class Estimate:
    """A percentage with its interval and bootstrap replicates, or nothing where it is undefined."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    replicates: np.ndarray | None = None

    def fields(self, items: str | None = None) -> dict[str, Any]:
        """The estimate as fields of a Score. The `digest` of the items lets it be paired with others."""
        if self.value is None or self.low is None or self.high is None or self.replicates is None:
            return {"value": self.value, "low": None, "high": None, "replicates": None, "items": None}
        return {
            "value": self.value,
            "low": min(round(self.low, 3), self.value),
            "high": max(round(self.high, 3), self.value),
            "replicates": pack_replicates(self.replicates[:STORED_REPLICATES]) if items else None,
            "items": items,
        }


class Difference(NamedTuple):
    value: float
    low: float
    high: float
    p: float  # two-sided, of no difference
    paired: bool
    t: float
    error: float
    freedom: float


def digest(items: Iterable[object]) -> str:
    """A short name for a sequence of items, from which they cannot be recovered."""
    return hashlib.sha256("\n".join(map(str, items)).encode()).hexdigest()[:12]


def wilson(share: float, size: float, quantile: float = 1.96) -> tuple[float, float]:
    """Wilson's interval for a share of `size` independent items. That number need not be whole."""
    spread = quantile**2 / size
    centre, margin = share + spread / 2, math.sqrt(spread * max(share * (1 - share), 0) + spread**2 / 4)
    low, high = (centre - margin) / (1 + spread), (centre + margin) / (1 + spread)
    return low if share > 0 else 0.0, high if share < 1 else 1.0


def bootstrap(counts: np.ndarray, statistic: Callable[[np.ndarray], np.ndarray]) -> Estimate:
    """A percentile bootstrap over independent units, such as sentences or documents.

    `counts` has a row of integers for each unit. `statistic` maps rows of their totals to percentages.
    """
    if len(counts) == 0:
        return Estimate()
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(counts.sum(axis=0, keepdims=True))[0])
        replicates = np.concatenate([statistic(times @ counts) for times in _draws(len(counts))])
    if not math.isfinite(value):
        return Estimate()
    low, high = np.nanpercentile(replicates, [2.5, 97.5])
    return Estimate(value, float(low), float(high), replicates)


def spearman(human: np.ndarray, model: np.ndarray) -> Estimate:
    """Spearman's correlation x 100, with an interval on Fisher's scale."""
    size = len(human)
    if size < 2 or np.ptp(human) == 0 or np.ptp(model) == 0:
        return Estimate()
    ranks = _ranker(human), _ranker(model)

    def correlations(times: np.ndarray) -> np.ndarray:
        x, y = ranks[0](times), ranks[1](times)
        xy, xx, yy = (np.einsum("ri,ri,ri->r", times, *pair) for pair in ((x, y), (x, x), (y, y)))
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.clip(xy / np.sqrt(xx * yy), -1, 1)

    rho = float(correlations(np.ones((1, size)))[0])
    replicates = np.concatenate([correlations(times.astype(float)) for times in _draws(size)])
    if size < 4:
        return Estimate(100 * rho, -100, 100, 100 * replicates)
    # A perfect ranking is infinite on Fisher's scale, so it stands in for one with a single swap.
    nearly = 1 - 12 / (size**3 - size)
    centre = min(max(rho, -nearly), nearly)
    # Bonett and Wright's error holds for few pairs; the bootstrap's holds for ties and uneven scatter.
    error = max(math.sqrt((1 + centre**2 / 2) / (size - 3)), float(np.nanstd(replicates)) / (1 - centre**2))
    low, high = (math.tanh(math.atanh(centre) + side * NORMAL_QUANTILE * error) for side in (-1, 1))
    return Estimate(100 * rho, 100 * min(low, rho), 100 * max(high, rho), 100 * replicates)


class PairBootstrap:
    """Accuracy on analogy questions, which are not independent: each joins two word pairs that others share.

    A replicate gives every word pair a random weight, and every question the product of its pairs' weights.
    Categories keep their sizes, which the test's authors chose.
    """

    def __init__(self, pairs: np.ndarray, categories: np.ndarray) -> None:
        """Takes the numbers of each question's two word pairs, and of its category."""
        self._pairs, self._categories = pairs, categories
        # A pair with one partner is not shared, and a weight of its own would count its question twice.
        couples = np.unique(np.sort(pairs, axis=1), axis=0)
        lone = np.bincount(couples.ravel())[couples] == 1
        self._unweighted = np.where(lone[:, 1], couples[:, 1], couples[:, 0])[lone.any(axis=1)]
        # The questions of a category that start with the same pair are summed as one group.
        groups, self._group = np.unique(np.stack([categories, pairs[:, 0]]), axis=1, return_inverse=True)
        self._group_categories, self._group_pairs = groups

    def accuracy(self, right: np.ndarray, scored: np.ndarray, subsets: list[np.ndarray]) -> list[Estimate]:
        """An estimate for each subset of the categories, from the `scored` questions."""
        members = positions_of_each(self._categories)
        members = [questions[scored[questions]] for questions in members]
        right_answers = self._right_answers(right, scored, members)
        estimates = []
        for subset in subsets:
            chosen = np.concatenate([members[category] for category in subset])
            if len(chosen) == 0:
                estimates.append(Estimate())
                continue
            replicates = right_answers[subset].sum(axis=0) / len(chosen)
            pairs = len(np.unique(self._pairs[chosen]))
            estimates.append(_proportion(int(right[chosen].sum()), len(chosen), pairs, replicates))
        return estimates

    def _right_answers(self, right: np.ndarray, scored: np.ndarray, members: list[np.ndarray]) -> np.ndarray:
        """How many of each category's scored questions, its `members`, are right in each replicate."""
        from scipy.sparse import csr_array

        groups, pairs = len(self._group_pairs), int(self._pairs.max()) + 1
        categories = csr_array((np.ones(groups), (self._group_categories, np.arange(groups))))
        all_partners, right_partners = (
            csr_array((np.ones(chosen.sum()), (self._group[chosen], self._pairs[chosen, 1])), (groups, pairs))
            for chosen in (scored, scored & right)
        )
        shares = np.zeros((len(members), REPLICATES))
        random = np.random.default_rng(0)
        for batch in _batches(_BATCH_WEIGHTS // max(groups, pairs)):
            weights = random.standard_exponential((pairs, len(batch)), np.float32).astype(float)
            weights[self._unweighted] = 1
            firsts = weights[self._group_pairs]
            whole = categories @ (firsts * (all_partners @ weights))
            part = categories @ (firsts * (right_partners @ weights))
            shares[:, batch] = part / np.where(whole > 0, whole, 1)
        counts = np.zeros_like(shares)
        for category, questions in enumerate(members):
            if len(questions):
                marks, used = right[questions], len(np.unique(self._pairs[questions]))
                # Exponential weights understate the variance of a mean of n by (n - 1) / (n + 1).
                deviations = (shares[category] - marks.mean()) * math.sqrt((used + 1) / max(used - 1, 1))
                counts[category] = marks.sum() + len(marks) * deviations
        return counts


def positions_of_each(numbers: np.ndarray) -> list[np.ndarray]:
    """Where 0 stands among the numbers, where 1 stands, and so on."""
    return np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])


def paired_difference(a: Score, b: Score) -> Difference | None:
    """a - b, or None if either is undefined. Scores on different items are compared as independent."""
    if a.value is None or b.value is None:
        return None
    if a.replicates and b.replicates and a.items and a.items == b.items:
        replicates = unpack_replicates(a.replicates) - unpack_replicates(b.replicates)
        if paired := difference(a.value - b.value, replicates, a.scored):
            return paired
    if a.low is None or a.high is None or b.low is None or b.high is None:
        return None
    error = math.hypot(a.high - a.low, b.high - b.low) / (2 * NORMAL_QUANTILE)
    return t_test(a.value - b.value, error, min(a.scored, b.scored) - 1, paired=False)


def difference(value: float, replicates: np.ndarray, size: int) -> Difference | None:
    """The test of a paired difference on `size` items, or None if they are too few to show its error."""
    replicates = replicates[np.isfinite(replicates)]
    if len(replicates) < 2:
        return None
    return t_test(value, float(replicates.std(ddof=1)), min(size, len(replicates)) - 1, paired=True)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected so that the chance of any false positive among them is at most the level."""
    order, corrected = np.argsort(p_values, kind="stable"), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return corrected.clip(max=1).tolist()


def p_text(p: float | None) -> str:
    if p is None:
        return "n/a"
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def t_test(value: float, error: float, freedom: float, *, paired: bool) -> Difference | None:
    from scipy.special import stdtr

    if freedom < 1 or error < 1e-9:
        return (
            Difference(0.0, 0.0, 0.0, 1.0, paired, 0.0, 0.0, freedom) if value == 0 and freedom > 0 else None
        )
    margin, t = t_quantile(freedom) * error, value / error
    p = 2 * float(stdtr(freedom, -abs(t)))
    return Difference(value, value - margin, value + margin, p, paired, t, error, freedom)


def t_quantile(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


def _proportion(right: int, size: int, pairs: int, replicates: np.ndarray) -> Estimate:
    """Wilson's interval, at the number of independent questions that would vary as the replicates do."""
    share, variance = right / size, float(replicates.var())
    # All right or all wrong shows no variation, and then only questions with no pair in common count.
    independent = min(size, share * (1 - share) / variance if variance > 1e-12 else pairs / 2)
    low, high = wilson(share, independent, t_quantile(max(pairs - 1, 1)))
    return Estimate(100 * right / size, 100 * low, 100 * high, 100 * replicates)


def _draws(size: int) -> Iterable[np.ndarray]:
    """Batches of replicates: how many times each of `size` units is drawn."""
    random = np.random.default_rng(0)
    for batch in _batches(_BATCH_DRAWS // size):
        drawn = random.integers(size, size=(len(batch), size)) + size * np.arange(len(batch))[:, None]
        yield np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)


def _batches(most: int) -> Iterator[range]:
    """The numbers of the replicates, so many at a time."""
    step = max(most, 1)
    return (range(start, min(start + step, REPLICATES)) for start in range(0, REPLICATES, step))


def _ranker(values: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A function from rows of multiplicities to centred ranks, which sorts once. Ties share their mean."""
    order = np.argsort(values, kind="stable")
    first, last = (np.searchsorted(values[order], values, side) for side in ("left", "right"))

    def ranks(times: np.ndarray) -> np.ndarray:
        below = np.zeros((len(times), len(values) + 1))
        np.cumsum(times.take(order, axis=1), axis=1, out=below[:, 1:])
        return below.take(first, axis=1) + below.take(last, axis=1) - len(values)

    return ranks
