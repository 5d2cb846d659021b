"""Scores and comparisons as plain text for a console."""

from collections.abc import Sequence

from ..console_tables import plain_table
from ..scores import Score
from ..statistics import p_text
from ..tasks.registry import TASKS
from .comparison import Comparison


def score_tables(scores: Sequence[Score]) -> str:
    """A table for each model, task and protocol, under a line that spells the protocol out."""
    tables: dict[tuple[str, str], list[list[str]]] = {}
    for score in scores:
        choices = {
            "normalisation": score.normalisation,
            "case": score.case,
            "unknown words": score.unknown,
            "objective": score.objective,
            "question words": score.question_words,
            "candidates": f"{score.candidates:,}" if score.candidates else None,
        }
        title = f"{score.model}: {score.task}, protocol {score.protocol}\n"
        title += "; ".join(f"{name} {choice}" for name, choice in choices.items() if choice)
        rows = tables.setdefault((title, TASKS[score.task].metric.name), [])
        rows.append([score.dataset, score.subset, _number(score.value), *_interval_and_coverage(score)])
    return "\n\n".join(
        title + "\n" + plain_table(["set", "subset", metric, "95% interval", "covered"], rows, left=2)
        for (title, metric), rows in tables.items()
    )


def comparison_table(comparisons: Sequence[Comparison]) -> str:
    header, rows = ["set", "subset", "A", "B", "A - B", "95% interval", "both cover", "t", "p"], []
    for one in comparisons:
        values = map(_number, (one.a, one.b, one.value))
        test = _number(one.t), p_text(one.p)
        rows.append([one.dataset, one.subset, *values, *_interval_and_coverage(one), *test])
    first = comparisons[0]
    models = (("A", first.model_a, first.candidates_a), ("B", first.model_b, first.candidates_b))
    lines = [f"{name}: {model}" + (f", {size:,} candidates" if size else "") for name, model, size in models]
    notes = [f"{one.dataset}, {one.subset}: {one.note}." for one in comparisons if one.note]
    return "\n".join([*lines, f"protocol {first.protocol}", plain_table(header, rows, left=2), *notes])


def _interval_and_coverage(row: Score | Comparison) -> list[str]:
    interval = "n/a" if row.low is None else f"{_number(row.low)} to {_number(row.high)}"
    return [interval, f"{row.scored:,} of {row.total:,}"]


def _number(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.2f}"
