import numpy as np
import pytest
from core_samples import count, encode, zipf_lines

from glove_core import GloveError, fit, fit_matrix
from glove_core.counts import RECORD
from glove_core.hashing import stream
from glove_core.settings import TrainSettings
from glove_core.train.training import train
from glove_core.train.zeros import draw_zeros


@pytest.mark.parametrize("is_whole_tile", [True, False])
def test_a_drawn_zero_is_never_a_cell_nor_in_a_row_that_was_cut(is_whole_tile):
    rows, columns = np.nonzero(np.random.default_rng(0).random((20, 300)) < 0.25)
    records, zeros = np.zeros((2, len(rows)), RECORD)
    records["row"], records["column"] = rows, columns
    drawn = zeros[: draw_zeros(records, is_whole_tile, is_whole_tile, 0.5, stream(1), zeros)]
    assert not {*zip(rows, columns, strict=True)} & {*zip(drawn["row"], drawn["column"], strict=True)}
    assert {*drawn["row"]} == {*(range(20) if is_whole_tile else range(1, 19))}
    assert len(drawn) == pytest.approx(0.5 * 0.7 * len(records), rel=0.15)


def test_pairs_that_never_occur_are_predicted_to_be_rare_on_any_number_of_threads(tmp_path):
    counts = count(encode(tmp_path, zipf_lines(600, 400)), tmp_path / "counts", window=3)
    unseen = counts.to_scipy().toarray() == 0

    def predicted(zeros, threads=2):
        settings = TrainSettings(8, 20, x_max=3, eta=0.2, update_rule="row", zeros=zeros)
        model = train(counts, settings, threads=threads)
        products = model.vectors("word").matrix @ model.vectors("context").matrix.T
        return products + model.word_bias[:, None] + model.context_bias

    assert predicted(1)[unseen].mean() < predicted(0)[unseen].mean() - 1
    assert np.array_equal(predicted(1), predicted(1, threads=1))


def test_a_full_matrix_has_no_zeros_to_draw():
    full = np.random.default_rng(0).integers(1, 9, (30, 30))
    with_zeros, without = (fit_matrix(full, dim=4, update_rule="row", zeros=zeros) for zeros in (1, 0))
    assert np.array_equal(with_zeros.vectors().matrix, without.vectors().matrix)


def test_stanford_s_rules_have_no_zeros():
    with pytest.raises(GloveError, match="2020 has no zeros"):
        fit("no such file", preset="classic", zeros=0.5)


@pytest.mark.parametrize("preset", ["best", "fast"])
def test_zeros_that_raise_a_tiny_text_s_cost_are_no_divergence_and_a_wild_rate_still_is(preset):
    for seed in range(10):
        model = fit(zipf_lines(3 + seed, 9, seed, longest=6), preset=preset, min_count=1, dim=1 + seed)
        assert np.abs(model.vectors().matrix).max() < 20
    with pytest.raises(GloveError, match="diverged"):
        fit(zipf_lines(200, 60), preset=preset, dim=8, eta=1e4)
