"""The tasks' tables for a user's own paper: chosen rows and sets, as bare LaTeX tabulars."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glove_core.errors import GloveError, warn

from ...experiments import TABLES
from ..build import render, write_files
from ..formatting import listing
from ..labels import own_labels
from ..results import Results
from .latex import tabular
from .table import Cell, Panel, Row
from .task_table import Heading, TaskTable, coverage_cell, first_score, section_of, set_headings, task_tables

_LOW_COVERAGE = 0.9
_MOST_COLUMNS_WITH_SPREAD = 3  # that fit one column of a page

_Column = tuple[TaskTable, Heading]


def write_excerpts(
    results: Path, output: Path, rows: Sequence[str], only: Sequence[str], sets: Sequence[str], bare: bool
) -> None:
    if set(only) - set(TABLES):
        raise GloveError(f"--rows and --bare apply to {listing(TABLES)}", "Name those with --only.")
    if sets and only:
        raise GloveError("--sets makes one table, from any tasks", "Leave out --only.")
    stored = Results.load(results)
    if output.resolve() == results.resolve():
        raise GloveError(
            "this would replace the study's own tables", "Name another folder with -o.", path=output
        )
    stored = _with_rows(stored, rows) if rows else stored
    if sets:
        write_files(output, {"tables/sets.tex": _bare(_columns_of(stored, sets), rows)})
        return
    files: dict[str, bytes] = {}
    for table in (each for each in task_tables(stored) if not only or each.task.table in only):
        name = table.task.table
        if not bare:
            files |= render(name, stored)
        elif not table.rows or not table.headings:
            warn(f"{name} has no rows, so it was not written")
        else:
            for panel in table.panels:
                columns = [(table, heading) for heading in panel.headings]
                files[f"tables/{name}{panel.suffix}.tex"] = _bare(columns, rows)
    write_files(output, files)


def _columns_of(results: Results, sets: Sequence[str]) -> list[_Column]:
    known = {
        heading.key: (table, heading)
        for table in task_tables(results)
        for heading in set_headings(results, table.task)
    }
    for name in sets:
        if name not in known:
            raise GloveError(f"the study has no test set {name!r}", f"Choose from {', '.join(known)}.")
    return [known[name] for name in sets]


def _bare(asked: Sequence[_Column], order: Sequence[str]) -> bytes:
    """The measured values alone. A column stays only if it tells the rows apart."""
    columns = [
        (table, heading) for table, heading in asked if first_score(table.rows, heading.measure)
    ] or asked
    tables = dict.fromkeys(table for table, _ in columns)
    by_name = {table: {table.names[row.run.id]: row for row in table.rows} for table in tables}
    # A row is described by the first table that has it, since another may train it at another dimension.
    rows = {name: row for named in reversed(by_name.values()) for name, row in named.items()}
    names = [*dict.fromkeys(name for named in by_name.values() for name in named)]
    if not order:
        names.sort(key=lambda name: (section_of(rows[name]) != "", not rows[name].is_discrete))

    def cell(name: str, table: TaskTable, heading: Heading) -> Cell:
        if not (row := by_name[table].get(name)):
            return Cell("–")
        full = table.cell(row, heading)
        text = full.text if len(columns) <= _MOST_COLUMNS_WITH_SPREAD else full.without_spread
        return replace(full, text=text, detail="")

    facts = {title: [TaskTable.facts(rows[name])[title] for name in names] for title in ("Dim.", "Size")}
    facts = {title: cells for title, cells in facts.items() if len({each.text for each in cells} - {""}) > 1}
    labels = own_labels([rows[name] for name in names])
    lines = [
        Row(
            labels[rows[name].run.id],
            [*(cells[at] for cells in facts.values()), *(cell(name, *column) for column in columns)],
            section_of(rows[name]),
        )
        for at, name in enumerate(names)
    ]
    scores = [first_score(table.rows, heading.measure) for table, heading in columns]
    if any(score and score.scored < _LOW_COVERAGE * score.total for score in scores):
        shares = [Cell(coverage_cell(score).text) for score in scores]
        lines.append(Row("Coverage", [*[Cell()] * len(facts), *shares], section="Coverage"))
    panel = Panel("", "Model", [*facts, *(heading.title for _, heading in columns)], lines)
    return ("\n".join(tabular(panel, tight=True)) + "\n").encode()


def _with_rows(results: Results, models: Sequence[str]) -> Results:
    """The same results, with only these models in the tasks' tables, in the order given."""
    order = {model: place for place, model in enumerate(models)}
    model_of = {run.id: run.model for run in results.plan.runs}
    experiments = dict(results.plan.experiments)
    known = {model_of[id] for table in TABLES for id in experiments.get(table, [])}
    for model in models:
        if model not in known:
            raise GloveError(f"no table has a row {model!r}", f"Choose from {', '.join(sorted(known))}.")
    for table in TABLES:
        kept = [id for id in experiments.get(table, []) if model_of[id] in order]
        experiments[table] = sorted(kept, key=lambda id: order[model_of[id]])
    return Results(results.folder, results.plan.model_copy(update={"experiments": experiments}))
