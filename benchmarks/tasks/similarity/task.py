"""Word similarity: its sets, its metric and its cost."""

from collections.abc import Sequence
from pathlib import Path

from glove_baselines import Cost
from glove_core.text.tables import FileOptions

from ...data.datasets import NO_LICENCE, Dataset, with_sources
from ..task import Metric, Task

_DATASETS = {
    "ws353": Dataset("WS353", "Finkelstein et al. (2002)", "CC BY 4.0 (not confirmed)"),
    "mc": Dataset("MC", "Miller and Charles (1991)", NO_LICENCE),
    "rg": Dataset("RG", "Rubenstein and Goodenough (1965)", NO_LICENCE),
    "scws": Dataset("SCWS", "Huang, Socher, Manning and Ng (2012)", NO_LICENCE),
    "rw": Dataset("RW", "Luong, Socher and Manning (2013)", NO_LICENCE),
    "simlex": Dataset("SimLex-999", "Hill, Reichart and Korhonen (2015)", NO_LICENCE),
    "men": Dataset("MEN", "Bruni, Tran and Baroni (2014)", "CC BY 2.0"),
    "simverb": Dataset("SimVerb-3500", "Gerz et al. (2016)", NO_LICENCE),
    "mturk771": Dataset("MTurk-771", "Halawi, Dror, Gabrilovich and Koren (2012)", NO_LICENCE),
}


def read(paths: Sequence[Path], options: FileOptions | None) -> object:
    from .pairs import read_pairs

    return read_pairs(paths[0], options)


TASK = Task(
    name="similarity",
    title="word similarity",
    part="words",
    table="table3",
    recipe=4,
    metric=Metric(
        name="Spearman x 100",
        axis="Spearman × 100",
        caption="Spearman × 100 by plain cosine",
        common_caption="Spearman × 100 by plain cosine on the pairs that every corpus has",
        note="Similarity is by plain cosine.",
        protocol="cosine",
        alternatives=("cosine", "raw", "unknown-wrong", "top-30000"),
        least=-100,
    ),
    datasets=with_sources(Path(__file__).with_name("files.tsv"), _DATASETS),
    headings={"simlex": "SimLex", "simverb": "SimVerb"},
    read=read,
    cost=lambda work: Cost(),  # next to nothing, once the vectors are loaded
    paper_sets=("ws353", "mc", "rg", "scws", "rw"),
    paper_dim=300,
)
