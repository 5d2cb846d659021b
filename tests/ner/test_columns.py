import gzip

import pytest

from glove_benchmarks.tasks.ner.reading import read_sentences
from glove_core.errors import GloveError, GloveWarning
from glove_core.text.tables import FileOptions

TOKENS = [["Zürich", ",", "#", "New", "York", '"'], ["1999", "O", "I", "#tag", "Bern", "."]]
TAGS = [["B-LOC", "O", "O", "B-LOC", "I-LOC", "O"], ["O", "O", "O", "O", "B-LOC", "O"]]
ENTITIES = [[(0, 1, "LOC"), (3, 5, "LOC")], [(4, 5, "LOC")]]


def table(row, before="", between="\n"):
    def quoted(token):
        return '"' + token.replace('"', '""') + '"' if token in ',"' else token

    sentences = (
        "".join(
            row.format(word=word, quoted=quoted(word), tag=tag, i=i, s=s, first=f"Sentence: {s}" * (i == 1))
            + "\n"
            for i, (word, tag) in enumerate(zip(words, tags, strict=True), 1)
        )
        for s, (words, tags) in enumerate(zip(TOKENS, TAGS, strict=True))
    )
    return before + between.join(sentences)


def read(tmp_path, content, columns=None):
    path = tmp_path / "set.conll"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_sentences(path, FileOptions(columns))


PLAIN = table("{word} {tag}")
TREE = "{i}\t{word}\t{word}\tX\t_\tCase=Nom\t0\tdep\t_\t"
CONLLU = table(TREE + "SpaceAfter=No|name={tag}", "# sent_id = 1\n", "\n# text = a b c d e f O\n")
LAYOUTS = {
    "plain": PLAIN,
    "no final newline": PLAIN.rstrip(),
    "tabs": table("{word}\t{tag}", between="\t\n"),
    "aligned": table("  {word:10} {tag}  ", between="\n \n\n"),
    "conll2003": table("{word} NN I-NP {tag}", "-DOCSTART- -X- O O\n\n"),
    "indexed": table("{i}\t{word}\t{tag}", "0\t-DOCSTART-\tO\n\n"),
    "tag not last": table("{i}\t{word}\t{tag}\t-\t-", "# text = x O\n", "\n# sent_id = 2\n"),
    "tag first": table("{tag}\t{word}"),
    "comments": table("{word} {tag}", "# a comment\n#\n", "\n# text = I saw O\n"),
    "header": table("{word}\t{tag}", "token\tlabel\n"),
    "csv": table("{quoted},{tag}", "word,tag\n", ",\n"),
    "padded csv": table("{quoted}, {tag}", "word, tag\n"),
    "sentence numbers last": table("{tag},{quoted},{s}", "tag,word,sentence_id\n", ""),
    "semicolons": table("{quoted};{tag}", between=";\n"),
    "spreadsheet tabs": table("{word}\t{tag}").replace('"', '""""'),
    "numbered sentences": table("{s},{quoted},{tag}", "sentence_id,words,labels\n", ""),
    "numbered, no header": table("{s},{quoted},{tag}", between=""),
    "numbered tokens": table("{i},{quoted},{tag}", between=""),
    "empty row within a sentence": table("{s},{quoted},{tag}", "sentence,word,tag\n", "").replace(
        "0,York", ",,\n0,York"
    ),
    "the same, no header": table("{s},{quoted},{tag}", between="").replace("0,York", ",,\n0,York"),
    "numbered documents": table("7 {word} {tag}"),
    "document names": table("news-a\t{i}\t{word}\t{tag}"),
    "documents with no empty line": table("file{s}.txt {word} {tag}", between=""),
    "documents, sentences and tokens": table("news {s} {i} {word} NN {tag}", between=""),
    "sentence names": table("news/s{s}\t{word}\t{tag}", between=""),
    "token names": table("d1.s{s}.w{i}\t{word}\t{tag}", between=""),
    "short token names": table("t{i}\t{word}\t{tag}"),
    "offsets": table("news\t{i}0\t{i}8\t{word}\t{tag}", between=""),
    "webanno": table("{s}-{i}\t{s}{i}0-{s}{i}8\t{word}\t{tag}", "#FORMAT=WebAnno TSV\n").replace(
        "\tO\n", "\t_\n"
    ),
    "row and sentence numbers": table("{s}{i},{s},{quoted},{tag}", between=""),
    "numbers with a point": table("{i}.0,{quoted},{tag}", between=""),
    "zero for O": PLAIN.replace(" O\n", " 0\n"),
    "tabs and spaces": table("{word}\t{tag}").replace("Zürich\t", "Zürich ").replace("Bern\t", "Bern   "),
    "conll-u": CONLLU,
    "conll-u, O left out": CONLLU.replace("|name=O", "").replace("name=", "NE="),
    "conll-u, tag first": table(TREE + "NER={tag}|Chunk=B-NP|Bunsetsu=B|Gloss=e-mail"),
    "conll-u, bare labels": table(TREE + "ner={tag}").replace("B-", "").replace("I-", ""),
    "conll-u, any key": table(TREE + "Names={tag}"),
    "conll-u, range": CONLLU.replace("4\tNew", "4-5\tNewYork" + "\t_" * 8 + "\n4\tNew"),
    "conll-u, empty node": CONLLU.replace("5\tYork", "4.1\tis" + "\t_" * 7 + "\tname=O\n5\tYork"),
    "conll-u, tag on the range": CONLLU.replace("|name=I-LOC", "")
    .replace("|name=B-LOC\n5", "\n5")
    .replace("4\tNew", "4-5\tNewYork" + "\t_" * 7 + "\tname=S-LOC\n4\tNew"),
    "a range among columns": table("{i}\t{word}\t{tag}").replace("4\tNew", "4-5\tNewYork\t_\n4\tNew"),
    "empty second tags": table("{word} {tag} O"),
    "german chunks": table("{word} lemma NE I-NC {tag}"),
    "named tags": table("{word} B-X {tag}", "word other ner\n"),
    "sentence marks": table("{first},{quoted},NN,{tag}", "Sentence #,Word,POS,Tag\n", ""),
    "in a code fence": f"```\n{PLAIN}```\n",
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "utf-16": PLAIN.encode("utf-16"),
    "decomposed": PLAIN.replace("ü", "u\u0308"),
    "gzip": gzip.compress(PLAIN.encode()),
    "bare labels": table("{word}\t{tag}", "word\ttag\n").replace("B-", "").replace("I-", ""),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.filterwarnings("error::glove_core.errors.GloveWarning")
def test_layouts_read_alike(tmp_path, layout):
    sentences = read(tmp_path, LAYOUTS[layout])
    assert [s.tokens for s in sentences] == TOKENS
    assert [s.entities for s in sentences] == ENTITIES


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_tokens_may_be_empty_or_hold_spaces(tmp_path, separator):
    tokens = ["New York", "", "a\u00a0b", "is", "big"]
    text = "".join(f"{token}{separator}{'O' if i else 'B-LOC'}\n" for i, token in enumerate(tokens))
    assert read(tmp_path, text)[0].tokens == tokens


def test_a_title_is_skipped_with_a_warning(tmp_path):
    with pytest.warns(GloveWarning, match="line 1: skipped 'Our test set'"):
        assert [s.tokens for s in read(tmp_path, "Our test set\n\n" + PLAIN)] == TOKENS


def test_an_unknown_header_is_no_entity(tmp_path):
    content = LAYOUTS["bare labels"].replace("word\ttag", "Wort\tKlasse")
    with pytest.warns(GloveWarning, match="line 1: skipped"):
        assert [s.entities for s in read(tmp_path, content)] == ENTITIES


def test_a_sparse_second_column_of_tags_is_passed_over_only_if_it_is_nested(tmp_path):
    content = table("{word} {tag} O") + "\n" + table("{word} {tag} O")
    nested = content.replace("York I-LOC O", "York I-LOC B-LOC", 1)
    assert [s.entities for s in read(tmp_path, nested)] == ENTITIES * 2
    with pytest.raises(GloveError, match="could each hold the entity tags"):
        read(tmp_path, content.replace("1999 O O", "1999 O B-LOC", 1))


@pytest.mark.parametrize("columns", ["2,10", "2,name"])
def test_a_named_column_of_attributes_gives_their_tags(tmp_path, columns):
    assert [s.entities for s in read(tmp_path, CONLLU, columns)] == ENTITIES


def test_two_keys_that_could_be_the_tags_are_refused_until_one_is_named(tmp_path):
    content = table(TREE + "Coarse={tag}|Fine=B-CITY")
    with pytest.raises(GloveError, match=r"10 \(Coarse=\).* and 10 \(Fine=\).*--columns 2,Coarse"):
        read(tmp_path, content)
    assert [s.entities for s in read(tmp_path, content, "2,Coarse")] == ENTITIES


@pytest.mark.parametrize("column", [4, 6])
def test_a_named_column_that_has_no_tags_is_refused(tmp_path, column):
    with pytest.raises(GloveError, match=f"column {column} holds no entity tags"):
        read(tmp_path, CONLLU, f"2,{column}")


@pytest.mark.parametrize("tag", ["name=O", "_", "0", "B-", "B-LOC|B-ORG", "B-LOC,B-ORG", "B-LOC B-ORG"])
@pytest.mark.parametrize("layout", ["tabs", "bare labels", "conll-u"])
def test_what_is_no_valid_tag_is_refused(tmp_path, layout, tag):
    if layout == "conll-u":
        tag = tag.replace("|", "|name=") + "|name=?"
    with pytest.raises(GloveError, match=r"line \d+: .* is no valid tag"):
        read(tmp_path, LAYOUTS[layout].rstrip().removesuffix("O") + tag)


def test_a_language_before_each_token_ends_no_sentence(tmp_path):
    words = [("en", "we"), ("en", "saw"), ("en", "the"), ("es", "mar"), ("es", "azul"), ("en", "in")]
    content = "".join(f"{language} {word} O\n" for language, word in words) + "en Cadiz B-LOC\nen . O\n"
    assert [s.tokens for s in read(tmp_path, content)] == [[*(word for _, word in words), "Cadiz", "."]]


def test_parts_of_speech_do_not_pass_for_the_tokens_after_them(tmp_path):
    content = "".join(f"NOUN {letter}ville B-LOC\nVERB {letter}ed O\n\n" for letter in "abcdefgh")
    with pytest.raises(GloveError, match=r"columns 1 \(NOUN VERB.* and 2 \(aville aed.* the tokens"):
        read(tmp_path, content)


def test_two_columns_that_could_be_the_tags_are_refused_until_one_is_named(tmp_path):
    content = table("{word} B-X {tag}")
    with pytest.raises(GloveError, match=r"columns 2 \(B-X\) and 3 \(B-LOC, I-LOC\) could.*--columns"):
        read(tmp_path, content)
    for given, columns in (content, "1,3"), ("wort eins zwei\n" + content, "wort,zwei"):
        assert [s.entities for s in read(tmp_path, given, columns)] == ENTITIES
    with pytest.raises(GloveError, match="does not name two of its 3 columns"):
        read(tmp_path, content, "1,4")


def test_numbers_that_count_the_rows_end_no_sentence(tmp_path):
    assert [s.tokens for s in read(tmp_path, "1,Ada,B-PER\n2,left,O\n")] == [["Ada", "left"]]


def test_text_with_no_sentence_breaks_is_cut_at_full_stops(tmp_path):
    assert len(read(tmp_path, "Rome B-LOC\nfell O\n. O\n" * 400)) == 400


def test_a_folder_is_read_in_order(tmp_path):
    for name, text in {
        "b.txt": "Bern B-LOC\n",
        "a.txt": "Rome B-LOC\n",
        "README": "x",
        ".hidden": "x",
    }.items():
        (tmp_path / name).write_text(text)
    assert [s.tokens for s in read_sentences(tmp_path)] == [["Rome"], ["Bern"]]


def test_a_file_that_recurs_in_a_folder_counts_once(tmp_path):
    for folder, text in {"a": "Rome B-LOC\n", "b": "Rome B-LOC\n", "c": "Bern B-LOC\n"}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "part.txt").write_text(text)
    assert [s.tokens for s in read_sentences(tmp_path)] == [["Rome"], ["Bern"]]
    (tmp_path / "b" / "part.txt").write_text("Rome B-ORG\n")
    with pytest.raises(GloveError, match="the same text with other annotation"):
        read_sentences(tmp_path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no tokens"),
        ("\tB-LOC\n\tO\n", "column 1 has no tokens"),
        ("It rained .\nThen it stopped .\n", "no column holds entity tags"),
        ("Rome 5\nfell 0\n", "no column holds entity tags"),
        ("It O\nrained O\n", "no entity is marked"),
        (table("{i}\t_\t_\tNOUN\tNE={tag}"), "column 2 has no tokens"),
        (table("{s} {tag}"), "no column holds tokens"),
        ("Rome\n" + PLAIN, "line 1: expected 2 columns"),
        ("Rome LOC\n" + PLAIN, "line 1: expected 2 columns"),
        (PLAIN + "#Rome B-\n", "line 14: expected 2 columns"),
        (CONLLU + "7\tRome\n", "line 16: expected 10 columns"),
        (PLAIN + "Rome\n", "line 14: expected 2 columns"),
        (LAYOUTS["tag first"] + "B-LOC\n", "line 14: expected 2 columns"),
        ("Rome\tLOC\t1\n" + "fell\tO\t2\n" * 5 + "again\t\t3\n", "line 7: expected 3 columns"),
        (PLAIN + "Rome B-\n", "line 14: expected 2 columns"),
        (PLAIN + "Rome LOC\n", "line 14: expected 2 columns"),
        (PLAIN + "Rome B-LOC fell O\n", "line 14: expected 2 columns"),
        (PLAIN.replace("\n", "\n\n"), "an empty line follows every token"),
    ],
)
def test_bad_files_are_explained(tmp_path, content, message):
    with pytest.raises(GloveError, match=message):
        read(tmp_path, content)
