"""A model's parameters: its method's own, and `window` and `whiten`, which every model has."""

from dataclasses import MISSING
from functools import cache, partial
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BeforeValidator, create_model

from glove_baselines.method import SHARED, Method
from glove_core.fields import Setting, declared, stated
from glove_core.presets import CorpusSize
from glove_core.settings import CountSettings, WhiteningSettings

from .sections import Params, Section, bounds, parsed

ANY_SIZE = CorpusSize(tokens=17_000_000, words=70_000)  # where it only matters which settings a preset has


@cache
def parameters_of(params: type) -> dict[str, Setting]:
    """Those that a study can set or select, from the dataclass in a method's record."""
    own = {name: each for name, each in declared(params).items() if name not in SHARED}
    return {"window": declared(CountSettings)["window"]} | declared(WhiteningSettings) | own


@cache
def params_schema(params: type) -> type[Section]:
    """The keys under a model's `params`."""
    keys: dict[str, Any] = {}
    for name, each in parameters_of(params).items():
        checks = [bounds(each)]
        if each.parse:
            checks.append(parsed(each.parse))
        if get_origin(each.type) is Literal:  # such as update_rule: 2020
            checks = [BeforeValidator(partial(_choice, get_args(each.type)))]
        if name not in SHARED:
            keys[name] = (Annotated[each.type, *checks], ... if each.default is MISSING else each.default)
    return create_model(params.__name__, __base__=Section, **keys)


def _choice(choices: tuple[object, ...], value: object) -> object:
    return str(value) if str(value) in choices else value


def has_preset(method: Method | None, params: Params) -> bool:
    return bool(method and method.preset and params.get("preset"))


def is_whitened_here(method: Method | None) -> bool:
    """False for a method with a parameter `whiten` of its own, which is then its rule's business."""
    return not method or "whiten" not in declared(method.params)


def complete(
    method: Method | None, params: Params, shared: dict[str, Any], size: CorpusSize = ANY_SIZE
) -> Params:
    """The parameters with their defaults, so that a default and the same value written out are one model.

    A preset fills in what is left out, to suit a corpus of this size. `window` is there if anything chose it.
    """
    if method and method.preset and has_preset(method, params):
        given = params_schema(method.params).model_validate(_without(params, "window"))
        params = method.preset(given.model_dump(exclude_unset=True) | shared, size) | params
    general: Params = {"window": params["window"]} if "window" in params else {}
    own = _without(params, "window")
    if is_whitened_here(method) and "whiten" in own:
        whitening = params_schema(WhiteningSettings).model_validate({"whiten": own.pop("whiten")})
        general |= whitening.model_dump(exclude_defaults=True)
    if not method:
        return own | general
    fields = declared(method.params)
    checked = params_schema(method.params).model_validate(own).model_dump(include=set(fields))
    made = method.params(**checked, **{name: value for name, value in shared.items() if name in fields})
    return {name: value for name, value in stated(made).items() if name in checked} | general


def _without(params: Params, left_out: str) -> Params:
    return {name: value for name, value in params.items() if name != left_out}
