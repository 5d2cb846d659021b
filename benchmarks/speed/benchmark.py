"""One run of the speed benchmark, and its table."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from glove_core.errors import GloveError, warn
from glove_core.files.output import scratch_folder
from glove_core.machine.resources import format_size
from glove_core.machine.usage import processor_name

from ..console_tables import plain_table
from ..tasks.registry import TASKS
from .contenders import Measured, Setup, find_stanford, measure_ours, measure_stanford, score

_SIMULATED_WORKERS = 32


@dataclass(frozen=True)
class Timings:
    setup: Setup
    processor: str
    lanes: int
    efficiency: float  # of the schedule, simulated on this corpus's tiles
    contenders: list[Measured]  # this project first

    def seconds(self, measured: Measured) -> dict[str, float]:
        return {
            "text to counts": sum(measured.stages.values()),
            **{f"one iteration, {dim} dimensions": seconds for dim, seconds in measured.iteration.items()},
            f"text to vectors, {self.setup.iterations} iterations": measured.whole,
        }

    def ratios(self, peer: Measured) -> dict[str, float]:
        ours = self.seconds(self.contenders[0])
        return {name: seconds / ours[name] for name, seconds in self.seconds(peer).items()}

    def to_json(self) -> str:
        figures = asdict(self)
        figures = {"task": figures.pop("setup") | {"corpus": self.setup.corpus.name}} | figures
        for entry, measured in zip(figures["contenders"], self.contenders, strict=True):
            entry.update(seconds=self.seconds(measured), ratios=self.ratios(measured))
        return json.dumps(figures, indent=2)

    def to_markdown(self) -> str:
        ours, *peers = self.contenders
        header, rows = ["", *(measured.name.replace("|", r"\|") for measured in self.contenders)], []
        for name, seconds in self.seconds(ours).items():
            theirs = (f"{self.seconds(peer)[name]:.1f} s ({self.ratios(peer)[name]:.1f}x)" for peer in peers)
            rows.append([name, f"{seconds:.2f} s", *theirs])
        others: dict[str, Callable[[Measured], str]] = {
            "stages before training": lambda m: ", ".join(
                f"{stage} {s:.1f} s" for stage, s in m.stages.items()
            ),
            "peak memory": lambda m: format_size(m.peak_bytes),
            "intermediate files": lambda m: format_size(m.disk_bytes),
            "final cost": lambda m: f"{m.cost:.6f}",
            "Google analogies": lambda m: "n/a" if m.analogy is None else f"{m.analogy:.1f}%",
        }
        rows += [[name, *map(show, self.contenders)] for name, show in others.items()]
        table = plain_table(header, rows, markdown=True)
        return (
            f"{self.setup.corpus.name}, {self.setup.threads} threads, {self.processor}, {self.lanes} lanes"
            f"\n\n{table}\n\n"
            f"Simulated on these tiles, {_SIMULATED_WORKERS} workers would be {self.efficiency:.1%} busy."
        )


def run_benchmark(setup: Setup, stanford: Sequence[Path]) -> Timings:
    builds = [find_stanford(directory) for directory in stanford]
    with scratch_folder(Path("speed")) as scratch:
        scratch = scratch.resolve()
        runs = [measure_ours(setup, scratch)]
        for number, (directory, build) in enumerate(zip(stanford, builds, strict=True)):
            with scratch_folder(scratch / "stanford") as folder:
                measured, vectors = measure_stanford(str(directory), build, setup, folder)
                runs.append((measured, vectors.rename(scratch / f"stanford-{number}.txt")))
        # Heavy imports come last: a child's peak memory is never reported as less than its parent's size.
        _score(runs)
        return Timings(
            setup, processor_name(), *_describe_training(scratch / "counts"), [run[0] for run in runs]
        )


def _score(runs: Sequence[tuple[Measured, Path]]) -> None:
    try:
        questions = TASKS["analogy"].locate("google")
    except GloveError as error:
        return warn(f"analogies are not scored: {error}")
    for measured, path in runs:
        measured.analogy = score(path, "analogy", "google", questions)


def _describe_training(path: Path) -> tuple[int, float]:
    import numpy as np

    from glove_core.counts import Counts
    from glove_core.machine.simd import fastest_lanes
    from glove_core.train.schedule import simulated_efficiency

    counts = Counts(path)
    sizes = np.diff(counts.tile_starts).reshape(counts.tiling.blocks, -1)
    return len(fastest_lanes()), simulated_efficiency(sizes, _SIMULATED_WORKERS)
