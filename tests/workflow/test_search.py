"""A search over ranges, in rounds, through Snakemake."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
from study_samples import (
    CHECKOUT,
    WORDS,
    edit_study,
    environment,
    only,
    put,
    quick_jobs,
    read_tsv,
    scheduled,
    snakemake,
    write_study,
)

from glove_benchmarks.records import RunRecord
from glove_benchmarks.study.commands import export
from glove_core import fit, read_vectors

TRIALS = "results/tiny/selection.tsv"
# Words lie along an arc in the order of WORDS, under noise that is least at a `tilt` of 3. Over 40 it fails.
# While there is a file called `pause`, the seventh job waits.
RULE = """
arc = baseline("arc")

rule train_arc:
    input: arc.vocabulary
    output: arc.vectors
    benchmark: arc.benchmark
    params: tilt=lambda w: arc.settings(w)["tilt"]
    shell:
        "echo >> started; if [ -e pause ] && [ $(wc -l < started) = 7 ]; then touch paused; sleep 60; fi;"
        " awk -v tilt={params.tilt} -f arc.awk {input:q} > {output:q}"
"""
PROGRAM = f"""
BEGIN {{ if (tilt > 40) exit 1; split("{" ".join(WORDS)}", words); for (n in words) place[words[n]] = n }}
{{ n = place[$1]; off = log(tilt / 3) ^ 2 / 9 + 0.02; print $1, cos(n / 20), sin(n / 20), off * sin(n * n) }}
"""
SELECTION = {"similarity": "dev.tsv", "trials": 9, "corpus": "part", "final_trials": 5}
ARC = {"start": {"tilt": 50}, "select": {"tilt": {"from": 0.1, "to": 100, "log": True}}}


def write_search(folder):
    corpora = {"mine": {"files": "my texts/*.txt"}, "part": {"include": "mine", "sample": 0.8}}
    write_study(folder, corpora=corpora, dim=3, models=only(arc=ARC), ner=None, selection=SELECTION)
    put(folder / "baselines/arc.smk", RULE)
    put(folder / "arc.awk", PROGRAM)
    pairs = (f"{WORDS[n]} {WORDS[n + gap]} {-gap}\n" for n in range(25) for gap in range(1, 16))
    put(folder / "dev.tsv", "".join(pairs))
    return folder


def trials(folder):
    return [{name: row[name] for name in row if name != "cpu_seconds"} for row in read_tsv(folder / TRIALS)]


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    folder = write_search(tmp_path_factory.mktemp("searched"))
    snakemake(folder, TRIALS)
    return folder


def test_a_user_s_rule_is_tuned_in_rounds_past_a_failure_and_the_last_trials_decide(searched):
    rows = trials(searched)
    assert "".join(row["round"] for row in rows) == "12222333344445"
    assert [row["corpus"] for row in rows] == ["part"] * 9 + ["mine"] * 5
    assert (rows[0]["tilt"], rows[0]["objective"]) == ("50", "")
    assert all((row["objective"] == "") == (float(row["tilt"]) > 40) for row in rows)
    assert len({row["tilt"] for row in rows[:9]}) == 9

    def best(rows):
        return max(rows, key=lambda row: float(row["objective"] or "-inf"))

    assert [row["tilt"] for row in rows[9:11]] == [best(rows[:9])["tilt"], "50"]
    assert [row for row in rows if row["chosen"] == "true"] == [best(rows[9:])]
    assert 1 < float(best(rows[9:])["tilt"]) < 9
    assert "| failed |" in (searched / "results/tiny/tables/selection.md").read_text()
    assert "Nothing to be done" in snakemake(searched, TRIALS)


def test_one_core_and_a_kill_give_the_same_trials(searched, tmp_path):
    folder = write_search(tmp_path)
    put(folder / "pause", "")
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        CHECKOUT / "Snakefile",
        "--cores",
        "1",
        TRIALS,
    ]
    variables = environment(folder) | quick_jobs()
    with subprocess.Popen(
        command, cwd=folder, env=variables, stderr=subprocess.DEVNULL, start_new_session=True
    ) as run:
        while not (folder / "paused").exists():
            assert run.poll() is None
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGKILL)
    snakemake(folder, "--unlock")
    snakemake(folder, TRIALS, "--cores", "1")
    assert trials(folder) == trials(searched)


def test_the_test_sets_answers_change_no_proposal_and_no_winner(searched, tmp_path):
    folder = shutil.copytree(searched, tmp_path / "copy")
    for name, answer in ("pairs.tsv", r"-\1"), ("questions.txt", "ice"):
        put(folder / name, re.sub(r"(?m)(?<=\w[ \t])(\w+)$", answer, (folder / name).read_text()))
    assert "propose_trials" in snakemake(folder, TRIALS)
    assert trials(folder) == trials(searched)
    assert (folder / "started").read_text() == (searched / "started").read_text()


def test_a_job_that_was_stopped_is_no_bad_trial_and_a_search_that_only_failed_runs_again(tmp_path):
    folder = write_search(tmp_path)
    edit_study(folder, models=only(arc=ARC | {"start": []}), selection={"similarity": "dev.tsv", "trials": 2})
    put(folder / "arc.awk", "BEGIN { exit 143 }")
    snakemake(folder, TRIALS, ok=False)
    assert not list(folder.glob("results/tiny/history/trial/*"))
    put(folder / "arc.awk", "BEGIN { exit 3 }")
    assert "every trial of arc failed. The first: training failed: exit status 3" in snakemake(
        folder, TRIALS, ok=False
    )
    put(folder / "arc.awk", PROGRAM.replace("40", "400"))
    snakemake(folder, TRIALS)
    assert all(row["objective"] for row in trials(folder))


def test_a_preset_gives_the_vectors_of_glove_fit_and_whitening_trains_nothing(tmp_path):
    models = {
        "g": {"method": "glove", "params": {"preset": "best"}},
        "c": {"method": "word2vec", "params": {"preset": "fast", "architecture": "cbow", "negatives": 2}},
        "wild": {"method": "glove", "params": {"iterations": 3}, "select": {"eta": [0.05, 1e6]}},
    }
    selection = {"similarity": "dev.tsv", "trials": 2}
    write_search(tmp_path)
    edit_study(tmp_path, dim=8, models=only(**models), selection=selection)
    snakemake(tmp_path, "results/tiny/tables/table3.md", TRIALS, "results/tiny/figures/selection.png")
    assert re.search(r"- g: dim 8; window \d+;", (tmp_path / "results/tiny/tables/table3.md").read_text())
    records = map(RunRecord.load, tmp_path.glob("results/tiny/records/trial/*"))
    [failure] = [record.failure for record in records if record.failure]
    assert "training diverged" in failure
    [point] = read_tsv(tmp_path / "results/tiny/figures/selection.tsv")
    assert float(point["cpu_seconds"]) > 0

    models["g"]["params"]["whiten"] = 0.5
    edit_study(tmp_path, models=only(**models))
    jobs = scheduled(snakemake(tmp_path, "results/tiny/scores.tsv"))
    assert jobs["score_words"] == 1 and "train_glove" not in jobs
    with chdir(tmp_path):
        for model, options in (
            ("g", {"whiten": 0.5}),
            ("c", {"method": "cbow", "preset": "fast", "negatives": 2}),
        ):
            export("tiny", model, Path("out.glove"))
            alone = fit("my texts", dim=8, seed=1, **options).vectors()
            assert np.array_equal(read_vectors("out.glove").matrix, alone.matrix)
