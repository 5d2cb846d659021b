"""Analogies: their sets, their metric and their cost."""

from collections.abc import Sequence
from pathlib import Path

from glove_baselines import Cost
from glove_core.text.tables import FileOptions

from ...data.datasets import NO_LICENCE, Dataset, with_sources
from ..task import Metric, Task, Workload

_DATASETS = {
    "google": Dataset("Google", "Mikolov, Chen, Corrado and Dean (2013)", "Apache-2.0"),
    "msr": Dataset("MSR", "Mikolov, Yih and Zweig (2013)", NO_LICENCE),
    "bats": Dataset("BATS 3.0", "Gladkova, Drozd and Matsuoka (2016)", NO_LICENCE),
    # Its files are the cities, and Google's set, whose cities it leaves out.
    "places": Dataset(
        "Places", "GeoNames, as packaged by Lexman and the Open Knowledge Foundation", "CC BY 4.0"
    ),
}
# BATS's subsets, by the first letter of a relation's name.
BATS_TYPES = {"I": "inflectional", "D": "derivational", "E": "encyclopedic", "L": "lexicographic"}
_PRODUCTS = 3000  # for each number of the vectors, on Google's set, whose questions share their words
SECONDS_PER_PRODUCT = 4e-11  # a multiplication in a matrix product, and its share of finding the best answer


def read(paths: Sequence[Path], options: FileOptions | None) -> object:
    from .places import build_places
    from .questions import read_question_files

    if [path.name for path in paths] == ["world-cities.csv", "questions-words.txt"]:
        return build_places(*paths)
    return read_question_files(paths, options)


def cost(work: Workload) -> Cost:
    products = work.words * work.dim * _PRODUCTS * (2 if work.sensitivity else 1)
    return Cost(products * SECONDS_PER_PRODUCT, max_threads=8, engine="products")


TASK = Task(
    name="analogy",
    title="analogies",
    part="words",
    table="table2",
    recipe=3,
    metric=Metric(
        name="accuracy",
        axis="Accuracy (%)",
        caption="Percent accuracy on the analogies whose words are known",
        common_caption="Percent accuracy on the analogies that every corpus can answer",
        alternatives=("columns", "raw", "unknown-wrong", "3cosmul", "question-words", "top-30000"),
        other_subsets=("semantic", "syntactic"),
    ),
    datasets=with_sources(Path(__file__).with_name("files.tsv"), _DATASETS),
    headings={"bats": "BATS"},
    read=read,
    cost=cost,
    paper_sets=("google",),
)
