"""What a row or a curve is called: its model, and what tells it from the paper's and from others."""

from collections import Counter
from collections.abc import Collection, Sequence

from ..records import Run
from .formatting import setting_text
from .results import Result, distinct

_WORD2VEC = {"sg": "Skip-gram", "cbow": "CBOW"}
_SVDS = {"none": "SVD", "sqrt": "SVD-S", "log": "SVD-L", "ppmi": "PPMI-SVD"}


def is_tuned(run: Run) -> bool:
    return run.kind in ("tuned", "selected")


def family(run: Run) -> str:
    """The method that a run stands for, whatever its settings. A user's model is a method of its own."""
    is_built_in = run.kind in ("paper", "changed", "tuned") or run.model.endswith("-selected")
    names = {
        "glove": "GloVe",
        "word2vec": _WORD2VEC.get(str(run.params.get("architecture"))),
        "svd": _SVDS.get(str(run.params.get("transform"))),
    }
    return (names.get(run.method) if is_built_in else None) or run.label


def has_own_window(run: Run) -> bool:
    """Whether a search or a preset chose its window."""
    return run.window is not None and ("window" in run.changes or "preset" in run.params)


def short_label(run: Run) -> str:
    return f"{run.label}, tuned" if run.kind == "selected" and "tuned" not in run.label.lower() else run.label


def row_label(run: Run, also: Sequence[str] = (), shown: Collection[str] = ()) -> str:
    """A run's label, with how it departs from the usual model, but for the settings `shown` beside it."""
    changes = [] if run.kind == "selected" else run.changes  # those are in a note
    marks = distinct([*(_stated(run, name) for name in changes if name not in ("engine", *shown)), *also])
    return f"{short_label(run)} ({', '.join(marks)})" if marks else short_label(run)


def own_labels(rows: Sequence[Result]) -> dict[str, str]:
    """By run: the study's own label, unless two rows would then look alike."""
    full, short = told_apart(rows, ["dim"]), [short_label(row.run) for row in rows]
    return {
        row.run.id: label if short.count(label) == 1 else full[row.run.id]
        for row, label in zip(rows, short, strict=True)
    }


def settings(run: Run) -> str:
    stated = {name: value for name, value in run.settings.items() if name != "corpus" and value is not None}
    return ", ".join(f"{name} {value}" for name, value in stated.items())


def row_settings(result: Result) -> str:
    return settings(result.run.model_copy(update={"seed": None}) if result.repeats else result.run)


def varied(rows: Sequence[Result]) -> list[str]:
    """The settings that differ between two runs of one model, and the corpus and dimension if any do."""
    runs = [row.run for row in rows if row.run.corpus]

    def differs(name: str) -> bool:
        values = {("" if name in ("corpus", "dim") else run.model, repr(run.setting(name))) for run in runs}
        return len(values) > len(dict(values))

    return [
        name
        for name in distinct(name for run in runs for name in run.settings)
        if name != "seed" and differs(name)
    ]


def told_apart(rows: Sequence[Result], shown: Collection[str] = ()) -> dict[str, str]:
    """A label for each run's id, with as few settings as keep two rows of one model from looking alike."""
    labels = {}
    for model in dict.fromkeys(row.run.model for row in rows):
        own, needed = [row for row in rows if row.run.model == model], list[str]()

        def kinds(names: list[str], own: list[Result] = own) -> int:
            return len({repr([row.setting(name) for name in [*shown, *names]]) for row in own})

        for name in varied(own):
            if kinds([*needed, name]) > kinds(needed):
                needed.append(name)
        for row in own:
            also = [row.corpus.label if n == "corpus" and row.corpus else _stated(row.run, n) for n in needed]
            labels[row.run.id] = row_label(row.run, also, shown)
    owners = {(labels[row.run.id], row.run.model) for row in rows}
    shared = {label for label, uses in Counter(label for label, _ in owners).items() if uses > 1}
    return labels | {
        row.run.id: f"{labels[row.run.id]} ({row.run.model})" for row in rows if labels[row.run.id] in shared
    }


def curve_name(result: Result, also: Sequence[str] = ()) -> str:
    """The name of its curve in Figure 4, with the settings in `also`."""
    run = result.run
    marks = [result.setting("engine"), "subsampled" if result.setting("sample") else None]
    along = ("iterations", "negatives", "epochs", "engine", "sample")
    marks += ["tuned" if is_tuned(run) else None]
    marks += [_stated(run, setting) for setting in [*run.changes, *also] if setting not in along]
    return f"{family(run)} ({', '.join(distinct(marks))})" if any(marks) else family(run)


def _stated(run: Run, name: str) -> str:
    value = run.setting(name)
    return str(value) if name == "engine" else f"{name} {setting_text(name, value)}"
