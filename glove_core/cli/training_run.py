"""What the commands do around training: checkpoint, snapshots, the vector file and the report."""

import glob
import json
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..count.counting import count
from ..counts import Counts
from ..errors import GloveError, warn
from ..files.output import check_outputs, is_stream, protect, scratch_folder, write_text
from ..limits import check_range
from ..machine.resources import usable_threads
from ..progress import say, warnings_shown
from ..settings import Machine
from ..text.own_files import REPORT, VECTORS
from ..tokens import Tokens
from ..train.model import Model
from ..train.training import Training, check_memory, own_checkpoint
from ..training_options import TrainingOptions
from ..vectors.writing import output_format
from ..vocabulary import Vocabulary
from .options import TrainingFiles
from .overwriting import check_replaceable

REPORT_VERSION = 1


@dataclass
class TrainingRun:
    options: TrainingOptions
    output: Path
    files: TrainingFiles
    machine: Machine
    seconds: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.format = output_format(self.output, self.files.output_format)
        context, self.context_format = self.files.save_context, self.format
        if context and context.suffix:
            self.context_format = output_format(context, self.files.output_format)
        self.snapshots = sorted(set(self.files.snapshot or ()))
        self.threads = usable_threads(self.machine.threads)
        if self.snapshots and is_stream(self.output):
            raise GloveError("snapshots are named after the output", "Name a file for it.", path=self.output)
        if self.files.vectors == "all" and self.options.whitening.named:
            raise GloveError("--vectors all has biases, which cannot be whitened", "Leave out --whiten.")
        self._check_snapshots(self.options.training.passes if self.options.preset == "classic" else None)
        check_outputs(*self.vector_files(), self.files.report, files=[self.files.checkpoint])

    def protect(self, *inputs: Path | None) -> None:
        """Refuses outputs that would replace one of the inputs, or a file of another kind."""
        protect(inputs, self.outputs())
        check_replaceable(VECTORS, *self.vector_files())
        check_replaceable(REPORT, self.files.report)

    def vector_files(self) -> list[Path | None]:
        return [self.output, self.files.save_context, *map(self._snapshot_path, self.snapshots)]

    def outputs(self) -> list[Path | None]:
        return [*self.vector_files(), self.files.report, self.files.checkpoint]

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[stage] = time.perf_counter() - started

    def scratch_folder(self) -> AbstractContextManager[Path]:
        return scratch_folder(self.output if is_stream(self.output) else self.output.resolve())

    def prepare(self, tokens: Tokens, scratch: Path) -> Counts | Tokens:
        """Lets the preset choose its settings, and returns what the method trains on."""
        names_vectors = bool(self.files.vectors or self.files.save_context)
        self.options.fit_to(tokens, keeps_checkpoint=bool(self.files.checkpoint), names_vectors=names_vectors)
        self.check(len(tokens.vocabulary))
        if not self.options.reads_counts:
            return tokens
        with self.timed("count"):
            counts = count(tokens, scratch / "counts", self.options.counting, self.machine)
        say(counts.summary())
        return counts

    def check(self, words: int) -> None:
        """Refuses snapshots and sizes that are impossible, as soon as the vocabulary is known."""
        settings = self.options.training
        self._check_snapshots(settings.passes)
        wider = 4 * words * (settings.dim + 2) if self.files.vectors == "all" else 0
        check_memory(words, settings, self.machine.memory, wider)

    def train(self, source: Counts | Tokens, earlier_settings: dict[str, Any]) -> None:
        self.check(len(source.vocabulary))
        checkpoint = self.files.checkpoint
        if not checkpoint and not is_stream(self.output):
            checkpoint = own_checkpoint(self.output, source, self.options.training, self.options.start)
            _mention_others(checkpoint)
        snapshots = []

        def snapshot(model: Model) -> None:
            path = self._snapshot_path(model.iteration)
            model.vectors(self.files.vectors).save(path, self.format)
            snapshots.append({"iteration": model.iteration, "seconds": model.seconds, "file": path.name})
            say(f"wrote {path} after {model.seconds:.1f} s of training")

        started = time.perf_counter()
        training = Training(
            source,
            self.options.training,
            start=self.options.start,
            whitening=self.options.whitening,
            threads=self.threads,
            memory=self.machine.memory,
            checkpoint=checkpoint,
            checkpoint_seconds=self.files.checkpoint_seconds,
        )
        if "count" in self.seconds:
            self.seconds["count"] += time.perf_counter() - started  # all the work up to the first update
        model = training.run(self.snapshots, snapshot)
        for path in map(self._snapshot_path, self.snapshots):
            if not path.exists():
                warn("not written, because the run resumed from a later iteration", path=path)
        if self.files.checkpoint:
            training.save()
        model.vectors(self.files.vectors).save(self.output, self.format)
        if self.files.save_context:
            model.vectors("context").save(self.files.save_context, self.context_format)
        say(f"wrote {len(model.words):,} vectors to {self.output}")
        if self.files.report:
            report = self._report(source.vocabulary, training, earlier_settings, snapshots)
            write_text(self.files.report, json.dumps(report, indent=2, default=str) + "\n")
        if checkpoint and not self.files.checkpoint:
            checkpoint.unlink(missing_ok=True)

    def _check_snapshots(self, passes: int | None) -> None:
        for iteration in self.snapshots:
            check_range("a snapshot's iteration", iteration, 1, passes)

    def _snapshot_path(self, iteration: int) -> Path:
        return self.output.with_stem(f"{self.output.stem}.{iteration:03}")

    def _report(
        self, vocabulary: Vocabulary, training: Training, earlier: dict[str, Any], snapshots: list[Any]
    ) -> dict[str, Any]:
        model, report = training.model(), training.trainer.report()
        tokens, settings = report["tokens"], earlier | report.pop("settings")
        if self.options.start:
            settings |= {"init": self.options.init, "anchor": self.options.start.anchor}
        return {
            "version": REPORT_VERSION,
            **report,
            "vocabulary": len(vocabulary),
            "share_of_tokens_dropped": 1 - int(vocabulary.counts.sum()) / tokens if tokens else None,
            "cost": model.costs,
            "seconds": {**self.seconds, "train": model.seconds},
            "usage": training.usage(),
            "repeatable": training.repeatable,
            "snapshots": snapshots,
            "warnings": warnings_shown(),
            "settings": {
                **settings,
                "method": model.settings.method,
                "preset": self.options.preset,
                "vectors": self.files.vectors or model.settings.usual_vectors,
                "whiten": self.options.whitening.usual,
                "threads": self.threads,
                "memory": self.machine.memory,
            },
        }


def _mention_others(checkpoint: Path) -> None:
    """Name another run's checkpoint, so that nobody starts a long run anew, believing that it resumes."""
    output_name = checkpoint.name.rsplit(".", 2)[0]
    others = sorted(checkpoint.parent.glob(f"{glob.escape(output_name)}.????????.checkpoint"))
    if others and not checkpoint.exists():
        say(
            f"starting anew, since {others[0]} is of a run with other text or options. "
            "One that had no preset resumes with --preset classic"
        )
