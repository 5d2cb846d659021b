import bz2
import gzip
import lzma
import re
import struct
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from vector_samples import VALUES, WORDS

from glove_core.errors import GloveError, GloveWarning
from glove_core.files.store import write_store
from glove_core.vectors.files import read_vectors

WITHOUT_WARNINGS = pytest.mark.filterwarnings("error::glove_core.errors.GloveWarning")

TEXT = "the 0.5 -1.25\ncafé 2 1e-3\nnan 3.0 +4\n1999 .5 6.\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "vectors.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_vectors(path, **options)

    return read


def binary(end=b"\n", header=b"4 2\n", values=VALUES):
    return header + b"".join(
        w.encode() + b" " + row.tobytes() + end for w, row in zip(WORDS, values, strict=True)
    )


def table(header, row):
    """`row` is a template, with the word, its two numbers, a row number and a count."""
    cells = (line.split() for line in TEXT.splitlines())
    rows = (row.format(w=w, x=x, y=y, n=n, count=900 // (n + 1)) for n, (w, x, y) in enumerate(cells))
    return "\n".join([header, *rows, ""]).lstrip("\n")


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
    "ids": table("word_id,word,d1,d2", "{n},{w},{x},{y}"),
    "counts": table("word,count,d1,d2", "{w},{count},{x},{y}"),
    "counts between spaces": table("word freq 0 1", "{w} {count} {x} {y}"),
    "counts last": table("Token;x;y;Frequency", "{w};{x};{y};{count}"),
    "notes": table("label\tword\tpos\tcluster\tV1\tV2", "food\t{w}\tNOUN\t{n}\t{x}\t{y}"),
    "axes and a label": table("word,y,x,cluster", "{w},{y},{x},{n}"),
    "shuffled": table("d10,word,d9", "{y},{w},{x}"),
    "numbered classes": table(",label,0,1", "{w},{n},{x},{y}"),
    "one name for the numbers": table("word\tvector", "{w}\t{x}\t{y}"),
    "an index of floats": table(",word,0.0,1.0", "{n}.0,{w},{x},{y}"),
    "words last": table("d1,d2,Wort", "{x},{y},{w}"),
    "two indexes": table(",Unnamed: 0,term,0,1", "{n},{n},{w},{x},{y}"),
    "an index and no header": table("", "{n}\t{w}\t{x}\t{y}"),
    "titles": table("My vectors,,\n,,\nword,x,y", "{w},{x},{y}"),
    "excel's separator": table("sep=;\nword;x;y", '"{w}";"{x}";"{y}"'),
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


@pytest.mark.parametrize(
    ("words", "row"),
    [
        (["at home.org", "route 66", "1 1/2"], "{} 0.25 -1.5"),
        (["web 2.0", "to infinity", "at -1"], "{} 0.250000 -1.500000"),
        (["web 2.0", "user 1", "user 2"], "{}\t0.25\t-1.5"),
    ],
)
@pytest.mark.parametrize("plain", [0, 200])
@WITHOUT_WARNINGS
def test_a_word_may_end_in_a_number_that_is_unlike_the_vector_s(read, words, row, plain):
    words = [*(f"w{n}" for n in range(plain + 5)), *words]
    vectors = read("".join(row.format(word) + "\n" for word in words))
    assert vectors.words == words and (vectors.matrix == [0.25, -1.5]).all()


@pytest.mark.parametrize("words", [['"a"', '"b"'], ["0.5", "1.5"], ["0 a", "1 b"], ["word", "a,1,2"]])
@WITHOUT_WARNINGS
def test_text_with_six_decimals_is_never_taken_for_a_table(read, words):
    assert read("".join(f"{word} 0.000000 1.000000\n" for word in words)).words == words


@pytest.mark.parametrize("options", [{}, {"sep": "\t"}, {"sep": " "}, {"sep": ";", "decimal": ","}])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("words", [["the", ",", '"', "new york", "#", "\\", "null"], ["7", "12", "3"]])
@WITHOUT_WARNINGS
def test_what_pandas_writes_is_read(read, words, header, options):
    matrix = np.random.default_rng(0).normal(size=(len(words), 3)).astype(np.float32)
    vectors = read(pd.DataFrame(matrix, pd.Index(words, name="item")).to_csv(header=header, **options))
    assert vectors.words == words and np.array_equal(vectors.matrix, matrix)


@WITHOUT_WARNINGS
def test_text_is_not_taken_for_binary_numbers(read):
    assert read("é 12345678901234.000000 12345678901234.000000\n").words == ["é"]


def test_two_whole_numbers_above_rows_of_one_are_a_row(read):
    assert read("2 3\n4 5\na 6\n").words == ["2", "4", "a"]
    assert read("2 1\n4 5\na 6\n").words == ["4", "a"]


@pytest.mark.parametrize(
    ("content", "message", "words"),
    [
        ("a 1 2\n\nb 3 4\na 5 6\n", "line 4: 'a' is repeated", ["a", "b"]),
        ("a 1 2\nb 0 0\n", "line 2: the vector of 'b' is zero", ["a", "b"]),
        ("a 1 2\n 3 4\nb 5 6\n", "line 2: skipped a row that has no word", ["a", "b"]),
        ("1 2\na 1 2\n<unk> 3 4\n", "promises 1 words; read all 2", ["a", "<unk>"]),
        ("3 2\na 1 2\n  3 4\nb 5 6\n", "line 3: skipped a row that has no word", ["a", "b"]),
        (
            b"2 2\na " + np.float32([1, 2]).tobytes() + b"\n " + VALUES[0].tobytes(),
            "row 2, which has no word",
            ["a"],
        ),
        ("word,x,y\na,1,2\n,3,4\nb,5,6\n", "line 3: skipped a row that has no word", ["a", "b"]),
        (b"caf\xc3\xa9 1 2\ncut\xc3 1 2\n", "cut within a character", ["café", "cut\ufffd"]),
    ],
)
def test_doubtful_rows_are_reported(read, content, message, words):
    with pytest.warns(GloveWarning, match=message):
        vectors = read(content)
    assert vectors.words == words and vectors.matrix[0, 0] == 1 and len(vectors.matrix) == len(words)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("0 50\n", "no vectors"),
        ("a 1 2\nb 3 4\nc 5", "line 3: the row for 'c' has 1 numbers"),
        ("a 1\nb 3 4\nc 5 6\n", "line 1: the row for 'a' has 1 numbers"),
        ("a 1 2\nb 3 4\nc x 6\n", "line 3: 'x' stands where"),
        (
            "a 0.1 0.2\nwater 0.5 0.25 -1.5\nc 0.3 0.4\n",
            "line 2: .* more than 2 numbers, unless .*'water 0.5'",
        ),
        ("a 0.100000 0.200000\nc 0.300000 0.400000\nwater 0.5 0.250000 -1.500000\n", "line 3: .* more than"),
        ("water 0 0.25 -1.5\nb 0.1 0.2\nc 0.3 0.4\n", "line 1: the row for 'water' has more"),
        ("3 1\na 0.100000\nb 0.200000\nc 0.300000 0.400000\n", "line 4: the row for 'c' has more"),
        ("a\t0.1\t0.2\nb\t0.3\t0.4\nc\t0.5\t0.6\t0.7\n", "line 3: the row for 'c' has more"),
        ("a 1 2\nb 3 4\nroute 66 1 2\n", "line 3: .* unless its word is 'route 66'"),
        ("a 0.1 0.2\nb 0.3 0.4c 0.5 0.6\nd 0.7 0.8\n", "line 2: the row for 'b' has more"),
        ("a,0.1,0.2\nb,0.3,0.4,0.5\nc,0.6,0.7\n", "line 2: the row has 4 cells"),
        ("a,0.1\nb,0.3,0.4,0.5\nc,0.6,0.7,0.8\n", "line 1: the row has 2 cells"),
        ("word,x,y\na,0.1,0.2\nb,,0.4\n", "line 3: an empty cell stands"),
        ("a 0.1,0.2,0.3\nb 0.4,0.5,0.6\n", "both a word and a number"),
        ("a 1.250000 0.500000\nb 0.750000 2.5", "line 2: the file seems cut short"),
        ("word,x,y\na,1.2500,0.5000\nb,0.7500,2", "line 3: the file seems cut short"),
        ("word,bias,d1,d2\na,0.9,0.1,0.2\nb,0.8,0.3,0.4\n", "the column 'bias' may be a dimension"),
        ("word,,d2,d3\na,0.9,0.1,0.2\nb,0.8,0.3,0.4\n", "column 2 may be a dimension"),
        ("\t0.1\t0.2\n\t0.3\t0.4\n", "numbers and no words"),
        ("word,seen,warm,soft\na,900,0.1,0.2\nb,8,0.3,0.4\n", "the column 'seen' seems to hold counts"),
        ("a 900 0.1 0.2\nb 8 0.3 0.4\n", "column 2 seems to hold counts"),
        ("a,0.1,0.2,900\nb,0.3,0.4,8\n", "column 4 seems to hold counts"),
        ("de,en,x,y\nEis,ice,0.1,0.2\nTee,tea,0.3,0.4\n", "'de' and the column 'en' both hold text"),
        ("a 1 2\nb 3 4\na 5 6\nb 7 8\n", "line 3: 2 of the 2 words, such as 'a', have a second"),
        ("2 20000\n水 0:0.5 17:1.25\n冰 3:2e-3\n", "sparse vectors"),
        ("tea 1:0.5 17:1.25\nice 3:2\n", "sparse vectors"),
        ("2 2\n水 [0.5|1.25]\n冰 [0.125|2]\n", "line 2: the text below the header"),
        pytest.param(binary(values=VALUES.astype(">f4")), "big-endian", id="big-endian"),
        pytest.param(binary(b"", values=(VALUES / 7).astype(">f4")), "big-endian", id="big-endian, close"),
        pytest.param(binary(values=VALUES / np.float64(7)), "float32", id="float64"),
        pytest.param(VALUES.astype("<f8").tobytes(), "Stanford's glove -binary.*vectors.txt", id="Stanford"),
        pytest.param((VALUES / 7).tobytes(), "binary numbers and no words", id="bare float32"),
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
        ("word,x,y,idf\na,0.1,0.2,1.5\nb,0.3,0.4,2.5\n", "the column 'idf' may be a dimension"),
        ("word,w,x,y\na,1,0,2\nb,3,1,0\n", "the column 'w' may be a dimension"),
        ("".join(f"w{n},{n % 3},0.5,0.25\n" for n in range(12)), "column 2 seems to hold counts or ids"),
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


def test_other_words_have_their_encoding_guessed_or_are_refused_by_line(read):
    words = ["который", "человек", "время", "дело", "жизнь", "работа", "слово", "место", "вопрос", "страна"]
    content = "".join(f"{word} 1 2\n" for word in ["ok", *words]).encode("cp1251")
    with pytest.warns(GloveWarning, match="not UTF-8"):
        assert read(content).words[1:] == words
    with pytest.raises(GloveError, match=r"line 2: .* not valid utf-8"):
        read(content, encoding="utf-8")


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


def test_numbers_are_parsed_as_python_parses_them(read):
    values = np.random.default_rng(0).normal(size=300) * np.logspace(-44, 37, 300)
    fields = [format(value, style) for value in values for style in ("", "e", ".3G", ".25f")]
    vectors = read("".join(f"w{row} 1 {field}\n" for row, field in enumerate(fields)))
    assert np.array_equal(vectors.matrix[:, 1], np.float32([float(field) for field in fields]))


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
