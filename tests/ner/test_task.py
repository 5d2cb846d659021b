from collections import Counter
from pathlib import Path

import numpy as np
import pycrfsuite
import pytest
from scipy.optimize import minimize

from glove_benchmarks.statistics import paired_difference
from glove_benchmarks.tasks.ner.embedding import _whiten, find_rows, standardise
from glove_benchmarks.tasks.ner.entities import entities_of, iob2_tags
from glove_benchmarks.tasks.ner.evaluation import _TestSet, evaluate_ner
from glove_benchmarks.tasks.ner.features import discrete_features
from glove_benchmarks.tasks.ner.reading import read_sentences
from glove_benchmarks.tasks.ner.tagger import NerSettings, Tagger
from glove_core.errors import GloveError, GloveWarning
from glove_core.vectors.vectors import Vectors

SAMPLE = Path(__file__).parents[2] / "benchmarks/ner/sample"
TYPES = ["Ort", "Stoff", "MISC"]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """Names with random spellings in one frame, new in each set: only a vector can tell their types."""
    folder = tmp_path_factory.mktemp("ner")
    random = np.random.default_rng(0)
    rows = {"hier": random.normal(size=6), "steht": random.normal(size=6)}
    paths = {}
    for part in ("train", "dev", "test"):
        text = ""
        for kind in [0, 1, 2] * 30:
            word = "".join(random.choice(list("абвгдежзик"), 8))
            rows[word] = random.normal(size=6) / 10 - np.eye(6)[kind]
            text += f"Hier O\nsteht O\n{word.title()} B-{TYPES[kind]}\n\n"
        paths[part] = folder / part
        paths[part].write_bytes(text.encode())
    return Vectors(list(rows), np.array(list(rows.values()))), paths


def run(vectors, paths, **options):
    scores = evaluate_ner(vectors, model="m", name="own", **paths, **options)
    return {(score.dataset, score.subset): score for score in scores}


def test_vectors_tell_types_that_discrete_features_cannot(world):
    vectors, paths = world
    discrete, helped = (run(v, paths)["own", "test"] for v in (None, vectors))
    assert discrete.low < discrete.value < discrete.high < 60
    assert helped.value > 95
    difference = paired_difference(helped, discrete)
    assert difference.paired
    assert difference.p < 0.001


def test_sign_scale_and_axes_change_no_score(world):
    vectors, paths = world
    random = np.random.default_rng(1)
    noisy = vectors.matrix + random.normal(size=vectors.matrix.shape) / 2
    rotation = np.linalg.qr(random.normal(size=(6, 6)))[0]
    plain, *others = (
        run(Vectors(vectors.words, matrix), paths)["own", "test"].value
        for matrix in (noisy, -noisy, noisy * 1e-6, noisy @ rotation)
    )
    assert 50 < plain < 100
    assert others == [plain] * 3


@pytest.mark.parametrize("dim", [0, 3])
def test_it_converges_to_crfsuite_s_tagger(tmp_path, dim):
    training, tested = (read_sentences(SAMPLE / f"{part}.conll", None) for part in ("train", "test"))
    words = sorted({token for sentence in training + tested for token in sentence.tokens})[::2]
    embedding = dict(zip(words, np.random.default_rng(0).normal(size=(len(words), dim)), strict=True))
    seen = Counter(name for each in training for names in discrete_features(each.tokens) for name in {*names})

    def items(tokens):
        for position, names in enumerate(discrete_features(tokens)):
            item = {name: (1 + seen[name] / 1000) ** -0.5 for name in names}
            for other in range(max(position - 2, 0), min(position + 3, len(tokens))):
                item |= {f"{other - position} {k}": x for k, x in enumerate(embedding.get(tokens[other], []))}
            yield item

    options = {"c2": 0.2, "epsilon": 1e-7, "delta": 1e-9, "feature.possible_transitions": True}
    trainer = pycrfsuite.Trainer(params=options | {"feature.minfreq": -1e30}, verbose=False)
    for sentence in training:
        trainer.append(items(sentence.tokens), iob2_tags(sentence))
    trainer.train(str(tmp_path / "model"))
    peer = pycrfsuite.Tagger()
    peer.open(str(tmp_path / "model"))

    ours = Tagger(training, embedding if dim else {}, NerSettings())
    transitions = peer.info().transitions
    theirs = [[transitions[a, b] for b in ours._labels] for a in ours._labels]
    np.testing.assert_allclose(ours._weights.transitions, theirs, atol=0.01)
    assert ours.tag(tested) == [entities_of(peer.tag(items(each.tokens))) for each in tested]


def test_a_tagger_that_has_not_converged_gives_no_score(world, monkeypatch):
    def hurried(*arguments, options, **more):
        return minimize(*arguments, options=options | {"maxiter": 2}, **more)

    monkeypatch.setattr("glove_benchmarks.tasks.ner.tagger.minimize", hurried)
    with pytest.raises(GloveError, match="short of convergence, after 2 iterations"):
        run(*world)


def test_whitened_vectors_are_centred_and_white_even_with_a_dead_dimension():
    matrix = np.random.default_rng(0).normal(3, [1, 5, 0.1, 1], (50, 4)) * [1, 1, 1, 0]
    rows = _whiten(matrix, np.arange(40))[:40]
    np.testing.assert_allclose(rows.mean(axis=0), 0, atol=1e-9)
    np.testing.assert_allclose(rows.T @ rows / 40, np.eye(3) / 3, atol=1e-9)


def test_a_word_with_a_direction_to_itself_is_no_longer_than_the_others():
    """As "the" has in plain SVD. Whitening alone makes it ten times as long."""
    matrix = np.random.default_rng(0).normal(size=(1000, 10)) * [*[1] * 9, 1e-3]
    matrix[0] = np.eye(10)[9]
    lengths = np.linalg.norm(standardise(matrix, np.arange(1000)), axis=1)
    assert lengths[0] == pytest.approx(1)
    assert lengths.max() < 1.1 * np.median(lengths)


def test_the_written_case_comes_first_and_zero_vectors_are_unknown():
    vectors = Vectors(["us", "US", "Paris", "empty"], np.array([[1], [2], [3], [0]]))
    assert find_rows(vectors, ["US", "Us", "PARIS", "empty", "new"]) == {"US": 1, "Us": 0, "PARIS": 2}


def test_rows_and_coverage(world):
    vectors, paths = world
    scores = run(Vectors(vectors.words[:-10], vectors.matrix[:-10]), paths)
    kinds = ["", "/MISC", "/Ort", "/Stoff"]
    assert list(scores) == [("own", part + kind) for part in ("dev", "test") for kind in kinds]
    assert [(scores["own", part].scored, scores["own", part].total) for part in ("dev", "test")] == [
        (270, 270),
        (260, 270),
    ]


def test_types_on_one_side_only_are_not_counted_against_the_tagger(world, tmp_path):
    vectors, paths = world
    text = paths["train"].read_bytes().replace(b"B-MISC", b"O").replace(b"Hier O", b"Hier B-DATE")
    (tmp_path / "other").write_bytes(text)
    with pytest.warns(GloveWarning, match="no DATE") as warnings:
        scores = run(vectors, {**paths, "test": tmp_path / "other"}, others={"other": tmp_path / "other"})
    assert len(warnings) == 2
    assert (scores["other", "test"].precision, scores["other", "test"].recall) == (100, 100)
    assert ("other", "test/MISC") not in scores
    assert (scores["own", "test"].precision, scores["own", "test"].recall) == (100, 40)


def test_a_search_improves_poor_settings_by_the_dev_set_alone(world, monkeypatch):
    vectors, paths = world
    poor = NerSettings(size=0.02, c2=1)
    fixed = run(vectors, paths, settings=poor)["own", "dev"]
    tallied = []
    tally = _TestSet.tally
    monkeypatch.setattr(_TestSet, "tally", lambda s, crf: tallied.append(s.subset) or tally(s, crf))
    searched = run(vectors, paths, settings=poor, search=True)["own", "dev"]
    assert searched.value > fixed.value
    assert "c2 0.25," in searched.objective
    assert tallied == ["dev"] * 10 + ["test"]


def test_vectors_that_know_no_token_are_refused(world):
    with pytest.raises(GloveError, match=r"know no word of the NER training set.* Check the language"):
        run(Vectors(["other"], np.ones((1, 3))), world[1])


def test_vectors_that_know_few_tokens_are_reported(world):
    with pytest.warns(GloveWarning, match=r"know only \d+% of the words of"):
        score = run(Vectors(["steht"], np.ones((1, 3))), world[1])["own", "test"]
    assert 0 < score.scored < score.total / 2


def test_the_demo_sample_can_be_learned():
    paths = {part: SAMPLE / f"{part}.conll" for part in ("train", "dev", "test")}
    assert run(None, paths)["own", "test"].value > 50


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dev": None, "search": True}, "a search needs a dev set"),
        ({"dev": None, "test": None}, "nothing to test"),
    ],
)
def test_impossible_requests(world, change, message):
    with pytest.raises(GloveError, match=message):
        run(None, {**world[1], **change})


def test_a_test_set_with_none_of_the_trained_types_is_refused(world, tmp_path):
    (tmp_path / "genes").write_text("p53 B-GENE\n")
    with pytest.raises(GloveError, match=r"types \(GENE\) are not those"):
        run(None, world[1], others={"genes": tmp_path / "genes"})
