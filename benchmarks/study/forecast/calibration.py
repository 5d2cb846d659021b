"""How this machine's speed compares with that of the costs."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from timeit import timeit

from glove_baselines import Method, Size
from glove_core.progress import showing_progress
from glove_core.settings import CountSettings, Machine

from ...tasks.analogy.task import SECONDS_PER_PRODUCT

_SAMPLE_WORDS, _SAMPLE_TOKENS, _SAMPLE_LINE = 30_000, 200_000, 100
_SAMPLE_SECONDS = 0.047  # to encode it, on the machine that the costs are from
_SAMPLES = 5


def measure_slowness(methods: Mapping[str, Method | None]) -> dict[str, list[float]]:
    """This machine's time over the expected time, in several small samples of each kind of work."""
    import numpy as np
    from threadpoolctl import threadpool_limits

    from glove_core.count.counting import count
    from glove_core.encode.merging import merge_shards
    from glove_core.encode.shards import encode_shard
    from glove_core.text.tokenizer import tokenize_blocks
    from glove_core.tokens import Tokens

    def encode(text: bytes) -> Tokens:
        encode_shard(tokenize_blocks([text]), folder / "shard")
        return merge_shards([folder / "shard"], folder / "tokens", min_count=1)

    weights, letters = 1 / np.arange(1, _SAMPLE_WORDS + 1), str.maketrans("0123456789", "etaoinshrd")
    words = [f"w{id}".translate(letters) for id in range(_SAMPLE_WORDS)]
    drawn = np.random.default_rng(0).choice(words, _SAMPLE_TOKENS, p=weights / weights.sum())
    text = "".join(" ".join(line) + ".\n" for line in drawn.reshape(-1, _SAMPLE_LINE)).encode()
    matrix = np.ones((1500, 1500), np.float32)
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1), showing_progress(False):
        folder = Path(scratch)
        tokens = encode(text)
        counts = count(tokens, folder / "counts", CountSettings(), Machine(threads=1))
        size = Size(tokens.total, len(tokens.vocabulary), counts.nonzeros)
        slowness = defaultdict(list)
        # In turns, so that a slow moment spoils one sample of each and not all of one.
        for _ in range(_SAMPLES):
            slowness["text"].append(_seconds(lambda: encode(text)) / _SAMPLE_SECONDS)
            slowness["products"].append(
                2 * _seconds(lambda: matrix @ matrix) / (1500**3 * SECONDS_PER_PRODUCT)
            )
            for name, method in methods.items():
                if not (method and method.calibrate):
                    continue
                for settings in method.calibrations:
                    cost, seconds = method.cost(size, settings), method.calibrate(tokens, counts, settings)
                    slowness[name + cost.engine].append(seconds / cost.seconds)
    return slowness


def _seconds(work: Callable[[], object]) -> float:
    # Processor time, so that whatever else runs just now does not enter the forecast.
    return timeit(work, timer=time.process_time, number=1)
