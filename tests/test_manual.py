"""The manual's offline commands work as they are printed, and its links and tables are in order."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from core_samples import as_text, zipf_lines
from study_samples import call, quick_jobs

CHECKOUT = Path(__file__).parents[1]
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


def first_table(page):
    """{(row, column): cell}. Of rows with one name, the first."""
    text = re.search(r"^(\|.*\n)+", page.read_text("utf-8"), re.MULTILINE)[0]
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines())
    return {(row[0], title): cell for row in rows[::-1] for title, cell in zip(header, row, strict=True)}


def test_the_readme_s_numbers_are_the_published_ones():
    shown = first_table(CHECKOUT / "README.md")
    assert ("GloVe", "Tot.") in shown
    assert shown.items() <= first_table(CHECKOUT / "results/published/wiki100m/tables/table2.md").items()
