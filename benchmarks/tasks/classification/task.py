"""Text classification: its sets, its metric and its cost."""

from collections.abc import Sequence
from pathlib import Path

from glove_baselines import Cost
from glove_core.text.tables import FileOptions

from ...data.datasets import NO_LICENCE, Dataset, with_sources
from ..task import Metric, Scorer, Task

_DATASETS = {
    "sst2": Dataset("SST-2", "Socher et al. (2013)", NO_LICENCE),
    "trec": Dataset("TREC", "Li and Roth (2002)", NO_LICENCE, encoding="latin-1"),
}
_SECONDS = 5e-8  # for a byte of a set and a dimension, measured on SST-2 and TREC


def read(paths: Sequence[Path], options: FileOptions | None) -> object:
    from .splits import read_splits

    return read_splits(paths, options)


def scorer(options: FileOptions, classification: list[str]) -> Scorer:
    from ...evaluation.inputs import read_named
    from .scoring import score_splits

    return TASK.scorer_of(read_named(TASK, classification, options), score_splits)


TASK = Task(
    name="classification",
    title="text classification",
    part="classification",
    table="table6",
    recipe=1,
    metric=Metric(name="accuracy", axis="Accuracy (%)", caption="Percent accuracy", subset="test"),
    datasets=with_sources(Path(__file__).with_name("files.tsv"), _DATASETS),
    read=read,
    cost=lambda work: Cost(2 + sum(work.set_bytes) * work.dim * _SECONDS, sum(work.set_bytes) * work.dim / 2),
    repeats_exactly=False,
    reads_folders=True,
    scorer=scorer,
)
