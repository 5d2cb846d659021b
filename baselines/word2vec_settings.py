"""The settings of Skip-gram and CBOW in a study, for either engine."""

from dataclasses import asdict, dataclass
from typing import Literal

from glove_core.errors import GloveError
from glove_core.fields import Settings, declared, same_as, setting
from glove_core.settings import CountSettings, TrainSettings, Word2vecSettings


@dataclass(frozen=True)
class EngineSettings(Settings):
    """What both engines take. The defaults are the paper's."""

    dim: int = same_as(TrainSettings, "dim")
    window: int = same_as(CountSettings, "window")
    seed: int = same_as(TrainSettings, "seed")
    architecture: Literal["sg", "cbow"] = setting("sg", "Skip-gram or CBOW.")
    negatives: int = setting(10, "Noise words for each word that is predicted.")
    hierarchical_softmax: bool = setting(False, "Use it in place of the negatives.")
    epochs: int = setting(1, "Passes over the text.", least=1)
    sample: float = setting(0.0, "Thin out words more frequent than this; 0 for none.", least=0, below=1)
    engine: Literal["gensim", "tiled"] = setting("gensim", "Whose implementation trains it.", added=True)
    eta: float | None = same_as(Word2vecSettings, "eta", added=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hierarchical_softmax and self.engine == "tiled":
            raise GloveError("the tiled engine has no hierarchical softmax", "Use engine: gensim.")
        if self.hierarchical_softmax:
            object.__setattr__(self, "negatives", 0)
        elif not self.negatives:
            raise GloveError("negatives is 0", "Use 1 or more, or hierarchical_softmax.")

    def on_tiles(self) -> Word2vecSettings:
        shared = {name: value for name, value in asdict(self).items() if name in declared(Word2vecSettings)}
        return Word2vecSettings(**shared, method=self.architecture)
