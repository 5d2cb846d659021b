"""The parts that the rules for claims are made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from ...experiments import meaning
from ...scores import COMMON_PROTOCOL
from ...tasks.registry import TASKS
from ..formatting import listing, size
from ..labels import row_label
from ..noise import Gap, Noise, seed_groups
from ..results import Measure, Result, Results, distinct
from ..tables.task_table import task_tables

OVERALL = Measure("analogy", "google")
SEMANTIC = OVERALL._replace(subset="semantic")
SYNTACTIC = OVERALL._replace(subset="syntactic")
SIMILARITY = [Measure("similarity", name, protocol="cosine") for name in TASKS["similarity"].paper_sets]
MODELS = ("glove", "sg", "cbow", "svd-l", "svd-s", "svd")  # as the paper ranks them
PAPER_SCALE = 10**9  # tokens in the paper's smallest corpus


class Verdict(StrEnum):
    HOLDS = "holds"
    IN_PART = "holds in part"
    FAILS = "fails"
    INCONCLUSIVE = "inconclusive"
    UNTESTED = "not tested at this scale"


_VERDICTS = {1: Verdict.HOLDS, -1: Verdict.FAILS, 0: Verdict.INCONCLUSIVE}


class UntestedError(Exception):
    """The results cannot test a claim. The message says why."""


class WaitingError(UntestedError):
    """The results will test the claim once its runs have finished."""


@dataclass(frozen=True)
class Part:
    statement: str
    verdict: Verdict
    why_untested: str = ""
    is_aside: bool = False  # the nearest thing that this study can test. It decides nothing
    is_waiting: bool = False


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    evidence: list[str]
    size: str
    sources: list[str]  # ids of runs and corpora
    is_waiting: bool = False  # untested only because some of its runs have not finished
    parts: Sequence[Part] = ()


class Check:
    """One claim's use of the results. It gathers the evidence as the rule compares runs."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.noise = Noise(seed_groups(results))
        self.evidence: list[str] = []
        self._parts: list[Part] = []
        self._tokens: dict[str, int | None] = {}

    def runs(self, experiment: str, **settings: object) -> list[Result]:
        return self.runs_where(
            experiment, lambda result: all(result.setting(name) == value for name, value in settings.items())
        )

    def runs_where(self, experiment: str, counts: Callable[[Result], bool]) -> list[Result]:
        """The finished runs that count. None of those may be waiting, or the verdict could change."""
        rows = self.results.rows(experiment)
        planned = list(filter(counts, _comparable(rows, experiment, self.results.plan.main_corpus)))
        if not planned and (others := distinct(row_label(row.run) for row in filter(counts, rows))):
            raise UntestedError(
                f"The study has no such run with the paper's settings, only {listing(others[:3])}."
            )
        if any(result.is_waiting for result in planned):
            raise WaitingError(self.results.why_empty(experiment))
        if planned and not any(result.record for result in planned):
            raise UntestedError(self.results.why_empty(experiment))
        return [result for result in planned if result.record]

    def run(self, experiment: str, **settings: object) -> Result:
        found = self.runs(experiment, **settings)
        require(found)
        return min(found, key=lambda r: (r.run.corpus != self.results.plan.main_corpus, len(r.run.changes)))

    def sweep(self, experiment: str, setting: str, **settings: object) -> list[Result]:
        """Two or more runs, in rising order of `setting`."""
        found = [r for r in self.runs(experiment, **settings) if r.setting(setting) is not None]
        require(len({result.setting(setting) for result in found}) > 1)
        return sorted(found, key=lambda result: result.setting(setting))

    def gap(
        self, label: str, a: Result, b: Result, measure: Measure, measure_b: Measure | None = None
    ) -> Gap:
        gap = self.noise.gap(a, b, measure, measure_b)
        if gap is None:
            raise UntestedError(f"There are no scores for: {label}.")
        if measure_b is None and gap.against() and self._in_its_table(a, b, measure) == 0:
            gap = replace(gap, fails_correction=True)
        self.evidence.append(
            f"{label}: {a.value(measure):.1f} vs {b.value(measure_b or measure):.1f}, {gap}."
        )
        for result in (a, b):
            self.cite(result.run.id, result.tokens)
        return gap

    def _in_its_table(self, a: Result, b: Result, measure: Measure) -> int | None:
        """What the task's table says of these two, so that no verdict rests on a lead that it denies."""
        tables = (table for table in task_tables(self.results) if table.task.name == measure.task)
        return next((table.tests.outcome(a, b, measure) for table in tables), None)

    def cite(self, source: str, tokens: int | None) -> None:
        self._tokens[source] = tokens

    def part(self, statement: str, test: Callable[[], int], *, aside: bool = False) -> None:
        """Add a part. Its test returns 1 if it holds, -1 if it fails and 0 if the results do not say."""
        if part := _tested(statement, test, aside):
            self._parts.append(part)

    def decide(self, rule: Callable[["Check"], int | None]) -> Judgement:
        """Apply a claim's rule, which is such a test or leaves the verdict to its parts."""
        whole = _tested("", lambda: rule(self))
        counted = [whole] if whole else [part for part in self._parts if not part.is_aside]
        is_waiting, verdicts = any(part.is_waiting for part in counted), {part.verdict for part in counted}
        if is_waiting or verdicts == {Verdict.UNTESTED}:
            verdict = Verdict.UNTESTED
            self.evidence[:0] = distinct(part.why_untested or None for part in counted)
        elif Verdict.HOLDS in verdicts and Verdict.FAILS not in verdicts:
            verdict = Verdict.HOLDS if len(verdicts) == 1 else Verdict.IN_PART
        else:
            verdict = Verdict.FAILS if Verdict.FAILS in verdicts else Verdict.INCONCLUSIVE
        sizes = distinct(map(size, sorted(distinct(self._tokens.values()))))
        return Judgement(verdict, self.evidence, listing(sizes), list(self._tokens), is_waiting, self._parts)


def _tested(statement: str, test: Callable[[], int | None], aside: bool = False) -> Part | None:
    try:
        outcome = test()
    except UntestedError as reason:
        return Part(statement, Verdict.UNTESTED, str(reason), aside, isinstance(reason, WaitingError))
    return None if outcome is None else Part(statement, _VERDICTS[outcome], is_aside=aside)


def _comparable(rows: Sequence[Result], name: str, main_corpus: str | None) -> list[Result]:
    """The rows that have the paper's settings in all but the experiment's own, and share the rest."""
    experiment = meaning(name)
    if experiment.task:
        published = [row for row in rows if row.run.kind == "tuned" and row.run.model not in MODELS]
        return [
            r
            for r in rows
            if r.run.follows_paper or r.run.kind == "supplied" or (r in published and not r.run.changes)
        ]
    held = [s for s in ("corpus", "dim", "window", "symmetric", "engine") if s not in experiment.varies]
    slices: dict[str, dict[object, list[Result]]] = {}
    for row in rows:
        if row.run.kind in experiment.kinds and {*row.run.changes} <= {*experiment.varies, "engine"}:
            slices.setdefault(row.run.model, {}).setdefault(tuple(map(row.setting, held)), []).append(row)
    return [
        row
        for of_model in slices.values()
        for row in max(of_model.values(), key=lambda runs: (len(runs), runs[0].run.corpus == main_corpus))
    ]


@dataclass(frozen=True)
class Claim:
    number: int
    statement: str  # what the paper says
    rule: str  # in words, what `test` does
    test: Callable[[Check], int | None]


def claim(number: int, statement: str, rule: str) -> Callable[[Callable[[Check], int | None]], Claim]:
    """Makes a Claim of the function that tests it."""
    return partial(Claim, number, statement, rule)


def require(condition: object, reason: str = "The study does not include the runs that this needs.") -> None:
    if not condition:
        raise UntestedError(reason)


def outcome_of(*, holds: bool, fails: bool) -> int:
    if holds:
        return 1
    return -1 if fails else 0


def all_of(outcomes: Iterable[int]) -> int:
    """Holds if every part holds, and fails if any fails."""
    parts = list(outcomes)
    require(parts)
    return min(parts)


def within(gap: Gap, margin: float) -> int:
    return min(gap.against(-margin), -gap.against(margin))


def scored_by_all(measures: Sequence[Measure], rows: Sequence[Result]) -> list[Measure]:
    return [measure for measure in measures if all(row.value(measure) is not None for row in rows)]


def on_shared_questions(measure: Measure, rows: Sequence[Result]) -> Measure:
    """`measure` on the questions that all the rows' corpora can answer, if those were scored."""
    return next(iter(scored_by_all([measure._replace(protocol=COMMON_PROTOCOL)], rows)), measure)
