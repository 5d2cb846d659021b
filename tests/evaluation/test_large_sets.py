"""Large sets are scored in batches, which bound the memory and change no answer."""

import tracemalloc

import numpy as np
from evaluation_samples import planted_vectors, write_sets

from glove_benchmarks import statistics
from glove_benchmarks.evaluation import words
from glove_benchmarks.tasks.analogy import search
from glove_benchmarks.tasks.analogy.questions import Questions, read_questions
from glove_benchmarks.tasks.similarity import scoring
from glove_benchmarks.tasks.similarity.pairs import read_pairs
from glove_core import Vectors


def test_memory_does_not_grow_with_the_pairs_times_the_replicates(monkeypatch):
    monkeypatch.setattr(statistics, "_BATCH_WEIGHTS", 100_000)
    random, names = np.random.default_rng(0), [f"w{row}" for row in range(500)]
    vectors = Vectors(names, random.normal(size=(500, 4)))

    def score(size):
        asked = [tuple(question) for question in random.choice(names, (size, 4)).tolist()]
        questions = Questions(asked, [f"c{at % 50}" for at in range(size)])
        return words.evaluate_words(vectors, {"analogy": {"many": questions}}, model="")[0]

    score(10)  # loads the kernel
    tracemalloc.start()
    overall = score(5000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert overall.scored == 5000 and overall.low < overall.value < overall.high < 1
    assert peak < 15e6  # the weights of 10,000 pairs in 1,000 replicates alone are 40 MB


def test_batches_change_no_score(tmp_path, monkeypatch):
    questions, pairs = write_sets(tmp_path)

    def scores():
        sets = {"analogy": {"q": read_questions(questions)}, "similarity": {"s": read_pairs(pairs)}}
        return words.evaluate_words(planted_vectors(), sets, model="", sensitivity=True)

    whole = scores()
    monkeypatch.setattr(search, "_MOST_WORDS", 12)
    monkeypatch.setattr(scoring, "_BATCH_PAIRS", 7)
    monkeypatch.setattr(statistics, "_BATCH_DRAWS", 3000)
    assert scores() == whole
