import hashlib
import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from report_samples import PROVENANCE, Study, read_tsv, small_study

from glove_benchmarks.experiments import meaning
from glove_benchmarks.records import Credit, Plan, PlannedSearch, RunRecord, read_record, record_path
from glove_benchmarks.report.artifacts import ARTIFACTS, REPORT_RECIPE, artifacts, asked_for
from glove_benchmarks.report.build import build, make, summary
from glove_benchmarks.report.commands import publish, report
from glove_benchmarks.report.figures import figure2, figure3, figure4
from glove_benchmarks.report.results import Results
from glove_benchmarks.report.warnings import warning_lines
from glove_core.errors import GloveError

MARKUP = '<script>alert("$\\frac{$")</script> 模型'
TEXT_ARTIFACTS = ["scores", "table1", "table2", "table3", "table4", "claims"]
RECIPE_HASHES = {
    10: "7df6ac4c67feeb5e",
}
PUBLISHED = sorted((Path(__file__).parents[2] / "results/published").glob("*/plan.json"))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.ids, self.links, self.text = set(), [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def contents(folder, names=None, plan=None):
    plan = Plan.load(plan or folder / "plan.json")
    files = [file for name in names or asked_for(plan) for file in artifacts(plan)[name].files]
    return {file: (folder / file).read_bytes() for file in files}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder, study = tmp_path_factory.mktemp("study"), Study()
    study.add("table2 dimension negatives", 'a "user" <run>', MARKUP, 20, negatives=3, epochs=2)
    study.plan |= {"title": MARKUP, "config": {MARKUP: MARKUP}}
    study.plan["credits"] = [Credit(name=MARKUP, credit=MARKUP, terms=MARKUP)]
    study.plan["corpora"][2].label = MARKUP
    study.write(folder)
    build(folder, folder)
    return folder


def test_the_page_is_self_contained_and_in_order(built):
    page = Page(built / "report.html")
    order = [
        "conclusion",
        "table1",
        "table4",
        "figure1",
        "figure4",
        "counts",
        "verdicts",
        "costs",
        "credits",
        "provenance",
    ]
    assert [id for id in page.ids if id in order] == order
    assert len(page.ids) == len(set(page.ids))
    assert all(link.startswith("data:") or link[1:] in page.ids for link in page.links)
    assert sum(link.startswith("data:image/webp") for link in page.links) == 7 + 6
    assert all(fact in page.text for fact in ("0123abc", "Test CPU", "ab" * 32, "python 3.11"))
    assert max(map(len, contents(built).values())) < 2 * 2**20


def test_the_recipe_is_raised_when_the_text_of_an_artifact_changes(built):
    texts = {
        path: re.sub(rb'data:image/webp[^"]*', b"", content)
        for path, content in contents(built).items()
        if not path.endswith((".png", ".pdf"))
    }
    found = hashlib.sha256(repr(sorted(texts.items())).encode()).hexdigest()[:16]
    assert found == RECIPE_HASHES.get(REPORT_RECIPE), (
        "The same records now give other text. Raise REPORT_RECIPE in benchmarks/report/artifacts.py, so "
        f"that finished studies rebuild their artifacts, and store {found!r} under it in RECIPE_HASHES. "
        "If only the made-up study has changed, store the hash and keep the recipe."
    )


def test_markup_in_names_stays_text(built):
    page = Page(built / "report.html")
    assert "script" not in page.tags
    assert MARKUP in page.text


def test_each_warning_is_shown_once_with_all_that_it_concerns(built, tmp_path):
    assert "warnings" not in Page(built / "report.html").ids
    study = small_study()
    study.corpora["wiki"].warnings = [MARKUP]
    study.add("", "first-trial", "glove", 50)
    search = PlannedSearch(key="k", trials=["first-trial"])
    study.plan["searches"] = {"mine": search}
    study.write(tmp_path)
    trial = RunRecord(run=study.runs["first-trial"], scores=[], warnings=["diverged"], provenance=PROVENANCE)
    trial.save(record_path(tmp_path, "trial", "first-trial"))
    for path in tmp_path.glob("records/words/*.json"):
        record = RunRecord.load(path)
        record.warnings = ["few words\nare known"] * 2
        record.save(path)

    assert warning_lines(Results.load(tmp_path)) == [
        f"corpus wiki: {MARKUP}",
        "svd, svd-s, svd-l and 4 more: few words are known",
        "first-trial: diverged",
    ]
    build(tmp_path, tmp_path, ["report"])
    page = Page(tmp_path / "report.html")
    assert "warnings" in page.ids and "script" not in page.tags
    assert [page.text.count(text) for text in (MARKUP, "few words", "diverged")] == [1, 1, 1]
    assert "svd, svd-s, svd-l, cbow, sg, glove, ppmi" in page.text


def test_a_number_links_to_its_run(built):
    assert '<a href="#run-sg">55.0</a>' in (built / "report.html").read_text(encoding="utf-8")
    sweep_point = next(row for row in read_tsv(built / "runs.tsv") if row["run"] == "alpha-1")
    assert sweep_point["google/all"] == "57.0" and "alpha 1.0" in sweep_point["settings"]


def test_figures_carry_their_points_and_the_papers(built):
    def points(name, *keys):
        return {tuple(row[key] for key in keys) for row in read_tsv(built / f"figures/{name}.tsv")}

    assert {("50.0", "0.594604"), ("250.0", "1.0")} <= points("figure1", "x", "weight")
    assert {
        ("this run", "2c", "syntactic", "10", "59.0"),
        ("this run", "2b", "syntactic", "10", "55.0"),
        ("paper", "2a", "overall", "300", "71.7"),
    } <= points("figure2", "source", "panel", "series", "x", "accuracy")
    assert {(f"{MARKUP} (stand-in)", "1.6B", "40.0"), ("Gigaword5", "4.3B", "73.0")} <= points(
        "figure3", "corpus", "size", "accuracy"
    )
    assert {("GloVe", "5", "7.0", "5.0", "10.0"), ("CBOW (gensim)", "1", "12.0", "12.0", "24.0")} <= points(
        "figure4", "series", "passes", "seconds", "training_seconds", "training_cpu_seconds"
    )
    assert points("counts", "panel", "fitted_exponent") == {("rank", "-1.2"), ("growth", "0.78")}


def test_figures_leave_the_paper_out_on_request(tmp_path):
    study = Study()
    study.plan["compare_with_paper"] = False
    results = study.write(tmp_path)
    for module in (figure2, figure3, figure4):
        assert {point["source"] for point in module.chart(results).data} == {"this run"}


def test_another_process_writes_the_same_bytes_and_tables_need_no_plotting(built, tmp_path):
    script = (
        "import sys, pathlib; from glove_benchmarks.report.build import build;"
        "build(*map(pathlib.Path, sys.argv[1:3]), sys.argv[3:]);"
        "assert not {'pandas', 'matplotlib'} & set(sys.modules)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7", "LC_ALL": "C"}
    subprocess.run(
        [sys.executable, "-c", script, built, tmp_path, *TEXT_ARTIFACTS], env=environment, check=True
    )
    build(built, tmp_path, ["figure3"])
    names = [*TEXT_ARTIFACTS, "figure3"]
    assert contents(tmp_path, names, built / "plan.json") == contents(built, names)
    assert b"CreationDate" not in (tmp_path / "figures/figure3.pdf").read_bytes()


def test_an_artifact_reads_only_the_records_that_the_workflow_waits_for(tmp_path, monkeypatch):
    def spy(folder, part, id):
        read.add((part, id))
        return read_record(folder, part, id)

    study, read = Study(), set()
    study.add("", "first-trial", "glove", 50)
    study.plan["searches"] = {"mine": PlannedSearch(key="k", trials=["first-trial"])}
    plan = study.write(tmp_path).plan
    monkeypatch.setattr("glove_benchmarks.report.results.read_record", spy)
    for name, artifact in artifacts(plan).items():
        experiments = plan.experiments.keys() & artifact.experiments
        needed = {(meaning(one).part, id) for one in experiments for id in plan.experiments[one]}
        if artifact.reads_corpora:
            needed |= {("corpus", corpus.name) for corpus in plan.corpora}
        if artifact.reads_trials:
            needed |= {("trial", "first-trial"), ("choice", "k")}
        read.clear()
        make(name, Results.load(tmp_path))
        assert read <= needed and (read or not experiments), name


def test_a_study_with_no_records_and_no_corpus_still_writes_every_file(tmp_path):
    study = Study()
    study.corpora, study.unfinished = {}, set(study.runs)
    study.plan |= {"main_corpus": None, "findings": False}
    del study.experiments["corpus"]
    study.write(tmp_path)
    build(tmp_path, tmp_path)
    assert all(contents(tmp_path).values())
    assert read_tsv(tmp_path / "tables/table1.tsv") == [{"note": "The study has no corpus."}]
    assert read_tsv(tmp_path / "figures/figure2.tsv") == [{"note": "Results are missing: not run yet."}]
    assert not (tmp_path / "figures/figure3.tsv").exists()
    build(tmp_path, tmp_path, ["figure3"])  # it can still be asked for by name
    assert read_tsv(tmp_path / "figures/figure3.tsv") == [{"note": "The study does not include these runs."}]
    assert re.search(r"<header>\s*<p[^>]*>This study is too small", (tmp_path / "report.html").read_text())
    assert summary(tmp_path).startswith("This study is too small")


def test_bad_input_is_named_and_nothing_is_written(tmp_path):
    with pytest.raises(GloveError, match=r"no plan\.json"):
        build(tmp_path, tmp_path / "out")
    Study().write(tmp_path)
    with pytest.raises(GloveError, match=r"no artifact called 'table9'.*table4"):
        build(tmp_path, tmp_path / "out", ["table9"])
    (tmp_path / "records/ner/cbow-ner.json").write_text('{"version": 1, "run"')
    with pytest.raises(GloveError, match=r"cbow-ner\.json: the record is damaged"):
        build(tmp_path, tmp_path / "out", ["table2", "table4"])
    assert not (tmp_path / "out").exists()


def test_a_plan_with_an_experiment_that_can_be_no_file_is_refused(tmp_path):
    small_study().write(tmp_path)
    plan = tmp_path / "plan.json"
    plan.write_text(plan.read_text().replace('"table3"', '"../table9"'))
    with pytest.raises(GloveError, match=r"damaged \(String should match"):
        build(tmp_path, tmp_path)


def test_one_artifact_is_built_in_place_and_nothing_else_is_written(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("glove_core.progress._shown", True)
    small_study().write(tmp_path)
    before = set(tmp_path.rglob("*.*"))
    report(tmp_path, tmp_path, ["table2"])
    assert set(tmp_path.rglob("*.*")) - before == {tmp_path / file for file in ARTIFACTS["table2"].files}
    assert capsys.readouterr() == ("", f"Wrote {tmp_path}\n")


def test_publishing_in_parts_keeps_what_the_plan_names_and_no_local_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source, target = Path("results/sample"), Path("results/published/sample")
    study = small_study()
    study.plan["config"] = {"text": ["/home/someone/my data/a.txt", "https://example.org/a/b.txt", "and/or"]}
    study.plan["unavailable"] = {"ace": "there is no /home/someone/ace/train.conll here"}
    study.unfinished = {"sg"}
    study.write(source)
    (source / "vectors.glove").write_text("large")
    publish("sample")
    assert not (target / "records/words/sg.json").exists()

    (source / "records/words/glove.json").unlink()  # another machine, which has only Skip-gram
    study.unfinished = {"glove"}
    study.experiments["table4"].remove("svd-ner")
    study.write(source)
    publish("sample")
    assert {"glove", "sg"} <= {
        row["model"] for row in read_tsv(target / "scores.tsv") if row["task"] == "analogy"
    }
    assert not (target / "records/ner/svd-ner.json").exists() and not (target / "vectors.glove").exists()
    assert not any(b"someone" in path.read_bytes() for path in target.rglob("*") if path.is_file())
    assert '["a.txt","https://example.org/a/b.txt","and/or"]' in (target / "plan.json").read_text()
    assert "there is no train.conll here" in (target / "tables/table4.md").read_text()


@pytest.mark.parametrize("plan", PUBLISHED, ids=lambda plan: plan.parent.name)
def test_published_tables_are_rebuilt_byte_for_byte(plan, tmp_path):
    build(plan.parent, tmp_path, TEXT_ARTIFACTS)
    assert contents(tmp_path, TEXT_ARTIFACTS, plan) == contents(plan.parent, TEXT_ARTIFACTS)
