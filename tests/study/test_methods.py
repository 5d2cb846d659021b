"""A method's record, and a setting's one declaration."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from core_samples import glove
from study_samples import models_of, only, pending, put, simulated, work_of

from glove_benchmarks.parameters import params_schema
from glove_core.errors import GloveError
from glove_core.fields import Settings, as_flags, setting, spread, stated

RECORD = """
from dataclasses import dataclass
from glove_baselines import Cost, Method, setting

@dataclass
class Params:
    rounds: int = setting(3, "Passes.", least=1)
    mode: str = "plain"

METHOD = Method(
    params=Params, reads=["text"], window="{window}", cost=lambda size, s: Cost(seconds=3600 * s["rounds"])
)
"""


def work_with_own(record=None, params=None, window="symmetric", **keys):
    put(Path("baselines/own.smk"), "")
    if record:
        put(Path("baselines/own_method.py"), record.replace("{window}", window))
    return work_of(models=only(own={"params": params or {}}), ner=None, **keys)


def test_a_record_fills_in_defaults_and_prices_the_job():
    work = work_with_own(RECORD, {"rounds": 2})
    [model] = models_of(work)
    assert model.settings.items() >= {"rounds": 2, "mode": "plain", "dim": 8}.items()
    assert model.flags == ["--rounds", "2", "--mode", "plain"]
    assert [model.input(name).name for name in model.reads] == ["tokens.txt"]
    assert simulated(pending(work), 1)[-1].end == pytest.approx(7200, abs=30)


@pytest.mark.parametrize(
    ("params", "message"),
    [({"round": 2}, "params.round: unknown key. Did you mean 'rounds'"), ({"rounds": 0}, "0 is impossible")],
)
def test_a_record_refuses_what_a_bare_rule_lets_through(params, message):
    [model] = models_of(work_with_own(params=params))
    assert model.settings.items() >= params.items()
    with pytest.raises(GloveError, match=message):
        work_with_own(RECORD, params)


@pytest.mark.parametrize(("window", "points"), [("any", 4), ("symmetric", 2), ("none", 0)])
def test_a_method_joins_the_windows_that_it_has(window, points):
    sweep = {"window": {"models": "own", "window": [2, 3], "symmetric": [True, False]}}
    assert len(work_with_own(RECORD, window=window, experiments=sweep).plan.experiments["window"]) == points


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (RECORD.replace('["text"]', '["txt"]'), r"own_method\.py, line 10: .*'txt'"),
        ("x = 1", r"own_method\.py: it does not set METHOD"),
    ],
    ids=["wrong input", "no record"],
)
def test_a_mistake_in_a_record_names_its_file(record, message):
    with pytest.raises(GloveError, match=message):
        work_with_own(record)


@dataclass(frozen=True)
class Example(Settings):
    size: int = setting(1, "How large.", least=1)
    newer: float = setting(0.0, "It came in a later release.", most=1, added=True)


def test_one_declaration_gives_the_keyword_the_flag_and_the_study_key():
    @spread
    def make(*, settings: Example):
        return settings

    assert make(newer=0.5) == Example(1, 0.5)
    assert as_flags(Example, {"size": 2, "newer": 0.5}) == ["--size", "2", "--newer", "0.5"]
    assert params_schema(Example).model_validate({"newer": 0.5}).newer == 0.5
    with pytest.raises(GloveError, match="newer is 2"):
        make(newer=2)
    with pytest.raises(ValueError, match="less than or equal to 1"):
        params_schema(Example).model_validate({"newer": 2})


def test_an_added_setting_renames_nothing_while_it_has_its_default():
    assert stated(Example()) == {"size": 1}
    assert stated(Example(newer=0.5)) == {"size": 1, "newer": 0.5}


def test_help_shows_a_switch_without_a_value():
    text = glove("fit", "--help").stdout
    assert re.search(r"--keep-case +Do not lower-case", text) and "bool" not in text.lower()
