"""Corpora with a text in each row: CSV, TSV and JSON lines."""

import json

import pytest
from text_samples import corpus_text, documents, plain_text

from glove_core.errors import GloveError, GloveWarning

pytestmark = pytest.mark.filterwarnings("error")

TEXTS = ["The kettle boiled, at last.", "Fog hid the harbour.", "An otter took the fish."]
PROSE = "".join(f"{text}\n" for text in TEXTS)


@pytest.fixture
def read(tmp_path):
    def read(text, name="corpus", **options):
        (tmp_path / name).write_text(text, "utf-8", newline="")
        return corpus_text(tmp_path / name, **options).decode()

    return read


def table(row, above=""):
    return above + "".join(row.format(n=n, text=text) + "\n" for n, text in enumerate(TEXTS, 1))


TABLES = {
    "header": table('{n},2020-01-0{n},"{text}"', "no,day,opinion\n"),
    "no header": table('"{n}","{text}"'),
    "labels": table('ham,"{text}"'),
    "labels below a header": table('ham,"{text}"', "Category,Utterance\n"),
    "semicolons": table("{n};{text};1,5", "Nr;Meinung;Note\r\n"),
    "stated separator": table("{n};{text}", "sep=;\nNr;Meinung\n"),
    "pipes": table("{n}|{text}", "id|text\n"),
    "tabs": table("{text}\t{n}", "sentence\tlabel\n"),
    "tabs, no header": table("clip{n}.mp3\t{text}"),
    "padded": table('{n}, "{text}"', "id, text\n"),
    "titles and empty rows": table('{n},"{text}"\n,', "# exported\nOur survey,\n,\nno,opinion\n"),
    "grouped columns": table('{n},"{text}",7', "Guest,,Marks\nno,opinion,stars\n"),
    "pandas": table('{n},"{text}"', ",0\n"),
    "long dates": table('{n},Mon Apr 0{n} 22:19:45 PDT 2009,"{text}"'),
    "json": table('{{"id": {n}, "day": "2020-01-01", "opinion": "{text}"}}'),
}


@pytest.mark.parametrize("layout", TABLES)
@pytest.mark.parametrize("name", ["corpus", "corpus.csv"])
def test_the_one_column_of_prose_is_read(read, layout, name):
    assert read(TABLES[layout], name) == PROSE
    assert read(TABLES[layout], name, format="text") == TABLES[layout].replace("\r", "")


def test_the_column_is_named_in_a_message(read, monkeypatch, capsys):
    monkeypatch.setattr("glove_core.progress._shown", True)
    read(TABLES["header"])
    assert capsys.readouterr().err.endswith("took the text from column 'opinion'\n")


def test_a_table_may_have_no_rows(read):
    assert read("", column=["text"]) == read("id,text\n", "a.csv") == ""


def test_a_csv_file_may_have_one_column(read):
    assert read(table('"{text}"', "text\n"), "a.csv") == PROSE
    assert read(table('"{text}"'), "a.csv") == PROSE
    assert read(table("{text}", "opinion\n"), column=["opinion"]) == PROSE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table('{n},"{text}","{text}"', "id,question,answer\n"), "2 columns of prose.*id, question, answer"),
        (table('"{text}",not bad', "address,review\n"), "2 columns of prose.*address, review"),
        (table("{text}\t{text}"), r"2 columns of prose.*1 \('The kettle"),
        (table("{n},red,7", "id,colour,size\n"), "no columns of prose.*id, colour, size"),
        (table('{{"q": "{text}", "a": "{text}"}}'), "2 columns of prose.*q, a"),
    ],
)
def test_otherwise_the_columns_are_listed(read, text, message):
    with pytest.raises(GloveError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Well, yes\nNo, never\nOne, two\n",
        "First, we went home\nSecond, we ate our supper\nThird, we fell asleep\n",
        "Title, author and year\nRoses, lilies and ferns\nWind, rain and snow\n",
        "1,000 people came to the fair\n2,500 stayed at home that day\n",
        "1990, the year of the flood\n1991, the year of the fire\n",
        "The wind is high,\nThe night is long,\nThe sea is wide,\n",
        '"Yes," she said at last.\n"No," he said at once.\n',
        "it rained , so we left\nit snowed , so we stayed\n",
        "He came; she left at once\nIt rained; we stayed at home\n",
        "\tAn indented paragraph.\n\tAnd here is another.\n",
        "milk\tbread\teggs\ntea\tmilk\tjam\n",
        "text\nand more of it\n",
    ],
)
def test_prose_is_no_table(read, text):
    assert read(text) == text


@pytest.mark.parametrize(
    "texts",
    [
        ['"We sail at dawn.', "The tide is right.", 'Bring a coat."', "It will be cold."],
        ['"Good," she said to him', "He did not answer.", '"Not a word of it."'],
    ],
)
@pytest.mark.parametrize("column", [None, ["sentence"], ["2"]])
def test_quotes_in_a_tsv_file_may_be_part_of_the_text(read, texts, column):
    rows = "".join(f"a{n}.mp3\t{text}\t{n}\n" for n, text in enumerate(texts))
    assert read("clip\tsentence\tvotes\n" + rows, "a.tsv", column=column).splitlines() == texts


def test_a_number_counts_columns_though_a_cell_has_that_value(read):
    labelled = table('"{n}","x","{text}"').replace('"1"', '"3"')
    assert read(labelled, column=["3"]) == read(TABLES["header"], column=["3"]) == PROSE
    assert read(TABLES["pandas"], column=["0"]) == PROSE
    with pytest.raises(GloveError, match=r"no column '4'.*3 \('The kettle"):
        read(labelled, column=["4"])


@pytest.mark.parametrize("separator", ",;\t")
def test_cells_may_be_empty_or_hold_line_breaks_but_rows_must_be_valid(read, separator):
    text = 'no,mark,opinion\n1,5,"Warm\nand ""dry"""\n2,1,Torn\n,,\n3,2,\n'.replace(",", separator)
    with pytest.warns(GloveWarning, match="skipped 1 empty"):
        assert read("Our survey\n" + text, column=["opinion"]) == 'Warm\nand "dry"\nTorn\n'
    with pytest.raises(GloveError, match=r"no column 'text'.*no, mark, opinion"):
        read(text, column=["opinion", "text"])
    for row in ("4,1,too,many", "the rest of a text", '4,1,"cut\noff in the midd'):
        with pytest.raises(GloveError, match=r"line [78]: this row is not valid"):
            read(text + row.replace(",", separator), column=["opinion"])


def test_a_column_s_case_counts_only_where_it_tells_two_apart(read):
    assert read("ID;OPINION\n1;warm\n", column=["opinion"]) == "warm\n"
    assert read("Text,text\nwarm,dry\n", column=["text"]) == "dry\n"
    with pytest.raises(GloveError, match="both named 'TEXT'"):
        read("Text,text\nwarm,dry\n", column=["TEXT"])


def test_a_table_s_parts_join_up(read):
    pages = documents(1200)
    text = "title,body\n" + "".join(f'{title},"{a}\n{b}"\n' for title, (a, b) in pages)
    shares = [read(text, column=["title", "body"], part=(k, 3)) for k in range(3)]
    assert "".join(shares) == plain_text(pages).decode()


def test_json_lines_have_their_text_in_one_field_or_in_the_named_ones(read):
    assert read('{"text": "e\\u0301 <b>\\r\\nb"}\n\n') == "é <b>\nb\n"
    assert read('{"head": "b", "body": "a"}\n', column=["body", "head"]) == "a\nb\n"
    with pytest.warns(GloveWarning, match="skipped 2 empty"):
        assert read('{"text": null}\n{"text": "a"}\n{"id": 3}\n') == "a\n"
    with pytest.raises(GloveError, match="line 3: the line is not whole JSON"):
        read('{"text": "a"}\n\n{"text"\n')


def test_a_misspelt_field_is_refused_beside_a_true_one(read):
    with pytest.raises(GloveError, match=r"no column 'heading'.*headline, text"):
        read('{"headline": "a", "text": "b"}\n', column=["heading", "text"])


def test_only_wikiextractor_s_json_loses_its_markup(read):
    text = "If x<y and z>w, see [[1, 2]] or <code>f()</code> &amp; more"
    page = {"id": "7", "title": "Help", "text": text, "url": "https://example.org/7"}
    assert read(json.dumps(page)) == text + "\n"
    assert read(json.dumps(page | {"text": "a <b>c</b>"}), format="wikiextractor") == "Help\na c\n"


@pytest.mark.parametrize("row", ['"{text}",{n}', '{n},"{text}"'])
def test_a_number_that_both_names_and_counts_a_column_means_the_prose(read, row):
    assert read(table(row, "0,1\n"), column=["1"]) == PROSE
