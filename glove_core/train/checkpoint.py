"""The stored state of training."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import GloveError
from ..fields import stated
from ..files.store import Store, write_store
from ..settings import TrainerSettings
from .parameters import ACCUMULATORS, CONTEXT, VALUES, WORD
from .trainer import Trainer

KIND, VERSION = "a checkpoint", 1
_ARRAYS = {
    "word": (WORD, VALUES),
    "word accumulators": (WORD, ACCUMULATORS),
    "context": (CONTEXT, VALUES),
    "context accumulators": (CONTEXT, ACCUMULATORS),
}


@dataclass
class History:
    """Each pass's cost, and clocks that go on after a resume and stop while files are written."""

    costs: list[float] = field(default_factory=list)
    seconds: float = 0.0
    cpu_seconds: float = 0.0


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    settings: TrainerSettings
    inputs: dict[str, Any]  # the identities of the source and of any starting vectors

    def save(self, trainer: Trainer, history: History, repeatable: bool) -> None:
        parameters = trainer.parameters
        with write_store(self.path, KIND, VERSION) as writer:
            writer.meta.update(run=self._identity(), history=asdict(history) | trainer.state())
            writer.meta.update(repeatable=repeatable)
            for name, (side, part) in _ARRAYS.items():
                for words in parameters.batches():
                    writer.append(name, parameters.get(side, part, words))

    def restore(self, trainer: Trainer) -> tuple[History, bool]:
        """Give the trainer its state. Returns the history, and whether it repeats on every processor."""
        store, parameters = Store(self.path, KIND, VERSION), trainer.parameters
        saved = store.meta["history"]
        history = History(saved["costs"], saved["seconds"], saved["cpu_seconds"])
        self._check(store.meta["run"], len(history.costs))
        store.verify()
        for name, (side, part) in _ARRAYS.items():
            for words in parameters.batches():
                parameters.put(side, part, words, store.read_rows(name, words.start, words.stop))
        trainer.restore(saved)
        return history, store.meta.get("repeatable", False)

    def _check(self, saved: dict[str, Any], passes_done: int) -> None:
        own = self._identity()
        if different := [name for name in own | saved if saved.get(name) != own.get(name)]:
            more = ", and more" if len(different) > 3 else ""
            raise GloveError(
                f"this is the checkpoint of a run with other {' and '.join(different[:3])}{more}",
                "To go on from it, give that run's text and options, and --preset classic if no preset chose "
                "any. Only a run with --decay 0 can be made longer. To start again, delete the file.",
                path=self.path,
            )
        if passes_done > (passes := self.settings.passes):
            cause = f"this checkpoint has {passes_done} passes, and the run is to end after {passes}"
            raise GloveError(cause, "Ask for more, or name another checkpoint.", path=self.path)

    def _identity(self) -> dict[str, Any]:
        """What a checkpoint must share with the run that resumes it. At a steady rate, it may be longer."""
        values = stated(self.settings)
        del values[self.settings.passes_name]
        if self.settings.decay:
            values[self.settings.passes_name] = self.settings.passes
        return values | self.inputs
