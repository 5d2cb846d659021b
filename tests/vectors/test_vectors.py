import pickle

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from glove_core.cli import vector_commands
from glove_core.errors import GloveError
from glove_core.vectors import Vectors
from glove_core.vectors.files import read_vectors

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
    nearest = run("neighbours", tmp_path / "v.bin", "w3", "-n", 2).splitlines()
    assert nearest == [f"{word}\t{cosine:.4f}" for word, cosine in VECTORS.neighbours("w3", 2)]
    assert (
        run("analogy", tmp_path / "v.bin", "w1", "w2", "w3").split()[0]
        == VECTORS.analogy("w1", "w2", "w3")[0][0]
    )
