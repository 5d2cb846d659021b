"""Each method's score on a whole task, and which method leads there."""

from collections.abc import Sequence
from math import hypot
from statistics import fmean, mode
from typing import NamedTuple

from .labels import family, is_tuned
from .measures import main_measures
from .results import Measure, Result
from .tables.task_table import TaskTable


class Mean(NamedTuple):
    value: float
    low: float
    high: float


def mean_score(result: Result, measures: Sequence[Measure]) -> Mean | None:
    """Over sets, whose errors are independent. None if it lacks one of them."""
    scores = [result.score(measure) for measure in measures]
    known = [(s.value, s.low, s.high) for s in scores if s and s.value is not None]
    if not known or len(known) < len(scores):
        return None
    mean = fmean(value for value, _, _ in known)
    below = hypot(*(value - low for value, low, _ in known if low is not None))
    above = hypot(*(high - value for value, _, high in known if high is not None))
    return Mean(mean, mean - below / len(known), mean + above / len(known))


def scored_sets(rows: Sequence[Result], measures: Sequence[Measure]) -> list[Measure]:
    """Those on which every one of the finished rows has a score."""
    finished = [row for row in rows if row.record]
    return [each for each in measures if finished and all(row.value(each) is not None for row in finished)]


def one_of_each(rows: Sequence[Result]) -> list[Result]:
    """Each method's untuned row, and one tuned row: a search's, or else a preset's, or else the first."""
    ranked = sorted(rows, key=lambda row: (row.run.kind != "selected", "preset" not in row.run.params))
    chosen = {(family(row.run), is_tuned(row.run)): row for row in reversed(ranked)}
    return [row for row in rows if row in chosen.values()]


class Lineup:
    """The rows that stand for the methods on one task: on the main corpus, and at its usual dimension."""

    def __init__(self, table: TaskTable) -> None:
        self.table, results = table, table.results
        own = [row for row in table.rows if row.run.corpus and row.run.corpus == results.plan.main_corpus]
        dim = mode(row.run.dim for row in own) if own else None
        supplied = [row for row in table.rows if row.run.kind == "supplied"]
        self.rows = one_of_each([row for row in own if row.run.dim == dim] + supplied)
        self.measures = scored_sets(self.rows, main_measures(results, table.task))
        self.means = {row: mean for row in self.rows if (mean := mean_score(row, self.measures))}

    def rivals(self, tuned: bool) -> list[Result]:
        """Those that the table lets compete, from the best down. None until all have finished."""
        groups = [[row for row in group if row in self.rows] for group in self.table.tests.groups]
        group = max((g for g in groups if g and is_tuned(g[0].run) == tuned), key=len, default=[])
        if len(group) < 2 or any(row not in self.means for row in group):
            return []
        return sorted(group, key=lambda row: -self.means[row].value)

    def lead(self, leaders: Sequence[Result], others: Sequence[Result]) -> bool:
        """Whether the table's tests put each leader ahead of each other on some set, and behind on none."""
        outcomes = (
            {self.table.tests.outcome(leader, other, measure) for measure in self.measures}
            for leader in leaders
            for other in others
        )
        return all(1 in found and -1 not in found for found in outcomes)
