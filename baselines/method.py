"""What a study knows of a method. NAME.smk is its rule, and NAME_method.py beside it declares it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, is_dataclass
from typing import Any, Literal

from glove_core.limits import check_choice, wrong_argument

# What a rule can read. docs/baselines.md describes each.
Input = Literal["tokens", "text", "vocabulary", "counts", "matrix", "records", "queries"]
Windows = Literal["any", "symmetric", "none"]
# The study gives these to every model, so they are no method's parameters.
SHARED = ("dim", "seed", "window", "symmetric")


@dataclass(frozen=True)
class Size:
    """The size of a corpus and its counts. It is an estimate until the corpus is encoded."""

    tokens: float
    words: float
    nonzeros: float


@dataclass(frozen=True)
class Cost:
    """What a job is expected to take. Sizes are in bytes."""

    seconds: float = 0  # of one core of a recent server
    memory: float = 0  # beside the process itself
    disk: float = 0
    buffers: float = 0  # memory that makes it faster, and that it can do without
    max_threads: int = 1
    engine: str = ""  # if a method has several, which the forecast measures apart
    reading: float = 0  # from disk, over all passes
    scratch: float = 0  # disk that it fills while it runs, and frees


@dataclass(frozen=True, kw_only=True)
class Method:
    params: type  # a dataclass, whose fields give each parameter's type and default
    reads: tuple[Input, ...]
    window: Windows
    cost: Callable[[Size, dict[str, Any]], Cost]  # from the corpus and the model's settings
    recipe: int = 1  # raise it whenever the same settings give other vectors

    # Run as `glove-bench step NAME`, and for Figure 4 as `glove-bench step time-NAME`.
    command: Callable[..., None] | None = None
    timed_command: Callable[..., None] | None = None
    # The parameter for whose every value one timed run saves vectors on its way.
    snapshots: str | None = None
    # Whether, with these parameters, a snapshot is what a shorter run would end with.
    passes_through: Callable[[dict[str, Any]], bool] = lambda params: True
    # The parameters that are settings of `glove count`. They shape the counts that it reads.
    counted: tuple[str, ...] = ()
    # For the parameter `preset`: from the given parameters and a CorpusSize, those that it fills in.
    preset: Callable[[dict[str, Any], Any], dict[str, Any]] | None = None
    # If one run writes several files: those to add up for each value of the parameter `vectors`.
    sums: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # For `verify`: whether a seed gives the same bytes on every processor, and not only nearly equal scores;
    # why it gives neither with these parameters; and a parameter whose values count as methods of their own.
    repeats_exactly: bool = False
    why_unrepeatable: Callable[[dict[str, Any]], str | None] = lambda params: None
    variants: str | None = None
    # For the forecast: the settings of a short run on each engine, and a function that makes such a run on
    # the Tokens and Counts given and returns its seconds.
    calibrations: tuple[dict[str, Any], ...] = ()
    calibrate: Callable[[Any, Any, dict[str, Any]], float] | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.params, type) and is_dataclass(self.params)):
            raise wrong_argument("params", self.params, "Give a class that has @dataclass.")
        if not isinstance(self.reads, tuple | list):
            raise wrong_argument("reads", self.reads, 'Give a list, such as ["text"].')
        for name in self.reads:
            check_choice("an item of reads", name, Input)
        check_choice("window", self.window, Windows)
