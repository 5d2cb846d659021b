"""What the commands do around training: checkpoint, snapshots, the vector file and the report."""

import glob
import json
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..count.counting import count
from ..counts import Counts
from ..errors import GloveError, warn
from ..fields import declared
from ..files.output import check_outputs, is_stream, protect, scratch_folder, write_text
from ..limits import check_range
from ..machine.resources import usable_threads
from ..progress import say, warnings_shown
from ..recipe import Recipe
from ..settings import CountSettings, Machine, Word2vecRun
from ..text.own_files import REPORT, VECTORS
from ..tokens import Tokens
from ..train.model import Model
from ..train.training import check_memory, own_checkpoint, train
from ..vectors.writing import output_format
from .options import TrainingFiles
from .overwriting import check_replaceable

REPORT_VERSION = 1


@dataclass
class TrainingRun:
    recipe: Recipe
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
        self._check_snapshots(self.recipe.training.passes if self.recipe.preset == "classic" else None)
        check_outputs(*self.vector_files(), self.files.report, files=[self.files.checkpoint])

    def protect(self, *inputs: Path | None) -> None:
        """Refuses outputs that would replace one of the inputs, or a file of another kind."""
        protect(inputs, self.outputs())
        check_replaceable(VECTORS, *self.vector_files())
        check_replaceable(REPORT, self.files.report)

    def vector_files(self) -> list[Path]:
        return [
            self.output,
            *filter(None, [self.files.save_context]),
            *map(self._snapshot_path, self.snapshots),
        ]

    def outputs(self) -> list[Path | None]:
        return [*self.vector_files(), self.files.report, self.files.checkpoint]

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[stage] = self.seconds.get(stage, 0) + time.perf_counter() - started

    def scratch_folder(self) -> AbstractContextManager[Path]:
        return scratch_folder(self.output if is_stream(self.output) else self.output.resolve())

    def prepare(self, tokens: Tokens, scratch: Path) -> Counts | Tokens:
        """Lets the preset choose its settings, and returns what the method trains on."""
        self.recipe.fit_to(tokens, keeps_checkpoint=self.files.checkpoint is not None)
        self.check(len(tokens.vocabulary))
        if self.recipe.method != "glove":
            return tokens
        with self.timed("count"):
            counts = count(tokens, scratch / "counts", **asdict(self.recipe.counting), **asdict(self.machine))
        say(counts.summary())
        return counts

    def check(self, words: int) -> None:
        """What can be known once the vocabulary is."""
        settings = self.recipe.training
        self._check_snapshots(settings.passes)
        wider = 4 * words * (settings.dim + 2) if self.files.vectors == "all" else 0
        check_memory(words, settings, self.machine.memory, wider)

    def train(self, source: Counts | Tokens, earlier_settings: dict[str, Any]) -> None:
        self.check(len(source.vocabulary))
        checkpoint = self.files.checkpoint
        if not checkpoint and not is_stream(self.output):
            checkpoint = own_checkpoint(self.output, source, self.recipe.training, self.recipe.start)
            _mention_others(checkpoint)
        snapshots = []

        def snapshot(model: Model) -> None:
            path = self._snapshot_path(model.iteration)
            model.vectors(self.files.vectors).save(path, self.format)
            snapshots.append({"iteration": model.iteration, "seconds": model.seconds, "file": path.name})
            say(f"wrote {path} after {model.seconds:.1f} s of training")

        started = time.perf_counter()
        model = train(
            source,
            self.recipe.training,
            start=self.recipe.start,
            threads=self.threads,
            memory=self.machine.memory,
            checkpoint=checkpoint,
            checkpoint_seconds=self.files.checkpoint_seconds,
            snapshots=self.snapshots,
            on_snapshot=snapshot,
        )
        if "count" in self.seconds:
            self.seconds["count"] += model._started - started  # all the work up to the first update
        for path in map(self._snapshot_path, self.snapshots):
            if not path.exists():
                warn("not written, because the run resumed from a later iteration", path=path)
        if self.files.checkpoint:
            model._save(self.files.checkpoint)
        model.vectors(self.files.vectors).save(self.output, self.format)
        if self.files.save_context:
            model.vectors("context").save(self.files.save_context, self.context_format)
        say(f"wrote {len(model.words):,} vectors to {self.output}")
        if self.files.report:
            report = self._describe(source, model, earlier_settings, snapshots)
            write_text(self.files.report, json.dumps(report, indent=2, default=str) + "\n")
        if checkpoint and not self.files.checkpoint:
            checkpoint.unlink(missing_ok=True)

    def _check_snapshots(self, passes: int | None) -> None:
        for iteration in self.snapshots:
            check_range("a snapshot's iteration", iteration, 1, passes)

    def _snapshot_path(self, iteration: int) -> Path:
        return self.output.with_stem(f"{self.output.stem}.{iteration:03}")

    def _describe(
        self, source: Counts | Tokens, model: Model, earlier: dict[str, Any], snapshots: list[dict[str, Any]]
    ) -> dict[str, Any]:
        settings, kept = self.recipe.training, int(source.vocabulary.counts.sum())
        if isinstance(source, Counts):
            tokens, above = source.tokens, model.share_above_x_max
            sizes = {
                "nonzeros": source.nonzeros,
                "total_count": source.total,
                "share_of_cells_above_x_max": above,
            }
            used = {name: getattr(source, name) for name in declared(CountSettings)} | asdict(settings)
            used |= {"iterations": settings.passes, "method": "glove"}
            used |= {"init": self.recipe.init, "anchor": start.anchor} if (start := self.recipe.start) else {}
        else:
            assert isinstance(settings, Word2vecRun)
            tokens, sizes, used = source.total, {}, asdict(settings) | {"eta": settings.rate}
        return {
            "version": REPORT_VERSION,
            "tokens": tokens,
            "vocabulary": len(model.words),
            "share_of_tokens_dropped": 1 - kept / tokens if tokens else None,
            **sizes,
            "cost": model.costs,
            "seconds": {**self.seconds, "train": model.seconds},
            "usage": model._usage(self.threads),
            "snapshots": snapshots,
            "warnings": warnings_shown(),
            "settings": {
                **earlier,
                **used,
                "preset": self.recipe.preset,
                "vectors": self.files.vectors or settings.usual_vectors,
                "threads": self.threads,
                "memory": self.machine.memory,
            },
        }


def _mention_others(checkpoint: Path) -> None:
    """So that nobody starts a long run anew, believing that it resumes."""
    output_name = checkpoint.name.rsplit(".", 2)[0]
    others = sorted(checkpoint.parent.glob(f"{glob.escape(output_name)}.????????.checkpoint"))
    if others and not checkpoint.exists():
        say(
            f"starting anew, since {others[0]} is of a run with other text or options. "
            "One that had no preset resumes with --preset classic"
        )
