"""What all methods share in training: the same bytes on any number of threads, and after a resume."""

import hashlib
import time
from collections.abc import Callable, Collection
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..counts import Counts
from ..errors import GloveError, NoPairsError, warn
from ..fields import stated
from ..files.output import check_writable
from ..machine.parallel import Team
from ..machine.resources import spare_memory, usable_threads
from ..machine.simd import KERNELS, Lanes, available_kernels
from ..progress import note, progress, say
from ..settings import Word2vecRun
from ..tokens import Tokens
from ..vocabulary import Vocabulary
from .anchoring import Anchoring, Start
from .glove import GloveTrainer
from .model import Model, Passed, Settings, model_bytes, source_identity
from .word2vec import Word2vecTrainer, tiling_for, working_bytes

_WORKING_BYTES = 48 << 20


def train(
    source: Counts | Tokens,
    settings: Settings,
    *,
    start: Start | None = None,
    threads: int | None = None,
    memory: int | None = None,
    checkpoint: Path | None = None,
    checkpoint_seconds: float = 600,
    snapshots: Collection[int] = (),
    on_snapshot: Callable[[Model], None] | None = None,
    lanes: Lanes | None = None,
) -> Model:
    """GloVe on counts, or word2vec on tokens. Resumes from `checkpoint`, which the caller deletes.

    `on_snapshot` is called after each iteration in `snapshots`, and its time is not training time.
    """
    lanes = lanes or KERNELS[available_kernels()[0]]
    kind: Any
    if isinstance(source, Counts):
        tiling, kind, size = source.tiling, GloveTrainer, f"{source.nonzeros:,} cells"
    else:
        assert isinstance(settings, Word2vecRun)
        if not source.has_pairs():
            raise NoPairsError
        tiling, kind, size = tiling_for(source, settings), Word2vecTrainer, f"{source.kept:,} tokens"
    check_memory(tiling.slots, settings, memory, 28 * tiling.slots * settings.dim if start else 0)
    model = Model(source, settings, len(lanes), tiling)
    model._source |= start.identity(model.words) if start else {}
    if checkpoint:
        check_writable(checkpoint)
        if checkpoint.exists():
            model._resume(checkpoint)
            within = f" and {model._position:,} tokens" if model._position else ""
            say(f"resuming after iteration {model.iteration}{within} from {checkpoint}")
    note(f"{settings}, on {size} of {len(model.words):,} words")
    source.store.verify()
    _warn_of_untrained(source.vocabulary, start)
    kind = partial(kind, anchoring=Anchoring(model, start)) if start else kind
    with (
        Team(min(usable_threads(threads), tiling.blocks)) as team,
        progress("training", settings.passes) as advance,
        closing(kind(model, source, settings, lanes, team).work(advance)) as work,
    ):
        saved = model._started = time.perf_counter()
        advance(model.iteration)
        while model.iteration < settings.passes:
            started, cpu_started = time.perf_counter(), time.process_time()
            passed = next(work)
            model.seconds += time.perf_counter() - started
            model.cpu_seconds += time.process_time() - cpu_started
            snapshot = passed and model.iteration + 1 in snapshots
            last = passed and model.iteration + 1 == settings.passes
            due = checkpoint and time.perf_counter() - saved >= checkpoint_seconds
            # A cost is measured before each update, so the last updates need a check of their own.
            if (last or snapshot or due) and not model._finite():
                passed = Passed(np.nan, passed.blank_cost if passed else np.inf)
            if passed:
                _check_cost(passed, model, start, checkpoint)
                model.costs.append(passed.cost)
                note(f"iteration {model.iteration}: cost {passed.cost:.6f}, after {model.seconds:.1f} s")
            if snapshot and on_snapshot:
                on_snapshot(model)
            if checkpoint and due:
                model._save(checkpoint)
                saved = time.perf_counter()
    if isinstance(source, Counts):
        say(f"{model.share_above_x_max:.2%} of the cells are above x_max")
    say(f"cost {model.costs[-1]:.6f} after {model.iteration} iterations, in {model.seconds:.1f} s")
    return model


def own_checkpoint(
    output: Path, source: Counts | Tokens, settings: Settings, start: Start | None = None
) -> Path:
    """Named after the run, so that the same command finds it and no other command trips over it."""
    values = ", ".join(f"{name}={value!r}" for name, value in stated(settings).items())
    [(_, checksum)] = source_identity(source).values()
    run = f"(TrainSettings({values}), {checksum!r}, {source.store.checksum('words')!r})"
    run += str(start.identity(source.vocabulary.words)) if start else ""
    return output.with_name(f"{output.name[:60]}.{hashlib.sha256(run.encode()).hexdigest()[:8]}.checkpoint")


def check_memory(words: int, settings: Settings, memory: int | None, more: int = 0) -> None:
    needed = model_bytes(words, settings, len(KERNELS[available_kernels()[0]])) + _WORKING_BYTES + more
    needed += working_bytes(words, settings) if isinstance(settings, Word2vecRun) else 0
    spare_memory(memory, needed, f"a model of {words:,} words by {settings.dim} dimensions")


def _warn_of_untrained(vocabulary: Vocabulary, start: Start | None) -> None:
    """A user's own vocabulary may have words that never occur."""
    if not vocabulary.counts.any():  # the counts are unknown
        return
    absent = [vocabulary.words[word] for word in np.flatnonzero(vocabulary.counts == 0)]
    if untrained := [word for word in absent if not start or word not in start.vectors]:
        warn(
            f"{len(untrained):,} of the vocabulary's words, such as {untrained[0]!r}, are not in the corpus, "
            "so their vectors will stay random. Check the tokeniser and the letter case."
        )


def _check_cost(passed: Passed, model: Model, start: Start | None, checkpoint: Path | None) -> None:
    cost, iteration = passed.cost, model.iteration + 1
    if isinstance(model.settings, Word2vecRun):
        # Its loss grows slowly with the weights, and on a short text it varies much by chance.
        usual, ceiling = passed.blank_cost, 1.5 * passed.blank_cost
    else:
        # Given vectors may fit far worse than zeros at first. The margin lets a cost near zero wander.
        usual = min([1e30 if start else passed.blank_cost, *model.costs])
        ceiling = 4 * usual + 0.05
    if not cost <= ceiling:
        kept = f" The last good checkpoint is {checkpoint}." if checkpoint and checkpoint.exists() else ""
        raise GloveError(
            f"training diverged in iteration {iteration}: the cost went from {usual:.4g} to {cost:.4g}",
            f"Lower eta.{kept}",
        )
