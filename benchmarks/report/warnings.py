"""What a study's jobs warned of."""

from .escaping import one_line
from .formatting import listing
from .results import Results, distinct

_MOST_NAMED = 3  # in a line for the console


def collect_warnings(results: Results) -> dict[str, list[str]]:
    """Each distinct warning, with the corpora and the runs whose records have it. Trials are runs too."""
    trials = [trial for model in results.plan.searches for trial in results.trials(model)]
    warned = [(f"corpus {corpus.name}", corpus.warnings) for corpus in results.corpora()]
    warned += [
        (each.run.id, each.record.warnings) for each in [*results.by_part().values(), *trials] if each.record
    ]
    subjects: dict[str, list[str]] = {}
    for subject, warnings in warned:
        for warning in warnings:
            subjects.setdefault(warning, []).append(subject)
    return {warning: distinct(names) for warning, names in subjects.items()}


def warning_lines(results: Results) -> list[str]:
    """A line for each distinct warning, which names the first few corpora and runs that it concerns."""
    lines = []
    for warning, subjects in collect_warnings(results).items():
        if len(subjects) > _MOST_NAMED + 1:
            subjects = [*subjects[:_MOST_NAMED], f"{len(subjects) - _MOST_NAMED} more"]
        lines.append(one_line(f"{listing(subjects)}: {warning}"))
    return lines
