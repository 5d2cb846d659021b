"""Training GloVe on stored counts, an iteration at a time."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import numpy as np

from ..counts import Counts
from ..errors import GloveError
from ..fields import declared
from ..hashing import stream
from ..machine.parallel import Team
from ..machine.simd import Lanes
from ..progress import say
from ..settings import CountSettings, TrainSettings
from .anchoring import Anchoring, Pull, Start
from .kernel import BLANK_COST, CHUNK, COST, SATURATED, Objective, Tiles, counts_of_weights, work
from .parameters import CONTEXT, WORD, Parameters, RowLayout
from .schedule import Schedule
from .trainer import Trainer
from .zeros import ZERO_TARGET, ZERO_WEIGHT

_GRADIENT_CLIP = 100
_USUAL_WEIGHT = 0.4  # stands for the other row's weights, in the squared step that the rule "row" adds up
_THRESHOLDS = 1 << 14
_ROUNDS, _VISITS, _ZEROS = 1, 2, 3  # the purposes of random draws


class GloveTrainer(Trainer):
    def __init__(self, counts: Counts, settings: TrainSettings, lanes: Lanes, start: Start | None) -> None:
        self._counts, self._settings, self._lanes, self._start = counts, settings, lanes, start
        self.parameters, self.position = Parameters(counts.tiling, _layout(settings, lanes), settings.seed), 0
        self._anchoring = Anchoring(self.parameters, counts.vocabulary.words, start)
        self._blank_cost = self._share_above_x_max = 0.0  # each iteration measures them

    @classmethod
    def bytes_needed(cls, words: int, settings: TrainSettings, lanes: Lanes) -> int:
        return _layout(settings, lanes).model_bytes(words)

    def warm_up(self) -> None:
        stopped = np.ones(1, np.int64)
        self._work(0, self._anchoring.pull(0), self._schedule(0, threads=1), stopped, np.zeros((3, 0)))

    def steps(self, costs: Sequence[float], team: Team, advance: Callable[[float], None]) -> Generator[float]:
        for iteration in range(len(costs), self._settings.passes):
            yield self._iterate(iteration, team, advance)
        say(f"{self._share_above_x_max:.2%} of the cells are above x_max")

    def cost_limits(self, costs: Sequence[float]) -> tuple[float, float]:
        # Given vectors may fit far worse than zeros at first. The margin lets a cost near zero wander.
        usual = min([1e30 if self._start else self._blank_cost, *costs])
        # The cost leaves the zeros out, and may rise as theirs falls.
        of_zeros = self._settings.zeros * float(ZERO_WEIGHT * ZERO_TARGET * ZERO_TARGET) / 2
        return usual, 4 * (usual + of_zeros) + 0.05

    def state(self) -> dict[str, Any]:
        return {"share_above_x_max": self._share_above_x_max}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._share_above_x_max = state["share_above_x_max"]

    def report(self) -> dict[str, Any]:
        counts, settings = self._counts, self._settings
        counting = {name: getattr(counts, name) for name in declared(CountSettings)}
        return {
            "tokens": counts.tokens,
            "nonzeros": counts.nonzeros,
            "total_count": counts.total,
            "share_of_cells_above_x_max": self._share_above_x_max,
            "settings": counting | asdict(settings) | {"iterations": settings.passes},
        }

    def _iterate(self, iteration: int, team: Team, advance: Callable[[float], None]) -> float:
        counts, tiles, shown = self._counts, self._counts.tiling.blocks**2, 0.0
        schedule, sums = self._schedule(iteration, team.size), np.zeros((3, tiles))
        pull = self._anchoring.pull(_eta(self._settings, iteration))

        def show() -> None:
            nonlocal shown
            before, shown = shown, schedule.progress[1].sum() / tiles
            advance(shown - before)

        team.run(lambda _: self._work(iteration, pull, schedule, team.stop, sums), show)
        if team.stop[0]:
            raise GloveError("the counts can no longer be read", "Check the disk.", path=counts.path)
        show()
        means = sums.sum(axis=1) / counts.nonzeros
        self._blank_cost, self._share_above_x_max = float(means[BLANK_COST]), float(means[SATURATED])
        return float(means[COST])

    def _schedule(self, iteration: int, threads: int) -> Schedule:
        tiling, seed = self._counts.tiling, self._settings.seed
        if self._settings.update_rule != "row":
            return Schedule.shuffled(tiling.blocks, seed, iteration)
        block_bytes = tiling.rows * self.parameters.addresses().stride
        return Schedule.in_squares(tiling.blocks, stream(seed, _ROUNDS, iteration), block_bytes, threads)

    def _work(
        self, iteration: int, pull: Pull, schedule: Schedule, stop: np.ndarray, sums: np.ndarray
    ) -> None:
        counts, objective = self._counts, _objective(self._settings, iteration)
        with counts.path.open("rb") as file:
            tiles = Tiles(
                file.fileno(), counts.store.offset("records"), counts.tile_starts, counts.tiling.rows
            )
            work(self._lanes, tiles, objective, pull, self.parameters.addresses(), schedule, stop, sums)


def _layout(settings: TrainSettings, lanes: Lanes) -> RowLayout:
    return RowLayout(settings.dim, len(lanes), per_weight=settings.update_rule != "row")


def _eta(settings: TrainSettings, iteration: int) -> float:
    return settings.eta * (1 - settings.decay * iteration / settings.passes)


def _objective(settings: TrainSettings, iteration: int) -> Objective:
    today = settings.update_rule == "2020"
    eta, damping = _eta(settings, iteration), np.square(_USUAL_WEIGHT * settings.eta)
    rates = np.full((3, 16), eta, np.float32)
    limits = np.full((3, 16), eta * _GRADIENT_CLIP if today else np.inf, np.float32)
    for side in WORD, CONTEXT:
        rates[side, side], rates[side, 1 - side] = eta / settings.eta if today else eta, 0
        limits[side, side] = np.inf
    return Objective(
        x_max=np.float32(settings.x_max),
        alpha=np.float32(settings.alpha),
        log1p=settings.target == "log1p",
        floor=np.float32(settings.floor),
        thresholds=_thresholds(settings.floor, settings.x_max, settings.alpha),
        key=stream(settings.seed, _VISITS, iteration),
        zeros=settings.zeros,
        zeros_key=stream(settings.seed, _ZEROS, iteration),
        by_rows=settings.update_rule == "row",
        row_rule=(np.float32(eta), np.float32(damping), np.float32(settings.l2)),
        rates=rates,
        step_limits=limits,
    )


@lru_cache(maxsize=1)
def _thresholds(floor: float, x_max: float, alpha: float) -> np.ndarray:
    """Values of X, evenly spaced in f(X) up to the floor, and shuffled. The first ones end it again."""
    weights = (np.random.default_rng(0).permutation(_THRESHOLDS) + 0.5) / _THRESHOLDS * floor
    thresholds = counts_of_weights(weights.astype(np.float32), np.float32(x_max), np.float32(alpha))
    return np.append(thresholds, thresholds[:CHUNK])
