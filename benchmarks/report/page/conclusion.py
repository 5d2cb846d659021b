"""What the report opens with: which models lead on what and by how much, and how many claims hold."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..claims.judging import tally
from ..claims.verdicts import Claim, Judgement, Verdict
from ..formatting import listing, span
from ..measures import is_whole_set, measure_title
from ..pairwise import Standing
from ..results import Measure, Result, Results
from ..tables.table import Cell, Panel, Row
from ..tables.task_table import TaskTable, task_tables

_VERBS = {
    Verdict.HOLDS: ("holds", "hold"),
    Verdict.IN_PART: ("holds in part", "hold in part"),
    Verdict.FAILS: ("fails", "fail"),
    Verdict.INCONCLUSIVE: ("is inconclusive", "are inconclusive"),
    Verdict.UNTESTED: ("is not tested at this scale", "are not tested at this scale"),
}


def conclusion(results: Results, judgements: dict[Claim, Judgement]) -> tuple[list[str], Panel | None]:
    sentences, rows = [], []
    for task_table in task_tables(results):
        if standings := dict(_standings(results, task_table)):
            sentences.append(_leaders(task_table, standings))
            rows += [_row(task_table, measure, standing) for measure, standing in standings.items()]
    if judgements and results.plan.findings:
        counts = tally(judgements)
        parts = [
            f"{counts[verdict]} {plural if counts[verdict] > 1 else singular}"
            for verdict, (singular, plural) in _VERBS.items()
            if counts[verdict]
        ]
        sentences.append(f"Of the paper's {len(judgements)} claims, {listing(parts)}.")
    columns = ["Best", "Cannot be told from it", "Its lead over the best of the rest"]
    return sentences, Panel("", "Set", columns, rows) if rows else None


def _standings(results: Results, task_table: TaskTable) -> Iterator[tuple[Measure, Standing]]:
    """The standing on each whole test set, among the main corpus's rows."""

    def is_main(group: Sequence[Result]) -> tuple[bool, int]:
        return group[0].run.corpus == results.plan.main_corpus, len(group)

    if group := max(task_table.tests.groups, key=is_main, default=None):
        for measure in task_table.tested:
            if is_whole_set(measure) and (standing := task_table.tests.standing(group, measure)):
                yield measure, standing


def _leaders(task_table: TaskTable, standings: dict[Measure, Standing]) -> str:
    task, labels = task_table.task.title, task_table.labels
    alone: dict[str, list[str]] = {}
    for measure, standing in standings.items():
        if standing.next and not standing.level:
            lead = (standing.best.value(measure) or 0) - (standing.next.value(measure) or 0)
            alone.setdefault(standing.best.run.id, []).append(
                f"{measure_title(measure)} by {lead:.1f} points"
            )
    text = [f"{labels[id]} leads {listing(leads)}." for id, leads in alone.items()]
    decided = [standing for standing in standings.values() if standing.next]
    if not decided:
        return f"On {task}, no model can be told from the best."
    if len(alone) != 1 or sum(map(len, alone.values())) < len(standings):
        tops = Counter(row.run.id for each in standings.values() for row in (each.best, *each.level))
        most = [labels[id] for id, count in tops.items() if count == max(tops.values())]
        sets = f"{max(tops.values())} of the {len(standings)} sets" if len(standings) > 1 else "the one set"
        text.append(f"{listing(most)} {'are' if most[1:] else 'is'} best, or level with the best, on {sets}.")
    return f"On {task}: {' '.join(text)}"


def _row(task_table: TaskTable, measure: Measure, standing: Standing) -> Row:
    labels, best, lead = task_table.labels, standing.best, Cell()
    if standing.next and (gap := task_table.noise.gap(best, standing.next, measure)):
        lead = Cell(f"{gap.value:.1f} over {labels[standing.next.run.id]}", span(gap.low, gap.high))
    level = listing(labels[row.run.id] for row in standing.level) if standing.next else "every other model"
    return Row(
        measure_title(measure), [Cell(labels[best.run.id], f"{best.value(measure):.1f}"), Cell(level), lead]
    )
