"""Sentence similarity and text classification, against plain SciPy and scikit-learn, and their files."""

import csv
import io
import json
import sys

import numpy as np
import pytest
from scipy.spatial.distance import cosine
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from study_samples import WORDS, call, labelled_texts, put, quick_jobs, sentence_pairs, vector_text

from glove_benchmarks.statistics import paired_difference
from glove_benchmarks.tasks.classification.scoring import C_VALUES, score_splits
from glove_benchmarks.tasks.classification.splits import read_splits
from glove_benchmarks.tasks.sentences.scoring import read_pairs, score_pairs
from glove_core import GloveError, GloveWarning, Vectors
from glove_core.text.tables import FileOptions

VECTORS = Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 8)))
PAIRS = [(f'Ice, "{word}" or steam', f"{word} is gas; no", n % 7 / 2) for n, word in enumerate(WORDS)]
TEXTS = [(f'What is "{word}"{", then" * (n % 3)} at {n}?', "ab"[n % 2]) for n, word in enumerate(WORDS * 3)]


def mean(text):
    return np.mean([VECTORS[word] for word in text.split()], axis=0, dtype=float)


def table(rows, header=None, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows] if header else rows)
    return text.getvalue()


@pytest.fixture
def splits(tmp_path):
    return read_splits([put(tmp_path / "texts", labelled_texts())], None)


def test_sentences_agree_with_scipy(tmp_path):
    rows = [line.split("\t") for line in sentence_pairs().splitlines()]
    expected = spearmanr([float(row[2]) for row in rows], [-cosine(mean(a), mean(b)) for a, b, _ in rows])
    score = score_pairs(VECTORS, "m", "own", read_pairs(put(tmp_path / "pairs", sentence_pairs()), None))
    assert score.low < score.value == pytest.approx(100 * expected.statistic) and score.value < score.high


def test_a_sentence_with_no_known_word_is_scored_too(tmp_path):
    pairs = read_pairs(put(tmp_path / "pairs", sentence_pairs() + "zzz yyy\tice gas\t1\n"), None)
    fewer = Vectors(WORDS[:30], VECTORS.matrix[:30])
    whole, part = (score_pairs(vectors, "m", "own", pairs) for vectors in (VECTORS, fewer))
    assert part.scored < whole.scored == whole.total - 2 and paired_difference(whole, part).paired


def test_classification_agrees_with_scikit_learn(splits):
    train, dev, test = (np.array([mean(each.text) for each in part]) for part in splits)
    taught, dev_labels, test_labels = ([each.label for each in part] for part in splits)
    train, dev, test = (
        (x - train.mean(axis=0)) / (train - train.mean(axis=0)).std() for x in (train, dev, test)
    )
    # For two labels it has one column of weights where we have two, which halves its penalty's weight.
    fitted = [LogisticRegression(C=2 * c, tol=1e-8).fit(train, taught) for c in C_VALUES]
    best = max(fitted, key=lambda model: model.score(dev, dev_labels))
    score = score_splits(VECTORS, "m", "own", splits)
    assert 60 < score.value == pytest.approx(100 * best.score(test, test_labels))
    assert score.objective.endswith(f"C {best.C / 2:g}") and score.low < score.value < score.high


def test_neither_the_test_labels_nor_a_model_s_axes_choose_the_penalty(splits):
    turned = Vectors(WORDS, 50 * VECTORS.matrix @ np.linalg.qr(VECTORS.matrix[:8])[0])
    flipped = splits._replace(test=[each._replace(label=str(1 - int(each.label))) for each in splits.test])
    plain, *others = (
        score_splits(*given)
        for given in [
            (v, "m", "own", s) for v, s in ((VECTORS, splits), (turned, splits), (VECTORS, flipped))
        ]
    )
    assert {each.objective for each in others} == {plain.objective}
    assert [each.value for each in others] == pytest.approx([plain.value, 100 - plain.value])


@pytest.mark.parametrize(
    "content",
    [
        table(PAIRS),
        "\ufeff" + table(PAIRS, ["sentence1", "sentence2", "score"]),
        table([(a, b, str(score).replace(".", ",")) for a, b, score in PAIRS], delimiter=";"),
        table([(n, score, a, b) for n, (a, b, score) in enumerate(PAIRS)], ["", "gold", "A", "B"]),
        "year\tscore\tone\ttwo\n" + "".join(f"2012\t{score}\t{a}\t{b}\n" for a, b, score in PAIRS) + "\n",
    ],
)
def test_pairs_read_alike_in_any_table(tmp_path, content):
    pairs = read_pairs(put(tmp_path / "pairs", content), None)
    assert list(zip(pairs.texts[::2], pairs.texts[1::2], pairs.scores, strict=True)) == PAIRS


@pytest.mark.parametrize(
    "content",
    [
        table(TEXTS, ["text", "label"]),
        table([(n, label, text) for n, (text, label) in enumerate(TEXTS)], ["id", "y", "review"]),
        table([(text, "", label if n % 5 else f"{label.upper()}.") for n, (text, label) in enumerate(TEXTS)]),
        "".join(f"{text}\t{label}\r\n" for text, label in TEXTS),
        "".join(f"{label} {text}\n" for text, label in TEXTS),
    ],
)
def test_labelled_texts_read_alike_in_any_table(tmp_path, content):
    train, dev, test = read_splits([put(tmp_path / "texts", content)], None)
    assert sorted(train + dev + test) == sorted(TEXTS) and len(train) > len(test) > len(dev) > 0


@pytest.mark.parametrize("above", ["Reviews of 2024\n\n", "source,shop\nyear,2024\n", "Input,Output\n"])
def test_rows_above_the_header_are_left_out(tmp_path, above):
    with pytest.warns(GloveWarning, match="above it was left out"):
        parts = read_splits([put(tmp_path / "texts", above + table(TEXTS, ["text", "label"]))], None)
    assert sorted(each for part in parts for each in part) == sorted(TEXTS)


def test_a_folder_has_a_file_for_each_part(tmp_path):
    put(tmp_path / "set/x_train.csv", table(TEXTS[:80]))
    put(tmp_path / "set/Validation.csv", table(TEXTS[80:100]))
    put(tmp_path / "set/test.csv", table([*TEXTS[100:], ("a new kind of text", "c")]))
    with pytest.warns(GloveWarning, match="label 'c'"):
        assert list(map(len, read_splits([tmp_path / "set"], None))) == [80, 20, 27]
    put(tmp_path / "set/train-old.csv", "")
    with pytest.raises(GloveError, match="one file with train"):
        read_splits([tmp_path / "set"], None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table(PAIRS) + "one more,and another,high\n", "line 43: 'high' is no score"),
        (table(PAIRS) + "one more,and another\n", "line 43: this row lacks its score"),
        (table(PAIRS) + "one, more,and another,3\n", "line 43: this row has 4 cells"),
        (table([(*row, 1.5) for row in PAIRS]), "columns 3, 4 could each hold the score"),
        ("just some text\n", "not a table"),
        ("\n", "empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(GloveError, match=cause):
        read_pairs(put(tmp_path / "pairs", content), None)


def test_columns_settle_an_ambiguous_file(tmp_path):
    path = put(tmp_path / "pairs", table([(*row, 1.5) for row in PAIRS]))
    assert read_pairs(path, FileOptions(columns="1,2,3")).scores.tolist() == [row[2] for row in PAIRS]


def test_compare_tests_both_tasks(tmp_path):
    for name, text in {
        "a": vector_text(8),
        "b": vector_text(3),
        "p": sentence_pairs(),
        "t": labelled_texts(),
    }.items():
        put(tmp_path / name, text)
    command = [sys.executable, "-m", "glove_benchmarks.cli", "compare", "a", "b", "--json"]
    output = call([*command, "--sentences", "p", "--classification", "t"], tmp_path, **quick_jobs())
    rows = json.loads(output[output.index("[") :])
    assert [(row["task"], 0 < row["p"] <= 1) for row in rows] == [
        ("sentences", True),
        ("classification", True),
    ]
