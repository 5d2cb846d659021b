"""Small corpora, and plain implementations to hold the fast ones to."""

import subprocess
import sys
from collections import Counter, defaultdict

import numpy as np
import pytest

from glove_core.count import counting
from glove_core.encode.merging import merge_shards
from glove_core.encode.shards import encode_shard
from glove_core.machine.simd import EIGHT, SIXTEEN
from glove_core.settings import CountSettings, Machine
from glove_core.tokens import LINE_END
from glove_core.train.kernel import CHUNK
from glove_core.train.schedule import Schedule

GLOVE = [sys.executable, "-m", "glove_core.cli"]
# Either width runs on any processor, which splits a vector as it needs.
every_kernel = pytest.mark.parametrize("lanes", [EIGHT, SIXTEEN], ids=["eight lanes", "sixteen lanes"])


def glove(*arguments, **options):
    return subprocess.run([*GLOVE, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def zipf_lines(lines, words, seed=0, longest=30):
    random = np.random.default_rng(seed)
    odds = 1 / np.arange(1, words + 1)
    ids = random.choice(words, (lines, longest), p=odds / odds.sum())
    return [[f"w{word}" for word in line[: random.integers(longest)]] for line in ids.tolist()]


def as_text(lines):
    return "".join(" ".join(line) + "\n" for line in lines)


def encode(folder, lines, name="tokens", shards=1, **options):
    paths = [folder / f"{name}-{k}" for k in range(shards)]
    for k, path in enumerate(paths):
        encode_shard(
            [as_text(lines[len(lines) * k // shards : len(lines) * (k + 1) // shards]).encode()], path
        )
    return merge_shards(paths, folder / name, **{"min_count": 1, **options})


def count(tokens, output, parts=(), threads=None, **settings):
    return counting.count(tokens, output, CountSettings(**settings), Machine(threads), parts)


def lines_of(tokens):
    ids = np.concatenate(list(tokens.chunks()))
    lines = np.split(ids, np.flatnonzero(ids == LINE_END) + 1)[:-1]
    return [[tokens.vocabulary.words[word] for word in line[:-1]] for line in lines]


def naive_vocabulary(lines, min_count=1):
    counts = Counter(word for line in lines for word in line)
    return sorted(
        (word for word in counts if counts[word] >= min_count), key=lambda w: (-counts[w], w.encode())
    )


def naive_counts(lines, words, window, symmetric=True, weighting="harmonic"):
    ids, cells = {word: index for index, word in enumerate(words)}, defaultdict(float)
    for line in lines:
        known = [ids[word] for word in line if word in ids]
        for right in range(len(known)):
            for left in range(max(0, right - window), right):
                weight = 1 / (right - left) if weighting == "harmonic" else 1
                cells[known[left], known[right]] += weight
                if symmetric:
                    cells[known[right], known[left]] += weight
    return dict(cells)


def visiting_order(counts, seed, iteration):
    """(word, context, X) in the order in which one thread would train them, round by round."""
    tiling, matrix = counts.tiling, counts.to_scipy().tocoo()
    slot, tiles = tiling.slot_of_word, defaultdict(list)
    for i, j, x in sorted(
        zip(matrix.row, matrix.col, matrix.data, strict=True), key=lambda c: (slot[c[0]], slot[c[1]])
    ):
        tiles[i % tiling.blocks, j % tiling.blocks].append((i, j, float(x)))
    for shift in Schedule.shuffled(tiling.blocks, seed, iteration).shifts:
        for block in range(tiling.blocks):
            tile = tiles[block, (block + shift) % tiling.blocks]
            for start in range(0, len(tile), CHUNK):
                chunk = tile[start : start + CHUNK]
                half = (len(chunk) + 1) // 2
                yield from (chunk[visit // 2 + visit % 2 * half] for visit in range(len(chunk)))
