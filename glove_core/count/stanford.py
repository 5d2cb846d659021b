"""Stanford's co-occurrence file: 16-byte records of two word ids, counted from 1, and a value."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..counts import Counts
from ..errors import GloveError
from ..files.output import atomic_file, check_outputs
from ..settings import Machine
from ..vocabulary import Vocabulary
from .importing import USABLE, Cells, import_cells, usable_values

RECORD = np.dtype([("word", "<i4"), ("context", "<i4"), ("value", "<f8")])
_CHUNK = 1 << 18


def write_records(counts: Counts, path: Path) -> None:
    """Write the cells by word and context, as `cooccur` does. It takes less memory than counting did."""
    check_outputs(files=[path])
    starts = np.concatenate([[0], np.cumsum(counts.row_lengths())]) * RECORD.itemsize
    with atomic_file(path) as file:
        for words, contexts, values in counts.cells(_CHUNK):
            order = np.argsort(words.astype(np.int64) << 32 | contexts)
            records = np.empty(len(order), RECORD)
            records["word"], records["context"] = words[order] + 1, contexts[order] + 1
            records["value"] = values[order]
            for first, last in pairwise(np.flatnonzero(np.diff(records["word"], prepend=0, append=0))):
                file.seek(starts[records["word"][first] - 1])
                file.write(records[first:last].tobytes())


def import_records(path: Path, vocabulary: Vocabulary, output: Path, machine: Machine) -> Counts:
    """Store the output of `cooccur` or of `shuffle` as counts."""
    return import_cells(_read_records(path, len(vocabulary)), vocabulary, output, machine)


def _read_records(path: Path, words: int) -> Iterator[Cells]:
    done = 0
    with path.open("rb") as file:
        while data := file.read(_CHUNK * RECORD.itemsize):
            if len(data) % RECORD.itemsize:
                cause = f"the file is cut short, or is not made of {RECORD.itemsize}-byte records"
                raise GloveError(cause, "Run cooccur again.", path=path)
            records = np.frombuffer(data, RECORD)
            ids = np.stack([records["word"], records["context"]]) - 1
            in_range = ((ids >= 0) & (ids < words)).all(axis=0)
            for good, rule, remedy in (
                (in_range, f"ids run from 1 to {words:,}", "Give its own vocabulary."),
                (usable_values(records["value"]), USABLE, "Scale them, or run cooccur again."),
            ):
                if not good.all():
                    bad = int(good.argmin())
                    cause = f"record {done + bad + 1:,} is {records[bad].item()}, but {rule}"
                    raise GloveError(cause, remedy, path=path)
            yield ids[0], ids[1], records["value"].copy()
            done += len(records)
    if not done:
        raise GloveError("the file has no records", "Run cooccur again, on more text.", path=path)
