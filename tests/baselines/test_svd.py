from collections import Counter
from threading import get_ident

import numpy as np
import pytest
from baseline_samples import encode, topical_text
from core_samples import count
from threadpoolctl import threadpool_limits

from glove_baselines import lanczos, svd
from glove_baselines.svd import train_svd
from glove_baselines.svd_settings import SvdSettings
from glove_core.errors import GloveError, GloveWarning
from glove_core.settings import Machine


@pytest.fixture(autouse=True, scope="module")
def one_blas_thread():
    """On matrices this small, more threads only spin."""
    with threadpool_limits(1):
        yield


def svd_of(counts, threads=None, memory=None, **settings):
    return train_svd(counts, SvdSettings(**settings), Machine(threads, memory))


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    """About 700 words, which is past the size that is solved directly."""
    folder = tmp_path_factory.mktemp("svd")
    text = topical_text(2500, 1, 700) + "alone\n"
    return count(encode(text, folder), folder / "counts", window=3, symmetric=False)


def ppmi(x, smoothing):
    context = x.sum(axis=0) ** smoothing
    with np.errstate(divide="ignore", invalid="ignore"):
        pmi = np.log(x / x.sum(axis=1, keepdims=True) / (context / context.sum()))
    return np.where(pmi > 0, pmi, 0)


DENSE = {"none": lambda x: x, "sqrt": np.sqrt, "log": np.log1p, "ppmi": lambda x: ppmi(x, 0.75)}


@pytest.mark.parametrize(
    ("transform", "columns", "exponent"),
    [("none", 600, 0), ("sqrt", 600, 1), ("log", 100, 0), ("ppmi", None, 0.5), ("ppmi", 200, 0)],
)
def test_it_equals_a_dense_svd(counts, transform, columns, exponent):
    matrix = DENSE[transform](counts.to_scipy().toarray().astype(float))[:, :columns]
    left, values, right = (part[..., :12] for part in dense_svd(matrix))
    signs = np.sign(right[np.abs(right).argmax(axis=0), range(12)])
    vectors = svd_of(counts, dim=12, transform=transform, columns=columns, exponent=exponent, smoothing=0.75)
    assert vectors.words == counts.vocabulary.words
    np.testing.assert_allclose(vectors.matrix / values**exponent, left * signs, atol=1e-3)


def dense_svd(matrix):
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    return left, values, right.T


def test_seed_and_threads_change_nothing_that_matters(counts):
    first = svd_of(counts, dim=12, transform="log", seed=0, threads=1)
    other = svd_of(counts, dim=12, transform="log", seed=1, threads=2)
    np.testing.assert_allclose(first.matrix, other.matrix, atol=1e-3)


@pytest.mark.parametrize("room", [0, 200_000])
def test_streamed_rows_give_the_same_bytes_as_cached_ones(counts, monkeypatch, room):
    reads, row_block = Counter(), counts.row_block
    monkeypatch.setattr(counts, "row_block", lambda block: reads.update([block]) or row_block(block))
    cached = svd_of(counts, dim=5, transform="sqrt", threads=1)
    assert set(reads.values()) == {1}
    reads.clear()
    monkeypatch.setattr(svd, "spare_memory", lambda budget, least, purpose: least + room)
    assert np.array_equal(svd_of(counts, dim=5, transform="sqrt", threads=1).matrix, cached.matrix)
    assert reads[counts.tiling.blocks - 1] > 1 and (reads[0] == 1) == (room > 0)


def test_each_thread_reads_its_own_blocks(counts, monkeypatch):
    readers, row_block = set(), counts.row_block
    monkeypatch.setattr(counts, "row_block", lambda block: readers.add(get_ident()) or row_block(block))
    svd_of(counts, dim=5, transform="sqrt", threads=2)
    assert readers and get_ident() not in readers


def test_a_budget_that_is_too_small_is_refused_with_the_numbers(counts):
    with pytest.raises(GloveError, match=r"the SVD needs .* budget is 50\.0M"):
        svd_of(counts, dim=5, memory=50 << 20)


def test_a_word_with_an_empty_row_gets_a_zero_vector(counts):
    vectors = svd_of(counts, dim=5, transform="ppmi")
    assert not vectors["alone"].any()
    assert np.isfinite(vectors.matrix).all()


def test_dimensions_past_the_rank_are_zero_and_reported(tmp_path):
    tiny = count(encode("a b\nc d\n", tmp_path), tmp_path / "counts")
    with pytest.warns(GloveWarning, match="rank 4"):
        vectors = svd_of(tiny, dim=6)
    np.testing.assert_allclose(vectors.matrix.T @ vectors.matrix, np.diag([1, 1, 1, 1, 0, 0]), atol=1e-6)


@pytest.mark.parametrize(
    "spectrum",
    [np.linspace(1, 0.5, 900), 10.0 ** np.linspace(0, -200, 900), np.repeat([3.0, 1, 0], [4, 4, 892])],
    ids=["flat, so it restarts", "steep", "low rank"],
)
def test_the_solver_finds_a_known_spectrum(spectrum):
    values, vectors = lanczos.leading_eigenvectors(lambda block: spectrum[:, None] * block, 900, 20, 0)
    np.testing.assert_allclose(values, spectrum[:20], rtol=1e-5, atol=1e-12)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(20), atol=1e-9)
