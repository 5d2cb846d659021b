"""From a user's corpus, as files or as lists of tokens, to an encoded corpus."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from .encoding import check_cuts, encode_shard, merge_shards
from .errors import GloveError
from .limits import check_choice
from .output import scratch_folder
from .progress import progress
from .resources import spare_memory, usable_threads
from .text.corpus import expand_inputs, read_corpus
from .text.tokenizer import tokenize_blocks
from .tokens import Tokens
from .vocabulary import read_vocabulary

Tokenizer = Literal["ptb", "whitespace"]
Corpus = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | Iterable[Sequence[str]]

_TOKENIZER_BYTES = 160 << 20  # a tokeniser's process, with its cache and the text on its way
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class TextSettings:
    tokenizer: Tokenizer = "ptb"
    keep_case: bool = False
    format: str = "auto"
    encoding: str | None = None
    min_count: int = 5
    max_vocab: int | None = 400_000
    vocab: Path | None = None

    def __post_init__(self) -> None:
        check_choice("the tokeniser", self.tokenizer, Tokenizer)
        check_cuts(self.min_count, self.max_vocab)


def encode_corpus(
    corpus: Corpus, output: Path, settings: TextSettings, threads: int | None, memory: int | None
) -> Tokens:
    vocabulary = read_vocabulary(settings.vocab) if settings.vocab else None
    items: Iterator[Any] = iter([corpus] if isinstance(corpus, str | os.PathLike) else corpus)
    first: Any = next(items, [])
    items, threads, shard_memory = chain([first], items), usable_threads(threads), memory
    if isinstance(first, str | os.PathLike):
        if memory and settings.tokenizer == "ptb":
            threads = max(1, min(threads, spare_memory(memory, 0, "encoding") // 2 // _TOKENIZER_BYTES))
            shard_memory = memory - (threads * _TOKENIZER_BYTES if threads > 1 else 0)
        text = _read_files(expand_inputs([_path_name(item) for item in items]), settings)
        blocks = tokenize_blocks(
            text, tokenizer=settings.tokenizer, keep_case=settings.keep_case, threads=threads
        )
    else:
        blocks = _join_tokens(items)
    with scratch_folder(output) as scratch:
        encode_shard(blocks, scratch / "shard", memory=shard_memory)
        return merge_shards(
            [scratch / "shard"],
            output,
            min_count=settings.min_count,
            max_vocab=settings.max_vocab,
            vocabulary=vocabulary,
            memory=memory,
        )


def _path_name(item: object) -> str:
    if not isinstance(item, str | os.PathLike) or ("\n" in str(item) and not os.path.lexists(item)):
        remedy = "Give paths, or a list of tokens for each sentence, such as line.split()."
        raise GloveError(f"{repr(item)[:60]} is not a path", remedy)
    return os.fspath(item)


def _read_files(paths: list[Path], settings: TextSettings) -> Iterator[bytes]:
    size = sum(path.stat().st_size for path in paths) if all(path.is_file() for path in paths) else None
    with progress("reading", size) as advance:
        for path in paths:
            yield from read_corpus(path, format=settings.format, encoding=settings.encoding, advance=advance)


def _join_tokens(lines: Iterable[Sequence[str]]) -> Iterator[bytes]:
    block = bytearray()
    for number, line in enumerate(lines, 1):
        try:
            if isinstance(line, str):
                raise TypeError
            tokens = list(line)
            text = " ".join(tokens).encode()
        except (TypeError, UnicodeEncodeError):
            cause = f"item {number:,} of the corpus is not a list of tokens"
            raise GloveError(cause, "Give paths, or a list of valid strings for each sentence.") from None
        if len(text.translate(None, b" \t\n\r")) != len(text) - max(len(tokens) - 1, 0):
            token = next(token for token in tokens if set(token) & set(" \t\n\r"))
            cause = f"the token {token[:60]!r} in item {number:,} of the corpus holds a blank or a line break"
            raise GloveError(cause, "Join its parts with _, or leave it out.")
        block += text + b"\n"
        if len(block) > _BLOCK_BYTES:
            yield bytes(block)
            block.clear()
    yield bytes(block)
