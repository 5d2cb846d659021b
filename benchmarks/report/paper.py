"""The numbers of Pennington, Socher and Manning (2014), from the TSV files here and in the tasks' folders.

The tables are transcribed. The figures' points were read from the PDF's vector paths, to about 0.1.
"""

import csv
from functools import cache
from pathlib import Path

from ..tasks.registry import FOLDER
from ..tasks.task import Task
from .formatting import size
from .results import Result

PrintedRow = dict[str, str]

CORPUS_SIZES = {
    "Wiki2010": "1B",
    "Wiki2014": "1.6B",
    "Gigaword5": "4.3B",
    "Gigaword5+Wiki2014": "6B",
    "CommonCrawl": "42B",
}
RANK_EXPONENT = 1.25
GROWTH_EXPONENT = 0.8

# A dagger marks the authors' own word2vec runs, which this project's rows reproduce. Table 4 omits it.
_NAMES = {
    "glove": ("GloVe",),
    "sg": ("SG†",),
    "cbow": ("CBOW†", "CBOW"),
    "svd": ("SVD",),
    "svd-s": ("SVD-S",),
    "svd-l": ("SVD-L",),
    "discrete": ("Discrete",),
}


@cache
def _read(path: Path) -> list[PrintedRow]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


def table1() -> list[PrintedRow]:
    return _read(Path(__file__).with_name("paper_table1.tsv"))


def points(*figures: str) -> list[PrintedRow]:
    return [row for row in _read(Path(__file__).with_name("paper_figures.tsv")) if row["figure"] in figures]


def _printed(task: Task) -> list[PrintedRow]:
    return _read(FOLDER / task.name / "paper.tsv")


def rows(task: Task) -> list[PrintedRow]:
    """A table's rows, each with a dimension and a size, which the paper prints only where they vary."""
    return [{"dim": str(task.paper_dim), "size": ""} | row for row in _printed(task)]


def quote(task: Task, row: PrintedRow | None) -> PrintedRow:
    """The columns that the paper prints after a model's name, blank where it has no such row."""
    return {name: row[name] if row else "" for name in _printed(task)[0] if name != "model"}


def counterpart(task: Task, result: Result) -> PrintedRow | None:
    """The paper's row that belongs beside a measured one."""
    run = result.run
    if run.paper_row:
        return _same_vectors(task, result)
    if not run.follows_paper:
        return None
    wanted = CORPUS_SIZES.get(result.corpus.paper_name or "") if result.corpus else None
    for name in _NAMES.get(run.model, ()):
        if candidates := [row for row in rows(task) if row["model"] == name]:
            return max(
                candidates, key=lambda r: (r["size"] == wanted, r["dim"] == str(run.dim), r["size"] == "6B")
            )
    return None


def _same_vectors(task: Task, result: Result) -> PrintedRow | None:
    name, dim, tokens = result.run.paper_row, str(result.run.dim), size(result.tokens)
    candidates = [row for row in rows(task) if row["model"] == name]
    if name != "GloVe":
        return max(candidates, key=lambda row: (row["dim"] == dim, row["size"] == tokens), default=None)
    # Stanford released more sets than the tables hold. Figure 2a has the other dimensions at 6B tokens.
    curve = {point["series"]: point["accuracy"] for point in points("2a") if point["x"] == dim}
    if task.table == "table2" and curve:
        scores = {"sem": curve["semantic"], "syn": curve["syntactic"], "tot": curve["overall"]}
        candidates.append({"model": "GloVe", "dim": dim, "size": "6B"} | scores)
    return next((row for row in candidates if row["dim"] == dim and (row["size"] or "6B") == tokens), None)
