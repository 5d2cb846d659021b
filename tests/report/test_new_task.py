"""A new task needs only its folder. These tests add one to a copy of the package, and run its commands."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from report_samples import PROVENANCE, made_up_score, read_tsv, small_study

import glove_benchmarks
from glove_benchmarks.records import RunRecord
from glove_benchmarks.report.build import build
from glove_benchmarks.report.results import record_path

TASK = """
from glove_baselines import Cost

from ...data.datasets import Dataset
from ...scores import Score
from ..task import Metric, Task


def read(paths, options):
    return paths[0].read_text().split()


def scorer(options, spelling):
    [name] = spelling
    words = read(TASK.locate(name), options)

    def score(vectors, model):
        known = sum(word in vectors.words for word in words)
        found = {"value": 100 * known / len(words), "low": None, "high": None, "scored": known}
        return [Score(model=model, task="spelling", dataset=name, subset="all", total=len(words), **found)]

    return score


TASK = Task(
    name="spelling",
    title="spelling tests",
    part="spelling",
    table="table9",
    recipe=1,
    metric=Metric(name="share known", axis="Known (%)", caption="Percent of the words known"),
    datasets={"bee": Dataset("Spelling Bee", "Made up for the tests", "MIT")},
    read=read,
    cost=lambda work: Cost(),
    scorer=scorer,
)
"""
TABLE = """
from ...report.measures import dataset_title, main_measures
from ...report.tables.task_table import TaskTable, Heading, PanelSpec
from .task import TASK


def layout(results):
    headings = [Heading(dataset_title(m.dataset), m.dataset, m) for m in main_measures(results, TASK)]
    return TaskTable(results, TASK, "Spelling", "Percent of the words known.", [PanelSpec(headings)])
"""


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    """Runs `glove-bench` from the copy, and returns what it prints."""
    root = tmp_path_factory.mktemp("package")
    package = shutil.copytree(Path(glove_benchmarks.__file__).parent, root / "glove_benchmarks")
    (folder := package / "tasks/spelling").mkdir()
    for name, text in {"__init__.py": "", "task.py": TASK, "table.py": TABLE}.items():
        (folder / name).write_text(text)
    paths = [str(root), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}

    def run(*words):
        command = [sys.executable, "-m", "glove_benchmarks.cli", *words]
        return subprocess.check_output(command, cwd=root, env=environment, encoding="utf-8")

    return run


def test_the_report_has_its_table_its_scores_and_its_leader(bench, tmp_path):
    study = small_study()
    study.plan["datasets"]["spelling"] = ["bee"]
    for model, level in {"glove": 70, "sg": 80}.items():
        study.include("table9", model)
        score = made_up_score(model, "spelling", "bee", "all", "paper", level, 90, 100)
        record = RunRecord(run=study.runs[model], scores=[score], provenance=PROVENANCE)
        record.save(record_path(tmp_path, "spelling", model))
    study.write(tmp_path)
    bench("report", tmp_path, "-o", tmp_path)

    def of_bee(file, *columns):
        return [
            [row[name] for name in columns] for row in read_tsv(tmp_path / file) if row["dataset"] == "bee"
        ]

    table = (tmp_path / "tables/table9.md").read_text("utf-8")
    assert "## Table 9: Spelling" in table and "| Model | Dim. | Size | Spelling Bee |\n" in table
    assert "| Skip-gram | 300 | 6B | **80.0**" in table
    assert of_bee("scores.tsv", "model", "task", "value") == [
        ["glove", "spelling", "70.0"],
        ["sg", "spelling", "80.0"],
    ]
    assert of_bee("differences.tsv", "model", "other", "difference") == [["glove", "sg", "-10.0"]]
    assert {row["run"]: row["bee/all"] for row in read_tsv(tmp_path / "runs.tsv")}["sg"] == "80.0"
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "Skip-gram leads on spelling tests" in page
    assert 'id="table9"' in page and "Tables 2, 3, 4 and 9" in page

    bench("report", tmp_path, "-o", tmp_path / "bare", "--rows", "sg", "--bare")
    assert r"Skip-gram & 80.0 \\" in (tmp_path / "bare/tables/table9.tex").read_text()


def test_a_study_without_its_sets_keeps_its_report(bench, tmp_path):
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}

    small_study().write(tmp_path / "study")
    build(tmp_path / "study", tmp_path / "before")
    bench("report", tmp_path / "study", "-o", tmp_path / "after")
    assert contents(tmp_path / "after") == contents(tmp_path / "before")


def test_evaluate_has_its_flag(bench, tmp_path):
    (tmp_path / "vectors.txt").write_text("ice 1 2\nsteam 3 4\n")
    (tmp_path / "words.txt").write_text("ice steam stream water\n")
    command = "evaluate", tmp_path / "vectors.txt", "--spelling", tmp_path / "words.txt"
    [row] = json.loads(bench(*command, "--json"))
    assert (row["task"], row["value"]) == ("spelling", 50)
    assert "share known" in bench(*command)
