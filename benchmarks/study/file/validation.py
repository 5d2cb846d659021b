"""The mistakes in a study, all of them at once, each with its keys and the nearest valid choice."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from math import prod
from typing import Any, get_args

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from glove_baselines import Method
from glove_baselines.method import SHARED
from glove_core.errors import GloveError
from glove_core.settings import WhiteningSettings
from glove_core.vectors.released import RELEASED

from ...experiments import EXPERIMENTS, meaning
from ...parameters import complete, params_schema
from ...report.artifacts import RESERVED_NAMES
from ...search.space import Range, has_range
from ...sections import Params
from ...tasks.registry import TASKS
from .schema import SELECTING_TASKS, Grid, ModelSpec, Study, Window
from .yaml_files import Keys

MAX_GRID_POINTS = 10_000
_NEAR = 0.75  # as alike as tabel_2 is to table2

Methods = dict[str, Method | None]


@dataclass(frozen=True)
class Mistake:
    keys: Keys
    cause: str
    remedy: str = ""


def suggest(wrong: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    nearest = difflib.get_close_matches(wrong.lower(), choices, n=1)
    if nearest:
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from {', '.join(choices)}." if choices else "The study defines none."


def near_misses(study: Study) -> Iterator[str]:
    for name in (name for name in study.experiments if name not in EXPERIMENTS):
        for nearest in difflib.get_close_matches(name.lower(), EXPERIMENTS, n=1, cutoff=_NEAR):
            yield (
                f"the experiment {name!r} gets a table and a figure of its own, and no claim reads it. "
                f"Did you mean the built-in {nearest!r}?"
            )


def validate(
    data: dict[str, Any], methods: Methods, built_in_models: Collection[str]
) -> tuple[Study | None, list[Mistake]]:
    try:
        study = Study.model_validate(data)
    except ValidationError as error:
        return None, [_explain(details, Study) for details in error.errors()]
    mistakes = [
        *_check_corpora(study),
        *_check_models(study, methods, built_in_models),
        *_check_vectors(study),
        *_check_selection(study, methods),
    ]
    for experiment, grids in study.experiments.items():
        if experiment not in EXPERIMENTS and experiment.lower() in RESERVED_NAMES:
            mistakes.append(
                Mistake(("experiments", experiment), "the report has this name", "Choose another.")
            )
        for index, grid in enumerate(grids):
            keys: Keys = ("experiments", experiment, index)
            # A built-in model that the study has dropped leaves its experiments too.
            known = {*study.models, *built_in_models}
            mistakes += _unknown((*keys, "models"), "model", grid.models or [], known)
            mistakes += _unknown((*keys, "without"), "model", grid.without, known)
            mistakes += _check_grid(study, methods, grid, keys)
    return (None if mistakes else study), mistakes


def _explain(details: ErrorDetails, root: type[BaseModel], under: Keys = ()) -> Mistake:
    keys, value = (
        tuple(key for key in details["loc"] if key not in ("[key]", "[range]", "[list]")),
        details["input"],
    )
    shown, place = f"{value!r:.60}", (*under, *keys)
    match details["type"]:
        case "extra_forbidden":
            choices = [*_fields(root, keys[:-1]), *(["extends"] if len(place) == 1 else [])]
            return Mistake(place, "unknown key", suggest(str(keys[-1]), choices))
        case "literal_error":
            choices = re.findall(r"'([^']*)'", details["ctx"]["expected"])
            return Mistake(place, f"{shown} is not a choice", suggest(str(value), choices))
        case "missing":
            return Mistake(place, "this key is required")
        case "value_error":
            return Mistake(place, str(details["ctx"]["error"]))
        case "string_pattern_mismatch" if keys[-1] != "sha256":
            return Mistake(
                place, f"{shown} cannot be a name", "Use letters, digits and _.+-, and add a label."
            )
        case "model_type" | "dict_type":
            return Mistake(place, f"{shown} is not a mapping", "Write it as key: value.")
    return Mistake(place, f"{shown} is impossible", details["msg"].replace("Input", "It") + ".")


def _fields(model: type[BaseModel], keys: Keys) -> list[str]:
    """The keys that are valid under `keys`."""

    def inner(annotation: Any) -> type[BaseModel] | None:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            return annotation
        return next(filter(None, map(inner, get_args(annotation))), None)

    for key in keys:
        if key in model.model_fields:
            model = inner(model.model_fields[str(key)].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _unknown(keys: Keys, what: str, names: Iterable[str | None], known: Collection[str]) -> Iterator[Mistake]:
    for name in names:
        if name is not None and name not in known:
            yield Mistake(keys, f"there is no {what} called {name!r}", suggest(name, known))


def _check_corpora(study: Study) -> Iterator[Mistake]:
    corpora = study.corpora
    yield from _unknown(("main_corpus",), "corpus", [study.main_corpus], corpora)
    if not corpora and not study.vectors:
        yield Mistake((), "the study has nothing to score", "Give it `corpora` or `vectors`.")
    for name, corpus in corpora.items():
        keys = ("corpora", name)
        yield from _unknown((*keys, "include"), "corpus", corpus.include, corpora)
        yield from _unknown((*keys, "stand_in"), "corpus", [corpus.stand_in], corpora)
        kinds = sum(map(bool, (corpus.files, corpus.crawl, corpus.include)))
        if kinds > 1 or not (kinds or corpus.stand_in):
            yield Mistake(keys, "a corpus needs exactly one of `files`, `crawl` and `include`")
        if name in _reachable(study, name):
            yield Mistake(keys, "it includes itself", "Remove the circle from `include` or `stand_in`.")
        for part in corpus.include[:-1]:
            if any(
                corpora[inner].max_tokens for inner in {part} | _reachable(study, part) if inner in corpora
            ):
                yield Mistake((*keys, "include"), f"{part!r} has max_tokens", "Include it last.")
        try:
            b"text".decode(corpus.encoding or "utf-8", "ignore")
        except (LookupError, ValueError):
            yield Mistake(
                (*keys, "encoding"), f"unknown encoding {corpus.encoding!r}", "Try utf-8 or cp1252."
            )


def _reachable(study: Study, name: str) -> set[str]:
    found: set[str] = set()
    waiting = [name]
    while waiting:
        if corpus := study.corpora.get(waiting.pop()):
            new = {*corpus.include, *filter(None, [corpus.stand_in])} - found
            found |= new
            waiting += new
    return found


def _check_models(study: Study, methods: Methods, built_in_models: Collection[str]) -> Iterator[Mistake]:
    without_vectors = {task.without_vectors.lower() for task in TASKS.values() if task.without_vectors}
    for name, model in study.models.items():
        keys = ("models", name)
        if model.method not in methods:
            choices = [*methods, *built_in_models] if model.method == name else [*methods]
            remedy = f"{suggest(model.method, choices)} A new one is baselines/{model.method}.smk."
            yield Mistake((*keys, "method"), f"there is no method called {model.method!r}", remedy)
        if name in study.vectors or name in without_vectors:
            yield Mistake(keys, f"the name {name!r} is taken", "Choose another.")
        method = methods.get(model.method)
        yield from _check_params(method, {}, model.params, (*keys, "params"))
        yield from _check_params(method, model.params, model.ner_params, (*keys, "ner_params"))


def _check_params(method: Method | None, base: Params, params: Params, keys: Keys) -> Iterator[Mistake]:
    """The mistakes that `params` add to `base`, whose own are reported where it stands."""
    if shared := min(params.keys() & set(SHARED), default=None):
        yield Mistake(
            (*keys, shared), "models share this setting", "Set it for the study or for an experiment."
        )
    elif params or not base:
        try:
            complete(method, base | params, {})
        except ValidationError as error:
            schema = params_schema(method.params if method else WhiteningSettings)
            own = [details for details in error.errors() if not base or details["loc"][0] in params]
            yield from (_explain(details, schema, keys) for details in own)
        except (GloveError, ValueError) as error:
            if not base:
                yield Mistake(keys, str(error))


def _check_grid(study: Study, methods: Methods, grid: Grid, keys: Keys) -> Iterator[Mistake]:
    yield from _unknown((*keys, "corpus"), "corpus", grid.corpus, study.corpora)
    swept: dict[Keys, list[Any]] = {("params", name): values for name, values in grid.params.items()}
    for place, values in ({("symmetric",): grid.symmetric} | swept).items():
        if not values:
            yield Mistake(
                (*keys, *place), "an empty list leaves nothing to run", "Give a value, or drop the key."
            )
    axes: list[list[Any]] = [grid.corpus, grid.dim, grid.window, grid.seed or study.seed]
    if prod(len(axis) or 1 for axis in [*axes, *grid.params.values()]) > MAX_GRID_POINTS:
        yield Mistake(keys, f"it has over {MAX_GRID_POINTS:,} points", "Sweep fewer values.")
        return
    timeable = [name for name, method in methods.items() if method and method.timed_command]
    for name in grid.named(study.models):
        model = study.models[name]
        if meaning(str(keys[1])).timed and model.method not in timeable:
            yield Mistake(
                (*keys, "models"), f"{name!r} cannot be timed", f"Name models of {' or '.join(timeable)}."
            )
        for param, values in grid.params.items():
            for value in values:
                yield from _check_params(
                    methods.get(model.method), model.params, {param: value}, (*keys, "params")
                )


def _check_selection(study: Study, methods: Methods) -> Iterator[Mistake]:
    if selection := study.selection:
        yield from _unknown(("selection", "corpus"), "corpus", [selection.corpus], study.corpora)
        if not any(getattr(selection, task) for task in SELECTING_TASKS):
            remedy = f"Add {' or '.join(f'`{task}`' for task in SELECTING_TASKS)}."
            yield Mistake(("selection",), "it has no development set", remedy)
        for task in SELECTING_TASKS:
            tests = {spec.name for spec in getattr(study, task)}
            for name in tests & {spec.name for spec in getattr(selection, task)}:
                remedy = "Settings must not be chosen on a test set. Take it out of one of the two lists."
                yield Mistake(("selection", task), f"{name!r} is a test set too", remedy)
    for name, model in study.models.items():
        keys = ("models", name)
        if model.select and not selection:
            remedy = "Add, for example, selection: {analogy: [msr, bats], similarity: [men, simverb]}."
            yield Mistake((*keys, "select"), "the study has no development sets to select on", remedy)
        if model.start and not model.select:
            yield Mistake((*keys, "start"), "there is no search to start", "Add `select`, or use `params`.")
        method = methods.get(model.method)
        yield from _check_space(model, method, (*keys, "select"))
        for index, settings in enumerate(model.start):
            yield from _check_trial(model, method, settings, (*keys, "start", index))


def _check_space(model: ModelSpec, method: Method | None, keys: Keys) -> Iterator[Mistake]:
    lists: dict[str, list[Any]] = {
        name: [values.low, values.high] if isinstance(values, Range) else values
        for name, values in model.select.items()
    }
    if not has_range(model.select) and prod(map(len, lists.values())) > MAX_GRID_POINTS:
        yield Mistake(
            keys, f"it has over {MAX_GRID_POINTS:,} combinations", "List fewer values, or use ranges."
        )
        return
    for setting, values in lists.items():
        if not values:
            yield Mistake((*keys, setting), "an empty list leaves nothing to try", "Give some values.")
        for value in values:
            yield from _check_trial(model, method, {setting: value}, keys)


def _check_trial(model: ModelSpec, method: Method | None, settings: Params, keys: Keys) -> Iterator[Mistake]:
    params = {name: value for name, value in settings.items() if name != "window"}
    if params:
        yield from _check_params(method, model.params, params, keys)
    if "window" not in settings:
        return
    if method and method.window == "none":
        yield Mistake((*keys, "window"), f"{model.method} has no window")
        return
    try:
        TypeAdapter(Window).validate_python(settings["window"], strict=True)
    except ValidationError as error:
        yield _explain(error.errors()[0], Study, (*keys, "window"))


def _check_vectors(study: Study) -> Iterator[Mistake]:
    for name, supplied in study.vectors.items():
        if supplied.released is None and supplied.file is None:
            yield Mistake(("vectors", name), "it needs `file` or `released`")
        yield from _unknown(("vectors", name, "released"), "released set", [supplied.released], RELEASED)
