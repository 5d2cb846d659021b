"""The settings of the SVD family."""

from dataclasses import dataclass
from typing import Literal

from glove_core.fields import Settings, same_as, setting
from glove_core.limits import parse_count
from glove_core.settings import TrainSettings


@dataclass(frozen=True)
class SvdSettings(Settings):
    dim: int = same_as(TrainSettings, "dim")
    seed: int = same_as(TrainSettings, "seed")
    transform: Literal["none", "sqrt", "log", "ppmi"] = setting("none", "What each count is turned into.")
    exponent: float = setting(0.0, "The vectors are U times S to this power.", least=0, most=1)
    columns: int | None = setting(
        10_000,
        "Keep the columns of this many of the most frequent words, or all.",
        least=1,
        unset="all",
        parse=lambda text: None if text == "all" else parse_count(str(text)),
    )
    smoothing: float = setting(1.0, "The power of the context counts in PPMI.", above=0, most=1)
