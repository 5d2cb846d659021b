import numpy as np
import pytest
from core_samples import as_text, glove, zipf_lines

from glove_core import GloveError, fit, presets, read_vectors
from glove_core.vectors.whitening import whiten

LINES = zipf_lines(300, 80)


def whitened(matrix, counts, power):
    matrix = matrix.astype(np.float32)
    whiten(matrix, counts, power)
    return matrix


@pytest.mark.parametrize("power", [0.25, 1])
@pytest.mark.parametrize(
    "counts", [10**6 // np.arange(1, 5001), np.zeros(5000, int)], ids=["known", "unknown"]
)
def test_each_principal_axis_is_divided_by_its_spread_to_the_power(power, counts):
    random = np.random.default_rng(0)
    matrix = (random.normal(size=(5000, 6)) @ random.normal(size=(6, 6)) + 3).astype(np.float32)
    weights = counts**0.75 if counts.any() else np.ones(5000)
    centred = matrix - np.average(matrix, axis=0, weights=weights)
    _, spreads, axes = np.linalg.svd(centred * np.sqrt(weights / weights.sum())[:, None], full_matrices=False)
    expected = (centred @ axes.T / spreads**power) @ axes
    assert whitened(matrix, counts, power) == pytest.approx(expected, abs=1e-3)
    assert np.array_equal(whitened(matrix, counts, 0), matrix)


def test_axes_with_no_spread_stay_finite_and_empty():
    few = whitened(np.random.default_rng(0).normal(size=(4, 20)), np.ones(4), 1)
    assert np.linalg.svd(few, compute_uv=False) == pytest.approx([2, 2, 2, 0], abs=1e-3)
    assert np.array_equal(whitened(np.ones((4, 2)), np.ones(4), 1), np.ones((4, 2)))


def test_the_flag_and_the_keyword_whiten_what_is_read_and_change_no_training(tmp_path):
    plain, white = fit(LINES, dim=6), fit(LINES, dim=6, whiten=0.5)
    assert np.array_equal(plain.vectors("all").matrix, white.vectors("all").matrix)
    for kind in None, "word":
        raw = plain.vectors(kind)
        assert np.array_equal(white.vectors(kind).matrix, whitened(raw.matrix, raw.counts, 0.5))
    (tmp_path / "text").write_text(as_text(LINES))
    command = "fit", tmp_path / "text", "--dim", 6, "--whiten", 0.5, "-o", tmp_path / "v.glove"
    glove(*command, check=True)
    assert np.array_equal(read_vectors(tmp_path / "v.glove").matrix, white.vectors().matrix)
    assert "cannot be whitened" in glove(*command, "--vectors", "all").stderr
    with pytest.raises(GloveError, match="whiten"):
        fit("no such file", whiten=2)


def test_a_preset_whitens_the_usual_vectors_and_leaves_those_that_are_named(monkeypatch):
    monkeypatch.setattr(presets, "_FEWEST_WORDS_TO_WHITEN", 1)
    model, plain = (fit(LINES, dim=6, method="sg", **more) for more in ({}, {"whiten": 0}))
    assert np.array_equal(model.vectors("word").matrix, plain.vectors().matrix)
    assert not np.allclose(model.vectors().matrix, plain.vectors().matrix)
