"""The choices that users have, and what shapes a GloVe model apart from its counts."""

from dataclasses import dataclass
from typing import Literal

from .limits import MAX_DIM, check_choice, check_number, check_range

Tokenizer = Literal["ptb", "whitespace"]
CorpusFormat = Literal["auto", "text", "wikiextractor", "mediawiki", "gigaword", "wet"]
Weighting = Literal["harmonic", "flat"]
# "2014" is the paper's rule. "2020" is Stanford's today: it clips gradients, and its biases ignore eta.
UpdateRule = Literal["2014", "2020"]
Target = Literal["log", "log1p"]
VectorKind = Literal["sum", "word", "context", "all"]


@dataclass(frozen=True)
class TrainSettings:
    dim: int = 300
    iterations: int | None = None  # None for the paper's: 50 under 300 dimensions, else 100
    x_max: float = 100.0
    alpha: float = 0.75
    eta: float = 0.05
    update_rule: UpdateRule = "2020"
    target: Target = "log"
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "dim", check_range("the dimension", self.dim, 1, MAX_DIM))
        check_range("the number of iterations", self.passes, 1)
        check_range("the seed", self.seed, 0)
        check_choice("the update rule", self.update_rule, UpdateRule)
        check_choice("the target", self.target, Target)
        check_number("x_max", self.x_max)
        check_number("alpha", self.alpha, may_be_zero=True)
        check_number("eta", self.eta)

    @property
    def passes(self) -> int:
        if self.iterations is not None:
            return self.iterations
        return 50 if self.dim < 300 else 100
