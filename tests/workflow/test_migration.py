"""A results folder as releases 1.0 and 1.1 left it: named by ids, and with no fingerprints."""

import json
import os
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
import text_samples
from study_samples import OWN_RULE, costly, models_of, pages, put, snakemake, write_study

from glove_benchmarks import paths
from glove_benchmarks.report import publishing
from glove_benchmarks.study.commands import export
from glove_benchmarks.study.file.loading import load_study
from glove_benchmarks.study.work import Work
from glove_core import GloveError, read_vectors

SCORES = "results/tiny/scores.tsv"


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("earlier")
    put(folder / "baselines/own.smk", OWN_RULE)
    study = write_study(folder, models=["glove", "own"], ner=None)
    snakemake(folder, SCORES)
    with chdir(folder):
        glove, own = models_of(Work.of(load_study(study)))
        corpus, counting = glove.corpus, glove.counting
        ids = {glove.folder: glove.id, own.folder: own.id, counting.path(paths.COUNTING): counting.id}
        for path, id in (ids | {corpus.path(paths.CORPUS): corpus.identity.id}).items():
            path.rename(path.with_name(id))
    [usage] = folder.glob("results/tiny/work/models/glove/*/usage.json")
    usage.rename(usage.with_name("effort.json"))
    for path in folder.glob("results/tiny/records/*/*.json"):
        put(path, json.dumps(json.loads(path.read_bytes()) | {"version": 1, "fingerprint": None}))
    plan = folder / "results/tiny/plan.json"
    put(plan, json.dumps(json.loads(plan.read_bytes()) | {"version": 2, "fingerprints": {}, "sources": {}}))
    for name in ("results/tiny/history", "results/tiny/work/usage", ".snakemake"):
        shutil.rmtree(folder / name)
    return folder


@pytest.fixture
def folder(earlier, tmp_path):
    return shutil.copytree(earlier, tmp_path / "copy")


def test_its_counts_and_models_are_kept(earlier, folder):
    assert costly(snakemake(folder, SCORES)).keys() == {"describe_corpus", "score_words"}
    assert (folder / SCORES).read_bytes() == (earlier / SCORES).read_bytes()
    assert "Nothing to be done" in snakemake(folder, SCORES)


def test_a_rule_that_was_edited_since_is_run_again(folder):
    put(folder / "baselines/own.smk", OWN_RULE.replace("NR % 3", "NR % 4"))
    jobs = costly(snakemake(folder, SCORES, "-n"))
    assert "train_own" in jobs and "train_glove" not in jobs


def test_the_models_of_another_text_are_not_kept(folder):
    os.utime(put(folder / "my texts/part 1 é.txt", text_samples.plain_text(pages(9))), (0, 0))
    assert costly(snakemake(folder, SCORES, "-n")).keys() >= {"train_own", "train_glove"}


def test_its_vectors_can_be_exported_before_any_run(folder):
    with chdir(folder):
        export("tiny", "own", Path("own.txt"))
    assert read_vectors(folder / "own.txt").dim == 8


def test_publishing_drops_none_of_its_published_records(earlier, folder, monkeypatch):
    monkeypatch.setattr(publishing, "build", lambda *_: None)
    results, published = folder / "results/tiny", folder / "results/published/tiny"
    shutil.move(results, published)
    snakemake(folder, SCORES, "--config", "only_models=own")
    with pytest.raises(GloveError, match=r"published glove here.*--skip-published"):
        publishing.publish(results, published)
    assert not costly(snakemake(folder, SCORES, "--config", "skip_published=true"))
    assert publishing.publish(results, published) == (2, 2)
    assert (folder / SCORES).read_bytes() == (earlier / SCORES).read_bytes()
