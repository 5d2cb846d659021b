"""What a search tries next, and how it judges a trial."""

from math import log
from statistics import median

import pytest

from glove_benchmarks.records import Provenance, Run, RunRecord
from glove_benchmarks.scores import Score
from glove_benchmarks.search.objective import objective
from glove_benchmarks.search.proposing import ROUND_SIZE, Question, propose
from glove_benchmarks.steps.recipes import RECIPES

SPACE = {
    "rate": {"from": 0.001, "to": 10.0, "log": True},
    "passes": {"from": 1, "to": 30},
    "kind": ["a", [1]],
}


def question(**changes):
    return Question(
        **{"method": "own", "params": {}, "dim": 8, "space": SPACE, "starts": [], "seed": 0} | changes
    )


def trial(tried, *values):
    scores = [Score.model_construct(task=task, value=value) for task, value in values]
    run = Run(id="a", model="a", label="a", method="own", kind="selected")
    return RunRecord.model_construct(
        run=run, scores=scores, tried=tried, provenance=Provenance.model_construct()
    )


def loss(settings):
    return log(settings["rate"] / 0.03) ** 2 + (settings["passes"] - 22) ** 2 / 40 + (settings["kind"] == "a")


def search(asked, rounds):
    trials = []
    for _ in range(rounds):
        trials += [trial(each, ("analogy", -loss(each))) for each in propose(asked, trials, ROUND_SIZE)]
    return trials


def test_analogies_and_similarity_weigh_the_same():
    scored = trial({}, ("analogy", 10), ("similarity", 40), ("similarity", 60), ("similarity", None))
    assert objective(scored) == 30
    assert objective(scored, by_task=False) == pytest.approx(110 / 3)


def test_later_rounds_learn_from_earlier_ones_and_repeat_nothing():
    tried = [each.tried for each in search(question(), rounds=7)]
    assert median(map(loss, tried[-8:])) < median(map(loss, tried[:8])) / 2
    assert len(set(map(repr, tried))) == len(tried)
    assert all(isinstance(each["passes"], int) and len(f"{each['rate']:g}") <= 7 for each in tried)


def test_a_seed_gives_the_trials_that_it_always_gave():
    """If this fails, raise the recipe of "search" and store the new trials under it."""
    known = {1: [(0.0026, 1, "a"), (0.024, 3, "a"), (0.4, 21, [1]), (0.04, 1, "a")]}
    last = search(question(), rounds=3)[-ROUND_SIZE:]
    assert [tuple(each.tried.values()) for each in last] == known[RECIPES["search"]]
    assert propose(question(seed=1), [], 2) != propose(question(), [], 2) == propose(question(), [], 4)[:2]


def test_values_that_cannot_go_together_are_not_proposed():
    space = {"update_rule": ["2014", "row"], "l2": {"from": 0.001, "to": 0.1}}
    proposed = propose(question(method="glove", space=space), [], 8)
    assert {settings["update_rule"] for settings in proposed} == {"row"}


def test_the_main_corpus_gets_the_best_trial_then_the_starts_and_then_new_settings():
    sample = search(question(), rounds=2)
    best, second, third, *_ = sorted((each.tried for each in sample), key=loss)
    asked = question(first_final=8, starts=[{"rate": 99}, best])
    first = propose(asked, sample, ROUND_SIZE)
    assert first == [best, {"rate": 99}, second, third]
    finals = [trial(settings, ("analogy", 50)) for settings in first]
    assert not any(settings in first for settings in propose(asked, sample + finals, ROUND_SIZE))
