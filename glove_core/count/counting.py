"""Counting co-occurrences, with Stanford's semantics.

Words outside the vocabulary take no place in a window, and no window crosses a line break. Without
`symmetric`, X[i, j] counts the times that i is to the left of j. Weights are summed as integers and rounded
once, so the counts are the same bytes for any threads, shards and memory.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from ..counts import Counts
from ..errors import GloveError
from ..fields import stated
from ..files.output import scratch_folder
from ..files.store import Store
from ..machine.parallel import Team
from ..settings import CountSettings, Machine
from ..subsampling import keep_limits, thin
from ..tokens import LINE_END, Tokens, UncheckedTokens
from . import runs
from .row_kernels import Accumulator, index_positions, sum_windows, to_slots
from .rows import RowSource, Workers, cell_type
from .runs import RunPile, write_run
from .tile_writer import write_counts

_LONGEST_SPAN = 1 << 31  # positions within a span have 32 bits


class _Counter:
    """Turns stretches of a text into rows of X."""

    def __init__(self, tokens: Tokens, settings: CountSettings, machine: Machine) -> None:
        self.tokens, self.settings = tokens, settings
        self.workers = Workers.within(len(tokens.vocabulary), machine)
        self.unit = weight_unit(settings.window, int(tokens.vocabulary.counts.max()))
        self.meta = {"tokens": tokens.total, **stated(settings)}
        # What the parts of one count have in common.
        self.identity = {"unit": self.unit, "settings": self.meta, "ids": tokens.store.checksum("ids")}

    def rows(self, start: int, stop: int, scratch: Path) -> RowSource:
        # A token takes four bytes, and its position four more. An eighth of the memory is kept for tiles.
        spans = 1 + (stop - start) // min(self.workers.spare * 7 // 8 // 8, _LONGEST_SPAN)
        if spans == 1:
            return _Span(self, start, stop)
        pile = RunPile(scratch, self.workers)
        for first, last in pairwise(start + (stop - start) * k // spans for k in range(spans + 1)):
            pile.add(pile.write(_Span(self, first, last)))
        return pile.total()

    def weights(self) -> np.ndarray:
        """What a pair adds at each distance."""
        window = self.settings.window
        distances = np.arange(1, window + 1) if self.settings.weighting == "harmonic" else np.ones(window)
        return np.rint(self.unit / distances).astype(np.uint64)

    def thinned(self, start: int, stop: int) -> Iterator[np.ndarray]:
        """The ids that subsampling keeps."""
        # Whether a token is kept follows from its position, so every part of the corpus sees the same text.
        limits = keep_limits(self.tokens.vocabulary.counts, self.settings.sample)
        for ids in self.tokens.chunks(start, stop):
            first, start = start, start + len(ids)
            yield thin(ids, first, limits, np.uint64(0)) if self.settings.sample else ids

    def margins(self, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
        """As much of the text on each side as a window can reach, closed by a line's end."""
        reach = window = self.settings.window
        end = np.array([LINE_END], np.uint32)
        while True:
            first, last = max(0, start - reach), min(self.tokens.length, stop + reach)
            before = np.concatenate([end, *self.thinned(first, start)])
            after = np.concatenate([*self.thinned(stop, last), end])
            if (len(before) > window or first == 0) and (len(after) > window or last == self.tokens.length):
                return before, after
            reach *= 8


class _Span:
    """The rows that the tokens from `start` to `stop` make. Their windows may reach beyond them."""

    cell = cell_type("<u8")

    def __init__(self, counter: _Counter, start: int, stop: int) -> None:
        workers, tiling = counter.workers, counter.workers.tiling
        self._weights, self._symmetric = counter.weights(), counter.settings.symmetric
        before, after = counter.margins(start, stop)
        self._text = text = np.empty(len(before) + stop - start + len(after), np.uint32)
        slots, filled = tiling.slot_of_word, 0
        for margin in before, after:
            to_slots(margin, slots, np.zeros(tiling.slots, np.uint32))
        for ids in chain([before], counter.thinned(start, stop), [after]):
            text[filled : filled + len(ids)] = ids
            filled += len(ids)

        # A counting sort of the positions by word, in which each thread takes a stretch of the text.
        edges = np.linspace(len(before), filled - len(after), workers.threads + 1).astype(np.int64)
        found = np.zeros((workers.threads, tiling.slots), np.uint32)
        with Team(workers.threads) as team:
            team.run(lambda k: to_slots(text[edges[k] : edges[k + 1]], slots, found[k]))
            occurrences = found.sum(axis=0, dtype=np.int64)
            self._starts = np.concatenate([[0], np.cumsum(occurrences)])
            cursors = np.cumsum(found, axis=0, dtype=np.uint32) - found + self._starts[:-1].astype(np.uint32)
            self._positions = np.empty(self._starts[-1], np.uint32)
            team.run(lambda k: index_positions(text, edges[k], edges[k + 1], cursors[k], self._positions))
        sides = 2 if self._symmetric else 1
        self.costs = np.minimum(occurrences * counter.settings.window * sides, tiling.slots)

    def fill(self, first: int, accumulator: Accumulator, cells: np.ndarray, lengths: np.ndarray) -> int:
        starts = self._starts[first : first + len(lengths) + 1]
        return sum_windows(
            self._text, self._positions, starts, self._weights, self._symmetric, accumulator, cells, lengths
        )


def count(
    tokens: Tokens, output: Path, settings: CountSettings, machine: Machine, parts: Sequence[Path] = ()
) -> Counts:
    """Count co-occurrences. Given `parts`, which `count_shard` wrote, add those up and read no text."""
    counter = _Counter(tokens, settings, machine)
    with scratch_folder(output) as scratch:
        rows = _gather(parts, counter, scratch, output) if parts else counter.rows(0, tokens.length, scratch)
        return write_counts(rows, output, tokens.vocabulary, counter.workers, counter.unit, counter.meta)


def count_shard(
    tokens: Tokens, output: Path, settings: CountSettings, machine: Machine, part: tuple[int, int]
) -> None:
    """Count part k of n of the corpus, where k starts at 0. It reads only that part of the tokens."""
    text = UncheckedTokens(tokens.path)
    counter = _Counter(text, settings, machine)
    start, stop = (text.length * k // part[1] for k in (part[0], part[0] + 1))
    meta = {"part": part, "whole": counter.identity, "read": text.checksum(start, stop)}
    with scratch_folder(output) as scratch:
        write_run(counter.rows(start, stop, scratch), output, counter.workers, text.vocabulary, meta)


def count_nonzeros(
    tokens: Tokens, fraction: float, settings: CountSettings, machine: Machine
) -> tuple[int, int]:
    """The tokens in the first `fraction` of the corpus, and the non-zero cells that they make."""
    counter = _Counter(tokens, settings, machine)
    with scratch_folder(tokens.path) as scratch:
        rows = counter.rows(0, int(tokens.length * fraction), scratch)
        return round(tokens.total * fraction), sum(counter.workers.map(rows, lambda _, __, cells: len(cells)))


def weight_unit(window: int, highest_count: int) -> int:
    """The integer for a weight of 1: exact for distances up to 16, and no row's sum can overflow."""
    room = (2**64 - 1) // (720_720 * 2 * window * highest_count)
    if not room:
        raise GloveError("the counts would overflow 64 bits", "Use a smaller window.")
    return 720_720 * min(room, 1024)


def _gather(parts: Sequence[Path], counter: _Counter, scratch: Path, output: Path) -> RowSource:
    stores = [Store(part, runs.KIND, runs.VERSION) for part in parts]
    found = sorted(store.meta["part"] for store in stores if store.meta["whole"] == counter.identity)
    if found != [[k, len(stores)] for k in range(len(stores))]:
        remedy = "Give each part once, counted from these tokens with these settings."
        raise GloveError("the shards are not the parts of one count", remedy, path=output)
    if all("read" in store.meta for store in stores):
        in_order = sorted(stores, key=lambda store: store.meta["part"])
        counter.tokens.store.verify_parts("ids", [store.meta["read"] for store in in_order])
    else:  # an earlier release wrote some of them
        counter.tokens.store.verify()
    pile = RunPile(scratch, counter.workers)
    for store in stores:
        pile.add(store)
    return pile.total()
