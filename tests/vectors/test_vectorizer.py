import pickle
from types import SimpleNamespace

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

from glove_core import GloveError, Vectors, fit
from glove_core.sklearn import GloveVectorizer

VECTORS = Vectors(["tea", "café", "the"], np.float32([[1, 0], [0, 2], [3, 3]]))
SMALL = {"dim": 2, "iterations": 2, "min_count": 1, "threads": 1}


def numbered(words):
    """Each word's vector is its place in the list, from 1."""
    return Vectors(words, np.arange(1, len(words) + 1)[:, None])


def test_a_text_s_vector_is_the_mean_of_its_known_words():
    texts = ["Tea, tea\nand CAFÉ", None, "milk", "the"]
    found = GloveVectorizer(vectors=VECTORS).fit_transform(iter(texts))
    assert found == pytest.approx(np.array([[2 / 3, 2 / 3], [0, 0], [0, 0], [3, 3]]))

    weights = 1e-3 / (1e-3 + np.array([2, 1, 1]) / 4)
    means = np.array([[2 / 3, 1 / 3, 0], [0, 0, 0], [0, 0, 0], [0, 0, 1]]) * weights @ VECTORS.matrix
    shared = np.linalg.svd(means)[2][0]
    found = GloveVectorizer(vectors=VECTORS, pooling="sif").fit_transform(texts)
    assert found == pytest.approx(means - np.outer(means @ shared, shared), abs=1e-7)
    with pytest.raises(GloveError, match="dim is for training"):
        GloveVectorizer(vectors=VECTORS, dim=5).fit(texts)


def test_the_vectorizer_works_in_a_search_and_survives_joblib(tmp_path):
    random, labels = np.random.default_rng(0), np.arange(200) % 2
    # Each class takes nine tenths of its words from its own half of the vocabulary.
    halves = labels[:, None] ^ (random.random((200, 30)) < 0.1)
    texts = [" ".join(f"{'ab'[half]}{random.integers(10)}" for half in row) for row in halves]
    pipeline = make_pipeline(GloveVectorizer(x_max=10, threads=1), LogisticRegression())
    assert clone(pipeline).get_params()["glovevectorizer__x_max"] == 10
    grid = {"glovevectorizer__dim": [4, 8], "glovevectorizer__pooling": ["mean", "sif"]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(texts, labels)
    assert search.best_score_ > 0.95
    joblib.dump(search.best_estimator_, tmp_path / "model")
    assert (joblib.load(tmp_path / "model").predict_proba(texts) == search.predict_proba(texts)).all()


def test_training_gets_only_the_keywords_that_were_set(monkeypatch):
    calls = []

    def fit_texts(texts, **keywords):
        calls.append(keywords)
        return SimpleNamespace(vectors=lambda: VECTORS)

    monkeypatch.setattr("glove_core.sklearn.fit_texts", fit_texts)
    clone(GloveVectorizer()).fit(["tea"])
    clone(GloveVectorizer(window=10, symmetric=False)).fit(["tea"])
    assert calls == [{}, {"window": 10, "symmetric": False}]


@pytest.mark.parametrize("index", [[2, 0, 1], ["x", "y", "z"], [7, 7, 3]])
@pytest.mark.parametrize("column", ["text", ["text"]])
def test_each_row_of_a_table_keeps_its_own_vector(index, column):
    table = pd.DataFrame({"text": ["the", "tea", "café"], "price": [30, 10, 20]}, index)
    words = GloveVectorizer(vectors=VECTORS)
    for step in words, make_pipeline(FunctionTransformer(), words), make_union(words):
        columns = ColumnTransformer([("words", step, column)], remainder="passthrough")
        columns.set_output(transform="pandas")
        for found in columns.fit_transform(table), columns.transform(table):
            assert found.index.tolist() == index
            assert found.to_numpy().tolist() == [[3, 3, 30], [1, 0, 10], [0, 2, 20]]


@pytest.mark.parametrize("tokenizer", [None, "whitespace", str.split])
def test_given_vectors_match_as_written_or_else_in_any_case(tokenizer):
    vectors = numbered(["essen", "Essen", "und", "Köln", "KÖLN"])
    texts = ["essen", "Essen", "ESSEN", "Und", "ko\u0308ln", "KÖLN", "und Und Köln essen", "Bonn"]
    found = GloveVectorizer(vectors=vectors, tokenizer=tokenizer).fit_transform(texts)
    assert found.ravel().tolist() == [1, 2, 1, 3, 4, 5, 11 / 4, 0]
    found = GloveVectorizer(vectors=vectors, tokenizer=tokenizer, keep_case=True).fit_transform(texts)
    assert found.ravel().tolist() == pytest.approx([1, 2, 0, 0, 0, 5, 8 / 3, 0])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["cat_NOUN", "sleep_VERB"], "know 0 of the 5 words.*'cat_NOUN' where the texts have 'cat'"),
        (["a", "cat|NOUN", "one|NUM"], "know 1 of the 5 words.*'cat|NOUN'"),
        (["a", "cat-n", "sleep-v"], "know 1 of the 5 words.*'cat-n'"),
        (["/c/en/cat", "/c/en/one"], "such as .'/c/en/cat'.* lack .'cat'"),
        (["кошка", ",", ".", "1999"], "know 0 of the 5 words"),
    ],
)
def test_vectors_that_do_not_match_the_texts_are_refused(words, cause):
    vectorizer = GloveVectorizer(vectors=numbered(words))
    with pytest.raises(GloveError, match=cause):
        vectorizer.fit(["One cat, 1999.", "a cat sleeps."])
    with pytest.raises(NotFittedError):
        vectorizer.transform(["cat"])


def test_a_stray_match_is_not_enough_but_a_few_chosen_words_are():
    texts = ["кошка спит " * 20 + "ok"]
    assert GloveVectorizer(vectors=numbered(["ok", "bad"])).fit_transform(texts).tolist() == [[1]]
    with pytest.raises(GloveError, match="know 1 of the 41 words"):
        GloveVectorizer(vectors=numbered(["ok", *(f"word{n}" for n in range(30))])).fit(texts)


def test_a_tokenizer_can_spell_words_as_the_vectors_do():
    def tagged(text):
        return (f"{word}_NOUN" for word in text.split())

    vectorizer = GloveVectorizer(vectors=numbered(["cat_NOUN", "dog_NOUN"]), tokenizer=tagged)
    assert vectorizer.fit(["cat dog"]).transform(["dog", None, "bird"]).tolist() == [[2], [0], [0]]


def at_slashes(text):
    return text.split("/")


@pytest.mark.parametrize(
    ("texts", "tokenizer"),
    [
        ([[1, 20, 3], [3, 3, 1]], None),
        (np.array([[1, 20, 3], [3, 3, 1]]), None),
        (pd.Series([("1", "20", "3"), np.array([3, 3, 1])], [5, 4]), None),
        (["1/20/ /3", "3/3/1/"], at_slashes),
    ],
)
def test_tokens_train_as_they_do_in_fit(texts, tokenizer):
    vectors = fit([["1", "20", "3"], ["3", "3", "1"]], **SMALL).vectors()
    means = np.array([vectors.lookup(row)[0].mean(axis=0) for row in ([1, 20, 3], [3, 3, 1])])
    vectorizer = clone(GloveVectorizer(tokenizer=tokenizer, **SMALL))
    assert vectorizer.fit_transform(iter(texts)) == pytest.approx(means, abs=1e-6)
    assert pickle.loads(pickle.dumps(vectorizer)).transform(texts) == pytest.approx(means, abs=1e-6)
    assert not vectorizer.transform([None, [], [99]]).any()


@pytest.mark.parametrize(
    ("keywords", "texts", "cause"),
    [
        ({}, "the tea", "Give a list"),
        ({}, [["tea"], "the tea"], "text 2 is 'the tea'"),
        ({}, ["tea", 7], "text 2 is of type int"),
        ({}, [[1.5]], "text 1 is"),
        ({}, pd.DataFrame({"a": ["tea"], "b": ["the"]}), "Give one column"),
        ({"tokenizer": str.lower}, ["Tea"], "the tokenizer made of text 1 is 'tea'"),
        ({"pooling": "sif"}, [""], "no words"),
    ],
)
def test_bad_texts_are_explained(keywords, texts, cause):
    with pytest.raises(GloveError, match=cause):
        GloveVectorizer(vectors=VECTORS, **keywords).fit(texts)


def test_strings_are_refused_after_training_on_tokens():
    with pytest.raises(GloveError, match="training was on lists of tokens"):
        GloveVectorizer(**SMALL).fit([["C++", "Go"]]).transform(["C++ Go"])
