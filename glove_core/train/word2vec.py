"""Training Skip-gram and CBOW on stored tokens, a stretch of the text at a time."""

import math
import time
from abc import abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Any

import numpy as np

from ..errors import GloveError, NoPairsError
from ..hashing import stream
from ..machine.parallel import Team, ordered_map
from ..machine.simd import Lanes, fastest_lanes
from ..mixing import STRETCH, read_stretch, stretch_count
from ..progress import say
from ..settings import Word2vecSettings
from ..subsampling import keep_chances, keep_limits, thin
from ..tiling import Tiling
from ..tokens import Tokens
from . import cbow, skipgram
from .negative_sampling import PAIR, PULL, PULLED, PUSH, PUSHED
from .noise import Noise
from .parameters import ACCUMULATORS, CONTEXT, VALUES, WORD, Parameters, RowLayout, huge_zeros
from .schedule import Schedule
from .trainer import Trainer
from .windows import TOKEN, frame

BATCH_PAIRS = 1 << 22
LEAST_BATCHES = 64  # in a pass, since the learning rate stands still during each
_SHORTEST_BATCH = 256  # tokens. Starting the threads would take longer than the work
# A step of CBOW is so long that the most frequent word comes about this often in it.
STEP_OCCURRENCES = 32
_FULL_PACE_SHARE = 1 / 3  # of an average block
_LONGEST_STEP = 2048
_MOST_BLOCKS = 64
_LEAST_RATE = 1e-4  # of the first
_STRETCHES_AHEAD = 3
_THINNING, _REACH, _NOISE, _MIXING = range(2, 6)  # the purposes of random draws


Place = tuple[int, int]  # a pass, and the number of a stretch in it
Rates = tuple[float, float]  # at the start and the end of a stretch


class Word2vecTrainer(Trainer):
    """What the two methods share. They differ in how they train on one stretch."""

    def __init__(self, tokens: Tokens, settings: Word2vecSettings, lanes: Lanes, start: None) -> None:
        if not tokens.has_pairs():
            raise NoPairsError
        self._tokens, self._settings, self._lanes = tokens, settings, lanes
        counts, words = tokens.vocabulary.counts, len(tokens.vocabulary)
        self._limits = keep_limits(counts, settings.sample)
        self._kept = counts * keep_chances(counts, settings.sample)
        say(
            f"subsampling keeps {self._kept.sum() / counts.sum():.0%} of the vocabulary's tokens in each pass"
        )
        self._tiling = Tiling(words, min(Tiling.for_vocabulary(words).blocks, self._most_blocks()))
        self._noise = Noise.of(counts, self._tiling, settings.negatives)
        self._blank_cost = (1 + settings.negatives) * math.log(2)  # of a model of zeros
        self.position, self._sums = 0, [0.0] * 4  # of the loss, in this pass so far

        layout = RowLayout(settings.dim, len(lanes), per_weight=False)
        self.parameters = Parameters(self._tiling, layout, settings.seed)
        # As gensim starts: twice as wide, with contexts of zeros. There are no biases.
        for side, scale in (WORD, 2), (CONTEXT, 0):
            self.parameters.array[side, :, layout.weights(VALUES)] *= scale
            self.parameters.array[side, :, layout.bias(side, VALUES)] = 0

    @classmethod
    def bytes_needed(cls, words: int, settings: Word2vecSettings, lanes: Lanes) -> int:
        model = RowLayout(settings.dim, len(lanes), per_weight=False).model_bytes(words)
        text = (_STRETCHES_AHEAD + 1) * STRETCH * (4 + TOKEN.itemsize)
        return model + text + cls._buffer_bytes(settings) + 64 * words

    def warm_up(self) -> None:
        with Team(1) as team:
            self._train(self._read((0, 0))[:0], (0.0, 0.0), (0, 0), team)

    def steps(
        self, costs: Sequence[float], team: Team, advance: Callable[[float], None]
    ) -> Generator[float | None]:
        length, stretches = self._tokens.length, stretch_count(self._tokens)
        edges = [length * number // stretches for number in range(stretches + 1)]
        places = [
            (epoch, number)
            for epoch in range(len(costs), self._settings.epochs)
            for number in range(stretches)
            if (epoch, edges[number + 1]) > (len(costs), self.position)
        ]
        advance(self.position / length)
        texts = ordered_map(self._read, places, min(team.size, _STRETCHES_AHEAD), _STRETCHES_AHEAD)
        for (epoch, number), text in zip(places, texts, strict=True):
            before, done = self.position, edges[number + 1]
            rates = self._rate(epoch + before / length), self._rate(epoch + done / length)
            sums = self._train(text, rates, (epoch, number), team)
            self.position, self._sums = done, (sums.sum(axis=0)[:4] + self._sums).tolist()
            advance((done - before) / length)
            yield self._end_pass(costs) if done == length else None

    def cost_limits(self, costs: Sequence[float]) -> tuple[float, float]:
        # The loss grows slowly with the weights, and on a short text it varies much by chance.
        return self._blank_cost, 1.5 * self._blank_cost

    def state(self) -> dict[str, Any]:
        return {"_position": self.position, "_sums": self._sums} if self.position else {}

    def restore(self, state: Mapping[str, Any]) -> None:
        if "_position" in state:
            self.position, self._sums = state["_position"], state["_sums"]

    def report(self) -> dict[str, Any]:
        return {
            "tokens": self._tokens.total,
            "settings": asdict(self._settings) | {"eta": self._settings.rate},
        }

    @staticmethod
    @abstractmethod
    def _buffer_bytes(settings: Word2vecSettings) -> int: ...

    @abstractmethod
    def _most_blocks(self) -> int: ...

    @abstractmethod
    def _train(self, text: np.ndarray, rates: Rates, place: Place, team: Team) -> np.ndarray:
        """Train on one stretch, and return the sums of its loss for each block of contexts."""

    def _rate(self, passes_done: float) -> float:
        settings = self._settings
        return settings.rate * max(1 - settings.decay * passes_done / settings.epochs, _LEAST_RATE)

    def _end_pass(self, costs: Sequence[float]) -> float:
        sums, self.position, self._sums = self._sums, 0, [0.0] * 4
        if sums[PULLED]:
            return sums[PULL] / sums[PULLED] + sums[PUSH] / max(sums[PUSHED], 1)
        # Subsampling left no pair in this pass, so the model and its cost are as they were.
        if len(costs) + 1 == self._settings.epochs and not self.parameters.array[CONTEXT, :, 0].any():
            raise GloveError("subsampling left no two words on a line", "Use a larger sample, or 0.")
        return costs[-1] if costs else self._blank_cost

    def _read(self, place: Place) -> np.ndarray:
        seed, window, tiling = self._settings.seed, self._settings.window, self._tiling
        ids = read_stretch(self._tokens, place[1], stream(seed, _MIXING, *place))
        ids = thin(ids, 0, self._limits, stream(seed, _THINNING, *place))
        return frame(ids, tiling.slot_of_word, tiling.blocks, window, stream(seed, _REACH, *place))


class SkipgramTrainer(Word2vecTrainer):
    def __init__(self, tokens: Tokens, settings: Word2vecSettings, lanes: Lanes, start: None) -> None:
        super().__init__(tokens, settings, lanes, start)
        for side in WORD, CONTEXT:
            self.parameters.put(side, ACCUMULATORS, np.s_[:], paces(self._kept, self._tiling.blocks)[:, None])
        share = max(int(self._kept.sum()) // LEAST_BATCHES, _SHORTEST_BATCH)
        self._batch_tokens = min(BATCH_PAIRS // (settings.window + 1), share)
        self._pairs = np.empty(0, PAIR)

    @classmethod
    def seconds_in_large_batches(cls, tokens: Tokens, settings: Word2vecSettings) -> float:
        """One thread's time on a small text, with tiles as full as a large one's. Forecasts use it."""
        trainer = cls(tokens, settings, fastest_lanes(), None)
        trainer.warm_up()
        trainer._batch_tokens, started = BATCH_PAIRS // (settings.window + 1), time.process_time()
        with Team(1) as team:
            list(trainer.steps([], team, lambda _: None))
        return time.process_time() - started

    @staticmethod
    def _buffer_bytes(settings: Word2vecSettings) -> int:
        return BATCH_PAIRS * PAIR.itemsize * 9 // 8

    def _most_blocks(self) -> int:
        return _MOST_BLOCKS

    def _train(self, text: np.ndarray, rates: Rates, place: Place, team: Team) -> np.ndarray:
        sums = np.zeros((self._tiling.blocks, 8))
        edges = np.linspace(0, len(text), 1 + max(1, -(-len(text) // self._batch_tokens))).astype(int)
        for start, stop in pairwise(edges.tolist()):
            rate = np.float32(rates[0] + (rates[1] - rates[0]) * (start + stop) / 2 / max(len(text), 1))
            starts = self._sort_pairs(text, start, stop, team)
            self._train_tiles(starts, rate, stream(self._settings.seed, _NOISE, *place, start), team, sums)
        return sums

    def _sort_pairs(self, text: np.ndarray, start: int, stop: int, team: Team) -> np.ndarray:
        """Sort a batch's pairs into tiles, in the text's order, and return where each tile starts."""
        # A counting sort, in which each thread takes a piece of the text.
        blocks = self._tiling.blocks
        edges = np.linspace(start, stop, team.size + 1).astype(int)
        sizes = np.zeros((team.size, blocks**2), int)
        team.run(lambda k: skipgram.tally_pairs(text, edges[k], edges[k + 1], blocks, sizes[k]))
        starts = np.append(0, sizes.sum(axis=0).cumsum())
        cursors = sizes.cumsum(axis=0) - sizes + starts[:-1]
        if starts[-1] > len(self._pairs):
            del self._pairs
            self._pairs = np.empty(starts[-1] * 17 // 16, PAIR)
        team.run(
            lambda k: skipgram.place_pairs(text, edges[k], edges[k + 1], blocks, cursors[k], self._pairs)
        )
        return starts

    def _train_tiles(
        self, starts: np.ndarray, rate: np.float32, key: np.uint64, team: Team, sums: np.ndarray
    ) -> None:
        rows, tiling = self.parameters.addresses(), self._tiling
        schedule = Schedule.in_squares(tiling.blocks, key, tiling.rows * rows.stride, team.size)
        batch = self._lanes, self._pairs, starts, rows, self._noise, rate, key
        team.run(lambda _: skipgram.train_tiles(*batch, schedule, team.stop, sums))


class CbowTrainer(Word2vecTrainer):
    def __init__(self, tokens: Tokens, settings: Word2vecSettings, lanes: Lanes, start: None) -> None:
        super().__init__(tokens, settings, lanes, start)
        step = self._step_tokens()
        places = step + 2 * settings.window
        self._scratch = cbow.Scratch(
            planes=huge_zeros((3, step + places, self.parameters.layout.width)),
            pairs=np.empty(places, PAIR),
            starts=np.zeros(self._tiling.blocks + 1, np.int64),
            last_places=np.empty(self._tiling.slots, np.int32),
        )
        self._scratch.planes[:] = 1  # an average's pace: it takes its whole error

    @staticmethod
    def _buffer_bytes(settings: Word2vecSettings) -> int:
        return 32 * (_LONGEST_STEP + settings.window) * (settings.dim + 32)

    def _step_tokens(self) -> int:
        tokens = int(STEP_OCCURRENCES * self._kept.sum() / self._kept.max())
        return min(_LONGEST_STEP, 1 << (tokens.bit_length() - 1))

    def _most_blocks(self) -> int:
        # All the noise that a token meets comes from one block. With four times as many, analogies suffer.
        return max(2, self._step_tokens() // 256)

    def _train(self, text: np.ndarray, rates: Rates, place: Place, team: Team) -> np.ndarray:
        blocks, settings, rows = self._tiling.blocks, self._settings, self.parameters.addresses()
        sums, counters = np.zeros((blocks, 8)), np.zeros((team.size + 1, cbow.LINE), np.int64)
        stretch = self._lanes, text, self._step_tokens(), settings.window, rows, self._noise, rates
        # Each thread's blocks have about the same share of the noise, and so of the text.
        middles = (self._noise.edges[:-1] + self._noise.edges[1:]) / 2
        owned = np.searchsorted(middles, np.arange(team.size + 1) / team.size, "right")
        shared = self._scratch, owned, counters
        key = stream(settings.seed, _NOISE, *place)
        team.run(lambda k: cbow.train_steps(*stretch, key, *shared, k, team.stop, sums))
        return sums


def paces(kept: np.ndarray, blocks: int) -> np.ndarray:
    """The share of the learning rate that each word's two rows take in Skip-gram. Nearly all take the whole.

    A very frequent word fills most of its block. It takes several steps in one group, all from the same
    values, and thousands in one tile, all toward one block. A slower pace does not move where it settles.
    """
    return np.minimum(_FULL_PACE_SHARE * kept.sum() / blocks / kept.clip(min=1), 1)
