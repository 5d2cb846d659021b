"""A model's parameters, laid out for its kernel, and its checkpoint."""

import mmap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..counts import Counts
from ..errors import GloveError
from ..fields import stated
from ..files.store import Store, write_store
from ..limits import check_choice
from ..machine.usage import Meter
from ..settings import TrainSettings, VectorKind, Word2vecRun
from ..tiling import Tiling
from ..tokens import Tokens
from ..vectors.vectors import Vectors
from .rows import Rows

KIND, VERSION = "a checkpoint", 1
WORD, CONTEXT = 0, 1  # the two sides
VALUES, ACCUMULATORS = 0, 1
_ARRAYS = {
    "word": (WORD, VALUES),
    "word accumulators": (WORD, ACCUMULATORS),
    "context": (CONTEXT, VALUES),
    "context accumulators": (CONTEXT, ACCUMULATORS),
}
_HISTORY = "costs", "seconds", "cpu_seconds", "share_above_x_max"
_WITHIN_A_PASS = "_position", "_sums"
_BATCH_BYTES = 2 << 20
_HUGE_PAGE = 2 << 20
_LINE = 16  # floats in a cache line

Settings = TrainSettings | Word2vecRun


class Passed(NamedTuple):
    """The mean cost during one pass, and that of a model of zeros."""

    cost: float
    blank_cost: float


class RowLayout:
    """Where a row keeps its numbers. kernel.py and row_kernel.py each say why."""

    def __init__(self, settings: Settings, lanes: int) -> None:
        dim = settings.dim
        self.plain = isinstance(settings, Word2vecRun) or settings.update_rule == "row"
        # By side and part: a range of lanes, and one more lane that is stored after them.
        self.lanes: dict[tuple[int, int], tuple[slice, int]] = {}
        self.size = _round_up(dim if self.plain else dim + 2, lanes)
        self.width = _round_up(self.size + 2, _LINE) if self.plain else 2 * self.size
        for side, part in _ARRAYS.values():
            start = part * self.size
            in_plain = slice(0, 0 if part == ACCUMULATORS else dim), self.size + part
            self.lanes[side, part] = (
                in_plain if self.plain else (slice(start + 2, start + 2 + dim), start + side)
            )


def model_bytes(words: int, settings: Settings, lanes: int) -> int:
    """Both sides with their accumulators, and the vectors that are made from them."""
    return 4 * words * (2 * RowLayout(settings, lanes).width + settings.dim)


class Model:
    """W, W~ and their biases, with a row for each of `words`, and how training went."""

    def __init__(self, source: Counts | Tokens, settings: Settings, lanes: int, tiling: Tiling) -> None:
        self.settings = settings
        self.words = source.vocabulary.words
        self._counts = source.vocabulary.counts  # zeros where they are unknown
        # The mean during each pass: of f(X) error^2 / 2, as Stanford has it, or of word2vec's loss.
        self.costs: list[float] = []
        self.seconds = self.cpu_seconds = 0.0
        self.share_above_x_max = 0.0
        self._position, self._sums = 0, [0.0] * 4  # how far word2vec is through a pass, and its loss so far
        self._started = 0.0  # the clock when this process was ready for its first update
        self._tiling, self._slots, self._layout = tiling, tiling.slot_of_word, RowLayout(settings, lanes)
        self._source: dict[str, Any] = source_identity(source)
        self._parameters = huge_zeros((2, tiling.slots, self._layout.width))
        random = np.random.default_rng([settings.seed, 0])
        for side in WORD, CONTEXT:
            if self._layout.plain:
                self._parameters[side, :, self._layout.size + ACCUMULATORS] = 1
            else:
                self._parameters[side, :, self._layout.size :] = self._parameters[side, :, 1 - side] = 1
            for _, slots in self._batches():
                start = (random.random((len(slots), settings.dim + 1), np.float32) - 0.5) / settings.dim
                if isinstance(settings, Word2vecRun):
                    # As gensim starts: twice as wide, with contexts of zeros. There are no biases.
                    start[:, -1] = 0
                    start *= 2 * (side == WORD)
                self._put(side, VALUES, slots, start)

    def __repr__(self) -> str:
        size = f"{len(self.words):,} words, {self.settings.dim} dimensions"
        return f"<Model: {size}, iteration {self.iteration}>"

    @property
    def iteration(self) -> int:
        return len(self.costs)

    @property
    def word_bias(self) -> np.ndarray:
        return self._parameters[WORD, self._slots, self._layout.lanes[WORD, VALUES][1]]

    @property
    def context_bias(self) -> np.ndarray:
        return self._parameters[CONTEXT, self._slots, self._layout.lanes[CONTEXT, VALUES][1]]

    def vectors(self, kind: VectorKind | None = None) -> Vectors:
        """W + W~ ("sum"), W ("word"), W~ ("context"), or "all": w, b, w~ and b~ side by side.

        GloVe gives the sum by default, and word2vec gives W.
        """
        kind = self.settings.usual_vectors if kind is None else kind
        check_choice("the kind of vectors", kind, VectorKind)
        dim = self.settings.dim
        matrix = np.empty((len(self.words), 2 * dim + 2 if kind == "all" else dim), np.float32)
        for ids, slots in self._batches():
            word, context = self._get(WORD, VALUES, slots), self._get(CONTEXT, VALUES, slots)
            if kind == "all":
                matrix[ids] = np.hstack([word, context])
            else:
                chosen = word + context if kind == "sum" else word if kind == "word" else context
                matrix[ids] = chosen[:, :dim]
        return Vectors(self.words, matrix, counts=self._counts if self._counts.any() else None)

    def _rows(self) -> Rows:
        words, contexts = (side.ctypes.data for side in self._parameters)
        return Rows(words, contexts, self._parameters.strides[1], 4 * self._layout.size)

    def _usage(self, threads: int) -> dict[str, object]:
        """Its own clocks go on after a resume, and stop while snapshots are written."""
        return Meter(threads).read() | {"seconds": self.seconds, "cpu_seconds": self.cpu_seconds}

    def _finite(self) -> bool:
        return all(
            np.isfinite(self._parameters[:, ids]).all() for ids, _ in self._batches(self._tiling.slots)
        )

    def _save(self, path: Path) -> None:
        names = _HISTORY + _WITHIN_A_PASS if self._position else _HISTORY
        with write_store(path, KIND, VERSION) as writer:
            writer.meta.update(run=self._run(), history={name: getattr(self, name) for name in names})
            for name, (side, part) in _ARRAYS.items():
                for _, slots in self._batches():
                    writer.append(name, self._get(side, part, slots))

    def _resume(self, path: Path) -> None:
        store = Store(path, KIND, VERSION)
        saved, run, history = store.meta["run"], self._run(), store.meta["history"]
        different = [name for name in run | saved if saved.get(name) != run.get(name)]
        if different:
            more = ", and more" if len(different) > 3 else ""
            raise GloveError(
                f"this is the checkpoint of a run with other {' and '.join(different[:3])}{more}",
                "To go on from it, give that run's text and options, and --preset classic if no preset chose "
                "any. Only a run with --decay 0 can be made longer. To start again, delete the file.",
                path=path,
            )
        if (done := len(history["costs"])) > self.settings.passes:
            cause = f"this checkpoint has {done} passes, and the run is to end after {self.settings.passes}"
            raise GloveError(cause, "Ask for more, or name another checkpoint.", path=path)
        store.verify()
        for name, (side, part) in _ARRAYS.items():
            for ids, slots in self._batches():
                self._put(side, part, slots, store.read_rows(name, ids.start, ids.stop))
        for name in history.keys() & {*_HISTORY, *_WITHIN_A_PASS}:
            setattr(self, name, history[name])

    def _run(self) -> dict[str, object]:
        """What a checkpoint must share with the run that resumes it. At a steady rate, it may be longer."""
        settings = stated(self.settings)
        passes = "epochs" if isinstance(self.settings, Word2vecRun) else "iterations"
        del settings[passes]
        if self.settings.decay:
            settings[passes] = self.settings.passes
        return settings | self._source

    def _batches(self, rows: int | None = None) -> Iterator[tuple[slice, np.ndarray]]:
        rows, step = rows or len(self._slots), 1 + _BATCH_BYTES // self._parameters.strides[1]
        for start in range(0, rows, step):
            yield slice(start, min(start + step, rows)), self._slots[start : start + step]

    def _get(self, side: int, part: int, slots: np.ndarray) -> np.ndarray:
        """Weights, and the bias last."""
        weights, bias = self._layout.lanes[side, part]
        return np.column_stack([self._parameters[side, slots, weights], self._parameters[side, slots, bias]])

    def _put(self, side: int, part: int, slots: np.ndarray, rows: np.ndarray) -> None:
        weights, bias = self._layout.lanes[side, part]
        self._parameters[side, slots, weights], self._parameters[side, slots, bias] = (
            rows[:, :-1],
            rows[:, -1],
        )


def source_identity(source: Counts | Tokens) -> dict[str, list[int]]:
    name, array = ("counts", "records") if isinstance(source, Counts) else ("tokens", "ids")
    return {name: [source.store.shape("word counts")[0], source.store.checksum(array)]}


def huge_zeros(shape: tuple[int, ...]) -> np.ndarray:
    """On huge pages where there are any: rows are visited all over, and small pages would swamp the TLB."""
    size = 4 * int(np.prod(shape))
    memory = mmap.mmap(-1, size + _HUGE_PAGE, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    with suppress(AttributeError, OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)
    raw = np.frombuffer(memory, np.uint8)
    return raw[-raw.ctypes.data % _HUGE_PAGE :][:size].view(np.float32).reshape(shape)


def _round_up(number: int, step: int) -> int:
    return -(-number // step) * step
