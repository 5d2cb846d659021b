"""Evaluation sets as people save them. The words and scores are made up for these tests."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glove_benchmarks.tasks.analogy.questions import read_questions
from glove_benchmarks.tasks.similarity.pairs import read_pairs
from glove_core.errors import GloveError, GloveWarning
from glove_core.text.tables import FileOptions

WITHOUT_WARNINGS = pytest.mark.filterwarnings("error::glove_core.errors.GloveWarning")

PAIRS = [("kettle", "pot", 7.5), ("café", "tea", 6.25), ("nan", "null", 2.0), ("1990", "year", 5.5)]
PAIRS += [("otter", "stamp", 0.5), ("fog", "mist", 9.0)]
QUESTIONS = [
    ("hill", "hills", "oak", "oaks"),
    ("oak", "oaks", "fée", "fées"),
    ("fée", "fées", "hill", "hills"),
]
QUESTIONS += [("one", "1", "two", "2"), ("two", "2", "six", "6"), ("six", "6", "one", "1")]


def pairs(row, head=""):
    return head + "".join(
        row.format(a=a, b=b, s=s, i=i, row=i + 1, low=s - 1, high=s + 1) + "\n"
        for i, (a, b, s) in enumerate(PAIRS)
    )


def questions(row, head=""):
    kinds = ["plural"] * 3 + ["digit"] * 3
    return head + "".join(row.format(*words, i=i, kind=kinds[i]) + "\n" for i, words in enumerate(QUESTIONS))


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (tmp_path / "set").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "set"

    return saved


def listed(read):
    return [(*words, score) for words, score in zip(read.words, read.scores, strict=True)]


PAIR_FILES = {
    "tabs": pairs("{a}\t{b}\t{s}"),
    "spaces": pairs("{a}  {b} {s} "),
    "tabs, then spaces": pairs("{a}\t{b}\t{s}").replace("fog\tmist\t", "fog mist "),
    "spaces, then tabs": pairs("{a}\t{b}\t{s}").replace("kettle\tpot\t", "kettle pot "),
    "a space and a tab": pairs("{a}\t{b}\t{s}").replace("fog\tmist", "fog mist"),
    "lined up with tabs": pairs("{a}\t{b}\t{s}").replace("fog\t", "fog\t\t"),
    "colons": pairs("{a}:{b}:{s}:n:n", "# Rated by 24 people\n#WORD1:WORD2:GOLDSTANDARD:POS1:POS2\n"),
    "padded colons": pairs("{a}: {b}: {s} # checked"),
    "header in a comment": pairs("{a}:{b}:{low}:{s}", "#WORD1:WORD2:STDDEV:GOLDSTANDARD\n"),
    "repeated header": pairs("{a},{b},{s}", "word1,word2,score\n").replace("fog", "word1,word2,score\nfog"),
    "pipes": pairs("{a} | {b} | {s}"),
    "excel": "\ufeff" + pairs('"{a}","{b}",{s},,\r', "Word 1,Word 2,Human (mean),,\r\n,,,,\r\n"),
    "decimal commas": pairs("{a};{b};{s}").replace(".", ","),
    "quoted decimal commas": pairs('{a},{b},"{s}"').replace(".", ","),
    "utf-16": pairs("{a}\t{b}\t{s}").encode("utf-16"),
    "decomposed": pairs("{a} {b} {s}").replace("é", "e\u0301"),
    "comments": pairs("{a} {b} {s} # checked\n", "# Made in 2020\n#\n"),
    "spaced header": pairs("{a} {b} {s}", "Word 1 Word 2 Human (mean)\n"),
    "index": pairs("{i},{a},{b},{s}", ",word1,word2,similarity\n") + "6,,,\n",
    "pandas' numbers": pairs("{a},{b},{s}", "0,1,2\n"),
    "pandas' numbers and index": pairs("{i},{a},{b},{s}", ",0,1,2\n"),
    "r's index": pairs('"{row}" "{a}" "{b}" {s}', '"word1" "word2" "score"\n'),
    "markdown": pairs("| {a} | {b} | {s} |", "```\n| word1 | word2 | score |\n|---|---|---:|\n") + "```\n",
    "bare index": pairs("{i} {a} {b} {s}"),
    "identifiers": pairs("p{i},{a},{b},{s}"),
    "score first": pairs("{s}\t{a}\t{b}"),
    "raters": pairs("{a},{b},{s},{low},{high}", "Word 1,Word 2,Human (mean),1,2\n"),
    "raters, no header": pairs("{a}\t{b}\t{s}\t{low}\t{high}"),
    "raters alone": pairs("{a},{b},{low},{s},{high}", "Word 1,Word 2,Rater 1,Rater 2,Rater 3\n"),
    "two raters": pairs("{i},{a},{b},{low},{high}", "ID,Word 1,Word 2,Annotator 1,Annotator 2\n"),
    "mean last": pairs("{a}\t{b}\t{low}\t{high}\t{s}"),
    "named score": pairs(
        "{a}\t{b}\tN\t{low}\t{s}\t{high}", "word1\tword2\tPOS\tSimAssoc\tSimLex999\tSD(SimLex)\n"
    ),
    "tags and relations": pairs("{a}\t{b}\tV\t{s}\tNONE"),
    "contexts": pairs(
        '{i}\t{a}\tn\t{b}\tv\t" so the {a} was , he said\tno {b} is in here "\t{s}\t{low}\t{high}'
    ),
}


@pytest.mark.parametrize("name", PAIR_FILES)
@WITHOUT_WARNINGS
def test_similarity_layouts_read_alike(saved, name):
    assert listed(read_pairs(saved(PAIR_FILES[name]))) == PAIRS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pairs("{a}\t{b}\t{s}", "Our ratings of 2020\n"), "line 1: skipped 'Our ratings of 2020'"),
        (pairs("{a};{b};{s}", "Begriff;Partner;Wert\n"), "line 1: .* title or header"),
        (pairs("{a},{b},{s}") + "cup,mug,n/a\n", "line 7: left out 1 pair.* no score"),
        (pairs("{a},{b},{s}", "word1,word2,score\ncup,mug,\n"), "line 2: left out 1 pair"),
        (pairs("{a},{b},{s}") + "cup,mug,nan\n", "line 7"),
        (pairs("{a} {b} {s}", "Ratings version 2\nword1 word2 score\n"), "line 1: .* title"),
        (pairs("{a},{b},{s}") + "Mean,,5.1\n", "line 7: .* a note"),
        (pairs("{a},{b},{s}") + "\nRated in May\n", "line 8: .* a note"),
        (pairs("{a} {b} {s}") + "#cup mug 3\n", "line 7: .* as a comment does"),
    ],
)
def test_a_row_that_rates_no_pair_is_reported(saved, content, message):
    with pytest.warns(GloveWarning, match=message):
        assert listed(read_pairs(saved(content))) == PAIRS


@WITHOUT_WARNINGS
@pytest.mark.parametrize("count", [100, 150, 300, 600])
def test_empty_rows_between_the_pairs_hide_none(saved, count):
    assert listed(read_pairs(saved(pairs("{a},{b},{s}\n,,") * count))) == PAIRS * count


def test_the_reader_says_which_columns_it_took(saved, monkeypatch, capsys):
    monkeypatch.setattr("glove_core.progress._shown", True)
    read_pairs(saved(PAIR_FILES["two raters"]), FileOptions())
    assert capsys.readouterr().err.endswith("words from columns 2, 3, and the score from the mean of 4, 5\n")


@WITHOUT_WARNINGS
def test_analogies_may_be_pairs_and_may_have_several_answers(saved):
    from_pairs = read_questions(saved("word,answer\nbee,hive/nest\nfox,den\n"))
    assert from_pairs.words == [("bee", "hive", "fox", "den"), ("fox", "den", "bee", "hive")]
    for read in from_pairs, read_questions(saved("fox den bee hive/nest\n")):
        assert {"hive", "nest"} <= {*read.answers[-1]}


@pytest.mark.parametrize(
    "row", ["cup,mug,7,5", "cup,mug,7..5", "cup,mug,1e308", "cup;mug;7", "cup,7.5", ",mug,7"]
)
@pytest.mark.parametrize("below", ["", pairs("{a},{b},{s}")])
def test_a_damaged_pair_is_refused_with_its_line(saved, row, below):
    with pytest.raises(GloveError, match=r"line 13: .* is not two words and a score"):
        read_pairs(saved(pairs("{a},{b},{s}") * 2 + f"{row}\n{below}"))


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("cup,mug,7..5\n" + pairs("{a},{b},{s}"), 1),
        (pairs("{a},{b},{s}", "word1,word2,score\ncup,mug,about 7.5\n"), 2),
        (pairs("{s} {a} {b}") + "8 ice cream sorbet\n", 7),
        (pairs("{a},{b},{low},{high}", "word1,word2,rater 1,rater 2\n") + "cup,mug,7,8x\n", 8),
    ],
)
def test_a_row_is_never_read_in_part(saved, content, line):
    with pytest.raises(GloveError, match=f"line {line}: .* is not two words and a score"):
        read_pairs(saved(content))


@pytest.mark.parametrize("score", [85, -99])
def test_a_score_far_off_the_scale_is_refused(saved, score):
    with pytest.raises(GloveError, match=f"line 7: the score {score} is far outside"):
        read_pairs(saved(pairs("{a},{b},{s}") + f"cup,mug,{score}\n"))


@WITHOUT_WARNINGS
def test_a_long_tail_of_scores_is_read(saved):
    counts = [2**power for power in range(30)]
    assert read_pairs(saved("".join(f"fog,mist,{count}\n" for count in counts))).scores.tolist() == counts


RELATED = [("bee", "hive"), ("fox", "den"), ("pig", "sty"), ("owl", "nest"), ("cow", "byre"), ("bat", "cave")]


@pytest.mark.parametrize("spaced", [{0}, {3}, {5}, {1, 2, 3, 4}, {0, 1, 2, 4, 5}])
@pytest.mark.parametrize("head", ["", ": homes\n", "word answer\n"])
@WITHOUT_WARNINGS
def test_related_words_may_have_tabs_in_some_rows_and_spaces_in_others(saved, spaced, head):
    rows = [("   " if at in spaced else "\t").join(pair) for at, pair in enumerate(RELATED)]
    expected = [(*first, *second) for first, second in permutations(RELATED, 2)]
    assert read_questions(saved(head + "\n".join(rows))).words == expected


@pytest.mark.parametrize(
    "head", ["singular,plural", "Base form,Past tense", "country,capital", "0,1", "V1,V2"]
)
@WITHOUT_WARNINGS
def test_the_header_of_related_words_is_no_pair(saved, head):
    rows = [",".join(pair) for pair in [("bee", "hive"), ("past", "present"), ("left", "right")]]
    assert len(read_questions(saved("\n".join([head, *rows]))).words) == 6
    assert len(read_questions(saved("\n".join(rows))).words) == 6


@pytest.mark.parametrize("head", ["0,1,2,3\n", "V1,V2,V3,V4\n", "singular1,plural1,singular2,plural2\n"])
@WITHOUT_WARNINGS
def test_a_numbered_header_is_no_question(saved, head):
    assert read_questions(saved(questions("{},{},{},{}", head))).words == QUESTIONS


@pytest.mark.parametrize("head", ["", ",0,1\n", ",singular,plural\n", "id,word,answer\n"])
@WITHOUT_WARNINGS
def test_related_words_may_follow_the_numbers_of_their_rows(saved, head):
    read = read_questions(saved(head + "0,bee,hive\n1,fox,den\n"))
    assert read.words == [("bee", "hive", "fox", "den"), ("fox", "den", "bee", "hive")]


def test_a_colon_and_a_space_may_part_related_words(saved):
    assert read_questions(saved("bee: hive\nfox: den\n")).words[0] == ("bee", "hive", "fox", "den")


@WITHOUT_WARNINGS
def test_rows_with_spaces_split_no_phrase_of_a_row_with_tabs(saved):
    content = "sea mist\tfog\t8\nice\tdry ice\t4\n" + pairs("{a}  {b}  {s}")
    assert listed(read_pairs(saved(content))) == [("sea mist", "fog", 8), ("ice", "dry ice", 4), *PAIRS]


def test_two_words_above_rows_with_tabs_could_be_a_title_or_a_row(saved):
    rows = "".join(f"{word}\t{answer}\n" for word, answer in RELATED)
    with pytest.raises(GloveError, match="line 1: 'Animal homes' could be a title, or an item"):
        read_questions(saved("Animal homes\n" + rows))
    for content in ("Animal homes\n\n", "Animal homes\nword\tanswer\n", "Animal homes\n: all\n"):
        with pytest.warns(GloveWarning, match=r"line 1: .* title"):
            assert len(read_questions(saved(content + rows)).words) == 30


def test_words_that_stand_apart_above_rows_with_spaces_could_be_a_title(saved):
    with pytest.raises(GloveError, match=r"line 1: .* could be a title, or an item"):
        read_questions(saved(questions("{} {} {} {}", "Our own analogy set\n\n")))
    assert len(read_questions(saved(questions("{} {} {} {}", "oak oaks hill hills\n\n"))).words) == 7


@WITHOUT_WARNINGS
def test_colons_within_words_part_nothing(saved):
    read = read_questions(saved(questions("en:{} en:{} en:{} en:{}", ": all\n")))
    assert read.words[0] == ("en:hill", "en:hills", "en:oak", "en:oaks")


@WITHOUT_WARNINGS
def test_phrases_and_hashtags_are_words(saved):
    assert read_pairs(saved("ice cream\tsorbet\t8\nfog\tsea mist\t7\n")).words[1] == ("fog", "sea mist")
    assert read_pairs(saved("#tea #coffee 8\n#fog #mist 7\n")).words[0] == ("#tea", "#coffee")


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (pairs("{a} {b} {low} {s}"), "1,2,4"),
        (pairs("{a},{b},{s},{low}", "word1,word2,monday,friday\n"), "word1,word2,Monday"),
        (pairs("{a} {b} {low} {low} {high} {high}"), "1,2,3-6"),
        (pairs("x{a} {a} {b} {s}"), "2,3,4"),
    ],
)
@WITHOUT_WARNINGS
def test_an_ambiguous_layout_names_the_option_that_settles_it(saved, content, columns):
    with pytest.raises(GloveError, match=r"columns \d, \d.* could be.*--columns"):
        read_pairs(saved(content))
    assert listed(read_pairs(saved(content), FileOptions(columns=columns))) == PAIRS


@WITHOUT_WARNINGS
def test_words_that_look_like_column_names_are_not_a_header(saved):
    assert len(read_pairs(saved("word1 word2 5\nword3 word4 6\n")).words) == 2
    for content in ("a b c d\ne f g h\n", "w1 w2 w3 w4\nw5 w6 w7 w8\n", ": toy\na b c d\na b c d\n"):
        assert len(read_questions(saved(content)).words) == 2


def test_an_unusual_separator_can_be_named(saved):
    with pytest.raises(GloveError, match="--separator"):
        read_pairs(saved(pairs("{a}~{b}~{s}")))
    assert listed(read_pairs(saved(pairs("{a}~{b}~{s}")), FileOptions(separator="~"))) == PAIRS


QUESTION_FILES = {
    "spaces": questions("{} {} {} {}"),
    "answer after a tab": questions("{} {} {}\t{}\r"),
    "tabs, then spaces": questions("{}\t{}\t{}\t{}").replace("two\t2\tsix\t", "two 2  six "),
    "spaces, then tabs": questions("{}\t{}\t{}\t{}").replace("\t", " ", 3),
    "colons": questions("{}:{}::{}:{}"),
    "no-break spaces": questions("{}\xa0{}\xa0{}\xa0{}"),
    "header": questions("{};{};{};{}", "a;b;c;d\n"),
    "answer first": questions("{3},{0},{1},{2}", "target,word1,word2,word3\n"),
    "index": questions("{i}\t{}\t{}\t{}\t{}"),
    "comments": questions("{} {} {} {}\n", "# one two three\n"),
}


@pytest.mark.parametrize("name", QUESTION_FILES)
@WITHOUT_WARNINGS
def test_analogy_layouts_read_alike(saved, name):
    read = read_questions(saved(QUESTION_FILES[name]))
    assert read.words == QUESTIONS and set(read.categories) == {""}


@pytest.mark.parametrize(
    "content",
    [
        questions("{} {} {} {}", ": plural\n").replace("one 1 two", ": digit\none 1 two"),
        questions("{},{},{},{}", ": plural,,,\n").replace("one,1,two", ": digit,,,\none,1,two"),
        questions("{i},{kind},{},{},{},{}", ",type,word1,word2,word3,target\n"),
        questions("{kind}\t{}\t{}\t{}\t{}"),
        questions("{}:{}:{}:{}", ": plural\n").replace("one:1:two", ": digit\none:1:two"),
    ],
)
@WITHOUT_WARNINGS
def test_categories_come_from_sections_or_a_column(saved, content):
    read = read_questions(saved(content))
    assert read.words == QUESTIONS and read.categories == ["plural"] * 3 + ["digit"] * 3


def test_above_the_first_section_a_title_is_skipped_and_a_question_is_kept(saved):
    with pytest.warns(GloveWarning, match="line 1: skipped"):
        assert (
            read_questions(saved(questions("{} {} {} {}", "Our own analogy set\n: all\n"))).words == QUESTIONS
        )
    assert len(read_questions(saved(questions("{} {} {} {}", "oak oaks hill hills\n: all\n"))).words) == 7


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (questions("{} {} {} {}", ": all\nonly three words\n"), 2),
        (questions("{} {} {} {}") + "only three words\n", 7),
        (questions("{} {} {} {}") + "new york usa oslo norway\n", 7),
        ("bee\thive\nfox\npig\tsty\nowl\tnest\n", 2),
    ],
)
def test_a_damaged_question_is_refused_with_its_line(saved, content, line):
    with pytest.raises(GloveError, match=f"line {line}: .* is not a"):
        read_questions(saved(content))


@pytest.mark.parametrize(
    ("read", "content"),
    [
        (read_pairs, ""),
        (read_pairs, "word1,word2,score\n"),
        (read_pairs, pairs("{i},{a},{s}")),
        (read_pairs, b"%PDF-1.7\n"),
        (read_questions, "a,b,c,d\n"),
        (read_questions, pairs("{a} {b} {s}")),
        (read_questions, questions("{kind},{},{},{}", "type,word1,word2,word3\n")),
    ],
)
def test_a_file_without_items_is_refused(saved, read, content):
    with pytest.raises(GloveError):
        read(saved(content))


PIECES = [
    "a",
    "b",
    "word1",
    "score",
    "type",
    "1",
    "2",
    "2,5",
    "1e308",
    ":",
    "#",
    '"',
    ",",
    ";",
    " ",
    " ",
    "\t",
    "\n",
]


@pytest.mark.filterwarnings("ignore::glove_core.errors.GloveWarning")
@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([read_pairs, read_questions]))
def test_any_text_is_read_or_explained(tmp_path_factory, pieces, read):
    path = tmp_path_factory.getbasetemp() / "any-text"
    path.write_text(" ".join(pieces))
    try:
        words = read(path).words
    except GloveError as error:
        assert str(path) in str(error)
    else:
        assert words and all(map(all, words))
