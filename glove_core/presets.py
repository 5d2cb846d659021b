"""Settings that suit a corpus's size and vocabulary. docs/training.md says how they were chosen."""

from bisect import bisect
from math import log
from statistics import median
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .settings import MethodName

if TYPE_CHECKING:
    from .tokens import Tokens

Preset = Literal["best", "fast", "classic"]

# Each setting's value at these numbers of tokens. The last column is extrapolated, except for x_max:
# a higher one lightens the real cells, and the zeros then outweigh them.
SIZES = 1e6, 17e6, 100e6, 6e9
TABLE: dict[tuple[MethodName, Preset], dict[str, tuple[float, ...]]] = {
    ("glove", "best"): {
        "window": (40, 12, 10, 10),
        "sample": (0.0004, 0.001, 0.00015, 0.0001),
        "x_max": (10, 10, 8, 8),
        "alpha": (0.5, 0.7, 0.9, 0.9),
        "iterations": (40, 25, 12, 10),
        "eta": (0.45, 0.3, 0.25, 0.2),
        "floor": (0.2, 0.2, 0.2, 0.2),
        "l2": (0.045, 0.01, 0.008, 0.002),
        "zeros": (1.3, 1.3, 0.8, 0.5),
        "whiten": (0.2, 0.35, 0.5, 0.5),
    },
    ("glove", "fast"): {
        "window": (25, 12, 8, 8),
        "sample": (0.001, 0.0005, 0.0005, 0.0005),
        "x_max": (12, 8, 20, 20),
        "alpha": (0.55, 0.9, 0.9, 0.9),
        "iterations": (10, 5, 4, 4),
        "eta": (0.3, 0.3, 0.3, 0.2),
        "floor": (0.3, 0.3, 0.3, 0.3),
        "l2": (0.03, 0.004, 0.002, 0.001),
        "zeros": (1, 0.5, 0.4, 0.4),
        "whiten": (0.2, 0.3, 0.4, 0.4),
    },
    ("sg", "best"): {
        "window": (20, 6, 4, 4),
        "sample": (0.0002, 0.0002, 2e-5, 2e-5),
        "epochs": (22, 9, 7, 2),
        "negatives": (3, 8, 10, 10),
        "eta": (0.05, 0.03, 0.04, 0.025),
        "whiten": (0.15, 0.5, 0.55, 0.55),
    },
    ("sg", "fast"): {
        "window": (12, 5, 5, 5),
        "sample": (0.0002, 0.0001, 5e-5, 5e-5),
        "epochs": (10, 4, 2, 1),
        "negatives": (3, 5, 5, 5),
        "eta": (0.06, 0.04, 0.04, 0.025),
        "whiten": (0.2, 0.5, 0.6, 0.6),
    },
    ("cbow", "best"): {
        "window": (16, 5, 4, 4),
        "sample": (0.001, 5e-5, 1.5e-5, 1.5e-5),
        "epochs": (35, 18, 8, 2),
        "negatives": (26, 28, 28, 28),
        "eta": (0.035, 0.065, 0.08, 0.05),
        "whiten": (0.1, 0.55, 0.55, 0.55),
    },
    ("cbow", "fast"): {
        "window": (14, 5, 5, 5),
        "sample": (0.0003, 0.0001, 5e-5, 5e-5),
        "epochs": (14, 4, 2, 1),
        "negatives": (10, 8, 8, 8),
        "eta": (0.06, 0.07, 0.07, 0.05),
        "whiten": (0.2, 0.4, 0.5, 0.5),
    },
}
_WHOLE = "window", "iterations", "epochs", "negatives"
# The last steps stay in word2vec's vectors as noise, so a rate that does not fall must start lower.
_STEADY_ETA = {"sg": 0.005, "cbow": 0.025}
_FITTED_DIM = 100
_FEWEST_WORDS_TO_WHITEN = 5000


class CorpusSize(NamedTuple):
    tokens: int
    words: int
    median_count: float = 14  # of a word. The defaults are those of prose
    dropped: float = 0.02  # the share of the tokens that are outside the vocabulary

    @classmethod
    def of(cls, tokens: "Tokens") -> "CorpusSize":
        counts = tokens.vocabulary.counts
        occurring = counts[counts > 0].tolist()  # a user's own vocabulary may have others
        return cls(tokens.total, len(occurring), median(occurring), tokens.dropped)


def preset_settings(
    preset: Preset, method: MethodName, size: CorpusSize, dim: int, *, steady: bool
) -> dict[str, Any]:
    """What the preset chooses. With `steady` the rate does not fall, so that a later run can add passes."""
    if preset == "classic":
        return {}
    chosen: dict[str, Any] = {name: _at(size.tokens, row) for name, row in TABLE[method, preset].items()}
    # Subsampling must spare the average word, which is far commoner among a few ids than in prose.
    chosen["sample"] = min(max(chosen["sample"], 1 / size.words), 0.5)
    chosen["whiten"] *= whitening_share(dim)
    # A few words fill few dimensions, and whitening would blow up the noise in the others.
    if size.words < _FEWEST_WORDS_TO_WHITEN:
        del chosen["whiten"]
    if method != "glove":
        chosen["epochs"] = _epochs(chosen["epochs"], size)
    chosen = {
        name: round(value) if name in _WHOLE else float(f"{value:.2g}") for name, value in chosen.items()
    }
    if method == "glove":
        return chosen | {"update_rule": "row", "decay": 0.0 if steady else 1.0}
    if steady:
        return chosen | {"eta": _STEADY_ETA[method], "decay": 0.0}
    return chosen


def whitening_share(dim: int, fitted_dim: int = _FITTED_DIM) -> float:
    """How much of the whitening that was chosen at `fitted_dim` suits `dim`.

    Dimensions beyond the first hundred hold more noise, which whitening raises.
    """
    return min(max(fitted_dim, _FITTED_DIM) / dim, 1)


def _at(tokens: int, row: tuple[float, ...]) -> float:
    """A row's value for this many tokens: a power law between two columns, and constant beyond the ends."""
    right = min(max(bisect(SIZES, tokens), 1), len(SIZES) - 1)
    share = log(max(tokens, 1) / SIZES[right - 1]) / log(SIZES[right] / SIZES[right - 1])
    share = min(max(share, 0), 1)
    return float(row[right - 1] ** (1 - share) * row[right] ** share)


def _epochs(for_prose: float, size: CorpusSize) -> float:
    epochs = for_prose
    # Most words of prose are rare, or were dropped for it. Among ids all may be common, and then many passes
    # would learn their lines by heart.
    if size.dropped < 0.01:
        epochs = min(epochs, max(600 / size.median_count, 2))
    if size.tokens * epochs < 10_000:  # a few sentences would hardly move from their random start
        epochs = min(10_000 / size.tokens, 200)
    return epochs
