"""No table shows a number that does not belong to the study's inputs. Most tests edit a finished study."""

import os
import random
import shutil
import socket
from contextlib import chdir

import pytest
import text_samples
from study_samples import (
    OWN_RULE,
    costly,
    edit_study,
    only,
    pages,
    pairs,
    put,
    read_tsv,
    snakemake,
    tagged,
    write_study,
)

from glove_benchmarks.report import publishing
from glove_benchmarks.report.build import render, summary
from glove_benchmarks.report.results import Results
from glove_benchmarks.study.commands import clean
from glove_core.errors import GloveError

SCORES = "results/tiny/scores.tsv"
TEXT = "my texts/part 1 é.txt"
ACE = (
    '<source_file URI="x.sgm"><document><entity><entity_type>PERSON</entity_type><entity_mention TYPE="NAME">'
    "<extent>{0}</extent><head>{0}</head></entity_mention></entity></document></source_file>"
).format("<charseq><start>0</start><end>2</end></charseq>")
WORDS_AGAIN = {"fetch_sources": 1, "score_words": 2}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    put(folder / "baselines/own.smk", OWN_RULE)
    put(folder / "ace/x.sgm", "<DOC><TEXT>Ice saw it.</TEXT></DOC>\n")
    put(folder / "ace/x.apf.xml", ACE)
    ner = {"train": "train.conll", "test": "test.conll", "ace": "ace", "dim": 8}
    write_study(folder, models=["glove", "own"], ner=ner)
    snakemake(folder, SCORES)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def move_over(path, content):
    """As `mv` does with a file of last year."""
    date = path.stat().st_mtime - 365 * 86400
    os.utime(put(path, content), (date, date))


def values(folder, path=SCORES):
    """By model and set. A cell that is empty is not there."""
    rows = [row for row in read_tsv(folder / path) if row.get("value")]
    return {(row["model"], row["dataset"], row["subset"]): row["value"] for row in rows}


def test_an_older_corpus_is_trained_on(folder):
    move_over(folder / TEXT, text_samples.plain_text(pages(9)))
    jobs = costly(snakemake(folder, SCORES, "-n"))
    assert jobs.keys() >= {"merge_tokens", "train_glove", "train_own", "score_words", "score_ner"}


def test_an_older_test_set_is_scored_on(folder):
    move_over(folder / "pairs.tsv", pairs().replace("\t9\n", "\t1\n"))
    assert costly(snakemake(folder, SCORES, "-n")) == WORDS_AGAIN


def test_a_file_within_an_ner_folder_counts(folder):
    move_over(folder / "ace/x.sgm", "<DOC><TEXT>Gas saw it.</TEXT></DOC>\n")
    assert costly(snakemake(folder, SCORES, "-n")) == {"fetch_sources": 1, "score_ner": 3}


def test_a_part_empties_the_other_models_cells_and_undoing_the_edit_brings_them_back(finished, folder):
    put(folder / "pairs.tsv", pairs().replace("\t9\n", "\t1\n"))
    snakemake(folder, SCORES, "--config", "only_models=glove")
    before, after = values(finished), values(folder)
    assert after["glove", "pairs", "all"] != before["glove", "pairs", "all"]
    assert ("own", "pairs", "all") not in after and ("own", "train", "test") in after

    put(folder / "pairs.tsv", pairs())
    shutil.rmtree(folder / ".snakemake")  # the results do not rest on Snakemake's notes either
    assert not costly(snakemake(folder, SCORES)) and values(folder) == before


def test_a_failed_training_leaves_no_score_of_the_old_corpus(folder):
    put(folder / TEXT, text_samples.plain_text(pages(9)))
    put(folder / "fail", "")
    snakemake(folder, SCORES, ok=False)
    assert {model for model, _, _ in values(folder, "results/tiny/unfinished/scores.tsv")} == {
        "glove",
        "discrete",
    }
    assert not (folder / SCORES).exists()


def test_an_edited_rule_empties_its_cells_in_a_part_and_is_run_by_the_whole(folder):
    put(folder / "baselines/own.smk", OWN_RULE.replace("NR % 3", "NR % 4"))
    snakemake(folder, SCORES, "--config", "only_models=glove")
    assert {model for model, _, _ in values(folder)} == {"glove", "discrete"}
    assert costly(snakemake(folder, SCORES, "-n")) == {"train_own": 1, "score_words": 1, "score_ner": 1}


def test_a_rule_s_listed_script_counts_and_its_comments_and_threads_do_not(folder):
    rule = OWN_RULE.replace("input: own.vocabulary", 'input: own.vocabulary, script="own.awk"')
    rule = rule.partition("    shell:")[0] + '    shell: "awk -f {input.script} {input[0]:q} > {output:q}"\n'
    put(folder / "baselines/own.smk", rule)
    put(folder / "own.awk", "{print $1, NR, $2, 1, 2, 3, 4, 5, NR % 3}")
    snakemake(folder, SCORES)
    put(
        folder / "baselines/own.smk",
        f"# Mine\n{rule}".replace("    shell:", "    threads:\n        2\n    shell:"),
    )
    assert "Nothing to be done" in snakemake(folder, SCORES, "-n")
    move_over(folder / "own.awk", "{print $1, NR, $2, 1, 2, 3, 4, 5, NR % 4}")
    assert costly(snakemake(folder, SCORES, "-n")) == {"train_own": 1, "score_words": 1, "score_ner": 1}


@pytest.mark.parametrize(
    ("file", "content", "made_anew"),
    [
        ("pairs.tsv", pairs(), {}),
        ("pairs.tsv", pairs().replace("\t9\n", "\t1\n"), {"train_glove": 1, "score_words": 2}),
        (TEXT, text_samples.plain_text(pages(9)), {"train_glove": 1, "score_words": 2, "score_ner": 2}),
    ],
    ids=["the same", "test set", "corpus"],
)
def test_a_published_record_of_another_file_is_made_anew(folder, monkeypatch, file, content, made_anew):
    monkeypatch.setattr(publishing, "build", lambda *_: None)
    publishing.publish(folder / "results/tiny", folder / "results/published/tiny")
    shutil.rmtree(folder / "results/tiny")
    shutil.rmtree(folder / ".snakemake")
    put(folder / file, content)
    jobs = costly(snakemake(folder, SCORES, "-n", "--config", "skip_published=true"))
    assert {
        rule: jobs[rule] for rule in jobs.keys() & {"train_glove", "score_words", "score_ner"}
    } == made_anew


def test_a_new_date_reruns_nothing_and_other_shards_train_nothing(finished, folder):
    for file in (TEXT, "pairs.tsv"):
        (folder / file).touch()
    assert "Nothing to be done" in snakemake(folder, SCORES)
    edit_study(folder, shards=2)
    assert not [rule for rule in costly(snakemake(folder, SCORES)) if rule.startswith(("train", "score"))]
    assert values(folder) == values(finished) and "Nothing to be done" in snakemake(folder, SCORES)


def test_a_moved_file_is_found_without_snakemake_s_notes(folder):
    shutil.rmtree(folder / ".snakemake")
    put(folder / "sets/pairs.tsv", pairs())
    (folder / "pairs.tsv").unlink()
    edit_study(folder, similarity="sets/pairs.tsv", models=["own"], ner=None, seed=2)
    snakemake(folder, SCORES)
    assert ("own", "pairs", "all") in values(folder)


def test_a_cleaned_study_stays_finished(folder):
    with chdir(folder):
        clean("tiny")
    edit_study(folder, title="Another")
    assert not list(folder.glob("results/tiny/work/*/*/*")) and not costly(snakemake(folder, SCORES, "-n"))


def test_clean_refuses_a_study_that_another_node_has_started(folder):
    holder = put(folder / "results/tiny/work/running-on", f"not-{socket.gethostname()}")
    with chdir(folder), pytest.raises(GloveError, match=r"was started on not-.*delete this file"):
        clean("tiny")
    assert holder.exists() and list(folder.glob("results/tiny/work/models/glove/*/word"))


def test_a_sweep_shows_a_value_of_0_and_its_files_go_with_it(folder):
    edit_study(folder, experiments={"slow": {"models": "glove", "params": {"decay": [0, 0.5]}}})
    snakemake(folder, "results/tiny/tables/slow.tsv")
    assert [float(row["decay"]) for row in read_tsv(folder / "results/tiny/tables/slow.tsv")] == [0, 0.5]
    assert "default" not in (folder / "results/tiny/tables/slow.md").read_text("utf-8")

    own = put(folder / "results/tiny/tables/mine.md", "a user's own table")
    edit_study(folder, experiments={})
    snakemake(folder, SCORES)
    assert not list(folder.glob("results/tiny/*/slow.*")) and own.exists()


def test_a_record_keeps_its_jobs_warnings_and_the_report_shows_them(folder):
    put(folder / "rows.csv", "id,body\n" + "1,ice gas solid\n" * 9 + "2,\n")
    edit_study(folder, corpora={"mine": {"files": "rows.csv", "column": "body"}}, models=["own"], ner=None)
    one_more_word = "> {output:q}; echo new 1 2 3 4 5 6 7 8 >> {output:q}"
    put(folder / "baselines/own.smk", OWN_RULE.replace("> {output:q}", one_more_word))
    snakemake(folder, SCORES)
    shutil.rmtree(folder / "results/tiny/logs")
    page = render("report", Results.load(folder / "results/tiny"))["report.html"].decode()
    for text in (page, summary(folder / "results/tiny")):
        assert "rows.csv: skipped 1 empty cell" in text and "left out 1 word" in text


@pytest.mark.parametrize(
    "spec", [{"unavailable": "it needs a licence"}, {"file": "https://host.invalid/a.tsv"}]
)
def test_a_development_set_that_cannot_be_had_is_an_error(tmp_path, spec):
    models = only(glove={"select": {"x_max": [1, 2]}})
    write_study(tmp_path, models=models, selection={"similarity": {"name": "dev", **spec}})
    output = snakemake(tmp_path, "tiny", ok=False)
    assert "error: the study tiny cannot run.\nset dev: " in output and "take it out of `selection`" in output


def test_a_sweep_of_a_selected_setting_leaves_the_winner_alone_in_the_tables(tmp_path):
    put(tmp_path / "dev.tsv", "ice gas 1\nbar bel 9\nbar fox 3\ndar del 8\nsolid pum 2\n")
    values = [1, 3, 10]
    write_study(
        tmp_path,
        models=only(mine={"method": "glove", "params": {"iterations": 5}, "select": {"x_max": values}}),
        selection={"similarity": "dev.tsv", "trials": 3},
        experiments={"x_max": {"params": {"x_max": values}}},
        seed=[1, 2, 3],
        analogy=[],
        ner=None,
    )
    tables = tmp_path / "results/tiny/tables"
    snakemake(
        tmp_path,
        "results/tiny/selection.tsv",
        *(f"results/tiny/tables/{t}.tsv" for t in ("table3", "x_max")),
        SCORES,
    )
    [winner] = [row for row in read_tsv(tables.parent / "selection.tsv") if row["chosen"] == "true"]
    scores = read_tsv(tmp_path / SCORES)
    assert [row["seed"] for row in scores] == ["1", "2", "3"]
    assert all(f"x_max {float(winner['x_max'])}," in row["settings"] for row in scores)
    assert len({row["label"] for row in read_tsv(tables / "table3.tsv")}) == 1
    assert [float(row["x_max"]) for row in read_tsv(tables / "x_max.tsv")] == values


def edit_at_random(folder, rng):
    """Returns what it did."""
    seed = rng.randrange(3)
    ratings = pairs().replace("\t9\n", f"\t{seed}\n")
    edits = {
        "another corpus": lambda: move_over(folder / TEXT, text_samples.plain_text(pages(seed))),
        "one more file": lambda: put(folder / "my texts/more.txt", text_samples.plain_text(pages(seed, 9))),
        "another test set": lambda: move_over(folder / "pairs.tsv", ratings),
        "other training data": lambda: move_over(folder / "train.conll", tagged(seed)),
        "a new date": lambda: (folder / TEXT).touch(),
        "another rule": lambda: put(folder / "baselines/own.smk", OWN_RULE.replace("% 3", f"% {seed + 2}")),
        "shards": lambda: edit_study(folder, shards=seed + 1),
        "window": lambda: edit_study(folder, window=seed + 2),
        "min_count": lambda: edit_study(folder, min_count=50 * seed + 5),
        "seeds": lambda: edit_study(folder, seed=[1, seed + 2]),
        "models": lambda: edit_study(folder, models=[["own"], ["glove"], ["glove", "own"]][seed]),
        "label": lambda: edit_study(folder, models=only(own={"label": f"Own {seed}"})),
    }
    names = rng.sample(sorted(edits), 2)
    for name in names:
        edits[name]()
    return names


def built(folder):
    tables = [f"results/tiny/tables/table{number}.tsv" for number in (1, 2, 3, 4)]
    snakemake(folder, SCORES, *tables)
    return {
        path.name: path.read_bytes()
        for path in folder.glob("results/tiny/**/*.tsv")
        if "work" not in path.parts
    }


SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))]


@pytest.mark.parametrize("seed", SEEDS)
def test_after_random_edits_the_tables_equal_a_fresh_folder_s(folder, tmp_path, seed):
    rng, done = random.Random(seed), []
    for step in range(3):
        done += edit_at_random(folder, rng)
        fresh = shutil.copytree(folder, tmp_path / str(step), ignore=shutil.ignore_patterns("results", ".*"))
        assert built(folder) == built(fresh), done
