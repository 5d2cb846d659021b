import shutil
import subprocess

import pytest
from report_samples import Study, read_tsv, small_study

from glove_benchmarks.records import PlannedCorpus
from glove_benchmarks.report.build import build, make, summary
from glove_benchmarks.report.commands import report
from glove_benchmarks.report.escaping import latex, markdown, spreadsheet
from glove_benchmarks.report.formatting import listing
from glove_benchmarks.report.tables import table1
from glove_benchmarks.report.tables.latex import to_latex
from glove_benchmarks.report.tables.table import Cell, Panel, Row, Table
from glove_core.errors import GloveError

TABLES = ["scores", "table1", "table2", "table3", "table4"]
ODD = '[=<b>|$x_1$ & 50% #1 {\\input} ~^ "é" 模型\t*\n`'


def cells(table, panel=0):
    """{(row label, column title): cell} of the measured rows. The paper's titles start with "paper "."""
    panel = table.panels[panel]
    titles = panel.columns[: panel.ours] + [f"paper {title}" for title in panel.columns[panel.ours :]]
    return {
        (row.label, title): cell
        for row in panel.rows
        if not row.section.startswith("Quoted")
        for title, cell in zip(titles, row.cells, strict=True)
    }


def winners(table, panel=0):
    return {place for place, cell in cells(table, panel).items() if cell.winner}


def test_measured_values_stand_beside_the_papers(tmp_path):
    table = make("table2", Study().write(tmp_path))
    found = cells(table)
    assert (found["Skip-gram", "Tot."].text, found["Skip-gram", "Tot."].detail) == ("55.0", "53.0–57.0")
    assert [found["Skip-gram", f"paper {name}"].text for name in ("Size", "Tot.")] == ["6B", "69.1"]
    assert found["Skip-gram", "All 19,544"].text == "49.5"
    assert found["Coverage", "Tot."].detail == "17,590/19,544"
    assert found["PPMI-SVD", "paper Tot."].text == ""
    quoted = [row for row in table.panels[0].rows if row.section.startswith("Quoted")]
    assert len(quoted) == 18 - 6
    assert not any(cell.text for row in quoted for cell in row.cells[: -table.panels[0].quoted])


def test_the_papers_row_follows_the_corpus(tmp_path):
    study = Study()
    study.plan["corpora"][2] = PlannedCorpus(
        name="news", label="Web", paper_name="CommonCrawl", stand_in=True
    )
    study.include("table2", "on-news")
    assert (
        cells(make("table2", study.write(tmp_path)))["GloVe (Web), stand-in corpus", "paper Tot."].text
        == "75.0"
    )


def test_the_papers_row_follows_the_dimension_and_stands_beside_either_engine(tmp_path):
    study = Study()
    study.experiments["table2"] = []
    study.add("table2", "narrow", "glove", 50, dim=100)
    study.add("table2", "tiled", "sg", 50, dim=100, engine="tiled", kind="changed", changes=["engine"])
    found = cells(make("table2", study.write(tmp_path)))
    assert [found[row, "paper Tot."].text for row in ("GloVe", "Skip-gram")] == ["60.3", "69.1"]


def test_supplied_vectors_fill_their_quoted_row_and_do_not_compete_with_trained_ones(tmp_path):
    study = Study()
    supplied = {"kind": "supplied", "corpus": None, "dim": 50}
    study.add("table4", "hpca", "HPCA", 95, paper_row="HPCA", coverage=0.5, **supplied)
    study.add("table2 table3", "6b", "6B.50d", 70, paper_row="GloVe", stated_tokens=6e9, **supplied)
    results = study.write(tmp_path)
    ner = make("table4", results)
    assert cells(ner)["HPCA", "paper Test"].text == "88.7"
    assert cells(ner)["HPCA", "Test"].detail == "93.0–97.0, on 2,500/5,000"
    assert [row.label for row in ner.panels[0].rows].count("HPCA") == 1
    assert winners(ner) == {("GloVe", "Dev"), ("GloVe", "Test")}
    assert cells(make("table2", results))["6B.50d", "paper Tot."].text == "46.2"
    assert cells(make("table3", results))["6B.50d", "paper RG"].text == ""


@pytest.mark.parametrize(
    ("run", "levels", "marked"),
    [
        (
            "sg",
            {"level": 58.5},
            {"GloVe": "best"},
        ),  # the intervals overlap, but the paired difference is clear
        ("sg", {"level": 59.7}, {"GloVe": "best", "Skip-gram": "level"}),
        ("seed-2", {"level": 54}, {"GloVe": "best", "Skip-gram": "level"}),
        ("sg", {"coverage": 0.5}, {}),
    ],
)
def test_the_best_is_bold_and_those_that_cannot_be_told_from_it_are_marked(run, levels, marked, tmp_path):
    study = Study()
    study.levels[run] |= levels
    assert {
        label: "best" if cell.winner else "level"
        for (label, title), cell in cells(make("table2", study.write(tmp_path))).items()
        if title == "Tot." and (cell.winner or cell.level)
    } == marked


def test_plain_cosine_decides_table_3(tmp_path):
    study = Study()
    study.levels["glove"] |= {"similarity": 80, "cosine": 50}
    table = make("table3", study.write(tmp_path))
    assert winners(table, 0) == set()
    assert {label for label, _ in winners(table, 1)} == {"Skip-gram"}


def test_empty_cells_have_a_reason_and_hold_back_the_winner(tmp_path):
    study = Study()
    study.unfinished.add("cbow-ner")
    table = make("table4", study.write(tmp_path))
    assert [cells(table)["CBOW", name].text for name in ("Test", "paper Test")] == ["–", "88.2"]
    assert {"No result (–) for CBOW: not run yet.", "n/a in ACE: it needs a licence."} <= set(table.notes)
    assert winners(table) == set()
    assert "n/a in ACE: it needs a licence." in summary(tmp_path)


def test_a_list_of_labels_with_commas_stays_readable():
    assert listing(["SVD", "CBOW", "SG"]) == "SVD, CBOW and SG"
    assert listing(["SVD", "SG, tuned (w)", "GloVe"]) == "SVD; SG, tuned (w); and GloVe"


def test_table_1_has_ratios_and_names_the_words_that_it_lacks(tmp_path):
    study = Study()
    study.corpora["wiki"].ratios.cells = [[400, 3, 0, None], [20, 0, 0, None]]
    table = table1.table(study.write(tmp_path))
    found = [
        cells(table)["P(k|ice)/P(k|steam)", f"k = {k}"].text for k in ("solid", "gas", "water", "fashion")
    ]
    assert found == ["10", "∞", "n/a", "n/a"]
    assert cells(table)["P(k|ice)", "k = solid"].text == "2.0e-4"
    build(tmp_path, tmp_path, ["table1"])
    assert [row["value"] for row in read_tsv(tmp_path / "tables/table1.tsv")[-4:]] == ["10.0", "inf", "", ""]
    assert table.notes[:2] == [
        "n/a for fashion: not in the vocabulary.",
        "n/a for water: never seen near either target.",
    ]


def test_scores_have_one_row_for_each_model_set_and_subset(tmp_path):
    study = Study()
    study.experiments["table2"].insert(0, "on-part")
    study.write(tmp_path)
    build(tmp_path, tmp_path, ["scores"])
    rows = read_tsv(tmp_path / "scores.tsv")
    values = {(row["model"], row["dataset"], row["subset"]): row["value"] for row in rows}
    assert len(values) == len(rows)
    assert list(rows[0])[:9] == [
        "model",
        "task",
        "dataset",
        "subset",
        "value",
        "low",
        "high",
        "scored",
        "total",
    ]
    assert (values["glove", "google", "all"], values["on-part", "google", "all"]) == ("60.0", "50.0")
    assert values["glove", "conll2003", "test"] == "89.0"
    assert {row["protocol"] for row in rows} == {"paper"}
    assert "paper" not in {row["protocol"] for row in read_tsv(tmp_path / "sensitivity.tsv")}


def test_the_sensitivity_table_shows_ranks_that_move(tmp_path):
    study = Study()
    study.levels["sg"]["3cosmul"] = 70
    study.write(tmp_path)
    build(tmp_path, tmp_path, ["scores"])
    rows = [
        r
        for r in read_tsv(tmp_path / "tables/sensitivity.tsv")
        if (r["model"], r["dataset"]) == ("sg", "google")
    ]
    assert {r["protocol"]: r["rank"] for r in rows} == {"paper": "2", "3cosmul": "1", "unknown-wrong": "2"}
    spread = read_tsv(tmp_path / "tables/seeds.tsv")[0]
    assert (spread["min"], spread["mean"], spread["max"]) == ("60.0", "60.1", "60.2")


def test_a_new_baseline_changes_no_other_row(tmp_path):
    study, lines = Study(), []
    for _ in range(2):
        study.write(tmp_path)
        build(tmp_path, tmp_path, TABLES)
        lines.append(
            {
                line
                for path in tmp_path.rglob("*.tsv")
                if path.stem != "differences"
                for line in path.read_text().splitlines()
            }
        )
        study.add("table2 table3 table4", "mine", "mine", 5)
    assert lines[0] < lines[1]
    assert all(line.startswith("mine\t") for line in lines[1] - lines[0])


def test_a_study_of_the_users_own_sets_leaves_the_paper_out(tmp_path):
    study = small_study()
    study.plan |= {"compare_with_paper": False}
    study.plan["datasets"] = {"analogy": ["verben"], "similarity": ["paare"], "ner": ["namen"]}
    study.write(tmp_path)
    build(tmp_path, tmp_path, [*TABLES, "claims"])
    for number, name in ((1, "solid"), (2, "verben"), (3, "paare"), (4, "namen")):
        text = (tmp_path / f"tables/table{number}.md").read_text()
        assert name in text and "Paper" not in text and "Quoted" not in text
        assert not [key for key in read_tsv(tmp_path / f"tables/table{number}.tsv")[0] if "paper" in key]
    assert read_tsv(tmp_path / "claims.tsv") == []


def test_bare_tabulars_hold_the_chosen_rows_and_nothing_else(tmp_path):
    Study().write(tmp_path / "in")
    report(tmp_path / "in", tmp_path / "out", rows=["glove,sg"], bare=True)
    written = sorted(path.name for path in (tmp_path / "out/tables").iterdir())
    assert written == ["table2.tex", "table3-cosine.tex", "table3.tex", "table4.tex"]
    assert (tmp_path / "out/tables/table2.tex").read_text().splitlines() == [
        r"\begin{tabular}{@{}l" + r"@{\hspace{4pt}}r" * 4 + "@{}}",
        r"\toprule",
        r"Model & Sem. & Syn. & Tot. & All 19,544 \\",
        r"\midrule",
        r"GloVe & \textbf{60.0} & \textbf{60.0} & \textbf{60.0} & 54.0 \\",
        r"Skip-gram & 55.0 & 55.0 & 55.0 & 49.5 \\",
        r"\midrule",
        r"Coverage & 89\% & 90\% & 90\% & 100\% \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
    with pytest.raises(GloveError, match=r"no table has a row 'glov'.*glove"):
        report(tmp_path / "in", tmp_path / "out", rows=["glov"])
    with pytest.raises(GloveError, match="study's own tables"):
        report(tmp_path / "in", tmp_path / "in", bare=True)


def test_a_bare_table_takes_sets_from_any_tasks_and_keeps_a_column_that_varies(tmp_path):
    study = Study()
    study.add("table2 table3", "narrow", "mine", 40, dim=50, label="Ours")
    study.write(tmp_path / "in")
    report(tmp_path / "in", tmp_path / "out", rows=["mine,glove"], sets=["rw,conll2003,google"], bare=True)
    assert (tmp_path / "out/tables/sets.tex").read_text().splitlines()[2:6] == [
        r"Model & Dim. & RW & CoNLL & Google \\",
        r"\midrule",
        r"Ours & 50 & 40.0 & -- & 40.0 \\",
        r"GloVe & 300 & 60.0 & 89.0 & 60.0 \\",
    ]
    with pytest.raises(GloveError, match=r"no test set 'ws'.*ws353"):
        report(tmp_path / "in", tmp_path / "out", sets=["ws"], bare=True)


def test_a_long_table_continues_on_further_pages_and_loses_no_value():
    rows = [Row(f"row {n}", [Cell(f"{n}.5")] * 30) for n in range(90)]
    source = to_latex(Table("long", "Long", "", [Panel("", "Model", [f"set {n}" for n in range(30)], rows)]))
    pages = source.split(r"\end{table*}")[:-1]
    assert max(page.count(r"\\") for page in pages) <= 56 and "resizebox" not in source
    assert all(source.count(f"& {n}.5") == 30 for n in range(90))


def test_escaping():
    assert markdown("a|b <i> *c* x_max _d_ [e](f)") == r"a\|b &lt;i&gt; \*c\* x_max \_d\_ \[e\](f)"
    assert latex(r"50% \é_") == r"50\% \textbackslash{}é\_"
    assert [spreadsheet(text) for text in ("=1+1", "a\tb\n", "-")] == ["'=1+1", "a b ", "-"]


@pytest.fixture
def odd(tmp_path):
    study = Study()
    study.add("table2 table3 table4", "odd", ODD, 20)
    study.plan["datasets"]["similarity"].append(ODD)
    study.corpora["wiki"].ratios.targets = (ODD, "b")
    study.corpora["wiki"].ratios.probes[0] = ODD
    study.write(tmp_path)
    build(tmp_path, tmp_path, TABLES)
    return tmp_path


def test_odd_names_keep_the_shape_of_every_table(odd):
    for path in odd.glob("tables/*.md"):
        for block in path.read_text().split("\n\n"):
            if block.startswith("|"):
                assert len({line.replace("\\|", "").count("|") for line in block.splitlines()}) == 1
        assert "<b>" not in path.read_text()
    for path in odd.rglob("*.tsv"):
        assert len({line.count("\t") for line in path.read_text().splitlines()}) == 1
    assert ODD.replace("\t", " ").replace("\n", " ") in summary(odd)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_every_table_compiles_with_booktabs_alone(odd):
    inputs = "".join(rf"\input{{tables/{path.name}}}\clearpage" for path in odd.glob("tables/*.tex"))
    alphabet = latex("".join(map(chr, range(0x180))))
    document = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{inputs} {alphabet}"
    (odd / "all.tex").write_text(document + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=odd, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1000:]


def test_captions_state_each_method_s_settings_and_notes_the_tuned_rows(tmp_path):
    study = Study()
    study.add("table2", "longer", "sg", 60, label="Longer", kind="tuned", epochs=5, sample=1e-5)
    study.add("table2", "wide", "svd", 60, label="Wide", kind="tuned", columns=None)
    table = make("table2", study.write(tmp_path))
    assert table.caption.endswith(
        "dimension 300; window 10. GloVe: iterations 50; x_max 100; alpha 0.75; update rule 2014. "
        "word2vec: passes 1; negatives 10; engine gensim."
    )
    tuned = "Longer: passes 5; negatives 10; subsampling 1e-05; engine gensim. Wide: columns all."
    assert any(note.endswith(tuned) for note in table.notes)
