"""Named entities: their sets, their key in a study, their flags and their cost."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import typer
from pydantic import model_validator

from glove_baselines import Cost
from glove_core.text.tables import FileOptions

from ...data.datasets import Dataset, with_sources
from ...sections import Dim, EvaluationSet, File, Location, Params, Section, SetSpec, Several, short_for
from ..task import Metric, Scorer, Task, Workload

_REUTERS = "Reuters text under a data-use agreement with NIST; an unofficial copy, not to be redistributed"
_DATASETS = {
    "conll2003": Dataset("CoNLL-2003", "Tjong Kim Sang and De Meulder (2003)", _REUTERS, restricted=True),
    "wikigold": Dataset("WikiGold", "Balasuriya et al. (2009)", "CC BY 4.0"),
    "ewt": Dataset("EWT", "Mayhew et al. (2024), Universal NER", "CC BY-SA 4.0"),
    "btc": Dataset("Broad Twitter", "Derczynski, Bontcheva and Roberts (2016)", "CC BY 4.0"),
}
_FLAGS = {
    "ner": Annotated[
        bool, typer.Option("--ner", help="Train taggers on CoNLL-2003 and test them; takes minutes.")
    ],
    "ner_train": Annotated[
        Path | None, typer.Option(metavar="FILE", help="Train the taggers on this, not CoNLL-2003.")
    ],
    "ner_dev": Annotated[
        Path | None, typer.Option(metavar="FILE", help="The dev set that goes with --ner-train.")
    ],
    "ner_test": Annotated[
        list[str] | None, typer.Option(metavar="NAME|FILE", help="wikigold, ewt, btc or a file. Repeatable.")
    ],
}
_SECONDS_PER_BYTE = 2.1e-5  # of training data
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


def read(paths: Sequence[Path], options: FileOptions | None) -> object:
    from .reading import read_sentences

    return read_sentences(paths[0], options)


def scorer(options: FileOptions, **flags: Any) -> Scorer:
    from .command import scorer_of_files

    return scorer_of_files(flags["ner_train"], flags["ner_dev"], flags["ner_test"] or [], options)


def cost(work: Workload) -> Cost:
    training = work.set_bytes[0] * 2 / 3
    fits = 9 if work.options["search"] else 1
    return Cost(training * fits * _SECONDS_PER_BYTE, memory=training * 250)


TASK = Task(
    name="ner",
    title="named entities",
    part="ner",
    table="table4",
    recipe=5,
    metric=Metric(
        name="entity F1", axis="Entity F1", caption="Entity F1", subset="test", other_subsets=("dev",)
    ),
    datasets=with_sources(Path(__file__).with_name("files.tsv"), _DATASETS),
    headings={"conll2003": "CoNLL", "btc": "BTC", "ace": "ACE", "muc7": "MUC7"},
    read=read,
    cost=cost,
    key=(Annotated[NerSpec, short_for("name")] | None, None),
    sets=sets,
    options=options,
    dim=lambda ner: ner.dim,
    trains=True,
    repeats_exactly=False,
    reads_folders=True,
    without_vectors="Discrete",
    own_flags=_FLAGS,
    scorer=scorer,
    paper_sets=("conll2003", "ace", "muc7"),
    paper_dim=50,
)
