"""From clean text to tokens: the one tokeniser that every model shares."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import regex

from ..errors import warn
from ..machine.resources import format_size, usable_threads
from ..settings import TextSettings, Tokenizer
from .segmentation import require_segmented

_BLOCKS_WITHOUT_WORKERS = 16
_PIECE_BYTES = 1 << 18
_LONGEST_TOKEN = 2 << 20
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
# The Treebank rules look across a blank only after a full stop.
_NEUTRAL_BLANK = regex.compile(rb"(?r)[^. \t][ \t]+(?=[^ \t])")
_PUNCTUATION = regex.compile(rb"(?r)[,;()\[\]{}\"|]|\xe3\x80[\x81\x82]|\xef\xbc\x8c")


def tokenize_corpus(
    blocks: Iterable[bytes], settings: TextSettings, threads: int | None = 1
) -> Iterator[bytes]:
    """Tokenise text to train on. Text with no spaces between its words is refused."""
    if settings.tokenizer == "ptb":
        blocks = require_segmented(_joined(blocks))
    return tokenize_blocks(
        blocks, tokenizer=settings.tokenizer, keep_case=settings.keep_case, threads=threads
    )


def tokenize_blocks(
    blocks: Iterable[bytes], *, tokenizer: Tokenizer = "ptb", keep_case: bool = False, threads: int | None = 1
) -> Iterator[bytes]:
    """Tokens separated by spaces or tabs, and lines by LF. No token spans two blocks.

    The tokens do not depend on `threads` or on where the input blocks were cut. "whitespace" keeps case.
    """
    blocks = _joined(blocks)
    if tokenizer == "whitespace":
        return _whole_tokens(blocks, splits_punctuation=False)
    # The rules' working memory is many times the size of the piece at hand.
    pieces = (block[at : at + _PIECE_BYTES] for block in blocks for at in range(0, len(block), _PIECE_BYTES))
    return _treebank(_whole_tokens(pieces, splits_punctuation=True), keep_case, usable_threads(threads))


def _treebank(blocks: Iterator[bytes], keep_case: bool, threads: int) -> Iterator[bytes]:
    from .splitter import Splitter

    # A small input is done before a worker could start.
    first = blocks if threads == 1 else islice(blocks, _BLOCKS_WITHOUT_WORKERS)
    yield from map(Splitter(keep_case).tokenize, first)
    if following := next(blocks, None):
        from .workers import tokenize_in_parallel

        yield from tokenize_in_parallel(chain([following], blocks), keep_case, threads)


def _joined(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Join small blocks. Each has a fixed cost in every later stage, which many small files would pay."""
    waiting = bytearray()
    for block in blocks:
        if not waiting and len(block) >= _PIECE_BYTES // 4:
            yield block
            continue
        waiting += block
        if len(waiting) >= _PIECE_BYTES // 4:
            yield bytes(waiting)
            waiting.clear()
    yield bytes(waiting)


def _whole_tokens(blocks: Iterable[bytes], splits_punctuation: bool) -> Iterator[bytes]:
    rest, lost = b"", 0
    for block in blocks:
        block = rest + block
        cut = block.rfind(b"\n") + 1
        has_blank = block.find(b" ", cut) >= 0 or block.find(b"\t", cut) >= 0
        if has_blank and (blank := _NEUTRAL_BLANK.search(block, cut)):
            cut = blank.end()
        if not cut and len(block) > _PIECE_BYTES:
            cut = max(block.rfind(b" "), block.rfind(b"\t")) + 1
            if not cut and splits_punctuation and (mark := _PUNCTUATION.search(block, len(rest))):
                block, cut = block[: mark.end()] + b" " + block[mark.end() :], mark.end() + 1
            if not cut and len(block) > _LONGEST_TOKEN:
                # One endless token. What is left of it is still too long, so the encoder counts it.
                kept = block[: _PIECE_BYTES // 2].decode(errors="ignore").encode()
                kept += block[-8:].lstrip(_CONTINUATION_BYTES)
                block, lost = kept, lost + len(block) - len(kept)
        if cut:
            yield block[:cut]
        rest = block[cut:]
    if rest:
        yield rest
    if lost:
        warn(f"dropped {format_size(lost)} from within tokens that are megabytes long")
