"""Vectors for the test sets' unknown words, from fastText and from a user's rule."""

import pytest
from study_samples import OWN_RULE, only, pairs, put, read_tsv, snakemake, work_of, write_study

from glove_benchmarks.records import RunRecord

ASKING_RULE = OWN_RULE.replace("own.vocabulary", "own.vocabulary, own.queries").replace(
    "awk '{{print $1, NR, $2,", "awk '!seen[$1]++ {{print $1, NR, 0 + $2,"
)
MODELS = only(
    glove={}, fasttext={"params": {"buckets": 1000}}, own={"trained_on": "a dictionary", "params": {"k": 7}}
)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    write_study(folder, models=MODELS, ner=None)
    put(folder / "baselines/own.smk", ASKING_RULE)
    put(folder / "pairs.tsv", pairs() + "Icy\tice\t9\nsteamy\tfashion\t1\n")
    snakemake(folder, "results/tiny/tables/table3.md")
    return folder / "results/tiny"


def test_their_rows_count_on_all_pairs_and_nowhere_else(results):
    records = {each.run.model: each for each in map(RunRecord.load, results.glob("records/words/*"))}
    assert {model: each.queries for model, each in records.items()} == {"glove": 0, "fasttext": 2, "own": 2}
    for record in records.values():
        by_protocol = {score.protocol: score for score in record.scores if score.task == "similarity"}
        shared, every = by_protocol["cosine"], by_protocol["all-pairs"]
        assert (shared.scored, shared.candidates) == (40, 42) and not record.warnings
        assert (every.scored, every.candidates) == (42, 42 + record.queries)
    assert all(row["pairs_all_pairs"] for row in read_tsv(results / "tables/table3.tsv"))


def test_the_notes_have_a_user_s_settings_and_text(results):
    table = (results / "tables/table3.md").read_text("utf-8")
    assert (
        "own: Trained on a dictionary, and not on the study's text. dim 8; window 3; symmetric True; k 7."
        in table
    )
    assert "*Trained on other text*" in table and "buckets 1000" in table


def test_only_a_model_that_asks_for_queries_follows_the_test_sets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put(tmp_path / "baselines/own.smk", OWN_RULE)

    def keys(**sets):
        return {
            row.run.model: row.training.key
            for row in work_of(models=MODELS, ner=None, **sets).table.evaluations
        }

    before, after = keys(), keys(analogy=[])
    assert {model for model in before if before[model] != after[model]} == {"fasttext"}
