import numpy as np
import pytest
from core_samples import as_text, count, encode, glove, zipf_lines

from glove_core import GloveError, Vectors, fit, read_vectors
from glove_core.settings import TrainSettings
from glove_core.train import training
from glove_core.train.anchoring import Anchoring, Start, pull_block
from glove_core.train.parameters import CONTEXT, VALUES, WORD
from glove_core.train.training import Training, train

LINES = zipf_lines(400, 400)
GIVEN = Vectors(
    ["elsewhere", *(f"w{n}" for n in range(0, 60, 2))], np.random.default_rng(0).normal(size=(31, 20))
)
both_layouts = pytest.mark.parametrize("rule", ["2020", "row"])


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("counts")
    return count(encode(folder, LINES), folder / "counts")


@both_layouts
def test_known_words_stay_under_a_large_anchor_and_move_without_one(rule):
    def moved(anchor):
        vectors = fit(LINES, init=GIVEN, anchor=anchor, iterations=8, x_max=5, update_rule=rule).vectors()
        assert (vectors.dim, "elsewhere" in vectors) == (20, False)
        assert np.linalg.norm(vectors["w1"]) > 0.2  # a new word has left its start
        return np.abs(vectors.lookup(GIVEN.words[1:])[0] - GIVEN.matrix[1:]).max()

    assert moved(1e9) < 1e-5 and 1e-3 < moved(100) < moved(0) / 3


@both_layouts
def test_the_pulls_of_an_iteration_are_a_step_along_mittens_gradient(counts, rule):
    run = Training(counts, TrainSettings(20, update_rule=rule))
    model, parameters = run.model(), run.trainer.parameters
    anchoring = Anchoring(parameters, model.words, Start(GIVEN, 0.02))
    random, tiling = np.random.default_rng(1), counts.tiling
    start, known = GIVEN.lookup(model.words)
    assert model.vectors().matrix[known] == pytest.approx(start[known], abs=1e-6)
    for side in WORD, CONTEXT:
        parameters.put(side, VALUES, np.s_[:], random.normal(size=(len(known), 21)))
    before = np.array([model.vectors(kind).matrix for kind in ("word", "context")], float)

    def half_the_penalty(both):  # the kernel descends half of GloVe's J too
        return 0.02 * ((both.sum(axis=0) - start)[known] ** 2).sum() / 2

    pull = anchoring.pull(0.05)
    for side in [WORD, CONTEXT] * tiling.blocks:
        for block in range(tiling.blocks):
            pull_block(pull, side, block * tiling.rows, tiling.rows)
    steps = before - [model.vectors(kind).matrix for kind in ("word", "context")]
    for direction in random.normal(size=(5, *before.shape)):
        slope = (half_the_penalty(before + direction) - half_the_penalty(before - direction)) / 2
        assert (steps * direction).sum() == pytest.approx(0.05 * slope, rel=0.01, abs=1e-4)
    assert not steps[:, ~known].any()


def test_the_bytes_are_the_same_on_any_threads_and_after_a_resume(counts, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "usable_threads", lambda threads: threads)
    start, saving = (
        Start(GIVEN, 1.0),
        {"checkpoint": tmp_path / "checkpoint", "checkpoint_seconds": 0, "threads": 2},
    )
    models = [train(counts, TrainSettings(20, 4), start=start, threads=threads) for threads in (1, 5)]
    train(counts, TrainSettings(20, 2), start=start, **saving)
    with pytest.raises(GloveError, match="other anchor"):
        train(counts, TrainSettings(20, 4), start=Start(GIVEN, 2.0), **saving)
    models.append(train(counts, TrainSettings(20, 4), start=start, **saving))
    assert len({model.vectors("all").matrix.tobytes() for model in models}) == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"anchor": 1}, "needs init"),
        ({"init": GIVEN, "dim": 5}, "have 20 dimensions"),
        ({"init": GIVEN, "method": "sg"}, "does not apply"),
        ({"init": Vectors(["x"], np.ones((1, 2)))}, "no word of the corpus"),
    ],
)
def test_impossible_starts_are_refused(options, cause):
    with pytest.raises(GloveError, match=cause):
        fit(LINES, **options)


def test_the_command_says_what_becomes_of_each_word_and_spares_its_start(tmp_path):
    (tmp_path / "text").write_text(as_text(LINES))
    GIVEN.save(tmp_path / "given.glove")
    command = "fit", "text", "--init", "given.glove", "--anchor", 1, "--iterations", 2, "--report", "r", "-o"
    assert (
        "The 1 that only those vectors have are left out" in glove(*command, "new.glove", cwd=tmp_path).stderr
    )
    assert read_vectors(tmp_path / "new.glove").dim == 20
    assert "also an input" in glove(*command, "given.glove", cwd=tmp_path).stderr
