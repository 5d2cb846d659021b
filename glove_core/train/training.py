"""What all methods share in training: the same bytes on any number of threads, and after a resume."""

import hashlib
import math
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..counts import Counts
from ..errors import GloveError, warn
from ..fields import stated
from ..files.output import check_writable
from ..machine.parallel import Team
from ..machine.resources import spare_memory, usable_threads
from ..machine.simd import Lanes, fastest_lanes, has_fused_multiply_add
from ..machine.usage import Meter
from ..progress import note, progress, say
from ..settings import TrainerSettings, Whitening
from ..tokens import Tokens
from ..vocabulary import Vocabulary
from .anchoring import Start
from .checkpoint import Checkpoint, History
from .glove import GloveTrainer
from .model import Model
from .trainer import Trainer
from .word2vec import CbowTrainer, SkipgramTrainer

TRAINERS: dict[str, type[Trainer]] = {"glove": GloveTrainer, "sg": SkipgramTrainer, "cbow": CbowTrainer}
_WORKING_BYTES = 48 << 20


class Training:
    """The state of one run. It resumes from `checkpoint`, which the caller deletes."""

    def __init__(
        self,
        source: Counts | Tokens,
        settings: TrainerSettings,
        *,
        start: Start | None = None,
        whitening: Whitening | None = None,
        threads: int | None = None,
        memory: int | None = None,
        checkpoint: Path | None = None,
        checkpoint_seconds: float = 600,
        lanes: Lanes | None = None,
    ) -> None:
        self._settings, self._vocabulary = settings, source.vocabulary
        self._whitening = whitening or Whitening()
        self._checkpoint_seconds = checkpoint_seconds
        words = len(source.vocabulary)
        check_memory(words, settings, memory, 28 * words * settings.dim if start else 0)
        self.trainer = TRAINERS[settings.method](source, settings, lanes or fastest_lanes(), start)
        self._threads = min(usable_threads(threads), self.trainer.parameters.tiling.blocks)
        self._history, self._checkpoint = History(), None
        # Whether every processor gives these bytes. An earlier release's checkpoint has its own processor's.
        self.repeatable = has_fused_multiply_add()
        if checkpoint:
            check_writable(checkpoint)
            inputs = source.identity() | (start.identity(source.vocabulary.words) if start else {})
            self._checkpoint = Checkpoint(checkpoint, settings, inputs)
            if checkpoint.exists():
                self._history, repeatable = self._checkpoint.restore(self.trainer)
                self.repeatable &= repeatable
                within = f" and {self.trainer.position:,} tokens" if self.trainer.position else ""
                say(f"resuming after iteration {len(self._history.costs)}{within} from {checkpoint}")
        note(f"{settings}, on {words:,} words")
        source.store.verify()
        _warn_of_untrained(source.vocabulary, start)
        self.trainer.warm_up()

    def run(
        self, snapshots: Collection[int] = (), on_snapshot: Callable[[Model], None] = lambda model: None
    ) -> Model:
        """Train to the end. After each pass in `snapshots`, lend the model to `on_snapshot`."""
        history, passes = self._history, self._settings.passes
        with (
            Team(self._threads) as team,
            progress("training", passes) as advance,
            closing(self.trainer.steps(history.costs, team, advance)) as steps,
        ):
            saved = time.perf_counter()
            advance(len(history.costs))
            for cost in self._timed(steps):
                iteration = len(history.costs) + 1
                is_result = cost is not None and (iteration in snapshots or iteration == passes)
                is_due = bool(self._checkpoint) and time.perf_counter() - saved >= self._checkpoint_seconds
                # A cost is measured before each update, so the last updates need a check of their own.
                if (is_result or is_due) and not self.trainer.parameters.are_finite():
                    cost = math.nan
                if cost is not None:
                    self._check_cost(cost, iteration)
                    history.costs.append(cost)
                    note(f"iteration {iteration}: cost {cost:.6f}, after {history.seconds:.1f} s")
                    if iteration in snapshots:
                        on_snapshot(self.model())
                if is_due:
                    self.save()
                    saved = time.perf_counter()
        say(f"cost {history.costs[-1]:.6f} after {passes} iterations, in {history.seconds:.1f} s")
        return self.model()

    def model(self) -> Model:
        """The result so far. It shares the parameters, so further training changes its vectors."""
        parameters, history = self.trainer.parameters, asdict(self._history)
        return Model(self._settings, self._vocabulary, parameters, _whitening=self._whitening, **history)

    def usage(self) -> dict[str, Any]:
        """A Meter's reading, with the times of training alone."""
        times = {"seconds": self._history.seconds, "cpu_seconds": self._history.cpu_seconds}
        return Meter(self._threads).read() | times

    def save(self) -> None:
        if self._checkpoint:
            self._checkpoint.save(self.trainer, self._history, self.repeatable)

    def _timed(self, steps: Iterator[float | None]) -> Iterator[float | None]:
        """The same steps. The clocks run during them, and not between."""
        started, cpu_started = time.perf_counter(), time.process_time()
        for cost in steps:
            self._history.seconds += time.perf_counter() - started
            self._history.cpu_seconds += time.process_time() - cpu_started
            yield cost
            started, cpu_started = time.perf_counter(), time.process_time()

    def _check_cost(self, cost: float, iteration: int) -> None:
        usual, ceiling = self.trainer.cost_limits(self._history.costs)
        if not cost <= ceiling:
            remedy = "Lower eta."
            if self._checkpoint and self._checkpoint.path.exists():
                remedy += f" The last good checkpoint is {self._checkpoint.path}."
            cause = (
                f"training diverged in iteration {iteration}: the cost went from {usual:.4g} to {cost:.4g}"
            )
            raise GloveError(cause, remedy)


def train(source: Counts | Tokens, settings: TrainerSettings, **options: Any) -> Model:
    """Train GloVe on counts, or word2vec on tokens. The options are those of `Training`."""
    return Training(source, settings, **options).run()


def own_checkpoint(
    output: Path, source: Counts | Tokens, settings: TrainerSettings, start: Start | None = None
) -> Path:
    """A path named after the run, so that the same command finds it and no other command trips over it."""
    values = ", ".join(f"{name}={value!r}" for name, value in stated(settings).items())
    [(_, checksum)] = source.identity().values()
    run = f"(TrainSettings({values}), {checksum!r}, {source.store.checksum('words')!r})"
    if start:
        run += str(start.identity(source.vocabulary.words))
    return output.with_name(f"{output.name[:60]}.{hashlib.sha256(run.encode()).hexdigest()[:8]}.checkpoint")


def check_memory(words: int, settings: TrainerSettings, memory: int | None, more: int = 0) -> None:
    needed = TRAINERS[settings.method].bytes_needed(words, settings, fastest_lanes()) + _WORKING_BYTES + more
    spare_memory(memory, needed, f"a model of {words:,} words by {settings.dim} dimensions")


def _warn_of_untrained(vocabulary: Vocabulary, start: Start | None) -> None:
    """Warn of words that never occur, which a user's own vocabulary may have."""
    if not vocabulary.counts.any():  # the counts are unknown
        return
    absent = [vocabulary.words[word] for word in np.flatnonzero(vocabulary.counts == 0)]
    if untrained := [word for word in absent if not start or word not in start.vectors]:
        warn(
            f"{len(untrained):,} of the vocabulary's words, such as {untrained[0]!r}, are not in the corpus, "
            "so their vectors will stay random. Check the tokeniser and the letter case."
        )
