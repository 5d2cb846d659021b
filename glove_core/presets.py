"""Settings that suit a corpus's size and vocabulary. docs/training.md says how they were chosen."""

from statistics import median
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .settings import MethodName

if TYPE_CHECKING:
    from .tokens import Tokens

Preset = Literal["best", "fast", "classic"]


class CorpusSize(NamedTuple):
    tokens: int
    words: int
    median_count: float  # of a word
    dropped: float  # the share of the tokens that are outside the vocabulary

    @classmethod
    def of(cls, tokens: "Tokens") -> "CorpusSize":
        counts = tokens.vocabulary.counts
        occurring = counts[counts > 0].tolist()  # a user's own vocabulary may have others
        return cls(tokens.total, len(occurring), median(occurring), tokens.dropped)

    def scaled(self, at_17m: float, power: float, least: float, most: float) -> float:
        """A setting that grows as a power of the number of tokens."""
        return min(max(at_17m * (self.tokens / 17e6) ** power, least), most)

    def sample(self, for_prose: float) -> float:
        """The threshold for subsampling."""
        # Subsampling must spare the average word, which is far commoner among a few ids than in prose.
        return _rounded(min(max(for_prose, 1 / self.words), 0.5))


def preset_settings(preset: Preset, method: MethodName, size: CorpusSize, *, steady: bool) -> dict[str, Any]:
    """What the preset chooses. With `steady` the rate does not fall, so that a later run can add passes."""
    if preset == "classic":
        return {}
    return {"glove": _glove, "sg": _skipgram, "cbow": _cbow}[method](preset, size, steady)


def _glove(preset: Preset, size: CorpusSize, steady: bool) -> dict[str, Any]:
    shared = {"sample": size.sample(1e-3), "update_rule": "row", "eta": 0.2, "decay": 0.0 if steady else 1.0}
    if preset == "fast":
        return shared | {
            "x_max": _rounded(size.scaled(6, 1 / 4, 2, 100)),
            "iterations": round(_rounded(size.scaled(7, -1 / 3, 7, 20))),
            "floor": 0.5,
            "l2": _rounded(size.scaled(0.002, -1, 0.002, 0.03), digits=1),
        }
    return shared | {
        # A wide window stands in for text that a small corpus lacks. On a large one it would fill the disk.
        "window": round(_rounded(size.scaled(100, -1 / 2, 20, 100))),
        "x_max": _rounded(size.scaled(10, 1 / 2, 2, 100)),
        "iterations": round(_rounded(size.scaled(48, -1 / 3, 12, 60))),
        "floor": 0.2,
        "l2": _rounded(size.scaled(0.008, -1 / 2, 0.001, 0.05), digits=1),
    }


def _skipgram(preset: Preset, size: CorpusSize, steady: bool) -> dict[str, Any]:
    return _word2vec(preset, size, steady, steady_eta=0.005)


def _cbow(preset: Preset, size: CorpusSize, steady: bool) -> dict[str, Any]:
    return _word2vec(preset, size, steady, steady_eta=0.025) | {"window": 5}


def _word2vec(preset: Preset, size: CorpusSize, steady: bool, steady_eta: float) -> dict[str, Any]:
    epochs = size.scaled(11, -1 / 3, 3, 30) if preset == "best" else size.scaled(4, -1 / 3, 1, 30)
    # Most words of prose are rare, or were dropped for it. Among ids all may be common, and then many passes
    # would learn their lines by heart.
    if size.dropped < 0.01:
        epochs = min(epochs, max(600 / size.median_count, 2))
    if size.tokens * epochs < 10_000:  # a few sentences would hardly move from their random start
        epochs = min(10_000 / size.tokens, 200)
    chosen = {"epochs": round(epochs), "sample": size.sample(1e-4)}
    if steady:
        # The last steps stay in the vectors as noise, so a rate that does not fall must start lower.
        chosen |= {"eta": steady_eta, "decay": 0.0}
    return chosen


def _rounded(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")
