"""How numbers, names and settings read in tables, captions and evidence."""

from collections.abc import Iterable, Sequence

from ..records import Run
from .results import Result, Results, distinct

_DATASET_TITLES = {
    **{name: name.upper() for name in ("msr", "ws353", "mc", "rg", "scws", "rw", "men", "ewt", "btc", "ace")},
    "google": "Google",
    "simlex": "SimLex",
    "conll2003": "CoNLL",
    "wikigold": "WikiGold",
    "muc7": "MUC7",
}
_KINDS = {"tuned": "tuned", "user": "user's", "supplied": "supplied"}


def dataset_title(name: str) -> str:
    return _DATASET_TITLES.get(name, name)


def row_label(run: Run) -> str:
    """A model's label, marked unless it follows the paper's recipe."""
    mark = _KINDS.get(run.kind)
    return f"{run.label} ({mark})" if mark and mark not in run.label.lower() else run.label


def size(count: float | None) -> str:
    """16648357 as 16.6M, 6000000000 as 6B."""
    if count is None:
        return ""
    rounded = float(f"{count:.3g}")
    for unit, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "K")):
        if rounded >= unit:
            return f"{rounded / unit:g}{suffix}"
    return f"{rounded:g}"


def span(low: float | None, high: float | None, spec: str = ".1f") -> str:
    if low is None or high is None:
        return ""
    # A dash between negative numbers would read as a sign.
    return f"{low:{spec}}{' to ' if low < 0 else '–'}{high:{spec}}"


def listing(items: Iterable[object]) -> str:
    *most, last = [str(item) for item in items] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def sentence(text: str) -> str:
    return text.rstrip(".") + "."


def settings(run: Run) -> str:
    shared = {"dim": run.dim, "window": run.window, "symmetric": run.symmetric, "seed": run.seed}
    return ", ".join(f"{name} {value}" for name, value in (shared | run.params).items() if value is not None)


def describe_corpus(results: Results, name: str) -> str:
    record, label = results.corpus(name), results.corpus_label(name)
    return f"{label} ({record.tokens:,} tokens, {record.vocabulary:,} words)" if record else label


def describe_training(results: Results, rows: Sequence[Result], omit: Sequence[str] = ()) -> str:
    """A caption's sentence on what the rows were trained on and with."""
    trained = [row.run for row in rows if row.run.corpus and row.run.method != "none"]
    if not trained:
        return ""
    corpora = listing(describe_corpus(results, name) for name in distinct(run.corpus for run in trained))
    glove = [run for run in trained if run.method == "glove" and run.kind == "paper"]
    facts: dict[str, Sequence[object]] = {
        "dimension": [run.dim for run in trained],
        "window": [run.window for run in trained],
        "GloVe iterations": [run.params.get("iterations") for run in glove],
        "x_max": [run.params.get("x_max") for run in glove],
        "alpha": [run.params.get("alpha") for run in glove],
        "update rule": [run.params.get("update_rule") for run in glove],
    }
    stated = [
        f"{name} {listing(f'{v:g}' if isinstance(v, float) else v for v in distinct(values))}"
        for name, values in facts.items()
        if distinct(values) and name not in omit
    ]
    return sentence("; ".join([f"Trained on {corpora}", *stated]))
