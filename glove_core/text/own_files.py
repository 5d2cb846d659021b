"""Recognising what `glove` writes, so that it is neither read as text nor mistaken for a user's file."""

import json
import math
import re
import struct
from contextlib import suppress
from pathlib import Path
from statistics import mode

from ..errors import GloveError
from ..files.store import MAGIC, stored_kind
from ..limits import MAX_VOCABULARY
from .streams import open_binary

VECTORS = "vectors"
VOCABULARY = "a vocabulary"
REPORT = "a report"
RECORDS = "co-occurrence records"
DAMAGED = "a damaged file of glove's"

_HEAD_BYTES = 1 << 18
_SAMPLE_LINES = 50
_RECORD = struct.Struct("<iid")
_BINARY_HEADER = re.compile(rb"\d{1,9} \d{1,6}\n\S+ ")
_TABLE_HEADER = re.compile(rb"word([,\t]d\d+)+\n")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
# Ids and codes may have a point too, but no sign and few decimals.
_WEIGHT = re.compile(rb"-\d+\.\d|\d\.\d{4}")
_NUMBER = re.compile(rb"-?\d+(\.\d+)?(e[-+]?\d+)?")
_WORD_AND_COUNT = re.compile(rb"([^ ]+) (\d{1,18})")


def own_kind(path: Path) -> str | None:
    """What a file holds, if it is of a kind that `glove` writes."""
    if str(path) == "-" or not path.is_file():
        return None
    try:
        with open_binary(path) as stream:
            head = stream.read(_HEAD_BYTES)
    except GloveError:  # an archive of many files, or one that its reader will explain
        return None
    if head.startswith(MAGIC):
        with suppress(GloveError):
            return stored_kind(path)
        return DAMAGED
    lines = head.splitlines()
    if len(head) == _HEAD_BYTES and len(lines) > 1:
        lines.pop()  # it is cut short
    if _TABLE_HEADER.match(head) or _is_binary_vectors(head) or _is_text_vectors(lines[:_SAMPLE_LINES]):
        return VECTORS
    if _is_vocabulary(lines):
        return VOCABULARY
    if _is_report(head):
        return REPORT
    return RECORDS if _is_records(head) else None


def _is_binary_vectors(head: bytes) -> bool:
    header = _BINARY_HEADER.match(head)
    return bool(header and _NOT_TEXT.search(head[header.end() :].decode(errors="replace"), 0, 4096))


def _is_text_vectors(lines: list[bytes]) -> bool:
    """Whether most lines are a word and equally many weights. One may be a header."""
    widths = []
    for line in filter(_WEIGHT.search, lines):
        numbers = re.split(rb"[ \t]+|(?<=.),", line.strip(), maxsplit=100)[1:100]
        # A weighted edge of a graph has a second id before its weight.
        if numbers and not numbers[0].isdigit() and all(map(_NUMBER.fullmatch, numbers)):
            widths.append(len(numbers))
    return bool(widths) and 2 * widths.count(mode(widths)) >= len(lines)


def _is_vocabulary(lines: list[bytes]) -> bool:
    """Whether these are distinct words with falling counts. Pairs of ids look alike, but do not fall."""
    counts = {}
    for line in lines:
        entry = _WORD_AND_COUNT.fullmatch(line)
        if not entry or entry[1] in counts:
            return False
        counts[entry[1]] = int(entry[2])
    is_sorted = len(counts) > 2 and list(counts.values()) == sorted(counts.values(), reverse=True)
    return is_sorted or any(word.isalpha() for word in counts)


def _is_report(head: bytes) -> bool:
    with suppress(ValueError, RecursionError):
        match json.loads(head) if head.startswith(b"{") else None:
            case {"cost": list(), "settings": dict()}:
                return True
            case {"usage": dict(), **others}:
                return others.keys() <= {"warnings"}
    return False


def _is_records(head: bytes) -> bool:
    if not head or len(head) % _RECORD.size:
        return False
    return all(
        0 < word <= MAX_VOCABULARY and 0 < context <= MAX_VOCABULARY and 1e-40 < value < math.inf
        for word, context, value in _RECORD.iter_unpack(head)
    )
