"""The shared tokens as a file on which gensim's `corpus_file` mode trains every token exactly once.

Only that mode fills many cores, since no Python thread feeds it. On ordinary text it is inexact: workers
start at equal byte offsets and stop after equal numbers of words, so some text is seen twice and some never,
and a batch drops what it reads past 10,000 words. Here every word is a code of one width, and every batch is
padded to one length with a word that gensim does not know, so bytes, words and batches all divide evenly.
"""

from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glove_core.hashing import stream
from glove_core.mixing import read_stretch, stretch_count
from glove_core.tokens import LINE_END, Tokens

_BATCH_WORDS = 10_001  # gensim reads lines until it has more than 10,000 words
_MOST_REAL_WORDS = 9_999  # at 10,000 known words it stops, and would not count the padding
_CODE_WIDTH = 4
_DIGITS = ord("~") - ord("!")  # four such digits are enough for limits.MAX_VOCABULARY
_PADDING = ord("~")


class FileSize(NamedTuple):
    words: int  # padding included
    lines: int


def word_codes(size: int) -> list[str]:
    """What the file calls each word of a vocabulary."""
    return [code.decode() for code in _codes(np.arange(size)).view(f"S{_CODE_WIDTH}").ravel()]


def write_corpus(tokens: Tokens, path: Path, workers: int, seed: int) -> FileSize:
    """Writes the lines in a mixed order, and then empty batches until each worker has as many."""
    codes = _codes(np.arange(len(tokens.vocabulary.words)))
    batches = lines = 0
    with path.open("wb") as file:
        for ids in chain(mixed_batches(tokens, seed), repeat(np.empty(0, np.uint32))):
            if not len(ids) and batches % workers == 0:
                break
            is_word = ids != LINE_END
            ends_line = np.append(~is_word, True)[1:][is_word]
            text = np.full((_BATCH_WORDS, _CODE_WIDTH + 1), _PADDING, np.uint8)
            text[: len(ends_line), :-1] = codes.take(ids[is_word], axis=0)
            text[:, -1] = ord(" ")
            text[np.append(np.flatnonzero(ends_line), -1), -1] = ord("\n")
            file.write(text.data)
            batches += 1
            lines += int(ends_line.sum()) + 1
    return FileSize(batches * _BATCH_WORDS, lines)


def mixed_batches(tokens: Tokens, seed: int) -> Iterator[np.ndarray]:
    """Runs of whole lines, none of them empty. Only a line too long for a batch is cut."""
    tokens.store.verify()
    pending = np.empty(0, np.uint32)
    for number in range(stretch_count(tokens)):
        pending = np.concatenate([pending, read_stretch(tokens, number, stream(seed, number))])
        while len(pending) > _MOST_REAL_WORDS:
            ends = np.flatnonzero(pending[:_MOST_REAL_WORDS] == LINE_END)
            cut = ends[-1] + 1 if len(ends) else _MOST_REAL_WORDS
            yield pending[:cut]
            pending = pending[cut:]
    yield pending


def _codes(ids: np.ndarray) -> np.ndarray:
    return (ids[:, None] // _DIGITS ** np.arange(_CODE_WIDTH) % _DIGITS + ord("!")).astype(np.uint8)
