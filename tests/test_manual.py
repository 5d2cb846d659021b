"""The manual's offline commands work as they are printed, and its links and tables are in order."""

import re
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest
from core_samples import as_text, zipf_lines
from report_samples import read_tsv
from study_samples import call, quick_jobs

from glove_benchmarks.records import RunRecord

CHECKOUT = Path(__file__).parents[1]
PUBLISHED = CHECKOUT / "results/published"
PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (CHECKOUT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/training.md"])
def test_the_glove_commands_and_the_python_example_run(tmp_path, page):
    (tmp_path / "corpus.txt").write_text(
        as_text(zipf_lines(50, 30) + [["water", "man", "king", "woman"]] * 5)
    )
    commands = [
        line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("glove ")
    ]
    assert commands
    call(["bash", "-ec", "\n".join(commands)], tmp_path, **quick_jobs())
    for program in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


@pytest.mark.slow
def test_the_readme_s_command_rebuilds_the_published_report(tmp_path):
    [command] = re.findall(r"^glove-bench (report .*?) +#", "".join(blocks("README.md", "sh")), re.MULTILINE)
    (tmp_path / "results").symlink_to(CHECKOUT / "results")
    subprocess.run([sys.executable, "-m", "glove_benchmarks.cli", *command.split()], cwd=tmp_path, check=True)
    assert "Table 2: Word analogies" in (tmp_path / "rebuilt/report.html").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def table_rows(page, first_heading):
    text = re.search(
        rf"^\| {first_heading} (.*\n)(\|.*\n)+", (CHECKOUT / page).read_text("utf-8"), re.MULTILINE
    )[0]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()[2:]]


def test_the_readme_s_numbers_are_the_published_ones():
    runs = {row["run"]: row for row in read_tsv(PUBLISHED / "open1b/runs.tsv")}
    entities = {
        row["row"]: row["test"] for row in read_tsv(PUBLISHED / "open1b/tables/table4.tsv") if row["run"]
    }
    published = []
    for row in read_tsv(PUBLISHED / "open1b/tables/table5.tsv"):
        run = runs[row["run"]]
        if not run["corpus"]:  # supplied vectors have no training time
            continue
        scores = run["google/all"], run["ws353/all/cosine"], row["stsb"], entities[row["row"]]
        training = RunRecord.load(PUBLISHED / f"open1b/records/words/{row['run']}.json").stages[0]
        published.append(
            [row["row"], *(f"{float(s):.1f}" for s in scores), f"{training.cpu_seconds / 60:.0f}"]
        )
    shown = table_rows("README.md", "Model")
    assert shown and all(row in published for row in shown)


def test_the_findings_tuned_table_is_the_published_one():
    study = PUBLISHED / "wiki100m"
    trials = read_tsv(study / "selection.tsv")
    columns = {"table2": "tot", "table3": "ws353_cosine", "table5": "stsb", "table4": "test"}

    def cells(model):
        scores = [
            next(row[column] for row in read_tsv(study / f"tables/{table}.tsv") if row["model"] == model)
            for table, column in columns.items()
        ]
        seeds = map(RunRecord.load, study.glob(f"records/words/{model}-*.json"))
        training = fmean(record.stages[0].cpu_seconds for record in seeds)
        search = sum(float(trial["cpu_seconds"] or 0) for trial in trials if trial["model"] == model)
        return [*(f"{float(score):.1f}" for score in scores), f"{training / 60:.0f}", f"{search / 60:.0f}"]

    models = {"GloVe": "glove", "Skip-gram": "sg", "CBOW": "cbow", "PPMI-SVD": "ppmi-svd"}
    published = [[label, *cells(f"{model}-selected")] for label, model in models.items()]
    assert table_rows("docs/findings.md", "Tuned,") == published


@pytest.mark.parametrize(("study", "column"), [("wiki100m", 2), ("open1b", 3)])
def test_the_findings_verdicts_are_the_published_ones(study, column):
    claims = (PUBLISHED / study / "claims.md").read_text("utf-8")
    published = dict(re.findall(r"^\| (\d+) \|.*\| \*\*(?!not tested)(.*)\*\* \|", claims, re.MULTILINE))
    assert published == {row[0]: row[column] for row in table_rows("docs/findings.md", "No.") if row[column]}
