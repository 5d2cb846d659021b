from pathlib import Path

import numpy as np
import pytest
from evaluation_samples import planted_vectors, write_sets
from scipy.stats import spearmanr

from glove_benchmarks.evaluation import protocols
from glove_benchmarks.evaluation.answers import read_answers
from glove_benchmarks.evaluation.lexicon import Lexicon, rows_in_vocabulary
from glove_benchmarks.evaluation.protocols import protocol
from glove_benchmarks.evaluation.words import answer_items, evaluate_words, score_answers
from glove_benchmarks.tasks.analogy import search
from glove_benchmarks.tasks.analogy.questions import Questions, read_questions
from glove_benchmarks.tasks.registry import TASKS
from glove_benchmarks.tasks.similarity.pairs import read_pairs
from glove_core.errors import GloveError
from glove_core.vectors.vectors import Vectors


@pytest.fixture
def files(tmp_path):
    return write_sets(tmp_path)


def scored(vectors, files, **options):
    sets = {"analogy": {"q": read_questions(files[0])}, "similarity": {"s": read_pairs(files[1])}}
    scores = evaluate_words(vectors, sets, model="m", **options)
    return {(score.dataset, score.subset, score.protocol): score for score in scores}


def unit(matrix, axis):
    return matrix / np.linalg.norm(matrix, axis=axis, keepdims=True)


def plain_accuracy(vectors, questions, name, top):
    """One question at a time, straight from the definitions."""
    words, raw = vectors.words[:top], vectors.matrix[:top].astype(float)
    matrix = unit(unit(raw, 0) if name == "columns" else raw, 1)
    results = []
    for question in questions:
        if not all(word.lower() in words for word in question):
            results += [False] * (name == "unknown-wrong")
            continue
        *asked, answer = (words.index(word.lower()) for word in question)
        a, b, c = (raw if name == "raw" else matrix)[asked] @ matrix.T
        scores = (b + 1) / 2 * (c + 1) / 2 / ((a + 1) / 2 + 0.001) if name == "3cosmul" else b - a + c
        if name != "question-words":
            scores[asked] = -np.inf
        results.append(scores.argmax() == answer)
    return 100 * np.mean(results), len(results)


def plain_spearman(vectors, pairs, name, top):
    matrix = vectors.matrix.astype(float)
    matrix = matrix if name == "raw" else unit(matrix if name == "cosine" else unit(matrix, 0), 1)
    rows = dict(zip(vectors.words[:top], matrix, strict=False))
    values = [
        (round(rows[a.lower()] @ rows[b], 9) if a.lower() in rows and b in rows else 0, human)
        for (a, b), human in zip(pairs.words, pairs.scores, strict=True)
        if name == "unknown-wrong" or (a.lower() in rows and b in rows)
    ]
    return 100 * spearmanr(values)[0], len(values)


def test_every_protocol_agrees_with_its_definition(files, monkeypatch):
    monkeypatch.setitem(protocols._CHANGES, "top-30000", {"top": 600})
    vectors = planted_vectors()
    scores = scored(vectors, files, sensitivity=True)
    for dataset, task, plain, items in (
        ("q", "analogy", plain_accuracy, read_questions(files[0]).words),
        ("s", "similarity", plain_spearman, read_pairs(files[1])),
    ):
        values = set()
        for name in ("paper", *TASKS[task].metric.alternatives):
            score, top = scores[dataset, "all", name], 600 if name == "top-30000" else len(vectors)
            assert (score.value, score.scored) == pytest.approx(plain(vectors, items, name, top)), name
            assert score.candidates == top and score.low < score.value < score.high
            values.add(score.value)
        assert len(values) >= 5


def test_subsets_add_up_and_only_headlines_carry_replicates(files):
    scores = {key[1]: score for key, score in scored(planted_vectors(), files).items() if key[0] == "q"}
    assert list(scores) == ["all", "semantic", "syntactic", "places", "gram1-forms"]
    assert [(score.scored, score.total) for score in scores.values()][:3] == [(112, 113), (56, 56), (56, 57)]
    assert scores["all"].value == pytest.approx((scores["places"].value + scores["syntactic"].value) / 2)
    assert [bool(score.replicates) for score in scores.values()] == [True, True, True, False, False]


@pytest.mark.parametrize("respellings", [1, 6])
def test_gensims_protocol_gives_gensims_scores(files, respellings):
    plain, random = planted_vectors(), np.random.default_rng(1)
    # Long words have many spellings, and gensim gives up on a question when five of them come first.
    longer = {word: word + "abc" if word[-1] == "x" else word for word in plain.words}
    files[0].write_text(files[0].read_text().replace("x", "xabc"))
    words, rows = list(longer.values()), list(plain.matrix)
    for word in sorted(word for word in plain.words if word[-1] == "x")[::2]:
        for ending in ["Abc", "aBc", "abC", "ABc", "aBC", "ABC"][:respellings]:
            words.append(word + ending)
            rows.append(plain[word] + 0.3 * random.normal(size=12))
    vectors = Vectors(words, np.array(rows))
    sets = {"analogy": {"q": read_questions(files[0])}, "similarity": {"s": read_pairs(files[1])}}
    answers = answer_items(vectors, sets, {task: [protocol("gensim", task)] for task in sets})
    ours = {(score.dataset, score.subset): score for score in score_answers(answers, "m", "gensim")}

    keyed = vectors.to_gensim()
    total, sections = keyed.evaluate_word_analogies(files[0])
    assert 0 < total < 1 and ours["q", "all"].value == pytest.approx(100 * total)
    for section in sections[:-1]:
        score = ours["q", section["section"]]
        assert round(score.value * score.scored / 100) == len(section["correct"])
        assert score.scored == len(section["correct"] + section["incorrect"])
    _, correlation, unknown = keyed.evaluate_word_pairs(files[1])
    assert ours["s", "all"].value == pytest.approx(100 * correlation[0], abs=1e-9)
    assert 100 - 100 * ours["s", "all"].scored / ours["s", "all"].total == pytest.approx(unknown)


def test_cased_vectors_bar_and_accept_every_spelling_unless_case_is_kept():
    words = ["Man", "King", "Woman", "KING", "queen", "Queen"]
    matrix = np.array([[1, 0, 0], [1, 1, 0], [0, 0, 1], [-0.3, 0.7, 1], [1, 0, -1], [0, 1, 1]])
    sets = {"analogy": {"q": Questions([("Man", "King", "Woman", "queen")], [""])}}
    for keep_case, guess, right in ((False, "Queen", True), (True, "KING", False)):
        rules = {"analogy": [protocol("paper", "analogy", keep_case=keep_case)]}
        (answers,) = answer_items(Vectors(words, matrix), sets, rules)
        assert (words[answers.guesses[0]], answers.right[0]) == (guess, right)


def test_part_of_speech_suffixes_go_unless_the_vectors_have_them():
    items = [("Sun-n", "shine-v"), ("t-shirt-n", "sun-n")]
    for words in (["sun", "shine", "t-shirt"], ["sun-n", "shine-v", "t-shirt-n", "sun"]):
        lexicon = Lexicon(Vectors(words, np.ones((len(words), 2))), "lower")
        assert lexicon.find(items).tolist() == [[0, 1], [2, 0]]


def test_a_scaled_column_moves_the_cosine_and_not_the_papers_similarity(files):
    vectors = planted_vectors()
    before, after = (
        scored(vectors, files),
        scored(Vectors(vectors.words, vectors.matrix * [100, *[1] * 11]), files),
    )
    assert after["s", "all", "paper"].value == pytest.approx(before["s", "all", "paper"].value)
    assert after["s", "all", "cosine"].value < before["s", "all", "cosine"].value - 10


def test_a_category_with_no_answerable_question_is_undefined(files):
    vectors = planted_vectors()
    scores = scored(vectors, files, vocabulary=[word for word in vectors.words if word[0] != "p"])
    places = scores["q", "places", "paper"]
    assert (places.value, places.low, places.scored, places.total) == (None, None, 0, 56)
    nothing = scored(Vectors(["other"], np.ones((1, 3))), files, sensitivity=True)
    assert nothing["q", "all", "paper"].value is None and nothing["s", "all", "paper"].value is None


def test_words_outside_the_studys_vocabulary_change_nothing(files):
    vectors = planted_vectors()
    rivals = Vectors(
        [f"{word}-twin" for word in vectors.words] + vectors.words[::-1],
        np.vstack([vectors.matrix, vectors.matrix[::-1]]),
    )
    assert scored(rivals, files, vocabulary=vectors.words) == scored(vectors, files)


def test_vectors_of_the_studys_own_words_take_its_order_spelling_by_spelling(files):
    plain = planted_vectors()
    # The last word respells a question's word. Whichever spelling comes first gives the vector.
    vectors = Vectors([*plain.words, "P0"], np.vstack([plain.matrix, -plain["p0"]]))
    backwards = Vectors(vectors.words[::-1], vectors.matrix[::-1])
    assert rows_in_vocabulary(backwards, vectors.words).tolist() == list(range(len(vectors)))[::-1]
    assert scored(backwards, files, vocabulary=vectors.words) == scored(vectors, files)
    assert scored(backwards, files) != scored(vectors, files)


def test_vectors_with_no_word_of_the_studys_vocabulary_are_refused(files):
    with pytest.raises(GloveError, match="no word of the study's vocabulary"):
        scored(planted_vectors(), files, vocabulary=["other"])


def test_common_questions_pair_models_with_different_vocabularies(files):
    full = planted_vectors()
    common = [word for word in full.words if word != "p3"]
    small = Vectors(common, np.array([full[word] for word in common]))
    a, b = (scored(vectors, files, common=set(common)) for vectors in (full, small))
    assert a["q", "all", "paper"].items != b["q", "all", "paper"].items
    assert a["q", "all", "common"].items == b["q", "all", "common"].items
    assert a["q", "semantic", "common"].scored == 42


def test_common_pairs_are_scored_by_plain_cosine_on_the_words_that_all_have(files):
    full = planted_vectors()
    common = [word for word in full.words if word != "filler5"]
    small = Vectors(common, np.array([full[word] for word in common]))
    a, b = (scored(vectors, files, common=set(common)) for vectors in (full, small))
    shared, own = a["s", "all", "common"], b["s", "all", "cosine"]
    assert (shared.value, shared.scored, shared.items) == (own.value, 80, own.items)
    assert a["s", "all", "cosine"].scored == 82


def test_ties_go_to_the_first_word_at_any_thread_count(monkeypatch):
    monkeypatch.setattr(search, "_STRETCH", 256)
    block = np.random.default_rng(0).normal(size=(256, 12))
    lexicon = Lexicon(Vectors([f"w{row}" for row in range(5 * 256)], np.tile(block, (5, 1))), "lower")
    asked, rules = np.arange(90).reshape(-1, 3), [protocol("question-words", "analogy")]
    one, three = (search.best_answers(lexicon, asked, rules, threads)[0] for threads in (1, 3))
    assert np.array_equal(one, three) and one.max() < 256


@pytest.mark.parametrize("name", ["paper", "3cosmul"])
def test_near_ties_do_not_depend_on_the_order_in_which_a_product_is_added_up(name):
    """Each BLAS adds in an order of its own. Reversing the columns has the same effect."""
    random = np.random.default_rng(0)
    twins = np.tile(random.normal(size=(300, 100)), (2, 1)) + random.normal(size=(600, 100)) * 1e-7
    words, asked = [f"w{row}" for row in range(600)], random.integers(600, size=(2000, 3))
    forward, backward = (
        search.best_answers(Lexicon(Vectors(words, matrix), "lower"), asked, [protocol(name, "analogy")], 1)[
            0
        ]
        for matrix in (twins, twins[:, ::-1])
    )
    assert np.array_equal(forward, backward) and 0.1 < np.mean(forward >= 300) < 0.9


def test_zero_vectors_and_columns_give_finite_scores(files):
    vectors = planted_vectors()
    vectors.matrix[:, 0] = vectors.matrix[vectors.index("p0")] = 0
    assert all(np.isfinite(score.value) for score in scored(vectors, files, sensitivity=True).values())


def test_stored_answers_give_the_same_scores_without_the_vectors(files, tmp_path):
    scores = scored(planted_vectors(), files, sensitivity=True, answers_path=tmp_path / "m.answers")
    assert score_answers(read_answers(tmp_path / "m.answers"), "m") == list(scores.values())


def test_version_1_of_the_answers_format_still_opens():
    analogy, similarity = read_answers(Path(__file__).with_name("version1.answers"))
    assert analogy.right.tolist() == [True, False] and analogy.scores("m")[0].value == 50
    assert similarity.scores("m")[0].value == pytest.approx(100)
