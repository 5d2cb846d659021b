"""Texts that are already in memory, cleaned and tokenised as those of a file are."""

import math
import operator
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..errors import GloveError, warn
from ..limits import MAX_TOKEN_BYTES, wrong_argument
from ..settings import TextSettings, Tokenizer
from .paragraphs import paragraphs
from .tokenizer import tokenize_blocks

_BATCH = 2000


@dataclass(frozen=True)
class Texts:
    items: Iterable[Any]

    def __post_init__(self) -> None:
        # A string would give its letters, and a pandas table the names of its columns.
        is_table = getattr(self.items, "ndim", 1) != 1
        is_list = isinstance(self.items, Iterable) and not isinstance(self.items, str | bytes | Set | Mapping)
        if is_table or not is_list:
            raise wrong_argument("texts", self.items, "Give a list of strings, or one column of a table.")

    def cleaned(self, unwrap: bool) -> Iterator[bytes]:
        """Each text's lines. A missing value has none."""
        for number, item in enumerate(self.items, 1):
            if not (isinstance(item, str) or is_missing(item)):
                cause = f"text {number:,} is of type {type(item).__name__}"
                raise GloveError(cause, "Give strings. For lists of tokens, use fit.")
            yield paragraphs(item, unwrap) if isinstance(item, str) else b""

    def blocks(self, unwrap: bool) -> Iterator[bytes]:
        empty = 0
        for block in self.cleaned(unwrap):
            if not block:
                empty += 1
            yield block
        if empty:
            warn(f"skipped {empty:,} empty or missing text(s)")

    def tokens(self, settings: TextSettings) -> Iterator[list[str]]:
        """A list for each text. They are tokenised together, which is many times as fast."""
        cleaned = self.cleaned(settings.unwrap)
        while batch := list(islice(cleaned, _BATCH)):
            blocks = tokenize_blocks(batch, tokenizer=settings.tokenizer, keep_case=settings.keep_case)
            lines = iter(b"".join(blocks).replace(b"\t", b" ").split(b"\n"))
            for text in batch:
                tokens = b" ".join(islice(lines, text.count(b"\n"))).split(b" ")
                yield [token[:MAX_TOKEN_BYTES].decode(errors="ignore") for token in tokens if token]


def tokenize(
    text: str, *, tokenizer: Tokenizer = "ptb", keep_case: bool = False, unwrap: bool = False
) -> list[str]:
    """The tokens that training would make of `text`."""
    return next(Texts([text]).tokens(TextSettings(tokenizer, keep_case, unwrap=unwrap)))


def as_words(tokens: Iterable[Any]) -> list[str]:
    """A sentence's tokens, with integers as their digits. Anything else is a TypeError."""
    if isinstance(tokens, str | bytes | bytearray | Set | Mapping):  # the last two have no order of words
        raise TypeError
    listed = tokens.tolist() if isinstance(tokens, np.ndarray) else tokens
    return [token if isinstance(token, str) else _digits(token) for token in listed]


def _digits(token: Any) -> str:
    if isinstance(token, bool):
        raise TypeError
    return str(operator.index(token))


def is_missing(item: object) -> bool:
    """Whether a value is None, NaN, or one of pandas' own marks."""
    return item is None or (isinstance(item, float) and math.isnan(item)) or repr(item) in ("<NA>", "NaT")
