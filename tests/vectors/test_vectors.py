import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from glove_core.cli import vector_commands
from glove_core.errors import GloveError
from glove_core.vectors import Vectors, search
from glove_core.vectors.files import read_vectors
from glove_core.vectors.search import best_rows

VECTORS = Vectors([f"w{row}" for row in range(50)], np.random.default_rng(0).normal(size=(50, 8)))


def assert_same_ranking(ours, theirs):
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert [cosine for _, cosine in ours] == pytest.approx([cosine for _, cosine in theirs], abs=1e-6)


def test_neighbours_and_analogies_equal_gensims():
    keyed = VECTORS.to_gensim()
    assert_same_ranking(VECTORS.neighbours("w3", 5), keyed.most_similar("w3", topn=5))
    assert_same_ranking(
        VECTORS.analogy("w1", "w2", "w3", 99), keyed.most_similar(["w2", "w3"], ["w1"], topn=99)
    )


def test_similarity_and_the_neighbours_of_a_vector_equal_gensims():
    keyed, vector = VECTORS.to_gensim(), VECTORS["w1"] + VECTORS["w2"]
    assert VECTORS.similarity("w1", "w2") == pytest.approx(keyed.similarity("w1", "w2"), abs=1e-6)
    for query in vector, vector.tolist(), pd.Series(vector):
        assert_same_ranking(VECTORS.neighbours(query, 99), keyed.similar_by_vector(vector, topn=99))


@pytest.mark.parametrize("count", [0, 2, 50])
@pytest.mark.parametrize("n", [3, 99])
def test_nearest_gives_the_neighbours_of_each_query(monkeypatch, count, n):
    monkeypatch.setattr(search, "_COSINES_AT_ONCE", 400)
    words, rows = VECTORS.words[:count], VECTORS.matrix[:count]
    for queries, each in (words, words), (pd.Series(words), words), (rows, rows), (pd.DataFrame(rows), rows):
        for query, indices, cosines in zip(each, *VECTORS.nearest(queries, n), strict=True):
            found = [(VECTORS.words[row], cosine) for row, cosine in zip(indices, cosines, strict=True)]
            assert_same_ranking(found, VECTORS.neighbours(query, n))


def test_nearest_never_holds_all_the_cosines(monkeypatch):
    monkeypatch.setattr(search, "_COSINES_AT_ONCE", 50_000)
    many = Vectors(range(5000), np.random.default_rng(0).normal(size=(5000, 8)))
    tracemalloc.start()
    indices, _ = many.nearest(many.matrix[:1000], 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert indices.ravel().tolist() == list(range(1000)) and peak < 4 * 1000 * 5000 / 10


def test_threads_change_no_answer(monkeypatch):
    alone = VECTORS.neighbours("w3", 99)
    monkeypatch.setattr(search, "_VALUES_PER_THREAD", 56)
    monkeypatch.setattr(search, "_VALUES_PER_BLOCK", 24)
    assert VECTORS.neighbours("w3", 99) == alone


def test_equal_cosines_keep_the_order_of_the_words_at_any_length():
    vectors = Vectors([*"abcde"], np.float32([[np.nan, 1], [2.0**100, 0], [1, 0], [2.0**-100, 0], [4, 0]]))
    assert vectors.neighbours("c", 2) == [("b", 1), ("d", 1)]
    assert vectors.nearest(["c"] * 9, 4)[0].tolist() == [[1, 3, 4, 0]] * 9


def test_a_query_sees_every_change_of_the_matrix():
    vectors = Vectors(["a", "b", "c"], matrix := np.float32([[3, 4], [8, 6], [0, 0]]))
    assert vectors.neighbours("a") == [("b", pytest.approx(0.96)), ("c", 0)]
    matrix /= np.float32([[5], [10], [1]])
    vectors["c"][:] = 30, 40
    assert vectors.neighbours("a") == [("c", pytest.approx(1)), ("b", pytest.approx(0.96))]
    vectors.matrix = np.float16([[1, 0], [0, 2], [-3, 0]])
    assert vectors.neighbours("a") == [("b", 0), ("c", -1)]


def test_an_integer_is_the_word_with_its_digits():
    vectors = Vectors(["7", 0, np.int64(1)], np.float32([[1, 0], [3, 4], [0, 1]]))
    assert vectors.words == ["7", "0", "1"] and vectors[0].tolist() == [3, 4]
    assert np.uint8(7) in vectors and 2 not in vectors and True not in vectors
    assert vectors.lookup(np.array([1, 2]))[1].tolist() == [True, False]
    assert vectors.similarity(7, 0) == pytest.approx(0.6)
    assert vectors.neighbours(7) == vectors.neighbours("7")
    assert vectors.analogy(7, 0, 7) == [("1", pytest.approx(0.8))]
    assert vectors.nearest(np.array([7, 1]), 1)[0].tolist() == [[1], [1]]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: VECTORS.neighbours(np.ones(3)), "a vector of 8 finite numbers"),
        (lambda: VECTORS.neighbours(np.full(8, np.nan)), "a vector of 8 finite numbers"),
        (lambda: VECTORS.neighbours(["w1", "w2"]), "`nearest` takes a list"),
        (lambda: VECTORS.nearest("w1"), "Use a list"),
        (lambda: VECTORS.nearest(["w1", "W2"]), "Did you mean 'w2'"),
        (lambda: VECTORS.nearest(np.eye(9, 8)), "index 8 is zero"),
        (lambda: VECTORS.similarity("w1", None), "a query is None"),
    ],
)
def test_a_bad_query_is_explained(call, cause):
    with pytest.raises(GloveError, match=cause):
        call()


def test_gensim_gets_the_counts_that_are_known():
    counted = Vectors(["the", "tea"], np.eye(2), counts=[3_000_000_000, 7])
    keyed = counted.aligned_to(counted).to_gensim()
    assert [keyed.get_vecattr(word, "count") for word in counted] == [3_000_000_000, 7]
    assert VECTORS.counts is None
    with pytest.raises(GloveError, match="a whole number for each word"):
        Vectors(["the", "tea"], np.eye(2), counts=[3])


def test_accents_match_in_either_form_and_a_missing_word_gets_a_hint():
    vectors = Vectors(["cafe\u0301", "é"], np.eye(2))
    assert vectors.index("café") == 0 and vectors.index("e\u0301") == 1 and "Café" not in vectors
    with pytest.raises(KeyError, match="Did you mean 'café'"):
        vectors["Café"]


def test_a_zero_vector_is_near_nothing():
    vectors = Vectors(["a", "zero", "opposite"], np.array([[1, 0], [0, 0], [-1, 0]]))
    assert vectors.neighbours("a") == [("zero", 0), ("opposite", -1)]
    with pytest.raises(GloveError, match="is zero"):
        vectors.neighbours("zero")


def test_a_pickle_from_release_1_0_loads():
    today = pickle.dumps(VECTORS, protocol=0)
    released = today.replace(b"glove_core.vectors.vectors\n", b"glove_core.vectors\n")
    assert released != today
    assert pickle.loads(released).neighbours("w3") == VECTORS.neighbours("w3")


def test_the_commands_convert_a_file_and_query_it(tmp_path):
    app = typer.Typer()
    for command in (vector_commands.convert, vector_commands.neighbours, vector_commands.analogy):
        app.command()(command)

    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout

    VECTORS.save(tmp_path / "v.glove")
    run("convert", tmp_path / "v.glove", tmp_path / "v.bin")
    run("convert", tmp_path / "v.bin", "-o", tmp_path / "v.txt", "--format", "word2vec", "--limit", 7)
    assert np.array_equal(read_vectors(tmp_path / "v.bin").matrix, VECTORS.matrix)
    assert (tmp_path / "v.txt").read_text().startswith("7 8\nw0 ")
    for _ in range(2):
        run("convert", tmp_path / "v.bin", tmp_path / "v.csv")
    (tmp_path / "notes.txt").write_text("Some notes.\n")
    with pytest.raises(GloveError, match="would be replaced"):
        run("convert", tmp_path / "v.bin", tmp_path / "notes.txt")
    nearest = run("neighbours", tmp_path / "v.bin", "w3", "-n", 2).splitlines()
    assert nearest == [f"{word}\t{cosine:.4f}" for word, cosine in VECTORS.neighbours("w3", 2)]
    assert (
        run("analogy", tmp_path / "v.bin", "w1", "w2", "w3").split()[0]
        == VECTORS.analogy("w1", "w2", "w3")[0][0]
    )


@pytest.mark.parametrize("n", [1, 10, 61, 62, 63, 2000])
def test_the_best_rows_are_those_of_a_full_sort_with_ties_and_nan(n):
    cosines = np.random.default_rng(n).random(1000, np.float32).round(2)
    cosines[::48] = np.nan
    expected = [row for row in np.argsort(-cosines, kind="stable") if row != 5]
    assert best_rows(cosines, n, without=[5]).tolist() == expected[:n]
