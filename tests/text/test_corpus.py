import bz2
import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest
import text_samples as samples
from text_samples import (
    FORMATS,
    PACKERS,
    corpus_text,
    documents,
    mediawiki_dump,
    mediawiki_page,
    plain_text,
    wet_record,
)

from glove_core.errors import GloveError, GloveWarning
from glove_core.text import parts
from glove_core.text.corpus import expand_inputs
from glove_core.text.wikitext import strip_markup

pytestmark = pytest.mark.filterwarnings("error")

PAGES = documents(1200)
FEW = PAGES[:5]


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        (tmp_path / "corpus").write_bytes(data)
        return corpus_text(tmp_path / "corpus", **options)

    return read


@pytest.fixture
def read_parts(read):
    return lambda data, count, **options: [read(data, part=(k, count), **options) for k in range(count)]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_gives_the_same_paragraphs(read, format):
    data = FORMATS[format](FEW)
    assert read(data) == plain_text(FEW)
    if format != "wet":
        assert read(data.decode().rstrip().replace("\n", "\r\n").encode("utf-16")) == plain_text(FEW)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("packing", ["none", "gzip", "bz2", "zip", "multistream"])
def test_parts_share_the_work_and_join_up_to_the_whole(read_parts, format, packing):
    packers = {
        **PACKERS,
        "none": bytes,
        "multistream": lambda data: samples.in_streams(bz2.compress, data, 7),
    }
    shares = read_parts(packers[packing](FORMATS[format](PAGES)), 3)
    assert b"".join(shares) == plain_text(PAGES)
    assert all(share.endswith(b"\n") for share in shares)


@pytest.mark.parametrize("packing", ["none", *PACKERS])
@pytest.mark.parametrize("data", [b"", b"a", b"a\nb", "é ü\r\n\r\nb\rc".encode("utf-16")])
def test_more_parts_than_bytes(read, read_parts, packing, data):
    packed = PACKERS.get(packing, bytes)(data)
    assert b"".join(read_parts(packed, 32)) == read(data)


def test_a_part_of_a_bz2_file_unpacks_little_beyond_its_share():
    data = bz2.compress(plain_text(PAGES), 1)
    chunks = parts.bz2_chunks(io.BytesIO(data), len(data), 2, 4, "name")
    owners = []
    assert b"".join(parts.take_part((owners.append(k) or (k, chunk) for k, chunk in chunks), 2, b"\n"))
    assert set(owners[:-1]) == {2}
    assert owners[-1] == 3


def test_bytes_that_look_like_a_bz2_block_mark_are_passed_over(read_parts, monkeypatch):
    data = bz2.compress(plain_text(PAGES), 1)
    true_marks = parts._marks
    by_chance = (8 * (len(data) // 2 + 10), parts._BLOCK_MARK)
    monkeypatch.setattr(
        parts,
        "_marks",
        lambda file, offset, size: iter(sorted([*true_marks(file, offset, size), by_chance])),
    )
    assert b"".join(read_parts(data, 2)) == plain_text(PAGES)


@pytest.mark.parametrize("fraction", [0.1, 0.34, 0.5, 0.67, 0.9999])
def test_some_part_reports_a_damaged_or_truncated_bz2_file(read_parts, fraction):
    data = bz2.compress(plain_text(PAGES), 1)
    at = int(fraction * len(data)) - 8
    for broken in (data[:at], data[:at] + b"????" + data[at + 4 :]):
        with pytest.raises(GloveError, match="truncated or damaged"):
            read_parts(broken, 3)


@pytest.mark.parametrize("pack", [samples.zipped, lambda files: gzip.compress(samples.tarred(files))])
def test_an_archive_of_many_files_is_one_corpus_and_nothing_is_extracted(read, read_parts, tmp_path, pack):
    files = {"../escape.txt": b"no final newline", "d/.DS_Store": b"\0\0\0\1"}
    files |= {f"d/{n}.gz": gzip.compress(samples.gigaword(PAGES[n * 300 :][:300])) for n in range(4)}
    expected = b"no final newline\n" + plain_text(PAGES)
    assert read(pack(files)) == expected
    shares = read_parts(pack(files), 2)
    assert all(shares)
    assert b"".join(shares) == expected
    assert not (tmp_path.parent / "escape.txt").exists()


def test_a_tar_cut_between_members_is_refused(read):
    with pytest.raises(GloveError, match="truncated"):
        read(samples.tarred({"a": b"one", "b": b"two"})[:1024])


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "plain_text"])
def test_a_file_cut_within_a_document_is_refused(read, format):
    with pytest.raises(GloveError, match=r"truncated|not whole"):
        read(FORMATS[format](FEW)[:-100])


def test_a_dump_cut_between_pages_is_refused(read):
    with pytest.raises(GloveError, match="truncated"):
        read(samples.mediawiki(FEW).removesuffix(b"\n</mediawiki>\n"))


@pytest.mark.parametrize("format", ["plain_text", "wikiextractor_docs"])
def test_samples_are_nested_and_independent_of_parts(read, read_parts, format):
    data = FORMATS[format](PAGES)
    small, large = (read(data, sample=fraction) for fraction in (0.1, 0.5))
    assert set(small.splitlines()) < set(large.splitlines())
    assert large.count(b"\n") == pytest.approx(1.5 * len(PAGES), rel=0.1)
    assert b"".join(read_parts(data, 3, sample=0.5)) == large


def test_a_line_of_several_blocks_is_sampled_whole(read):
    line = " ".join(map(str, range(400_000))).encode() + b"\n"
    assert {read(line, sample=sample) for sample in (0.01, 0.25, 0.5, 0.75, 0.99)} == {b"", line}


def test_a_dump_keeps_paragraphs_digits_and_words_of_any_length(read):
    text = "I saw a 3d film\nin 1999.\n\nIt had uncharacteristically good HTML5."
    expected = b"Film\nI saw a 3d film in 1999.\nIt had uncharacteristically good HTML5.\n"
    assert read(mediawiki_dump([mediawiki_page("Film", text)])) == expected


def test_a_dump_keeps_only_articles_with_or_without_namespace_numbers(read):
    pages = [
        mediawiki_page("Talk:Ice", "chat", "<ns>1</ns>"),
        mediawiki_page("Frost", "see ice", '<ns>0</ns><redirect title="Ice" />'),
        mediawiki_page("Rime", "#redirect [[Ice]]", ""),
        mediawiki_page("Wikipedia:Rules", "rules", ""),
        mediawiki_page("Ice: A History", "[[Datei:a.png|a caption]]Cold.", ""),
    ]
    assert read(mediawiki_dump(pages)) == b"Ice: A History\nCold.\n"


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("'''Ice''' is ''cold''.", "Ice is cold."),
        ("[[water]]s and [[Steam|vapour]] [[de:Eis]][[Category:Cold]]", "waters and vapour"),
        ("[[File:a.png|thumb|a [[b]] [http://example.org c]]]text", "text"),
        ("a{{box|x={{inner|{{{1}}}}}\n|y=2\n|}} b", "a b"),
        ("a\n{| class=x\n| cell {{t}}\n|-\n|\n{|\n| inner\n|}\nstill a cell\n|}\nb", "a|b"),
        ('a<ref name="n">{{cite}} note</ref><ref name=n/> b<!-- {{ --> c<math>x^{{2}</math>', "a b c"),
        ("== Uses ==\n* one\n* two<br/>lines\n__TOC__", "Uses|one|two lines"),
        ("[https://example.org a site] H<sub>2</sub>O &amp; 1 &lt; 2 &copy=3", "a site H2O & 1 < 2 &copy=3"),
        ("Ice ({{IPA|ais}}; ) melts", "Ice melts"),
        ("an {{unclosed template <ref>and [[link\n\nnext", "an unclosed template and link|next"),
    ],
)
def test_markup_is_removed(wikitext, prose):
    lines = strip_markup(wikitext, {"file", "category"}).split("\n")
    assert "|".join(line.strip() for line in lines if line.strip()) == prose


def test_entity_expansion_and_deep_nesting_are_refused(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    dump = mediawiki_dump([mediawiki_page("A", "X")])
    with pytest.raises(GloveError, match="declares entities"):
        read(f'<!DOCTYPE mediawiki [<!ENTITY e0 "ha">{entities}]>'.encode() + dump.replace(b"X", b"&e9;"))
    with pytest.raises(GloveError, match="nested over"):
        read(dump.replace(b"X", b"<a>" * 1000 + b"</a>" * 1000))


def test_wikiextractor_leftovers_and_empty_pages_go(read):
    pages = [("Main", ['<templatestyles src="a.css" />', "__NOEDITSECTION__"]), ("Empty", [""])]
    pages += [("News", ["Tom & Jerry<br>say [[Sum|1 < 2]]"])]
    for format in (samples.wikiextractor_json, samples.wikiextractor_docs):
        assert read(format(pages)) == b"News\nTom & Jerry say 1 < 2\n"


@pytest.mark.parametrize("encoding", ["cp1252", "gb18030"])
def test_parts_of_a_file_in_another_encoding_join_up(read_parts, encoding):
    data = samples.wikiextractor_docs(PAGES).decode().encode(encoding)
    assert b"".join(read_parts(data, 3, encoding=encoding)) == plain_text(PAGES)


def test_a_mark_does_not_join_the_end_of_a_tag(read):
    assert read(mediawiki_dump([mediawiki_page("\u0338", "e\u0301")])) == "\u0338\né\n".encode()


def test_wikiextractor_s_marks_of_sections_go(read):
    for format in (samples.wikiextractor_json, samples.wikiextractor_docs):
        assert read(format([("Tea", ["Section::::Uses.", "BULLET::::- Drink"])])) == b"Tea\nUses.\nDrink\n"


def test_a_record_must_fit_in_the_memory_budget(read):
    with pytest.raises(GloveError, match=r"longer than the limit of 1.0M.*--memory"):
        read(b'{"text": "' + b"word " * 600_000 + b'"}\n', longest=1 << 20)


@pytest.mark.parametrize(
    "data",
    [
        b'[\n {"text": "a"}]\n',
        b'["a", "b"]\n',
        b'{\n "text": "a"\n}\n',
        b'// note\n{"text": "a"}\n',
        b"<html>a</html>\n",
        b"<?xml?><a/>\n",
    ],
)
def test_unknown_markup_is_refused_unless_it_is_called_text(read, data):
    for column in (None, ["text"]):
        with pytest.raises(GloveError, match=r"HTML, XML or JSON.*--format text"):
            read(data, column=column)
    assert read(data, format="text") == data


@pytest.mark.parametrize(
    "data", [b"<s> a b </s>\n", b'["Hush," he said.]\n', b'["Hush"] he said\n', b'Type this:\n{"a": 1}\n']
)
def test_text_may_have_brackets(read, data):
    assert read(data) == data


def test_gigaword_text_without_paragraph_tags(read):
    story = b'<DOC id="X" type="other" >\n<TEXT>\nhard\nwrapped\n\nnext\n</TEXT>\n</DOC>\n'
    assert read(story) == b"hard wrapped\nnext\n"


def test_a_crawl_keeps_pages_that_are_mainly_english_or_unlabelled(read):
    pages = {b"one\nWARC/1.0": "eng", b"zwei": "deu,eng", b"three": "eng,fra", b"four": None}
    data = b"".join(gzip.compress(wet_record(body, language)) for body, language in pages.items())
    assert read(data) == b"one\nWARC/1.0\nthree\nfour\n"
    with pytest.warns(GloveWarning, match="English"):
        assert read(wet_record(b"zwei", "deu")) == b""


@pytest.mark.parametrize("pages", [2, 1200])
def test_a_crawl_that_names_no_languages_is_refused(read, pages):
    with pytest.raises(GloveError, match=r"name no language.*CC-MAIN-2020-24"):
        read(wet_record(b"zwei", None) * pages)


@pytest.mark.parametrize("options", [{"format": "pdf"}, {"part": (2, 2)}, {"sample": 0}])
def test_impossible_options_are_refused(read, options):
    with pytest.raises(GloveError):
        read(b"text", **options)


def test_progress_adds_up_to_the_size_of_the_file(read):
    data, steps = gzip.compress(plain_text(PAGES)), []
    read(data, advance=steps.append)
    assert sum(steps) == len(data)


def test_inputs_expand_in_byte_order(tmp_path):
    for name in ("b.txt", "B2.txt", "z/ü 1.txt", "a[1].txt", ".git/config", ".DS_Store"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "z/up").symlink_to(tmp_path)
    everything = [tmp_path / name for name in ("B2.txt", "a[1].txt", "b.txt", "z/ü 1.txt")]
    assert expand_inputs([tmp_path]) == everything
    assert expand_inputs(["-", tmp_path / "*.txt"]) == [Path("-"), *everything[:3]]
    with pytest.warns(GloveWarning, match="read once"):
        assert expand_inputs([everything[1]] * 2) == [everything[1]]
    with pytest.raises(GloveError, match="no such file"):
        expand_inputs([tmp_path / "*.gz"])


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_damaged_zip_directory_never_loses_a_member(read, method):
    sound = samples.zipped({"a": b"one\n", "b": b"two\n"}, method)
    outcomes = set()
    for at in range(sound.index(b"PK\x01\x02"), len(sound)):
        for patch in b"\0", b".", bytes(8):
            try:
                outcomes.add(read(sound[:at] + patch + sound[at + len(patch) :]))
            except GloveError:
                outcomes.add("refused")
    # Damage to a date or the like is harmless, so both must occur.
    assert outcomes == {b"one\ntwo\n", "refused"}


@pytest.mark.parametrize(("size", "repeats"), [(-(2**80), 1), (2**80, 1), (0, 2000)])
def test_tar_headers_that_make_no_sense_are_refused(read, size, repeats):
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.XHDTYPE, size
    with pytest.raises(GloveError, match="damaged"):
        read(header.tobuf(tarfile.GNU_FORMAT) * repeats + bytes(2048))
