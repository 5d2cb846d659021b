"""The numbers of Pennington, Socher and Manning (2014), from the paper_*.tsv files beside this module.

The tables are transcribed. The figures' points were read from the PDF's vector paths, to about 0.1.
"""

import csv
from functools import cache
from importlib.resources import files

from .results import Result
from .wording import size

Row = dict[str, str]  # as printed

DATASETS = {
    "table2": ("google",),
    "table3": ("ws353", "mc", "rg", "scws", "rw"),
    "table4": ("conll2003", "ace", "muc7"),
}
CORPUS_SIZES = {
    "Wiki2010": "1B",
    "Wiki2014": "1.6B",
    "Gigaword5": "4.3B",
    "Gigaword5+Wiki2014": "6B",
    "CommonCrawl": "42B",
}
RANK_EXPONENT = 1.25
GROWTH_EXPONENT = 0.8

_DIMENSIONS = {"table3": "300", "table4": "50"}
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
def read(name: str) -> list[Row]:
    text = files(__package__).joinpath(f"paper_{name}.tsv").read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def rows(table: str) -> list[Row]:
    """Each with a dimension and a size, which the paper prints only where they vary."""
    return [{"dim": _DIMENSIONS.get(table, ""), "size": ""} | row for row in read(table)]


def quote(table: str, row: Row | None) -> Row:
    """The columns that the paper prints after a model's name, blank where it has no such row."""
    return {name: row[name] if row else "" for name in read(table)[0] if name != "model"}


def points(*figures: str) -> list[Row]:
    return [row for row in read("figures") if row["figure"] in figures]


def counterpart(table: str, result: Result) -> Row | None:
    """The paper's row that belongs beside a measured one."""
    run = result.run
    if run.paper_row:
        return _same_vectors(table, result)
    if not run.follows_paper:
        return None
    wanted = result.corpus and CORPUS_SIZES.get(result.corpus.paper_name or "")
    for name in _NAMES.get(run.model, ()):
        if candidates := [row for row in rows(table) if row["model"] == name]:
            return max(
                candidates, key=lambda r: (r["size"] == wanted, r["dim"] == str(run.dim), r["size"] == "6B")
            )
    return None


def _same_vectors(table: str, result: Result) -> Row | None:
    name, dim, tokens = result.run.paper_row, str(result.run.dim), size(result.tokens)
    candidates = [row for row in rows(table) if row["model"] == name]
    if name != "GloVe":
        return max(candidates, key=lambda row: (row["dim"] == dim, row["size"] == tokens), default=None)
    # Stanford released more sets than the tables hold. Figure 2a has the other dimensions at 6B tokens.
    curve = {point["series"]: point["accuracy"] for point in points("2a") if point["x"] == dim}
    if table == "table2" and curve:
        scores = {"sem": curve["semantic"], "syn": curve["syntactic"], "tot": curve["overall"]}
        candidates.append({"model": "GloVe", "dim": dim, "size": "6B"} | scores)
    return next((row for row in candidates if row["dim"] == dim and (row["size"] or "6B") == tokens), None)
