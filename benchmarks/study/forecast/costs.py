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

_COUNTING_THREADS, _BAND_BYTES = 8, 1 << 30  # and what those threads sum their rows in
_MORE_WHEN_THINNED = 1.35  # non-zeros, since subsampling brings rarer words together

_TOKENS_PER_BYTE = 0.17
_PACKING = {".gz": 2.6, ".zip": 3.0, ".zst": 3.0, ".bz2": 3.5, ".xz": 3.7}
# The share of a file that is English text, not markup or other languages.
_TEXT_SHARE = {"mediawiki": 0.27, "wet": 0.5, "gigaword": 0.9}
# CCNet found 70% of a crawl's text repeated, and Dolma kept 15.8% of it after steps like ours.
_UNREPEATED_WEB = 0.3

# Seconds of one core for a unit of work. docs/performance.md says how each was measured.
_EXTRACT = 1.4e-7  # a byte of MediaWiki XML
_ENCODE = 5.8e-7  # a token
_FIND_REPEATS, _SELECT, _RENUMBER = 1.7e-8, 8e-9, 1e-8  # a token
_MERGE_WORD = 3e-7  # a distinct word of a shard
_COUNT_TOKEN, _COUNT_PLACE = 2.5e-8, 7.5e-9  # a token, and each place in its window
_ADD_CELL = 2.5e-8  # of a shard of counts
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
        words = min(_distinct_words(tokens, corpus.min_count), corpus.max_vocab)
    pairs = tokens * counting.window / 10 * (1 if counting.symmetric else 0.55)
    nonzeros = _NONZEROS * (pairs / _TOKENS) ** _NONZERO_GROWTH
    if counting.options.get("sample"):
        nonzeros *= _MORE_WHEN_THINNED
    return Size(tokens, words, min(nonzeros, words**2 / 2 + 1, pairs * 20))


def fetching(batch: Batch) -> Cost:
    return Cost(batch.size * _COPY)


def encoding(shard: Shard) -> Cost:
    tokens, is_dump = _shard_tokens(shard), shard.text["format"] == "mediawiki"
    seconds = _unpacked_bytes(shard) * _EXTRACT if is_dump else tokens / shard.sample**0.5 * _ENCODE
    return Cost(seconds, disk=tokens * 4, buffers=tokens * 8, reading=shard.batch.size)


def merging(corpus: Corpus) -> Cost:
    size, shards = size_of(Counting(corpus, window=1)), list(map(_shard_tokens, corpus.shards))
    encoded, words = sum(shards), sum(_distinct_words(tokens, min_count=0.5) for tokens in shards)
    drops, selects = corpus.drop_repeated_lines, corpus.drop_repeated_lines or bool(corpus.limits)
    kept, lines = size.tokens * 4, encoded / 10 if drops else 0  # the web has a line for ten tokens
    return Cost(
        merging_seconds(encoded, size.tokens, words, drops=drops, selects=selects),
        memory=size.words * 600 + lines / 8,
        disk=kept,
        buffers=2 * kept,
        reading=encoded * (12 if drops else 8) + (kept if selects else 0),
        # The lines' hashes go before the lines that are kept are copied.
        scratch=max(16 * lines - kept, kept if selects else 0),
    )


def merging_seconds(encoded: float, kept: float, words: float, *, drops: bool, selects: bool) -> float:
    """From the shards' tokens, those of them that are kept, and the sum of the shards' distinct words."""
    for_a_token = (_FIND_REPEATS if drops else 0) + (_SELECT if selects else 0)
    return encoded * for_a_token + words * _MERGE_WORD + kept * _RENUMBER


def counting_shard(counting: Counting) -> Cost:
    size, shards = size_of(counting), count_shards(counting)
    tokens = size.tokens / shards
    return Cost(
        _counting_seconds(tokens, counting.window),
        memory=size.words * 400,
        disk=size.nonzeros * 8 if shards == 1 else _partial_counts(size, shards) / shards,
        buffers=_BAND_BYTES + tokens * 16,
        max_threads=_COUNTING_THREADS,
        reading=tokens * 8,
        scratch=_spilled(size, shards),
    )


def counting_all(counting: Counting) -> Cost:
    """The cost of counting a small corpus, or of adding up the shards of a large one."""
    size, shards = size_of(counting), count_shards(counting)
    if shards == 1:
        return counting_shard(counting)
    return Cost(
        adding_seconds(size, shards),
        memory=size.words * 400,
        disk=size.nonzeros * 8,
        buffers=_BAND_BYTES + size.nonzeros,
        max_threads=_COUNTING_THREADS,
        reading=2 * _partial_counts(size, shards),  # each shard is checked and then read
    )


def adding_seconds(size: Size, shards: int) -> float:
    return _partial_counts(size, shards) / 12 * _ADD_CELL


def exporting_text(corpus: Corpus) -> Cost:
    tokens = size_of(Counting(corpus, window=1)).tokens
    return Cost(tokens / 3 * _ENCODE, disk=tokens * 6, reading=tokens * 8)


def exporting_counts(counting: Counting) -> Cost:
    size = size_of(counting).nonzeros * 16
    return Cost(size * _COPY, disk=size, reading=size)


def exporting_matrix(counting: Counting) -> Cost:
    return replace(exporting_counts(counting), memory=size_of(counting).nonzeros * 20)


def describing(row: Description) -> Cost:
    """The cost of a corpus's record. For the main corpus, up to half the text is counted again."""
    size = size_of(row.counting)
    seconds, memory = _counting_seconds(size.tokens, row.counting.window), size.words * 400
    if not row.table1:
        return Cost(seconds / 100, memory, max_threads=_COUNTING_THREADS)
    return Cost(
        seconds,
        memory + size.nonzeros / 2,
        buffers=_BAND_BYTES + size.tokens * 8,
        max_threads=_COUNTING_THREADS,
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


def _distinct_words(tokens: float, min_count: float) -> float:
    return float(_WORDS * (tokens / _TOKENS * 5 / min_count) ** _VOCABULARY_GROWTH)


def _counting_seconds(tokens: float, window: int) -> float:
    return tokens * (_COUNT_TOKEN + window * _COUNT_PLACE)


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
