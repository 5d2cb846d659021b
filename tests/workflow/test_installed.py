"""A user's own folder with the installed wheel. The tests share one finished study, and each takes a copy."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from study_samples import CHECKOUT, call, put, read_tsv, scheduled, write_study

from glove_benchmarks.report.build import ARTIFACTS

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
            if (
                path.suffix == ".py"
            ):  # with the same times, the kernels compiled in the checkout serve here too
                os.utime(installed, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))
        for path in (CHECKOUT / name).rglob("*.nb[ic]"):
            shutil.copy(path, site / package / path.relative_to(CHECKOUT / name))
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


def edit_study(folder, **keys):
    path = folder / "tiny.yaml"
    put(path, yaml.safe_dump(yaml.safe_load(path.read_bytes()) | keys, sort_keys=False))


def costly(jobs):
    return {
        rule: count for rule, count in jobs.items() if not re.match("build_|write_plan|chosen_study", rule)
    }


def test_a_run_ends_with_its_tables_and_where_they_are(finished, site):
    folder, output = finished
    assert all((folder / "results/tiny" / file).exists() for files in ARTIFACTS.values() for file in files)
    assert re.search(r"(?s)Table 2.*GloVe.*Table 4.*results/tiny/report\.html\n$", output)
    assert str(site / "glove_workflow") in output
    [row] = [row for row in read_tsv(folder / "results/tiny/scores.tsv") if row["task"] == "similarity"]
    assert float(row["value"]) > 30


def test_a_second_run_does_nothing_even_after_a_comment_changes(site, folder):
    with (site / "glove_core/training.py").open("a") as file:
        file.write("# A remark.\n")
    assert "Nothing to be done" in bench(site, folder)


def test_changed_code_reruns_its_stage_and_what_follows(site, folder):
    kernel = site / "glove_core/training.py"
    original = kernel.read_bytes()
    kernel.write_bytes(original + b"CHANGED = True\n")
    try:
        jobs = scheduled(bench(site, folder, "--dry-run"))
    finally:
        kernel.write_bytes(original)
    assert costly(jobs) == {"train_glove": 1, "score_words": 1, "score_ner": 1}


def test_a_changed_test_set_is_scored_again_with_no_training(site, folder):
    put(folder / "pairs.tsv", (folder / "pairs.tsv").read_text() + "ice\tgas\t3\n")
    assert costly(scheduled(bench(site, folder, "--dry-run"))) == {"fetch_sources": 1, "score_words": 1}


def test_snakemakes_own_report(site, folder):
    bench(site, folder, "--", "--report", "snakemake.html")
    assert "table2.md" in (folder / "snakemake.html").read_text("utf-8")


def test_the_manuals_baselines_join_a_finished_study(site, folder):
    page = (CHECKOUT / "docs/baselines.md").read_text("utf-8")
    for path, code in re.findall(r"as `(baselines/\w+\.smk)`.*?```python\n(.*?)```", page, re.DOTALL):
        put(folder / path, code)
    models = yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])["models"]
    edit_study(
        folder, models=dict.fromkeys(["svd", "svd-s", "svd-l", "cbow", "sg"]) | models | {"hashed": None}
    )
    before = read_tsv(folder / "results/tiny/scores.tsv")

    jobs = scheduled(bench(site, folder, "--", "results/tiny/scores.tsv", *TABLES))
    assert costly(jobs) == {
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
        rf"^error: {re.escape(str(counts.relative_to(folder)))}: .*\[baseline ", output, re.MULTILINE
    )
    assert list(folder.glob("results/tiny/records/words/cbow-*"))
    assert "CBOW" in (folder / "results/tiny/unfinished/tables/table2.md").read_text("utf-8")
