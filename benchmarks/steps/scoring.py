"""What the tasks' steps share: the vectors, the sets and the record."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from glove_core.errors import GloveError
from glove_core.fields import setting
from glove_core.machine.usage import Meter
from glove_core.progress import say
from glove_core.text.tables import FileOptions

from .. import paths
from ..data.encodings import stated_encoding
from ..data.sources import Listing, on_disk
from ..records import Fingerprint, Run, RunRecord
from ..scores import Score
from ..tasks.task import SetScorer, Task
from .provenance import provenance, read_usage, total, warnings_of

if TYPE_CHECKING:
    from glove_core import Vectors

Sets = Annotated[list[Path] | None, typer.Option(metavar="LISTING", help="A set. Repeatable.")]


@dataclass(frozen=True)
class Scored:
    """A run, and its vectors: trained ones, supplied ones, or none."""

    run: str = setting("", "What the record says of the run, as JSON.")
    fingerprint: str = setting("", "What the record is made from, as JSON.")
    vectors: list[Path] | None = setting(None, "Trained vectors. Several files are added up.")
    vocabulary: Path | None = setting(None, "The words that trained vectors must have.")
    queries: Path | None = setting(None, "Other words that they may have.")
    usage: Path | None = setting(None, "What their training took.")
    counting_usage: list[Path] | None = setting(None, "What the counts took, for a trial.")
    whiten: float = setting(0.0, "The power with which trained vectors are whitened.")
    supplied: Path | None = setting(None, "The listing of vectors that were not trained here.")
    member: str | None = setting(None, "Their file within an archive.")

    @cached_property
    def described(self) -> Run:
        return Run.model_validate_json(self.run)

    def load(self) -> "Vectors | None":
        """Trained vectors come with the shared vocabulary alone."""
        from glove_core import Vectors, read_vectors

        if self.supplied:
            return read_vectors(Listing.load(self.supplied).paths()[0], member=self.member)
        if not (vectors := self.with_queries) or not self.queries:
            return vectors
        assert self.vocabulary
        shared = len(read_words(self.vocabulary))
        return Vectors(vectors.words[:shared], vectors.matrix[:shared])

    @cached_property
    def with_queries(self) -> "Vectors | None":
        """The trained vectors, and after them any that their rule wrote for the sets' unknown words."""
        if not (self.vectors and self.vocabulary and self.described.dim):
            return None
        queries = self.queries.read_text("utf-8").split() if self.queries else []
        return read_trained(self.vectors, self.vocabulary, self.described.dim, self.whiten, queries)

    def on_each_set(self, task: Task, sets: list[Path], score: SetScorer) -> RunRecord:
        meter, vectors = Meter(), self.load()
        scores = task.scorer_of(read_sets(task, sets), score)(vectors, self.described.model)
        return self.record(vectors, scores, sets, task.name, meter)

    def record(
        self, vectors: "Vectors | None", scores: list[Score], sets: list[Path], stage: str, meter: Meter
    ) -> RunRecord:
        for score in scores:
            say(score.model_dump_json(exclude_none=True))
        run, training = self.described, read_usage(self.usage) if self.usage else {}
        stages = total("train", [training]) + total("count", [training], "counting")
        stages += total("count", map(read_usage, self.counting_usage or []))
        return RunRecord(
            fingerprint=Fingerprint.model_validate_json(self.fingerprint),
            run=run if vectors is None else run.model_copy(update={"dim": vectors.dim}),
            scores=scores,
            digest=None if vectors is None else digest_of(vectors),
            repeatable=training.get("repeatable", False),
            vocabulary=None if vectors is None else len(vectors),
            passes=training.get("passes") or len(training.get("cost", [])) or None,
            cost=training.get("cost", []),
            stages=stages + total(stage, [{"usage": meter.read()}]),
            warnings=warnings_of([training]),
            # A study has hundreds of these records, and the 40 files of BATS would be most of each.
            provenance=provenance([*sets, *filter(None, [self.supplied])], most_pinned=32),
        )


def read_trained(
    files: list[Path], vocabulary: Path, dim: int, power: float = 0, queries: Sequence[str] = ()
) -> "Vectors":
    """The sum of the files' vectors, held to the contract of docs/baselines.md, and perhaps whitened."""
    import numpy as np

    from glove_baselines.contract import check_vectors
    from glove_core import Vectors, read_vectors
    from glove_core.text.vocabulary_files import read_vocabulary
    from glove_core.vectors.whitening import whiten

    if (failure := files[0].with_name(paths.FAILURE)).exists():
        cause = f"training failed: {failure.read_text('utf-8')}"
        raise GloveError(cause, "Delete this folder to train again.", path=failure.parent)
    vectors, shared = read_vectors(files[0]), read_vocabulary(vocabulary, verbatim=True)
    for path in files[1:]:
        vectors = Vectors(vectors.words, vectors.matrix + read_vectors(path).matrix)
    answered = {*vectors.words}.intersection(queries).difference(shared.words)
    vectors = check_vectors(vectors, [*shared.words, *sorted(answered)], dim, path=files[0])
    if not power:
        return vectors
    matrix = vectors.matrix.copy()
    whiten(matrix, np.pad(shared.counts, (0, len(answered))), power)
    return Vectors(vectors.words, matrix)


def digest_of(vectors: "Vectors") -> str:
    """The SHA-256 of the words in UTF-8, one to a line, and then of the rows as little-endian float32."""
    digest = hashlib.sha256("".join(f"{word}\n" for word in vectors.words).encode(errors="surrogatepass"))
    digest.update(vectors.matrix.astype("<f4", order="C", copy=False).data)
    return digest.hexdigest()


def read_words(vocabulary: Path) -> list[str]:
    from glove_core.text.vocabulary_files import read_vocabulary

    return read_vocabulary(vocabulary, verbatim=True).words


def read_sets(task: Task, sets: list[Path] | None) -> dict[str, Any]:
    listings = [Listing.load(path) for path in sets or []]
    options = file_options(listings)
    return {each.name: task.read(each.paths(), options[each.paths()[0]]) for each in listings}


def file_options(listings: Iterable[Listing]) -> dict[Path, FileOptions]:
    origins = (origin for listing in listings for origin in listing.origins)
    return {on_disk(origin): FileOptions(encoding=stated_encoding(origin)) for origin in origins}
