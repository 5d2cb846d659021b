"""The plan as the rules see it: plain tables, in which a row is one job's files, flags and cost."""

from collections.abc import Iterable, Iterator
from math import ceil
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from glove_baselines import Cost

_PROCESS_BYTES = 1 << 30  # Python, its libraries and small buffers
MOST_BUFFER_BYTES = 6 << 30
_SECONDS_PER_THREAD = 8  # shorter jobs run side by side instead
_START_SECONDS = 1.5
_SLOW_DISK = 50e6  # bytes a second that a job gets from a busy shared file system


class Row(BaseModel):
    output: Path  # the first, if there are several
    flags: list[str] = []
    cost: Cost = Cost()
    corpus: str | None = None  # the name of the corpus that it works on

    @property
    def reads(self) -> list[Path]:
        """Its inputs, which are the fields that hold paths."""
        values = [value if isinstance(value, list) else [value] for name, value in self if name != "output"]
        return [item for value in values for item in value if isinstance(item, Path)]

    @property
    def threads(self) -> int:
        return max(1, min(ceil(self.cost.seconds / _SECONDS_PER_THREAD), self.cost.max_threads))

    @property
    def least_memory(self) -> float:
        return _PROCESS_BYTES + self.cost.memory

    @property
    def peak_memory(self) -> float:
        return self.least_memory + min(self.cost.buffers, MOST_BUFFER_BYTES)

    def seconds(self, threads: int, slowness: float = 1) -> float:
        return _START_SECONDS + self.cost.seconds * slowness / min(threads, self.cost.max_threads)

    @property
    def disk_megabytes(self) -> int:
        return ceil((self.cost.disk + self.cost.scratch) / 2**20) + 100

    # A cluster kills what overruns, and a rule cannot learn why. So each attempt asks for more of both.
    def minutes(self, threads: int, attempt: int) -> int:
        moved = self.cost.reading + self.cost.disk + 2 * self.cost.scratch
        return (10 + ceil((3 * self.seconds(threads) + moved / _SLOW_DISK) / 60)) << (attempt - 1)

    def megabytes(self, attempt: int) -> int:
        return ceil(self.peak_memory * min(1 + (attempt - 1) / 2, 2) / 2**20)


class Sources(Row):
    origins: list[str]  # each as JSON
    local: list[Path]  # the user's own files among them
    download: float = 0  # bytes that the cache lacks


class TextShard(Row):
    listing: Path


class Corpus(Row):
    shards: list[Path]


class Counts(Row):
    tokens: Path
    parts: list[Path] = []


class Export(Row):
    source: Path


class Description(Row):
    tokens: Path
    counts: Path
    listings: list[Path]


class Model(Row):
    method: str
    settings: dict[str, Any]
    files: dict[str, Path]  # what its rule may read, by the names of docs/baselines.md
    inputs: list[Path]  # those that it is known to read
    recipe: int = 0
    checkpoints: list[str] = []  # flags that shape no result
    most_threads: int | None = None  # set if it is timed


class Evaluation(Row):
    run: str  # as JSON
    vectors: list[Path] = []
    vocabularies: list[Path] = []
    listings: list[Path]


class Copy(Row):
    published: Path


class Choice(Row):
    trials: list[Path]


class Artifact(Row):
    records: list[Path]
    if_chosen: dict[str, list[list[Path]]] = {}  # by a choice's key: the records for each trial that may win
    likely: list[Path] = []  # those among them that estimates go by


class Rows(BaseModel):
    """Each table's keys are the values of its rule's wildcard."""

    sources: dict[str, Sources] = {}
    text_shards: dict[str, TextShard] = {}
    crawl_parts: dict[str, TextShard] = {}
    corpora: dict[str, Corpus] = {}
    count_shards: dict[str, Counts] = {}
    counts: dict[str, Counts] = {}
    texts: dict[str, Export] = {}
    matrices: dict[str, Export] = {}
    cooccurrence_files: dict[str, Export] = {}
    descriptions: dict[str, Description] = {}
    models: dict[str, Model] = {}
    words: dict[str, Evaluation] = {}
    ner: dict[str, Evaluation] = {}
    trial: dict[str, Evaluation] = {}
    choices: dict[str, Choice] = {}
    copies: dict[str, Copy] = {}  # by PART/KEY
    artifacts: dict[str, Artifact] = {}
    targets: list[Path] = []  # the artifacts that the study asks for, and the choices that they await
    # Files that hold plan.json and the sources that were left out, until a job copies them to the results.
    stored: Path = Path()
    left_out: Path = Path()

    def jobs(self) -> Iterator[tuple[str, Row]]:
        return ((table, row) for table, rows in self if isinstance(rows, dict) for row in rows.values())

    def leading_to(self, targets: Iterable[Path], *, done_too: bool = False) -> list[tuple[str, Row]]:
        """For estimates: the jobs between what is on disk and `targets`, with their tables' names."""
        makers = {row.output: row for _, row in self.jobs()}
        # A model's other files, and a corpus's vocabulary, lie beside its first output.
        models = [row for row in self.models.values() if not row.most_threads]
        makers |= {row.output.parent: row for row in [*self.corpora.values(), *models]}
        waiting, found = list(targets), set[Path]()
        while waiting:
            path = waiting.pop()
            row = makers.get(path) or makers.get(path.parent)
            if (
                row
                and row.output not in found
                and (done_too or not path.exists() or isinstance(row, Artifact))
            ):
                found.add(row.output)
                waiting += row.reads
        return [(table, row) for table, row in self.jobs() if row.output in found]
