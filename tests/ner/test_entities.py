import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glove_benchmarks.tasks.ner.entities import Entity, Sentence, entities_of, iob2_tags, split_sentences
from glove_benchmarks.tasks.ner.labels import shared_types
from glove_benchmarks.tasks.ner.scoring import estimate_f1, f1, precision_and_recall, tally

SAME = {"PER": "PER", "LOC": "LOC"}
seeded = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.mark.parametrize(
    "tags",
    [
        "B-PER I-PER B-PER O B-LOC",
        "I-PER I-PER B-PER O I-LOC",
        "B-PER E-PER S-PER O S-LOC",
        "B-PER L-PER U-PER O U-LOC",
        "I-PER E-PER I-PER O I-LOC",
        "PER-B PER-I PER-B O LOC-B",
        "B_PER I_PER B_PER O B_LOC",
    ],
)
def test_schemes_agree(tags):
    assert entities_of(tags.split()) == [(0, 2, "PER"), (2, 3, "PER"), (4, 5, "LOC")]


def test_io_ends_an_entity_where_the_type_changes():
    assert entities_of(["I-PER", "I-PER", "I-creative-work"]) == [(0, 2, "PER"), (2, 3, "creative-work")]
    assert entities_of(["PERSON", "PERSON", "O", "PERSON"]) == [(0, 2, "PERSON"), (3, 4, "PERSON")]


@seeded
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 3), st.sampled_from(["PER", "LOC"]))))
def test_entities_survive_every_scheme(runs):
    entities, iob1, bioes = [], [], []
    for gap, length, kind in runs:
        touches = gap == 0 and entities and entities[-1].type == kind
        entities.append(Entity(len(iob1) + gap, len(iob1) + gap + length, kind))
        iob1 += ["O"] * gap + [f"{'B' if touches else 'I'}-{kind}"] + [f"I-{kind}"] * (length - 1)
        bioes += ["O"] * gap + [f"{p}-{kind}" for p in ("S" if length == 1 else f"B{'I' * (length - 2)}E")]
    iob2 = iob2_tags(Sentence(["x"] * len(iob1), entities))
    assert entities_of(iob1) == entities_of(iob2) == entities_of(bioes) == entities


def test_a_full_stop_inside_a_name_ends_no_sentence():
    text = Sentence(["St", ".", "Paul", ".", "In", "Rome"], [Entity(0, 3, "PER"), Entity(5, 6, "LOC")])
    assert [s.entities for s in split_sentences(text)] == [[(0, 3, "PER")], [(1, 2, "LOC")]]


def totals(keys, guesses, names=SAME):
    sentences = [Sentence(["x"] * len(tags), entities_of(tags)) for tags in keys]
    return {k: rows.sum(axis=0) for k, rows in tally(sentences, map(entities_of, guesses), names).items()}


def test_a_worked_score():
    keys = [["B-PER", "I-PER", "O", "B-LOC"], ["B-LOC", "O", "B-PER"]]
    guesses = [["B-PER", "O", "O", "B-LOC"], ["B-PER", "B-LOC", "B-PER"]]
    counts = totals(keys, guesses)
    assert {kind: row.tolist() for kind, row in counts.items()} == {"LOC": [1, 2, 2], "PER": [1, 3, 2]}
    overall = counts["LOC"] + counts["PER"]
    assert precision_and_recall(overall) == (40, 50)
    assert f1(overall) == pytest.approx(400 / 9)
    assert precision_and_recall(np.array([0, 0, 3])) == (None, 0)


def test_a_few_entities_all_right_or_all_wrong_still_get_an_interval():
    right, wrong = (estimate_f1(np.array([row] * 8)) for row in ([1, 1, 1], [0, 0, 1]))
    assert (right.low, right.high) == pytest.approx((67.56, 100), abs=0.01)
    assert (wrong.low, wrong.high) == pytest.approx((0, 32.44), abs=0.01)


def test_an_optional_name_may_be_found_or_left():
    sentence = Sentence(["x"], [], [Entity(0, 1, "LOC")])
    assert tally([sentence] * 2, [[Entity(0, 1, "LOC")], []], SAME)["LOC"].tolist() == [[1, 1, 1], [0, 0, 0]]


@pytest.mark.parametrize("places", ["BI", "BIES"])
def test_scores_equal_seqevals(places):
    metrics = pytest.importorskip("seqeval.metrics")
    random = np.random.default_rng(0)
    tags = ["O", "O", *(f"{place}-{kind}" for place in places for kind in SAME)]
    keys = random.choice(tags, (300, 9))
    guesses = np.where(random.random(keys.shape) < 0.2, random.choice(tags, keys.shape), keys)
    theirs = metrics.classification_report(keys.tolist(), guesses.tolist(), output_dict=True)
    ours = totals(keys.tolist(), guesses.tolist())
    for name, row in {**ours, "micro avg": sum(ours.values())}.items():
        expected = [100 * theirs[name][key] for key in ("precision", "recall", "f1-score")]
        assert [*precision_and_recall(row), f1(row)] == pytest.approx(expected)


def test_label_mapping():
    conll = {"PER", "ORG", "LOC", "MISC"}
    assert shared_types(conll, {"PERSON", "GPE", "FACILITY", "VEH"}) == {
        **dict.fromkeys(["PER", "PERSON"], "PER"),
        **dict.fromkeys(["LOC", "GPE", "FACILITY"], "LOC"),
    }
    assert shared_types({"GPE", "LOC"}, {"GPE", "LOC"}) == {"GPE": "GPE", "LOC": "LOC"}
    assert shared_types({"GPE", "LOC"}, {"LOC"}) == {"GPE": "LOC", "LOC": "LOC"}
    assert shared_types({"Krankheit", "Ort"}, {"Krankheit"}) == {"Krankheit": "Krankheit"}
