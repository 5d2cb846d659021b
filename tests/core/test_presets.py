import json

import numpy as np
import pytest
from core_samples import as_text, glove, zipf_lines

from glove_core import GloveError, fit, read_vectors
from glove_core.presets import CorpusSize, preset_settings
from glove_core.settings import TrainSettings, Word2vecSettings

LINES = zipf_lines(200, 60)
every_method = pytest.mark.parametrize("method", ["glove", "sg", "cbow"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text(as_text(LINES))


def matrix(path):
    return read_vectors(path).matrix.tobytes()


@every_method
def test_the_default_is_best_and_the_flags_that_it_prints_give_its_vectors(tmp_path, method):
    options = "--method", method, "--dim", 8, "--eta", 0.04
    said = glove("fit", "text", *options, "-o", "a.glove", "--report", "report").stderr
    flags = said.split("the preset best chose ")[1].splitlines()[0].split()
    assert "--sample" in flags and "--eta" not in flags
    report = json.loads((tmp_path / "report").read_text())
    assert {"eta": 0.04, "preset": "best"}.items() <= report["settings"].items()
    assert ("nonzeros" in report) == (method == "glove")

    glove("encode", "text", "-o", "tokens", check=True)
    glove("train", "tokens", *options, "-o", "b.glove", check=True)
    glove("fit", "text", *options, "--preset", "classic", *flags, "-o", "c.glove", check=True)
    in_python = fit("text", method=method, dim=8, eta=0.04).vectors().matrix.tobytes()
    assert matrix("a.glove") == matrix("b.glove") == matrix("c.glove") == in_python


def test_classic_and_stanford_s_rules_keep_the_fixed_defaults():
    assert fit(LINES, dim=4, preset="classic").settings == TrainSettings(dim=4)
    assert fit(LINES, dim=4, update_rule="2014").settings == TrainSettings(dim=4, update_rule="2014")
    assert fit(LINES, dim=4, preset="classic", method="sg").settings == Word2vecSettings(dim=4)


def test_starting_vectors_are_kept_near_by_default():
    start = fit(zipf_lines(2000, 60, seed=1), dim=8).vectors()
    model = fit(LINES[:20], init=start, anchor=0.1)
    assert model.settings == TrainSettings(dim=8)
    adapted = model.vectors()
    assert np.mean([adapted.similarity(word, start[word]) for word in adapted]) > 0.8


def test_prose_with_a_cut_vocabulary_keeps_its_passes_and_common_ids_get_few():
    prose, ids = CorpusSize(10**6, 2000, 150, 0.25), CorpusSize(10**6, 2000, 150, 0)
    assert [preset_settings("best", "cbow", size, 100, steady=False)["epochs"] for size in (prose, ids)] == [
        35,
        4,
    ]


def test_more_dimensions_are_whitened_less():
    size = CorpusSize(17_000_000, 70_000)
    few, fitted, many = (preset_settings("best", "sg", size, dim, steady=False) for dim in (50, 100, 200))
    assert few == fitted == many | {"whiten": 2 * many["whiten"]} != many


def test_a_run_that_starts_anew_names_the_checkpoint_that_it_leaves(tmp_path):
    (tmp_path / "v.glove.0123abcd.checkpoint").write_text("of another run")
    assert (
        "v.glove.0123abcd.checkpoint is of a run" in glove("fit", "text", "--dim", 2, "-o", "v.glove").stderr
    )
    assert (tmp_path / "v.glove.0123abcd.checkpoint").exists()


def test_finished_counts_take_no_preset_and_no_option_of_counting(tmp_path):
    glove("encode", "text", "-o", "tokens", check=True)
    glove("count", "tokens", "-o", "counts", check=True)
    assert "glove encode" in glove("train", "counts", "-o", "v.txt", "--preset", "best").stderr
    assert "glove count" in glove("train", "counts", "-o", "v.txt", "--window", 3).stderr
    assert not (tmp_path / "v.txt").exists()


@pytest.mark.parametrize(("method", "passes"), [("glove", "--iterations"), ("cbow", "--epochs")])
def test_a_kept_checkpoint_trains_on_as_if_the_run_had_been_longer(method, passes):
    command = "fit", "text", "--method", method, "--dim", 8
    glove(*command, passes, 2, "--checkpoint", "first", "-o", "a.glove", check=True)
    assert "resuming" in glove(*command, passes, 5, "--checkpoint", "first", "-o", "b.glove").stderr
    glove(*command, passes, 5, "--checkpoint", "second", "-o", "c.glove", check=True)
    assert matrix("a.glove") != matrix("b.glove") == matrix("c.glove")


def test_with_its_own_decay_a_kept_checkpoint_changes_no_vector():
    command = "fit", "text", "--method", "cbow", "--dim", 8
    glove(*command, "--checkpoint", "kept", "--decay", 1, "-o", "a.glove", check=True)
    assert matrix("a.glove") == fit("text", method="cbow", dim=8).vectors().matrix.tobytes()


def test_the_checkpoint_of_a_run_without_a_preset_names_classic():
    command = "fit", "text", "--dim", 4, "--checkpoint", "kept", "-o", "v.glove"
    glove(*command, "--preset", "classic", check=True)
    assert "--preset classic" in glove(*command).stderr.splitlines()[-1]


@every_method
@pytest.mark.parametrize("preset", ["fast", "best"])
def test_more_text_needs_fewer_passes(method, preset):
    sizes = CorpusSize(30, 12, 2, 0), CorpusSize(10**7, 50_000, 14, 0.02), CorpusSize(10**10, 10**6, 150, 0)
    chosen = [preset_settings(preset, method, size, 100, steady=False) for size in sizes]
    few, some, most = (each["iterations" if method == "glove" else "epochs"] for each in chosen)
    assert few > some > most >= 1


@every_method
@pytest.mark.parametrize("preset", ["fast", "best"])
def test_the_items_of_baskets_lie_beside_those_of_their_kind(method, preset):
    random = np.random.default_rng(1)
    baskets = [[f"{item}-{n % 6}" for item in random.choice(12, 4, replace=False)] for n in range(900)]
    baskets += [[f"{random.integers(12)}-{random.integers(6)}" for _ in range(4)] for _ in range(300)]
    vectors = fit(baskets, method=method, preset=preset, dim=16).vectors()
    same = [near[-1] == item[-1] for item in vectors.words for near, _ in vectors.neighbours(item, 5)]
    assert np.mean(same) > 0.9


@pytest.mark.parametrize("method", ["sg", "cbow"])
def test_word2vec_learns_from_a_few_sentences(method):
    sentences = ["red fox runs far", "red wolf runs far", "old ship sails on", "old boat sails on"]
    vectors = fit(map(str.split, sentences), method=method, min_count=1, dim=20).vectors()
    assert [vectors.neighbours(word, 1)[0][0] for word in ("fox", "ship")] == ["wolf", "boat"]


def test_a_keyword_overrides_the_preset_even_with_the_usual_default():
    settings = fit(LINES, dim=4, preset="fast", x_max=100, update_rule="2020", eta=0.05).settings
    assert (settings.x_max, settings.update_rule, settings.l2, settings.floor) == (100, "2020", 0, 0.3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "cbow", "x_max": 100}, "x_max does not apply"),
        ({"method": "sg", "iterations": 3}, "iterations does not apply"),
        ({"epochs": 3}, "epochs does not apply to the method glove.*sg and cbow"),
        ({"preset": "quick"}, "fast"),
    ],
)
def test_an_option_of_another_method_is_refused_before_the_corpus_is_read(options, cause):
    with pytest.raises(GloveError, match=cause):
        fit("no such file", **options)
