"""Running each implementation from text to vectors, as processes, and measuring them."""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from glove_core.errors import GloveError
from glove_core.progress import say

from ..tasks.registry import TASKS

GLOVE, BENCH = ([sys.executable, "-m", f"{package}.cli"] for package in ("glove_core", "glove_benchmarks"))
STANFORD_PROGRAMS = "vocab_count", "cooccur", "shuffle", "glove"
_COST_LINE = re.compile(r"iter: \d+, cost: (\S+)")


@dataclass(frozen=True)
class Setup:
    corpus: Path
    min_count: int
    window: int
    x_max: float
    dim: int
    iterations: int
    wide_dim: int  # a second dimension, timed for `wide_iterations` only; 0 for none
    wide_iterations: int
    threads: int


@dataclass
class Measured:
    name: str
    stages: dict[str, float] = field(default_factory=dict)  # seconds, for the stages before training
    iteration: dict[int, float] = field(default_factory=dict)  # mean seconds, by dimension
    whole: float = 0
    peak_bytes: int = 0
    disk_bytes: int = 0  # the intermediate files that training starts from
    cost: float = 0
    analogy: float | None = None


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_bytes: int
    log: list[tuple[float, str]]  # each line of standard error, and its time since the start


def text_options(setup: Setup) -> list[str]:
    vocabulary = f"--min-count {setup.min_count} --max-vocab 0"
    return f"--tokenizer whitespace {vocabulary} --threads {setup.threads}".split()


def measure_ours(setup: Setup, folder: Path) -> tuple[Measured, Path]:
    """Time this project. Returns the figures and the vectors' path, and leaves the counts in `folder`."""
    text = text_options(setup)
    training = f"--preset classic --x-max {setup.x_max} --threads {setup.threads} --report run.json".split()

    # Kernels compile once for each installation, so that is kept off the clock.
    (folder / "warm-up.txt").write_text("a b\n" * setup.min_count)
    run([*GLOVE, "fit", "warm-up.txt", "-o", "vectors.txt", *text, *training, "--dim", 2], folder)

    counting = ["--window", setup.window, "--threads", setup.threads]
    run([*GLOVE, "encode", setup.corpus, "-o", "tokens", *text], folder)
    run([*GLOVE, "count", "tokens", "-o", "counts", *counting], folder)
    ours = Measured("this project", disk_bytes=_size(folder, "tokens", "counts"))

    size = ["--dim", setup.dim, "--iterations", setup.iterations]
    whole = run(
        [*GLOVE, "fit", setup.corpus, "-o", "vectors.txt", *text, *counting, *training, *size], folder
    )
    report = json.loads((folder / "run.json").read_text())
    ours.whole, ours.peak_bytes, ours.cost = whole.seconds, whole.peak_bytes, report["cost"][-1]
    # From the start of the process, so that Python's and numba's start-up is charged too.
    encoded = next(seconds for seconds, line in whole.log if " tokens, " in line)
    ours.stages = {"start and encode": encoded, "count": report["seconds"]["count"]}
    ours.iteration[setup.dim] = report["seconds"]["train"] / setup.iterations
    if setup.wide_dim:
        size = ["--dim", setup.wide_dim, "--iterations", setup.wide_iterations]
        run([*GLOVE, "train", "counts", "-o", "wide.glove", *training, *size], folder)
        seconds = json.loads((folder / "run.json").read_text())["seconds"]["train"]
        ours.iteration[setup.wide_dim] = seconds / setup.wide_iterations
    return ours, folder / "vectors.txt"


def find_stanford(directory: Path) -> Path:
    for build in directory, directory / "build":
        if all(
            os.access(build / program, os.X_OK) and (build / program).is_file()
            for program in STANFORD_PROGRAMS
        ):
            return build.resolve()
    cause = f"this folder does not hold Stanford's programs ({', '.join(STANFORD_PROGRAMS)})"
    raise GloveError(
        cause, "Run make in a checkout of stanfordnlp/GloVe, and name its build folder.", path=directory
    )


def measure_stanford(name: str, build: Path, setup: Setup, folder: Path) -> tuple[Measured, Path]:
    """Time Stanford's programs. Any option that `setup` does not give is as in their demo.sh."""
    steps: dict[str, tuple[list[object], Path, str]] = {
        "vocab_count": (["-min-count", setup.min_count], setup.corpus, "vocab"),
        "cooccur": (
            ["-vocab-file", "vocab", "-window-size", setup.window, "-memory", 4],
            setup.corpus,
            "records",
        ),
        "shuffle": (["-memory", 4, "-seed", 1], folder / "records", "shuffled"),
    }
    runs = {
        program: run([build / program, "-verbose", 0, *options], folder, source, folder / output)
        for program, (options, source, output) in steps.items()
    }
    stanford = Measured(name, {program: done.seconds for program, done in runs.items()})
    stanford.disk_bytes = _size(folder, "vocab", "records", "shuffled")

    def train(dim: int, iterations: int, saved: str) -> Finished:
        files = f"-input-file shuffled -vocab-file vocab -save-file {saved}"
        settings = f"-x-max {setup.x_max} -threads {setup.threads} -vector-size {dim} -iter {iterations}"
        done = run([build / "glove", "-verbose", 2, "-seed", 1, *files.split(), *settings.split()], folder)
        # It prints its settings when its parameters are ready, and then a line after each iteration.
        ends = [index for index, (_, line) in enumerate(done.log) if _COST_LINE.search(line)]
        if len(ends) != iterations:
            raise GloveError(f"this reported {len(ends)} of {iterations} iterations", path=build / "glove")
        stanford.iteration[dim] = mean(done.log[end][0] - done.log[end - 1][0] for end in ends)
        return done

    runs["glove"] = train(setup.dim, setup.iterations, "vectors")
    stanford.cost = float(_COST_LINE.findall("".join(line for _, line in runs["glove"].log))[-1])
    stanford.whole = sum(done.seconds for done in runs.values())
    stanford.peak_bytes = max(done.peak_bytes for done in runs.values())
    if setup.wide_dim:
        train(setup.wide_dim, setup.wide_iterations, "wide")
    return stanford, folder / "vectors.txt"


def run(
    command: Sequence[object], folder: Path, source: Path | None = None, output: Path | None = None
) -> Finished:
    words = [str(word) for word in command]
    name = shlex.join(words[3:] if words[0] == sys.executable else words)
    with ExitStack() as stack:
        stdin = stack.enter_context(source.open("rb")) if source else subprocess.DEVNULL
        stdout = stack.enter_context(output.open("wb")) if output else subprocess.DEVNULL
        started = time.perf_counter()
        process = subprocess.Popen(words, cwd=folder, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE)
        stack.callback(process.kill)
        assert process.stderr
        log = [
            (time.perf_counter() - started, line.decode(errors="replace"))
            for line in stack.enter_context(process.stderr)
        ]
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise GloveError(
            f"{name} ended with status {process.returncode}: {log[-1][1].strip() if log else ''}"
        )
    say(f"{name}: {seconds:.1f} s")
    return Finished(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), log)


def score(vectors: Path, task: str, name: str, files: Sequence[Path]) -> float | None:
    """The vectors' score on one set, by plain cosine."""
    from glove_core import read_vectors

    from ..evaluation.words import cosine_scores

    sets = {task: {name: TASKS[task].read(files, None)}}
    return cosine_scores(read_vectors(vectors), sets, model="")[0].value


def _size(folder: Path, *names: str) -> int:
    return sum((folder / name).stat().st_size for name in names)
