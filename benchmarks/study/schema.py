"""What a study file may say. docs/study-keys.md describes each key."""

import unicodedata
from collections.abc import Callable
from dataclasses import MISSING
from functools import cache, partial
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    create_model,
    field_serializer,
)

from glove_baselines.method import SHARED
from glove_baselines.registry import NAME_PATTERN
from glove_core.errors import GloveError
from glove_core.fields import declared
from glove_core.limits import parse_count
from glove_core.machine.resources import parse_size
from glove_core.settings import (
    CorpusFormat,
    CountSettings,
    TextSettings,
    Tokenizer,
    TrainSettings,
    VocabularySettings,
)

from ..experiments import TableName

_MOST = 10**15  # of tokens, bytes or passes: beyond any machine, and safe to compute with
_ALL = 1024  # threads. A job gets no more than the machine has

T = TypeVar("T")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _parsed(parse: Callable[[Any], Any]) -> BeforeValidator:
    def parsed(value: Any) -> Any:
        try:
            return parse(value)
        except (GloveError, OverflowError) as error:
            raise ValueError(str(error)) from None

    return BeforeValidator(parsed)


def _bounds(group: type, name: str) -> Any:
    each = declared(group)[name]
    return Field(ge=each.least, le=each.most, gt=each.above, lt=each.below)


def _default(group: type, name: str) -> Any:
    return declared(group)[name].default


def _under(key: str) -> BeforeValidator:
    """Lets a plain string stand for a mapping of one key."""
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


Several = Annotated[list[T], BeforeValidator(_as_list)]
Name = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")]
Bytes = Annotated[int, Field(ge=1, le=_MOST), _parsed(parse_size)]
Count = Annotated[int, Field(ge=1, le=_MOST), _parsed(lambda n: parse_count(n) if isinstance(n, str) else n)]
MaxVocab = Annotated[Count, _bounds(VocabularySettings, "max_vocab")]
Dim = Annotated[int, _bounds(TrainSettings, "dim")]
Window = Annotated[int, _bounds(CountSettings, "window")]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Word = Annotated[str, AfterValidator(lambda word: unicodedata.normalize("NFC", word))]  # as a corpus has it
Params = dict[str, JsonValue]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Location(Section):
    at: str = Field(min_length=1)  # a path, a glob, an address, or package:MODULE/PATH
    sha256: str | None = Field(default=None, pattern="^[0-9a-f]{64}$")
    size: Bytes | None = None
    about: Bytes | None = None  # for planning, where the exact size is unknown
    fallbacks: Several[str] = []
    terms: str | None = None


File = Annotated[Location, _under("at")]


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
    format: CorpusFormat = _default(TextSettings, "format")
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


def _choice(choices: tuple[object, ...], value: object) -> object:
    return str(value) if str(value) in choices else value


@cache
def params_schema(params: type) -> type[Section]:
    """The keys under a model's `params`, from the dataclass in its method's record."""
    keys: dict[str, Any] = {}
    for name, each in declared(params).items():
        checks = [_bounds(params, name), *([_parsed(each.parse)] if each.parse else [])]
        if get_origin(each.type) is Literal:  # such as update_rule: 2020
            checks = [BeforeValidator(partial(_choice, get_args(each.type)))]
        if name not in SHARED:
            keys[name] = (Annotated[each.type, *checks], ... if each.default is MISSING else each.default)
    return create_model(params.__name__, __base__=Section, **keys)


class ModelSpec(Section):
    method: Name
    label: str | None = None
    kind: Literal["paper", "tuned", "user"] = "user"
    params: Params = {}
    ner_params: Params = {}
    select: dict[str, Several[JsonValue]] = {}  # the values to try, of parameters and of the window


class Grid(Section):
    """Every combination of its values. What it leaves out is the study's own setting."""

    models: Several[Name] | None = None
    corpus: Several[Name] = []
    dim: Several[Dim] = []
    window: Several[Window] = []
    symmetric: Several[bool] = [True]
    seed: Several[Seed] = []
    params: dict[str, Several[JsonValue]] = {}


class SuppliedSpec(Section):
    file: File | None = None
    member: str | None = None
    released: str | None = None
    label: str | None = None
    dim: Dim | None = None
    tokens: Count | None = None
    paper_row: Literal["GloVe", "CBOW*", "HPCA", "HSMN", "CW", "ivLBL", "vLBL"] | None = None
    tables: Several[TableName] = ["table2", "table3"]


class SetSpec(Section):
    name: str = Field(min_length=1)  # alone: a built-in set or a path
    file: File | None = None
    unavailable: str | None = None


EvaluationSet = Annotated[SetSpec, _under("name")]


class Selection(Section):
    analogy: Several[EvaluationSet] = []
    similarity: Several[EvaluationSet] = []
    trials: int = Field(12, ge=1, le=1000)
    corpus: Name | None = None
    dim: Dim | None = None


class NerSpec(Section):
    name: str | None = None  # without `train`, CoNLL-2003
    train: File | None = None
    dev: File | None = None
    test: File | None = None
    others: Several[EvaluationSet] = []
    ace: File | None = None
    muc7: File | None = None
    dim: Dim = 50
    search: bool = False


class Table1Spec(Section):
    targets: tuple[Word, Word] = ("ice", "steam")
    probes: Several[Word] = ["solid", "gas", "water", "fashion"]


class Study(Section):
    title: str | None = None
    findings: bool = True
    compare_with_paper: bool | None = None
    corpora: dict[Name, CorpusSpec] = {}
    main_corpus: Name | None = None
    tokenizer: Tokenizer = _default(TextSettings, "tokenizer")
    keep_case: bool = _default(TextSettings, "keep_case")
    min_count: Count = _default(VocabularySettings, "min_count")
    max_vocab: MaxVocab = _default(VocabularySettings, "max_vocab")
    dim: Dim = _default(TrainSettings, "dim")
    window: Window = _default(CountSettings, "window")
    seed: Several[Seed] = Field([1], min_length=1)
    models: dict[Name, ModelSpec] = {}
    vectors: dict[Name, Annotated[SuppliedSpec, _under("file")]] = {}
    analogy: Several[EvaluationSet] = []
    similarity: Several[EvaluationSet] = []
    ner: Annotated[NerSpec, _under("name")] | None = None
    table1: Table1Spec = Table1Spec()
    selection: Selection | None = None
    experiments: dict[Name, Several[Grid]] = {}
    shards: int | None = Field(None, ge=1, le=1024)
    timing_threads: Annotated[int, Field(ge=1), BeforeValidator(lambda n: _ALL if n == "all" else n)] = 4
    checkpoint_seconds: float = Field(600.0, ge=0)

    @field_serializer("seed")
    def _as_written(self, seeds: list[int]) -> int | list[int]:
        return seeds if seeds[1:] else seeds[0]


def _as_names(value: Any) -> Any:
    parts = (part.strip() for text in _as_list(value) if text is not None for part in str(text).split(","))
    return [part for part in parts if part]


class RunOptions(BaseModel):
    """Which part of a study to run. These are the keys of Snakemake's --config, beside `study`."""

    only_models: Annotated[list[str], BeforeValidator(_as_names)] = []
    only_experiments: Annotated[list[str], BeforeValidator(_as_names)] = []
    skip_published: Annotated[bool, BeforeValidator(lambda flag: flag or False)] = False

    @property
    def partial(self) -> bool:
        return bool(self.only_models or self.only_experiments)


class LoadedStudy(BaseModel):
    """A study, with what one run knows of it."""

    name: str
    study: Study
    folder: str  # of the study file
    bases: list[str] = []  # the names of the studies that it extends, the nearest first
    unreachable: dict[str, str] = {}  # "corpus/NAME", "vectors/NAME" or "set/NAME": why
    options: RunOptions = RunOptions()
