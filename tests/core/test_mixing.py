from collections import Counter

import numpy as np
import pytest
from core_samples import encode, lines_of, zipf_lines

from glove_core import mixing
from glove_core.hashing import stream
from glove_core.tokens import LINE_END


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(mixing, "STRETCH", 4000)
    monkeypatch.setattr(mixing, "PIECE", 100)
    monkeypatch.setattr(mixing, "_LONGEST_WHOLE_LINE", 40)


def one_pass(tokens, seed=0):
    stretches = range(mixing.stretch_count(tokens))
    ids = np.concatenate([mixing.read_stretch(tokens, number, stream(seed, number)) for number in stretches])
    lines = np.split(ids, np.flatnonzero(ids == LINE_END) + 1)[:-1]
    return [tuple(tokens.vocabulary.words[word] for word in line[:-1]) for line in lines]


@pytest.mark.parametrize("lines", [3, 200, 1500])
def test_a_pass_has_every_line_once_and_whole(tmp_path, lines):
    tokens = encode(tmp_path, zipf_lines(lines, 500))
    assert Counter(one_pass(tokens)) == Counter(map(tuple, lines_of(tokens)))


@pytest.mark.parametrize("length", [39, 40, 41, 99, 100, 101, 9000])
def test_long_lines_are_cut_and_lose_no_token(tmp_path, length):
    text = [[f"{line}-{place}" for place in range(length)] for line in range(9000 // length)]
    read = one_pass(encode(tmp_path, text))
    assert sorted(word for line in read for word in line) == sorted(word for line in text for word in line)
    assert all(len({word.split("-")[0] for word in line}) == 1 for line in read)
    assert max(map(len, read)) <= 140


@pytest.mark.parametrize("lines", [250, 5000])  # one stretch, and many
def test_each_part_of_a_pass_draws_on_every_source(tmp_path, lines):
    tokens = encode(tmp_path, [[source] * 3 for source in "abcd" for _ in range(lines)])
    sources = np.reshape([line[0] for line in one_pass(tokens)], (5, -1))
    for source in "abcd":
        assert (sources == source).mean(axis=1) == pytest.approx(0.25, abs=0.1)
    assert one_pass(tokens) != one_pass(tokens, seed=1)
