"""The sentences in which a caption says how its rows were trained."""

from collections.abc import Mapping, Sequence

from ..records import Run
from .formatting import listing, sentence, setting_text, size, value_text
from .labels import has_own_window, short_label
from .results import Result, Results, distinct
from .trials import describe_trials, development_sets, edge_note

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
    """A caption's sentences on what the rows were trained on, and how the paper's models were."""
    trained = [row.run for row in rows if row.run.corpus and not row.run.trained_on]
    if not trained:
        return ""
    corpora = listing(describe_corpus(results, name) for name in distinct(run.corpus for run in trained))
    # A row whose window was chosen for it states it itself.
    shared = _facts(trained, {"dim": "dimension"}, omit)
    shared += _facts([run for run in trained if not has_own_window(run)], {"window": "window"}, omit)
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
        if "preset" in run.params:
            names = {key: key for key in ("window", *run.params)}
        if facts := _facts([run], names):
            described.append(sentence(f"{run.label}: {'; '.join(facts)}"))
    return " ".join(distinct(described))


def describe_own(rows: Sequence[Result]) -> list[str]:
    """A note with every setting of each model that the study defines itself."""
    notes = []
    for run in (row.run for row in rows if row.run.kind == "user" or row.run.trained_on):
        source = (
            f"Trained on {run.trained_on.rstrip('.')}, and not on the study's text. "
            if run.trained_on
            else ""
        )
        stated = {name: value for name, value in run.settings.items() if name not in ("corpus", "seed")}
        facts = "; ".join(
            f"{name} {setting_text(name, value)}" for name, value in stated.items() if value is not None
        )
        notes.append(sentence(f"{short_label(run)}: {source}{facts}"))
    return distinct(notes)


def describe_selection(results: Results, rows: Sequence[Result]) -> str:
    """What each selected row's settings are, and how they were chosen."""
    runs = [row.run for row in rows if row.run.kind == "selected"]
    if not runs:
        return ""
    described = [
        f"Rows that are called tuned have the best of {describe_trials(results)}, by the development sets "
        f"{development_sets(results)}."
    ]
    for run in (run for run in runs if run.changes):
        # A winner that is a preset owes all its settings to the search.
        chosen = ["window", *run.params] if "preset" in run.params else run.changes
        facts = "; ".join(f"{name} {setting_text(name, run.setting(name))}" for name in chosen)
        names = _STATED[run.method][1] if run.method in _STATED else {key: key for key in run.params}
        if fixed := _facts([run], {key: name for key, name in names.items() if key not in chosen}):
            facts += f" (not searched: {'; '.join(fixed)})"
        described += [sentence(f"{short_label(run)}: {facts}"), edge_note(results, run.model) or ""]
    return " ".join(filter(None, distinct(described)))


def _facts(runs: Sequence[Run], names: Mapping[str, str], omit: Sequence[str] = ()) -> list[str]:
    """Each named setting, with the values that the runs give it."""
    every = [run.settings for run in runs]
    # A study's `columns: all` is stored as None.
    every = [one | {"columns": "all"} if one.get("columns", "") is None else one for one in every]
    values = {
        name: distinct(one.get(key) for one in every) for key, name in names.items() if name not in omit
    }
    return [f"{name} {listing(map(value_text, found))}" for name, found in values.items() if found]
