"""Partial counts on disk, unrounded and row by row, and their sum."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numpy as np

from ..files.store import Store, write_store
from ..machine.parallel import ordered_map
from ..vocabulary import Vocabulary, store_vocabulary
from .row_kernels import Accumulator, drain_dense, sum_runs
from .rows import RowSource, Workers, cell_type

KIND, VERSION = "partial counts", 1
_FAN_IN = 64  # runs that are merged at once. Each band reads from every one


def write_run(
    rows: RowSource,
    path: Path,
    workers: Workers,
    vocabulary: Vocabulary | None = None,
    meta: Mapping[str, object] | None = None,
) -> Store:
    with write_store(path, KIND, VERSION) as writer:
        writer.meta.update(meta or {}, weight=rows.cell["weight"].str)
        if vocabulary:
            store_vocabulary(writer, vocabulary)
        lengths = [np.zeros(1, np.uint32)]
        bands = workers.map(rows, lambda _, lengths, cells: (lengths, _plain(cells).copy()))
        for band_lengths, cells in bands:
            writer.append("cells", cells)
            lengths.append(band_lengths)
        writer.append("row starts", np.cumsum(np.concatenate(lengths), dtype=np.int64))
    return Store(path, KIND, VERSION)


class SummedRuns:
    def __init__(self, runs: Sequence[Store], threads: int) -> None:
        list(ordered_map(Store.verify, runs, threads, len(runs)))
        self._runs = runs
        self.cell = cell_type(runs[0].meta["weight"])
        self.costs: Any = sum(np.diff(run.read("row starts")) for run in runs)

    def fill(self, first: int, accumulator: Accumulator, cells: np.ndarray, lengths: np.ndarray) -> int:
        starts = np.array(
            [run.read_rows("row starts", first, first + len(lengths) + 1) for run in self._runs]
        )
        total = int((starts[:, -1] - starts[:, 0]).sum())
        if total > len(cells):  # one long row, whose parts may not fit in memory together
            for run, (start, stop) in zip(self._runs, starts, strict=True):
                part = run.read_rows("cells", start, stop).reshape(-1).view(self.cell)
                accumulator.sums[part["column"]] += part["weight"]
            lengths[0] = drain_dense(accumulator.sums, accumulator.touched, cells, 0)
            return int(lengths[0])
        parts, filled = np.empty(total, self.cell), 0
        for run, run_starts in zip(self._runs, starts, strict=True):
            start, size = run_starts[0], run_starts[-1] - run_starts[0]
            _plain(parts[filled : filled + size])[:] = run.read_rows("cells", start, start + size)
            run_starts += filled - start
            filled += size
        return int(sum_runs(parts, starts, accumulator, cells, lengths))


class RunPile:
    """Merges runs as they arrive, a bounded number at a time, so that few are ever on disk."""

    def __init__(self, scratch: Path, workers: Workers) -> None:
        self._scratch, self._workers = scratch, workers
        self._runs: list[tuple[int, Store]] = []  # with the number of merges that each has been through

    def write(self, rows: RowSource) -> Store:
        """Store rows as a run. This is apart from `add`, so that they can leave memory before a merge."""
        return write_run(rows, Path(mkdtemp(dir=self._scratch)) / "run", self._workers)

    def add(self, run: Store) -> None:
        while len(self._runs) >= _FAN_IN and self._runs[-_FAN_IN][0] == self._runs[-1][0]:
            self._merge_last(_FAN_IN)
        self._runs.append((0, run))

    def total(self) -> SummedRuns:
        while excess := max(0, len(self._runs) - _FAN_IN):
            self._merge_last(min(excess + 1, _FAN_IN))
        return SummedRuns([run for _, run in self._runs], self._workers.threads)

    def _merge_last(self, number: int) -> None:
        levels, runs = zip(*self._runs[-number:], strict=True)
        self._runs[-number:] = [(max(levels) + 1, self.write(SummedRuns(runs, self._workers.threads)))]
        for run in runs:
            if run.path.is_relative_to(self._scratch):
                run.path.unlink()


def _plain(cells: np.ndarray) -> np.ndarray:
    return cells.view(np.uint32).reshape(-1, 3)
