"""Stanford's co-occurrence file: 16-byte records of two word ids, counted from 1, and a value."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .counts import Counts
from .errors import GloveError
from .output import atomic_file, check_outputs
from .vocabulary import Vocabulary

RECORD = np.dtype([("word", "<i4"), ("context", "<i4"), ("value", "<f8")])
_CHUNK = 1 << 18


def write_records(counts: Counts, path: Path) -> None:
    """Sorted by word and context, as `cooccur` writes them."""
    check_outputs(files=[path])
    starts = np.concatenate([[0], np.cumsum(counts.row_lengths())]) * RECORD.itemsize
    with atomic_file(path) as file:
        for ids, rows in counts.row_blocks():
            rows.sort_indices()
            for word, start, stop in zip(ids, rows.indptr[:-1], rows.indptr[1:], strict=True):
                records = np.empty(stop - start, RECORD)
                records["word"], records["context"] = word + 1, rows.indices[start:stop] + 1
                records["value"] = rows.data[start:stop]
                file.seek(starts[word])
                file.write(records.tobytes())


def import_records(
    path: Path, vocabulary: Vocabulary, output: Path, *, threads: int | None = None, memory: int | None = None
) -> Counts:
    """Reads the output of `cooccur` or of `shuffle`."""
    from .count_import import import_cells

    return import_cells(_read_records(path, len(vocabulary)), vocabulary, output, threads, memory)


def _read_records(path: Path, words: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    from .count_import import usable_values

    done = 0
    with path.open("rb") as file:
        while data := file.read(_CHUNK * RECORD.itemsize):
            if len(data) % RECORD.itemsize:
                cause = f"the file is cut short, or is not made of {RECORD.itemsize}-byte records"
                raise GloveError(cause, "Run cooccur again.", path=path)
            records = np.frombuffer(data, RECORD)
            ids = np.stack([records["word"], records["context"]]) - 1
            for good, cause, remedy in (
                (
                    ((ids >= 0) & (ids < words)).all(axis=0),
                    f"ids run from 1 to {words:,}",
                    "Give its own vocabulary.",
                ),
                (usable_values(records["value"]), "counts are positive and finite", "Run cooccur again."),
            ):
                if not good.all():
                    bad = int(good.argmin())
                    raise GloveError(
                        f"record {done + bad + 1:,} is {records[bad].item()}, but {cause}", remedy, path=path
                    )
            yield ids[0], ids[1], records["value"].copy()
            done += len(records)
    if not done:
        raise GloveError("the file has no records", "Run cooccur again, on more text.", path=path)
