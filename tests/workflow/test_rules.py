"""Each rule through Snakemake, on tiny data. Most tests read one run of several studies."""

import gzip
import re
import shutil
import subprocess

import numpy as np
import pytest
from scipy.sparse import load_npz
from study_samples import (
    WORDS,
    environment,
    put,
    quick_jobs,
    read_tsv,
    scheduled,
    snakemake,
    vector_text,
    write_study,
)

from glove_benchmarks.records import CorpusRecord, RunRecord
from glove_core.counts import Counts

OTHERS = dict.fromkeys(["svd", "svd-s", "svd-l", "cbow", "sg"])
# Reads the exports, and writes vectors that are too short and lack a word.
BROKEN_RULE = """
broken = baseline("broken")

rule train_broken:
    input: broken.matrix, broken.records
    output: broken.vectors
    shell: "cp short.txt {output:q}"
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    put(folder / "baselines/broken.smk", BROKEN_RULE)
    put(folder / "short.txt", vector_text(dim=5).partition("\n")[2])
    put(folder / "given.txt.gz", gzip.compress(vector_text().encode()))
    studies = {
        "whole": {"models": ["glove", "broken"], "table1": {"targets": ["Ice", "absent"]}},
        "cut": {"shards": 3},
        "wordless": {"min_count": 10_000},
        "supplied": {"corpora": {}, "vectors": {"given": "given.txt.gz"}},
    }
    for name, keys in studies.items():
        write_study(folder, name, ner=None, **keys)
    output = snakemake(folder, *(f"results/{name}/scores.tsv" for name in studies), ok=False)
    return folder / "results", output


def only(folder, pattern):
    [path] = folder.glob(pattern)
    return path


def test_results_do_not_depend_on_the_number_of_shards(run):
    whole, cut = run[0] / "whole", run[0] / "cut"
    assert len(list(cut.glob("logs/encode/*"))) > 1 and len(list(cut.glob("logs/count_shard/*"))) == 3
    for file in ("corpora/*/tokens", "counts/*/counts", "models/glove/*/word"):
        assert only(whole / "work", file).read_bytes() == only(cut / "work", file).read_bytes()
    first, second = (RunRecord.load(only(study, "records/words/glove-*")) for study in (whole, cut))
    assert first.scores == second.scores


def test_the_corpus_record_and_the_exports_agree_with_the_counts(run):
    study = run[0] / "whole"
    record, counts = CorpusRecord.load(only(study, "records/corpus/*")), only(study, "work/counts/*/counts")
    x, words = load_npz(counts.with_suffix(".npz")).toarray(), Counts(counts).vocabulary.words

    assert record.tokens == 2 * 40 * 61 and sorted(words) == sorted(WORDS)
    assert record.nonzeros == np.count_nonzero(x) == counts.with_suffix(".bin").stat().st_size // 16
    assert record.ratios.cells[0][0] == x[words.index("ice"), words.index("solid")] > 0
    assert record.ratios.row_sums == [pytest.approx(x[words.index("ice")].sum()), None]
    ranks, values = np.array(record.rank_counts).T
    assert values == pytest.approx(np.sort(x, axis=None)[::-1][ranks.astype(int) - 1], rel=0.01)
    assert record.growth == sorted(record.growth) and record.growth[-1] == (record.tokens, record.nonzeros)


def test_a_log_holds_the_command_the_settings_and_the_progress(run):
    command, *lines = only(run[0], "cut/logs/glove/*").read_text("utf-8").splitlines()
    assert command.startswith("glove ") and " --dim 8 " in command
    assert "x_max=100" in lines[0]
    assert [line.partition(":")[0] for line in lines[1:51]] == [f"iteration {n}" for n in range(1, 51)]


def test_a_baseline_that_breaks_the_contract_is_told_how(run):
    assert re.search(r"(?s)models/broken/.*has 5 dimensions.*lacks.*ice", run[1])


def test_a_corpus_with_no_word_left_fails_before_any_training(run):
    assert "error: no word occurs 10000 times" in run[1] and not (run[0] / "wordless/work/counts").exists()


def test_supplied_vectors_need_no_corpus(run):
    record = RunRecord.load(only(run[0], "supplied/records/*/*"))
    assert (record.run.kind, record.run.dim, record.scores[0].scored) == ("supplied", 8, 40)


def test_the_printed_commands_make_the_same_files_by_hand(tmp_path):
    ours, theirs = tmp_path / "by snakemake", tmp_path / "by hand"
    models = OTHERS | {"svd-l": {}, "cbow": {"params": {"negatives": 3}}, "glove": {"params": {"x_max": 7}}}
    write_study(ours, models=models, shards=2, experiments={"table4": {"models": "glove"}})
    target = "results/tiny/scores.tsv"
    printed = snakemake(ours, target, "--dry-run", "--printshellcmds")
    commands = re.findall(r"^Shell command: (.*)", printed, re.MULTILINE)
    for settings in (
        "--dim 8 --iterations 50 --x-max 7",
        "--architecture cbow --negatives 3",
        "--transform log",
    ):
        assert any(settings in command for command in commands)

    shutil.copytree(ours, theirs)
    (theirs / "tiny.yaml").unlink()  # no command plans
    for folder in ("records/words", "records/ner", "records/corpus"):  # as Snakemake would
        (theirs / "results/tiny" / folder).mkdir(parents=True)
    by_hand = subprocess.Popen(
        ["bash", "-ec", "\n".join(commands)], cwd=theirs, env=environment(theirs) | quick_jobs()
    )
    snakemake(ours, target)
    assert by_hand.wait() == 0

    files = [*ours.glob("results/tiny/work/co[ru]*/*/*"), *ours.glob("results/tiny/work/models/*/*/[cvw]*")]
    assert len(files) == 9
    for file in [*files, ours / "results/tiny/plan.json", ours / target]:
        assert file.read_bytes() == (theirs / file.relative_to(ours)).read_bytes(), file
    assert {row["model"] for row in read_tsv(theirs / target)} == {"svd-l", "cbow", "glove", "discrete"}


def test_every_rule_is_described_and_other_yaml_files_are_no_rules(tmp_path):
    write_study(tmp_path)
    put(tmp_path / "environment.yaml", "dependencies: [python]\n")
    put(tmp_path / "all.yaml", "extends: demo\n")
    rules = dict(re.findall(r"^(\w+) \((.*)\)$", snakemake(tmp_path, "--list-rules"), re.MULTILINE))
    assert rules.keys() >= {"all", "tiny", "demo", "train_glove", "build_table2"}
    assert not rules.keys() & {"environment"}
    assert not re.search(r"^\w+$", snakemake(tmp_path, "--list-rules"), re.MULTILINE)
    assert rules["build_table2"].startswith("Build Table 2") and all(
        len(text) > 20 for text in rules.values()
    )


def test_a_slip_in_the_config_stops_the_run_with_one_line(tmp_path):
    output = snakemake(tmp_path, "demo", "--dry-run", "--config", "only_model=sg", ok=False)
    assert "error: the config key 'only_model' is unknown. Did you mean 'only_models'?" in output
    assert "Traceback" not in output


def test_a_file_s_name_stays_text_and_a_change_to_it_is_seen(tmp_path):
    put(tmp_path / "a {x}.txt", "ice steam water\n" * 9)
    table = put(tmp_path / "p<b>.csv", "id,body\n" + "1,gas solid\n" * 9)
    corpora = {
        "both": {"include": ["a", "p"]},
        "a": {"files": "a {x}.txt"},
        "p": {"files": table.name, "column": "body"},
    }
    write_study(tmp_path, corpora=corpora, ner=None)
    snakemake(tmp_path, "results/tiny/tables/table1.tsv")
    assert {row["tokens"] for row in read_tsv(tmp_path / "results/tiny/tables/table1.tsv")} == {"45"}
    table.write_text("id,body\n1,gas\n")
    assert scheduled(snakemake(tmp_path, "results/tiny/tables/table1.tsv", "-n"))["fetch_sources"] == 1
