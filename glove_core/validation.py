"""Checking a setting's value with pydantic, which is slow to import. So this module is loaded on demand."""

from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_args, get_origin

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, StrictStr, TypeAdapter, ValidationError

from .limits import check_ordered, check_path, wrong_argument

if TYPE_CHECKING:
    from .fields import Setting

_HUGE, _TINY = 1e30, 1e-30  # float32 holds what lies between, with room to spare


def checked(setting: "Setting", value: Any) -> Any:
    """The value as its declared type, or else a GloveError that says what is allowed."""
    adapter, allowed = _validator(setting)
    try:
        return adapter.validate_python(value.item() if isinstance(value, np.generic) else value)
    except ValidationError:
        raise wrong_argument(setting.name, value, f"Use {allowed}.") from None


@cache
def _validator(setting: "Setting") -> tuple[TypeAdapter[Any], str]:
    kind = setting.type
    is_optional = get_origin(kind) in (Union, UnionType) and get_args(kind)[1:] == (NoneType,)
    schema, allowed = _schema(setting, get_args(kind)[0] if is_optional else kind)
    return TypeAdapter(schema | None if is_optional else schema), allowed


def _schema(setting: "Setting", kind: Any) -> tuple[Any, str]:
    """A type for pydantic, and what it allows in words."""
    if get_origin(kind) is Literal:
        return kind, " or ".join(map(repr, get_args(kind)))
    if kind is bool:
        return Annotated[Literal[True, False, 0, 1], AfterValidator(bool)], "True or False"
    if kind is int:
        least = setting.least or 0
        bounds = Field(strict=True, ge=least, le=setting.most, gt=setting.above, lt=setting.below)
        return Annotated[int, bounds], f"a whole number{_in_words(least, setting)}"
    if kind is float:
        above = -_HUGE if setting.above is None else setting.above + _TINY
        below = _HUGE if setting.below is None else setting.below
        bounds = Field(strict=True, ge=setting.least, le=setting.most, gt=above, lt=below)
        return Annotated[float, bounds], f"a finite number{_in_words(setting.least, setting)}"
    if kind is Path:
        return Annotated[Path, BeforeValidator(partial(check_path, setting.name))], "a path"
    if kind == list[str]:
        listed = BeforeValidator(partial(_as_list, setting.name))
        return Annotated[
            list[Annotated[StrictStr, Field(min_length=1)]], listed
        ], "a name, or a list of names"
    return kind, f"a {getattr(kind, '__name__', kind)}"


def _in_words(least: int | None, setting: "Setting") -> str:
    bounds = {"at least": least, "above": setting.above, "at most": setting.most, "below": setting.below}
    phrases = [f"{words} {bound:,}" for words, bound in bounds.items() if bound is not None]
    return f" that is {' and '.join(phrases)}" if phrases else ""


def _as_list(name: str, names: Any) -> list[Any]:
    return [names] if isinstance(names, str) else check_ordered(name, names)
