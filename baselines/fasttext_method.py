"""fastText (Bojanowski et al., 2017) in a study, through gensim."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glove_baselines import Cost, Method, Size
from glove_baselines.usage import write_usage
from glove_core.console import Output
from glove_core.errors import GloveError
from glove_core.fields import Settings, same_as, setting
from glove_core.machine.resources import usable_threads
from glove_core.machine.usage import Meter
from glove_core.settings import CountSettings, Machine, TrainSettings, Word2vecSettings

if TYPE_CHECKING:
    from glove_core.tokens import Tokens

_SECONDS_PER_PAIR, _SECONDS_PER_WEIGHT = 2e-6, 5e-9  # measured at 50 and 300 dimensions on 2M tokens


@dataclass(frozen=True)
class Params(Settings):
    """The defaults are those of fastText's own `skipgram` command, but for the window."""

    dim: int = same_as(TrainSettings, "dim")
    window: int = same_as(CountSettings, "window")
    seed: int = same_as(TrainSettings, "seed")
    min_n: int = setting(3, "The shortest n-gram of letters.", least=1)
    max_n: int = setting(6, "The longest.", least=1)
    buckets: int = setting(2_000_000, "Rows that the n-grams share.", least=1)
    negatives: int = same_as(Word2vecSettings, "negatives")
    epochs: int = same_as(Word2vecSettings, "epochs")
    sample: float = same_as(Word2vecSettings, "sample")
    eta: float = setting(0.05, "The first learning rate.", above=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_n < self.min_n:
            raise GloveError(f"max_n is {self.max_n}, and min_n is {self.min_n}", "Make max_n the larger.")


@dataclass(frozen=True)
class _Lines:
    """The text in the mixed order that word2vec gets. gensim goes over it once for each pass."""

    tokens: "Tokens"
    seed: int

    def __iter__(self) -> Iterator[list[str]]:
        import numpy as np

        from glove_baselines.corpus_file import mixed_batches
        from glove_core.tokens import LINE_END

        words = np.array(self.tokens.vocabulary.words, object)
        for ids in mixed_batches(self.tokens, self.seed):
            for line in np.split(ids, np.flatnonzero(ids == LINE_END)):
                if known := words[line[line != LINE_END]].tolist():
                    yield known


def fasttext(tokens: Path, queries: Path, output: Output, *, settings: Params, machine: Machine) -> None:
    """Train fastText, and write vectors for the vocabulary and for the words in `queries`."""
    from gensim.models import FastText

    from glove_core import Vectors
    from glove_core.tokens import Tokens

    text, threads = Tokens(tokens), usable_threads(machine.threads)
    meter, vocabulary = Meter(threads), text.vocabulary
    model = FastText(
        sg=1,
        vector_size=settings.dim,
        window=settings.window,
        min_n=settings.min_n,
        max_n=settings.max_n,
        bucket=settings.buckets,
        negative=settings.negatives,
        sample=settings.sample,
        alpha=settings.eta,
        min_count=1,
        seed=settings.seed,
        workers=threads,
    )
    model.build_vocab_from_freq(dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True)))
    model.train(_Lines(text, settings.seed), total_words=text.kept, epochs=settings.epochs)
    usage = meter.read()
    words = list(dict.fromkeys([*vocabulary.words, *queries.read_text("utf-8").split()]))
    Vectors(words, model.wv[words]).save(output, "native")
    write_usage(output.with_name("usage.json"), usage, passes=settings.epochs)


def cost(size: Size, settings: dict[str, Any]) -> Cost:
    dim, pairs = settings["dim"], size.tokens * settings["epochs"] * (settings["window"] + 1) * 0.6
    return Cost(
        seconds=pairs * (_SECONDS_PER_PAIR + dim * _SECONDS_PER_WEIGHT),
        memory=(settings["buckets"] + 5 * size.words) * dim * 4 + size.words * 1000,
        disk=size.words * dim * 4,
        max_threads=8,
        reading=size.tokens * 4 * settings["epochs"],
    )


METHOD = Method(
    params=Params,
    reads=("tokens", "queries"),
    window="symmetric",
    cost=cost,
    command=fasttext,
    why_unrepeatable=lambda params: "gensim's threads give other vectors on every run",
)
