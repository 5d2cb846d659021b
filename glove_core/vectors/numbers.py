"""How the numbers of a vector look, as text and as values. That tells them from words, counts and damage."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import GloveError

is_number = re.compile(
    r"[-+]?(?:(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?|nan(?:\(ind\))?|inf(?:inity)?)", re.I
).fullmatch
is_fraction = re.compile(r"[-+]?\d*[.,]\d+(e[-+]?\d+)?|[-+]?\de-\d+", re.I).fullmatch
is_printed = re.compile(r"-?\d+\.\d{6}").fullmatch  # by C's "%f", as we and Stanford write them


def to_float(number: str) -> float:
    return float(number.replace(",", ".").partition("(")[0])


def is_usual(values: np.ndarray, least: float = 1e-15, most: float = 1e15) -> np.ndarray:
    """Which values have a usual size. Bytes that are wrongly taken for floats have any size at all."""
    sizes = np.abs(values)
    return (sizes == 0) | ((sizes > least) & (sizes < most))


def has_extra_numbers(word: Sequence[str], numbers: Sequence[str]) -> bool:
    """Whether what precedes a row's numbers holds more of them: "water 0.5" does, and "route 66" not."""
    if all(map(is_printed, numbers)):
        # Among six decimals, "web 2.0" is a name. No name ends in a fraction under 1.
        extra = [bool(is_printed(field) or re.fullmatch(r"-?0\.\d+", field)) for field in word[1:]]
    elif any(map(is_fraction, numbers)):
        extra = [bool(is_number(field)) and not re.fullmatch(r"[2-9]|\d\d+", field) for field in word[1:]]
    else:
        extra = [bool(is_number(field)) for field in word[1:]]
    # Where a line break is missing, a whole row comes before the next word.
    return any(extra) and (extra[-1] or sum(extra) >= len(numbers) - 1)


def check_last_number(numbers: Sequence[str], path: Path, line: int) -> None:
    """Refuse a file that ends within a number. `numbers` are those of its last rows."""
    *others, last = (len(number.replace(",", ".").partition(".")[2]) for number in numbers)
    if len(set(others)) == 1 and others[0] >= 4 and sum(others) >= 6 and last < others[0]:
        cause = (
            f"the file seems cut short: it ends in {numbers[-1]}, and the others have {others[0]} decimals"
        )
        remedy = "Download or write it again. If that number is whole, end its line with a line break."
        raise GloveError(cause, remedy, path=path, line=line)
