import dataclasses

import numpy as np
import pytest
from core_samples import count, encode, every_kernel, visiting_order, zipf_lines

from glove_core import GloveError
from glove_core.count.importing import import_matrix, matrix_cells
from glove_core.machine import elementary
from glove_core.machine.parallel import Team
from glove_core.settings import Machine, TrainSettings
from glove_core.train import kernel as train_kernel
from glove_core.train import training
from glove_core.train.glove import GloveTrainer
from glove_core.train.parameters import ACCUMULATORS, CONTEXT, VALUES, WORD
from glove_core.train.reference import ReferenceGlove
from glove_core.train.schedule import simulated_efficiency
from glove_core.train.training import Training, train
from glove_core.vocabulary import Vocabulary

TOLERANCE = 1e-3  # the kernel's reciprocal square root is good to 1 part in 1,100


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("counts")
    return count(encode(folder, zipf_lines(60, 200)), folder / "counts", window=3)


def start_of(counts, settings):
    return Training(counts, settings).model().vectors("all").matrix.astype(float)


def one_step(folder, w, c, x, settings, lanes):
    counts = import_matrix(matrix_cells([[x]]), Vocabulary(["a"], np.ones(1)), folder / "counts", Machine(1))
    run = Training(counts, settings, lanes=lanes)
    parameters = run.trainer.parameters
    parameters.put(WORD, VALUES, [0], np.array([[*w, 0]]))
    parameters.put(CONTEXT, VALUES, [0], np.array([[*c, 0]]))
    return run.trainer._iterate(0, Team(1), lambda _: None), run.model(), parameters


@every_kernel
@pytest.mark.parametrize(("rule", "bias", "squares"), [("2020", -0.02, 1.0004), ("2014", -0.001, 1.000001)])
def test_one_step_worked_by_hand(tmp_path, lanes, rule, bias, squares):
    settings = TrainSettings(1, x_max=1, update_rule=rule)
    cost, model, parameters = one_step(tmp_path, [0.1], [0.2], 1.0, settings, lanes)
    assert cost == pytest.approx(0.0002, rel=1e-6)
    w, b, c, b_context = model.vectors("all").matrix[0]
    assert (w, c) == pytest.approx((0.0998, 0.1999), abs=2e-4 * TOLERANCE)
    assert (b, b_context) == pytest.approx((bias, bias), rel=TOLERANCE)
    assert parameters.get(WORD, ACCUMULATORS, [0])[0, -1] == pytest.approx(squares, abs=1e-7)


@every_kernel
@pytest.mark.parametrize("rule", ["2014", "2020"])
def test_only_today_s_rule_clips_and_never_the_biases(tmp_path, lanes, rule):
    settings, w, c = (
        TrainSettings(20, x_max=1, update_rule=rule),
        np.linspace(-1, 9, 20),
        np.linspace(0.1, 5, 20),
    )
    reference = ReferenceGlove(np.array([[*w, 0, *c, 0]]), settings)
    reference.update(0, 0, 3.0)
    found = one_step(tmp_path, w, c, 3.0, settings, lanes)[1].vectors("all").matrix
    assert found == pytest.approx(reference.parameters(), rel=2 * TOLERANCE, abs=10 * TOLERANCE)


@every_kernel
@pytest.mark.parametrize(
    "settings",
    [
        TrainSettings(50, 2, x_max=5),
        TrainSettings(14, 2, x_max=2, alpha=1, eta=0.2, update_rule="2014", seed=3),
        TrainSettings(7, 2, x_max=10, target="log1p"),
    ],
)
def test_the_kernel_equals_the_reference(counts, lanes, settings):
    reference = ReferenceGlove(start_of(counts, settings), settings)
    costs = [reference.iterate(visiting_order(counts, settings.seed, iteration)) for iteration in range(2)]
    run = Training(counts, settings, lanes=lanes)
    model = run.run()
    assert model.costs == pytest.approx(costs, rel=TOLERANCE)
    assert model.vectors("all").matrix == pytest.approx(reference.parameters(), abs=2 * TOLERANCE)
    share = run.trainer.report()["share_of_cells_above_x_max"]
    assert share == pytest.approx(np.mean(counts.to_scipy().data > settings.x_max))


@every_kernel
def test_the_row_rule_equals_a_plain_version(tmp_path, lanes):
    # Four words make one tile, and their sixteen cells two groups.
    x, words = np.arange(1.0, 17).reshape(4, 4) ** 2, Vocabulary(list("abcd"), np.ones(4))
    counts = import_matrix(matrix_cells(x), words, tmp_path / "counts", Machine(1))
    settings = TrainSettings(20, 3, x_max=50, eta=0.3, update_rule="row", l2=0.1, decay=0.6)
    start = start_of(counts, settings)
    (w, c), (b, b_context) = (start[:, :20], start[:, 21:-1]), (start[:, 20], start[:, -1])
    order, squares, costs = counts.tiling.word_of_slot, np.ones((2, 4)), np.zeros(3)
    cells = [(i, j) for i in order for j in order]
    for iteration, eta in enumerate([0.3, 0.24, 0.18]):
        for group in cells[0::2], cells[1::2]:
            for (i, j), product in zip(group, [w[i] @ c[j] for i, j in group], strict=True):
                weight, error = min(1, x[i, j] / 50) ** 0.75, product + b[i] + b_context[j] - np.log(x[i, j])
                costs[iteration] += weight * error**2 / 2 / 16
                squares[(0, 1), (i, j)] += (0.4 * 0.3 * weight * error) ** 2
                rates, step = eta / np.sqrt(squares[(0, 1), (i, j)]), np.clip(weight * error, -2, 2)
                b[i], b_context[j] = b[i] - rates[0] * step, b_context[j] - rates[1] * step
                w[i], c[j] = (
                    w[i] - rates[0] * (step * c[j] + 0.1 * weight * w[i]),
                    c[j] - rates[1] * (step * w[i] + 0.1 * weight * c[j]),
                )
    model = train(counts, settings, lanes=lanes)
    assert model.costs == pytest.approx(costs, rel=1e-4)
    assert model.vectors("all").matrix == pytest.approx(start, abs=1e-4)


@pytest.mark.parametrize("rule", ["2014", "row"])
def test_a_floor_leaves_the_expected_cost_as_it_is(counts, rule):
    still = {"dim": 4, "x_max": 10, "eta": 1e-12, "update_rule": rule}
    exact = train(counts, TrainSettings(iterations=1, **still)).costs[0]
    drawn = train(counts, TrainSettings(iterations=400, floor=0.6, **still)).costs
    assert np.std(drawn) > 0.01 * exact
    assert np.mean(drawn) == pytest.approx(exact, abs=4 * np.std(drawn) / 400**0.5)


def test_log_and_exp_are_accurate_over_their_whole_range():
    for x in np.float32(10) ** np.linspace(-30, 30, 601, dtype=np.float32):
        assert elementary.log(x) == pytest.approx(np.log(float(x)), rel=3e-7, abs=1e-7)
    for x in np.linspace(-20, 0, 401, dtype=np.float32):
        assert elementary.exp(x) == pytest.approx(np.exp(float(x)), rel=2e-6)


@pytest.mark.parametrize("more", [{}, {"update_rule": "row", "floor": 0.5, "decay": 1, "l2": 0.01}])
def test_bytes_depend_on_the_seed_and_not_on_threads(tmp_path, monkeypatch, more):
    counts = count(encode(tmp_path, zipf_lines(4000, 3000)), tmp_path / "counts")
    monkeypatch.setattr(training, "usable_threads", lambda threads: threads)
    one, two, seven, reseeded = (
        train(counts, TrainSettings(20, 3, seed=seed, **more), threads=threads)
        for threads, seed in [(1, 0), (2, 0), (7, 0), (1, 1)]
    )
    assert one.costs == two.costs == seven.costs != reseeded.costs
    assert len({model.vectors("all").matrix.tobytes() for model in (one, two, seven)}) == 1


def test_a_resumed_run_and_a_snapshot_equal_unbroken_runs(counts, tmp_path):
    settings, checkpoint, snapshots = TrainSettings(10, 5), tmp_path / "checkpoint", {}
    unbroken = Training(counts, settings).run([2], lambda m: snapshots.update({m.iteration: m.vectors()}))
    short = train(
        counts, dataclasses.replace(settings, iterations=2), checkpoint=checkpoint, checkpoint_seconds=0
    )
    assert snapshots[2].matrix.tobytes() == short.vectors().matrix.tobytes()

    seen = []
    resumed = Training(counts, settings, checkpoint=checkpoint).run(
        range(9), lambda m: seen.append(m.iteration)
    )
    assert seen == [3, 4, 5]
    assert resumed.costs == unbroken.costs
    assert resumed.vectors("all").matrix.tobytes() == unbroken.vectors("all").matrix.tobytes()
    with pytest.raises(GloveError, match="other x_max and seed"):
        train(counts, TrainSettings(10, 5, x_max=3, seed=1), checkpoint=checkpoint)


def test_a_large_running_cost_still_grows(counts):
    settings, blocks = TrainSettings(5, 1), counts.tiling.blocks
    sums = np.full((3, blocks**2), 2.0**27)  # where a float32 total would stick
    trainer = Training(counts, settings).trainer
    trainer._work(0, trainer._anchoring.pull(0), trainer._schedule(0, 1), np.zeros(1, np.int64), sums)
    added = (sums[train_kernel.COST] - 2**27).sum()
    assert added / counts.nonzeros == pytest.approx(train(counts, settings).costs[0], rel=1e-5)


def test_kinds_of_vectors(counts):
    model = train(counts, TrainSettings(5, 1))
    word, context = model.vectors("word").matrix, model.vectors("context").matrix
    assert (model.vectors().matrix == word + context).all()
    assert (model.vectors("all").matrix == np.c_[word, model.word_bias, context, model.context_bias]).all()


@pytest.mark.parametrize("rule", ["2014", "2020"])
def test_a_wild_rate_stops_the_run(counts, rule):
    with pytest.raises(GloveError, match="diverged in iteration 1"):
        train(counts, TrainSettings(10, 3, eta=1e6, update_rule=rule))


@pytest.mark.parametrize("damage", [np.nan, 5.0])
def test_a_late_leap_in_the_cost_keeps_the_last_good_checkpoint(counts, tmp_path, damage):
    settings, options = TrainSettings(10, 6), {"checkpoint": tmp_path / "checkpoint", "checkpoint_seconds": 0}
    iterate = GloveTrainer._iterate

    def damaging(trainer, iteration, *others):
        if iteration == 3:
            trainer.parameters.array[:, :, 2:4] = damage
        return iterate(trainer, iteration, *others)

    with (
        pytest.MonkeyPatch.context() as patch,
        pytest.raises(GloveError, match=r"iteration 4.*last good checkpoint"),
    ):
        patch.setattr(GloveTrainer, "_iterate", damaging)
        train(counts, settings, **options)
    assert train(counts, settings, **options).costs == train(counts, settings).costs


@pytest.mark.parametrize(
    "bad",
    [
        {"x_max": 0},
        {"eta": 0},
        {"eta": np.nan},
        {"alpha": -1},
        {"dim": 0},
        {"dim": 10**6},
        {"iterations": 0},
        {"seed": -1},
        {"floor": 2},
        {"l2": 0.1},
    ],
)
def test_impossible_settings_are_refused(bad):
    with pytest.raises(GloveError, match="Use"):
        TrainSettings(**bad)


def test_records_past_the_first_2_to_the_32_are_reached(counts):
    """The kernel is told that the file's records are numbered from 2^33, and trains the same."""
    settings = TrainSettings(5, 1)
    moved = type(counts)(counts.path)
    moved.tile_starts = counts.tile_starts + 2**33
    moved.store.offset = lambda name: counts.store.offset(name) - (2**36 if name == "records" else 0)
    assert (train(moved, settings).vectors().matrix == train(counts, settings).vectors().matrix).all()


def test_the_simulation_sees_both_balance_and_its_lack():
    assert simulated_efficiency(np.ones((64, 64)), 32) > 0.95
    lopsided = np.ones((64, 64))
    lopsided[0] = 1000
    assert simulated_efficiency(lopsided, 32) < 0.04
