"""Which format a vector file has, judged by its first bytes, or why it is no such file."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path

import numpy as np

from ..errors import GloveError
from ..limits import MAX_VOCABULARY
from ..text.archives import packing, peek
from ..text.decoding import Decoder, kind_of_file
from .numbers import is_number, is_printed, is_usual
from .parsing import FORMATS, MAX_ROW_BYTES, SAMPLE_ROWS, RowFormat, checked_dim, split_fields
from .tables import VectorTable, find_table

_HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*\n")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_SPARSE_ROW = re.compile(rb"\S+([ \t]+\d+:[-+.\de]+)+\s*")
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def plain_blocks(blocks: Iterator[bytes], path: Path) -> tuple[bytes, Iterator[bytes]]:
    """The file's head and all its blocks, out of UTF-16, and with LF where lines end in CR alone."""
    head, blocks = peek(blocks, MAX_ROW_BYTES)
    _refuse_models(head, path)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in head[:4]:
        head, blocks = peek(Decoder(head, str(path)).transcode(blocks), MAX_ROW_BYTES)
    if b"\n" not in head:
        head, blocks = peek((block.replace(b"\r", b"\n") for block in blocks), MAX_ROW_BYTES)
    return head, blocks


def find_format(head: bytes, path: Path) -> RowFormat | VectorTable:
    """The format of the rows in a file that starts with `head`."""
    mark = codecs.BOM_UTF8 if head.startswith(codecs.BOM_UTF8) else b""
    head = head.removeprefix(mark)
    if not head.strip():
        raise GloveError("the file is empty", "Give a file of word vectors.", path=path)
    header = _HEADER.match(head)
    body = head[header.end() :] if header else head
    _refuse_sparse(body, path)
    # pandas names two columns 0 and 1.
    has_header = header is not None and header.groups() != (b"0", b"1")
    if not (has_header or _is_glove_text(head)) and (table := find_table(head, path)):
        return table
    width = _usual_width(body)
    if header is None:
        if width == 0:
            raise GloveError("this is not a file of word vectors", FORMATS, path=path)
        return RowFormat(checked_dim(width, path), header=mark)

    promised, dim = int(header[1]), int(header[2])
    # "2 3" is no header above rows of one number: it is the word "2".
    whole = len(mark + head) < MAX_ROW_BYTES
    if width == 1 and (dim != 1 or (whole and body.strip().count(b"\n") + 1 != promised)):
        return RowFormat(1, header=mark)
    if promised > MAX_VOCABULARY:
        cause = f"the header promises {promised:,} words, and the limit is {MAX_VOCABULARY:,}"
        raise GloveError(cause, "Correct the header.", path=path, line=1)
    if width not in (0, dim) and _usual_width(body, lines=1) != dim:
        cause = f"the header promises {dim:,} dimensions, and the rows have {width:,}"
        raise GloveError(cause, "Correct the header, or remove it.", path=path, line=1)
    checked_dim(dim, path)
    if width == 0 and not _may_be_binary(body, dim):
        raise GloveError("the text below the header is not rows of numbers", FORMATS, path=path, line=2)
    return RowFormat(dim, width == 0, promised, mark + header[0])


def reads_as_text(head: bytes, dim: int, path: Path) -> bool:
    """Whether a reader would see rows of `dim` numbers from the first byte on."""
    is_plain = not (packing(head) or kind_of_file(head) or b"\0" in head[:4])
    try:
        return is_plain and find_format(head, path) == RowFormat(dim)
    except GloveError:
        return False


def _refuse_models(head: bytes, path: Path) -> None:
    # Before it had a magic number, a fastText model began with six small settings, its loss and its kind.
    settings = np.frombuffer(head[:32].ljust(32, b"\0"), "<u4")
    if head.startswith(_FASTTEXT_MAGIC) or (settings.max() < 30_000 and {*settings[6:]} <= {1, 2, 3, 4}):
        remedy = "Use its .vec file, or in gensim: load_facebook_vectors(path).save_word2vec_format(output)."
        raise GloveError("this is a fastText model, not a file of word vectors", remedy, path=path)
    if _is_bare_numbers(head):
        cause = "this holds binary numbers and no words, as the output of Stanford's glove -binary does"
        remedy = "Use its text file, vectors.txt, which Stanford's glove writes with -binary 0 or 2."
        raise GloveError(cause, remedy, path=path)
    if re.match(rb"\x80[\x02-\x05]", head):
        cause = "this is a pickle, such as gensim's save() writes, and loading it could run any code"
        remedy = "If you trust it, load it yourself and write its vectors with save_word2vec_format(output)."
        raise GloveError(cause, remedy, path=path)
    if kind := kind_of_file(head):
        raise GloveError(f"this is {kind}, not a file of word vectors", FORMATS, path=path)


def _is_bare_numbers(head: bytes) -> bool:
    """Whether a file is floats alone, like Stanford's. Digits make usual floats too, so text goes first."""
    sample = head[: min(len(head) // 8 * 8, 4096)]
    printable = len(re.findall(rb"[ -~\t\r\n]", sample))
    if len(sample) < 32 or printable > 0.7 * len(sample) or _HEADER.match(head):
        return False
    return any(is_usual(np.frombuffer(sample, real), 1e-12, 1e4).all() for real in ("<f8", "<f4"))


def _refuse_sparse(body: bytes, path: Path) -> None:
    lines = _first_lines(body)
    if 2 * sum(1 for line in lines if _SPARSE_ROW.fullmatch(line)) > len(lines):
        cause = "these are sparse vectors, written as index:value pairs"
        raise GloveError(cause, "Give dense vectors, with a number for every dimension.", path=path)


def _is_glove_text(head: bytes) -> bool:
    """Whether the rows end in numbers with six decimals, as we and Stanford write, whatever the words."""
    rows, dim = [line.decode("latin-1").split(" ") for line in _first_lines(head)], _usual_width(head)
    if len(head) >= MAX_ROW_BYTES and len(rows) < SAMPLE_ROWS:
        rows.pop()  # the head ends within it
    has_words = not all(is_printed(row[0]) for row in rows)
    return dim > 0 and has_words and all(is_printed(field) for row in rows for field in row[-dim:])


def _may_be_binary(body: bytes, dim: int) -> bool:
    """Whether rows may be binary. A few such numbers can pass for text, but have just the right length."""
    if _CONTROL.search(body) or re.fullmatch(rb"(?s)(?:[^ \n]+ .{%d}\n?){0,3}" % (4 * dim), body):
        return True
    return "\ufffd" in body.decode(errors="replace")[:-1]  # the head may end within a character


def _first_lines(text: bytes, count: int = SAMPLE_ROWS) -> list[bytes]:
    lines = (match[0] for match in re.finditer(rb"[^\n]+", text[:MAX_ROW_BYTES]))
    return list(islice(filter(bytes.strip, lines), count))


def _usual_width(text: bytes, lines: int = SAMPLE_ROWS) -> int:
    """How many numbers most of the first lines end in. Some words hold spaces, and some rows are damaged."""
    widths = Counter(map(_trailing_numbers, _first_lines(text, lines)))
    return widths.most_common(1)[0][0] if widths else 0


def _trailing_numbers(line: bytes) -> int:
    fields = split_fields(line)[1:]
    return sum(1 for _ in takewhile(is_number, reversed(fields)))
