"""What a study stores. Tables, figures, claims and the report are built from these files alone.

plan.json                     Plan: everything that the study asks for, finished or not
records/corpus/<name>.json    CorpusRecord
records/<part>/<run id>.json  RunRecord, with the scores of the tasks of that part
records/trial/<run id>.json   RunRecord of a trial, with its scores on the development sets
records/choice/<key>.json     Choice: which of a model's trials won
"""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, JsonValue, ValidationError, ValidationInfo, field_validator

from glove_baselines.registry import NAME_PATTERN, methods
from glove_core.errors import GloveError
from glove_core.fields import declared
from glove_core.files.output import write_text
from glove_core.files.store import check_version
from glove_core.settings import WhiteningSettings

from .paths import RECORD_FILE
from .scores import Score

ExperimentName = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")]  # it names files


class _Versioned(BaseModel):
    version: int = 1


class _Stored(_Versioned):
    def save(self, path: Path) -> None:
        write_text(path, self.model_dump_json() + "\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        text = path.read_bytes()
        try:
            version, newest = (
                _Versioned.model_validate_json(text).version,
                cls.model_fields["version"].default,
            )
            check_version(path, "results", version, newest)
            return cls.model_validate_json(text)
        except ValidationError as error:
            cause = f"the record is damaged ({error.errors()[0]['msg']})"
            raise GloveError(cause, "Delete it and run the study again.", path=path) from None


class Fingerprint(BaseModel, frozen=True):
    """What a record is made from."""

    inputs: str  # a hash of the settings, and of the content of the corpus or of the supplied vectors
    sets: dict[str, str]  # a hash of each set's content
    sensitivity: bool = False  # it is scored under the other protocols too
    recipes: dict[str, int | str]  # empty for a record of release 1.0 or 1.1, where they are unknown


class Record(_Stored):
    fingerprint: Fingerprint | None = None  # releases 1.0 and 1.1 stored none

    def serves(self, wanted: Fingerprint) -> bool:
        """Whether it was made from what the study now asks for. It may hold more scores than that."""
        own = self.fingerprint
        return (
            own is not None
            and own.inputs == wanted.inputs
            and own.sets.items() >= wanted.sets.items()
            and own.sensitivity >= wanted.sensitivity
            and own.recipes in (wanted.recipes, {})
        )


class Stage(BaseModel):
    """What one stage cost. A scattered stage sums the time of its jobs and keeps their largest peak."""

    name: str
    seconds: float
    cpu_seconds: float | None = None
    peak_bytes: int | None = None
    threads: int | None = None


class Provenance(BaseModel):
    commit: str | None
    versions: dict[str, str]
    processor: str
    cores: int
    date: str
    checksums: dict[str, str] = {}


class Run(BaseModel, frozen=True):
    """One set of vectors to score. Settings that do not apply, or are yet to be selected, are None."""

    id: str  # a file name that follows from the settings
    model: str  # the study's name for the row: glove, sg, cbow, svd, svd-s, svd-l, discrete, ...
    label: str
    method: str  # glove, word2vec, svd, a user's method; "supplied" for given vectors; "none" for discrete
    # "changed" is one of the paper's models with other settings, and "selected" has those of its best trial.
    kind: Literal["paper", "changed", "tuned", "selected", "user", "supplied"]
    corpus: str | None = None
    dim: int | None = None
    window: int | None = None
    symmetric: bool | None = None
    seed: int | None = None
    params: dict[str, JsonValue] = {}  # those of its method
    stated_tokens: int | None = None  # what the makers of supplied vectors trained on
    trained_on: str | None = None  # for a user's model that does not read the study's text
    paper_row: str | None = None  # the quoted row that supplied vectors fill, such as "HPCA" or "CBOW*"
    changes: list[str] = []  # the settings that differ from the built-in model's, or that were selected

    @property
    def settings(self) -> dict[str, JsonValue]:
        shared = ("corpus", "dim", "window", "symmetric", "seed")
        return {name: getattr(self, name) for name in shared} | self.params

    def setting(self, name: str) -> JsonValue:
        """A field, or a parameter of its method. `params` leaves out added ones that have their default."""
        if name in Run.model_fields:
            return getattr(self, name)
        return self.params[name] if name in self.params else _added_defaults(self.method).get(name)

    def without(self, names: Collection[str]) -> "Run":
        """The run before a search or a preset has chosen these settings."""
        params = {name: value for name, value in self.params.items() if name not in names}
        return self.model_copy(
            update={"params": params, "window": None if "window" in names else self.window}
        )

    @property
    def follows_paper(self) -> bool:
        """Whether it is one of the paper's models with the paper's settings, by either engine."""
        return self.kind == "paper" or (self.kind, self.changes) == ("changed", ["engine"])

    @field_validator("params")
    @classmethod
    def _with_engine(cls, params: dict[str, JsonValue], run: ValidationInfo) -> dict[str, JsonValue]:
        """Keys and older records leave out the default engine. Every run names it."""
        return (
            params | {"engine": params.get("engine", "gensim")}
            if run.data.get("method") == "word2vec"
            else params
        )


@cache
def _added_defaults(method_name: str) -> dict[str, JsonValue]:
    method = methods().get(method_name)
    parameters = declared(WhiteningSettings) | (declared(method.params) if method else {})
    return {name: each.default for name, each in parameters.items() if each.added}


class PlannedCorpus(BaseModel):
    name: str
    label: str
    genre: Literal["encyclopaedia", "news", "web", "mixed", "other"] = "other"
    paper_name: str | None = None  # Wiki2010, Wiki2014, Gigaword5, Gigaword5+Wiki2014 or CommonCrawl
    stand_in: bool = False
    sample_of: str | None = None
    unavailable: str | None = None  # why its cells are empty
    caveat: str | None = None


class Credit(BaseModel):
    name: str
    credit: str
    terms: str


class PlannedSearch(BaseModel):
    """One model's trials."""

    key: str  # names its Choice
    trials: list[str]  # run ids
    rounds: list[int] = []  # each trial's. The plans of release 1.1 had one round
    final_trials: int = 0  # the last ones, which ran on the main corpus
    # For each setting that is searched, the values at or beyond which a winner is at an edge of the space.
    edges: dict[str, tuple[float | None, float | None]] = {}
    by_task: bool = False  # release 1.1 weighed the sets alike, and not the tasks


class Proposals(_Stored):
    """The settings of one round of trials."""

    settings: list[dict[str, JsonValue]]


class Choice(Record):
    version: int = 2
    trial: int = Field(ge=1)
    settings: dict[str, JsonValue] = {}  # the winner's. Version 1 left them to the study file


class Identity(BaseModel, frozen=True):
    """What runs' ids and fingerprints take from a source. A machine that lacks its files reads it here."""

    id: str = ""  # follows from its files' names and its settings
    content: str = ""
    settings: str | None = None


class Plan(_Stored):
    version: int = 3
    study: str
    title: str
    findings: bool = True  # false for a study too small to test any claim
    compare_with_paper: bool = True
    main_corpus: str | None
    corpora: list[PlannedCorpus]
    runs: list[Run]
    experiments: dict[ExperimentName, list[str]]  # run ids, in the order of the rows
    datasets: dict[str, list[str]]
    unavailable: dict[str, str] = {}  # run id or data set: why its cells are empty
    development: dict[str, list[str]] = {}
    searches: dict[str, PlannedSearch] = {}  # by model
    credits: list[Credit] = []
    config: dict[str, JsonValue] = {}
    fingerprints: dict[str, Fingerprint] = {}  # by PART/ID
    sources: dict[str, Identity] = {}  # by corpus/NAME or vectors/NAME
    unreachable: dict[str, str] = {}  # the sources that were left out, and why

    def shows(self, name: str, record: Record) -> bool:
        """Whether a record belongs to this plan. The plans of releases 1.0 and 1.1 go by its name alone."""
        return name not in self.fingerprints or record.serves(self.fingerprints[name])


class Ratios(BaseModel):
    """Table 1: P(probe | target) for two targets. None stands for a word outside the vocabulary."""

    targets: tuple[str, str]
    probes: list[str]
    cells: list[list[float | None]]  # X[target, probe]
    row_sums: list[float | None]


class CorpusRecord(Record):
    version: int = 2
    name: str
    tokens: int
    vocabulary: int
    window: int
    nonzeros: int
    total_count: float
    short: list[tuple[int, int]] = []  # (tokens found, max_tokens) of the corpus, or of one within it
    ratios: Ratios | None = None
    rank_counts: list[tuple[int, float]] = []  # (rank of a cell, X) at log-spaced ranks
    growth: list[tuple[int, int]] = []  # (tokens, non-zeros) for nested parts of the corpus
    stages: list[Stage] = []
    warnings: list[str] = []  # those of the jobs that made it
    provenance: Provenance


class RunRecord(Record):
    version: int = 3
    run: Run
    scores: list[Score]
    digest: str | None = None  # of the vectors as they were scored
    repeatable: bool = False  # their training gives the same bytes on every processor
    vocabulary: int | None = None
    queries: int = 0  # words beyond those, which it has for the test sets' sake
    passes: float | None = None
    cost: list[float] = []
    # For a trial: its settings as the search gave them, why it has no scores if it failed, and how many items
    # of each set a test set has too.
    tried: dict[str, JsonValue] = {}
    failure: str | None = None
    dropped: dict[str, int] = {}
    stages: list[Stage] = []  # "train", "count" for a timed GloVe model, then "evaluate" or "ner"
    warnings: list[str] = []  # those of the jobs that made it
    provenance: Provenance


def record_path(folder: Path, part: str, id: str) -> Path:
    if "/" in id:
        raise GloveError(f"{id!r} cannot name a record", "Run the study again.", path=folder / "plan.json")
    return folder / RECORD_FILE.format(part=part, id=id)


def read_record(folder: Path, part: str, id: str) -> Any:
    """The record of a results folder, of the class that its part has. None if there is no such file."""
    kinds: dict[str, type[Record]] = {"corpus": CorpusRecord, "choice": Choice}
    path = record_path(folder, part, id)
    return kinds.get(part, RunRecord).load(path) if path.is_file() else None
