"""What a row or a curve is called: its model, and what tells it from the paper's and from others."""

from collections.abc import Collection, Sequence

from ..records import Run
from .formatting import setting_text
from .results import Result, distinct

_KINDS = {"tuned": "tuned", "selected": "selected", "user": "user's", "supplied": "supplied"}
_CURVES = {"glove": "GloVe", "cbow": "CBOW", "sg": "Skip-gram", "sg-tuned": "Skip-gram"}


def has_own_window(run: Run) -> bool:
    """Whether a search or a preset chose its window."""
    return run.window is not None and ("window" in run.changes or "preset" in run.params)


def row_label(run: Run, also: Sequence[str] = (), shown: Collection[str] = ()) -> str:
    """A run's label, with how it departs from the paper. The `shown` settings stand beside it anyway."""
    # A selected model's settings are in a note. Its window stands here, since the other rows share theirs.
    changes = [] if run.kind == "selected" else run.changes
    if has_own_window(run):
        changes = [*changes, "window"]
    marks = [_KINDS.get(run.kind), "tiled" if run.params.get("engine") == "tiled" else None]
    marks = [mark for mark in marks if mark and mark not in run.label.lower()]
    marks += [_stated(run, name) for name in changes if name != "engine" and name not in shown]
    return f"{run.label} ({', '.join(distinct([*marks, *also]))})" if marks or also else run.label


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
    return labels


def curve_name(result: Result) -> str:
    """The name of its curve in Figure 4."""
    run, engine = result.run, result.setting("engine")
    name = _CURVES.get(run.model, run.label)
    marks = [engine, "subsampled" if result.setting("sample") else None, _KINDS.get(run.kind)]
    along = ("iterations", "negatives", "epochs", "engine", "sample")
    marks += [_stated(run, setting) for setting in run.changes if setting not in along]
    return f"{name} ({', '.join(filter(None, marks))})" if any(marks) else name


def _stated(run: Run, name: str) -> str:
    value = run.setting(name)
    return "tiled" if (name, value) == ("engine", "tiled") else f"{name} {setting_text(name, value)}"
