"""How large a corpus, its vocabulary and its counts will be, from the size of its files."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from .inputs import Corpus, Shard
from .sources import public_name

# Measured on English Wikipedia with a minimum count of 5 and a symmetric window of 10.
_TOKENS, _WORDS, _NONZEROS = 16.6e6, 72_000, 48.4e6
_VOCABULARY_GROWTH = 0.55
_NONZERO_GROWTH = 0.8  # the paper's section 3.2

_TOKENS_PER_BYTE = 0.17
_PACKING = {".gz": 2.6, ".zip": 3.0, ".zst": 3.0, ".bz2": 3.5, ".xz": 3.7}
# The share of a file that is text to train on: the rest is markup, other languages and repeats.
_TEXT_SHARE = {"mediawiki": 0.27, "wet": 0.27, "gigaword": 0.9}


@dataclass(frozen=True)
class Size:
    tokens: float
    words: float

    def nonzeros(self, window: int, symmetric: bool) -> float:
        pairs = self.tokens * window / 10 * (1 if symmetric else 0.55)
        return min(_NONZEROS * (pairs / _TOKENS) ** _NONZERO_GROWTH, self.words**2 / 2 + 1, pairs * 20)


def unpacked_bytes(shard: Shard) -> float:
    suffix = PurePosixPath(public_name(shard.batch.origins[0])).suffix
    return shard.batch.size / shard.part[1] * _PACKING.get(suffix, 1)


def shard_tokens(shard: Shard) -> float:
    return unpacked_bytes(shard) * _TEXT_SHARE.get(shard.reader.format, 1) * _TOKENS_PER_BYTE * shard.sample


def estimate_tokens(corpus: Corpus) -> float:
    capped = sum(shard_tokens(shard) for shard in corpus.shards if shard.capped)
    free = sum(shard_tokens(shard) for shard in corpus.shards if not shard.capped)
    tokens = free + min(capped, corpus.included_max_tokens or capped)
    return min(tokens, corpus.max_tokens or tokens)


def estimate_size(corpus: Corpus) -> Size:
    tokens = estimate_tokens(corpus)
    words = _WORDS * (tokens / _TOKENS * 5 / corpus.min_count) ** _VOCABULARY_GROWTH
    return Size(tokens, min(words, corpus.max_vocab))
