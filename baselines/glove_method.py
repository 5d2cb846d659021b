"""GloVe in a study. `glove train` trains it."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from glove_baselines import Cost, Method, Size
from glove_baselines.presets import filled_in
from glove_baselines.usage import drafted, write_usage
from glove_core.console import Output
from glove_core.fields import declared, same_as
from glove_core.files.output import scratch_folder
from glove_core.machine.resources import usable_threads
from glove_core.machine.usage import Meter
from glove_core.presets import Preset
from glove_core.settings import CountSettings, Machine, TrainSettings, UpdateRule, Weighting
from glove_core.training_options import Choice

if TYPE_CHECKING:
    from glove_core import Model
    from glove_core.counts import Counts
    from glove_core.tokens import Tokens

# For a non-zero in an iteration, and for each of its dimensions. A floor passes over most cells.
_CELL, _WEIGHT, _WEIGHT_WITH_FLOOR = 9e-9, 3.9e-10, 8e-11
# A calibration's tiles are so empty that nearly every cell loads two new rows. A real corpus's share them.
_FULL_TILES_SHARE = 0.62
# A model lies in the memory of one socket, which cannot feed many threads. Narrow jobs side by side use all.
_THREADS, _VERY_LONG = 8, 16 * 3600


@dataclass(frozen=True)
class Params(TrainSettings):
    update_rule: UpdateRule = "2014"  # a study follows the paper
    vectors: Literal["sum", "word", "context"] = "sum"
    weighting: Weighting = same_as(CountSettings, "weighting", added=True)
    sample: float = same_as(CountSettings, "sample")
    preset: Preset | None = same_as(Choice, "preset", added=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "iterations", self.passes)


def cost(size: Size, settings: dict[str, Any]) -> Cost:
    dim, iterations, counts = settings["dim"], settings["iterations"], size.nonzeros * 8
    side = size.words * (dim + 8) * 4 * (1 if settings.get("update_rule") == "row" else 2)
    weight = (_WEIGHT_WITH_FLOOR if settings.get("floor") else _WEIGHT) * (1 + settings.get("zeros", 0))
    seconds = size.nonzeros * iterations * (_CELL + dim * weight)
    return Cost(
        seconds=seconds,
        memory=2 * side + size.words * (dim * 4 + 200),
        disk=size.words * dim * 4 * 2,
        buffers=counts,  # for the system's file cache
        max_threads=_THREADS if seconds < _VERY_LONG else 2 * _THREADS,
        reading=counts * (1 + iterations),
        scratch=4 * side,  # a checkpoint, and the one that it replaces
    )


def time_glove(
    tokens: Path,
    counts: Path,
    output: Output,
    snapshot: list[int] | None = None,
    checkpoint_seconds: float = 600,
    *,
    settings: TrainSettings,
    machine: Machine,
) -> None:
    """Count again and train, on the clock, and save the vectors at each snapshot."""
    from glove_core.count.counting import count, count_nonzeros
    from glove_core.counts import Counts
    from glove_core.tokens import Tokens
    from glove_core.train.training import Training, own_checkpoint

    text, cells, threads = Tokens(tokens), Counts(counts), usable_threads(machine.threads)
    as_before = CountSettings(**{name: getattr(cells, name) for name in declared(CountSettings)})
    # This loads the kernels before the clock starts.
    count_nonzeros(text, min(1, 1000 / text.total), CountSettings(), Machine(threads=1))
    with drafted(output) as folder:
        with scratch_folder(folder / "counts") as scratch:
            meter = Meter(threads)
            count(text, scratch / "counts", as_before, machine)
            counting = meter.read()

        checkpoint = own_checkpoint(folder / "word", cells, settings)
        training = Training(
            cells, settings, **asdict(machine), checkpoint=checkpoint, checkpoint_seconds=checkpoint_seconds
        )

        def save(model: "Model") -> None:
            usage = training.usage()
            model.vectors("word").save(folder / f"word-{model.iteration}", "native")
            model.vectors("context").save(folder / f"context-{model.iteration}", "native")
            more = {"counting": counting, "cost": model.costs, "repeatable": training.repeatable}
            write_usage(folder / f"usage-{model.iteration}.json", usage, **more)

        training.run(snapshot or [settings.passes], save)
        checkpoint.unlink(missing_ok=True)


def calibrate(tokens: "Tokens", counts: "Counts", settings: dict[str, Any]) -> float:
    from glove_core.train.training import train

    return train(counts, TrainSettings(**settings), threads=1).cpu_seconds * _FULL_TILES_SHARE


METHOD = Method(
    params=Params,
    reads=("counts",),
    window="any",
    cost=cost,
    recipe=1,
    repeats_exactly=True,
    timed_command=time_glove,
    snapshots="iterations",
    sums={"sum": ("word", "context"), "word": ("word",), "context": ("context",)},
    passes_through=lambda params: not params.get("decay"),
    preset=lambda given, size: filled_in(Params, "glove", given, size),
    counted=("weighting", "sample"),
    calibrations=({"dim": 300, "iterations": 1},),
    calibrate=calibrate,
)
