"""What every task's table has: a row for each model, winners, coverage, and the paper's numbers alongside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import import_module

from ...experiments import EXPERIMENTS
from ...scores import Score
from ...seeds import MeanScore
from ...tasks.task import Task
from .. import paper
from ..artifacts import shown_tasks
from ..captions import describe_own, describe_selection, describe_training, describe_tuning
from ..formatting import listing, sentence, size, span
from ..labels import is_tuned, row_settings, told_apart
from ..measures import dataset_title, main_measures
from ..noise import Noise, seed_groups
from ..pairwise import PairwiseTests
from ..results import Measure, Result, Results, distinct
from .table import Cell, DataRow, Panel, Row, Table

_PAPER_TITLES = {name: name.title() + "." for name in ("dim", "sem", "syn", "tot")}
_PAPER_TITLES |= {name: name.title() for name in ("size", "dev", "test")}
TUNED, _ELSEWHERE = "Tuned", "Trained on other text"
_QUOTED = "Quoted from the paper, not run here"


@dataclass(frozen=True)
class Heading:
    title: str
    key: str  # the column's name in the TSV
    measure: Measure
    tested: bool = True  # whether its rows are tested against each other, so that it can have a winner


@dataclass(frozen=True)
class PanelSpec:
    headings: Sequence[Heading]
    title: str = ""
    suffix: str = ""  # tells its file from those of the table's other panels


def set_headings(results: Results, task: Task) -> list[Heading]:
    """One column for each of the task's sets."""
    return [Heading(dataset_title(each.dataset), each.dataset, each) for each in main_measures(results, task)]


def section_of(result: Result) -> str:
    if result.run.kind == "supplied" or result.run.trained_on:
        return _ELSEWHERE
    return TUNED if is_tuned(result.run) else ""


def measured_cell(result: Result, score: Score | None, usual: Score | None) -> Cell:
    """A value over its interval, and over its own coverage where that is not the column's."""
    if score is None:
        return Cell("n/a" if result.record else "–")
    own = coverage_cell(score)
    differs = own != coverage_cell(usual) and not result.is_discrete
    detail = ", ".join(filter(None, [span(score.low, score.high), f"on {own.detail}" if differs else ""]))
    spread = f" ± {score.deviation:.1f}" if isinstance(score, MeanScore) else ""
    return Cell("n/a" if score.value is None else f"{score.value:.1f}{spread}", detail, run=result.run.id)


def first_score(rows: Sequence[Result], measure: Measure) -> Score | None:
    with_vectors_first = sorted(rows, key=lambda result: result.is_discrete)
    return next((score for result in with_vectors_first if (score := result.score(measure))), None)


def score_columns(
    result: Result, measures: Mapping[str, Measure], row: Mapping[str, object]
) -> dict[str, object]:
    """`row`, and after it the TSV's columns for these scores."""
    columns = dict(row) | {"tokens": result.tokens}
    for name, measure in measures.items():
        score = result.score(measure)
        # A user's set may have the name of another column.
        key = f"{name}_set" if name in (*columns, "seeds", "run", "note", "row", "settings") else name
        columns[key] = score.value if score else None
        columns |= {f"{key}_{end}": getattr(score, end, None) for end in ("low", "high", "scored", "total")}
        if isinstance(score, MeanScore):
            columns[f"{key}_sd"] = score.deviation
    if result.repeats:
        columns["seeds"] = sum(bool(each.record) for each in result.repeats)
    return columns


def coverage_cell(score: Score | None) -> Cell:
    if score is None or not score.total:
        return Cell()
    return Cell(f"{100 * score.scored // score.total}%", f"{score.scored:,}/{score.total:,}")


class TaskTable:
    """The study's models on one task. `layout` in the task's table.py makes it."""

    def __init__(
        self, results: Results, task: Task, title: str, caption: str, panels: Sequence[PanelSpec]
    ) -> None:
        self.results, self.task, self.rows = results, task, results.rows(task.table)
        self._title, self._caption, self.panels = f"Table {task.table_number}: {title}", caption, panels
        self.noise = Noise(seed_groups(results) if task.part == EXPERIMENTS["seeds"].part else [])
        self.quoting = results.plan.compare_with_paper and bool(task.paper_sets)
        self.headings = [heading for panel in panels for heading in panel.headings]
        self.tested = [heading.measure for heading in self.headings if heading.tested]
        self.labels = told_apart(self.rows, ["dim"])
        for row in self.rows:
            if row.corpus and row.corpus.stand_in:
                self.labels[row.run.id] += ", stand-in corpus"

    @cached_property
    def tests(self) -> PairwiseTests:
        return PairwiseTests(self.rows, self.tested, self.noise)

    @cached_property
    def names(self) -> dict[str, str]:
        """Each row's name in TSV files: the model's for its usual row, and the run's id for its others."""
        main = self.results.plan.main_corpus
        usual_first = sorted(self.rows, key=lambda row: (row.run.corpus != main, len(row.run.changes)))
        usual = {row.run.model: row for row in reversed(usual_first)}
        return {row.run.id: row.run.model if usual[row.run.model] is row else row.run.id for row in self.rows}

    @staticmethod
    def facts(result: Result) -> dict[str, Cell]:
        tokens = None if result.is_discrete else result.tokens
        return {"Dim.": Cell(str(result.run.dim or "")), "Size": Cell(size(tokens))}

    def cell(self, result: Result, heading: Heading) -> Cell:
        measure = heading.measure
        standings = self.tests.standings(measure) if heading.tested else []
        best = [each.best.value(measure) for each in standings if result in (each.best, *each.level)]
        cell = measured_cell(result, result.score(measure), first_score(self.rows, measure))
        is_best = result.value(measure) in best
        return replace(cell, winner=is_best, level=bool(best) and not is_best)

    def table(self, tuned: bool | None = None) -> Table:
        """With `tuned`, only the tuned rows or only the others."""
        rows = [row for row in self.rows if tuned in (None, section_of(row) == TUNED)]
        name = f"{self.task.table}-tuned" if tuned else self.task.table
        if not rows or not self.headings:
            return Table(name, self._title, "The study does not include this comparison.")
        rows.sort(key=lambda row: ["", TUNED, _ELSEWHERE].index(section_of(row)))
        training = describe_training(self.results, rows)
        quoting, (first, *others) = self.quoting and not tuned, self.panels
        return Table(
            name,
            f"{self._title}, tuned" if tuned else self._title,
            f"{self._caption} With each value is its 95% interval. {training}".strip(),
            [
                self._panel(first, rows, quoting),
                *(self._panel(panel, rows, quoting=False) for panel in others),
            ],
            self._legend(rows, quoting) + self._gaps(rows),
            self._data(),
            self.results.caveat,
            self._gaps(rows),
        )

    def _panel(self, spec: PanelSpec, results: list[Result], quoting: bool) -> Panel:
        def beside(row: paper.PrintedRow | None) -> list[Cell]:
            return [Cell(text) for text in paper.quote(self.task, row).values()] if quoting else []

        rows, has_sections = [], len(set(map(section_of, results))) > 1
        for result in results:
            cells = [*self.facts(result).values(), *(self.cell(result, heading) for heading in spec.headings)]
            cells += beside(self._counterpart(result))
            rows.append(Row(self.labels[result.run.id], cells, section_of(result) if has_sections else ""))
        usual = [first_score(self.rows, heading.measure) for heading in spec.headings]
        rows.append(
            Row("Coverage", [Cell(), Cell(), *map(coverage_cell, usual), *beside(None)], measured=False)
        )
        columns = ["Dim.", "Size", *(heading.title for heading in spec.headings)]
        quoted = []
        if quoting:
            blank = [Cell()] * len(columns)
            rows += [
                Row(row["model"], blank + beside(row), _QUOTED, measured=False) for row in self._only_quoted()
            ]
            quoted = [_PAPER_TITLES.get(key, key) for key in paper.quote(self.task, None)]
        return Panel(spec.title, "Model", columns + quoted, rows, len(quoted))

    def _counterpart(self, result: Result) -> paper.PrintedRow | None:
        return paper.counterpart(self.task, result) if self.quoting else None

    def _only_quoted(self) -> list[paper.PrintedRow]:
        """The paper's rows that stand beside none of ours."""
        if not self.quoting:
            return []
        matched = [self._counterpart(result) for result in self.rows]
        return [row for row in paper.rows(self.task) if row not in matched]

    def _legend(self, rows: list[Result], quoting: bool) -> list[str]:
        notes = [self._winner_note()]
        if counts := sorted({sum(bool(each.record) for each in row.repeats) for row in rows} - {0, 1}):
            notes.append(
                f"A value with ± is the mean of {' or '.join(map(str, counts))} seeds and the standard "
                "deviation between them. Its interval holds both the items' and the seeds' variation."
            )
        notes += filter(None, [describe_selection(self.results, rows)])
        if any(result.run.kind == "tuned" for result in rows):
            source = "These rows take their settings from a preset or from later papers, with no search here."
            notes.append(f"{source} {describe_tuning(rows)}".strip())
        notes += describe_own(rows)
        if answering := distinct(
            self.labels[row.run.id] for row in rows if row.record and row.record.queries
        ):
            notes.append(
                f"{listing(answering)}: vectors for unknown words count only in the scores on all items."
            )
        if any(result.run.kind == "supplied" for result in rows):
            notes.append(
                "Supplied vectors were not trained here. Their size is the one that their makers state."
            )
        if quoting and any("†" in row["model"] for row in paper.rows(self.task)):
            notes.append(
                "Beside CBOW and Skip-gram stand the runs by the paper's own authors, which it marks †."
            )
        return notes

    def _gaps(self, rows: list[Result]) -> list[str]:
        """Why cells are empty, or not comparable with the paper's."""
        notes = []
        theirs = self.task.paper_sets
        if self.quoting and theirs[0] not in {heading.measure.dataset for heading in self.headings}:
            notes.append(f"The paper's columns are for other data: {listing(map(dataset_title, theirs))}.")
        for reason in distinct(r.why_missing for r in rows):
            labels = distinct(self.labels[r.run.id] for r in rows if r.why_missing == reason)
            notes.append(sentence(f"No result (–) for {listing(labels)}: {reason}"))
        if partly := [self.labels[row.run.id] for row in rows if row.record and row.is_waiting]:
            notes.append(f"Some seeds have not run yet for {listing(partly)}.")
        empty: dict[str, list[str]] = {}
        for heading in self.headings:
            if reason := self._why_not_scored(heading.measure):
                empty.setdefault(reason, []).append(dataset_title(heading.measure.dataset))
        return notes + [sentence(f"n/a in {listing(distinct(sets))}: {why}") for why, sets in empty.items()]

    def _why_not_scored(self, measure: Measure) -> str | None:
        scores = [result.score(measure) for result in self.rows if result.record]
        if any(score is None for score in scores):
            return self.results.plan.unavailable.get(measure.dataset, "not evaluated")
        return "too few of its items can be scored" if any(s and s.value is None for s in scores) else None

    def _winner_note(self) -> str:
        rule = (
            "Bold is the best among the rows of one section, corpus and dimension. A lighter mark is on "
            "those that cannot be told from it by a paired test at 5%, after Holm's correction for all the "
            "table's pairs and sets"
        )
        if all(row.repeats for row in self.rows if row.run.corpus):
            return f"{rule}."
        if not self.noise.repeats:
            return f"{rule}. For a row with one seed, the spread over seeds was not measured."
        first = self.noise.repeats[0][0]
        scale = (
            f" (measured at {size(first.tokens)} tokens, dimension {first.run.dim})" if first.tokens else ""
        )
        return f"{rule}. A row with one seed must also differ by more than the spread over seeds{scale}."

    def _data(self) -> list[DataRow]:
        def quote(row: paper.PrintedRow | None) -> dict[str, str]:
            quoted = paper.quote(self.task, row) if self.quoting else {}
            return {f"paper_{key.lower()}": text for key, text in quoted.items()}

        data: list[DataRow] = []
        for result in self.rows:
            run = result.run
            row = run.model_dump(include={"model", "label", "kind", "corpus", "dim"})
            row = score_columns(result, {heading.key: heading.measure for heading in self.headings}, row)
            row |= quote(self._counterpart(result))
            row |= {"run": run.id, "note": result.why_missing, "row": self.labels[run.id]}
            data.append(row | {"settings": row_settings(result)})
        for only in self._only_quoted():
            data.append({"model": only["model"], "label": only["model"], "kind": "quoted", **quote(only)})
        return data


@cache  # several artifacts show its tests
def _task_table(results: Results, task: str) -> TaskTable:
    return import_module(f"...tasks.{task}.table", __package__).layout(results)


def task_tables(results: Results) -> list[TaskTable]:
    return [_task_table(results, task.name) for task in shown_tasks(results.plan)]


def table(results: Results, task: str) -> Table:
    return _task_table(results, task).table()
