"""What each job is expected to take, from the size of a corpus's files."""

import json
from dataclasses import replace
from math import ceil
from pathlib import PurePosixPath

from glove_baselines import Cost, Size
from glove_baselines.svd_method import cost as svd_cost
from glove_core.vectors.released import RELEASED

from ... import paths
from ...data.sources import public_name
from ...tasks.registry import TASKS
from ...tasks.task import Workload
from ..batches import Batch
from ..corpora import Corpus, Shard
from ..rows import Counting, Description, Evaluation, Training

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
_COPY = 2e-9  # a byte

# Writing shards and adding them up takes as long again as counting, so it must buy many more cores.
_COUNT_SHARD_TOKENS = 1_000_000_000
_MOST_COUNT_SHARDS = 32
_USUAL_BUFFER_BYTES = 8 << 30
_USUAL_DIM = 300  # of supplied vectors that do not say


def estimated_tokens(corpus: Corpus) -> float:
    tokens = 0.0
    for index, shard in reversed(list(enumerate(corpus.shards))):
        repeats_go = corpus.drop_repeated_lines and shard.text["format"] == "wet"
        tokens += _shard_tokens(shard) * (_UNREPEATED_WEB if repeats_go else 1)
        tokens = min(tokens, corpus.limits.get(index, tokens))
    return tokens


def count_shards(counting: Counting) -> int:
    by_size = min(ceil(estimated_tokens(counting.corpus) / _COUNT_SHARD_TOKENS), _MOST_COUNT_SHARDS)
    return counting.corpus.count_shards or max(by_size, 1)


def each_count_shard(counting: Counting, pattern: str = paths.COUNTS_SHARD) -> list[str]:
    """A file for each shard of a large corpus. A small one is counted whole."""
    if (shards := count_shards(counting)) == 1:
        return []
    return [pattern.format(**counting.wildcards, shard=shard + 1, shards=shards) for shard in range(shards)]


def size_of(counting: Counting) -> Size:
    """The size of the counts. Tokens and words are estimated until the corpus is encoded."""
    corpus = counting.corpus
    if (path := counting.path(paths.SIZE)).exists():
        measured = json.loads(path.read_bytes())
        tokens, words = measured["tokens"], measured["words"]
    else:
        tokens = estimated_tokens(corpus)
        words = min(
            _WORDS * (tokens / _TOKENS * 5 / corpus.min_count) ** _VOCABULARY_GROWTH, corpus.max_vocab
        )
    pairs = tokens * counting.window / 10 * (1 if counting.symmetric else 0.55)
    return Size(
        tokens, words, min(_NONZEROS * (pairs / _TOKENS) ** _NONZERO_GROWTH, words**2 / 2 + 1, pairs * 20)
    )


def fetching(batch: Batch) -> Cost:
    return Cost(batch.size * _COPY)


def encoding(shard: Shard) -> Cost:
    tokens, is_dump = _shard_tokens(shard), shard.text["format"] == "mediawiki"
    seconds = _unpacked_bytes(shard) * _EXTRACT if is_dump else tokens / shard.sample**0.5 * ENCODE
    return Cost(seconds, disk=tokens * 4, buffers=tokens * 8, reading=shard.batch.size)


def merging(corpus: Corpus) -> Cost:
    size, encoded = size_of(Counting(corpus, window=1)), sum(map(_shard_tokens, corpus.shards))
    kept = size.tokens * 4  # bytes of the lines that are kept, which limits make it copy
    cost = Cost(size.tokens / 8 * ENCODE, size.words * 600, kept, 2 * kept, reading=encoded * 8)
    if not corpus.drop_repeated_lines:
        return replace(cost, scratch=kept) if corpus.limits else cost
    scratch = kept + encoded * 0.8  # and a hash of every line, of which the web has one in ten tokens
    return replace(
        cost,
        seconds=cost.seconds + encoded / 8 * ENCODE,
        memory=cost.memory + encoded / 80,
        reading=encoded * 12 + scratch * 4,
        scratch=scratch,
    )


def counting_shard(counting: Counting) -> Cost:
    size, shards = size_of(counting), count_shards(counting)
    tokens = size.tokens / shards
    disk = size.nonzeros * 8 if shards == 1 else _partial_counts(size, shards) / shards
    cost = Cost(
        tokens * counting.window * _COUNT, size.words * 400, disk, tokens * 60, 16, reading=tokens * 8
    )
    return replace(cost, scratch=_spilled(size, shards))


def counting_all(counting: Counting) -> Cost:
    """The cost of counting a small corpus, or of adding up the shards of a large one."""
    size, shards = size_of(counting), count_shards(counting)
    if shards == 1:
        return counting_shard(counting)
    cost = Cost(size.nonzeros * 2 * _COUNT, size.words * 400, size.nonzeros * 8, size.tokens * 60, 16)
    # Each shard is checked and then read. With a large vocabulary, some are added up on disk first.
    scratch = size.nonzeros * 12 if size.words > _MANY_WORDS else 0
    return replace(cost, reading=2 * _partial_counts(size, shards), scratch=scratch)


def exporting_text(corpus: Corpus) -> Cost:
    tokens = size_of(Counting(corpus, window=1)).tokens
    return Cost(tokens / 2 * ENCODE, disk=tokens * 6, reading=tokens * 8)


def exporting_counts(counting: Counting) -> Cost:
    size = size_of(counting).nonzeros * 16
    return Cost(size * _COPY, disk=size, reading=size)


def exporting_matrix(counting: Counting) -> Cost:
    return replace(exporting_counts(counting), memory=size_of(counting).nonzeros * 20)


def describing(row: Description) -> Cost:
    """The cost of a corpus's record. For the main corpus, up to half the text is counted again."""
    size = size_of(row.counting)
    seconds, memory = size.tokens * row.counting.window * _COUNT, size.words * 400
    if not row.table1:
        return Cost(seconds / 100, memory, max_threads=16)
    return Cost(
        seconds,
        memory + size.nonzeros / 2,
        buffers=size.tokens * 40,
        max_threads=16,
        reading=size.tokens * 8 + size.nonzeros * 16,
        scratch=_spilled(size, 2),
    )


def training(model: Training) -> Cost:
    """The cost that its method declares, or else an SVD's. A timed run counts again, and keeps snapshots."""
    size = size_of(model.counting)
    cost = (model.method.cost if model.method else svd_cost)(size, model.settings)
    if model.timing_threads and "counts" in model.reads:
        cost = replace(cost, scratch=max(cost.scratch, size.nonzeros * 8))
    return replace(cost, disk=cost.disk * max(1, len(model.snapshots)))


def scoring(row: Evaluation) -> Cost:
    """The cost of loading the vectors, and of each task that has sets."""
    words, dim, costs = _words(row), row.run.dim or _USUAL_DIM, []
    for task in dict.fromkeys(data.task for data in row.sets):
        sizes = [data.batch.size for data in row.sets if data.task == task and data.batch]
        costs.append(TASKS[task].cost(Workload(words, dim, sizes, row.fingerprint.sensitivity, row.options)))
    return replace(
        max(costs, key=lambda cost: cost.seconds),
        seconds=sum(cost.seconds for cost in costs),
        memory=words * (dim * 4 * 4 + 300) + max(cost.memory for cost in costs),
    )


def _words(row: Evaluation) -> float:
    if row.point:
        return size_of(Counting(row.point.corpus, window=1)).words
    if not (row.supplied and (batch := row.supplied.batch)):
        return 0
    if row.supplied.released and not batch.local:
        return RELEASED[row.supplied.released].words
    return batch.size / (row.run.dim or _USUAL_DIM) / 4


def _partial_counts(size: Size, parts: int) -> float:
    """The bytes of all parts together, which have many cells in common."""
    return size.nonzeros * 12 * float(parts ** (1 - _NONZERO_GROWTH))


def _spilled(size: Size, shards: int) -> float:
    """What one shard puts on disk if its text does not fit in memory."""
    spans = ceil(size.tokens / shards * 10 / _USUAL_BUFFER_BYTES)
    return _partial_counts(size, shards * spans) / shards if spans > 1 else 0


def _unpacked_bytes(shard: Shard) -> float:
    suffix = PurePosixPath(public_name(shard.batch.origins[0])).suffix
    return shard.batch.size / shard.part[1] * _PACKING.get(suffix, 1)


def _shard_tokens(shard: Shard) -> float:
    return _unpacked_bytes(shard) * _TEXT_SHARE.get(shard.text["format"], 1) * _TOKENS_PER_BYTE * shard.sample
