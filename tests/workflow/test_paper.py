"""The paper study through Snakemake: planned at full size, and run on miniatures in the true formats."""

import gzip
import re
import shutil

import pytest
import text_samples
from host_samples import hosts, one_in_five
from study_samples import pages, put, read_tsv, scheduled, snakemake, write_paper_overlay

from glove_benchmarks.records import CorpusRecord, Plan, RunRecord
from glove_benchmarks.report.artifacts import ARTIFACTS


def test_the_whole_paper_is_the_default_and_plans_offline(tmp_path):
    output = snakemake(tmp_path, "--dry-run", "--quiet", "rules", "--cores", "32")
    jobs, forecast = scheduled(output), output.partition("Forecast for")[2]
    assert "on 32 cores" in forecast and re.search(r"the rows on commoncrawl +7\d\d\.\dG", forecast)
    assert {f"build_{name}" for name in ARTIFACTS} - set(jobs) == {
        "build_selection",
        "build_selection_figure",
    }
    assert jobs["merge_tokens"] == 5 and jobs["build_milestone"] == 2 and jobs["time_training"] == 29
    assert not (tmp_path / "results").exists() and not (tmp_path / "cache").exists()


def test_an_empty_mirror_says_what_to_do(tmp_path):
    output = snakemake(tmp_path, ok=False)
    assert "Traceback" not in output and "Smaller studies: demo" in output
    for address in ("archive.org/download/enwiki-", "data.statmt.org/news-crawl/", "data.commoncrawl.org/"):
        assert f"https://{address}" in output and f"put it at {tmp_path.resolve()}/cache/{address}" in output


# One model for each rule, and no sweep that adds jobs. gensim repeats exactly on one thread.
LEAN = {
    "models": ["svd-l", "cbow", "glove"],
    "timing_threads": 1,
    "timed_alone": True,
    "experiments": dict.fromkeys(
        ["vectors", "softmax", "scale", "ner_negatives", "alpha", "x_max", "passes", "engines"]
    )
    | {"table4": {"models": "glove"}},
}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    write_paper_overlay(folder, folder / "mirror", **LEAN)
    return folder, snakemake(folder)


@pytest.mark.slow
def test_a_fifth_of_the_requests_fail_and_the_scores_are_the_same(undisturbed, tmp_path):
    write_paper_overlay(tmp_path, tmp_path / "hosts", **LEAN)
    with hosts(tmp_path / "hosts") as server:
        server.fault = one_in_five()
        snakemake(tmp_path, **server.variables)
    assert server.faults >= max(4, len(server.requests) // 5)
    assert not any(corpus.unavailable for corpus in Plan.load(tmp_path / "results/paper/plan.json").corpora)
    ours, theirs = (
        {
            path.relative_to(folder): RunRecord.load(path)
            for path in folder.glob("results/paper/records/[wn]*/*")
        }
        for folder in (tmp_path, undisturbed[0])
    )
    assert len({record.run.corpus for record in ours.values()} - {None}) == 5
    assert {path: each.scores for path, each in ours.items()} == {
        path: each.scores for path, each in theirs.items()
    }


@pytest.mark.slow
def test_a_crawl_that_refuses_for_good_holds_up_nothing(tmp_path):
    crawl = {"commoncrawl": {"crawl": {"files": 4, "file_size": "10K"}}}
    write_paper_overlay(tmp_path, tmp_path / "hosts", **LEAN | {"corpora": crawl})
    results, tables_meanwhile = tmp_path / "results/paper", []

    def refuse(path):
        """Busy until the figures are there, and then for longer than anyone waits."""
        if not path.startswith("data.commoncrawl.org"):
            return None
        if not (results / "work/milestones/2").exists():
            return 403, {}
        tables_meanwhile.append(
            (results / "figures/figure3.png").exists() and (results / "report.html").read_text()
        )
        return 403, {"Retry-After": 10**6}

    with hosts(tmp_path / "hosts") as server:
        server.fault = refuse
        output = snakemake(tmp_path, **server.variables)
    assert output.index("reached: the tables") < output.index("reached: the tuned rows, figures and claims")
    assert len(tables_meanwhile) == 4 and "to come in the last milestone" in tables_meanwhile[0]
    assert "paper has finished without the corpus commoncrawl" in output
    assert Plan.load(results / "plan.json").unreachable.keys() == {"corpus/commoncrawl"}
    page = (results / "report.html").read_text("utf-8")
    assert "could not be reached" in page and "to come" not in page and "not run yet" not in page
    assert (
        len({row["corpus"] for row in read_tsv(results / "figures/figure3.tsv") if row["source"] != "paper"})
        == 4
    )


def test_a_side_corpus_that_is_gone_empties_its_own_cells(tmp_path):
    write_paper_overlay(tmp_path, tmp_path / "mirror", **LEAN)
    shutil.rmtree(tmp_path / "mirror/dumps.wikimedia.org")
    snakemake(tmp_path, "results/paper/tables/table2.md", "--config", "only_models=glove")
    plan = Plan.load(tmp_path / "results/paper/plan.json")
    assert [corpus.name for corpus in plan.corpora if corpus.unavailable] == ["wiki2010"]
    assert "could not be reached" in (tmp_path / "results/paper/tables/table2.md").read_text("utf-8")


def test_more_of_a_crawl_encodes_only_the_new_files(undisturbed, tmp_path):
    folder = shutil.copytree(undisturbed[0], tmp_path / "copy", symlinks=True)
    overlay = folder / "studies/paper.yaml"
    put(overlay, overlay.read_text().replace("files: 2", "files: 3"))
    jobs = scheduled(snakemake(folder, "--dry-run"))
    assert (jobs["encode_crawl_part"], jobs["merge_tokens"]) == (1, 1) and "encode_shard" not in jobs


def test_without_licences(undisturbed):
    folder, output = undisturbed
    results = folder / "results/paper"
    assert all(
        (results / file).stat().st_size
        for name in ARTIFACTS.keys() - {"selection", "selection_figure"}
        for file in ARTIFACTS[name].files
    )
    assert "reached: the tables" in output and "to come" not in (results / "report.html").read_text("utf-8")
    assert "wet.paths.gz: Common Crawl's terms of use" in output
    plan = Plan.load(results / "plan.json")
    assert "; short of its target of 42B tokens)" in (results / "report.html").read_text("utf-8")
    assert plan.unavailable.keys() >= {"ace", "muc7"}
    assert {row["model"] for row in read_tsv(results / "scores.tsv")} >= {
        "svd-l",
        "cbow",
        "glove",
        "cbow-100B",
    }

    tokens = {path.stem: CorpusRecord.load(path).tokens for path in (results / "records/corpus").iterdir()}
    assert 950 < tokens["newscrawl"] <= 1000
    assert tokens["wiki-news"] == tokens["wiki2014"] + tokens["newscrawl"]
    assert 90 * 60 <= tokens["commoncrawl"] <= 90 * 61  # one of the two files is all repeats
    assert not [path for path in (results / "work/shards").rglob("*") if path.suffix != ".crawl"]

    running = set()
    for rule, job, finished in re.findall(
        r"rule (\w+):\n(?:    .*\n)*?    jobid: (\d+)|Finished jobid: (\d+)", output
    ):
        running = {entry for entry in running if entry[1] != finished} | ({(rule, job)} if rule else set())
        working = [name for name, _ in running if name != "fetch_sources"]
        assert len(working) == 1 or "time_training" not in working, "a timed job had company"


def test_with_licensed_sources(tmp_path):
    for source, seed in (("afp", 5), ("nyt", 6)):
        put(
            tmp_path / f"giga/{source}_eng/{source}_eng_200001.gz",
            gzip.compress(text_samples.gigaword(pages(seed))),
        )
    put(
        tmp_path / "muc/keys",
        '<DOC>\n<TEXT>\n<p>\n<ENAMEX TYPE="PERSON">Ice</ENAMEX> saw it.\n</TEXT>\n</DOC>\n',
    )
    put(tmp_path / "ace/x.sgm", "<DOC><TEXT>Ice saw it.</TEXT></DOC>\n")
    span = "<charseq><start>0</start><end>2</end></charseq>"
    put(
        tmp_path / "ace/x.apf.xml",
        '<source_file URI="x.sgm"><document><entity><entity_type>PERSON</entity_type>'
        '<entity_mention TYPE="NAME">'
        f"<extent>{span}</extent><head>{span}</head></entity_mention></entity></document></source_file>",
    )
    licensed = {
        "corpora": {"gigaword": {"files": str(tmp_path / "giga")}},
        "ner": {"ace": "ace", "muc7": "muc"},
    }
    write_paper_overlay(tmp_path, tmp_path / "mirror", **licensed)
    results, part = tmp_path / "results/paper", ["only_models=glove", "only_experiments=table4"]
    snakemake(tmp_path, "results/paper/scores.tsv", "--config", *part)

    plan = Plan.load(results / "plan.json")
    assert not plan.unavailable and not any(corpus.stand_in for corpus in plan.corpora)
    # Each of the three files has 40 pages of 60 words, and some have their titles too.
    assert 3 * 40 * 60 <= CorpusRecord.load(results / "records/corpus/wiki-news.json").tokens <= 3 * 40 * 61
    assert {row["dataset"] for row in read_tsv(results / "scores.tsv")} == {"conll2003", "ace", "muc7"}
    for path in [results / "plan.json", *results.glob("records/*/*.json")]:
        assert str(tmp_path) not in path.read_text("utf-8")
