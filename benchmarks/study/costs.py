"""What the stages around training are expected to take, from the size of a corpus's files."""

import json
from dataclasses import replace
from math import ceil
from pathlib import PurePosixPath

from glove_baselines import Cost, Size

from ..data.sources import public_name
from .folder import StudyFolder
from .inputs import Corpus, Shard
from .rows import MOST_BUFFER_BYTES

# Measured on English text with a minimum count of 5 and a symmetric window of 10.
_TOKENS, _WORDS, _NONZEROS = 16.6e6, 72_000, 40e6
_VOCABULARY_GROWTH = 0.55
_NONZERO_GROWTH = 0.7  # fits wiki100m, open1b and their samples. The paper's section 3.2 has 0.8

_MANY_WORDS = 500_000

_TOKENS_PER_BYTE = 0.17
_PACKING = {".gz": 2.6, ".zip": 3.0, ".zst": 3.0, ".bz2": 3.5, ".xz": 3.7}
# The share of a file that is English text, not markup or other languages.
_TEXT_SHARE = {"mediawiki": 0.27, "wet": 0.5, "gigaword": 0.9}
# CCNet found 70% of a crawl's text repeated, and Dolma kept 15.8% of it after steps like ours.
_UNREPEATED_WEB = 0.3

# Seconds of one core of a recent server, for a unit of work.
_EXTRACT = 3e-7  # a byte of MediaWiki XML
ENCODE = 4e-7  # a token
_COUNT = 1.2e-8  # a token and a place in its window
MULTIPLY = 4e-11  # a multiplication in a matrix product, and its share of finding the best answer
_TAG = 6e-5  # a byte of NER training data, with vectors
COPY = 2e-9  # a byte


def estimated_tokens(corpus: Corpus) -> float:
    tokens = 0.0
    for index, shard in reversed(list(enumerate(corpus.shards))):
        repeats_go = corpus.drop_repeated_lines and shard.reader.format == "wet"
        tokens += _shard_tokens(shard) * (_UNREPEATED_WEB if repeats_go else 1)
        tokens = min(tokens, corpus.limits.get(index, tokens))
    return tokens


def size_of(corpus: Corpus, folder: StudyFolder, window: int, symmetric: bool = True) -> Size:
    """Tokens and words are measured once the corpus is encoded, and estimated until then."""
    if (path := folder.corpus(corpus.key, "size.json")).exists():
        measured = json.loads(path.read_bytes())
        tokens, words = measured["tokens"], measured["words"]
    else:
        tokens = estimated_tokens(corpus)
        words = min(
            _WORDS * (tokens / _TOKENS * 5 / corpus.min_count) ** _VOCABULARY_GROWTH, corpus.max_vocab
        )
    pairs = tokens * window / 10 * (1 if symmetric else 0.55)
    return Size(
        tokens, words, min(_NONZEROS * (pairs / _TOKENS) ** _NONZERO_GROWTH, words**2 / 2 + 1, pairs * 20)
    )


def encoding(shard: Shard) -> Cost:
    tokens, is_dump = _shard_tokens(shard), shard.reader.format == "mediawiki"
    seconds = _unpacked_bytes(shard) * _EXTRACT if is_dump else tokens / shard.sample**0.5 * ENCODE
    return Cost(seconds, disk=tokens * 4, buffers=tokens * 8, reading=shard.batch.size)


def merging(corpus: Corpus, size: Size) -> Cost:
    encoded, repeats = sum(map(_shard_tokens, corpus.shards)), corpus.drop_repeated_lines
    # A copy of the lines that are kept, and a hash of every line, of which the web has one in ten tokens.
    scratch = size.tokens * 4 * (repeats or bool(corpus.limits)) + encoded * 0.8 * repeats
    return Cost(
        seconds=(size.tokens + encoded * repeats) / 8 * ENCODE,
        memory=size.words * 600 + encoded / 80 * repeats,
        disk=size.tokens * 4,
        buffers=size.tokens * 8,
        reading=encoded * 4 * (2 + repeats) + scratch * 4 * repeats,
        scratch=scratch,
    )


def counting(size: Size, window: int, shards: int) -> Cost:
    """Of one shard of several, or of the whole."""
    tokens = size.tokens / shards
    disk = size.nonzeros * 8 if shards == 1 else _partial_counts(size, shards) / shards
    cost = Cost(tokens * window * _COUNT, size.words * 400, disk, tokens * 60, 16, reading=tokens * 8)
    return replace(cost, scratch=_spilled(size, shards))


def gathering(size: Size, shards: int) -> Cost:
    cost = Cost(size.nonzeros * 2 * _COUNT, size.words * 400, size.nonzeros * 8, size.tokens * 60, 16)
    # Each part is checked and then read. With a large vocabulary, some are added up on disk first.
    parts = _partial_counts(size, shards)
    return replace(cost, reading=2 * parts, scratch=size.nonzeros * 12 * (size.words > _MANY_WORDS))


def exporting(size: Size, kind: str) -> Cost:
    if kind == "text":
        return Cost(size.tokens / 2 * ENCODE, disk=size.tokens * 6, reading=size.tokens * 8)
    cells = size.nonzeros
    return Cost(cells * 16 * COPY, cells * 20 * (kind == "matrix"), cells * 16, reading=cells * 16)


def describing(size: Size, window: int, is_main: bool) -> Cost:
    """Of the main corpus, it counts up to half the text again."""
    seconds = size.tokens * window * (1 if is_main else 0.01) * _COUNT
    return Cost(
        seconds,
        size.nonzeros / 2 * is_main + size.words * 400,
        buffers=size.tokens * 40 * is_main,
        max_threads=16,
        reading=(size.tokens * 8 + size.nonzeros * 16) * is_main,
        scratch=_spilled(size, 2) * is_main,
    )


def scoring_words(words: float, dim: int, sensitivity: bool) -> Cost:
    return Cost(words * dim * 20_000 * (1 + sensitivity) * MULTIPLY, _vector_bytes(words, dim), max_threads=8)


def scoring_ner(words: float, dim: int, data_bytes: int, search: bool) -> Cost:
    training, width = data_bytes * 2 / 3, (dim / 50 if words else 0.4) * (6 if search else 1)
    return Cost(training * width * _TAG, _vector_bytes(words, dim) + training * 600 * min(width, dim / 50))


def _partial_counts(size: Size, parts: int) -> float:
    """The bytes of all parts together, which have many cells in common."""
    return size.nonzeros * 12 * float(parts ** (1 - _NONZERO_GROWTH))


def _spilled(size: Size, shards: int) -> float:
    """What one shard puts on disk if its text does not fit in memory."""
    spans = ceil(size.tokens / shards * 10 / MOST_BUFFER_BYTES)
    return _partial_counts(size, shards * spans) / shards if spans > 1 else 0


def _vector_bytes(words: float, dim: int) -> float:
    return words * (dim * 4 * 4 + 300)


def _unpacked_bytes(shard: Shard) -> float:
    suffix = PurePosixPath(public_name(shard.batch.origins[0])).suffix
    return shard.batch.size / shard.part[1] * _PACKING.get(suffix, 1)


def _shard_tokens(shard: Shard) -> float:
    return _unpacked_bytes(shard) * _TEXT_SHARE.get(shard.reader.format, 1) * _TOKENS_PER_BYTE * shard.sample
