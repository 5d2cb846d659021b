import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from vector_samples import VALUES, WORDS

from glove_core.errors import GloveError
from glove_core.vectors.files import read_vectors
from glove_core.vectors.vectors import Vectors

FORMATS = ["glove", "word2vec", "word2vec-binary", "csv", "tsv", "native"]


def large():
    """Enough rows to cross the reader's and the writer's blocks many times."""
    return Vectors(
        [f"wört{row}" for row in range(4000)], np.random.default_rng(0).normal(size=(4000, 75)) * 30
    )


@pytest.mark.parametrize(("name", "separator"), [("v.csv", ","), ("v.TSV", "\t"), ("v.csv.gz", ",")])
def test_pandas_reads_our_tables_exactly(tmp_path, name, separator):
    words = [",", '"', "null", "a b", "007", "cafe\u0301", '"a"', "x\\"]
    vectors = Vectors(words, np.random.default_rng(0).normal(size=(8, 3)) * [1e-9, 1, 1e12])
    vectors.save(tmp_path / name)
    frame = pd.read_csv(tmp_path / name, sep=separator, index_col="word", keep_default_na=False)
    for back in Vectors(frame.index, frame), read_vectors(tmp_path / name):
        assert back.words == words and np.array_equal(back.matrix, vectors.matrix)


def test_words_that_are_fractions_come_back_from_a_table(tmp_path):
    Vectors(["0.5", "2.0"], np.eye(2)).save(tmp_path / "v.csv")
    assert read_vectors(tmp_path / "v.csv").words == ["0.5", "2.0"]


def test_saving_expands_the_home_folder_and_keeps_the_mode(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "v.txt").touch(0o600)
    Vectors(WORDS, VALUES).save("~/v.txt")
    assert read_vectors("~/v.txt").words == WORDS and (tmp_path / "v.txt").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["v.txt", "v.vec", "v.bin", "v.glove", "v.bin.gz", "v.csv"])
def test_a_large_file_round_trips_and_a_limit_keeps_its_top(tmp_path, name):
    vectors = large()
    vectors.save(tmp_path / name)
    back = read_vectors(tmp_path / name)
    assert back.words == vectors.words
    np.testing.assert_allclose(
        back.matrix, vectors.matrix, rtol=0, atol=1e-6 if "v.t" in name or "vec" in name else 0
    )
    assert np.array_equal(read_vectors(tmp_path / name, limit=1234).matrix, back.matrix[:1234])


@pytest.mark.parametrize(
    ("name", "options"), [("v.txt", {"no_header": True}), ("v.vec.gz", {}), ("v.bin", {"binary": True})]
)
def test_gensim_loads_what_we_write_and_we_load_what_it_writes(tmp_path, name, options):
    Vectors(WORDS, VALUES).save(tmp_path / name)
    keyed = KeyedVectors.load_word2vec_format(tmp_path / name, **options)
    assert keyed.index_to_key == WORDS and np.array_equal(keyed.vectors, VALUES)
    keyed.save_word2vec_format(tmp_path / "theirs", binary="binary" in options)
    assert np.array_equal(read_vectors(tmp_path / "theirs").matrix, VALUES)


@pytest.mark.parametrize("largest", [9e8, 3e38])
def test_text_is_what_printf_writes(tmp_path, largest):
    scattered = np.random.default_rng(0).normal(size=500) * np.logspace(-9, 7, 500)
    values = np.float32([0, -0.0, -1e-9, 1 / 128, 3 / 128, 0.9999996, 10, -largest, *scattered])
    Vectors(["a"], values[None]).save(tmp_path / "v.txt")
    assert (tmp_path / "v.txt").read_text() == "a" + "".join(
        f" {value:f}" for value in values.tolist()
    ) + "\n"


@pytest.mark.parametrize(
    ("words", "value", "name", "message"),
    [
        (["a\nb"], 1, "v.glove", "line break"),
        ([""], 1, "v.txt", "empty"),
        (["new york"], 1, "v.bin", "cannot hold the space"),
        (["a "], 1, "v.txt", "would lose"),
        (["route 66"], 1, "v.txt", "misread"),
        (["a", "a"], 1, "v.txt", "two vectors"),
        (["a"], np.nan, "v.txt", "not finite"),
        (["a", "b", "c 0.500000"], 1, "v.txt", "one of its numbers"),
        (["a\tb"], 1, "v.tsv", "control character"),
        (["a"], 1, "v.pt", "not written as .pt"),
        (["a"], 1, "v.jsonl.gz", "not written as .jsonl"),
        (["a"], 1, "v.zip", "not written as .zip"),
    ],
)
def test_what_could_not_be_read_back_is_not_written(tmp_path, words, value, name, message):
    with pytest.raises(GloveError, match=message):
        Vectors(words, np.full((len(words), 2), value)).save(tmp_path / name)
    assert not list(tmp_path.iterdir())


ODD_WORDS = st.text(st.sampled_from('aé1.-e \t\r\0\x85\xa0\ufeff#,;\\"'), min_size=1, max_size=4)


@pytest.mark.filterwarnings("ignore::glove_core.errors.GloveWarning")
@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(ODD_WORDS, min_size=1, max_size=4, unique=True), st.sampled_from(FORMATS), st.data())
def test_whatever_is_written_is_read_back(tmp_path_factory, words, format, data):
    shape = (len(words), data.draw(st.integers(1, 3)))
    matrix = data.draw(arrays(np.float32, shape, elements=st.floats(-(2.0**40), 2.0**40, width=32)))
    path = tmp_path_factory.getbasetemp() / "round-trip"
    try:
        Vectors(words, matrix).save(path, format)
    except GloveError:
        assert not all(word.isalnum() for word in words)
        return
    back = read_vectors(path)
    assert back.words == words
    np.testing.assert_allclose(back.matrix, matrix, atol=1e-6)
