import subprocess
import sys
import tracemalloc
from pathlib import Path
from typing import get_args

import psutil
import pytest
from core_samples import GLOVE
from hypothesis import given, settings
from hypothesis import strategies as st

from glove_core.errors import GloveError, GloveWarning
from glove_core.settings import TextSettings, Tokenizer
from glove_core.text import tokenizer as module
from glove_core.text.tokenizer import tokenize_blocks, tokenize_corpus
from glove_core.text.treebank import split_by_rules
from glove_core.text.workers import tokenize_in_parallel

pytestmark = pytest.mark.filterwarnings("error")


def tokens(text, **options):
    return b"".join(tokenize_blocks([text.encode() + b"\n"], **options)).decode().removesuffix("\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('She said, "It\'s (almost) done."', 'she said , " it \'s ( almost ) done . "'),
        ("I can't, won’t and cannot; we'll see", "i ca n't , wo n't and can not ; we 'll see"),
        ("the dogs' bowls and O'Neill's 'no' vote", "the dogs ' bowls and o'neill 's ' no ' vote"),
        ("“Wait…” — pages 3–5", '" wait ... " -- pages 3 -- 5'),
        ("$1,234.50, US$5, £3 or 7.5% at 9:30", "$ 1,234.50 , us$ 5 , £ 3 or 7.5 % at 9:30"),
        ("well-known and/or 3/4 AT&T C++ 1990s", "well-known and/or 3/4 at&t c++ 1990s"),
        ("Dr. J. Smith of the U.S. Navy left.", "dr. j. smith of the u.s. navy left ."),
        ("nuts, etc. Then No. 5 said no. Right?!", "nuts , etc. . then no. 5 said no . right ?!"),
        ("at 6 p.m. The plan B. It failed", "at 6 p.m. . the plan b . it failed"),
        ("he was ill. Peoria, Ill. is near", "he was ill . peoria , ill. is near"),
        (
            "see https://example.org/a?b=1, or a@example.org.",
            "see https://example.org/a?b=1 , or a@example.org .",
        ),
        ("a <unk> b", "a <unk> b"),
        ("П'ять, пам’ять. 'да'", "п'ять , пам'ять . ' да '"),
        ('צה"ל ארה״ב ג׳ון "שלום"', 'צה"ל ארה״ב ג׳ון " שלום "'),
        ("İzmir DİL col·legi mol·l", "izmir dil col·legi mol · l"),
        ("no\u00a0break\u200bhere\x0csoft\u00adly", "no break here softly"),
        ("  one\t two  \n\n three", "one two\n\nthree"),
        ("„Größe“ zählt: die STRAßE ist schön.", '" größe " zählt : die straße ist schön .'),
        ("İstanbul'da ılık bir çay, değil mi?", "istanbul ' da ılık bir çay , değil mi ?"),
        ("हिन्दी एक भाषा है। क्\u200dष, १२३", "हिन्दी एक भाषा है । क्\u200dष , १२३"),
        ("我 喜欢 自然 语言，你 呢？", "我 喜欢 自然 语言 ， 你 呢 ？"),
        ("می\u200cخواهم ΟΔΟΣ", "می\u200cخواهم οδος"),
        ("family👩\u200d👩\u200d👧!", "family 👩\u200d👩\u200d👧 !"),
    ],
)
def test_treebank_tokens(text, expected):
    assert tokens(text) == expected


def test_case_can_be_kept():
    assert tokens("Émile CANNOT go.", keep_case=True) == "Émile CAN NOT go ."


def test_whitespace_changes_nothing():
    text = "Keep, Case\ta\u00a0b\x0cc"
    assert tokens(text, tokenizer="whitespace") == text
    with pytest.raises(GloveError, match="whitespace"):
        corpus_tokens(text, tokenizer="spaces")


ENGLISH = "The ferry leaves at noon, and the gulls follow it out.\n"


def corpus_tokens(text, **settings):
    return b"".join(tokenize_corpus([text.encode()], TextSettings(**settings))).decode()


@pytest.mark.parametrize(
    "line",
    [
        "今天的天气非常好，我们一起去公园散步吧。\n",
        "山高水长流，风轻云自闲。\n",
        "山高水长，风轻云淡。\n",
        "山高水，风轻云。\n",
        "私はテレビでニュースを見てスーパーに行く。\n",
        "わたしは毎朝コーヒーを飲んでから駅まで歩きます。\n",
        "วันนี้อากาศดีมากเราไปเดินเล่นที่สวนกันเถอะ\n",
    ],
)
def test_text_with_no_spaces_is_refused_unless_there_is_little_of_it(line):
    for text in (line, ENGLISH * 100 + line * 5000):
        with pytest.raises(GloveError, match=r"Segment it.*--tokenizer whitespace"):
            corpus_tokens(text)
    assert corpus_tokens(line, tokenizer="whitespace") == line
    assert corpus_tokens(line * 100 + ENGLISH * 5000).count("ferry") == 5000


@pytest.mark.parametrize(
    "line",
    [
        "今天 的 天气 非常 好 ， 我们 一心一意 去 公园 散步 吧 。\n",
        "コンピューター と インターネット の エンジニアリング\n",
        "わたし は 毎朝 コーヒー を 飲ん で から 駅 まで 歩き ます 。\n",
        "วันนี้ อากาศ ดี มาก เรา ไป เดินเล่น ที่ สวน\n",
    ],
)
def test_segmented_text_is_read(line):
    assert corpus_tokens(line) == line


WORDS = ["etc.", "No.", "5", "The", "a.m.", "it's", "é", "(x)", '"', ",", "—", " ", " ", "\t", "\n"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=30), st.integers(1, 9), st.sampled_from(get_args(Tokenizer)))
def test_tokens_do_not_depend_on_where_blocks_end(words, step, tokenizer):
    text = "".join(words).encode() + b"\n"
    pieces = [text[start : start + step] for start in range(0, len(text), step)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_joined", iter)
        blocks = list(tokenize_blocks(pieces, tokenizer=tokenizer))
    assert b"".join(blocks) == b"".join(tokenize_blocks([text], tokenizer=tokenizer))
    assert all(block[-1:].isspace() for block in blocks if block)


@settings(derandomize=True, max_examples=1000, deadline=None)
@given(
    st.sampled_from(["", "(", '"', '("', "$", "["]),
    st.sampled_from(["a", "word", "Ill", "ill", "co", "x-ray", "3-d", "1,000", "12", "été", "gonna", "U.S"]),
    st.sampled_from(["", ":30", ".5", "-am", "-é", "-2"]).flatmap(lambda a: st.sampled_from([a, a + "-am"])),
    st.sampled_from(["", "'s", "%", "n't"]),
    st.sampled_from(["", ".", ",", ";", ")", ").", '."', ".,", '",', "?"]),
)
def test_the_fast_path_agrees_with_the_rules(before, word, more, suffix, after):
    chunk = before + word + more + suffix + after
    assert tokens(f"{chunk} and", keep_case=True).split() == [*split_by_rules(chunk), "and"]


@pytest.mark.parametrize("tokenizer", get_args(Tokenizer))
@pytest.mark.parametrize("unit", [b"word ", b"word,"])
def test_a_long_line_streams_and_loses_nothing(monkeypatch, tokenizer, unit):
    monkeypatch.setattr(module, "_PIECE_BYTES", 1 << 10)
    unit = unit if tokenizer == "ptb" else b"word. "
    blocks = list(tokenize_blocks([unit * 100] * 100 + [b"marker"], tokenizer=tokenizer))
    assert max(map(len, blocks)) < 3000
    assert b"".join(blocks).count(b"word") == 10_000
    assert blocks[-1].split()[-1] == b"marker"


@pytest.mark.parametrize("tokenizer", get_args(Tokenizer))
def test_an_endless_token_needs_little_memory(tokenizer):
    text = [b"before ", *[b"x" * (1 << 20)] * 99, b" after\n"]
    tracemalloc.start()
    with pytest.warns(GloveWarning, match="megabytes long"):
        before, blob, after = b"".join(tokenize_blocks(text, tokenizer=tokenizer)).split()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (before, blob[:1001], after) == (b"before", b"x" * 1001, b"after")
    assert peak < 50_000_000


def workers():
    return [child for child in psutil.Process().children() if "popen_loky" in " ".join(child.cmdline())]


def test_threads_give_the_same_bytes_and_leave_no_process(monkeypatch):
    monkeypatch.setattr(module, "_BLOCKS_WITHOUT_WORKERS", 2)
    monkeypatch.setattr(module, "usable_threads", lambda threads: threads)
    monkeypatch.setattr(sys, "path", [*sys.path, Path("a path")])
    text = [b"Block %d, isn't it?\n" % number * 5000 for number in range(8)]
    shared = [(block, len(workers())) for block in tokenize_blocks(text, keep_case=True, threads=2)]
    assert [block for block, _ in shared] == list(tokenize_blocks(text, keep_case=True))
    assert shared[-1][1] == 2 and not workers()


def test_a_dead_worker_is_an_error():
    def blocks():
        yield b"one\n"
        workers()[0].kill()
        yield b"two\n"

    with pytest.raises(GloveError, match="tokeniser process ended"):
        list(tokenize_in_parallel(blocks(), False, 1))


def test_many_small_files_make_few_blocks():
    assert len(list(tokenize_blocks([b"A short file.\n"] * 20_000))) < 10


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], "hi , you .\n\nlast\n"), (["--tokenizer", "whitespace"], "Hi, you.\n\nLast\n")],
)
def test_the_command_prints_a_line_for_each_line(tmp_path, options, expected):
    (tmp_path / "a.txt").write_bytes(b" Hi,\t you. \r\n\r\nLast")
    assert subprocess.check_output([*GLOVE, "tokenize", tmp_path / "a.txt", *options], text=True) == expected
