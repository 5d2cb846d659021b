"""Training Skip-gram and CBOW on stored tokens, a stretch of the text at a time."""

import math
import time
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from ..errors import GloveError
from ..hashing import stream
from ..machine.parallel import Team, ordered_map
from ..machine.simd import KERNELS, Lanes, available_kernels
from ..mixing import STRETCH, read_stretch, stretch_count
from ..progress import say
from ..settings import Word2vecRun
from ..subsampling import keep_chances, keep_limits, thin
from ..tiling import Tiling
from ..tokens import Tokens
from . import cbow, skipgram
from .model import ACCUMULATORS, CONTEXT, WORD, Model, Passed, huge_zeros
from .negative_sampling import PAIR, PULL, PULLED, PUSH, PUSHED
from .noise import Noise
from .schedule import Schedule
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


def tiling_for(tokens: Tokens, settings: Word2vecRun) -> Tiling:
    most = _MOST_BLOCKS if settings.method == "sg" else max(1, step_tokens(tokens, settings) // 64)
    return Tiling(words := len(tokens.vocabulary), min(Tiling.for_vocabulary(words).blocks, most))


def step_tokens(tokens: Tokens, settings: Word2vecRun) -> int:
    kept = tokens.vocabulary.counts * keep_chances(tokens.vocabulary.counts, settings.sample)
    return min(_LONGEST_STEP, 1 << int(math.log2(STEP_OCCURRENCES * kept.sum() / kept.max())))


def paces(kept: np.ndarray, blocks: int) -> np.ndarray:
    """The share of the learning rate that each word's two rows take in Skip-gram. Nearly all take the whole.

    A very frequent word fills most of its block. It takes several steps in one group, all from the same
    values, and thousands in one tile, all toward one block. A slower pace does not move where it settles.
    """
    return np.minimum(_FULL_PACE_SHARE * kept.sum() / blocks / kept.clip(min=1), 1)


def working_bytes(words: int, settings: Word2vecRun) -> int:
    steps = 12 * (_LONGEST_STEP + 2 * settings.window) * (settings.dim + 32)
    batch = BATCH_PAIRS * PAIR.itemsize * 9 // 8 if settings.method == "sg" else steps
    return batch + (_STRETCHES_AHEAD + 1) * STRETCH * (4 + TOKEN.itemsize) + 64 * words


class Word2vecTrainer:
    def __init__(self, model: Model, tokens: Tokens, settings: Word2vecRun, lanes: Lanes, team: Team) -> None:
        self._model, self._tokens, self._settings, self._lanes, self._team = (
            model,
            tokens,
            settings,
            lanes,
            team,
        )
        counts, self._tiling = tokens.vocabulary.counts, model._tiling
        self._limits = keep_limits(counts, settings.sample)
        self._noise = Noise.of(counts, self._tiling, settings.negatives)
        kept = counts * keep_chances(counts, settings.sample)
        say(f"subsampling keeps {kept.sum() / counts.sum():.0%} of the vocabulary's tokens in each pass")
        if settings.method == "sg":
            for side in WORD, CONTEXT:
                model._put(
                    side, ACCUMULATORS, self._tiling.slot_of_word, paces(kept, self._tiling.blocks)[:, None]
                )
            share = max(int(kept.sum()) // LEAST_BATCHES, _SHORTEST_BATCH)
            self._batch = min(BATCH_PAIRS // (settings.window + 1), share)
            self._train, self._pairs = self._skipgram, np.empty(0, PAIR)
        else:
            self._batch = step_tokens(tokens, settings)
            self._train, self._pairs = self._cbow, np.empty(self._batch, PAIR)
            self._scratch = huge_zeros((3, self._batch + 2 * settings.window, model._parameters.shape[2]))
            self._scratch[:] = 1  # an average takes its whole error
        # An empty stretch compiles or loads the kernels, off the training clock.
        self._train(self._read((0, 0))[:0], (0.0, 0.0), (0, 0))

    def work(self, advance: Callable[[float], None]) -> Iterator[Passed | None]:
        """Yields after each stretch, and gives the cost if it ended a pass."""
        model, length, stretches = self._model, self._tokens.length, stretch_count(self._tokens)
        edges = [length * number // stretches for number in range(stretches + 1)]
        places = [
            (epoch, number)
            for epoch in range(model.iteration, self._settings.epochs)
            for number in range(stretches)
            if (epoch, edges[number + 1]) > (model.iteration, model._position)
        ]
        advance(model._position / length)
        texts = ordered_map(self._read, places, min(self._team.size, _STRETCHES_AHEAD), _STRETCHES_AHEAD)
        for (epoch, number), text in zip(places, texts, strict=True):
            before, done = model._position, edges[number + 1]
            rates = self._rate(epoch + before / length), self._rate(epoch + done / length)
            sums = self._train(text, rates, (epoch, number))
            model._position, model._sums = done, (sums.sum(axis=0)[:4] + model._sums).tolist()
            advance((done - before) / length)
            yield self._end_pass() if done == length else None

    def _rate(self, passes_done: float) -> float:
        settings = self._settings
        return settings.rate * max(1 - settings.decay * passes_done / settings.epochs, _LEAST_RATE)

    def _end_pass(self) -> Passed:
        model, blank = self._model, (1 + self._settings.negatives) * math.log(2)
        sums, model._position, model._sums = model._sums, 0, [0.0] * 4
        if sums[PULLED]:
            return Passed(sums[PULL] / sums[PULLED] + sums[PUSH] / max(sums[PUSHED], 1), blank)
        # Subsampling left no pair in this pass, so the model and its cost are as they were.
        if model.iteration + 1 == self._settings.epochs and not model._parameters[CONTEXT, :, 0].any():
            raise GloveError("subsampling left no two words on a line", "Use a larger sample, or 0.")
        return Passed(model.costs[-1] if model.costs else blank, blank)

    def _read(self, place: tuple[int, int]) -> np.ndarray:
        """`place` is a pass, and the number of a stretch."""
        seed, window, tiling = self._settings.seed, self._settings.window, self._tiling
        ids = read_stretch(self._tokens, place[1], stream(seed, _MIXING, *place))
        ids = thin(ids, 0, self._limits, stream(seed, _THINNING, *place))
        return frame(ids, tiling.slot_of_word, tiling.blocks, window, stream(seed, _REACH, *place))

    def _skipgram(self, text: np.ndarray, rates: tuple[float, float], place: tuple[int, int]) -> np.ndarray:
        sums = np.zeros((self._tiling.blocks, 8))
        edges = np.linspace(0, len(text), 1 + max(1, -(-len(text) // self._batch))).astype(int)
        for start, stop in pairwise(edges.tolist()):
            rate = np.float32(np.interp((start + stop) / 2, (0, max(len(text), 1)), rates))
            self._batch_of_pairs(
                text, start, stop, rate, stream(self._settings.seed, _NOISE, *place, start), sums
            )
        return sums

    def _batch_of_pairs(
        self, text: np.ndarray, start: int, stop: int, rate: np.float32, key: np.uint64, sums: np.ndarray
    ) -> None:
        # A counting sort, in which each thread takes a piece of the text. A tile keeps the text's order.
        team, blocks = self._team, self._tiling.blocks
        edges, sizes = (
            np.linspace(start, stop, team.size + 1).astype(int),
            np.zeros((team.size, blocks**2), int),
        )
        team.run(lambda k: skipgram.tally_pairs(text, edges[k], edges[k + 1], blocks, sizes[k]))
        starts = np.append(0, sizes.sum(axis=0).cumsum())
        cursors = sizes.cumsum(axis=0) - sizes + starts[:-1]
        if starts[-1] > len(self._pairs):
            del self._pairs
            self._pairs = np.empty(starts[-1] * 17 // 16, PAIR)
        team.run(
            lambda k: skipgram.place_pairs(text, edges[k], edges[k + 1], blocks, cursors[k], self._pairs)
        )

        rows = self._model._rows()
        schedule = Schedule.in_squares(blocks, key, self._tiling.rows * rows.stride, team.size)
        batch = self._lanes, self._pairs, starts, rows, self._noise, rate, key
        team.run(lambda _: skipgram.train_tiles(*batch, schedule, team.stop, sums))

    def _cbow(self, text: np.ndarray, rates: tuple[float, float], place: tuple[int, int]) -> np.ndarray:
        team, blocks, settings = self._team, self._tiling.blocks, self._settings
        sums, counters = np.zeros((blocks, 8)), np.zeros((team.size + 1, cbow.LINE), np.int64)
        stretch = self._lanes, text, self._batch, settings.window, self._model._rows(), self._noise, rates
        starts, last_places = np.zeros(blocks + 1, np.int64), np.empty(self._tiling.slots, np.int32)
        shared = self._scratch, self._pairs, starts, last_places, counters
        key = stream(settings.seed, _NOISE, *place)
        team.run(lambda k: cbow.train_steps(*stretch, key, *shared, k, team.stop, sums))
        return sums


def seconds_in_large_batches(tokens: Tokens, settings: Word2vecRun) -> float:
    """For forecasts: one thread's time for Skip-gram on a small text, with tiles as full as a large one's."""
    lanes = KERNELS[available_kernels()[0]]
    model = Model(tokens, settings, len(lanes), tiling_for(tokens, settings))
    with Team(1) as team:
        trainer = Word2vecTrainer(model, tokens, settings, lanes, team)
        trainer._batch, started = BATCH_PAIRS // (settings.window + 1), time.process_time()
        list(trainer.work(lambda _: None))
        return time.process_time() - started
