"""Named entities in a study."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import model_validator

from glove_baselines import Cost

from ...data.datasets import DATASETS
from ...sections import Dim, EvaluationSet, File, Location, Params, Section, SetSpec, Several, short_for
from ..task import Task, Workload

_SECONDS_PER_BYTE = 6e-5  # of training data, with vectors of 50 dimensions
_SPLITS = ("train", "dev", "test")


class NerSpec(Section):
    name: str | None = None  # without `train`, CoNLL-2003
    train: File | None = None
    dev: File | None = None
    test: File | None = None
    others: Several[EvaluationSet] = []
    ace: File | None = None
    muc7: File | None = None
    dim: Dim = 50
    search: bool = False

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if not self.train and (self.name not in (None, "conll2003") or self.dev or self.test):
            raise ValueError("it needs `train`. Give your own training file, or write `ner: conll2003`.")
        if self.train and not (self.dev or self.test or self.others):
            raise ValueError("it has nothing to score. Add `dev`, `test` or `others`.")
        return self


class SplitSet(SetSpec):
    splits: list[Location]

    @property
    def files(self) -> list[Location]:
        return self.splits


def sets(ner: NerSpec | None) -> list[SetSpec]:
    if ner is None:
        return []
    found = [SetSpec(name="conll2003")]
    if ner.train:
        splits = [file for file in (ner.train, ner.dev, ner.test) if file]
        found = [SplitSet(name=ner.name or Path(ner.train.at).stem, splits=splits)]
    for name, file in (("ace", ner.ace), ("muc7", ner.muc7)):
        if file:
            found.append(SetSpec(name=name, file=file))
        elif found[0].name == "conll2003":
            found.append(SetSpec(name=name, unavailable=f"needs an LDC licence; give its path as ner.{name}"))
    return found + ner.others


def options(ner: NerSpec) -> Params:
    splits = [name for name in _SPLITS if getattr(ner, name)] or _SPLITS
    return {"splits": ",".join(splits), "search": ner.search}


def read(path: Path) -> object:
    from .reading import read_sentences

    return read_sentences(path)


def cost(work: Workload) -> Cost:
    training = work.set_bytes[0] * 2 / 3
    width = work.dim / 50 if work.words else 0.4
    fits = 6 if work.options["search"] else 1
    return Cost(training * width * fits * _SECONDS_PER_BYTE, memory=training * 600 * width)


TASK = Task(
    name="ner",
    part="ner",
    table="table4",
    recipe=3,
    datasets={name: dataset for name, dataset in DATASETS.items() if dataset.task == "ner"},
    read=read,
    cost=cost,
    key=Annotated[NerSpec, short_for("name")] | None,
    default=None,
    sets=sets,
    options=options,
    dim=lambda ner: ner.dim,
    trains=True,
    reads_folders=True,
    without_vectors="Discrete",
)
