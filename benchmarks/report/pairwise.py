"""Every pair of a table's rows on every one of its sets, corrected for the number of tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from ..statistics import holm
from .labels import is_tuned
from .noise import Gap, Noise
from .results import Measure, Result

LEVEL = 0.05


@dataclass(frozen=True)
class TestedPair:
    first: Result
    second: Result
    measure: Measure
    gap: Gap  # the first minus the second
    p_holm: float | None

    @property
    def is_clear(self) -> bool:
        return self.p_holm is not None and self.p_holm < LEVEL and self.gap.against() != 0


@dataclass(frozen=True)
class Standing:
    """The order of the rows that compete, on one set."""

    best: Result
    level: list[Result]  # those that cannot be told from it


class PairwiseTests:
    """The tests of one table. They are corrected among themselves, so it needs no other table's models."""

    def __init__(self, rows: Sequence[Result], measures: Sequence[Measure], noise: Noise) -> None:
        gaps = [
            (a, b, measure, gap)
            for measure in measures
            for a, b in combinations(rows, 2)
            if (gap := noise.gap(a, b, measure))
        ]
        corrected = iter(holm([gap.p for *_, gap in gaps if gap.p is not None]))
        self.pairs = [TestedPair(*found, None if found[3].p is None else next(corrected)) for found in gaps]
        self._by_rows = {(frozenset((p.first.run.id, p.second.run.id)), p.measure): p for p in self.pairs}
        self.groups = _competing(rows)

    def standing(self, group: Sequence[Result], measure: Measure) -> Standing | None:
        """The best of `group`, and those level with it. None unless all have finished, on the same items."""
        if any(row.is_waiting or row.value(measure) is None for row in group):
            return None
        best, *others = sorted(group, key=lambda row: -(row.value(measure) or 0))
        pairs = [self._by_rows[frozenset((best.run.id, other.run.id)), measure] for other in others]
        if not all(pair.gap.paired for pair in pairs):
            return None
        behind = [other for other, pair in zip(others, pairs, strict=True) if pair.is_clear]
        return Standing(best, [row for row in others if row not in behind])

    def outcome(self, a: Result, b: Result, measure: Measure) -> int | None:
        """1 if a is clearly ahead, -1 if b is, and else 0. None if the table has no such test."""
        if not (pair := self._by_rows.get((frozenset((a.run.id, b.run.id)), measure))):
            return None
        if not pair.is_clear:
            return 0
        return pair.gap.against() if pair.first.run.id == a.run.id else -pair.gap.against()

    def standings(self, measure: Measure) -> list[Standing]:
        return [standing for group in self.groups if (standing := self.standing(group, measure))]


def _competing(rows: Sequence[Result]) -> list[list[Result]]:
    """The groups of rows that compete: those of one corpus and dimension, which are all tuned or all not."""
    rivals = [row for row in rows if row.record or row.is_waiting]
    discrete = [row for row in rivals if row.is_discrete]
    groups: dict[object, list[Result]] = {}
    for row in rivals:
        if not row.is_discrete:
            text = row.run.trained_on or row.run.corpus or row.tokens
            groups.setdefault((text, row.run.dim, is_tuned(row.run)), []).append(row)
    # Supplied vectors that beat nothing but discrete features have won no comparison of vectors.
    contested = [group for group in groups.values() if group[1:] or (discrete and len(groups) == 1)]
    return [group if is_tuned(group[0].run) else group + discrete for group in contested]
