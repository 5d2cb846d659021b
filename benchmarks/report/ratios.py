"""Probabilities and their ratios from weighted counts, with approximate intervals."""

import math
from typing import NamedTuple

from ..records import Ratios
from ..statistics import wilson


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def probability(ratios: Ratios, target: int, probe: int) -> Interval | None:
    count, total = ratios.cells[target][probe], ratios.row_sums[target]
    return None if count is None or not total else _share(count, total)


def ratio(ratios: Ratios, probe: int) -> Interval | None:
    """P(probe | first target) / P(probe | second target), from how the probe's count splits between them."""
    (first, second), (first_sum, second_sum) = (row[probe] for row in ratios.cells), ratios.row_sums
    if first is None or second is None or not first + second or not first_sum or not second_sum:
        return None
    shares = _share(first, first + second)
    return Interval(*(p / (1 - p) * second_sum / first_sum if p < 1 else math.inf for p in shares))


def _share(count: float, total: float) -> Interval:
    return Interval(count / total, *wilson(count / total, total))


def show(number: float) -> str:
    if math.isinf(number):
        return "∞"
    if 0 < number < 0.01:
        mantissa, exponent = f"{number:.1e}".split("e")
        return f"{mantissa}e{int(exponent)}"
    return f"{number:.3g}" if number < 1000 else f"{number:.0f}"
