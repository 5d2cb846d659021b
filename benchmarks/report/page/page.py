"""report.html, one page that needs no other file, and runs.tsv, the main scores of every run in it."""

import base64
import json
from collections.abc import Sequence
from importlib.resources import files
from urllib.parse import quote

import jinja2

from ...records import Provenance, Stage
from ...scores import COMMON_PROTOCOL, MAIN_PROTOCOL, Score
from ...tasks.registry import TASKS
from ..artifacts import ARTIFACTS, FIGURES, asked_for, shown_tasks
from ..build import make
from ..captions import describe_corpus
from ..claims import judging
from ..figures.charts import THEIRS, Chart
from ..formatting import size
from ..labels import row_label, settings
from ..measures import tables_of
from ..results import Result, Results, distinct
from ..tables import differences, scores, selection
from ..tables.formats import to_tsv
from ..tables.table import Cell, Panel, Row
from ..tables.task_table import task_tables
from ..warnings import collect_warnings
from .conclusion import conclusion


def render(results: Results) -> list[bytes]:
    rows: dict[str, dict[str, object]] = {}
    for result in results.by_part().values():
        run = result.run
        described = {"run": run.id, **run.model_dump(include={"model", "kind", "corpus"})}
        row = rows.setdefault(run.id, described | {"tokens": result.tokens, "settings": settings(run)})
        for score in filter(_is_main, result.scores):
            protocol = [] if score.protocol == MAIN_PROTOCOL else [score.protocol]
            row["/".join([score.dataset, score.subset, *protocol])] = score.value
    return [_page(results).encode(), to_tsv(list(rows.values())).encode()]


def _is_main(score: Score) -> bool:
    metric = TASKS[score.task].metric
    protocols = MAIN_PROTOCOL, metric.protocol, COMMON_PROTOCOL
    return score.subset in (metric.subset, *metric.other_subsets) and score.protocol in protocols


def _page(results: Results) -> str:
    package = files(__package__)
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"anchor": lambda name: "run-" + quote(name, safe="").replace("%", ".")}
    environment.globals |= {"picture": _picture, "points": _points, "settings": settings, "label": row_label}
    environment.globals |= {"stages": _stages, "size": size}
    plan, judgements, planned = results.plan, judging.judge(results), results.by_part()
    runs: dict[str, dict[str, Result]] = {}
    for (part, id), result in planned.items():
        runs.setdefault(id, {})[part] = result
    provenances = [corpus.provenance for corpus in results.corpora()]
    provenances += [result.record.provenance for result in planned.values() if result.record]
    machines = distinct(map(_machine, provenances))
    asked, compared = asked_for(plan), [table for table in task_tables(results) if table.rows]
    tables = [make("table1", results)] if plan.main_corpus else []
    tables += [table.table(tuned=False) for table in compared]
    tuned = [table.table(tuned=True) for table in compared]
    more = [differences.table(results), scores.seeds_table(results), scores.sensitivity_table(results)]
    figures = {name: make(name, results) for name in asked if name in FIGURES}
    overview, search = figures.pop("overview"), figures.pop("selection_figure", None)
    template = environment.from_string(package.joinpath("page.html").read_text(encoding="utf-8"))
    return template.render(
        style=package.joinpath("page.css").read_text(encoding="utf-8"),
        plan=plan,
        results=results,
        corpus=describe_corpus(results, plan.main_corpus) if plan.main_corpus else None,
        waiting=sum(result.is_waiting for result in planned.values()),
        evaluations=len(planned),
        judgements=judgements,
        tally=judging.tally(judgements),
        claims=judging,
        conclusion=conclusion(results, judgements),
        overview=overview,
        warnings=collect_warnings(results),
        tables=[table for table in tables if table.panels or not any(each.panels for each in tuned)],
        more_tables=[table for table in more if table.panels],
        charts=list(figures.values()),
        tuned=[table for table in tuned if table.panels],
        search=search,
        trials=selection.table(results),
        sweeps=[make(name, results) for name in asked if name not in ARTIFACTS],
        costs=_costs(results),
        runs=runs,
        machines=machines,
        machine_of=lambda provenance: machines.index(_machine(provenance)) + 1,
        seeds=sorted(distinct(result.run.seed for result in planned.values())),
        checksums=sorted({pair for provenance in provenances for pair in provenance.checksums.items()}),
        config=json.dumps(plan.config, indent=2, ensure_ascii=False),
    )


def _machine(provenance: Provenance) -> tuple[str, str, str]:
    versions = ", ".join(f"{name} {version}" for name, version in sorted(provenance.versions.items()))
    return f"{provenance.processor}, {provenance.cores} cores", provenance.commit or "not recorded", versions


def _picture(chart: Chart) -> str:
    return "data:image/webp;base64," + base64.b64encode(chart.webp).decode()


def _points(chart: Chart) -> Panel | None:
    """A figure's measured points, each linked to its run."""
    measured = [point for point in chart.data if point.get("run") and point.get("source") != THEIRS]
    if not measured:
        return None
    first, *names = [name for name in measured[0] if name not in ("source", "run", "processor")]

    def cell(value: object, run: object) -> Cell:
        text = f"{round(value, 2):,}" if isinstance(value, int | float) else str(value)
        return Cell("" if value is None else text, run=str(run) if run else None)

    rows = [
        Row(
            str(point[first]),
            [cell(point[n], point["run"] if n in ("accuracy", "value", "y") else None) for n in names],
        )
        for point in measured
    ]
    return Panel("", first, [name.replace("_", " ") for name in names], rows)


def _stages(stages: Sequence[Stage]) -> str:
    return ", ".join(f"{stage.name} {stage.seconds:,.1f} s" for stage in stages)


def _costs(results: Results) -> Panel:
    """Time and memory by stage, for the corpora and for the rows of the tasks' tables."""
    items = [
        ("Corpora", results.corpus_label(corpus.name), f"corpus-{corpus.name}", corpus.stages)
        for corpus in results.corpora()
    ]
    tasks = shown_tasks(results.plan)
    for part in distinct(task.part for task in tasks):
        together = [task for task in tasks if task.part == part]
        section = f"Models of {tables_of(together)}"
        rows = [row for task in together for row in results.finished(task.table)]
        for result in {result.run.id: result for result in rows}.values():
            run = result.run
            label = f"{row_label(run)}, dimension {run.dim}" if run.dim else row_label(run)
            items.append((section, label, run.id, result.record.stages if result.record else []))
    lines = [
        Row("" if place else label, _cost_cells(stage, source), section)
        for section, label, source, stages in items
        for place, stage in enumerate(stages)
    ]
    return Panel("", "", ["Stage", "Seconds", "CPU seconds", "Threads", "Peak MiB"], lines)


def _cost_cells(stage: Stage, source: str) -> list[Cell]:
    return [
        Cell(stage.name),
        Cell(f"{stage.seconds:,.1f}", run=source),
        Cell("" if stage.cpu_seconds is None else f"{stage.cpu_seconds:,.1f}"),
        Cell(str(stage.threads or "")),
        Cell(f"{stage.peak_bytes / 2**20:,.0f}" if stage.peak_bytes else ""),
    ]
