"""Whatever is passed to the public functions gives a result or a GloveError."""

import inspect
import io
from contextlib import suppress

import numpy as np
import pytest

from glove_core import GloveError, GloveWarning, Vectors, fit, fit_matrix, fit_texts, read_vectors, tokenize

VECTORS = Vectors(["a", "b", "c"], np.eye(3))
ODD_VALUES = [
    None,
    True,
    -1,
    2.5,
    np.nan,
    1j,
    "",
    "10",
    "a\0",
    b"x",
    [],
    [None],
    {"a": 1},
    np.ones(2),
    io.StringIO(),
    len,
]
SMALL = {"dim": 2, "iterations": 1, "threads": 1}
CALLS = [
    (fit, {"corpus": "corpus.txt", "min_count": 1, **SMALL}),
    (fit_matrix, {"matrix": np.ones((2, 2)), **SMALL}),
    (fit_texts, {"texts": ["a b"], "min_count": 1, **SMALL}),
    (tokenize, {"text": "a"}),
    (VECTORS.lookup, {"words": ["a"]}),
    (VECTORS.aligned_to, {"other": VECTORS}),
    (read_vectors, {"path": "vectors.txt"}),
    (Vectors, {"words": ["a"], "matrix": [[1]]}),
    (VECTORS.__getitem__, {"word": "a"}),
    (VECTORS.__contains__, {"word": "a"}),
    (VECTORS.neighbours, {"word": "a"}),
    (VECTORS.analogy, {"a": "a", "b": "b", "c": "c"}),
    (VECTORS.save, {"path": "saved.txt"}),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.txt").write_text("a b c\n")
    (tmp_path / "vectors.txt").write_text("a 1 2\n")


@pytest.mark.parametrize(("function", "good"), CALLS, ids=[function.__name__ for function, _ in CALLS])
def test_no_argument_of_any_type_gives_another_exception(function, good):
    function(**good)
    for name in inspect.signature(function).parameters:
        for value in ODD_VALUES:
            with suppress(GloveError):
                function(**{**good, name: value})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fit([["a"], ["new york"]]), "'new york' in item 2"),
        (lambda: fit([["a"], "a b"]), "item 2 .* not a list"),
        (lambda: fit([{"a", "b"}]), "item 1 .* not a list"),
        (lambda: fit([]), "no tokens"),
        (lambda: fit(["a line of a file\n"]), "not a path.*line.split"),
        (lambda: fit(["Is this a sentence?"]), "not a path.*line.split"),
        (lambda: fit("corpus.txt", alpha=1e40), "alpha is"),
        (lambda: fit("corpus.txt", x_max="10"), "x_max is '10'"),
        (lambda: fit("corpus.txt", threads=1.5), "whole number"),
        (lambda: fit("corpus.txt", symmetric="no"), "True or False"),
        (lambda: fit_matrix(np.array([[1, -1], [0, 1]])), r"cell \(0, 1\)"),
        (lambda: fit("corpus.txt", memory=8000), "as in 8000M"),
        (lambda: fit_matrix(np.triu(np.ones((3, 3)), 1)), r"X \+ X\.T"),
        (lambda: fit_matrix(np.tril(np.ones((3, 3)))), r"X \+ X\.T"),
        (lambda: fit_matrix(np.ones((2, 3))), "square"),
        (lambda: fit_matrix(np.ones((2, 2)) * 1j), "real numbers"),
        (lambda: fit_matrix(np.ones((2, 2)), ["a", "a"]), "repeated"),
        (lambda: fit_matrix(np.ones((2, 2)), {"b": 1, "a": 0}), "order of the rows"),
        (lambda: Vectors("ab", np.eye(2)), "Use a list"),
        (lambda: VECTORS[0], "use .matrix"),
    ],
)
def test_bad_input_is_explained(call, cause):
    with pytest.raises(GloveError, match=cause):
        call()


def test_progress_is_shown_only_for_the_call_that_asks_for_it(capsys):
    fit("corpus.txt", min_count=1, progress=True, **SMALL)
    said = capsys.readouterr()
    assert "3 tokens" in said.err and "the preset best chose" in said.err and "after 1 iterations" in said.err
    fit("corpus.txt", min_count=1, **SMALL)
    assert capsys.readouterr() == ("", "")


def test_gensim_gets_the_counts_of_the_corpus():
    vectors = fit([["a", "b", "a"]], min_count=1, **SMALL).vectors().to_gensim()
    assert [vectors.get_vecattr(word, "count") for word in "ab"] == [2, 1]
    assert fit_matrix(np.ones((2, 2)), **SMALL).vectors().counts is None


def test_only_a_word_with_neither_text_nor_a_start_is_said_to_stay_random(tmp_path):
    (tmp_path / "vocab").write_text("a\nb\nkept\nlost\n")
    start = Vectors(["a", "kept"], [[1, 0], [0.5, -2]])
    with pytest.warns(GloveWarning, match="^1 of the vocabulary's words, such as 'lost'"):
        model = fit("corpus.txt", vocab="vocab", init=start, **SMALL)
    assert model.vectors()["kept"] == pytest.approx([0.5, -2])


def test_the_keywords_mean_what_the_options_do(tmp_path):
    (tmp_path / "lines").write_text('{"a": b }\n')
    model = fit("lines", format="text", tokenizer="whitespace", min_count=1, max_vocab=0, **SMALL)
    assert model.words == ["b", '{"a":', "}"]


def test_token_lists_have_one_spelling_of_an_accent():
    assert fit([["café", "cafe\u0301", "au"]], min_count=1, **SMALL).words == ["café", "au"]
