"""Limits on input, set above what real users bring. docs/formats.md lists them."""

from numbers import Integral
from typing import get_args

from .errors import GloveError

MAX_TOKEN_BYTES = 1000
MAX_DIM = 10_000
MAX_WINDOW = 1000
MAX_VOCABULARY = 1 << 26
MAX_RECORD_BYTES = 256 << 20
MAX_NESTING = 100


def check_range(name: str, value: int, least: int, most: int | None = None) -> None:
    if not isinstance(value, Integral) or value < least or (most is not None and value > most):
        allowed = f"of {least} or more" if most is None else f"from {least} to {most:,}"
        raise GloveError(f"{name} is {value!r}", f"Use a whole number {allowed}.")


def check_choice(name: str, value: str, literal: object) -> None:
    if value not in get_args(literal):
        raise GloveError(f"{name} is {value!r}", f"Use {' or '.join(map(repr, get_args(literal)))}.")
