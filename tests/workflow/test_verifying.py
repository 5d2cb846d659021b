"""`glove-bench verify` on a study that this code has published."""

import json
import shutil
import subprocess

import pytest
from study_samples import (
    OWN_RULE,
    edit_study,
    environment,
    forked,
    only,
    put,
    questions,
    quick_jobs,
    snakemake,
    write_study,
)

from glove_benchmarks.report import publishing

MODELS = only(
    glove={"params": {"iterations": 3}},
    sg={"params": {"engine": "tiled"}},
    cbow={"params": {"engine": "tiled"}},
    raced={"method": "word2vec", "params": {"engine": "gensim"}},
    own={},
    **{"svd-l": {"select": {"window": [1, 5]}}},
)


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    put(folder / "baselines/own.smk", OWN_RULE)
    put(folder / "development.txt", questions().replace("ar ", "el "))
    write_study(
        folder,
        models=MODELS,
        ner=None,
        selection={"analogy": "development.txt", "trials": 2},
        experiments={"small": {"models": "glove", "dim": 4}},
    )
    snakemake(folder, "results/tiny/runs.tsv", "results/tiny/selection.tsv")
    publishing.publish(folder / "results/tiny", folder / "results/published/tiny")
    return folder


@pytest.fixture
def folder(published, tmp_path):
    return shutil.copytree(published, tmp_path / "copy")


def verify(folder, *options):
    """Its status, all that it printed, and its verdicts by model and dimension."""
    done = subprocess.run(
        [*forked()["glove-bench"], "verify", "tiny", "--cores", "1", *options],
        cwd=folder,
        env=environment(folder) | quick_jobs(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    lines = [line.removeprefix("words/") for line in done.stdout.splitlines() if line.startswith("words/")]
    verdicts = {name.rpartition("-")[0]: text for name, text in (line.split(": ", 1) for line in lines)}
    return done.returncode, done.stdout, verdicts


def alter(folder, run, change):
    [path] = folder.glob(f"results/published/tiny/records/words/{run}-*.json")
    record = json.loads(path.read_bytes())
    change(record)
    path.write_text(json.dumps(record))


def contents(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


def test_the_cheapest_row_of_each_method_repeats_and_a_failed_check_goes_on(folder):
    others, own = (folder / "results/tiny", folder / "results/published"), folder / "results/tiny.verify"
    before = contents(*others)
    put(folder / "fail", "")
    status, output, verdicts = verify(folder)
    assert (status, verdicts["own-mine-8d"]) == (2, "not checked, as a job failed"), output

    (folder / "fail").unlink()
    status, output, verdicts = verify(folder)
    runs = ["glove-mine-4d", "sg-mine-8d", "cbow-mine-8d", "svd-l-mine-8d", "own-mine-8d"]
    assert (status, verdicts) == (0, dict.fromkeys(runs, "same")), output
    assert "Cannot repeat 1 row of raced: gensim's" in output
    assert output.index("Forecast") < output.index(": same") and "rule " not in output

    log = (own / "logs/verify/snakemake.log").read_text()
    trained = [log.count(f"localrule train_{method}:") for method in ("glove", "word2vec", "svd")]
    assert trained == [1, 2, 1] and "score_trial" not in log
    assert {path.name for path in own.iterdir()} == {"logs", "records"}
    assert contents(*others) == before


def test_an_altered_digest_or_score_fails(folder):
    alter(folder, "glove-mine-8d", lambda record: record.update(digest="0" * 64))
    alter(folder, "glove-mine-4d", lambda record: record["scores"][0].update(value=99.9))
    status, output, verdicts = verify(folder, "--only-models", "glove")
    assert status == 1, output
    assert verdicts["glove-mine-8d"].startswith("DIFFERS: the vectors' digest")
    assert verdicts["glove-mine-4d"].startswith("DIFFERS in 1 of") and "not 99.9" in verdicts["glove-mine-4d"]


def test_rows_that_cannot_repeat_are_named_and_are_no_pass(folder):
    alter(folder, "sg-mine-8d", lambda record: record.update(repeatable=False))
    alter(folder, "svd-l-mine-8d", lambda record: record.pop("digest"))
    alter(folder, "cbow-mine-8d", lambda record: record["fingerprint"]["recipes"].update(train=0))
    edit_study(folder, models=MODELS | {"glove": {"params": {"iterations": 4}}})
    status, output, verdicts = verify(folder, "--only-models", "glove,sg,cbow,svd-l,raced")
    assert (status, verdicts) == (2, {}) and "none of these rows can be checked" in output
    for words in (
        "2 rows of glove: not published with the settings",
        "sg: trained by an earlier release",
        "svd-l: published by an earlier release",
        "cbow: published from other text, sets or code",
        "raced: gensim's",
    ):
        assert words in output
    assert not (folder / "results/tiny.verify").exists()
