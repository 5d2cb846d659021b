"""Simulated studies whose truth is known. `pytest -s` prints the figures that docs/comparing.md gives."""

import numpy as np
import pytest
from scipy.stats import spearmanr

from glove_benchmarks import statistics
from glove_benchmarks.records import Run
from glove_benchmarks.report.noise import Noise
from glove_benchmarks.report.pairwise import PairwiseTests
from glove_benchmarks.report.results import Measure, Result, _pooled
from glove_benchmarks.scores import Score
from glove_benchmarks.seeds import mean_score

STUDIES, PAIRS, MODELS, SEEDS = 400, 100, 3, 3
MEASURE = Measure("similarity", "pairs")


def test_holm_by_hand():
    assert statistics.holm([0.04, 0.01, 0.03, 0.5, 0.9]) == pytest.approx([0.12, 0.05, 0.12, 1, 1])
    assert statistics.holm([]) == []


def similarities(random, human, luck, seeds):
    """A model has errors of its own on each pair. A seed adds more, and is better or worse all over."""
    own = random.normal(size=len(human))
    return [
        (1 + luck * random.normal()) * human + own + 0.4 * random.normal(size=len(human))
        for _ in range(seeds)
    ]


def row(model, human, by_seed):
    results = []
    for seed, values in enumerate(by_seed):
        fields = statistics.spearman(human, values).fields("the same items")
        scores = [Score(model=model, **MEASURE._asdict(), scored=PAIRS, total=PAIRS, **fields)]
        run = Run(id=f"{model}{seed}", model=model, label=model, method=model, kind="user", seed=seed)
        results.append(Result(run, "a record", None, None, None, scores, run))
    return _pooled(results)


@pytest.mark.slow
@pytest.mark.parametrize("luck", [0.03, 0.3], ids=["the items vary more", "the seeds vary more"])
def test_coverage_and_family_wise_error(luck, monkeypatch):
    monkeypatch.setattr(statistics, "REPLICATES", statistics.STORED_REPLICATES)
    random = np.random.default_rng(0)
    many = random.normal(size=3000)
    draws = [
        spearmanr(h := random.permutation(many), similarities(random, h, luck, 1)[0])[0] for _ in range(1500)
    ]
    truth, means, differences, errors, uncorrected, on_items = 100 * np.mean(draws), [], [], [], [], []
    for _ in range(STUDIES):
        human = random.normal(size=PAIRS)
        rows = [row(str(model), human, similarities(random, human, luck, SEEDS)) for model in range(MODELS)]
        pairs = PairwiseTests(rows, [MEASURE], Noise([])).pairs
        means += [each.scores[0].low <= truth <= each.scores[0].high for each in rows]
        differences += [pair.gap.low <= 0 <= pair.gap.high for pair in pairs]
        errors.append(any(pair.is_clear for pair in pairs))
        uncorrected.append(any(pair.gap.p < 0.05 for pair in pairs))
        on_items.append(statistics.paired_difference(rows[0].scores[0], rows[1].scores[0]).p >= 0.05)
    found = {"means": means, "differences": differences, "items alone": on_items, "any false": errors}
    print({name: f"{np.mean(each):.1%}" for name, each in (found | {"uncorrected": uncorrected}).items()})
    assert 0.93 <= np.mean(means) <= 0.985
    assert 0.93 <= np.mean(differences) <= 0.985
    assert np.mean(errors) <= 0.065
    assert np.mean(uncorrected) > 1.5 * np.mean(errors)
    assert np.mean(on_items) < 0.9 or luck < 0.1


def test_equal_seeds_leave_the_items_interval_and_an_undefined_one_leaves_no_mean():
    one = Score(model="a", **MEASURE._asdict(), value=50, low=44, high=54, scored=PAIRS, total=PAIRS)
    mean = mean_score([one, one, one])
    assert (mean.value, mean.deviation, mean.low, mean.high) == pytest.approx((50, 0, 44, 54), abs=0.05)
    assert mean_score([one, one.model_copy(update={"value": None})]).value is None
