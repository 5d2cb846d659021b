import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import typer
from evaluation_samples import planted_vectors, write_sets
from typer.testing import CliRunner

from glove_benchmarks.evaluation import commands
from glove_benchmarks.tasks.registry import TASKS
from glove_core.errors import GloveError, GloveWarning
from glove_core.files.download import Source
from glove_core.vectors.released import RELEASED
from glove_core.vectors.vectors import Vectors

SETS = "--analogy questions.txt --similarity pairs.txt"
app = typer.Typer()
app.command()(commands.evaluate)
app.command()(commands.compare)


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def rows(line):
    return {(row["dataset"], row["subset"]): row for row in json.loads(run(line + " --json"))}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A working folder that is also the only mirror, so that no test reaches a network."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GLOVE_MIRROR", str(tmp_path))
    monkeypatch.setenv("GLOVE_CACHE", str(tmp_path / "cache"))
    (tmp_path / "sets.invalid").mkdir()
    write_sets(tmp_path)
    planted_vectors().save("good.bin")
    return tmp_path


def mirrored(folder, name):
    (folder / "sets.invalid" / name).write_bytes((folder / name).read_bytes())
    return Source(f"https://sets.invalid/{name}")


def use_stand_ins(folder, monkeypatch, **files):
    """Every built-in set of each task is then a copy of that file."""
    for task, file in files.items():
        for name, dataset in TASKS[task].datasets.items():
            copies = (mirrored(folder, file),) * len(dataset.sources)
            monkeypatch.setitem(TASKS[task].datasets, name, replace(dataset, sources=copies))


def test_json_is_one_row_for_each_set_and_subset_with_its_protocol():
    printed = json.loads(run(f"evaluate good.bin {SETS} --json"))
    assert [row["subset"] for row in printed] == [
        "all",
        "semantic",
        "syntactic",
        "places",
        "gram1-forms",
        "all",
    ]
    expected = {"model": "good", "dataset": "pairs", "scored": 82, "total": 83, "normalisation": "columns"}
    expected |= {"case": "lower", "unknown": "dropped", "candidates": 732, "precision": None}
    assert printed[-1].items() >= expected.items() and "replicates" not in printed[-1]


def test_the_table_shows_coverage_and_what_cannot_be_scored():
    Vectors(["other"], np.ones((1, 2))).save("other.txt")
    with pytest.warns(GloveWarning, match="only 0% of the words of questions"):
        table = " ".join(run("evaluate other.txt --analogy questions.txt").split())
    assert "places n/a n/a 0 of 56" in table and "unknown words dropped" in table


def test_sensitivity_adds_a_row_for_each_alternative():
    printed = json.loads(run("evaluate good.bin --similarity pairs.txt --sensitivity --json"))
    assert [row["protocol"] for row in printed] == ["paper", "cosine", "raw", "unknown-wrong", "top-30000"]
    assert rows("evaluate good.bin --similarity pairs.txt --protocol raw")["pairs", "all"] == printed[2]


def test_released_vectors_are_scored_on_the_papers_sets_by_default(folder, monkeypatch):
    use_stand_ins(folder, monkeypatch, analogy="questions.txt", similarity="pairs.txt")
    with zipfile.ZipFile("released.zip", "w") as archive:
        archive.writestr("glove.6B.100d.txt", "other 1 2\n")
        archive.write("good.bin", "glove.6B.50d.txt")
    released = replace(RELEASED["glove.6B.50d"], source=mirrored(folder, "released.zip"))
    monkeypatch.setitem(RELEASED, "glove.6B.50d", released)
    scores = rows("evaluate glove.6B.50d")
    assert {dataset for dataset, _ in scores} == {"google", "ws353", "mc", "rg", "scws", "rw"}
    assert scores["mc", "all"]["value"] == rows(f"evaluate good.bin {SETS}")["pairs", "all"]["value"]


@pytest.mark.parametrize("page", ["evaluation.md", "ner.md"])
def test_the_manuals_commands_run_on_stand_ins(folder, monkeypatch, page):
    for name in ("vectors.txt", "other.bin", "glove.6B.50d.txt"):
        planted_vectors().save(name)
    (folder / "mine.csv").write_bytes((folder / "pairs.txt").read_bytes())
    (folder / "paraphrases.tsv").write_text("".join(f"p{n} p1\tp2 filler{n}\t{n / 2}\n" for n in range(6)))
    (folder / "reviews.tsv").write_text("".join(f"p{n % 6} p1 p{n // 6 % 6}\t{n % 2}\n" for n in range(36)))
    for name in ("train", "dev", "test"):
        (folder / f"{name}.conll").write_text("filler1 O\np1 B-LOC\n")
    use_stand_ins(folder, monkeypatch, analogy="questions.txt", similarity="pairs.txt", ner="test.conll")
    text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    lines = re.findall(r"^glove-bench ([^#\n]+)", text, re.MULTILINE)
    assert lines
    for line in lines:
        assert re.search('95% interval|"low"', run(line)), line


def test_a_file_never_takes_the_name_of_a_built_in_set(folder):
    (folder / "men.txt").write_bytes((folder / "pairs.txt").read_bytes())
    assert list(rows("evaluate good.bin --similarity men.txt")) == [("men.txt", "all")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate good.bin --similarity ws-353", "Did you mean ws353"),
        ("evaluate good.bin --analogy men", "google, msr"),
        (f"evaluate missing.txt {SETS}", "no such file.*glove.6B.50d"),
        ("compare good.bin missing.txt --ner-train pairs.txt", "missing.txt: there is no such file"),
        ("evaluate good.bin --ner-dev pairs.txt", "--ner-train"),
        ("evaluate good.bin --ner-train pairs.txt --answers a.answers", "saves no results on named entities"),
        (f"compare good.bin good.bin {SETS} --member a.txt", "no zip"),
    ],
)
def test_a_mistake_is_explained(line, message):
    with pytest.raises(GloveError, match=message):
        run(line)


def test_compare_says_why_an_interval_has_no_width():
    lines = run(f"compare good.bin good.bin {SETS}").splitlines()
    assert sum("0.00 to 0.00" in line for line in lines) == sum("has no width" in line for line in lines) > 0


def test_compare_tests_the_items_that_both_cover():
    noisy = planted_vectors(seed=1, noise=2)
    kept = [word for word in noisy.words if word not in ("p3", "filler5")]
    Vectors(kept, np.array([noisy[word] for word in kept])).save("noisy.bin")
    compared = rows(f"compare good.bin noisy.bin {SETS}")
    alone = rows(f"evaluate noisy.bin {SETS} --answers noisy.answers")
    for key, scored in ((("questions", "all"), 98), (("pairs", "all"), 80)):
        row = compared[key]
        assert (row["scored"], row["b"], row["value"]) == (scored, alone[key]["value"], row["a"] - row["b"])
        assert 0 < row["low"] < row["value"] < row["high"] and row["t"] > 2 and row["p"] < 0.05
    run(f"evaluate good.bin {SETS} --answers good.answers")
    assert rows("compare good.answers noisy.answers") == compared
    assert "98 of 113" in run("compare good.answers noisy.answers")


def test_columns_are_refused_where_they_could_only_be_ignored():
    with pytest.raises(GloveError, match="--columns applies to your own sets"):
        run("evaluate good.bin --similarity simlex --columns 1,2,8")


def test_compare_names_a_set_that_only_one_has_answered():
    run(f"evaluate good.bin {SETS} --answers both.answers")
    run("evaluate good.bin --similarity pairs.txt --answers pairs.answers")
    with pytest.warns(GloveWarning, match="left out questions"):
        assert list(rows("compare both.answers pairs.answers")) == [("pairs", "all")]


def test_a_model_does_not_differ_from_itself():
    assert {(row["value"], row["p"]) for row in rows(f"compare good.bin good.bin {SETS}").values()} == {
        (0, 1)
    }


def test_own_ner_files_score_the_vectors_beside_discrete_features(folder):
    sentences = "".join(f"filler{at} O\np{at} B-PLACE\nfiller{at + 9} O\n\n" for at in range(8))
    for name in ("train", "dev", "mine", "far"):
        (folder / f"{name}.conll").write_text(sentences)
    files = "--ner-train train.conll --ner-dev dev.conll --ner-test mine.conll --ner-test far.conll"
    printed = json.loads(run(f"evaluate good.bin {files} --json"))
    scores = {(row["model"], row["dataset"], row["subset"]): row["value"] for row in printed}
    for model in ("good", "discrete"):
        assert (
            scores[model, "dev", "dev"]
            == scores[model, "mine", "test"]
            == scores[model, "far", "test"]
            == 100
        )
    assert rows(f"compare good.bin good.bin {files}")["far", "test"]["p"] == 1


def test_a_named_encoding_applies_to_ner_files(folder):
    Vectors(["это", "омск"], np.eye(2)).save("ru.txt")
    (folder / "ru.conll").write_bytes("Это O\nОмск B-LOC\n".encode("cp1251"))
    printed = json.loads(
        run("evaluate ru.txt --ner-train ru.conll --ner-test ru.conll --encoding cp1251 --json")
    )
    assert (printed[0]["model"], printed[0]["scored"]) == ("ru", 2)


def test_answers_never_replace_the_vectors(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("a 1 2\n")
    with pytest.raises(GloveError, match="also an input"):
        commands.evaluate(str(path), answers_path=path)
    assert path.read_text() == "a 1 2\n"
