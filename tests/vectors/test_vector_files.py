import bz2
import gzip
import lzma
import re
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from glove_core.errors import GloveError, GloveWarning
from glove_core.files.store import write_store
from glove_core.vectors.files import read_vectors
from glove_core.vectors.vectors import Vectors

WITHOUT_WARNINGS = pytest.mark.filterwarnings("error::glove_core.errors.GloveWarning")

TEXT = "the 0.5 -1.25\ncafé 2 1e-3\nnan 3.0 +4\n1999 .5 6.\n"
WORDS, VALUES = ["the", "café", "nan", "1999"], np.float32([[0.5, -1.25], [2, 0.001], [3, 4], [0.5, 6]])
FORMATS = ["glove", "word2vec", "word2vec-binary", "native"]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "vectors.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_vectors(path, **options)

    return read


def binary(end=b"\n", header=b"4 2\n"):
    return header + b"".join(
        w.encode() + b" " + row.tobytes() + end for w, row in zip(WORDS, VALUES, strict=True)
    )


def large():
    """Enough rows to cross the reader's and the writer's blocks many times."""
    return Vectors(
        [f"wört{row}" for row in range(4000)], np.random.default_rng(0).normal(size=(4000, 75)) * 30
    )


SAVED_AS = {
    "plain": TEXT,
    "header": "4 2\n" + TEXT,
    "fasttext": "4 2\n" + TEXT.replace("\n", " \n"),
    "bom and crlf": "\ufeff4 2\r\n" + TEXT.replace("\n", "\r\n"),
    "bom alone": "\ufeff" + TEXT,
    "cr": TEXT.replace("\n", "\r"),
    "tabs": TEXT.replace(" ", "\t"),
    "aligned": "  " + TEXT.replace(" ", "   "),
    "empty lines": "\n" + TEXT.replace("\n", "\n \n"),
    "no final newline": TEXT.rstrip(),
    "decimal commas": TEXT.replace(".", ","),
    "utf-16": TEXT.encode("utf-16"),
    "csv": TEXT.replace(" ", ","),
    "padded csv": TEXT.replace(" ", ", "),
    "spreadsheet": "\ufeffword;x;y;\r\n"
    + TEXT.replace(" ", ";").replace(".", ",").replace("\n", ";\r\n;;;\r\n"),
    "pandas": "word 0 1\n" + TEXT,
    "pandas csv": ",0,1\n" + TEXT.replace(" ", ","),
    "pandas tsv": "\t0\t1\n" + TEXT.replace(" ", "\t"),
    "pandas with an index": ",word,0,1\n"
    + "".join(f"{n},{row.replace(' ', ',')}\n" for n, row in enumerate(TEXT.splitlines())),
    "r": '"V1" "V2"\n' + re.sub(r"(?m)^(\S+)", r'"\1"', TEXT),
    "r csv": '"","V1","V2"\n' + re.sub(r"(?m)^(\S+)", r'"\1"', TEXT).replace(" ", ","),
    "binary": binary(),
    "binary without newlines": binary(b""),
    "gzip": gzip.compress(binary()),
    "bz2": bz2.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
}


@pytest.mark.parametrize("name", SAVED_AS)
@WITHOUT_WARNINGS
def test_a_file_reads_the_same_however_it_was_saved(read, name):
    vectors = read(SAVED_AS[name])
    assert vectors.words == WORDS and np.array_equal(vectors.matrix, VALUES)


@pytest.mark.parametrize("header", ["", "7 2\n"])
@WITHOUT_WARNINGS
def test_only_line_feeds_end_rows_and_the_last_fields_are_the_numbers(read, header):
    words = ["new york", "a\xa0b", "\x85", "a\u2028b", ". . .", "<unk>", "a\fb"]
    vectors = read(header + "".join(f"{word} {row} 1\n" for row, word in enumerate(words)))
    assert vectors.words == words and vectors.matrix[:, 0].tolist() == list(range(7))


def test_two_whole_numbers_above_rows_of_one_are_a_row(read):
    assert read("2 3\n4 5\na 6\n").words == ["2", "4", "a"]
    assert read("2 1\n4 5\na 6\n").words == ["4", "a"]


@pytest.mark.parametrize(
    ("content", "message", "words"),
    [
        ("a 1 2\n\nb 3 4\na 5 6\n", "line 4: 'a' is repeated", ["a", "b"]),
        ("a 1 2\nb 0 0\n", "line 2: the vector of 'b' is zero", ["a", "b"]),
        ("route 66 1 2\nb 3 4\nc 5 6\n", "line 1: took 'route 66' for a word", ["route 66", "b", "c"]),
        ("a 1 2\n 3 4\nb 5 6\n", "line 2: skipped a row that has no word", ["a", "b"]),
        ("1 2\na 1 2\n<unk> 3 4\n", "promises 1 words; read all 2", ["a", "<unk>"]),
        ("a 1.250000 2.5", "may be cut short", ["a"]),
        ("café 1 2\n".encode("latin-1"), "not UTF-8.*--encoding", ["café"]),
        ("3 2\na 1 2\n  3 4\nb 5 6\n", "line 3: skipped a row that has no word", ["a", "b"]),
        (
            b"2 2\na " + np.float32([1, 2]).tobytes() + b"\n " + VALUES[0].tobytes(),
            "row 2, which has no word",
            ["a"],
        ),
        (b"caf\xc3\xa9 1 2\ncut\xc3 1 2\n", "line 2: .* not valid utf-8.*--encoding", ["café", "cut\ufffd"]),
    ],
)
def test_doubtful_rows_are_reported(read, content, message, words):
    with pytest.warns(GloveWarning, match=message):
        vectors = read(content)
    assert vectors.words == words and vectors.matrix[0, 0] in (1, 1.25) and len(vectors.matrix) == len(words)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("0 50\n", "no vectors"),
        ("a 1 2\nb 3 4\nc 5", "line 3: the row for 'c' has 1 numbers"),
        ("a 1\nb 3 4\nc 5 6\n", "line 1: the row for 'a' has 1 numbers"),
        ("a 1 2\nb 3 4\nc x 6\n", "line 3: 'x' stands where"),
        ("a 1 2\nb nan 4\n", "line 2: the vector of 'b' .* not finite"),
        ("a 1 2\n\nb 1e99 4\n", "line 3: the vector of 'b' .* not finite"),
        ("1000000000 2\n" + TEXT, "promises 1,000,000,000 words"),
        ("60000000 2\n" + TEXT, "there are 4"),
        ("4 3\n" + TEXT, "promises 3 dimensions"),
        (binary(header=b"4 1000000000\n"), "1,000,000,000 dimensions"),
        (binary(header=b"4 3\n"), "header|cut short"),
        (binary()[:-4], "cut short in row 4"),
        (gzip.compress(TEXT.encode())[:-6], "truncated"),
        ("Some prose,\nand no numbers.\n", "not a file of word vectors"),
        (b"\x80\x04\x95 a pickle", "this is a pickle.*save_word2vec_format"),
        (struct.pack("<3i", 793712314, 12, 100) + bytes(99), "fastText model.*load_facebook_vectors"),
        (struct.pack("<9i", 100, 5, 5, 5, 5, 1, 2, 2, 2_000_000), "fastText model"),
        (b"\x93NUMPY\x01\x00", "a NumPy array"),
        ("0.1\t0.2\t0.3\n-0.4\t0.5\t0.6\n", "numbers and no words"),
        ("x,y\n0.1,0.2\n0.4,0.5\n", "numbers and no words"),
        pytest.param("a 1 2\nb 3 4\n" + "x" * (2 << 20), "line 3: a line is longer", id="endless line"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(GloveError, match=message):
        read(content)


@pytest.mark.parametrize("end", [b"", b"\n"])
@pytest.mark.parametrize("word", ["a b", "new york", "el rey", "la paz", "los angeles", "sao tomé e"])
def test_a_binary_word_with_a_space_is_refused_by_its_row(read, word, end):
    rows = np.random.default_rng(0).normal(size=(3, 10)).astype("<f4")
    body = b"".join(
        w.encode() + b" " + row.tobytes() + end for w, row in zip(["a", word, "z"], rows, strict=True)
    )
    with pytest.raises(GloveError, match=f"row 2 seems to have the word '{word[:3]}"):
        read(b"3 10\n" + body)


@WITHOUT_WARNINGS
def test_an_encoding_is_for_words_that_are_not_utf_8(read):
    for encoding in "gbk", "utf-8":
        assert read("猫 1 2\n狗 3 4\n".encode(encoding), encoding="gbk").words == ["猫", "狗"]


def test_saving_expands_the_home_folder_keeps_the_mode_and_warns_of_a_misleading_suffix(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "v.txt").touch(0o600)
    Vectors(WORDS, VALUES).save("~/v.txt")
    assert read_vectors("~/v.txt").words == WORDS and (tmp_path / "v.txt").stat().st_mode & 0o777 == 0o600
    with pytest.warns(GloveWarning, match=".pt promises another format"):
        Vectors(WORDS, VALUES).save(tmp_path / "v.pt")


def test_a_member_chooses_among_the_files_of_a_zip(tmp_path):
    path = tmp_path / "set.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", "Some vectors.")
        archive.writestr("set/a.txt", TEXT)
    assert read_vectors(path).words == WORDS
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("set/b.txt", "other 1 2\n")
    assert read_vectors(path, member="b.txt").words == ["other"]
    for member in (None, "c.txt"):
        with pytest.raises(GloveError, match=r"--member: .*set/a.txt, set/b.txt"):
            read_vectors(path, member=member)


@pytest.mark.parametrize("name", ["v.txt", "v.vec", "v.bin", "v.glove", "v.bin.gz"])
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


def test_numbers_are_parsed_as_python_parses_them(read):
    values = np.random.default_rng(0).normal(size=300) * np.logspace(-44, 37, 300)
    fields = [format(value, style) for value in values for style in ("", "e", ".3G", ".25f")]
    vectors = read("".join(f"w{row} 1 {field}\n" for row, field in enumerate(fields)))
    assert np.array_equal(vectors.matrix[:, 1], np.float32([float(field) for field in fields]))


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
        (["a"], 1, "v.zip", "not written as .zip"),
    ],
)
def test_what_could_not_be_read_back_is_not_written(tmp_path, words, value, name, message):
    with pytest.raises(GloveError, match=message):
        Vectors(words, np.full((len(words), 2), value)).save(tmp_path / name)
    assert not list(tmp_path.iterdir())


ODD_WORDS = st.text(st.sampled_from("aé1.-e \t\r\0\x85\xa0\ufeff#"), min_size=1, max_size=4)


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


def test_version_1_of_the_native_format_still_opens_even_compressed(read):
    stored = Path(__file__).with_name("version1.glove").read_bytes()
    for content in (stored, gzip.compress(stored)):
        assert read(content).words == WORDS and np.array_equal(read(content).matrix, VALUES)
    with pytest.raises(GloveError, match="damaged"):
        read(stored.replace(b"the", b"she"))


def test_a_newer_native_format_is_refused(tmp_path):
    with write_store(tmp_path / "v.glove", "vectors", 2):
        pass
    with pytest.raises(GloveError, match="Upgrade"):
        read_vectors(tmp_path / "v.glove")
