import sys

import numpy as np
import pytest
from core_samples import as_text, encode, lines_of, naive_vocabulary, zipf_lines
from hypothesis import given, settings
from hypothesis import strategies as st

from glove_core import GloveError, GloveWarning, tokens
from glove_core.encode import line_selection, shards, word_choice
from glove_core.encode import merging as encoding
from glove_core.text.vocabulary_files import read_vocabulary
from glove_core.vocabulary import Vocabulary, write_vocabulary

# Lengths on both sides of the eight bytes that the table keeps inline, and shared prefixes and suffixes.
WORDS = [
    "a",
    "b",
    "a\x0cb",
    "\0",
    "a\0",
    "é",
    "a\xa0b",
    "<unk>",
    "sevenn7",
    "eight888",
    "eight8888",
    "x" * 17,
    "x" * 16,
]
LINES = st.lists(st.lists(st.sampled_from(WORDS), max_size=9), min_size=1, max_size=12).filter(any)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(LINES, st.integers(1, 4))
def test_tokens_are_those_of_the_text_for_any_shards(tmp_path_factory, lines, parts):
    encoded = encode(tmp_path_factory.mktemp("encode"), lines, shards=parts)
    assert encoded.vocabulary.words == naive_vocabulary(lines)
    assert lines_of(encoded) == [line for line in lines if line]
    assert encoded.total == encoded.kept == encoded.vocabulary.counts.sum() == sum(map(len, lines))


@pytest.mark.parametrize(
    "options", [{}, {"max_vocab": 700}, {"drop_repeated_lines": True, "limits": {0: 30_001}}]
)
def test_bytes_do_not_depend_on_shards_or_memory(tmp_path, monkeypatch, options):
    lines = zipf_lines(2000, 50_000) * 2 + zipf_lines(1000, 50_000, seed=1)
    roomy = encode(tmp_path, lines, "roomy", min_count=2, **options)
    monkeypatch.setattr(shards, "_PIECE_BYTES", 5000)
    monkeypatch.setattr(shards, "LARGEST_TABLE_BYTES", 100_000)
    monkeypatch.setattr(word_choice, "LARGEST_SHARE_BYTES", 100_000)
    monkeypatch.setattr(line_selection, "LARGEST_SHARE_BYTES", 5000)
    tight = encode(tmp_path, lines, "tight", shards=3, min_count=2, **options)
    assert len(shards.open_segments(tmp_path / "tight-0")) > 5
    assert tight.path.read_bytes() == roomy.path.read_bytes()


def test_the_shards_are_read_as_often_for_many_shares_as_for_one(tmp_path, monkeypatch):
    reads, spellings = [], shards.Segment.spellings
    monkeypatch.setattr(shards.Segment, "spellings", lambda segment: reads.append(1) or spellings(segment))
    lines = zipf_lines(2000, 50_000)
    encode(tmp_path, lines, "one", shards=3, drop_repeated_lines=True)
    for_one = len(reads)
    for module in word_choice, line_selection:
        monkeypatch.setattr(module, "LARGEST_SHARE_BYTES", 5000)
    encode(tmp_path, lines, "many", shards=3, drop_repeated_lines=True)
    assert len(reads) == 2 * for_one


@pytest.mark.parametrize("done", range(1, 4))
def test_an_interrupted_merge_goes_on_after_its_last_step(tmp_path, monkeypatch, done):
    steps, lines = ["find_repeats", "select_lines", "choose_words", "_write_tokens"], zipf_lines(300, 500) * 2
    options = {"shards": 2, "drop_repeated_lines": True, "checkpoints": tmp_path / "kept"}
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(encoding, steps[done], lambda *_: sys.exit())
        encode(tmp_path, lines, **options)
    with monkeypatch.context() as patch:
        for step in steps[:done]:
            patch.delattr(encoding, step)
        resumed = encode(tmp_path, lines, **options)
    whole = encode(tmp_path, lines, "whole", drop_repeated_lines=True)
    assert resumed.path.read_bytes() == whole.path.read_bytes()
    assert lines_of(encode(tmp_path, [["a"], ["b"]], "other", **options)) == [["a"], ["b"]]


def test_the_table_grows_past_its_first_size(tmp_path):
    words = [f"a-rather-long-word-{number}" for number in range(100_000)]
    assert lines_of(encode(tmp_path, [words, words[::-1]])) == [words, words[::-1]]


def test_cuts_keep_the_frequent_words_and_break_ties_by_bytes(tmp_path):
    encoded = encode(tmp_path, [list("zzzéébbaaq")], min_count=2, max_vocab=3)
    assert encoded.vocabulary.words == ["z", "a", "b"]
    assert (encoded.total, encoded.kept) == (10, 7)


def test_repeated_lines_go_before_the_budget_and_the_vocabulary_are_counted(tmp_path):
    lines = [["a", "b"], ["b", "a"], ["a", "b"], ["a", "b", "c"], ["d", "e"]]
    encoded = encode(tmp_path, lines, shards=2, drop_repeated_lines=True, limits={0: 8})
    assert lines_of(encoded) == [["a", "b"], ["b", "a"], ["a", "b", "c"], ["d"]]
    assert encoded.vocabulary.counts.tolist() == [3, 3, 1, 1]


def test_a_limit_holds_from_its_shard_on(tmp_path):
    lines = [["a", "b"], ["c", "d"], ["e", "f"]]
    assert lines_of(encode(tmp_path, lines, shards=3, limits={1: 3})) == [["a", "b"], ["c", "d"], ["e"]]
    assert lines_of(encode(tmp_path, lines, shards=3, limits={0: 5, 2: 2})) == [["a", "b"], ["c", "d"], ["e"]]


@pytest.mark.parametrize(
    ("limits", "short"), [({0: 6}, []), ({0: 9}, [[6, 9]]), ({1: 5}, [[4, 5]]), ({0: 3, 2: 2}, [])]
)
def test_less_text_than_a_limit_allows_is_recorded(tmp_path, limits, short):
    assert encode(tmp_path, [["a", "b"], ["c", "d"], ["e", "f"]], shards=3, limits=limits).short == short


def test_a_long_token_is_cut_between_characters_and_reported(tmp_path):
    with pytest.warns(GloveWarning, match="2 over-long"):
        encoded = encode(tmp_path, [["a" * 999 + "é", "b" * 1000, "a" * 999 + "éz"]])
    assert encoded.vocabulary.words == ["a" * 999, "b" * 1000]


def test_the_last_token_counts_without_a_final_newline(tmp_path):
    shards.encode_shard([b"a\t b ", b" last"], tmp_path / "shard")
    encoded = encoding.merge_shards([tmp_path / "shard"], tmp_path / "t", min_count=1)
    assert lines_of(encoded) == [["a", "b", "last"]]


def test_text_does_not_depend_on_the_chunk_size(tmp_path, monkeypatch):
    lines = [line for line in zipf_lines(50, 40) if line]
    encoded = encode(tmp_path, lines)
    monkeypatch.setattr(tokens, "_CHUNK", 7)
    encoded.write_text(tmp_path / "text")
    assert (tmp_path / "text").read_text() == as_text(lines)


@pytest.mark.parametrize(
    ("lines", "options", "cause"),
    [
        ([[], []], {}, "no tokens"),
        ([["a", "a", "b"]], {"min_count": 3}, "most frequent occurs 2"),
        ([["a"]], {"vocabulary": Vocabulary(["A"], np.zeros(1))}, "no word of the vocabulary"),
    ],
)
def test_running_out_of_data_says_where(tmp_path, lines, options, cause):
    with pytest.raises(GloveError, match=cause):
        encode(tmp_path, lines, **options)
    assert not (tmp_path / "tokens").exists()


def test_a_given_vocabulary_keeps_its_order_and_gets_this_corpus_s_counts(tmp_path):
    (tmp_path / "vocab").write_bytes("\ufeffb 3000000000\r\n\r\nnever\t4\r\na".encode())
    given_words = read_vocabulary(tmp_path / "vocab")
    assert given_words.counts.tolist() == [3_000_000_000, 4, 0]
    write_vocabulary(encode(tmp_path, [list("aabc")], vocabulary=given_words).vocabulary, tmp_path / "out")
    assert (tmp_path / "out").read_text() == "b 1\nnever 0\na 2\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a 2\nb 1\na 1\n", "line 3: 'a' is already on line 1"),
        ("new york 3\n", "line 1"),
        ("\n", "empty"),
        ("word,count\na\tb,3\nc,2\n", "line 2"),
        ("word,count\na,3\nc,2,1\nd,1\n", "line 3"),
    ],
)
def test_a_bad_vocabulary_file_is_refused_by_line(tmp_path, text, cause):
    (tmp_path / "vocab").write_text(text)
    with pytest.raises(GloveError, match=cause):
        read_vocabulary(tmp_path / "vocab")


@pytest.mark.parametrize(
    "content",
    [
        'the,12000\n",",900\n"1,000",7\n',
        "word\tcount\nthe\t12000\n,\t900\n1,000\t7\n",
        ',count,token\n0,12000,the\n1,900,","\n,,\n2,7,"1,000"\n',
        "the 12000\n, 900\n1,000 7\n",
        "the\n,\n1,000\n",
        'word,count\nthe,1.2e+04\n",",900.0\n"1,000",7.0\n',
        'count,word\n12000,the\n900,","\n7,"1,000"\n',
        'Details,Values\nword,count\nthe,"12,000"\n",",900\n"1,000",7\n',
        "  12000 the\n    900 ,\n      7 1,000\n",
        "1\tthe\t12000\n2\t,\t900\n3\t1,000\t7\n",
        '"word" "n"\n"1" "the" 12000\n"2" "," 900\n"3" "1,000" 7\n',
        'the,"12,000"\n",",900\n"1,000",7\n',
        "the 12,000\n, 900\n1,000 7\n",
        'word,count\nthe,12000\n",",900\n"1,000",7\nTotal,12907\n',
        'word,pos\nthe,DET\n",",PUNCT\n"1,000",NUM\n',
        '0,1\nthe,12000\n",",900\n"1,000",7\n',
        "```text\nthe\n,\n1,000\n```\n",
        "| word | count |\n|---|---|\n| the | 12000 |\n| , | 900 |\n| 1,000 | 7 |\n",
        "sep=;\nOur words;\nWort;Anzahl\nthe;12000\n,;900\n1,000;7\n",
    ],
)
def test_a_vocabulary_reads_alike_in_any_table(tmp_path, content):
    (tmp_path / "vocab").write_text(content)
    assert read_vocabulary(tmp_path / "vocab").words == ["the", ",", "1,000"]


@pytest.mark.parametrize(
    "words",
    [["word", '"a"', "a", '""', '"'], ["17", "3", "250"], ["0"], ["a", "b", "total"], ["#", "10:30", "a|1"]],
)
def test_a_written_vocabulary_is_read_back(tmp_path, words):
    write_vocabulary(Vocabulary(words, np.arange(len(words), 0, -1)), tmp_path / "vocab")
    assert read_vocabulary(tmp_path / "vocab").words == words


def test_stanford_s_vocabulary_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "vocab").write_bytes("der 9\nschön 2\n".encode("cp1252"))
    with pytest.raises(GloveError, match="line 2: this word is not UTF-8"):
        read_vocabulary(tmp_path / "vocab", verbatim=True)
