"""Probabilities and their ratios from weighted counts, with approximate intervals."""

import math
from typing import NamedTuple

from ..records import Ratios

_Z = 1.96


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def probability(ratios: Ratios, target: int, probe: int) -> Estimate | None:
    count, total = ratios.cells[target][probe], ratios.row_sums[target]
    return None if count is None or not total else _wilson(count, total)


def ratio(ratios: Ratios, probe: int) -> Estimate | None:
    """P(probe | first target) / P(probe | second target), from how the probe's count splits between them."""
    (first, second), (first_sum, second_sum) = (row[probe] for row in ratios.cells), ratios.row_sums
    if first is None or second is None or not first + second or not first_sum or not second_sum:
        return None
    shares = _wilson(first, first + second)
    return Estimate(*(p / (1 - p) * second_sum / first_sum if p < 1 else math.inf for p in shares))


def _wilson(count: float, total: float) -> Estimate:
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    half = _Z * math.sqrt(max(count * (total - count), 0) / total + _Z**2 / 4) / (total + _Z**2)
    return Estimate(count / total, centre - half if count else 0.0, centre + half if count < total else 1.0)


def show(number: float) -> str:
    if math.isinf(number):
        return "∞"
    if 0 < number < 0.01:
        mantissa, exponent = f"{number:.1e}".split("e")
        return f"{mantissa}e{int(exponent)}"
    return f"{number:.3g}" if number < 1000 else f"{number:.0f}"
