"""What happens around a run's jobs: the checks and notices before them, and the report after a failure."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from glove_core.errors import GloveError

from .. import paths
from ..data.sources import Listing
from ..records import Plan
from ..report.artifacts import artifacts
from .batches import Batch
from .forecast.checks import UNREACHABLE, check
from .forecast.jobs import jobs
from .work import Work


def checked(work: Work, *, memory: int | None, offline: bool) -> Work:
    """The work, less the sources that cannot be had."""
    last = plan.unreachable if (plan := _last_plan(work)) else {}
    earlier = dict(last)
    for plan in reversed(work.published_plans.values()):
        earlier |= {
            f"corpus/{corpus.name}": corpus.unavailable for corpus in plan.corpora if corpus.unavailable
        }
    # What an earlier part could not reach and this one does not try shapes the plan all the same.
    tried = work.subjects
    work = work.without({subject: reason for subject, reason in earlier.items() if subject not in tried})
    if offline:
        work = work.without(last)
    left_out, notice = check(work, memory=memory, offline=offline)
    if notice:
        say(f"warning: {notice}")
    return work if offline else work.without(left_out)


def remove_outdated(work: Work) -> None:
    """Removes the tables and figures that were built for another plan."""
    if (last := _last_plan(work)) and last != work.plan:
        work.plan_file.touch()  # it may be older, if the study has gone back to an earlier state
        for artifact in artifacts(last).values():
            for file in artifact.files:
                (work.root / file).unlink(missing_ok=True)
        shutil.rmtree(paths.MILESTONES.format(study=work.loaded.name), ignore_errors=True)
    shutil.rmtree(paths.UNFINISHED.format(study=work.loaded.name), ignore_errors=True)


def follow_moved_files(work: Work) -> None:
    """Gives listings their files' present paths. A listing is named by content, and so outlives a move."""
    for batch in work.table.batches:
        path = batch.listing(work.loaded.name)
        if batch.local and not batch.crawl and path.exists():
            Listing.move(path, batch.origins)


def show_terms(work: Work) -> None:
    """Of the restricted data that is about to be fetched. The jobs' own messages reach only their logs."""
    sources = [source for job in jobs(work, work.to_make) if job.batch for source in job.batch.downloads]
    for terms, url in {source.terms: source.url for source in reversed(sources) if source.terms}.items():
        say(f"Terms of {url}: {terms}")


def lost_sources(work: Work, failed_outputs: Iterable[str]) -> dict[str, str]:
    """The side corpora and supplied vectors that these jobs were to fetch. None if any had other work."""
    table, failed = work.table, set(map(Path, failed_outputs))

    def listings(batches: Iterable[Batch | None]) -> set[Path]:
        return {batch.listing(work.loaded.name) for batch in batches if batch}

    owned = {corpus.subject: listings(corpus.batches) for corpus in table.corpora}
    owned |= {data.subject: listings([data.batch]) for data in table.sources.vectors.values()}
    lost = [subject for subject, files in owned.items() if files & failed]
    if not table.main or table.main.subject in lost or not failed <= set().union(*owned.values()):
        return {}
    return dict.fromkeys(lost, UNREACHABLE)


def build_unfinished(work: Work) -> None:
    """A failed job holds back the tables that need it, so build them elsewhere from what there is."""
    from ..report.build import build

    output = Path(paths.UNFINISHED.format(study=work.loaded.name))
    if _last_plan(work) == work.plan and any(work.root.glob("records/*/*.json")):
        try:
            build(work.root, output)
            say(f"The results of the jobs that did finish are in {output / 'report.html'}")
        except (GloveError, OSError) as error:
            say(f"error: {error}")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _last_plan(work: Work) -> Plan | None:
    path = Path(paths.PLAN.format(study=work.loaded.name))
    return Plan.load(path) if path.exists() else None
