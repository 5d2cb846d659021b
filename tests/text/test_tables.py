"""The table reader that corpora, vocabularies, vectors and test sets share."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glove_core.errors import GloveError
from glove_core.text.tables import Dialect, find_columns, find_dialect, read_rows

ROWS = [["kettle", "pot", "7"], ["fog", "mist", "9"], ["otter", "stamp", "1"]]


def rows_of(text, separator=None):
    lines = text.splitlines()
    return list(read_rows(lines, find_dialect(lines, lambda cells: len(cells) > 1, separator)))


def cells_of(text, separator=None):
    return [row.cells for row in rows_of(text, separator) if any(row.cells)]


@pytest.mark.parametrize(
    "row",
    [
        "{}\t{}\t{}",
        "{};{};{}",
        "{}, {}, {}",
        "{} | {} | {}",
        "{}:{}:{}",
        "  {}   {} {} ",
        '"{}","{}",{}',
        '"{}" , "{}" , "{}" ',
        '"{}"\t"{}"\t{}',
        '"{}" "{}" {}',
    ],
)
def test_separators_padding_and_quotes_give_the_same_cells(row):
    assert cells_of("\n".join(row.format(*cells) for cells in ROWS)) == ROWS


def test_the_separator_may_be_stated_by_excel_or_the_user():
    assert [(row.line, row.cells) for row in rows_of("sep=,\na;b,c\n")] == [(2, ["a;b", "c"])]
    assert cells_of("a,b~c\n", "~") == [["a,b", "c"]]
    with pytest.raises(GloveError, match="'tabs' is not a separator"):
        cells_of("a\tb", "tabs")


@pytest.mark.parametrize(
    "typed", ["fog mist 9", "fog    mist  9", "fog mist\t9", "fog mist 9\t\t", "fog\t\tmist\t9"]
)
def test_a_row_typed_with_spaces_among_tabs(typed):
    text = f"Our own set\nkettle\tpot\t7\n{typed}\notter\tstamp\t1\n"
    assert cells_of(text, "tab") == [["Our own set"], *ROWS]


def test_many_rows_with_spaces_do_not_split_a_phrase_between_tabs():
    text = "Maine   Augusta\nUtah\tProvo\nNew York\tAlbany\n" + "Ohio Columbus\n" * 9
    assert cells_of(text)[:4] == [
        ["Maine", "Augusta"],
        ["Utah", "Provo"],
        ["New York", "Albany"],
        ["Ohio", "Columbus"],
    ]


def test_a_phrase_in_a_short_row_stays_whole():
    text = "a\tb\tc\nice cream\tsorbet\t8\nsea mist\tfog\nsea mist   fog   7\n"
    assert cells_of(text)[2:] == [["sea mist", "fog"], ["sea mist", "fog", "7"]]


@pytest.mark.parametrize(
    "texts",
    [
        ['"It opens here.', "No quote.", 'It closes here."', '"Whole."'],
        ['"Well," he said', '"Whole."', "No quote."],
        ['A 6" nail', '"Whole."', "No quote."],
        ['"', "Rome", '"', '""'],
    ],
)
@pytest.mark.parametrize("row", ["{0}\t{1}\tx", "{0}\t{1}", "{1}\t{0}", "{0}\t{1}\t{1}"])
def test_quotes_between_tabs_may_be_text(texts, row):
    lines = [row.format(*each) for each in enumerate(["plain", "plain", "plain", *texts])]
    assert cells_of("\n".join(lines)) == [line.split("\t") for line in lines]


def test_quotes_that_are_text_are_found_below_the_sample_too():
    lines = ["1\tplain"] * 2500 + ['2\t"It opens', "3\tgoes on", '4\tand closes"', '5\t"Well," he said']
    assert cells_of("\n".join(lines)) == [line.split("\t") for line in lines]


def test_a_quote_may_be_a_token_between_commas():
    rows = rows_of('He,O\n",O\nRome,B-LOC\n\n",O\n",",O\n')
    assert [row.cell(0) for row in rows] == ["He", '"', "Rome", "", '"', ","]
    assert [row.line for row in rows if row.stray_quote] == [2, 5]


@pytest.mark.parametrize("separator", "\t,; ")
def test_a_backslash_may_escape_a_quote(separator):
    text = '"1"~"say \\"hi\\" now"\n"2"~"\\""\n"3"~"plain"\n'.replace("~", separator)
    assert cells_of(text) == [["1", 'say "hi" now'], ["2", '"'], ["3", "plain"]]


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.lists(st.text('ab ,;"\n', max_size=12), min_size=1, max_size=6), st.sampled_from("\t,;"))
def test_what_csv_writes_is_read_back(texts, separator):
    rows = [["id", "text", "votes"], *([str(n), f"a{text}b", "1"] for n, text in enumerate(texts))]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(rows)
    assert cells_of(saved.getvalue(), separator) == rows


def test_rows_know_their_lines():
    assert [row.line for row in rows_of('a,b\n1,"two\nlines"\n\n2,"open\n3,"shut"\n')] == [1, 2, 4, 5, 6]


def test_a_quote_that_never_closes_takes_a_bounded_number_of_lines():
    lines = iter(['1,"open'] + ["2,plain"] * 1000)
    assert next(read_rows(lines, Dialect(","), longest=100)).stray_quote
    assert len(list(lines)) > 980


def test_columns_by_name_number_or_range():
    header = ["id", "Text", "text", "Score", "x", "x"]
    assert find_columns(["text", " score", "1-2", "6"], header, "t.csv") == [2, 3, 0, 1, 5]
    for names, message in (
        (["titel"], "no column 'titel'.*id, Text"),
        (["x"], "columns 5 and 6 are both named 'x'"),
        (["id", "1"], "column 1 is named twice"),
    ):
        with pytest.raises(GloveError, match=message):
            find_columns(names, header, "t.csv")
