import dataclasses
import resource

import numpy as np
import pytest
from core_samples import count, encode, naive_counts, zipf_lines
from hypothesis import given, settings
from hypothesis import strategies as st

from glove_core import GloveError
from glove_core.count import runs, stanford
from glove_core.count.counting import count_nonzeros, count_shard, weight_unit
from glove_core.count.rows import Workers
from glove_core.settings import CountSettings, Machine
from glove_core.subsampling import keep_limits, thin
from glove_core.tiling import Tiling
from glove_core.tokens import LINE_END
from glove_core.vocabulary import Vocabulary


def cells(counts):
    return {key: float(value) for key, value in counts.to_scipy().todok().items()}


@pytest.fixture
def tight(monkeypatch):
    """Call it to leave so little memory that there are many runs, merges of merges, and spilled bands."""
    within = Workers.within

    def small(words, machine):
        workers = within(words, machine)
        return dataclasses.replace(workers, threads=3, band_cells=2 * workers.tiling.slots, spare=900)

    def tighten():
        monkeypatch.setattr(Workers, "within", small)
        monkeypatch.setattr(runs, "_FAN_IN", 3)

    return tighten


@pytest.mark.parametrize(
    ("symmetric", "expected"),
    [(True, {(0, 0): 1, (0, 1): 3, (1, 0): 3}), (False, {(0, 0): 0.5, (0, 1): 1, (1, 0): 2})],
)
def test_a_case_worked_from_stanford_s_rules(tmp_path, symmetric, expected):
    tokens = encode(tmp_path, [list("abxa"), list("ba")], min_count=2)
    assert cells(count(tokens, tmp_path / "counts", window=2, symmetric=symmetric)) == expected


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.integers(0, 999),
    st.integers(2, 300),
    st.integers(1, 25),
    st.booleans(),
    st.sampled_from(["harmonic", "flat"]),
)
def test_counts_equal_a_naive_count(tmp_path_factory, seed, words, window, symmetric, weighting):
    folder, lines = tmp_path_factory.mktemp("count"), zipf_lines(40, words, seed)
    tokens = encode(folder, lines, min_count=2)
    counts = count(tokens, folder / "counts", window=window, symmetric=symmetric, weighting=weighting)
    expected = naive_counts(lines, tokens.vocabulary.words, window, symmetric, weighting)
    assert cells(counts) == pytest.approx(expected, rel=1e-7)
    assert counts.total == pytest.approx(sum(expected.values()), rel=1e-8)
    assert (
        counts.nonzeros
        == len(expected)
        == count_nonzeros(tokens, 1, CountSettings(window, symmetric), Machine())[1]
    )
    assert counts.row(tokens.vocabulary.words[1])[0] == pytest.approx(expected.get((1, 0), 0))


def test_subsampling_counts_the_thinned_text_in_any_shards_and_memory(tmp_path, tight):
    tokens = encode(tmp_path, zipf_lines(60, 40, longest=400))
    words, settings = tokens.vocabulary.words, {"window": 4, "sample": 1e-3}
    ids = thin(
        np.concatenate([*tokens.chunks()]), 0, keep_limits(tokens.vocabulary.counts, 1e-3), np.uint64(0)
    )
    share = tokens.vocabulary.counts / tokens.kept
    expected = tokens.vocabulary.counts * np.minimum((np.sqrt(share / 1e-3) + 1) * 1e-3 / share, 1)
    assert (abs(np.bincount(ids[ids != LINE_END]) - expected) < 4 * np.sqrt(expected)).all()

    lines = [
        [words[word] for word in line[:-1]] for line in np.split(ids, np.flatnonzero(ids == LINE_END) + 1)
    ]
    whole = count(tokens, tmp_path / "whole", **settings)
    assert cells(whole) == pytest.approx(naive_counts(lines, words, 4), rel=1e-7)
    parts = [tmp_path / f"part-{k}" for k in range(7)]
    for k, part in enumerate(parts):
        count_shard(tokens, part, CountSettings(**settings), Machine(), (k, 7))
    tight()
    for name, shards in ("merged", parts), ("tight", []):
        assert (
            count(tokens, tmp_path / name, parts=shards, **settings).path.read_bytes()
            == whole.path.read_bytes()
        )


def test_bytes_do_not_depend_on_threads_shards_or_memory_and_few_files_are_open(tmp_path, tight):
    tokens = encode(tmp_path, zipf_lines(1400, 60))
    whole = count(tokens, tmp_path / "whole", threads=1).path.read_bytes()
    parts = [tmp_path / f"part-{k}" for k in range(7)]
    for k, part in enumerate(parts):
        count_shard(tokens, part, CountSettings(), Machine(), (k, 7))
    assert count(tokens, tmp_path / "merged", parts=parts).path.read_bytes() == whole

    tight()  # about 200 runs
    assert count(tokens, tmp_path / "merged", parts=parts[::-1]).path.read_bytes() == whole
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, limits[1]))
    try:
        assert count(tokens, tmp_path / "tight").path.read_bytes() == whole
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert not list(tmp_path.glob(".*"))
    with pytest.raises(GloveError, match="not the parts of one count"):
        count(tokens, tmp_path / "short", parts=parts[1:])


def test_a_shard_reads_its_own_part_and_damage_is_found_when_they_are_added_up(tmp_path):
    tokens, parts = encode(tmp_path, zipf_lines(300, 60)), [tmp_path / f"part-{k}" for k in range(3)]
    count_shard(tokens, parts[0], CountSettings(), Machine(), (0, 3))
    sound = parts[0].read_bytes()
    with tokens.path.open("r+b") as file:
        file.seek(tokens.store.offset("ids") + 4 * (tokens.length - 9))
        file.write(b"\1\2\3\4")
    for k, part in enumerate(parts):
        count_shard(tokens, part, CountSettings(), Machine(), (k, 3))
    assert parts[0].read_bytes() == sound
    with pytest.raises(GloveError, match="the checksum of its ids is wrong"):
        count(tokens, tmp_path / "counts", parts=parts)


def test_more_shards_than_tokens(tmp_path):
    tokens, parts = encode(tmp_path, [["a", "b"]]), [tmp_path / f"part-{k}" for k in range(5)]
    for k, part in enumerate(parts):
        count_shard(tokens, part, CountSettings(), Machine(), (k, 5))
    assert cells(count(tokens, tmp_path / "counts", parts=parts)) == {(0, 1): 1, (1, 0): 1}


def test_small_weights_still_add_to_a_large_cell(tmp_path):
    length = 1 << 20
    counts = count(encode(tmp_path, [["a"] * length]), tmp_path / "counts", window=15)
    assert cells(counts)[0, 0] == pytest.approx(sum(2 * (length - d) / d for d in range(1, 16)), rel=1e-7)


@pytest.mark.parametrize("window", [10, 200])
def test_no_row_overflows_at_42_billion_tokens(window):
    highest = 42_000_000_000
    assert 2 * highest * window * weight_unit(window, highest) < 2**64


@pytest.mark.parametrize("words", [1, 21, 72_259, 2_000_000])
def test_every_word_has_a_slot_of_its_own_that_fits_a_record(words):
    tiling = Tiling.for_vocabulary(words)
    assert (tiling.word_of_slot[tiling.slot_of_word] == np.arange(words)).all()
    assert (tiling.slot_of_word // tiling.rows == np.arange(words) % tiling.blocks).all()
    assert max(tiling.rows, Tiling.for_vocabulary(1 << 26).rows) <= 1 << 16


def test_a_token_to_a_line_is_explained(tmp_path):
    with pytest.raises(GloveError, match="no two words"):
        count(encode(tmp_path, [["a"], ["b"]]), tmp_path / "counts")
    assert not (tmp_path / "counts").exists()


def test_stanford_s_records_go_out_sorted_and_come_back_shuffled_and_split(tmp_path, tight, monkeypatch):
    counts = count(encode(tmp_path, zipf_lines(200, 150)), tmp_path / "counts", symmetric=False)
    stanford.write_records(counts, tmp_path / "records")
    records = np.fromfile(tmp_path / "records", "<i4,<i4,<f8")
    assert records.tolist() == sorted((i + 1, j + 1, x) for (i, j), x in cells(counts).items())

    records["f2"] /= 2
    np.random.default_rng(0).permutation(np.tile(records, 2)).tofile(tmp_path / "shuffled")
    tight()
    monkeypatch.setattr(stanford, "_CHUNK", 500)
    back = stanford.import_records(tmp_path / "shuffled", counts.vocabulary, tmp_path / "back", Machine())
    assert back.store.read("records").tobytes() == counts.store.read("records").tobytes()


@pytest.mark.parametrize("most", [1, 300])
def test_records_are_written_from_small_batches_to_the_same_bytes(tmp_path, monkeypatch, most):
    counts = count(encode(tmp_path, zipf_lines(200, 150)), tmp_path / "counts")
    stanford.write_records(counts, tmp_path / "whole")
    monkeypatch.setattr(stanford, "_CHUNK", most)
    stanford.write_records(counts, tmp_path / "batched")
    assert (tmp_path / "batched").read_bytes() == (tmp_path / "whole").read_bytes()
    assert max(len(values) for *_, values in counts.cells(most)) <= most + counts.row_lengths().max()


def test_a_huge_sparse_matrix_stays_sparse_and_its_keys_do_not_wrap(tmp_path):
    np.array([(70_001, 70_001, 2.5), (400_000, 1, 1e-3), (1, 2, 1)], stanford.RECORD).tofile(
        tmp_path / "records"
    )
    vocabulary = Vocabulary([str(word) for word in range(400_000)], np.zeros(400_000))
    counts = stanford.import_records(tmp_path / "records", vocabulary, tmp_path / "counts", Machine())
    assert (counts.nonzeros, counts.row("70000")[70_000], counts.row("399999")[0]) == (
        3,
        2.5,
        np.float32(1e-3),
    )


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        *(
            (np.array((1, 2, x), stanford.RECORD).tobytes(), "record 2 .* between 1e-30 and 1e.30")
            for x in (0, -1, np.nan, np.inf)
        ),
        *(
            (np.array((1, j, 1), stanford.RECORD).tobytes(), "record 2 .* from 1 to 2")
            for j in (0, 3, -(2**31))
        ),
        (b"\0", "cut short"),
    ],
)
def test_bad_records_are_refused(tmp_path, second, cause):
    (tmp_path / "records").write_bytes(np.array((1, 1, 1), stanford.RECORD).tobytes() + second)
    with pytest.raises(GloveError, match=cause):
        stanford.import_records(
            tmp_path / "records", Vocabulary(["a", "b"], np.ones(2)), tmp_path / "counts", Machine()
        )
