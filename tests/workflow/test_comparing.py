"""Selection, seeds and sweeps, through Snakemake."""

import re
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from study_samples import (
    CHECKOUT,
    WORDS,
    call,
    put,
    questions,
    quick_jobs,
    read_tsv,
    scheduled,
    snakemake,
    write_study,
)

from glove_benchmarks.records import RunRecord
from glove_benchmarks.report import publishing
from glove_benchmarks.study.commands import export
from glove_benchmarks.study.file.loading import load_study
from glove_benchmarks.study.file.schema import RunOptions
from glove_benchmarks.study.work import Work
from glove_core import GloveError, read_vectors

TARGETS = ["results/tiny/selection.tsv", "results/tiny/scores.tsv"]


@pytest.mark.slow
def test_the_manual_s_example_goes_from_one_rule_to_a_latex_table(tmp_path):
    page = (CHECKOUT / "docs/comparing.md").read_text("utf-8")
    for path, text in re.findall(r"as `([\w/]+\.\w+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL):
        put(tmp_path / path, text)
    command = re.search(r"^glove-bench (run .*)", page, re.MULTILINE)[1]
    call([sys.executable, "-m", "glove_benchmarks.cli", *command.split()], tmp_path, **quick_jobs())

    results = tmp_path / "results/contest"
    table = (results / "tables/table3.tex").read_text("utf-8")
    for label in "Random projection", "GloVe", "Skip-gram":
        assert re.search(rf"^{label}, tuned & 50 & .*\d\.\d", table, re.MULTILINE)
    assert all(
        words in table for words in (r"\textbf", r"$\pm$", "mean of 3 seeds", "best of 3 trials", "Holm")
    )
    differences = [row for row in read_tsv(results / "differences.tsv") if row["dataset"] == "ws353"]
    assert len(differences) == 3 and all(float(row["p_holm"]) >= float(row["p"]) for row in differences)
    assert [row["chosen"] for row in read_tsv(results / "selection.tsv")].count("true") == 3
    scores = [row for row in read_tsv(results / "scores.tsv") if row["task"] == "similarity"]
    assert sorted((row["dataset"], row["seed"]) for row in scores) == [
        ("ws353", seed) for seed in "111222333"
    ]


@pytest.fixture(scope="module")
def selected(tmp_path_factory):
    """Its development sets share some items with its test sets."""
    folder = tmp_path_factory.mktemp("selected")
    models = dict.fromkeys(["svd", "svd-s", "sg", "cbow", "glove"]) | {
        "svd-l": {"select": {"window": [1, 5]}}
    }
    write_study(
        folder, models=models, ner=None, selection={"analogy": "q.txt", "similarity": "p.tsv", "trials": 2}
    )
    put(
        folder / "q.txt",
        "\n".join([*questions().splitlines()[:6], *(" ".join(WORDS[n : n + 4]) for n in range(9))]),
    )
    put(
        folder / "p.tsv",
        "".join(f"{WORDS[n]} {WORDS[n + gap]} {-gap}\n" for n in range(6) for gap in (1, 4, 9, 20)),
    )
    snakemake(folder, *TARGETS)
    return folder


def test_the_best_trial_wins_and_only_it_meets_the_test_sets(selected):
    trials = read_tsv(selected / TARGETS[0])
    for row in trials:
        assert float(row["objective"]) == pytest.approx(
            (float(row["dev_q"]) + float(row["dev_p"])) / 2, abs=1e-3
        )
        assert (row["dropped_q"], row["dropped_p"]) == ("5", "2")
    [winner] = [row for row in trials if row["chosen"] == "true"]
    assert float(winner["objective"]) > min(float(row["objective"]) for row in trials)
    [record] = map(RunRecord.load, selected.glob("results/tiny/records/words/*"))
    assert str(record.run.window) == winner["window"]
    assert len(list(selected.glob("results/tiny/work/models/svd/*"))) == 2
    assert "Nothing to be done" in snakemake(selected, *TARGETS)


def test_a_search_is_run_after_a_part_that_left_it_out_has_built_the_tables(selected, tmp_path):
    folder = shutil.copytree(selected, tmp_path / "copy", ignore=shutil.ignore_patterns("choice", "words"))
    study = folder / "tiny.yaml"
    put(study, study.read_text().replace("svd: null", "svd: {}"))
    snakemake(folder, "--config", "study=tiny.yaml", "only_models=svd")
    jobs = scheduled(snakemake(folder, "-n", "--config", "study=tiny.yaml"))
    assert jobs["choose_trial"] == jobs["build_table2"] == 1


def test_changing_the_test_sets_answers_cannot_change_which_trial_wins(selected, tmp_path):
    folder = shutil.copytree(selected, tmp_path / "copy")
    for name, answer in ("pairs.tsv", r"-\1"), ("questions.txt", "ice"):
        put(folder / name, re.sub(r"(?m)(?<=\w[ \t])(\w+)$", answer, (folder / name).read_text()))
    jobs = scheduled(snakemake(folder, *TARGETS))
    assert jobs["score_trial"] == 2 and "train_svd" not in jobs
    assert (folder / TARGETS[0]).read_bytes() == (selected / TARGETS[0]).read_bytes()
    before, after = (float(read_tsv(place / TARGETS[1])[-1]["value"]) for place in (selected, folder))
    assert after == -before != 0


def test_a_study_that_extends_it_takes_the_published_choice(selected, tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "build", lambda *_: None)
    with chdir(shutil.copytree(selected, tmp_path / "copy")):
        assert publishing.publish(Path("results/tiny"), Path("results/published/tiny")) == (1, 1)
        loaded = load_study(put(Path("next.yaml"), "extends: tiny\n"))
        loaded.options = RunOptions(skip_published=True)
        assert not Work.of(loaded).to_make
        snakemake(Path.cwd(), "results/next/selection.tsv", "--config", "skip_published=true")
        assert Path("results/next/selection.tsv").read_bytes() == Path(TARGETS[0]).read_bytes()


def test_export_writes_the_winner_and_lists_the_runs_of_a_model_that_has_several(selected, tmp_path):
    with chdir(shutil.copytree(selected, tmp_path / "copy")):
        export("tiny", "svd-l", Path("out.bin"))
        [log] = Path().glob("results/tiny/logs/words/*")
        scored = read_vectors(re.search(r"--vectors (\S+)", log.read_text())[1])
        assert (read_vectors("out.bin").matrix == scored.matrix).all()
        put(Path("tiny.yaml"), Path("tiny.yaml").read_text() + "experiments: {sweep: {dim: [2, 8]}}\n")
        with pytest.raises(
            GloveError, match=r"(?s)svd-l has 2 runs.*svd-l-mine-8d-.*table2.*svd-l-mine-2d-"
        ) as error:
            export("tiny", "svd-l", Path("out.bin"))
        with pytest.raises(GloveError, match="are not here"):
            export("tiny", re.search(r"svd-l-mine-2d-\w+", str(error.value))[0], Path("out.bin"))
        with pytest.raises(GloveError, match="Did you mean 'svd-l'"):
            export("tiny", "svdl", Path("out.bin"))
        snakemake(Path.cwd(), "results/tiny/figures/sweep.png")
        assert [row["dim"] for row in read_tsv(Path("results/tiny/tables/sweep.tsv"))] == ["2", "8"]


def test_export_tells_runs_apart_by_their_whitening(tmp_path):
    sweep = {"params": {"whiten": [0, 1]}}
    write_study(tmp_path, models=["svd-l"], ner=None, experiments={"sweep": sweep})
    with chdir(tmp_path), pytest.raises(GloveError, match=r"(?s)has 2 runs.*table2.*sweep.*sweep.*whiten 1"):
        export("tiny", "svd-l", Path("out.bin"))
