"""Sentence similarity: its sets, its metric and its cost."""

from collections.abc import Sequence
from pathlib import Path

from glove_baselines import Cost
from glove_core.text.tables import FileOptions

from ...data.datasets import Dataset, with_sources
from ..task import Metric, Scorer, Task

_DATASETS = {
    "stsb": Dataset(
        "STS-B", "Cer et al. (2017)", "Scores under CC BY-SA 4.0; the sentences have their own terms"
    )
}


def read(paths: Sequence[Path], options: FileOptions | None) -> object:
    from .scoring import read_pairs

    return read_pairs(paths[0], options)


def scorer(options: FileOptions, sentences: list[str]) -> Scorer:
    from ...evaluation.inputs import read_named
    from .scoring import score_pairs

    return TASK.scorer_of(read_named(TASK, sentences, options), score_pairs)


TASK = Task(
    name="sentences",
    title="sentence similarity",
    part="sentences",
    table="table5",
    recipe=1,
    metric=Metric(name="Spearman x 100", axis="Spearman × 100", caption="Spearman × 100", least=-100),
    datasets=with_sources(Path(__file__).with_name("files.tsv"), _DATASETS),
    read=read,
    cost=lambda work: Cost(seconds=2),
    scorer=scorer,
)
