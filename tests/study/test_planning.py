import gzip
import json
import os
import re
from collections import Counter
from pathlib import Path

import pytest
from study_samples import CHECKOUT, CRAWL, models_of, only, pending, put, stages, work_of, write_study

from glove_benchmarks.data import checksums
from glove_benchmarks.data.sources import Listing, crawl_sample
from glove_benchmarks.report.artifacts import ARTIFACTS
from glove_benchmarks.steps.provenance import provenance
from glove_benchmarks.study import commands
from glove_benchmarks.study.file.loading import BUILT_IN, load_study
from glove_benchmarks.study.file.schema import RunOptions
from glove_benchmarks.study.forecast import costs, resources
from glove_benchmarks.study.forecast.jobs import jobs
from glove_benchmarks.study.work import Work
from glove_core.errors import GloveError
from glove_core.files.download import Source


@pytest.fixture(scope="module")
def paper():
    return Work.of(load_study(BUILT_IN / "paper.yaml"))


def runs(work, experiment):
    return [row.run for row in work.table.experiments[experiment]]


def test_one_model_trains_once_for_every_table_and_sweep_that_needs_it():
    sweeps = {
        "vectors": {"params": {"vectors": ["word", "context", "sum"]}},
        "x_max": {"params": {"x_max": [100, 100.0]}},
        "iterations": {"params": {"iterations": [1, 2, 3]}},
    }
    work = work_of(experiments=sweeps)
    assert Counter(row.part for row in work.table.evaluations) == {"words": 6, "ner": 2}
    assert [model.snapshots for model in models_of(work)] == [(), (1, 2, 3)]
    assert len({model.counting.key for model in models_of(work)}) == 1


def test_one_run_of_word2vec_gives_w_and_w_plus_c():
    models = {"sum": {"method": "word2vec", "params": {"vectors": "sum"}}}
    work = work_of(ner=None, models=only(sg={}, **models))
    [word] = [model.folder / "vectors" for model in models_of(work)]
    assert [row.vector_files for row in work.table.evaluations] == [[word], [word, word.with_name("context")]]
    softmax = {"softmax": {"models": "sum", "params": {"hierarchical_softmax": True}}}
    with pytest.raises(GloveError, match="no context vectors"):
        work_of(models=models, experiments=softmax)


@pytest.mark.parametrize(
    ("change", "renamed"),
    [
        ({"shards": 3, "checkpoint_seconds": 1}, set()),
        ({"models": only(glove={"label": "Mine"})}, set()),
        ({"seed": 2}, {"models", "words", "ner"}),
        ({"window": 4}, {"counts", "models", "words", "ner", "corpus"}),
        ({"min_count": 6}, {"corpora", "counts", "models", "words", "ner", "corpus"}),
    ],
)
def test_a_setting_renames_only_what_it_shapes(change, renamed):
    def keys(work):
        [model] = models_of(work)
        named = {("corpora", model.corpus.key), ("counts", model.counting.key), ("models", model.key)}
        return named | {(row.part, row.key) for row in work.table.rows}

    assert {kind for kind, _ in keys(work_of(**change)) - keys(work_of())} == renamed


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
    main = work_of(corpora=corpora).table.main
    assert [f"{first + 1}:{most}" for first, most in main.limits.items()] == limits


def test_ids_are_the_same_in_every_process_and_release():
    """Published records are found by them."""
    study = put(Path("wiki17m.yaml"), "extends: wiki17m\nmodels: [glove, cbow]\n")
    work = Work.of(load_study(study))
    assert {"glove-wiki17m-300d-7d170e5cb5", "cbow-wiki17m-50d-52ad69e15c"} <= {
        run.id for run in work.plan.runs
    }


def test_a_users_model_joins_tables_and_sweeps_but_not_timings():
    put(Path("baselines/own.smk"), "")
    sweeps = {
        "seeds": {"models": "glove", "seed": [1, 2]},
        "window": {"models": "glove", "window": [2, 3], "symmetric": [True, False]},
        "iterations": {"models": "glove", "params": {"iterations": 2}},
    }
    work = work_of(models=["glove", "own"], experiments=sweeps)
    own = {name: sum(run.model == "own" for run in runs(work, name)) for name in work.plan.experiments}
    assert own == {"table2": 1, "table3": 1, "table4": 1, "seeds": 2, "window": 2, "iterations": 0}


def test_a_grid_can_leave_a_model_to_another_grid():
    put(Path("baselines/own.smk"), "")
    grids = [{"without": ["own", "fasttext"], "dim": 8}, {"models": ["own", "fasttext"], "dim": 4}]
    work = work_of(models=["glove", "own", "fasttext"], experiments={"table2": grids})
    assert [(run.model, run.dim) for run in runs(work, "table2")] == [
        ("glove", 8),
        ("own", 4),
        ("fasttext", 4),
    ]


@pytest.mark.parametrize("has_own_rule", [False, True])
def test_fasttext_joins_a_sweep_only_if_its_rule_is_the_user_s(has_own_rule):
    if has_own_rule:
        put(Path("baselines/fasttext.smk"), "")
    work = work_of(models=["glove", "fasttext"], experiments={"seeds": {"models": "glove"}})
    assert ("fasttext" in {run.model for run in runs(work, "seeds")}) == has_own_rule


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
    corpora = {corpus.name: corpus for corpus in paper.table.corpora}
    assert (corpora["wiki-news"].max_vocab, corpora["commoncrawl"].max_vocab) == (400_000, 2_000_000)
    assert len(corpora["wiki2014"].shards) >= 32


def test_a_stand_in_is_marked_and_never_carries_the_originals_name(paper):
    corpora = {corpus.paper_name: corpus for corpus in paper.plan.corpora}
    for name in ("Gigaword5", "Gigaword5+Wiki2014"):
        assert corpora[name].stand_in and "giga" not in (corpora[name].name + corpora[name].label).lower()
    assert not corpora["Wiki2014"].stand_in
    assert "gigaword" not in " ".join(credit.name for credit in paper.plan.credits).lower()


def test_needs_grow_with_the_input(paper):
    models = [model for model in models_of(paper) if (model.method_name, model.dim) == ("glove", 300)]
    glove = {model.corpus.name: costs.training(model) for model in models}
    small, large = glove["wiki2010"], glove["commoncrawl"]
    assert resources.least_memory(large) > max(2 * resources.least_memory(small), 2_000_000 * 300 * 16)
    assert resources.seconds(large, 32) > resources.seconds(small, 32)
    assert resources.threads(large) > resources.threads(small) > 1
    assert {resources.threads(job.cost) for job in pending(work_of())} == {1}


@pytest.mark.parametrize("name", ["paper", "wiki100m", "open1b", "wiki17m", "text8"])
def test_a_built_in_study_trains_word2vec_on_tiles_with_gensim_beside_it_on_less_text(name):
    work = Work.of(load_study(BUILT_IN / f"{name}.yaml"))
    in_table = [work.completed(row).run for row in work.table.experiments["table2"]]
    assert {run.params["engine"] for run in in_table if run.method == "word2vec"} == {"tiled"}
    beside = {(run.model, run.params["engine"], run.corpus) for run in runs(work, "engines")}
    assert len(beside) == 4 and work.plan.main_corpus not in {corpus for *_, corpus in beside}


def test_gensim_is_the_default_engine_and_every_run_names_its_own():
    assert [run.params["engine"] for run in runs(work_of(models=["sg"]), "table2")] == ["gensim"]
    with pytest.raises(GloveError, match="tiled engine has no hierarchical softmax"):
        work_of(models={"sg": {"params": {"engine": "tiled", "hierarchical_softmax": True}}})


def test_a_sweep_over_a_preset_s_parts_counts_again_only_for_those_that_shape_counts():
    sweep = {"params": {"sample": [0, 0.01], "floor": [0, 0.5], "update_rule": "row"}}
    models = models_of(work_of(ner=None, experiments={"x_max": sweep}))
    countings = {model.counting.key: model.counting.options for model in models}
    assert len(models) == 5 and list(countings.values()) == [{}, {"sample": 0.01}]
    assert not any("--sample" in model.flags for model in models)


def test_the_forecast_lists_every_stage(capsys, monkeypatch):
    monkeypatch.setattr("glove_benchmarks.study.forecast.calibration._SAMPLES", 1)
    commands.forecast("wiki17m", cores=2)
    output = capsys.readouterr().out
    first_words = {line.split()[0] for line in output.splitlines() if line}
    assert first_words >= {"download", "count", "glove", "word2vec", "svd", "ner"}
    download, _, hours = re.search(r"^the tables +(\S+) +(\S+) +(\S+)$", output, re.MULTILINE).groups()
    assert download == "106.7M" and float(hours) > 0


def test_the_forecast_s_jobs_are_those_of_the_rows_that_are_asked_for():
    work = work_of(ner=None, experiments={"dimension": {"dim": [4, 6]}})

    def trainings(artifact):
        return sum(job.stage == "glove" for job in jobs(work, work.needed_by(ARTIFACTS[artifact])))

    assert (trainings("table1"), trainings("table2"), trainings("figure2")) == (0, 1, 2)
    assert stages(work)["glove"] == 3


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
    plan = work_of(similarity=["pairs.tsv", "ws353.txt"]).plan
    named = {task: sets for task, sets in plan.datasets.items() if sets}
    assert named == {"analogy": ["questions"], "similarity": ["pairs", "ws353.txt"], "ner": ["train"]}
    assert not plan.compare_with_paper
    assert work_of(similarity="ws353").plan.compare_with_paper


def test_missing_and_misspelt_sets_are_reported_together():
    with pytest.raises(GloveError, match=r"(?s)absent\.txt.*Did you mean 'simlex'"):
        work_of(analogy="absent.txt", similarity="simlx")


@pytest.mark.parametrize(
    "at", ["~nobody-at-all/a", "x" * 300, "https://host.invalid/" + "x" * 300, "package:__main__/a"], ids=len
)
def test_a_location_that_can_be_no_file_is_refused(at):
    with pytest.raises(GloveError):
        work_of(analogy=at)


def test_an_empty_listing_is_no_crawl():
    with pytest.raises(GloveError, match="names no files"):
        crawl_sample(put(Path("wet.paths"), "\n"), 1, 1)


def test_paths_may_start_at_the_study_file():
    work = Work.of(load_study(write_study(Path("elsewhere"))))
    assert [path.parts[0] for path in work.table.main.batches[0].local] == ["elsewhere"] * 2


def test_open1b_names_each_file_once_and_its_records_stay_small(tmp_path):
    corpus = Work.of(load_study(BUILT_IN / "open1b.yaml")).table.main
    files = [file for batch in corpus.batches for file in batch.origins]
    assert len({file.sha256 for file in files}) == len({file.url for file in files}) > 10_000
    assert all(re.fullmatch(r"https://[\w./%~-]+", file.url, re.ASCII) for file in files)

    def recorded(files):
        Listing(files, {file.url: file.sha256 for file in files}).save(tmp_path / "listing")
        return provenance([tmp_path / "listing"]).checksums

    assert len(recorded(files[:100])) == 100 and len(recorded(files[:101])) == len(recorded(files)) == 1
    assert recorded(files[1:]) != recorded(files[:-1])


def test_a_file_is_read_again_only_when_its_size_or_date_has_changed(monkeypatch):
    path, read = write_study(Path()), []
    sha256 = checksums.sha256
    monkeypatch.setattr(checksums, "sha256", lambda file: read.append(file.name) or sha256(file))

    def files_read():
        read.clear()
        Work.of(load_study(path))
        return read

    assert len(files_read()) == 6 and not files_read()
    for seconds in (-1000, 1000):
        date = Path("pairs.tsv").stat().st_mtime + seconds
        os.utime("pairs.tsv", (date, date))
        assert files_read() == ["pairs.tsv"]


def test_a_job_refuses_a_file_that_has_changed_since_the_run_was_planned():
    [batch] = work_of().table.main.batches
    Listing.fetch(batch.origins, local_hash=batch.local_hash).save(Path("listing"))
    assert Listing.load(Path("listing")).paths() == batch.origins
    put(batch.origins[1], "other text")
    with pytest.raises(GloveError, match="changed while the study was running"):
        Listing.load(Path("listing"))


@pytest.mark.parametrize("study", ["open1b", "wiki100m"])
def test_a_published_study_is_whole_and_from_one_clean_version(study):
    Path("results").mkdir()
    Path("results/published").symlink_to(CHECKOUT / "results/published")
    work = Work.of(load_study(BUILT_IN / f"{study}.yaml", RunOptions(skip_published=True)))
    # Stanford's vectors were scored from an unpacked copy, which has another checksum than their zip.
    assert {row.run.method for row in work.to_make} <= {"supplied"}
    runs_made = [path for path in work.published.values() if path.parent.name != "choice"]
    made = [json.loads(path.read_bytes())["provenance"] for path in runs_made]
    assert len({each["versions"]["glove-suite"] for each in made}) == 1
    assert not any(each["commit"].endswith("dirty") for each in made)
