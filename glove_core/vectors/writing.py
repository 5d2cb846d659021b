"""Writing vector files: GloVe text, word2vec text and binary, tables, and our own."""

import csv
import gzip
import io
import re
from itertools import chain
from pathlib import Path
from typing import Literal

import numpy as np

from ..errors import GloveError
from ..files.output import atomic_file, check_writable
from ..files.store import write_store
from ..limits import MAX_DIM, check_choice
from .detection import reads_as_text
from .numbers import has_extra_numbers

VectorFormat = Literal["glove", "word2vec", "word2vec-binary", "csv", "tsv", "native"]

KIND, VERSION = "vectors", 1
_LONGEST_WORD = 100_000
_VALUES_PER_WRITE = 1 << 16
_SEPARATORS = {"csv": ",", "tsv": "\t"}
_OTHER_PACKING = re.compile(r"\.(bz2|xz|zst|lz4|zip|7z|rar|tar|tgz|np[yz])")
_OTHER_FORMAT = re.compile(
    r"\.(pth?|pkl|pickle|joblib|kv|model|wordvectors|magnitude|ftz|h5|hdf5?|keras|ckpt|pb|safetensors|onnx|gguf"
    r"|parquet|pq|feather|arrow|msgpack|db|sqlite3?|mat|rds|rdata|(nd)?jsonl?|xml|ya?ml|html?|xls[xm]?|ods)"
)
_BY_SUFFIX: dict[str, VectorFormat] = {
    ".glove": "native",
    ".bin": "word2vec-binary",
    ".vec": "word2vec",
    ".w2v": "word2vec",
    ".csv": "csv",
    ".tsv": "tsv",
}


def write_vectors(words: list[str], matrix: np.ndarray, path: Path, format: VectorFormat | None) -> None:
    """Write a file that `read_vectors` reads back, or refuse and write nothing."""
    format = output_format(path, format)
    _check_contents(words, matrix, path, format)
    if format == "native":
        with write_store(path, KIND, VERSION) as store:
            store.append_words("words", words)
            store.append("matrix", matrix.astype("<f4", copy=False))
        return

    dim = matrix.shape[1]
    step = _VALUES_PER_WRITE // dim
    blocks = (
        _block(words[start : start + step], matrix[start : start + step], format)
        for start in range(0, len(words), step)
    )
    head = _header(len(words), dim, format) + next(blocks)
    if format == "glove" and not reads_as_text(head, dim, path):
        remedy = "Write a .glove or .csv file."
        raise GloveError("the first words would be misread as text", remedy, path=path)
    with atomic_file(path) as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as packed:
                packed.writelines(chain([head], blocks))
        else:
            file.writelines(chain([head], blocks))


def output_format(path: Path, format: VectorFormat | None = None) -> VectorFormat:
    """The format to write to `path`. Call it before long work, to refuse an impossible output early."""
    check_writable(path)
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if _OTHER_PACKING.fullmatch(suffix) or (format is None and _OTHER_FORMAT.fullmatch(suffix)):
        remedy = "End the name in .txt, .vec, .bin, .csv, .tsv or .glove; add .gz to compress."
        raise GloveError(f"vectors are not written as {suffix}", remedy, path=path)
    if format is None:
        format = _BY_SUFFIX.get(suffix, "glove")
    check_choice("the vector format", format, VectorFormat)
    if format == "native" and name.endswith(".gz"):
        raise GloveError("the native format is not written compressed", "Leave out .gz.", path=path)
    return format


def is_storable(word: str) -> bool:
    """Whether a word can be stored as a line of UTF-8, which has no lone surrogates."""
    return bool(word) and "\n" not in word and word.encode(errors="ignore").decode() == word


def first_non_finite(matrix: np.ndarray) -> int | None:
    # The extremes show a NaN or an infinity without a mask as large as the matrix.
    if np.isfinite(matrix.min()) and np.isfinite(matrix.max()):
        return None
    return int(np.argmin(np.isfinite(matrix).all(axis=1)))


def repeated_rows(words: list[str]) -> list[int]:
    if len(set(words)) == len(words):
        return []
    first: dict[str, int] = {}
    return [row for row, word in enumerate(words) if first.setdefault(word, row) != row]


def _check_contents(words: list[str], matrix: np.ndarray, path: Path, format: VectorFormat) -> None:
    dim = matrix.shape[1]
    if not words or not 1 <= dim <= MAX_DIM:
        remedy = f"Give at least one word, and 1 to {MAX_DIM:,} dimensions."
        raise GloveError(f"there are {len(words)} words of {dim} dimensions", remedy, path=path)
    if (row := first_non_finite(matrix)) is not None:
        raise GloveError(f"the vector of {words[row]!r} is not finite", "Remove it.", path=path)
    if repeats := repeated_rows(words):
        raise GloveError(f"{words[repeats[0]]!r} has two vectors", "Remove one.", path=path)
    for word in words:
        # One quick test passes nearly every word.
        if not (word.isprintable() and 0 < len(word) < _LONGEST_WORD and " " not in word):
            _check_odd_word(word, path, format)


def _check_odd_word(word: str, path: Path, format: VectorFormat) -> None:
    if not is_storable(word) or len(word) >= _LONGEST_WORD:
        cause = f"the word {word[:60]!r} is empty, too long, not text or has a line break"
        raise GloveError(cause, "Rename or remove it.", path=path)
    if format != "native" and word != word.strip(" \t"):
        raise GloveError(f"{word!r} would lose the space at its end", "Write a .glove file.", path=path)
    if format.startswith("word2vec") and " " in word:
        cause = f"word2vec's formats cannot hold the space in {word!r}"
        raise GloveError(cause, "Write GloVe text or a .glove file, or rename the word.", path=path)
    if format == "glove" and has_extra_numbers(re.split("[ \t]+", word), ["0.000000"]):
        cause = f"a part of {word!r} would be read as one of its numbers"
        raise GloveError(cause, "Write a .glove or .csv file.", path=path)
    if format in _SEPARATORS and re.search("[\0\t\r]", word):
        cause = f"a table would lose the control character in {word!r}"
        raise GloveError(cause, "Write a .glove file.", path=path)


def _header(words: int, dim: int, format: VectorFormat) -> bytes:
    if format in _SEPARATORS:
        return _SEPARATORS[format].join(["word", *(f"d{n}" for n in range(1, dim + 1))]).encode() + b"\n"
    return b"" if format == "glove" else f"{words} {dim}\n".encode()


def _block(words: list[str], rows: np.ndarray, format: VectorFormat) -> bytes:
    if format in _SEPARATORS:
        return _table_block(words, rows, _SEPARATORS[format])
    return _binary_block(words, rows) if format == "word2vec-binary" else _text_block(words, rows)


def _table_block(words: list[str], rows: np.ndarray, separator: str) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, delimiter=separator, lineterminator="\n")
    for word, row in zip(words, rows.tolist(), strict=True):
        table.writerow([word, *(f"{value:.9g}" for value in row)])  # nine digits keep a float32 exact
    return text.getvalue().encode()


def _text_block(words: list[str], rows: np.ndarray) -> bytes:
    from .kernels import FORMATTED_BYTES, LARGEST_FORMATTED, format_rows

    if np.abs(rows).max() >= LARGEST_FORMATTED:
        template = "%s" + " %f" * rows.shape[1] + "\n"
        return "".join(
            template % (word, *row) for word, row in zip(words, rows.tolist(), strict=True)
        ).encode()
    encoded = np.frombuffer("\n".join([*words, ""]).encode(), np.uint8)
    text = np.empty(len(encoded) + rows.size * FORMATTED_BYTES, np.uint8)
    return text[: format_rows(encoded, np.require(rows, requirements=("C", "W")), text)].tobytes()


def _binary_block(words: list[str], rows: np.ndarray) -> bytes:
    pairs = zip(words, rows.astype("<f4"), strict=True)
    return b"".join(b"%b %b\n" % (word.encode(), row.tobytes()) for word, row in pairs)
