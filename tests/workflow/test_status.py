"""What `glove-bench run` and `glove-bench status` show of a run."""

import time
from pathlib import Path

import psutil
import pytest
from study_samples import (
    OWN_RULE,
    RUN,
    WORDS,
    call,
    edit_study,
    environment,
    only,
    put,
    quick_jobs,
    snakemake,
    write_study,
)

from glove_baselines import Cost
from glove_benchmarks.study.forecast.jobs import Job
from glove_benchmarks.study.journal import Entry, Journal
from glove_benchmarks.study.status import _pace, status_text
from glove_core.errors import GloveError

WAITING_RULE = OWN_RULE.replace("test ! -e fail;", "while test -e wait; do sleep 0.05; done; test ! -e fail;")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_study(tmp_path, ner=None, models=only(own={}))
    put(tmp_path / "baselines/own.smk", WAITING_RULE)
    return tmp_path


def test_status_follows_a_run_through_a_failure_to_its_end(folder):
    with pytest.raises(GloveError, match="no run of tiny has started"):
        status_text("tiny")
    put(Path("wait"), "")
    put(Path("fail"), "")
    with Path("console").open("w") as console:
        run = psutil.Popen(RUN, env=environment(folder) | quick_jobs(), stdout=console, stderr=console)
    try:
        journal = Path("results/tiny/logs/jobs.json")
        while run.poll() is None and not (journal.exists() and "train_own" in journal.read_text()):
            time.sleep(0.05)
        running = status_text("tiny")
    finally:
        Path("wait").unlink()
        run.wait()
    assert running.startswith("tiny is running") and "train_own" in running.partition("\nrunning")[2]
    assert "about " in running.partition("the tables")[2]

    shown, stopped = Path("console").read_text(), status_text("tiny")
    assert "failed: train_own" in shown and "jobid" not in shown and "awk" not in shown
    [log] = Path(".snakemake/log").iterdir()
    assert log.name in shown and "Error in rule train_own" in log.read_text()
    assert stopped.startswith("tiny has stopped") and "failed: train_own" in stopped

    Path("fail").unlink()
    call(RUN, folder, **quick_jobs())
    finished = status_text("tiny")
    assert finished.startswith("tiny has finished") and "2 of 2" in finished and "failed" not in finished


def test_one_slow_job_tells_the_pace_of_its_own_kind_and_little_of_the_others():
    job = Job(Path("shard"), [], "encode", like="text", cost=Cost(seconds=4))
    entry = Entry(rule="encode", key="", outputs=["shard"], log=None, threads=1, started=0, ended=40)
    site = {"cores": 2, "memory": 1, "download_rate": 1}
    speeds = _pace(Journal(study_file=Path(), options={}, asked=[], jobs={1: entry}, **site), [job])
    assert speeds.slowness["text"] > 5 and 1 < speeds.usual < 1.1


def test_a_mistake_in_a_rule_reaches_the_console(folder):
    put(folder / "baselines/own.smk", OWN_RULE.replace("own.vocabulary", '"absent.txt"'))
    assert "absent.txt" in call(RUN, folder, ok=False)


def test_shards_go_at_once_although_a_checkpoint_is_pending(folder):
    model = {"params": {"preset": "fast"}}
    selecting = {"select": {"step": [1, 2]}}
    put(folder / "dev.tsv", "".join(f"{WORDS[n]} {WORDS[n + 12]} {n}\n" for n in range(20)))
    edit_study(
        folder,
        shards=2,
        models=only(glove=model, own=selecting),
        selection={"similarity": "dev.tsv", "trials": 2},
    )
    put(Path("fail"), "")  # so that the search never ends
    output = snakemake(folder, "results/tiny/scores.tsv", ok=False)
    assert len([*folder.glob("results/tiny/records/words/glove*")]) == 1, output
    assert not [*folder.glob("results/tiny/work/shards/*")]
    Path("fail").unlink()
    output = snakemake(folder, "results/tiny/scores.tsv")
    assert "rule encode_shard" not in output and "rule count_" not in output
