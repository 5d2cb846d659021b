"""What people do with vectors: look them up, align them and draw them."""

from itertools import combinations

import numpy as np
import pytest
from core_samples import glove
from scipy.stats import ortho_group

from glove_core import GloveError, Vectors
from glove_core.vectors.plotting import draw

VECTORS = Vectors(["tea", "café", "the"], np.float32([[1, 0], [0, 2], [3, 3]]))
MANY = Vectors([f"word{n}" for n in range(200)], np.random.default_rng(0).normal(size=(200, 6)))


def test_lookup_lines_up_with_its_list():
    matrix, known = VECTORS.lookup(["the", "milk", "cafe\u0301", "the"])
    assert (matrix.tolist(), known.tolist()) == ([[3, 3], [0, 0], [0, 2], [3, 3]], [True, False, True, True])
    assert VECTORS.lookup([])[0].shape == (0, 2)
    with pytest.raises(GloveError, match="Use a list"):
        VECTORS.lookup("tea")


def test_aligning_undoes_a_rotation_for_unshared_words_too():
    turned = Vectors(MANY.words[::-1], MANY.matrix[::-1] @ ortho_group.rvs(6, random_state=0))
    aligned = turned.aligned_to(Vectors(MANY.words[:20], MANY.matrix[:20]))
    assert aligned.words == turned.words and aligned.matrix[::-1] == pytest.approx(MANY.matrix, abs=1e-4)
    for other, cause in (
        (VECTORS, "6 and 2 dimensions"),
        (Vectors(MANY.words[:3], MANY.matrix[:3]), "share 3 words"),
    ):
        with pytest.raises(GloveError, match=cause):
            turned.aligned_to(other)


def test_no_label_of_a_plot_covers_another():
    [axes] = draw(MANY, MANY.words[:6], 10).axes
    labels = [text for text in axes.texts if text.get_text()]
    assert {label.get_text() for label in labels} >= {near for near, _ in MANY.neighbours("word3")}
    assert not any(a.overlaps(b) for a, b in combinations([label.get_window_extent() for label in labels], 2))


def test_the_projector_s_files_have_a_line_for_each_word(tmp_path):
    Vectors(["tea", "a\tb", "\xa0"], VECTORS.matrix).save(tmp_path / "v.glove")
    assert glove("convert", "v.glove", "board", "--format", "projector", cwd=tmp_path).returncode == 0
    assert (np.loadtxt(tmp_path / "board/vectors.tsv", delimiter="\t") == VECTORS.matrix).all()
    assert (tmp_path / "board/metadata.tsv").read_text() == "tea\n'a\\tb'\n'\\xa0'\n"
