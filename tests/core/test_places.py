"""Where files come from and go: streams, corpus folders, and other programs' vocabularies."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from core_samples import GLOVE

import glove_core
from glove_core import GloveError, GloveWarning
from glove_core.cli import commands, vector_commands
from glove_core.console import command_group
from glove_core.count.stanford import RECORD
from glove_core.tokens import Tokens

TINY = {"dim": 2, "iterations": 2, "min_count": 1}
FIT = "fit corpus --dim 2 --iterations 2 --min-count 1"
TEXT = "the cat sat on the mat\nborn in 1999\n"


def glove(line):
    """In this process, so that errors and warnings reach the test as they were raised."""
    program = command_group(
        "", commands.fit, commands.encode, commands.count, commands.train, vector_commands.convert
    )
    program(line.split(), standalone_mode=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    Path("corpus/a.txt").write_text(TEXT)


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_is_written_in_place(name, capfd):
    glove(f"{FIT} -o vectors.txt")
    os.write(1, b"before\n")
    glove(f"{FIT} -o {name} --checkpoint-seconds 0")
    assert capfd.readouterr().out == "before\n" + Path("vectors.txt").read_text()
    assert sorted(path.name for path in Path().iterdir()) == ["corpus", "vectors.txt"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("encode corpus -o -", "cannot be a pipe"),
        ("count tokens -o counts --save-records -", "cannot be a pipe"),
        ("fit corpus -o - --snapshot 1", "named after the output"),
        ("fit corpus -o - --report /dev/stdout", "same path"),
        ("encode corpus -o x --save-vocab x", "same path"),
        ("fit corpus -o corpus/a.txt", "also an input"),
        ("fit corpus -o x --report corpus/a.txt", "also an input"),
        ("encode corpus -o x --save-vocab corpus/a.txt", "also an input"),
    ],
)
def test_an_impossible_output_is_refused_before_any_work(line, cause):
    with pytest.raises(GloveError, match=cause):
        glove(line)
    assert [path.name for path in Path().iterdir()] == ["corpus"]
    assert Path("corpus/a.txt").read_text() == TEXT


def test_an_input_is_known_under_another_name():
    """A hard link stands in for a file system that ignores letter case."""
    Path("other.txt").hardlink_to("corpus/a.txt")
    with pytest.raises(GloveError, match="also an input"):
        glove("encode corpus -o other.txt")


def test_convert_does_not_replace_what_it_reads():
    Path("v.txt").write_text("a 1 2\nb 3 4\n")
    with pytest.raises(GloveError, match="also an input"):
        glove("convert v.txt v.txt --limit 1")
    assert Path("v.txt").read_text() == "a 1 2\nb 3 4\n"


def test_a_snapshot_that_a_resume_passes_over_is_reported():
    glove(f"{FIT} -o v.txt --checkpoint kept")
    with pytest.warns(GloveWarning, match="v.001.txt: not written"):
        glove(f"{FIT} -o v.txt --checkpoint kept --snapshot 1")


def test_token_ids_in_a_pipe_are_explained():
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "w"), pytest.raises(GloveError, match="from a pipe"):
        Tokens(Path(f"/dev/fd/{reading}"))


def test_a_rerun_does_not_read_its_own_output():
    output = Path("corpus/vectors.txt")
    line = f"{FIT} -o {output} --report corpus/run.json --snapshot 1"
    glove(f"{FIT} -o other.txt --checkpoint kept")
    glove(line)
    Path("kept").rename("corpus/left.checkpoint")
    first = output.read_bytes()
    with pytest.warns(GloveWarning, match="earlier run") as warned:
        glove(line)
    assert (output.read_bytes(), len(warned)) == (first, 4)


@pytest.mark.parametrize("name", ["old.txt", "old.vec", "old.bin", "old.glove", "old.txt.gz"])
def test_earlier_outputs_under_any_name_are_left_out_of_a_folder(name):
    glove(f"{FIT} -o first.txt")
    glove(f"{FIT} -o {name} --report run --checkpoint kept")
    glove("encode corpus -o tokens --save-vocab words --min-count 1")
    glove("count tokens -o counts --save-records records")
    outputs = {name, "run", "kept", "tokens", "words", "counts", "records"}
    for output in outputs:
        Path(output).rename(Path("corpus", output))
    with pytest.warns(GloveWarning, match="left out") as warned:
        glove(f"{FIT} -o second.txt")
        assert glove_core.fit("corpus", **TINY).words == glove_core.read_vectors("first.txt").words
    assert {str(each.message).partition(":")[0] for each in warned} == {f"corpus/{each}" for each in outputs}
    assert Path("second.txt").read_bytes() == Path("first.txt").read_bytes()


@pytest.mark.parametrize(
    "ids",
    [
        "3 2\n17 4 9\n4 17 3\n",
        "17 4\n17 9\n4 3\n",
        "17\t4\t9\n4\t9\t3\n",
        "17 250.1 401.9\n4 250.1 272.4\n",
        "17 4 0.581234\n4 9 0.250000\n",
    ],
)
def test_a_corpus_of_numbers_is_no_earlier_output(ids):
    Path("corpus/walks.txt").write_text(ids)
    assert "17" in glove_core.fit("corpus", **TINY).words


def test_a_file_of_vectors_is_read_as_text_if_it_is_named():
    Path("corpus/v.txt").write_text("otter 0.250000 -0.500000\n")
    assert "otter" in glove_core.fit(["corpus/a.txt", "corpus/v.txt"], **TINY).words


@pytest.mark.parametrize(
    "line",
    [
        "fit corpus -o other",
        "fit corpus -o v.txt --report other",
        "fit corpus -o v.txt --save-context other",
        "fit corpus -o v.txt --min-count 1 --checkpoint other",
        "encode -o other corpus/a.txt",
        "encode corpus -o tokens --save-vocab other",
        "count tokens -o other",
        "count tokens -o other --part 1 2",
        "count tokens -o counts --save-records other",
        "train counts -o other",
    ],
)
@pytest.mark.parametrize("text", [TEXT, "17 4 9\n4 9 3\n"])
def test_an_output_does_not_replace_a_file_of_another_kind(line, text):
    Path("other").write_text(text)
    with pytest.raises(GloveError, match=r"other: this (file holds something else|is not a file of)"):
        glove(line)
    assert Path("other").read_text() == text


def test_an_output_replaces_an_empty_file_and_one_of_its_own_kind():
    for name in ("v.txt", "run", "tokens", "words", "counts", "records", "cost"):
        Path(name).touch()
    for _ in range(2):
        glove(f"{FIT} -o v.txt --report run")
        glove("encode corpus -o tokens --save-vocab words --min-count 1")
        glove("count tokens -o counts --save-records records --report cost")
        glove("count tokens -o part --part 1 2 --report cost")
        glove("train counts -o v.txt --dim 3 --iterations 1 --output-format word2vec-binary")
    assert glove_core.read_vectors("v.txt").matrix.shape == (8, 3)
    with pytest.raises(GloveError, match="holds co-occurrence counts, and would be replaced with token ids"):
        glove("encode corpus -o counts")


@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.csv", "v.tsv", "v.csv.gz"])
def test_tiny_vectors_replace_their_own_kind(name):
    Path("tiny.txt").write_text("5 0.3\n7 0.7\n")
    glove_core.Vectors(["5", "7"], np.float32([[0.3], [0.6]])).save(name)
    glove(f"convert tiny.txt -o {name}")
    assert glove_core.read_vectors(name).matrix[1, 0] == np.float32(0.7)


def test_stanford_s_words_stay_apart_when_they_differ_only_in_their_bytes():
    words = ["\u00e9", "e\u0301", "the", "\ufeffthe", "\ufeff"]
    Path("vocab").write_bytes("".join(f"{word} 7\n" for word in words).encode() + b"\xc3 5\n")
    np.array([(1, 6, 2.0), (6, 1, 2.0)], RECORD).tofile("records")
    glove("train records -o vectors.txt --vocab vocab --dim 2 --iterations 1")
    assert glove_core.read_vectors("vectors.txt").words == [*words, "\\xc3"]


def test_numpy_scalars_are_ordinary_settings():
    plain = glove_core.fit("corpus", window=2, symmetric=False, threads=1, **TINY).vectors()
    scalars = glove_core.fit("corpus", window=np.int64(2), symmetric=np.False_, threads=np.int8(1), **TINY)
    assert scalars.vectors().matrix.tobytes() == plain.matrix.tobytes()
    assert list(plain) == plain.words


def test_a_word_is_found_in_an_ascii_locale():
    Path("vectors.txt").write_bytes("café 1 0\nthé 1 0\n".encode())
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = subprocess.check_output([*GLOVE, "neighbours", "vectors.txt", "café".encode()], env=environment)
    assert output.decode() == "thé\t1.0000\n"
