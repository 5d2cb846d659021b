"""Limits on input, set above what real users bring, and checks of arguments. See docs/formats.md."""

import os
import reprlib
from collections.abc import Hashable, Iterable, KeysView, Mapping, Set
from numbers import Integral, Real
from pathlib import Path
from typing import Any, get_args

from .errors import GloveError

MAX_TOKEN_BYTES = 1000
MAX_DIM = 10_000
MAX_WINDOW = 1000
MAX_VOCABULARY = 1 << 26
MAX_RECORD_BYTES = 256 << 20
MAX_NESTING = 100


def check_range(name: str, value: int, least: int, most: int | None = None) -> int:
    """Returns a plain int, because NumPy's can overflow and cannot be stored as JSON."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not is_whole or value < least or (most is not None and value > most):
        allowed = f"of {least} or more" if most is None else f"from {least} to {most:,}"
        raise wrong_argument(name, value, f"Use a whole number {allowed}.")
    return int(value)


def check_number(name: str, value: float, *, may_be_zero: bool = False) -> None:
    """A positive number that float32 holds with room to spare."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not (0 <= value < 1e30 if may_be_zero else 1e-30 < value < 1e30):
        allowed = "of 0 or more" if may_be_zero else "above 0"
        raise wrong_argument(name, value, f"Use a finite number {allowed}.")


def check_choice(name: str, value: str, literal: object) -> None:
    if not isinstance(value, str) or value not in get_args(literal):
        raise wrong_argument(name, value, f"Use {' or '.join(map(repr, get_args(literal)))}.")


def check_flag(name: str, value: bool) -> bool:
    if not (isinstance(value, Hashable) and value in {True, False}):
        raise wrong_argument(name, value, "Use True or False.")
    return bool(value)


def check_path(name: str, value: str | os.PathLike[str]) -> Path:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text or "\0" in text:
        raise wrong_argument(name, value, "Use a path, as a str or a pathlib.Path.")
    return Path(text)


def check_ordered(name: str, value: Iterable[Any]) -> list[Any]:
    """The items, in an order that the caller chose. A dict from words to their rows may be in any other."""
    unordered = isinstance(value, Set | Mapping) and not isinstance(value, KeysView)
    if unordered or isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise wrong_argument(name, value, "Use a list, in the order of the rows.")
    return list(value)


def wrong_argument(name: str, value: object, remedy: str) -> GloveError:
    return GloveError(f"{name} is {' '.join(reprlib.repr(value).split())}", remedy)
