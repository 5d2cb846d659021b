import numpy as np
from study_samples import put

from glove_benchmarks.evaluation.words import evaluate_words, without
from glove_benchmarks.tasks.analogy.questions import Questions, read_question_files
from glove_benchmarks.tasks.registry import TASKS
from glove_benchmarks.tasks.similarity.pairs import Pairs
from glove_core import Vectors


def test_bats_accepts_any_of_a_row_s_answers_and_scores_each_type(tmp_path):
    files = [
        put(tmp_path / "I01 [noun - plural].txt", "cat\tcats\ndog\tdogs\nemu\temus\n"),
        put(tmp_path / "L01 [hypernyms].txt", "cat\tpet/\ndog\tunknown/cats/pet\n\n"),
    ]
    questions = read_question_files(files)
    assert (len(questions.words), questions.answers[-2][:3]) == (8, ("unknown", "cats", "pet"))

    rows = {"cat": [1, 0, 0], "dog": [0, 1, 0], "cats": [1, 0, 1], "dogs": [0, 1, 1], "pet": [1, 1, -1]}
    rows |= {"hound": [0, 1, -9]}

    def scores(**changes):
        vectors = Vectors(list(rows | changes), np.array(list((rows | changes).values()), float))
        found = evaluate_words(vectors, {"analogy": {"bats": questions}}, model="")
        return {score.subset: (score.value, score.scored, score.total) for score in found}

    # cat : pet :: dog : ? is the one lexicographic question whose first three words are known.
    assert scores()["inflectional"] == (100, 2, 6)
    assert scores()["lexicographic"] == (0, 1, 2)
    assert scores(cats=[0, 1, -0.4])["lexicographic"] == (100, 1, 2)


def test_a_development_item_goes_if_a_test_set_asks_the_same():
    questions = Questions([("a", "b", "c", "d"), ("a", "b", "e", "f")], ["x", "y"])
    assert without(questions, [Questions([("A", "b", "c", "other")], [""])]) == Questions(
        [("a", "b", "e", "f")], ["y"]
    )
    kept = without(
        Pairs([("a", "b"), ("a", "c")], np.array([1.0, 2.0])), [Pairs([("B", "a")], np.array([9.0]))]
    )
    assert (kept.words, kept.scores.tolist()) == ([("a", "c")], [2.0])


def test_a_folder_s_tables_are_read_and_its_other_files_are_not(tmp_path):
    put(tmp_path / "homes.txt", "bee\thive\nfox\tden\n")
    put(tmp_path / "young.csv", "cat,kitten\ndog,puppy\n")
    for name in ("README.txt", "._homes.txt", "metadata.json"):
        put(tmp_path / name, "Not a set")
    assert read_question_files([tmp_path]).categories == ["homes", "homes", "young", "young"]


def test_places_pairs_the_namesakes_of_large_regions_that_google_s_set_lacks(tmp_path):
    cities = ["Oslo,Norway,Oslo", "Bodø,Norway,Bodø", "Faro,Portugal,Faro", "Olhão,Portugal,Faro"]
    cities += [f"{city},Portugal,{city} District" for city in ("Porto", "Braga", "Beja")]
    cities += ["Osaka,Japan,Osaka", "Sakai,Japan,Osaka", "Cordoba,Spain,Cordoba", "Cordoba,Peru,Cordoba"]
    cities += ["Monaco,Monaco,Monaco", "Otago,New Zealand,Otago"]
    files = [
        put(tmp_path / "world-cities.csv", "name,country,subcountry\n" + "\n".join(cities)),
        put(tmp_path / "questions-words.txt", ": capitals\nOslo Norway Tokyo Japan\n"),
    ]
    words = TASKS["analogy"].read(files, None).words
    portugal = [(city, "Portugal") for city in ("Faro", "Beja", "Braga")]
    assert words == [(*pair, "Osaka", "Japan") for pair in portugal] + [
        ("Osaka", "Japan", *pair) for pair in portugal
    ]
