"""The text columns of a Parquet file, a few rows at a time."""

from collections.abc import Iterator
from typing import IO

from ..errors import GloveError, needs_extra
from .text_columns import ColumnReader

SIGNATURE = b"PAR1\x15"
_BATCH_ROWS = 256


def parquet_texts(file: IO[bytes], name: str, reader: ColumnReader, part: tuple[int, int]) -> Iterator[str]:
    """The texts in part k of n of its row groups."""
    with needs_extra("pyarrow", "parquet"):
        import pyarrow
        import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        first = next(table.iter_batches(_BATCH_ROWS, use_threads=False), None)
        if first is None:
            return
        columns = [names[at] for at in reader.choose(names, [cells.to_pylist() for cells in first.columns])]
        groups = range(*(table.num_row_groups * k // part[1] for k in (part[0], part[0] + 1)))
        if not groups:
            return
        for batch in table.iter_batches(_BATCH_ROWS, groups, list(dict.fromkeys(columns)), use_threads=False):
            cells = [batch.column(column).to_pylist() for column in columns]
            for column, values in zip(columns, cells, strict=True):
                if not all(isinstance(value, str | None) for value in values):
                    raise GloveError(
                        f"the column {column!r} is not text", "Choose another --column.", path=name
                    )
            yield from map(reader.joined, zip(*cells, strict=True))
    except (pyarrow.ArrowException, OSError) as error:
        raise GloveError(f"cannot read this Parquet file ({error})", "Copy it again.", path=name) from None
