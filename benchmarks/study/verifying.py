"""Training published rows again, in a results folder of their own, and saying whether they repeat."""

import shutil
from collections import defaultdict
from pathlib import Path

from glove_core.errors import GloveError
from glove_core.machine.resources import total_memory

from .. import paths
from ..agreement import Verdict, compare
from ..records import RunRecord, record_path
from ..report.formatting import listing
from . import starting
from .file.schema import LoadedStudy, Site
from .forecast import resources
from .forecast.checks import check
from .forecast.estimate import forecast_text
from .forecast.jobs import jobs
from .forecast.resources import Node
from .locking import locked
from .milestones import Milestone
from .rows import Evaluation
from .studies import make
from .work import Work

_DOWNLOAD_RATE = Site().download_rate


def verify_published(loaded: LoadedStudy, cores: int) -> bool:
    """Prints a verdict for each row, and returns whether none differs. Raises if that shows nothing."""
    work = _as_published(loaded)
    rows = _repeatable_rows(work)
    if not rows:
        raise GloveError("none of these rows can be checked", "Nothing was trained.")
    if not loaded.options.partial:
        rows = _cheapest_of_each_method(work, rows)
    print("Training again:", *(row.name for row in rows), sep="\n  ", flush=True)
    anew, log = work.remaking(rows), Path(paths.log("verify", "snakemake").format(study=work.loaded.name))
    with locked(work.loaded.name):
        check(anew, memory=total_memory(), offline=False, in_full=True)
        starting.follow_moved_files(anew)
        starting.show_terms(anew)
        checking = [Milestone("the check", anew, list(rows))]
        print(forecast_text("these rows", checking, jobs(anew, rows), Node.of(cores), _DOWNLOAD_RATE))
        print(f"The jobs are listed in {log}", flush=True)
        make(work, [anew.source(row) for row in rows], cores, log)
        new = {row: RunRecord.load(anew.source(row)) for row in rows if anew.source(row).exists()}
        if len(new) == len(rows):
            _keep_only(work, new)
    verdicts = {row: compare(RunRecord.load(work.published[row]), record) for row, record in new.items()}
    for row in rows:
        print(f"{row.name}: {verdicts.get(row, Verdict(None, 'not checked, as a job failed')).text}")
    outcomes = {verdict.agrees for verdict in verdicts.values()}
    if False in outcomes:
        return False
    if len(new) < len(rows):
        raise GloveError(
            "a job failed, and this log says why", "The same command goes on from here.", path=log
        )
    if True not in outcomes:
        raise GloveError("none of these rows can be checked on this processor")
    return True


def _as_published(loaded: LoadedStudy) -> Work:
    """The study with its published records, under a name that gives it another results folder."""
    renamed = {"name": f"{loaded.name}.verify", "bases": [loaded.name, *loaded.bases]}
    work = Work.of(loaded.model_copy(update=renamed))
    if Path(paths.PLAN.format(study=work.loaded.name)).exists():
        raise GloveError("another study has its results here", "Rename that study.", path=work.root)
    if not work.published_plans:
        remedy = f"Run the study, and then `glove-bench publish {loaded.name}`."
        raise GloveError("nothing is published here", remedy, path=paths.PUBLISHED.format(study=loaded.name))
    # The sources that it was published without shaped its rows, so they are left out again.
    plan = next(iter(work.published_plans.values()))
    return work.without({name: why for name, why in plan.unreachable.items() if name not in plan.sources})


def _repeatable_rows(work: Work) -> list[Evaluation]:
    """The runs that are asked for and can be checked. It names the others, with the reason."""
    by_obstacle: dict[str | None, list[Evaluation]] = defaultdict(list)
    for row in work.part:
        if isinstance(row, Evaluation) and row.part != "trial":
            by_obstacle[_obstacle(work, row)].append(row)
    repeatable = by_obstacle.pop(None, [])
    for obstacle, rows in by_obstacle.items():
        models = listing(dict.fromkeys(row.run.model for row in rows))
        print(
            f"Cannot repeat {len(rows)} {'rows' if rows[1:] else 'row'} of {models}: {obstacle}", flush=True
        )
    return repeatable


def _obstacle(work: Work, row: Evaluation) -> str | None:
    if not row.point:
        return "no vectors are trained"
    if row not in work.published:
        if any(record_path(folder, row.part, row.id).exists() for folder in work.published_plans):
            return "published from other text, sets or code than the study has now"
        return "not published with the settings that the study has now"
    record, method = RunRecord.load(work.published[row]), work.table.methods[row.run.method]
    if method and (reason := method.why_unrepeatable(record.run.params)):
        return reason
    if not record.digest:
        return "published by an earlier release, whose vectors depend on the processor"
    if method and method.repeats_exactly and not record.repeatable:
        return "trained by an earlier release, or on a processor without fused multiply-add"
    if row.search and row.search not in work.published:
        return "the winner of the search is not published"
    return row.unavailable


def _cheapest_of_each_method(work: Work, rows: list[Evaluation]) -> list[Evaluation]:
    """One row of each. What an earlier pick needs is free, so they tend to share a corpus."""
    by_method: dict[tuple[str, object], list[Evaluation]] = defaultdict(list)
    for row in rows:
        method = work.table.methods[row.run.method]
        variant = row.run.params.get(method.variants) if method and method.variants else None
        by_method[row.run.method, variant].append(row)
    anew, picked = work.remaking(rows), list[Evaluation]()

    def price(row: Evaluation) -> tuple[bool, float]:
        """Snapshots come last, since their training goes on to the study's last one."""
        training, pending = work.completed(row).training, jobs(anew, [*picked, row])
        seconds = sum(resources.seconds(job.cost, 1) for job in pending)
        seconds += sum(job.batch.size for job in pending if job.batch) / _DOWNLOAD_RATE
        return bool(training and training.snapshots), seconds

    for candidates in by_method.values():
        picked.append(min(candidates, key=price))
    return picked


def _keep_only(work: Work, records: dict[Evaluation, RunRecord]) -> None:
    """Leaves these records and the logs, and nothing that would spare the next check its training."""
    for row, record in records.items():
        record.save(record_path(work.root, row.part, row.id))
    for folder in ("work", "history"):
        shutil.rmtree(work.root / folder)
