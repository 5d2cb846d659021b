"""Text as people have it: tables, lists and hard-wrapped books."""

import sys

import numpy as np
import pandas as pd
import pytest
from core_samples import zipf_lines
from text_samples import corpus_text

from glove_core import GloveError, GloveWarning, fit, fit_texts, tokenize

SMALL = {"dim": 4, "iterations": 2, "min_count": 1}
TEXTS = [
    f'{" ".join(line)}, she said.\r\n"Isn\'t it a Cafe\u0301?" {len(line)}' for line in zipf_lines(300, 50)
]


@pytest.mark.filterwarnings("ignore:.*skipped . empty")
def test_one_corpus_in_every_form_gives_the_same_bytes(tmp_path):
    table = pd.DataFrame({"id": range(302), "text": pd.array([None, *TEXTS, ""], "string")})
    (tmp_path / "a.txt").write_text("\n".join(TEXTS), "utf-8")
    table.to_csv(tmp_path / "a.csv.gz")
    table.to_csv(tmp_path / "a.tsv", sep="\t")
    table.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    table.to_parquet(tmp_path / "a.parquet", row_group_size=100)
    models = [fit(tmp_path / "a.txt", **SMALL), fit_texts(iter(TEXTS), **SMALL)]
    models += [
        fit(tmp_path / f"a.{end}", column="text", **SMALL) for end in ("csv.gz", "tsv", "jsonl", "parquet")
    ]
    models += [fit(tmp_path / f"a.{end}", **SMALL) for end in ("csv.gz", "tsv", "jsonl", "parquet")]
    with pytest.warns(GloveWarning, match="skipped 2 empty or missing"):
        models += [fit_texts(table["text"], **SMALL), fit_texts([np.nan, *TEXTS, None], **SMALL)]
    assert len({(tuple(model.words), model.vectors().matrix.tobytes()) for model in models}) == 1
    assert {word for text in TEXTS for word in tokenize(text)} == {*models[0].words}
    shares = [corpus_text(tmp_path / "a.parquet", column=["text"], part=(k, 7)) for k in range(7)]
    assert b"".join(shares) == corpus_text(tmp_path / "a.txt")


def test_integers_are_tokens():
    walks = [[1, 2, 3], [3, 20, 1]]
    named = fit([[str(node) for node in walk] for walk in walks], **SMALL).vectors()
    assert sorted(named.words) == ["1", "2", "20", "3"]
    for corpus in (walks, np.array(walks), [[np.uint8(1), "2", 3], np.array(walks[1], np.int32)]):
        vectors = fit(corpus, **SMALL).vectors()
        assert (vectors.words, vectors.matrix.tobytes()) == (named.words, named.matrix.tobytes())


@pytest.mark.parametrize("line", [[1.0, 2.0], [True, False], [None], b"ab", {1, 2}, 7, np.ones((2, 2), int)])
def test_nothing_else_is_a_token(line):
    with pytest.raises(GloveError, match="item 2 of the corpus is not a list of tokens"):
        fit([[1, 2], line], **SMALL)


def test_texts_with_no_spaces_are_refused_for_training_only():
    with pytest.raises(GloveError, match="Segment it"):
        fit_texts(["山高水长流，风轻云自闲。"] * 9, **SMALL)
    assert tokenize("山高水长流") == ["山高水长流"]


def test_tokenize_takes_the_options_of_training():
    assert tokenize("Dr. Lee can't\n\npay.") == ["dr.", "lee", "ca", "n't", "pay", "."]
    assert tokenize("Dr. Lee can't", tokenizer="whitespace") == ["Dr.", "Lee", "can't"]
    assert (tokenize("Hi!", keep_case=True), tokenize("")) == (["Hi", "!"], [])


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ("one text", "a list of strings"),
        (pd.DataFrame({"a": ["b"]}), "one column"),
        (["a", ["b"]], "text 2 is of type list"),
    ],
)
def test_what_is_not_texts_is_refused(texts, cause):
    with pytest.raises(GloveError, match=cause):
        fit_texts(texts, **SMALL)


def test_parquet_names_its_columns_and_its_extra(tmp_path, monkeypatch):
    pd.DataFrame({"id": [1], "body": ["a"]}).to_parquet(tmp_path / "table")
    for column, cause in (
        (["6"], "--column: id, body"),
        (["text"], "no column 'text'"),
        (["id"], "'id' is not text"),
    ):
        with pytest.raises(GloveError, match=cause):
            corpus_text(tmp_path / "table", column=column)
    assert corpus_text(tmp_path / "table") == b"a\n"
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(GloveError, match=r"glove-suite\[parquet\]"):
        corpus_text(tmp_path / "table", column=["body"])


def test_unwrap_joins_lines_up_to_an_empty_one_in_any_number_of_parts(tmp_path):
    (tmp_path / "book").write_bytes(b"It was a\r\n  dark night.\r\n \r\n\r\nThe\r\nend\r\n\r\n" * 60_000)
    assert corpus_text(tmp_path / "book", unwrap=True) == b"It was a dark night.\nThe end\n" * 60_000
    assert (
        b"".join(corpus_text(tmp_path / "book", unwrap=True, part=(k, 3)) for k in range(3)).count(b"\n")
        == 120_000
    )
    (tmp_path / "mail").write_text('body\n"Dear\nyou\n\nBye"\n')
    assert corpus_text(tmp_path / "mail", unwrap=True, column=["body"]) == b"Dear you\nBye\n"


def test_unwrap_mends_a_word_that_a_line_s_end_broke():
    text = "an extra-\nordinary Stratford-\nUpon, 1990-\n95 -\nso"
    words = ["an", "extraordinary", "Stratford-Upon,", "1990-95", "-", "so"]
    assert tokenize(text, tokenizer="whitespace", unwrap=True) == words
