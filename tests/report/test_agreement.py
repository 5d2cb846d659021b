"""When a run that was made again agrees with its published record."""

import hashlib
import struct

import numpy as np
import pytest

from glove_benchmarks.agreement import compare
from glove_benchmarks.records import RunRecord
from glove_benchmarks.scores import Score
from glove_benchmarks.steps.scoring import digest_of
from glove_core import Vectors


def record(digest="a", repeatable=False, task="analogy", **changes):
    fields = {"model": "m", "dataset": "d", "subset": "all", "value": 50, "low": 45, "high": 55}
    score = Score.model_validate(fields | {"task": task, "scored": 90, "total": 100} | changes)
    return RunRecord.model_construct(digest=digest, repeatable=repeatable, scores=[score])


@pytest.mark.parametrize(
    ("published", "new", "agrees", "text"),
    [
        (record(), record(low=45.001), True, "same"),
        (record(), record(value=50.01), False, "DIFFERS in 1 of 1 scores"),
        (record(), record(high=55.01), False, "DIFFERS in 1 of 1 scores"),
        (record(), record("b"), True, "same scores, from other vectors"),
        (record(), record("b", value=50.9), True, "within the tolerance, from other vectors"),
        (record(), record("b", value=51.1), False, "DIFFERS"),
        (record(), record("b", scored=91), False, "DIFFERS"),
        (record(value=None), record("b"), False, "DIFFERS"),
        (record(subset="other"), record(), False, "DIFFERS"),
        (record(task="ner"), record(task="ner", value=50.9), True, "within the tolerance, from the same"),
        (record(task="ner"), record(task="ner", value=51.1), False, "DIFFERS"),
        (record(repeatable=True), record("b", repeatable=True), False, "DIFFERS: the vectors' digest"),
        (record(repeatable=True), record("b"), None, "not checked"),
    ],
)
def test_verdicts(published, new, agrees, text):
    verdict = compare(published, new)
    assert verdict.agrees is agrees and verdict.text.startswith(text)


def test_the_digest_is_of_the_words_and_then_the_rows():
    by_columns = np.asfortranarray([[1, 2], [3, 4]], np.float32)
    content = "a\né\n".encode() + struct.pack("<4f", 1, 2, 3, 4)
    assert digest_of(Vectors(["a", "é"], by_columns)) == hashlib.sha256(content).hexdigest()
