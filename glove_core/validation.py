"""Checking a setting's value with pydantic's core, which loads far fewer modules than pydantic itself."""

from functools import cache, partial
from pathlib import Path
from types import NoneType
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

import numpy as np
from pydantic_core import CoreSchema, SchemaValidator, ValidationError
from pydantic_core import core_schema as schemas

from .limits import check_ordered, check_path, wrong_argument

if TYPE_CHECKING:
    from .fields import Setting

_HUGE, _TINY = 1e30, 1e-30  # float32 holds what lies between, with room to spare


def checked(setting: "Setting", value: Any) -> Any:
    """The value as its declared type, or else a GloveError that says what is allowed."""
    validator, allowed = _validator(setting)
    try:
        return validator.validate_python(value.item() if isinstance(value, np.generic) else value)
    except ValidationError:
        raise wrong_argument(setting.name, value, f"Use {allowed}.") from None


@cache
def _validator(setting: "Setting") -> tuple[SchemaValidator, str]:
    is_optional = NoneType in get_args(setting.type)
    schema, allowed = _schema(setting, get_args(setting.type)[0] if is_optional else setting.type)
    return SchemaValidator(schemas.nullable_schema(schema) if is_optional else schema), allowed


def _schema(setting: "Setting", kind: Any) -> tuple[CoreSchema, str]:
    """The schema of a type, and what it allows in words."""
    least, most, above, below = setting.least, setting.most, setting.above, setting.below
    if get_origin(kind) is Literal:
        return schemas.literal_schema(list(get_args(kind))), " or ".join(map(repr, get_args(kind)))
    if kind is bool:
        switch = schemas.literal_schema([True, False, 0, 1])
        return schemas.no_info_after_validator_function(bool, switch), "True or False"
    if kind is int:
        whole = schemas.int_schema(strict=True, ge=least or 0, le=most, gt=above, lt=below)
        return whole, f"a whole number{_in_words(least or 0, setting)}"
    if kind is float:
        low, high = -_HUGE if above is None else above + _TINY, _HUGE if below is None else below
        finite = schemas.float_schema(strict=True, ge=least, le=most, gt=low, lt=high)
        return finite, f"a finite number{_in_words(least, setting)}"
    if kind is Path:
        return schemas.no_info_plain_validator_function(partial(check_path, setting.name)), "a path"
    if kind == list[str]:
        names = schemas.list_schema(schemas.str_schema(strict=True, min_length=1))
        listed = schemas.no_info_before_validator_function(partial(_as_list, setting.name), names)
        return listed, "a name, or a list of names"
    return schemas.is_instance_schema(get_origin(kind) or kind), f"a {kind.__name__}"


def _in_words(least: int | None, setting: "Setting") -> str:
    if least is not None and setting.most is not None:
        return f" from {least} to {setting.most:,}"
    bounds = {"at least": least, "above": setting.above, "at most": setting.most, "below": setting.below}
    phrases = [f"{words} {bound:,}" for words, bound in bounds.items() if bound is not None]
    return f" that is {' and '.join(phrases)}" if phrases else ""


def _as_list(name: str, names: Any) -> list[Any]:
    return [names] if isinstance(names, str) else check_ordered(name, names)
