"""A user's own folder with the installed wheel. The tests share one finished study, and each takes a copy."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
import yaml
from study_samples import CHECKOUT, call, costly, edit_study, only, put, read_tsv, scheduled, write_study

PACKAGES = {
    "glove_core": "glove_core",
    "baselines": "glove_baselines",
    "benchmarks": "glove_benchmarks",
    "workflow": "glove_workflow",
}
TABLES = [f"results/tiny/tables/table{number}.md" for number in (2, 3, 4)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name in PACKAGES:
        shutil.copytree(CHECKOUT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, source)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index"]
    subprocess.run([*pip, "wheel", *offline, "--no-build-isolation", "-w", source, source], check=True)
    subprocess.run([*pip, "install", *offline, "--target", site, *source.glob("*.whl")], check=True)
    for name, package in PACKAGES.items():
        for path in (source / name).rglob("*.*"):
            installed = site / package / path.relative_to(source / name)
            assert installed.exists() or path.suffix == ".md", f"the wheel lacks {path.name}"
        for path in (CHECKOUT / name).rglob(
            "*.nb[ic]"
        ):  # the kernels compiled in the checkout serve here too
            put(site / package / path.relative_to(CHECKOUT / name), path.read_bytes())
    return site


def bench(site, folder, *arguments, ok=True):
    command = [sys.executable, str(site / "bin/glove-bench"), "run", "tiny", "--cores", "2", *arguments]
    return call(command, folder, ok=ok, PYTHONPATH=str(site))


@pytest.fixture(scope="module")
def finished(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a user's folder")
    write_study(folder, title="<b>Mine</b> & $(more) {braces}")
    return folder, bench(site, folder)


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "copy")


def test_a_run_ends_with_its_tables_and_where_they_are(finished, site):
    folder, output = finished
    assert {path.stem for path in folder.glob("results/tiny/figures/*")} == {"overview", "figure1", "counts"}
    assert re.search(r"(?s)Table 2.*GloVe.*Table 4.*results/tiny/report\.html\n$", output)
    assert str(site / "glove_workflow") in output
    [row] = [row for row in read_tsv(folder / "results/tiny/scores.tsv") if row["task"] == "similarity"]
    assert float(row["value"]) > 30


@contextmanager
def edited(path, old, new):
    original = path.read_text("utf-8")
    assert old in original
    put(path, original.replace(old, new))
    try:
        yield
    finally:
        put(path, original)


def test_a_second_run_does_nothing_even_after_an_error_is_reworded(site, folder):
    with edited(site / "glove_core/train/training.py", "Lower eta.", "Use a lower eta."):
        assert "Nothing to be done" in bench(site, folder)


@pytest.mark.parametrize(
    ("file", "recipe", "jobs"),
    [
        ("glove_baselines/glove_method.py", "recipe=", {"train_glove": 1, "score_words": 1, "score_ner": 1}),
        ("glove_benchmarks/steps/recipes.py", '"describe": ', {"describe_corpus": 1}),
    ],
)
def test_a_new_recipe_reruns_its_stage_and_what_follows(site, folder, file, recipe, jobs):
    with edited(site / file, recipe, recipe + "1 + "):
        assert costly(bench(site, folder, "--dry-run")) == jobs


def test_what_shapes_no_result_reruns_only_the_tables(site, folder):
    edit_study(folder, checkpoint_seconds=1, title="Other", models=only(glove={"label": "Mine"}))
    output = bench(site, folder, "--dry-run")
    assert "build_table2" in scheduled(output) and not costly(output)


def test_a_changed_test_set_is_scored_again_with_no_training(site, folder):
    put(folder / "pairs.tsv", (folder / "pairs.tsv").read_text() + "ice\tgas\t3\n")
    assert costly(bench(site, folder, "--dry-run")) == {"fetch_sources": 1, "score_words": 1}


@pytest.mark.slow
def test_snakemakes_own_report(site, folder):
    bench(site, folder, "--", "--report", "snakemake.html")
    assert "table2.md" in (folder / "snakemake.html").read_text("utf-8")


@pytest.mark.slow
def test_the_manuals_baselines_join_a_finished_study(site, folder):
    # Under a built-in method's name, which a user's own file hides.
    page = (CHECKOUT / "docs/baselines.md").read_text("utf-8").replace("ngrams", "fasttext")
    for path, code in re.findall(r"as `(baselines/\w+\.\w+)`.*?```python\n(.*?)```", page, re.DOTALL):
        put(folder / path, code)
    models = yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])["models"]
    edit_study(
        folder, models=dict.fromkeys(["svd", "svd-s", "svd-l", "cbow", "sg"]) | models | {"hashed": None}
    )
    before = read_tsv(folder / "results/tiny/scores.tsv")

    output = bench(site, folder, "--", "results/tiny/scores.tsv", *TABLES)
    log = folder / re.search(r"The jobs are listed in (.*)", output)[1]
    assert costly(log.read_text("utf-8")) == {
        "export_text": 1,
        "train_fasttext": 2,
        "train_hashed": 1,
        "score_words": 3,
        "score_ner": 3,
    }
    for table in TABLES:
        text = (folder / table).read_text("utf-8")
        assert "fastText, short n-grams" in text and text.count("fastText") >= 2 and "hashed" in text
    after = read_tsv(folder / "results/tiny/scores.tsv")
    assert [row for row in after if row["model"] in ("glove", "discrete")] == before


def test_a_damaged_file_is_named_on_the_console_and_other_jobs_go_on(site, folder):
    [counts] = folder.glob("results/tiny/work/counts/*/counts")
    status = counts.stat()
    os.truncate(counts, status.st_size // 2)
    os.utime(counts, ns=(status.st_atime_ns, status.st_mtime_ns))
    edit_study(folder, models=["glove", "svd", "cbow"])
    output = bench(site, folder, "--", TABLES[0], ok=False)
    assert re.search(
        rf"^error: {re.escape(str(counts.relative_to(folder)))}: .*\[results/tiny/logs/svd/",
        output,
        re.MULTILINE,
    )
    assert list(folder.glob("results/tiny/records/words/cbow-*"))
    assert "CBOW" in (folder / "results/tiny/unfinished/tables/table2.md").read_text("utf-8")
