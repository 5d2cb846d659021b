"""Skip-gram and CBOW in a study. word2vec.py trains them with gensim, and `glove_core` on tiles."""

import time
from dataclasses import asdict, dataclass
from math import log2
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from glove_baselines import Cost, Method, Size
from glove_baselines.presets import filled_in
from glove_baselines.usage import drafted, write_usage
from glove_baselines.word2vec_settings import EngineSettings
from glove_core.console import Output
from glove_core.errors import GloveError
from glove_core.fields import same_as
from glove_core.machine.resources import usable_threads
from glove_core.machine.usage import Meter
from glove_core.presets import CorpusSize, Preset
from glove_core.settings import Machine
from glove_core.training_options import Choice

if TYPE_CHECKING:
    from glove_core.counts import Counts
    from glove_core.tokens import Tokens

# Seconds for an output of gensim's, most of which go to drawing and fetching its row, and for each weight.
_GENSIM_OUTPUT, _GENSIM_WEIGHT = 2.2e-7, 5e-10
# On tiles: to sort a prediction, for each weight that it fetches, and for each weight of its outputs.
_TILED = {"sg": (3.5e-8, 1.3e-10, 1e-10), "cbow": (1e-7, 1.35e-9, 1.25e-10)}
_AVERAGED_WEIGHT = 3.2e-10  # of the rows in the window of gensim's CBOW
_THREADS = 8
_UNSAMPLED_CBOW_THREADS = 2  # on tiles, where its text is cut into only so many blocks


@dataclass(frozen=True)
class Params(EngineSettings):
    vectors: Literal["word", "sum"] = "word"
    preset: Preset | None = same_as(Choice, "preset", added=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.vectors == "sum" and self.hierarchical_softmax:
            raise GloveError("hierarchical softmax has no context vectors to add", "Use vectors: word.")


def _seconds_for_a_token(settings: dict[str, Any], engine: str, outputs: float) -> float:
    neighbours, dim, is_skipgram = settings["window"] + 1, settings["dim"], settings["architecture"] == "sg"
    if engine == "tiled":
        fixed, fetched, weight = _TILED[settings["architecture"]]
        return (fixed + dim * (fetched + outputs * weight)) * (neighbours if is_skipgram else 1)
    prediction = outputs * (_GENSIM_OUTPUT + dim * _GENSIM_WEIGHT)
    return neighbours * prediction if is_skipgram else prediction + neighbours * dim * _AVERAGED_WEIGHT


def cost(size: Size, settings: dict[str, Any]) -> Cost:
    table, engine = size.words * settings["dim"] * 4, settings.get("engine", "gensim")
    outputs = log2(size.words + 2) * 0.4 if settings["hierarchical_softmax"] else settings["negatives"] + 1
    # Of English text, subsampling leaves about two thirds of the work at 1e-4, and two fifths at 1e-5.
    kept = min(4.2 * settings["sample"] ** 0.2, 1) if settings["sample"] else 1
    tokens = size.tokens * settings["epochs"] * kept
    is_narrow = (engine, settings["architecture"], settings["sample"]) == ("tiled", "cbow", 0)
    return Cost(
        seconds=tokens * _seconds_for_a_token(settings, engine, outputs),
        memory=table * 4 + size.words * 600,
        disk=table * 2,
        max_threads=_UNSAMPLED_CBOW_THREADS if is_narrow else _THREADS,
        engine=engine,
        reading=size.tokens * 5 * (settings["epochs"] + 2),
        # Two checkpoints, or gensim's copy of the text.
        scratch=table * 4 if engine == "tiled" else size.tokens * 5,
    )


def word2vec(
    tokens: Path,
    output: Output,
    checkpoint_seconds: float = 600,
    *,
    settings: EngineSettings,
    machine: Machine,
) -> None:
    """Train word2vec. The files `context` and `usage.json` are written beside the vectors."""
    from glove_core.tokens import Tokens

    text, threads, checkpoint = Tokens(tokens), usable_threads(machine.threads), None
    if settings.engine == "tiled":
        from glove_core.train.training import Training, own_checkpoint

        run = settings.on_tiles()
        checkpoint = own_checkpoint(output, text, run)
        training = Training(
            text, run, **asdict(machine), checkpoint=checkpoint, checkpoint_seconds=checkpoint_seconds
        )
        model = training.run()
        word, context, usage = model.vectors("word"), model.vectors("context"), training.usage()
        repeatable = training.repeatable
    else:
        import gensim.models  # noqa: F401 (before the clock starts)

        from glove_baselines.word2vec import train_word2vec

        meter = Meter(threads)
        word, context = train_word2vec(text, settings, threads)
        usage, repeatable = meter.read(), False
    context.save(output.with_name("context"), "native")
    word.save(output, "native")
    write_usage(output.with_name("usage.json"), usage, passes=settings.epochs, repeatable=repeatable)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)


def time_word2vec(
    tokens: Path,
    output: Output,
    checkpoint_seconds: float = 600,
    *,
    settings: EngineSettings,
    machine: Machine,
) -> None:
    """Train word2vec on the clock, and write its files in one folder."""
    with drafted(output) as folder:
        word2vec(tokens, folder / "vectors", checkpoint_seconds, settings=settings, machine=machine)


def calibrate(tokens: "Tokens", counts: "Counts", settings: dict[str, Any]) -> float:
    import gensim.models  # noqa: F401 (before the clock starts)

    from glove_baselines.word2vec import train_word2vec
    from glove_core.train.word2vec import SkipgramTrainer

    chosen = EngineSettings(**settings)
    if chosen.engine == "tiled":
        return SkipgramTrainer.seconds_in_large_batches(tokens, chosen.on_tiles())
    started = time.process_time()
    train_word2vec(tokens, chosen, threads=1)
    return time.process_time() - started


def preset(given: dict[str, Any], size: CorpusSize) -> dict[str, Any]:
    architecture = given.get("architecture", Params.architecture)
    return filled_in(Params, architecture, given, size) | {"engine": "tiled"}


def why_unrepeatable(params: dict[str, Any]) -> str | None:
    return "gensim's threads give other vectors on every run" if params["engine"] == "gensim" else None


METHOD = Method(
    params=Params,
    reads=("tokens",),
    window="symmetric",
    cost=cost,
    recipe=2,
    repeats_exactly=True,
    why_unrepeatable=why_unrepeatable,
    variants="architecture",
    command=word2vec,
    timed_command=time_word2vec,
    preset=preset,
    sums={"word": ("vectors",), "sum": ("vectors", "context")},
    calibrations=(
        asdict(EngineSettings(negatives=2, window=2)),
        asdict(EngineSettings(negatives=5, engine="tiled")),
    ),
    calibrate=calibrate,
)
