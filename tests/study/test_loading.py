import re
from pathlib import Path

import pytest
from study_samples import CHECKOUT, put

from glove_benchmarks.study.file.loading import BUILT_IN, find_study, load_study, read_options
from glove_benchmarks.study.work import Work
from glove_core.errors import GloveError

START = "title: Café\ncorpora:\n  mine: {files: a.txt}\n"


def load(text, name="study.yaml"):
    return load_study(put(Path(name), text)).study


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("windw: 5", "line 4: windw: unknown key. Did you mean 'window'?"),
        ("extend: demo", "line 4: extend: unknown key. Did you mean 'extends'?"),
        (
            "  other:\n    files: b\n    fromat: wet",
            "line 6: corpora.other.fromat: unknown key. Did you mean 'format'?",
        ),
        (
            "  other:\n    files:\n    - a\n    - {at: b, sha: c}",
            "line 7: corpora.other.files.sha: unknown key. Did you mean 'sha256'?",
        ),
        ("tokenizer: pbt", "line 4: tokenizer: 'pbt' is not a choice. Did you mean 'ptb'?"),
        ("dim: 0", "line 4: dim: 0 is impossible. It should be greater than or equal to 1."),
        ("max_vocab: lots", "line 4: max_vocab: 'lots' is not a count"),
        ("main_corpus: mien", "line 4: main_corpus: there is no corpus called 'mien'. Did you mean 'mine'?"),
        (
            "models: [glov]",
            "line 4: models.glov.method: there is no method called 'glov'. Did you mean 'glove'?",
        ),
        (
            "models:\n  glove:\n    params:\n      x_max: 0",
            "line 7: models.glove.params.x_max: 0 is impossible",
        ),
        (
            "models:\n  glove: {params: {xmax: 1}}",
            "line 5: models.glove.params.xmax: unknown key. Did you mean 'x_max'?",
        ),
        ("experiments:\n  table2: {without: glov}", "Did you mean 'glove'"),
        ("models:\n  glove: {params: {dim: 5}}", "models share this setting"),
        ("models:\n  sg: {params: {hierarchical_softmax: true, vectors: sum}}", "no context vectors"),
        ("models:\n  svd: {params: {columns: 0}}", "line 5: models.svd.params.columns: 0 is"),
        ("models:\n  $(x): {method: glove}", "line 5: models.$(x): '$(x)' cannot be a name"),
        (
            "experiments:\n  alpha:\n    models: glove\n    params: {alpha: [1, -1]}",
            "line 7: experiments.alpha.params.alpha: -1 is",
        ),
        (
            "experiments:\n  negatives: {models: svd}",
            "line 5: experiments.negatives.models: 'svd' cannot be timed",
        ),
        ("experiments:\n  window: {symmetric: []}", "line 5: experiments.window.symmetric: an empty list"),
        ("experiments:\n  alpha: {params: {alpha: []}}", "line 5: experiments.alpha.params.alpha: an empty"),
        ("vectors:\n  v: {released: glove.6B.50}", "Did you mean 'glove.6B.50d'?"),
        ("  a: {include: b}\n  b: {include: a}", "line 4: corpora.a: it includes itself"),
        ("  a: {label: A}", "line 4: corpora.a: a corpus needs exactly one of"),
        ("dim: 5\ndim: 6", "line 5: this is not valid YAML (found duplicate key"),
        ("dim: [5", "this is not valid YAML"),
        ("dim: !!python/object/apply:os.getpid []", "line 4: the tag"),
        ("extends: demmo", "line 4: there is no study called 'demmo'. Did you mean 'demo'?"),
        ("extends: study", "line 4: extending 'study' goes in a circle"),
        ("dim: " + "[" * 5000 + "]" * 5000, "line 4: this is not valid YAML (maximum depth"),
        ('dim: "\\U99999999"', "this is not valid YAML"),
        ('dim: "C:\\0\\texts"', "line 4: 'C:\\x00\\texts' has an escape that is no character"),
        ('"\\ud800": 1', "line 4: '\\ud800' has an escape"),
        ("dim: !!int ''", "this is not valid YAML"),
        ("timing_threads: " + "9" * 400, "is too large"),
        ("min_count: 1e300", "1e+300 is impossible"),
        ("\N{NO-BREAK SPACE}dim: 5", "no-break spaces"),
        ("  a: {files: b, encoding: hex}", "line 4: corpora.a.encoding: unknown encoding 'hex'"),
        ("extends: " + "x" * 300, "line 4: there is no study called"),
        ("dim: &a [*a]", "dim"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_gets_its_place_and_a_remedy(text, message):
    with pytest.raises(GloveError, match=r"^study\.yaml.*" + re.escape(message)):
        load(START + text)


def test_aliases_cannot_expand_without_end():
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    with pytest.raises(GloveError, match="expands to over"):
        load(bomb)


def test_all_mistakes_come_together_each_from_its_own_file():
    put(Path("base.yaml"), START + "seed: -1\n")
    with pytest.raises(GloveError) as error:
        load("extends: base\nwindow: 0\n")
    places = sorted(line.partition(":")[0] for line in str(error.value).splitlines())
    assert places == ["base.yaml, line 4", "study.yaml, line 2"]


@pytest.mark.parametrize(
    "saved",
    [
        START.encode("utf-8-sig"),
        START.encode("utf-16"),
        START.replace("\n", "\r\n"),
        "---\n" + START.rstrip(),
    ],
)
def test_a_study_reads_alike_however_it_was_saved(saved):
    assert load(saved) == load(START)


def test_words_stay_words():
    study = load(START + "table1: {targets: [no, on], probes: [1999, yes]}\nkeep_case: yes\nmax_vocab: 2M")
    assert (study.table1.targets, study.table1.probes) == (("no", "on"), ["1999", "yes"])
    assert (study.keep_case, study.max_vocab) == (True, 2_000_000)


def test_numbers_are_those_of_yaml_1_2_and_paths_are_not_composed():
    put(Path("baselines/own.smk"), "")
    study = load("corpora: {a: {files: cafe\u0301}}\nseed: 010\nmodels: {own: {params: {eta: 5e-2}}}\n")
    assert (study.seed, study.models["own"].params) == ([10], {"eta": 0.05})
    assert study.corpora["a"].files[0].at == "cafe\u0301"


def test_a_merged_mapping_is_read():
    study = load("corpora:\n  a: &base {files: x, label: A}\n  b: {<<: *base, label: B}\n")
    assert (study.corpora["b"].files[0].at, study.corpora["b"].label) == ("x", "B")


def test_json_s_spelling_of_an_emoji_is_read():
    assert load(START + r'table1: {probes: "\ud83e\uddca"}').table1.probes == ["\N{ICE CUBE}"]


def test_a_study_of_the_same_name_lies_over_the_built_in_one():
    text = (
        "extends: paper\ncorpora: {gigaword: {files: giga}}\nmodels: {svd: null, sg: {params: {epochs: 3}}}"
    )
    path = put(Path("studies/paper.yaml"), text)
    assert find_study("paper") == path
    study = load_study(path).study
    assert (study.corpora["gigaword"].files[0].at, study.corpora["gigaword"].format) == ("giga", "gigaword")
    assert "svd" not in study.models and "glove" in study.models
    assert study.models["sg"].params == {"architecture": "sg", "engine": "tiled", "epochs": 3}


@pytest.mark.parametrize(
    ("slip", "meant"),
    [("only_model", "only_models"), ("only-experiments", "only_experiments"), ("Study", "study")],
)
def test_a_slip_in_snakemakes_config_is_refused(slip, meant):
    with pytest.raises(GloveError, match=f"Did you mean '{meant}'"):
        read_options({slip: "sg"})


def test_a_users_own_config_keys_pass():
    assert read_options({"study_dir": "x", "models": 1, "only_models": "sg, cbow"}).only_models == [
        "sg",
        "cbow",
    ]


def test_an_unknown_study_gets_the_nearest_name():
    with pytest.raises(GloveError, match="Did you mean 'wiki17m'"):
        find_study("wiki17")


@pytest.mark.parametrize("path", sorted(BUILT_IN.glob("*.yaml")), ids=lambda path: path.stem)
def test_built_in_studies_work_offline_and_name_no_folder_of_this_machine(path):
    plan = Work.of(load_study(path)).plan
    assert all(plan.experiments[table] for table in ("table2", "table3", "table4"))
    assert not any(corpus.unavailable for corpus in plan.corpora)
    assert not re.search(r'"/\w', plan.model_dump_json())


def test_the_studies_in_the_manual_are_valid():
    examples = re.findall(r"```yaml\n(.*?)```", (CHECKOUT / "docs/studies.md").read_text("utf-8"), re.DOTALL)
    assert len(examples) >= 4
    for example in examples:
        load(example)
