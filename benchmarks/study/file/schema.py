"""What a study file may say. docs/study-keys.md describes each key."""

import unicodedata
from collections.abc import Collection
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    JsonValue,
    create_model,
    field_serializer,
)

from glove_core.fields import declared
from glove_core.settings import (
    CorpusFormat,
    CountSettings,
    TextSettings,
    Tokenizer,
    TrainSettings,
    VocabularySettings,
)

from ...experiments import TableName
from ...privacy import without_paths
from ...search.space import Space
from ...sections import (
    Bytes,
    Count,
    Dim,
    File,
    Name,
    Params,
    Section,
    Several,
    as_list,
    bounds,
    short_for,
)
from ...tasks.registry import TASKS, tasks_of

_ALL = 1024  # threads. A job gets no more than the machine has
SELECTING_TASKS = [task.name for task in tasks_of("words")]

MaxVocab = Annotated[Count, bounds(declared(VocabularySettings)["max_vocab"])]
Window = Annotated[int, bounds(declared(CountSettings)["window"])]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Word = Annotated[str, AfterValidator(lambda word: unicodedata.normalize("NFC", word))]  # as a corpus has it


def _task_keys(names: list[str]) -> Any:
    """A section with a key for each of these tasks. A key that is left out asks for no sets."""
    keys: dict[str, Any] = {name: TASKS[name].key for name in names}
    return create_model("TaskKeys", __base__=Section, **keys)


class Crawl(Section):
    listing: File
    files: Count
    file_size: Bytes = 100 << 20
    seed: Seed = 1


class CorpusSpec(Section):
    label: str | None = None
    genre: Literal["encyclopaedia", "news", "web", "mixed", "other"] = "other"
    files: Several[File] = []
    crawl: Crawl | None = None
    include: Several[Name] = []
    format: CorpusFormat = TextSettings.format
    encoding: str | None = None
    column: Several[str] = []
    unwrap: bool = False
    sample: float = Field(1.0, gt=0, le=1)
    max_tokens: Count | None = None
    drop_repeated_lines: bool = False
    min_count: Count | None = None
    max_vocab: MaxVocab | None = None
    enabled: bool = True
    stand_in: Name | None = None
    paper_name: Literal["Wiki2010", "Wiki2014", "Gigaword5", "Gigaword5+Wiki2014", "CommonCrawl"] | None = (
        None
    )
    credit: str | None = None
    terms: str | None = None
    caveat: str | None = None


class ModelSpec(Section):
    method: Name
    label: str | None = None
    kind: Literal["paper", "tuned", "user"] = "user"
    trained_on: str | None = None  # if not on the study's text
    params: Params = {}
    ner_params: Params = {}
    select: Space = {}  # the values to try, of parameters and of the window
    start: Several[Params] = []  # the settings of the first trials

    def params_for(self, part: str) -> Params:
        """The parameters that replace those of `params` in one part's runs, as `ner_params` do."""
        return getattr(self, f"{part}_params", {})


class Grid(Section):
    """Every combination of its values. What it leaves out is the study's own setting."""

    models: Several[Name] | None = None
    without: Several[Name] = []  # models
    corpus: Several[Name] = []
    dim: Several[Dim] = []
    window: Several[Window] = []
    symmetric: Several[bool] = [True]
    seed: Several[Seed] = []
    params: dict[str, Several[JsonValue]] = {}

    def named(self, models: Collection[str]) -> list[str]:
        """Those of the study's models that it asks for."""
        asked = models if self.models is None else self.models
        return [name for name in asked if name in models and name not in self.without]


class SuppliedSpec(Section):
    file: File | None = None
    member: str | None = None
    released: str | None = None
    label: str | None = None
    dim: Dim | None = None
    tokens: Count | None = None
    paper_row: Literal["GloVe", "CBOW*", "HPCA", "HSMN", "CW", "ivLBL", "vLBL"] | None = None
    tables: Several[TableName] = ["table2", "table3"]


class Selection(_task_keys(SELECTING_TASKS)):  # type: ignore[misc]
    trials: int = Field(12, ge=1, le=1000)
    final_trials: int = Field(0, ge=0, le=1000)
    seed: Seed = 0  # of the sampler
    corpus: Name | None = None
    dim: Dim | None = None


class Table1Spec(Section):
    targets: tuple[Word, Word] = ("ice", "steam")
    probes: Several[Word] = ["solid", "gas", "water", "fashion"]


class Study(_task_keys(list(TASKS))):  # type: ignore[misc]
    title: str | None = None
    findings: bool = True
    compare_with_paper: bool | None = None
    corpora: dict[Name, CorpusSpec] = {}
    main_corpus: Name | None = None
    tokenizer: Tokenizer = TextSettings.tokenizer
    keep_case: bool = TextSettings.keep_case
    min_count: Count = VocabularySettings.min_count
    max_vocab: MaxVocab = declared(VocabularySettings)["max_vocab"].default
    dim: Dim = TrainSettings.dim
    window: Window = CountSettings.window
    seed: Several[Seed] = Field([1], min_length=1)
    models: dict[Name, ModelSpec] = {}
    vectors: dict[Name, Annotated[SuppliedSpec, short_for("file")]] = {}
    table1: Table1Spec = Table1Spec()
    selection: Selection | None = None
    experiments: dict[Name, Several[Grid]] = {}
    shards: int | None = Field(None, ge=1, le=1024)
    timing_threads: Annotated[int, Field(ge=1), BeforeValidator(lambda n: _ALL if n == "all" else n)] = 4
    timed_alone: bool = True
    checkpoint_seconds: float = Field(600.0, ge=0)

    @field_serializer("seed")
    def _as_written(self, seeds: list[int]) -> int | list[int]:
        return seeds if len(seeds) > 1 else seeds[0]


def _as_names(value: Any) -> Any:
    parts = (part.strip() for text in as_list(value) if text is not None for part in str(text).split(","))
    return [part for part in parts if part]


class RunOptions(BaseModel):
    """Which part of a study to run. These are the keys of Snakemake's --config, beside `study`."""

    only_models: Annotated[list[str], BeforeValidator(_as_names)] = []
    only_experiments: Annotated[list[str], BeforeValidator(_as_names)] = []
    only_corpora: Annotated[list[str], BeforeValidator(_as_names)] = []
    skip_published: Annotated[bool, BeforeValidator(lambda flag: flag or False)] = False

    @property
    def partial(self) -> bool:
        return bool(self.only_models or self.only_experiments or self.only_corpora)


class Site(BaseModel):
    """What Snakemake's --config may say of the place where a study runs."""

    max_minutes: int = Field(default=24 * 60, ge=1)  # the longest that a cluster's queue allows a job
    node_memory: Bytes | None = None  # of a cluster's node
    download_rate: Bytes = 50 << 20  # a second


class LoadedStudy(BaseModel):
    """A study, with the place of its file and the part of it that is asked for."""

    name: str
    study: Study
    folder: str  # of the study file
    bases: list[str] = []  # the names of the studies that it extends, the nearest first
    options: RunOptions = RunOptions()

    @property
    def config(self) -> dict[str, Any]:
        """The study with its defaults, as results may show it."""
        return without_paths(self.study.model_dump(mode="json", exclude_none=True))
