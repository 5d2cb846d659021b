"""A study's rows in order of worth: its tables, then tuned rows and figures, then what needs a crawl."""

from collections.abc import Collection
from dataclasses import dataclass

from ..experiments import TABLES
from ..report.formatting import listing
from .corpora import Corpus
from .rows import Row
from .work import Work

TO_COME = "to come in the last milestone"


@dataclass(frozen=True)
class Milestone:
    name: str
    # The study as it stands by then. Before a crawl is there, the other corpora share questions without it.
    work: Work
    rows: list[Row]  # those that no earlier milestone has


def milestones(work: Work) -> list[Milestone]:
    crawls = _side_crawls(work)
    early = work.without({corpus.subject: TO_COME for corpus in crawls})
    in_tables = [row for name in TABLES for row in early.table.experiments.get(name, [])]
    tables = {*early.with_needs([row for row in in_tables if row.run.kind not in ("tuned", "selected")])}
    before_crawls = {*early.to_make}
    found = [
        Milestone("the tables", early, [row for row in early.to_make if row in tables]),
        Milestone(
            "the tuned rows, figures and claims", early, [row for row in early.to_make if row not in tables]
        ),
        Milestone(
            f"the rows on {listing(corpus.name for corpus in crawls)}",
            work,
            [row for row in work.to_make if row not in before_crawls],
        ),
    ]
    return [milestone for milestone in found if milestone.rows]


def narrowed(whole: list[Milestone], asked: Collection[Row]) -> list[Milestone]:
    """The milestones with only these of their rows."""
    found = [Milestone(each.name, each.work, [row for row in each.rows if row in asked]) for each in whole]
    return [milestone for milestone in found if milestone.rows]


def _side_crawls(work: Work) -> list[Corpus]:
    crawls = [corpus for corpus in work.table.corpora if any(batch.crawl for batch in corpus.batches)]
    return [] if work.table.main in crawls else [each for each in crawls if not each.planned.unavailable]
