"""How numbers, names and settings read in tables, captions and evidence."""

from collections.abc import Iterable, Mapping, Sequence

from ..records import Run
from .results import Measure, Result, Results, distinct

_DATASET_TITLES = {
    **{name: name.upper() for name in ("msr", "ws353", "mc", "rg", "scws", "rw", "men", "ewt", "btc", "ace")},
    "google": "Google",
    "bats": "BATS",
    "simlex": "SimLex",
    "simverb": "SimVerb",
    "conll2003": "CoNLL",
    "wikigold": "WikiGold",
    "muc7": "MUC7",
}
# For each method: its title, and what captions call the parameters that they state.
_STATED = {
    "glove": (
        "GloVe",
        {"iterations": "iterations", "x_max": "x_max", "alpha": "alpha", "update_rule": "update rule"},
    ),
    "word2vec": (
        "word2vec",
        {"epochs": "passes", "negatives": "negatives", "sample": "subsampling", "engine": "engine"},
    ),
    "svd": (
        "SVD",
        {"columns": "columns", "exponent": "singular-value exponent", "smoothing": "context smoothing"},
    ),
}


def dataset_title(name: str) -> str:
    return _DATASET_TITLES.get(name, name)


def measure_title(measure: Measure) -> str:
    title = dataset_title(measure.dataset)
    return title if measure.subset in ("all", "test") else f"{title}, {measure.subset}"


def setting_text(name: str, value: object) -> str:
    # A study's `columns: all` is stored as None, and a run leaves out a late setting that has its default.
    return ("all" if name == "columns" else "default") if value is None else _value(value)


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
    if not most:
        return last
    if any(", " in item for item in [*most, last]):
        return f"{'; '.join(most)}; and {last}"
    return f"{', '.join(most)} and {last}"


def sentence(text: str) -> str:
    return text.rstrip(".") + "."


def settings(run: Run) -> str:
    return ", ".join(f"{name} {value}" for name, value in _settings(run).items() if value is not None)


def row_settings(result: Result) -> str:
    return settings(result.run.model_copy(update={"seed": None}) if result.repeats else result.run)


def describe_corpus(results: Results, name: str) -> str:
    record, label = results.corpus(name), results.corpus_label(name)
    if not record:
        return label
    short = [
        f"; short of its target of {size(wanted)} tokens"
        if found == record.tokens
        else f"; its last part has {size(found)} tokens, short of a target of {size(wanted)}"
        for found, wanted in record.short
    ]
    return f"{label} ({record.tokens:,} tokens, {record.vocabulary:,} words{''.join(short)})"


def describe_training(results: Results, rows: Sequence[Result], omit: Sequence[str] = ()) -> str:
    """A caption's sentences on what the rows were trained on, and how those of the paper's recipe were."""
    trained = [row.run for row in rows if row.run.corpus and not row.is_discrete]
    if not trained:
        return ""
    corpora = listing(describe_corpus(results, name) for name in distinct(run.corpus for run in trained))
    # A row whose window was selected states it itself.
    shared = _facts(trained, {"dim": "dimension"}, omit)
    shared += _facts([run for run in trained if "window" not in run.changes], {"window": "window"}, omit)
    parts = ["; ".join([f"Trained on {corpora}", *shared])]
    for method, (title, names) in _STATED.items():
        runs = [run for run in trained if run.method == method and run.kind in ("paper", "changed")]
        if facts := _facts(runs, names, omit):
            parts.append(f"{title}: {'; '.join(facts)}")
    return " ".join(map(sentence, parts))


def describe_tuning(rows: Sequence[Result]) -> str:
    """How each tuned row was trained."""
    described = []
    for run in (row.run for row in rows if row.run.kind == "tuned"):
        names = _STATED[run.method][1] if run.method in _STATED else {key: key for key in run.params}
        if facts := _facts([run], names):
            described.append(sentence(f"{run.label}: {'; '.join(facts)}"))
    return " ".join(distinct(described))


def describe_selection(results: Results, rows: Sequence[Result]) -> str:
    """What each selected row's settings are, and how they were chosen."""
    runs = [row.run for row in rows if row.run.kind == "selected"]
    if not runs:
        return ""
    trials = results.plan.searches[runs[0].model].trials
    tried = next(run for run in results.plan.runs if run.id == trials[0])
    sets = listing(dataset_title(name) for names in results.plan.development.values() for name in names)
    described = [
        f"Selected rows have the best of {len(trials)} trials each, on the development sets {sets} "
        f"(the trials' corpus: {results.corpus_label(tried.corpus or '')}; their dimension: {tried.dim})."
    ]
    for run in (run for run in runs if run.changes):
        facts = "; ".join(f"{name} {setting_text(name, run.settings.get(name))}" for name in run.changes)
        names = _STATED[run.method][1] if run.method in _STATED else {}
        if fixed := _facts([run], {key: name for key, name in names.items() if key not in run.changes}):
            facts += f" (not searched: {'; '.join(fixed)})"
        described.append(sentence(f"{run.label}: {facts}"))
    return " ".join(distinct(described))


def _facts(runs: Sequence[Run], names: Mapping[str, str], omit: Sequence[str] = ()) -> list[str]:
    """Each named setting, with the values that the runs give it."""
    every = [_settings(run) for run in runs]
    # A study's `columns: all` is stored as None.
    every = [one | {"columns": "all"} if one.get("columns", "") is None else one for one in every]
    values = {
        name: distinct(one.get(key) for one in every) for key, name in names.items() if name not in omit
    }
    return [f"{name} {listing(map(_value, found))}" for name, found in values.items() if found]


def _settings(run: Run) -> dict[str, object]:
    return {name: value for name, value in run.settings.items() if name != "corpus"}


def _value(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
