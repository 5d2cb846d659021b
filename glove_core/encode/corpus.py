"""From a user's corpus, as files or as lists of tokens, to an encoded corpus."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import GloveError
from ..files.output import scratch_folder
from ..limits import check_path, wrong_argument
from ..machine.resources import spare_memory, usable_threads
from ..progress import progress
from ..settings import Machine, TextSettings, VocabularySettings
from ..text.corpus import corpus_paths, longest_document, matching_paths, read_corpus
from ..text.decoding import normalize
from ..text.texts import Texts, as_words
from ..text.tokenizer import tokenize_corpus
from ..text.vocabulary_files import read_vocabulary
from ..tokens import Tokens
from .merging import merge_shards
from .shards import encode_shard

Corpus = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | Iterable[Iterable[str | int]] | Texts

_PATHS_OR_TOKENS = (
    "Give paths, or a list of tokens for each sentence, such as line.split(). For strings, use fit_texts."
)
_TOKENIZER_BYTES = 160 << 20  # a tokeniser's process, with its cache and the text on its way
_BLOCK_BYTES = 1 << 20


def encode_corpus(
    corpus: Corpus, output: Path, settings: TextSettings, cuts: VocabularySettings, machine: Machine
) -> Tokens:
    vocabulary = read_vocabulary(cuts.vocab) if cuts.vocab else None
    items, memory = _items(corpus), machine.memory
    first: Any = next(items, [])
    items, threads, shard_memory = chain([first], items), usable_threads(machine.threads), memory
    if isinstance(first, str | os.PathLike | Texts):
        if memory and settings.tokenizer == "ptb":
            threads = max(1, min(threads, spare_memory(memory, 0, "encoding") // 2 // _TOKENIZER_BYTES))
            shard_memory = memory - (threads * _TOKENIZER_BYTES if threads > 1 else 0)
        if isinstance(first, Texts):
            text = first.blocks(settings.unwrap)
        else:
            text = _read_files(
                corpus_paths([_path(item) for item in items]), settings, longest_document(memory)
            )
        blocks = tokenize_corpus(text, settings, threads)
    else:
        blocks = _join_tokens(items)
    with scratch_folder(output) as scratch:
        encode_shard(blocks, scratch / "shard", memory=shard_memory)
        return merge_shards(
            [scratch / "shard"],
            output,
            min_count=cuts.min_count,
            max_vocab=cuts.max_vocab,
            vocabulary=vocabulary,
            memory=memory,
        )


def _items(corpus: Corpus) -> Iterator[Any]:
    try:
        return iter([corpus] if isinstance(corpus, str | bytes | os.PathLike | Texts) else corpus)
    except TypeError:
        raise wrong_argument("the corpus", corpus, _PATHS_OR_TOKENS) from None


def _path(item: Any) -> Path:
    path = check_path("an item of the corpus", item)
    if isinstance(item, str) and (" " in item or "\n" in item) and not matching_paths(item):
        raise GloveError(f"{item[:60]!r} is not a path that exists", _PATHS_OR_TOKENS)
    return path


def _read_files(paths: list[Path], settings: TextSettings, longest: int) -> Iterator[bytes]:
    size = sum(path.stat().st_size for path in paths) if all(path.is_file() for path in paths) else None
    with progress("reading", size) as advance:
        for path in paths:
            yield from read_corpus(path, settings, longest=longest, advance=advance)


def _join_tokens(lines: Iterable[Iterable[str | int]]) -> Iterator[bytes]:
    block = bytearray()
    for number, line in enumerate(lines, 1):
        try:
            tokens = as_words(line)
            text = " ".join(tokens).encode()
        except (TypeError, UnicodeEncodeError):
            cause = f"item {number:,} of the corpus is not a list of tokens"
            raise GloveError(
                cause, "Give paths, or a list of strings or integers for each sentence."
            ) from None
        if len(text.translate(None, b" \t\n\r")) != len(text) - max(len(tokens) - 1, 0):
            token = next(token for token in tokens if set(token) & set(" \t\n\r"))
            cause = f"the token {token[:60]!r} in item {number:,} of the corpus holds a blank or a line break"
            raise GloveError(cause, "Join its parts with _, or leave it out.")
        block += (text if text.isascii() else normalize(text.decode()).encode()) + b"\n"
        if len(block) > _BLOCK_BYTES:
            yield bytes(block)
            block.clear()
    yield bytes(block)
