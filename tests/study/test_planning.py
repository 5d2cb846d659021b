import gzip
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from study_samples import CRAWL, plan_of, put, tables, write_study

from glove_benchmarks.data.sources import Listing, crawl_sample
from glove_benchmarks.steps.provenance import provenance
from glove_benchmarks.study import commands
from glove_benchmarks.study.forecast import forecast
from glove_benchmarks.study.loading import BUILT_IN, load_study
from glove_benchmarks.study.plan import RunPlan
from glove_core.errors import GloveError
from glove_core.files.download import Source

ONLY_GLOVE = dict.fromkeys(["svd", "svd-s", "svd-l", "sg", "cbow"])


@pytest.fixture(scope="module")
def paper():
    return RunPlan(load_study(BUILT_IN / "paper.yaml"))


def runs(plan, experiment):
    return [plan.design.scorings[id].run for id in plan.stored.experiments[experiment]]


def test_one_model_trains_once_for_every_table_and_sweep_that_needs_it():
    sweeps = {
        "vectors": {"params": {"vectors": ["word", "context", "sum"]}},
        "x_max": {"params": {"x_max": [100, 100.0]}},
        "iterations": {"params": {"iterations": [1, 2, 3]}},
    }
    rows = plan_of(experiments=sweeps).rows
    assert (len(rows.counts), len(rows.words), len(rows.ner)) == (1, 6, 2)
    assert sorted(bool(model.most_threads) for model in rows.models.values()) == [False, True]


def test_one_run_of_word2vec_gives_w_and_w_plus_c():
    models = {"sum": {"method": "word2vec", "params": {"vectors": "sum"}}}
    rows = plan_of(ner=None, models=dict.fromkeys(["svd", "svd-s", "svd-l", "cbow", "glove"]) | models).rows
    [word] = [model.output for model in rows.models.values()]
    assert [row.vectors for row in rows.words.values()] == [[word], [word, word.with_name("context")]]
    softmax = {"softmax": {"models": "sum", "params": {"hierarchical_softmax": True}}}
    with pytest.raises(GloveError, match="no context vectors"):
        plan_of(models=models, experiments=softmax)


@pytest.mark.parametrize(
    ("change", "renamed"),
    [
        ({"shards": 1, "checkpoint_seconds": 1}, set()),
        ({"models": {"glove": {"label": "Mine"}, **ONLY_GLOVE}}, set()),
        ({"seed": 2}, {"models", "words", "ner"}),
        ({"window": 4}, {"counts", "models", "words", "ner"}),
        ({"min_count": 6}, {"text_shards", "corpora", "counts", "models", "words", "ner"}),
    ],
)
def test_a_setting_renames_only_what_it_shapes(change, renamed):
    before = {row.output for _, row in plan_of().jobs()}
    assert {table for table, row in plan_of(**change).jobs() if row.output not in before} == renamed


@pytest.mark.parametrize(
    ("whole", "limits"),
    [
        ({"include": "cut"}, ["1:1000"]),
        ({"include": "cut", "sample": 0.5}, ["1:500"]),
        ({"include": "cut", "max_tokens": 5000}, ["1:1000"]),
        ({"include": "cut", "max_tokens": 300}, ["1:300"]),
        ({"include": "inner"}, ["1:1000"]),
        ({"include": ["first", "inner"], "max_tokens": 5000}, ["1:5000", "2:1000"]),
    ],
)
def test_max_tokens_holds_wherever_its_corpus_is_included(whole, limits):
    corpora = {
        "whole": whole,
        "first": {"files": "my texts/part 1*"},
        "cut": {"files": "my texts/part 2*", "max_tokens": 1000},
        "inner": {"include": "cut"},
    }
    [row] = plan_of(corpora=corpora).rows.corpora.values()
    assert [value for flag, value in pairwise(row.flags) if flag == "--limit"] == limits


def test_ids_are_the_same_in_every_process_and_release():
    """Published records are found by them."""
    plan = RunPlan(load_study(BUILT_IN / "wiki17m.yaml"))
    assert {"glove-wiki17m-300d-7d170e5cb5", "cbow-wiki17m-50d-52ad69e15c"} <= plan.design.scorings.keys()


def test_a_users_model_joins_tables_and_sweeps_but_not_timings():
    put(Path("baselines/own.smk"), "")
    sweeps = {
        "seeds": {"models": "glove", "seed": [1, 2]},
        "window": {"models": "glove", "window": [2, 3], "symmetric": [True, False]},
        "iterations": {"models": "glove", "params": {"iterations": 2}},
    }
    plan = plan_of(models=["glove", "own"], experiments=sweeps)
    own = {name: sum(run.model == "own" for run in runs(plan, name)) for name in plan.stored.experiments}
    assert own == {"table2": 1, "table3": 1, "table4": 1, "seeds": 2, "window": 2, "iterations": 0}


def test_the_paper_study_has_the_papers_settings(paper):
    glove = {(run.corpus, run.dim): run for run in runs(paper, "table2") if run.model == "glove"}
    assert list(glove) == [("wiki-news", 300), ("wiki2014", 100), ("wiki2014", 300), ("commoncrawl", 300)]
    assert [run.params["iterations"] for run in glove.values()] == [100, 50, 100, 100]
    assert {(r.window, r.params["x_max"], r.params["update_rule"]) for r in glove.values()} == {
        (10, 100, "2014")
    }
    cbow = [run for table in ("table2", "table4") for run in runs(paper, table) if run.model == "cbow"]
    assert [(r.dim, r.params["negatives"], r.params["epochs"], r.params["sample"]) for r in cbow] == [
        (300, 10, 1, 0),
        (50, 5, 1, 0),
    ]
    corpora = paper.design.corpora
    assert (corpora["wiki-news"].max_vocab, corpora["commoncrawl"].max_vocab) == (400_000, 2_000_000)
    assert len(corpora["wiki2014"].shards) >= 32


def test_a_stand_in_is_marked_and_never_carries_the_originals_name(paper):
    corpora = {corpus.paper_name: corpus for corpus in paper.stored.corpora}
    for name in ("Gigaword5", "Gigaword5+Wiki2014"):
        assert corpora[name].stand_in and "giga" not in (corpora[name].name + corpora[name].label).lower()
    assert not corpora["Wiki2014"].stand_in
    assert "gigaword" not in " ".join(credit.name for credit in paper.stored.credits).lower()


def test_needs_grow_with_the_input(paper):
    models = paper.rows.models.values()
    glove = {row.corpus: row for row in models if (row.method, row.settings["dim"]) == ("glove", 300)}
    small, large = glove["wiki2010"], glove["commoncrawl"]
    assert large.least_memory > max(2 * small.least_memory, 2_000_000 * 300 * 16)
    assert large.seconds(32) > 5 * small.seconds(32) and large.threads >= 32
    assert {row.threads for _, row in plan_of().jobs()} == {1}


def test_the_forecast_follows_cores_and_rates(paper):
    def hours(cores, slowness=1):
        return forecast(paper.jobs(), cores, {"glove": slowness})["glove"].seconds

    assert hours(8) == pytest.approx(4 * hours(32), rel=0.01) == hours(32, slowness=4)


def test_gensim_is_the_default_engine_and_every_run_names_its_own(paper):
    engines = {run.model: run.params["engine"] for run in runs(paper, "table2") if run.method == "word2vec"}
    assert engines == {"sg": "gensim", "cbow": "gensim", "sg-tuned": "tiled", "sg-tuned-sum": "tiled"}
    assert {run.params["engine"] for run in runs(paper, "negatives")} == {"gensim", "tiled"}
    with pytest.raises(GloveError, match="tiled engine has no hierarchical softmax"):
        plan_of(models={"sg": {"params": {"engine": "tiled", "hierarchical_softmax": True}}})


def test_a_sweep_over_a_preset_s_parts_counts_again_only_for_those_that_shape_counts():
    sweep = {"params": {"sample": [0, 0.01], "floor": [0, 0.5], "update_rule": "row"}}
    rows = plan_of(ner=None, experiments={"x_max": sweep}).rows
    assert (len(rows.counts), len(rows.models)) == (2, 5)
    assert sum("--sample" in row.flags for row in rows.counts.values()) == 1


def test_the_forecast_lists_every_stage(capsys, monkeypatch):
    monkeypatch.setattr("glove_benchmarks.study.forecast._TRIALS", 1)
    commands.forecast("wiki17m", cores=2)
    rows = {line[:22].strip(): line[22:].split() for line in capsys.readouterr().out.splitlines()}
    assert rows.keys() >= {"download", "count", "glove", "word2vec", "svd", "NER", "total"}
    assert rows["download"][1] == "106.7M" and float(rows["total"][-1]) > float(rows["glove"][-1]) > 0


def test_the_forecast_s_jobs_are_those_of_the_targets():
    plan = plan_of(ner=None, experiments={"dimension": {"dim": [4, 6]}})

    def trainings(*targets):
        return tables(plan.jobs(map(str, targets)))["models"]

    record = plan.folder.record("words", plan.stored.experiments["dimension"][0])
    assert (trainings("results/tiny/tables/table1.md"), trainings(record)) == (0, 1)
    assert trainings("results/tiny/tables/table2.tex", record) == 2
    assert trainings("tiny") == trainings() == 3


def test_a_crawl_is_sampled_across_its_segments_by_the_seed():
    paths = [f"crawl-data/C/segments/{segment}/wet/{n}.gz" for segment in range(5) for n in range(20)]
    put(Path("mirror", CRAWL, "wet.paths.gz"), gzip.compress("\n".join(paths).encode()))
    listing = Source(f"https://{CRAWL}/wet.paths.gz")

    def sample(files, seed):
        return [source.url for source in crawl_sample(listing, files, seed)]

    assert set(Counter(url.split("/")[-3] for url in sample(10, 1)).values()) == {2}
    assert sample(10, 1) == sample(20, 1)[:10] != sample(10, 2)
    assert sample(1, 1)[0].removeprefix("https://data.commoncrawl.org/") in paths


def test_own_sets_leave_out_the_papers_columns():
    put(Path("ws353.txt"), "a b 1\n")
    plan = plan_of(similarity=["pairs.tsv", "ws353.txt"]).stored
    assert plan.datasets == {"analogy": ["questions"], "similarity": ["pairs", "ws353.txt"], "ner": ["train"]}
    assert not plan.compare_with_paper
    assert plan_of(similarity="ws353").stored.compare_with_paper


def test_missing_and_misspelt_sets_are_reported_together():
    with pytest.raises(GloveError, match=r"(?s)absent\.txt.*Did you mean 'simlex'"):
        plan_of(analogy="absent.txt", similarity="simlx")


@pytest.mark.parametrize(
    "at", ["~nobody-at-all/a", "x" * 300, "https://host.invalid/" + "x" * 300, "package:__main__/a"], ids=len
)
def test_a_location_that_can_be_no_file_is_refused(at):
    with pytest.raises(GloveError):
        plan_of(analogy=at)


def test_an_empty_listing_is_no_crawl():
    with pytest.raises(GloveError, match="names no files"):
        crawl_sample(put(Path("wet.paths"), "\n"), 1, 1)


def test_paths_may_start_at_the_study_file():
    plan = RunPlan(load_study(write_study(Path("elsewhere"))))
    assert [path.parts[0] for path in plan.design.main.batches[0].local] == ["elsewhere"] * 2


def test_open1b_names_each_file_once_and_its_records_stay_small(tmp_path):
    corpus = RunPlan(load_study(BUILT_IN / "open1b.yaml")).design.corpora["open1b"]
    files = [file for batch in corpus.batches for file in batch.origins]
    assert len({file.sha256 for file in files}) == len({file.url for file in files}) > 10_000
    assert all(re.fullmatch(r"https://[\w./%~-]+", file.url, re.ASCII) for file in files)

    def recorded(files):
        Listing(files, {file.url: file.sha256 for file in files}).save(tmp_path / "listing")
        return provenance([tmp_path / "listing"]).checksums

    assert len(recorded(files[:100])) == 100 and len(recorded(files[:101])) == len(recorded(files)) == 1
    assert recorded(files[1:]) != recorded(files[:-1])
