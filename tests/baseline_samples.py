"""Small corpora for the baselines' tests."""

from pathlib import Path

import numpy as np

from glove_core.encode.merging import merge_shards
from glove_core.encode.shards import encode_shard
from glove_core.tokens import Tokens


def encode(text: str, folder: Path, min_count: int = 1) -> Tokens:
    encode_shard([text.encode()], folder / "shard")
    return merge_shards([folder / "shard"], folder / "tokens", min_count=min_count)


def topical_text(lines: int, topics: int, words: int) -> str:
    """Lines of 1 to 40 words such as t3w17, each line from one topic."""
    random = np.random.default_rng(0)
    shares = 1 / np.arange(5, words + 5)
    text = []
    for topic in random.integers(topics, size=lines):
        drawn = random.choice(words, random.integers(1, 41), p=shares / shares.sum())
        text.append(" ".join(f"t{topic}w{word}" for word in drawn) + "\n")
    return "".join(text)
