"""The built-in evaluation sets. Their addresses and checksums are in dataset_files.tsv."""

import difflib
from dataclasses import dataclass
from pathlib import Path

from glove_core.errors import GloveError
from glove_core.files.download import Source, fetch
from glove_core.files.repositories import bundle

from ..scores import Task

PAPER_ANALOGY = ("google",)
PAPER_SIMILARITY = ("ws353", "mc", "rg", "scws", "rw")
OUT_OF_DOMAIN_NER = ("wikigold", "ewt", "btc")


@dataclass(frozen=True)
class Dataset:
    name: str
    task: Task
    label: str
    sources: tuple[Source, ...]
    credit: str
    terms: str
    encoding: str = "utf-8"


_FILES = [line.split("\t") for line in Path(__file__).with_name("dataset_files.tsv").read_text().splitlines()]
_CITE = "No licence stated; cite the paper and do not redistribute"
_REUTERS = "Reuters text under a data-use agreement with NIST; an unofficial copy, not to be redistributed"


def _dataset(name: str, task: Task, label: str, credit: str, terms: str) -> Dataset:
    shown_terms = terms if terms == _REUTERS else None
    sources = tuple(
        Source(url, sha256, int(size), () if fallbacks == "-" else tuple(fallbacks.split()), shown_terms)
        for dataset, sha256, size, url, fallbacks in _FILES
        if dataset == name
    )
    return Dataset(name, task, label, tuple(bundle(sources)), credit, terms)


DATASETS: dict[str, Dataset] = {
    dataset.name: dataset
    for dataset in (
        _dataset("google", "analogy", "Google", "Mikolov, Chen, Corrado and Dean (2013)", "Apache-2.0"),
        _dataset("msr", "analogy", "MSR", "Mikolov, Yih and Zweig (2013)", _CITE),
        _dataset("bats", "analogy", "BATS 3.0", "Gladkova, Drozd and Matsuoka (2016)", _CITE),
        _dataset("ws353", "similarity", "WS353", "Finkelstein et al. (2002)", "CC BY 4.0 (not confirmed)"),
        _dataset("mc", "similarity", "MC", "Miller and Charles (1991)", _CITE),
        _dataset("rg", "similarity", "RG", "Rubenstein and Goodenough (1965)", _CITE),
        _dataset("scws", "similarity", "SCWS", "Huang, Socher, Manning and Ng (2012)", _CITE),
        _dataset("rw", "similarity", "RW", "Luong, Socher and Manning (2013)", _CITE),
        _dataset("simlex", "similarity", "SimLex-999", "Hill, Reichart and Korhonen (2015)", _CITE),
        _dataset("men", "similarity", "MEN", "Bruni, Tran and Baroni (2014)", "CC BY 2.0"),
        _dataset("simverb", "similarity", "SimVerb-3500", "Gerz et al. (2016)", _CITE),
        _dataset("conll2003", "ner", "CoNLL-2003", "Tjong Kim Sang and De Meulder (2003)", _REUTERS),
        _dataset("wikigold", "ner", "WikiGold", "Balasuriya et al. (2009)", "CC BY 4.0"),
        _dataset("ewt", "ner", "EWT", "Mayhew et al. (2024), Universal NER", "CC BY-SA 4.0"),
        _dataset("btc", "ner", "Broad Twitter", "Derczynski, Bontcheva and Roberts (2016)", "CC BY 4.0"),
    )
}


def locate(name_or_path: str | Path, task: Task) -> list[Path]:
    """The files of a built-in set, fetched if need be (conll2003: train, dev, test), or a user's own file."""
    dataset = DATASETS.get(name_or_path) if isinstance(name_or_path, str) else None
    if dataset and dataset.task == task:
        return [fetch(source) for source in dataset.sources]
    path = Path(name_or_path)
    if path.exists():
        return [path]
    names = [dataset.name for dataset in DATASETS.values() if dataset.task == task]
    nearest = difflib.get_close_matches(str(name_or_path).lower(), names, n=1)
    remedy = f"Did you mean {nearest[0]}?" if nearest else f"Give a file, or one of {', '.join(names)}."
    raise GloveError(f"{str(name_or_path)!r} is neither a file nor a built-in {task} set", remedy)
