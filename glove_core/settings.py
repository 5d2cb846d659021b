"""What shapes a GloVe model, apart from its counts."""

from dataclasses import dataclass
from typing import Literal

from .errors import GloveError
from .limits import MAX_DIM, check_choice, check_range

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
        check_range("the dimension", self.dim, 1, MAX_DIM)
        check_range("the number of iterations", self.passes, 1)
        check_range("the seed", self.seed, 0)
        check_choice("the update rule", self.update_rule, UpdateRule)
        check_choice("the target", self.target, Target)
        for name, value in ("x_max", self.x_max), ("eta", self.eta):
            if not 1e-30 < value < 1e30:
                raise GloveError(f"{name} is {value}", "Use a finite number above 0.")
        if not 0 <= self.alpha < 1e30:
            raise GloveError(f"alpha is {self.alpha}", "Use a number of 0 or more; the paper's is 0.75.")

    @property
    def passes(self) -> int:
        if self.iterations is not None:
            return self.iterations
        return 50 if self.dim < 300 else 100
