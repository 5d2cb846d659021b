"""Which edits to a user's rule train its models again."""

import shutil
from pathlib import Path

import pytest
from study_samples import put, work_of

from glove_baselines.registry import BUILT_IN
from glove_benchmarks.records import Record
from glove_benchmarks.user_rules import rule_hash, user_rules

RULE = """
SCRIPT = "own.awk"

rule train_own:
    input:
        SCRIPT,
        workflow.source_path("beside.py"),
        "made.txt",
    threads: 2
    run:
        open("calls.log", "a").write("#")

rule make:
    output: "made.txt"
"""
FILES = {"own.awk": True, "baselines/beside.py": True, "made.txt": False, "calls.log": False}


def hash_of(rule):
    return rule_hash(put(Path("baselines/own.smk"), rule))


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("SCRIPT,", "SCRIPT,  # mine\n#too\n", False),
        ("train_own:\n", 'train_own:\n    """Train\n    it."""\n', False),
        ("threads: 2", "threads: 8\n    resources:\n        mem_mb=9,", False),
        ('"#"', '"#!"', True),
        ("own.awk", "other.awk", True),
    ],
)
def test_only_its_code_counts(old, new, counts):
    assert (hash_of(RULE) != hash_of(RULE.replace(old, new))) == counts


@pytest.mark.parametrize(("file", "counts"), FILES.items())
def test_the_files_that_it_reads_count_and_those_that_it_writes_do_not(file, counts):
    put(Path(file), "one")
    before = hash_of(RULE)
    put(Path(file), "another")
    assert (hash_of(RULE) != before) == counts


def test_a_copy_of_a_built_in_rule_is_the_user_s_once_it_differs():
    def fingerprint():
        return work_of(models=["svd"], ner=None).table.evaluations[0].fingerprint

    record = Record(fingerprint=fingerprint())
    Path("baselines").mkdir()
    copy = Path(shutil.copy(BUILT_IN / "svd.smk", "baselines"))
    assert not user_rules() and record.serves(fingerprint())
    copy.write_text(copy.read_text().replace("{params.flags:q}", "{params.flags:q} --exponent 1"))
    assert not record.serves(fingerprint())
