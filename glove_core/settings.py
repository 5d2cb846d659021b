"""The settings of each stage, from which the flags of `glove` and the keywords of `fit` are made."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

from .errors import GloveError
from .fields import Settings, same_as, setting
from .limits import MAX_DIM, MAX_VOCABULARY, MAX_WINDOW, MAX_ZEROS
from .machine.resources import parse_memory

Tokenizer = Literal["ptb", "whitespace"]
CorpusFormat = Literal["auto", "text", "wikiextractor", "mediawiki", "gigaword", "wet", "gutenberg"]
MethodName = Literal["glove", "sg", "cbow"]
Weighting = Literal["harmonic", "flat"]
# "2014" is the paper's rule. "2020" is Stanford's today: it clips gradients, and its biases ignore eta.
# "row" keeps one accumulator for a whole row.
UpdateRule = Literal["2014", "2020", "row"]
ROW_RULE_ONLY = ("l2", "zeros")
VectorKind = Literal["sum", "word", "context", "all"]


@dataclass(frozen=True)
class TextSettings(Settings):
    tokenizer: Tokenizer = setting("ptb", "Penn Treebank rules, or split at blanks and keep case.")
    keep_case: bool = setting(False, "Do not lower-case.")
    format: CorpusFormat = setting("auto", "How the files hold their text.")
    encoding: str | None = setting(None, "The files' encoding.", unset="detected")
    column: list[str] | None = setting(
        None,
        "The column with the text, by name or number, in a CSV, TSV, JSON lines or Parquet file. Repeatable.",
        unset="its one column of prose",
        added=True,
    )
    unwrap: bool = setting(False, "Join hard-wrapped lines, up to each empty one.", added=True)


@dataclass(frozen=True)
class VocabularySettings(Settings):
    min_count: int = setting(5, "Drop words that occur less often.", least=1)
    max_vocab: int | None = setting(400_000, "Keep at most this many words; 0 for all.", most=MAX_VOCABULARY)
    vocab: Path | None = setting(None, "Use exactly these words: one on each line, with or without a count.")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "max_vocab", self.max_vocab or None)


@dataclass(frozen=True)
class CountSettings(Settings):
    window: int = setting(10, "How far a window reaches on each side.", least=1, most=MAX_WINDOW)
    symmetric: bool = setting(True, "Count the left context only.", off="--asymmetric")
    weighting: Weighting = setting("harmonic", "A pair d apart adds 1/d, or 1.")
    sample: float = setting(
        0.0,
        "Thin out words more frequent than this. sg and cbow start from 1e-4.",
        least=0,
        below=1,
        added=True,
    )


@dataclass(frozen=True)
class TrainSettings(Settings):
    dim: int = setting(300, "The length of a vector.", least=1, most=MAX_DIM)
    iterations: int | None = setting(
        None, "Passes over the counts.", least=1, unset="50, or 100 from 300 dimensions"
    )
    x_max: float = setting(100.0, "Counts from here up have full weight.", above=0)
    alpha: float = setting(0.75, "The exponent of the weighting function.", least=0)
    eta: float = setting(0.05, "The initial learning rate. sg starts from 0.025.", above=0)
    update_rule: UpdateRule = setting(
        "2020", "The paper's update rule (2014), Stanford's today (2020), or a faster one (row)."
    )
    target: Literal["log", "log1p"] = setting("log", "Fit log X, or log(1 + X).")
    seed: int = setting(0, "Sets the starting values and the order of the work.")
    floor: float = setting(
        0.0, "Visit a cell that weighs less than this only now and then.", least=0, most=1, added=True
    )
    decay: float = setting(
        0.0, "The share of eta that is lost by the end: 1 for sg and cbow.", least=0, most=1, added=True
    )
    l2: float = setting(
        0.0, "Shrink the vectors by this much. Needs the rule row.", least=0, most=1, added=True
    )
    zeros: float = setting(
        0.0,
        "For each pair that occurs, draw this many that may not, and keep those apart. Needs the rule row.",
        least=0,
        most=MAX_ZEROS,
        added=True,
    )

    method: ClassVar[MethodName] = "glove"
    usual_vectors: ClassVar[VectorKind] = "sum"
    passes_name: ClassVar[str] = "iterations"

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ROW_RULE_ONLY:
            if getattr(self, name) and self.update_rule != "row":
                raise GloveError(
                    f"the update rule {self.update_rule} has no {name}",
                    f"Use the rule row, or set {name} to 0.",
                )

    @property
    def passes(self) -> int:
        return self.iterations or (50 if self.dim < 300 else 100)


@dataclass(frozen=True)
class WhiteningSettings(Settings):
    whiten: float = setting(
        0.0,
        "Centre the vectors, and divide each principal axis by its spread to this power; 0 for neither.",
        least=0,
        most=1,
        added=True,
    )


@dataclass(frozen=True)
class Whitening:
    """Its powers. A preset whitens only the usual vectors, so that W and W~ still fit the counts."""

    usual: float = 0
    named: float = 0


@dataclass(frozen=True)
class StartSettings(Settings):
    init: Path | None = setting(None, "Start from these vectors: a file, or a released set.")
    anchor: float = setting(0.0, "How strongly the words of --init are held near their start.", least=0)


@dataclass(frozen=True)
class Word2vecSettings(Settings):
    dim: int = same_as(TrainSettings, "dim")
    window: int = same_as(CountSettings, "window")
    negatives: int = setting(5, "For sg and cbow: noise words for each prediction.", least=1, most=1000)
    epochs: int = setting(5, "For sg and cbow: passes over the text.", least=1)
    sample: float = setting(1e-4, "Thin out words more frequent than this; 0 for none.", least=0, below=1)
    eta: float | None = setting(None, "The initial learning rate.", above=0, unset="0.025, or 0.05 for cbow")
    seed: int = same_as(TrainSettings, "seed")
    decay: float = same_as(TrainSettings, "decay", default=1.0)
    method: Literal["sg", "cbow"] = "sg"

    usual_vectors: ClassVar[VectorKind] = "word"
    passes_name: ClassVar[str] = "epochs"

    @property
    def passes(self) -> int:
        return self.epochs

    @property
    def rate(self) -> float:
        """The first learning rate. The default is word2vec.c's; gensim starts CBOW at half of it."""
        return self.eta or {"sg": 0.025, "cbow": 0.05}[self.method]


TrainerSettings = TrainSettings | Word2vecSettings


@dataclass(frozen=True)
class Machine(Settings):
    """The cores and memory that a stage may use."""

    threads: int | None = setting(None, "Cores to use. The result is the same.", least=1, unset="all")
    memory: int | None = setting(
        None, "Peak resident memory, like 2G. The result is the same.", parse=parse_memory
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "memory", None if self.memory is None else parse_memory(self.memory))
        super().__post_init__()
