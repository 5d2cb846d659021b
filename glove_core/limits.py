"""Limits on input, set above what real users bring, and checks of arguments. See docs/formats.md."""

import os
import reprlib
from collections.abc import Iterable, KeysView, Mapping, Set
from numbers import Integral
from pathlib import Path
from typing import Any, get_args

from .errors import GloveError

MAX_TOKEN_BYTES = 1000
MAX_DIM = 10_000
MAX_ZEROS = 4  # drawn for each cell
MAX_WINDOW = 1000
MAX_VOCABULARY = 1 << 26
MAX_DOCUMENT_BYTES = 256 << 20
MAX_NESTING = 100


def check_range(name: str, value: int, least: int, most: int | None = None) -> int:
    """A whole number within the bounds, as a plain int: NumPy's can overflow and cannot be stored as JSON."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not is_whole or value < least or (most is not None and value > most):
        allowed = f"of {least} or more" if most is None else f"from {least} to {most:,}"
        raise wrong_argument(name, value, f"Use a whole number {allowed}.")
    return int(value)


def parse_count(text: str) -> int:
    scale = {"K": 10**3, "M": 10**6, "B": 10**9}.get(text[-1:].upper())
    try:
        return round(float(text[:-1]) * scale if scale else float(text))
    except (ValueError, OverflowError):
        raise GloveError(f"{text!r} is not a count", "Write it like 400000, 400k, 17M or 4.3B.") from None


def check_choice(name: str, value: str, literal: object) -> None:
    if not isinstance(value, str) or value not in get_args(literal):
        raise wrong_argument(name, value, f"Use {' or '.join(map(repr, get_args(literal)))}.")


def check_path(name: str, value: str | os.PathLike[str]) -> Path:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text or "\0" in text:
        raise wrong_argument(name, value, "Use a path, as a str or a pathlib.Path.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path would raise on an unknown user)


def check_ordered(name: str, value: Iterable[Any]) -> list[Any]:
    """The items, in an order that the caller chose. A dict from words to their rows may be in any other."""
    unordered = isinstance(value, Set | Mapping) and not isinstance(value, KeysView)
    if unordered or isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise wrong_argument(name, value, "Use a list, in the order of the rows.")
    return list(value)


def wrong_argument(name: str, value: object, remedy: str) -> GloveError:
    return GloveError(f"{name} is {' '.join(reprlib.repr(value).split())}", remedy)
