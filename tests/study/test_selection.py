"""Planning a fair comparison: trials, seeds, sweeps of any name, and changed models."""

from collections import Counter
from pathlib import Path

import pytest
from study_samples import CHECKOUT, models_of, only, pairs, put, stages, work_of

from glove_benchmarks.report.artifacts import artifacts, asked_for
from glove_benchmarks.search.space import holds
from glove_benchmarks.study.file.loading import load_study
from glove_benchmarks.study.file.schema import RunOptions
from glove_benchmarks.study.forecast.checks import check
from glove_benchmarks.study.work import Work
from glove_core.errors import GloveError
from glove_core.presets import CorpusSize

SHIPPED = ["glove-selected", "sg-selected", "cbow-selected", "ppmi-svd-selected"]
NONE = only()


def selecting(models, **keys):
    put(Path("dev.tsv"), pairs())
    models = NONE | models if isinstance(models, dict) else models
    return work_of(**{"models": models, "selection": {"similarity": "dev.tsv"}, "ner": None} | keys)


def test_every_shipped_search_starts_from_its_preset_and_from_the_paper_s_settings():
    work = selecting([*SHIPPED, "glove", "sg", "cbow", "ppmi-svd"])
    assert Counter(row.part for row in work.to_make) == {"trial": 48, "choice": 4, "words": 8, "corpus": 1}
    usual = {row.run.model: row.run.params for row in work.table.experiments["table2"]}
    for name in SHIPPED:
        trials = work.table.searches[name].trials
        *preset, paper = (work.completed(trial).run for trial in trials if not trial.round)
        assert paper.params | {"engine": None} == usual[name.removesuffix("-selected")] | {"engine": None}
        assert [run.params["preset"] for run in preset] == ([] if "svd" in name else ["best"])
    assert selecting(SHIPPED[:1]).plan.searches[SHIPPED[0]] == work.plan.searches[SHIPPED[0]]


@pytest.mark.parametrize("tokens", [17_000_000, 100_000_000])
@pytest.mark.parametrize("name", SHIPPED[:3])
def test_a_shipped_space_holds_its_preset_so_that_the_sampler_learns_from_it(name, tokens):
    table = selecting([name]).table
    run = table.completed(table.searches[name].trials[0], {}, CorpusSize(tokens, 70_000)).run
    assert [
        key for key, values in table.study.models[name].select.items() if not holds(values, run.setting(key))
    ] == []


def test_lists_alone_try_each_value_equally_in_one_round_and_share_counts():
    select = {"window": [2, 5, 10], "x_max": [10, 100], "eta": [0.05, 0.075], "whiten": [0, 0.5]}
    work = selecting({"g": {"method": "glove", "select": select}})
    tried = [trial.tried for trial in work.table.searches["g"].trials]
    assert len(set(map(repr, tried))) == 12 and work.plan.searches["g"].rounds == [1] * 12
    for setting, values in select.items():
        uses = Counter(settings[setting] for settings in tried)
        assert uses.keys() == set(values) and max(uses.values()) - min(uses.values()) <= 2
    assert len({model.counting.key for model in models_of(work)}) == 3


def test_a_longer_search_keeps_a_shorter_one_s_trials_and_another_seed_keeps_its_starts():
    short, long, other = (
        selecting(SHIPPED[:1], selection={"similarity": "dev.tsv"} | keys).plan.searches[SHIPPED[0]].trials
        for keys in ({"trials": 7}, {"trials": 12}, {"trials": 7, "seed": 1})
    )
    assert long[:7] == short and {*short} & {*other} == {*short[:2]}


def test_a_range_has_its_parameter_s_type_and_edges_where_it_could_be_wider():
    put(Path("baselines/own.smk"), "")
    select = {name: {"from": 2, "to": 22} for name in ("x_max", "iterations")}
    select |= {"whiten": {"from": 0, "to": 1}, "window": [1, 5, 10], "vectors": ["sum", "word"]}
    own = {"share": {"from": 0, "to": 1}, "size": {"from": 1, "to": 9}, "rate": {"from": 1.0, "to": 9}}
    work = selecting({"g": {"method": "glove", "select": select}, "own": {"select": own}})
    spaces = [search.trials[0].round.question.space for search in work.table.searches.values()]
    whole = [name for space in spaces for name, values in space.items() if getattr(values, "is_whole", False)]
    assert whole == ["iterations", "size"]
    edges = {"x_max": (3, 21), "iterations": (3, 21), "whiten": (None, None), "window": (None, 10)}
    assert work.plan.searches["g"].edges == edges | {"vectors": (None, None)}


def test_whiten_shares_a_training_and_reaches_no_rule():
    put(Path("baselines/own.smk"), "")
    sweep = {"white": {"params": {"whiten": [0, 0.5, 1]}}}
    work = work_of(models=["svd", "own"], ner=None, experiments=sweep)
    assert [row.whiten for row in work.table.experiments["white"]] == [0, 0.5, 1] * 2
    assert ["whiten" in model.settings for model in models_of(work)] == [False, False]


@pytest.mark.parametrize(
    ("searched_at", "dim", "whiten"),
    [(100, 300, 0.16), (100, 50, 0.48), (300, 300, 0.48), (25, 100, 0.48), (25, 200, 0.24)],
)
def test_a_winner_s_whitening_is_lowered_for_more_dimensions_as_a_preset_s_is(searched_at, dim, whiten):
    selection = {"similarity": "dev.tsv", "dim": searched_at}
    table = selecting(
        {"g": {"method": "glove", "select": {"whiten": [0.48]}}}, dim=dim, selection=selection
    ).table
    [row] = table.experiments["table2"]
    assert table.completed(row, {"whiten": 0.48}).whiten == whiten
    assert {trial.whiten for trial in table.searches["g"].trials} == {0.48}


def test_a_small_space_is_tried_again_with_further_seeds():
    work = selecting({"glove-selected": {"method": "glove", "select": {"x_max": [1, 2, 2.0, 3, 4, 5]}}})
    trials = [trial.run for trial in work.table.searches["glove-selected"].trials]
    assert [run.seed for run in trials] == [1] * 5 + [2] * 5 + [3] * 2
    assert {run.window for run in trials} == {3}
    assert "5 combinations for its 12 trials" in check(work, memory=None, offline=True)[1]


def test_the_search_may_be_smaller_than_the_tables_and_skips_what_cannot_go_together():
    corpora = {"mine": {"files": "my texts"}, "part": {"include": "mine", "sample": 0.5}}
    select = {
        "architecture": ["sg", "cbow"],
        "hierarchical_softmax": [True, False],
        "vectors": ["word", "sum"],
    }
    selection = {"similarity": "dev.tsv", "trials": 6, "corpus": "part", "dim": 4}
    work = selecting({"w": {"method": "word2vec", "select": select}}, corpora=corpora, selection=selection)
    runs = Counter((run.corpus, run.dim, run.seed) for run in work.plan.runs)
    assert runs == {("part", 4, 1): 6, ("mine", 8, 1): 1}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"selection": {"similarity": "pairs.tsv"}},
            r"tiny.yaml.*selection.similarity: 'pairs.tsv' is a test set",
        ),
        (
            {"selection": {"similarity": {"name": "dev", "file": "./pairs.tsv"}}},
            "'dev' is the test set 'pairs'",
        ),
        ({"selection": {"trials": 3}}, "no development set"),
        ({"selection": None}, "no development sets to select on"),
        ({"selection": {"similarity": "dev.tsv", "corpus": "min"}}, "Did you mean 'mine'"),
        ({"models": {"glove": {"select": {"xmax": [1]}}}}, "Did you mean 'x_max'"),
        ({"models": {"glove": {"select": {"x_max": [1, -1]}}}}, "select.x_max: -1 is impossible"),
        ({"models": {"glove": {"select": {"x_max": []}}}}, "nothing to try"),
        ({"models": {"glove": {"select": {"window": [2, 0]}}}}, "select.window: 0 is impossible"),
        ({"models": {"glove": {"select": {"dim": [2]}}}}, "models share this setting"),
        ({"models": {"glove": {"select": {"x_max": {"from": 3}}}}}, "select.x_max.to: this key is required"),
        ({"models": {"glove": {"select": {"x_max": {"from": 3, "to": 2}}}}}, "less than `to`"),
        ({"models": {"glove": {"select": {"x_max": {"form": 1, "to": 2}}}}}, "Did you mean 'from'"),
        ({"models": {"glove": {"select": {"alpha": {"from": 0, "to": 2, "log": True}}}}}, "above 0"),
        (
            {"models": {"glove": {"select": {"whiten": {"from": 0, "to": 2}}}}},
            "select.whiten: 2 is impossible",
        ),
        ({"models": {"glove": {"select": {"iterations": {"from": 1.5, "to": 9}}}}}, "1.5 is impossible"),
        ({"models": {"glove": {"select": {"vectors": {"from": 1, "to": 2}}}}}, "is not a choice"),
        ({"models": {"glove": {"select": {"eta": [1]}, "start": {"xmax": 1}}}}, "start.xmax.*'x_max'"),
        ({"models": {"glove": {"start": {"x_max": 1}}}}, "no search to start"),
        ({"models": {"glove": {"params": {"preset": "good"}}}}, "params.preset: 'good' is not a choice"),
        ({"models": {"svd": {"params": {"preset": "best"}}}}, "params.preset: unknown key"),
        ({"seed": []}, "seed"),
        ({"experiments": {"Figure2": {}}}, "the report has this name"),
        ({"experiments": {"differences": {}}}, "the report has this name"),
    ],
)
def test_mistakes_are_refused(keys, message):
    with pytest.raises(GloveError, match=message):
        selecting(**{"models": SHIPPED[:1]} | keys)


def test_a_list_of_seeds_repeats_every_run_and_keeps_the_first_one_s_id():
    one, three = (work_of(seed=seed).plan for seed in (1, [1, 2, 3]))
    assert three.experiments["table2"][0] == one.experiments["table2"][0]
    assert [len(ids) for ids in three.experiments.values()] == [3, 3, 4]
    assert (one.config["seed"], three.config["seed"]) == (1, [1, 2, 3])


def test_an_experiment_of_any_name_gets_its_files_and_nothing_else_is_drawn():
    work = work_of(models=["svd"], experiments={"my_sweep": {"dim": [2, 4]}, "dimensions": {"dim": 2}})
    files = [Path(file) for name in asked_for(work.plan) for file in artifacts(work.plan)[name].files]
    drawn = {path.stem for path in files if path.suffix == ".png"}
    assert drawn == {"overview", "my_sweep", "dimensions", "counts"}
    assert Path("tables/my_sweep.tsv") in files
    [notice] = check(work, memory=None, offline=True)[1].splitlines()
    assert "'dimensions'" in notice and "Did you mean the built-in 'dimension'" in notice


@pytest.mark.parametrize(
    ("name", "own", "marked"),
    [
        ("glove", {"params": {"x_max": 100, "update_rule": 2014}}, ("paper", [])),
        ("glove", {"params": {"x_max": 10}}, ("changed", ["x_max"])),
        ("glove", {"method": "svd"}, ("changed", ["method"])),
        ("sg", {"params": {"engine": "tiled"}}, ("changed", ["engine"])),
        ("sg-tuned", {"params": {"engine": "tiled"}}, ("tuned", [])),
        ("sg-tuned", {"params": {"epochs": 1}}, ("tuned", ["epochs"])),
        ("cbow", {"label": "Mine"}, ("paper", [])),
    ],
)
def test_a_model_with_other_settings_is_not_the_paper_s(name, own, marked):
    runs = [run for run in work_of(models=NONE | {name: own}).plan.runs if run.model == name]
    assert {repr((run.kind, run.changes)) for run in runs} == {repr(marked)}


@pytest.mark.parametrize("own", ["", "{select: {size: [1, 2]}}", "{select: {size: {from: 1, to: 9}}}"])
def test_one_model_added_to_the_published_study_is_all_that_trains(own):
    Path("results").mkdir()
    Path("results/published").symlink_to(CHECKOUT / "results/published")
    put(Path("baselines/own.smk"), "")
    loaded = load_study(put(Path("any-name.yaml"), f"extends: wiki100m\nmodels:\n  own: {own}\n"))
    loaded.options = RunOptions(skip_published=True, only_models="own")
    work = Work.of(loaded)
    assert stages(work).keys() & {"own", "glove", "svd", "word2vec"} == {"own"}
    assert len(work.published) > 60 and not any(row.part == "corpus" for row in work.to_make)


def test_a_user_s_selected_model_joins_a_sweep_and_a_built_in_one_does_not():
    models = {"glove": {}, "sg-selected": {}, "mine": {"method": "glove", "select": {"x_max": [1, 2]}}}
    plan = selecting(models, experiments={"dimension": {"models": "glove", "dim": [4, 8]}}).plan
    swept = {run.model for run in plan.runs if run.id in plan.experiments["dimension"]}
    assert swept == {"glove", "mine"}
