"""When a difference counts: its 95% interval excludes zero, and it is larger than the spread over seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..scores import COMMON_PROTOCOL
from ..seeds import difference_of_means
from ..tasks.registry import TASKS
from .formatting import span
from .results import Measure, Result, Results, by_seeds, values


@dataclass(frozen=True)
class Gap:
    """One score minus another, in points."""

    value: float
    low: float = -math.inf
    high: float = math.inf
    spread: float | None = None  # None where neither model was repeated
    paired: bool = False
    p: float | None = None
    fails_correction: bool = False  # for the number of tests in a table that has both rows

    def against(self, margin: float = 0.0) -> int:
        """1 if the gap is above `margin` beyond the noise, -1 if it is below, and 0 if that is not known."""
        if abs(self.value - margin) <= (self.spread or 0.0) or (self.fails_correction and not margin):
            return 0
        if self.low > margin:
            return 1
        return -1 if self.high < margin else 0

    def minus(self, other: "Gap") -> "Gap":
        """The difference between gaps that were measured on separate items."""
        value = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Gap(value, value - below, value + above, _largest([self.spread, other.spread]))

    def __str__(self) -> str:
        noise = [span(self.low, self.high) if math.isfinite(self.low) else "no interval"]
        if self.spread is not None:
            noise.append(f"seeds {self.spread:.1f}")
        if self.fails_correction:
            noise.append("not after its table's correction")
        return f"{self.value:+.1f} ({'; '.join(noise)})"


def seed_groups(results: Results) -> list[list[Result]]:
    """The finished repeats, in groups that differ by seed alone."""
    return [group for group in by_seeds(run for run in results.runs("seeds") if run.record) if group[1:]]


class Noise:
    def __init__(self, repeats: Sequence[Sequence[Result]]) -> None:
        self.repeats = repeats

    def spread(self, result: Result, measure: Measure) -> float | None:
        """The range over seeds of this model or, if it was not repeated, the widest among its method's."""
        if result.repeats:
            return None  # its interval holds its seeds' variation
        if measure.protocol == COMMON_PROTOCOL:
            measure = measure._replace(protocol=TASKS[measure.task].metric.protocol)
        for name in ("model", "method"):
            groups = [group for group in self.repeats if group[0].setting(name) == result.setting(name)]
            if (widest := _largest([_range(group, measure) for group in groups])) is not None:
                return widest
        return None

    def gap(self, a: Result, b: Result, measure: Measure, measure_b: Measure | None = None) -> Gap | None:
        """a minus b, or None unless both have the score."""
        measure_b = measure_b or measure
        first, second = a.score(measure), b.score(measure_b)
        if first is None or second is None or first.value is None or second.value is None:
            return None
        spread = _largest([self.spread(a, measure), self.spread(b, measure_b)])
        difference = difference_of_means(first, second)
        if difference is None:
            return Gap(first.value - second.value, spread=spread)
        return Gap(difference.value, difference.low, difference.high, spread, difference.paired, difference.p)


def _range(group: Sequence[Result], measure: Measure) -> float | None:
    known = values(group, measure)
    return max(known) - min(known) if len(known) > 1 else None


def _largest(spreads: Sequence[float | None]) -> float | None:
    return max((spread for spread in spreads if spread is not None), default=None)
